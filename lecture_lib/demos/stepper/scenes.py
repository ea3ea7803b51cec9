"""Each merge as two scenes: find the closest pair, then merge it and update the matrix."""

from collections.abc import Sequence
from itertools import product

from lecture_lib.core.arrays import Floats
from lecture_lib.core.points import Points
from lecture_lib.demos.stepper import words
from lecture_lib.hierarchy.clusters import Cluster
from lecture_lib.hierarchy.steps import MergeStep, merged

Scene = dict[str, object]


def scenes(points: Points, steps: Sequence[MergeStep], inversions: Sequence[int]) -> list[Scene]:
    """The opening scene, and two for each merge."""
    first = steps[0]
    shown = [_scene(first.clusters, first.names_before, first.before, words.opening(first))]
    for s, step in enumerate(steps):
        shown += [_finding(points, step), _merging(points, step, inverts=s in inversions)]
    return shown


def _scene(clusters: list[Cluster], names: list[str], matrix: Floats, text: str) -> Scene:
    """A scene with nothing marked."""
    return {
        "clusters": [cluster.rows for cluster in clusters],
        "names": names,
        "matrix": [[f"{entry:.2f}" if entry else "0" for entry in row] for row in matrix],
        "words": text,
        "working": [],
        "closest": [],
        "fresh": None,
        "links": [],
        "centres": [],
    }


def _finding(points: Points, step: MergeStep) -> Scene:
    pair = step.clusters[step.i], step.clusters[step.j]
    if step.linkage.needs_euclidean:
        centres = [_centre(points, step, cluster).tolist() for cluster in pair]
        links = [centres]
    else:
        centres = []
        links = [points.coordinates[list(rows)].tolist() for rows in _measured(step)]
    scene = _scene(step.clusters, step.names_before, step.before, words.finding(step))
    return scene | {"closest": [step.i, step.j], "links": links, "centres": centres}


def _merging(points: Points, step: MergeStep, *, inverts: bool) -> Scene:
    clusters = merged(step.clusters, step.i, step.j)
    centres = [_centre(points, step, cluster) for cluster in clusters]
    scene = _scene(clusters, step.names_after, step.after, words.merging(step, inverts=inverts))
    return scene | {"fresh": step.i, "working": words.working(step, centres)}


def _measured(step: MergeStep) -> list[tuple[int, int]]:
    """The pairs of points whose distances make the step's entry."""
    pairs = list(product(step.clusters[step.i].rows, step.clusters[step.j].rows))
    pairs.sort(key=lambda pair: step.data.matrix[pair])
    return {"single": pairs[:1], "complete": pairs[-1:]}.get(step.linkage.name, pairs)


def _centre(points: Points, step: MergeStep, cluster: Cluster) -> Floats:
    shares = cluster.halved_shares if step.linkage.name == "median" else cluster.equal_shares
    return shares @ points.coordinates[list(cluster.rows)]
