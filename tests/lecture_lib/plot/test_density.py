from itertools import pairwise

import numpy as np
import pytest
from matplotlib.colors import to_hex
from sklearn.cluster import OPTICS

import lecture_lib as ll
from lecture_lib import datasets, plot
from lecture_lib.plot.style import GREY


def test_the_curve_is_sorted_with_its_chord_and_knee():
    curve, chord, knee = (line.get_xydata().tolist() for line in plot.k_dist([9, 1, 20, 2]).lines)
    assert curve == [[0, 1], [1, 2], [2, 9], [3, 20]]
    assert chord == [[0, 1], [3, 20]]
    assert knee == [[1, 2]]


def test_points_instead_of_k_dists_are_refused():
    with pytest.raises(ValueError, match="k_dists"):
        plot.k_dist([(0, 0), (1, 1)])


def test_bars_follow_the_walk_and_take_the_colours_of_the_cut():
    ax = plot.reachability(ll.optics([0, 10, 1, 12, 40], min_pts=2), eps=3)
    bars = sorted(ax.patches, key=lambda bar: bar.get_x())
    assert [bar.get_height() for bar in bars] == [ax.get_ylim()[1], 1, 9, 2, 28]
    first, second = plot.colour_of(0), plot.colour_of(1)
    colours = [to_hex(bar.get_facecolor()).upper() for bar in bars]
    assert colours == [first, first, second, second, GREY]
    assert ax.lines[0].get_ydata() == [3, 3]
    assert [text.xy for text in ax.texts if text.get_text() == "∞"] == [(0, ax.get_ylim()[1])]


def test_a_long_walk_has_the_heights_that_scikit_learn_finds(rng):
    points = rng.normal(size=(60, 2))
    (outline,) = plot.reachability(ll.optics(points, min_pts=4)).patches
    peer = OPTICS(min_samples=4).fit(points)
    assert np.allclose(outline.get_data().values[1:], peer.reachability_[peer.ordering_][1:])


def test_one_point_is_one_bar():
    assert len(plot.reachability(ll.optics([5], min_pts=1)).patches) == 1


def test_points_instead_of_a_walk_are_refused():
    with pytest.raises(ValueError, match="optics"):
        plot.reachability([0, 1, 2])


LINE = [0, 1, 2, 6, 7, 8, 18, 19, 20, 24, 40]


def area(band):
    """The shoelace formula."""
    x, y = band.get_xy().T
    return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2


def test_each_area_is_the_stability_worked_by_hand():
    bands = plot.condensed_tree(ll.hdbscan(LINE, 3, 3)).patches
    assert [area(band) for band in bands] == pytest.approx([1.05, 0.9, 1.3, 0.75, 0.75])


def test_in_a_large_tree_areas_are_stabilities_and_childless_bands_stand_apart():
    found = ll.hdbscan(datasets.blobs().points, 5, 3)
    bands = plot.condensed_tree(found).patches
    assert [area(band) for band in bands] == pytest.approx(found.stability)
    parents = {step.cluster for step in found.departures if step.child is not None}
    sides = [band.get_xy()[:, 0] for c, band in enumerate(bands) if c not in parents]
    spans = sorted((x.min(), x.max()) for x in sides)
    assert len(spans) > 3
    assert all(left[1] < right[0] for left, right in pairwise(spans))


def test_chosen_bands_take_the_colours_of_their_labels():
    def colours(**options):
        bands = plot.condensed_tree(ll.hdbscan(LINE, 3, 3), **options).patches
        return [to_hex(band.get_facecolor()).upper() for band in bands]

    assert colours() == [GREY, GREY, *map(plot.colour_of, [2, 0, 1])]
    assert colours(chosen=False) == [GREY] * 5


def test_a_name_is_written_inside_its_band():
    ax = plot.condensed_tree(ll.hdbscan(LINE, 3, 3), names={3: "ABC"})
    (name,) = ax.texts
    assert ax.patches[3].get_path().contains_point(name.xy)


def test_a_band_of_duplicates_runs_off_the_bottom_and_the_others_keep_their_areas():
    found = ll.hdbscan([0, 0, 0, 5, 6, 7, 8], 3, 3)
    ax = plot.condensed_tree(found)
    bottom, top = ax.get_ylim()
    assert top == 0 and 0.5 < bottom < 1
    for band, stability in zip(ax.patches, found.stability, strict=True):
        assert (band.get_xy()[:, 1].max() == bottom) == np.isinf(stability)
        assert np.isinf(stability) or area(band) == pytest.approx(stability)
    assert [text.get_text() for text in ax.texts] == ["∞"]


@pytest.mark.parametrize(
    ("points", "bands", "endless"),
    [([5], 0, 0), ([4, 4, 4, 4], 1, 1), ([0, 0, 0, 9, 9, 9], 3, 2), ([0, 0, 0, 1, 3], 1, 1)],
)
def test_any_number_of_duplicates_can_be_drawn(points, bands, endless):
    ax = plot.condensed_tree(ll.hdbscan(points, 2, 1))
    assert (len(ax.patches), len(ax.texts)) == (bands, endless)
    assert all(np.isfinite(band.get_xy()).all() for band in ax.patches)


def test_a_plain_tree_is_refused():
    with pytest.raises(ValueError, match="hdbscan"):
        plot.condensed_tree(ll.agglomerate(LINE, "single"))


def test_a_long_walks_patches_hold_each_bar_once_in_its_clusters_colour(rng):
    walk = ll.optics(rng.normal(size=(80, 2)), min_pts=3)
    ax, bars = plot.reachability(walk, eps=0.3), []
    for patch in ax.patches:
        values, edges, _ = patch.get_data()
        colour = to_hex(patch.get_facecolor()).upper()
        bars += [(x + 0.5, y, colour) for x, y in zip(edges[:-1], values, strict=True) if y == y]
    places, heights, colours = zip(*sorted(bars), strict=True)
    labels = walk.cut(0.3)[walk.order]
    assert labels.min() == -1 and labels.max() > 2
    assert places == tuple(range(80)) and ax.get_xlim()[0] < -0.5 and ax.get_xlim()[1] > 79.5
    assert list(heights[1:]) == walk.reachability[walk.order][1:].tolist()
    assert list(colours) == [GREY if label < 0 else plot.colour_of(label) for label in labels]
