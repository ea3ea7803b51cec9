import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.colors import to_hex
from matplotlib.path import Path
from matplotlib.text import Text
from scipy.cluster import hierarchy

import lecture_lib as ll
from lecture_lib import datasets, plot

INVERTED = ll.agglomerate(datasets.inversion(), "centroid")
FIVE = ll.agglomerate(datasets.five_point_matrix(), "complete")


def brackets(ax):
    return [segment.tolist() for segment in ax.collections[0].get_segments()]


def dashed(ax):
    return [dashes is not None for _, dashes in ax.collections[0].get_linestyle()]


def test_the_brackets_are_scipys():
    tree = ll.agglomerate(datasets.blobs(20).points, "average")
    theirs = hierarchy.dendrogram(tree.to_scipy(), no_plot=True)
    corners = np.stack([(np.array(theirs["icoord"]) - 5) / 10, theirs["dcoord"]], axis=-1)
    ax = plot.dendrogram(tree)
    assert sorted(brackets(ax)) == sorted(corners.tolist())
    assert [label.get_text() for label in ax.get_xticklabels()] == theirs["ivl"]


def test_an_inversion_hangs_below_its_child_and_both_are_in_view():
    ax = plot.dendrogram(INVERTED)
    assert np.array(brackets(ax))[1, :, 1] == pytest.approx([0, 1.8, 1.8, 2])
    assert ax.get_ylim()[1] > 2


@pytest.mark.parametrize("k", range(1, 6))
def test_the_line_for_k_gives_k_clusters_and_is_in_view(k):
    ax = plot.dendrogram(FIVE, k=k)
    level = ax.lines[0].get_ydata()[0]
    assert FIVE.cut(height=level).tolist() == FIVE.cut(k=k).tolist()
    assert 0 < level < ax.get_ylim()[1]
    assert sum(dashed(ax)) == k - 1


@pytest.mark.parametrize(
    "tree",
    [
        INVERTED,
        ll.agglomerate([0, 1, 2, 3], "single"),
        ll.agglomerate([0.1, 0.2, 0.3, 0.4], "single"),
        ll.agglomerate([7, 7, 7], "single"),
    ],
)
def test_no_line_is_drawn_where_none_gives_k_clusters(tree):
    ax = plot.dendrogram(tree, k=2)
    assert len(ax.lines) == 0
    assert "no level cut" in ax.get_title(loc="right")
    assert dashed(ax) == [False] * (tree.n - 2) + [True]


def test_a_merge_below_the_line_is_dashed_when_its_child_is_above():
    ax = plot.dendrogram(INVERTED, height=1.9)
    assert ax.lines[0].get_ydata() == [1.9, 1.9]
    assert dashed(ax) == [True, True]


def test_clusters_have_the_colours_that_their_points_get():
    ax = plot.dendrogram(FIVE, k=3)
    cd, ab, *_ = map(to_hex, ax.collections[0].get_colors())
    assert (ab.upper(), cd.upper()) == (plot.colour_of(0), plot.colour_of(1))
    feet = [marks.get_offsets()[:, 0].tolist() for marks in ax.collections[1:]]
    assert feet == [[3, 4], [1, 2], [0]]


def test_a_chain_of_1100_leaves_draws():
    ax = plot.dendrogram(ll.agglomerate(np.arange(1100) ** 2, "single"), k=3)
    ax.figure.canvas.draw()
    assert len(brackets(ax)) == 1099


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("cut", [{}, {"k": 1}, {"height": 2}])
def test_one_leaf_with_dollars_in_its_name_draws(cut):
    ax = plot.dendrogram(ll.agglomerate(ll.Points([0], [r"$\nonsense$"]), "single"), **cut)
    ax.figure.canvas.draw()
    assert ax.get_xticklabels()[0].get_text() == r"$\nonsense$"


def test_the_lines_are_light_on_a_dark_page():
    with plt.style.context("dark_background"):
        assert to_hex(plot.dendrogram(FIVE).collections[0].get_colors()[0]) == "#ffffff"


@pytest.mark.parametrize(
    ("tree", "cut", "message"),
    [(FIVE.to_scipy(), {}, "Tree"), (FIVE, {"k": 6}, "k"), (FIVE, {"k": 2, "height": 1}, "either")],
)
def test_bad_arguments_are_refused(tree, cut, message):
    with pytest.raises(ValueError, match=message):
        plot.dendrogram(tree, **cut)


FIRST = ll.merge_steps(datasets.five_point_matrix(), "complete")[0]


def entries(ax):
    """The text in each (row, column)."""
    return {text.get_position()[::-1]: text.get_text() for text in ax.texts}


def test_only_the_merged_row_and_column_are_marked():
    ax = plot.matrix(FIRST)
    boxed = {tuple(box.get_center().round()[::-1]) for box in ax.patches}
    bold = {text.get_position()[::-1] for text in ax.texts if text.get_fontweight() == "bold"}
    assert boxed == bold == {(2, 0), (2, 1), (2, 3), (0, 2), (1, 2), (3, 2)}
    assert [entries(ax)[2, column] for column in range(4)] == ["9", "8", "0", "13"]
    assert [label.get_text() for label in ax.get_yticklabels()] == ["A", "B", "CD", "E"]


def test_a_merge_circles_the_closest_pair():
    before, after = plot.merge(FIRST)
    (circle,) = before.patches
    assert entries(before)[circle.center[::-1]] == "2"
    assert (len(entries(before)), len(entries(after))) == (25, 16)


def test_wards_matrix_says_what_it_holds():
    before, _ = plot.merge(ll.merge_steps([0, 4, 20], "ward")[0])
    assert before.get_title() == "Before: smallest ΔSSE is 8"


def test_similarities_are_drawn_as_given_and_names_stay_text():
    ax = plot.matrix(ll.Similarities([[1, 0.25], [0.25, 1]], [r"$\nonsense$", "b"]))
    ax.figure.canvas.draw()
    assert list(entries(ax).values()) == ["1", "0.25", "0.25", "1"]


def test_what_cannot_be_drawn_is_refused():
    with pytest.raises(ValueError, match="16 rows"):
        plot.matrix(range(16))
    with pytest.raises(ValueError, match="merge_steps"):
        plot.merge([FIRST])


def labelled(tree, size=(5.5, 3.4), **cut):
    """The drawn axes, and their visible labels."""
    with plt.style.context(plot.STYLE):
        ax = plt.subplots(figsize=size)[1]
        plot.dendrogram(tree, label_heights=True, ax=ax, **cut).figure.canvas.draw()
    return ax, [text for text in ax.texts if text.get_visible() and text.get_text() != " cut"]


def assert_labels_cover_nothing(ax, labels):
    boxes = [Text.get_window_extent(label) for label in labels]
    lines = [Path(ax.transData.transform(corners)) for corners in brackets(ax)]
    for box in boxes:
        assert box.count_overlaps(boxes) == 1
        assert not any(line.intersects_bbox(box, filled=False) for line in lines)
        assert all(ax.figure.bbox.contains(*corner) for corner in box.corners())


@pytest.mark.slow
@pytest.mark.parametrize("linkage", ["single", "complete", "average"])
@pytest.mark.parametrize("example", ["five_point_matrix", "six_points", "nine_points", "inversion"])
def test_every_height_of_a_worked_example_is_labelled_in_the_clear(example, linkage):
    tree = ll.agglomerate(getattr(datasets, example)(), linkage)
    ax, labels = labelled(tree, k=2)
    assert [float(label.get_text()) for label in labels] == pytest.approx(tree.heights, rel=0.005)
    assert [label.xy[1] for label in labels] == tree.heights.tolist()
    assert_labels_cover_nothing(ax, labels)


@pytest.mark.slow
@pytest.mark.parametrize("width", [1.8, 2.7, 5.5])
@pytest.mark.parametrize("linkage", ["single", "complete", "average"])
def test_a_label_without_an_arrow_is_nearest_to_its_own_bar(linkage, width):
    ax, labels = labelled(ll.agglomerate(datasets.six_points(), linkage), size=(width, 2.8))
    bars = [ax.transData.transform(np.linspace(*four[1:3], 200)) for four in brackets(ax)]
    assert labels
    for label in labels:
        box = Text.get_window_extent(label)
        gaps = [np.hypot(*(bar - bar.clip(box.min, box.max)).T).min() for bar in bars]
        nearest = brackets(ax)[np.argmin(gaps)][1][1]
        assert label.arrow_patch.get_visible() or nearest == label.xy[1]


def test_the_taller_of_two_trees_on_a_shared_axis_is_in_view():
    for ax, linkage in zip(plt.subplots(2, sharey=True)[1], ["single", "complete"], strict=True):
        plot.dendrogram(ll.agglomerate(datasets.five_point_matrix(), linkage), ax=ax)
    assert ax.get_ylim()[1] > 13


def test_a_height_that_is_exact_on_paper_is_not_rounded():
    _, labels = labelled(ll.agglomerate(datasets.second_five_point_matrix(), "average"))
    assert [label.get_text() for label in labels] == ["0.2", "0.3", "0.8125", "1.125"]


def test_a_crowded_tree_has_only_the_labels_that_fit():
    ax, labels = labelled(ll.agglomerate(datasets.blobs(60).points, "average"), size=(4, 3))
    assert 2 <= len(labels) < 20
    assert_labels_cover_nothing(ax, labels)


def test_a_large_tree_is_not_a_solid_block():
    ax = plot.dendrogram(ll.agglomerate(np.random.default_rng(0).random((1000, 2)), "single"))
    ax.figure.canvas.draw()
    left, bottom, right, _ = ax.bbox.extents.astype(int)
    row_above_the_leaves = np.asarray(ax.figure.canvas.buffer_rgba())[-bottom - 5, left:right, 0]
    assert row_above_the_leaves.mean() > 150


def test_a_merges_matrices_are_stacked_and_need_little_shrinking_for_a_phone():
    before, after = plot.merge(FIRST)
    assert before.get_position().y0 > after.get_position().y1
    assert before.figure.get_figwidth() <= 4


def test_a_matrix_with_too_many_rows_is_refused_before_it_is_measured(monkeypatch):
    monkeypatch.delattr(ll.Points, "matrix")
    with pytest.raises(ValueError, match="100 rows"):
        plot.matrix(range(100))
