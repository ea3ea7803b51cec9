"""DBSCAN, with eps and minPts tied to the k-dist plot."""

from pathlib import Path

import numpy as np

import lecture_lib as ll
from lecture_lib import plot
from lecture_lib.core.tolerance import widened
from lecture_lib.demos.assemble import assemble
from lecture_lib.demos.density.samples import samples
from lecture_lib.density.dbscan import grow
from lecture_lib.widget import Widget

EPS = [twentieths / 20 for twentieths in range(4, 33)]
MIN_PTS = range(3, 9)
FIRST_EPS, FIRST_MIN_PTS = 0.7, 4


def dbscan() -> Widget:
    """Set eps and minPts, look at any point's circle, and watch the clusters grow."""
    shown = samples()
    data = {
        "eps": EPS,
        "first": {"eps": FIRST_EPS, "minPts": FIRST_MIN_PTS},
        "samples": {name: _sample(points) for name, points in shown.items()},
    }
    points = next(iter(shown.values()))
    return assemble(
        Path(__file__).parent,
        data,
        "Demo: choose eps and minPts on the k-dist plot, and watch DBSCAN's clusters grow.",
        lambda ax: plot.clusters(points, ll.dbscan(points, FIRST_EPS, FIRST_MIN_PTS).labels, ax=ax),
    )


def _sample(points: ll.Points) -> dict[str, object]:
    """At eps number e, the neighbourhood of row p is the first counts[e][p] of nearest[p]."""
    counts = [(points.matrix <= widened(eps, points.blur)).sum(axis=1) for eps in EPS]
    nearest = np.argsort(points.matrix, axis=1, kind="stable")
    return {
        "points": points.coordinates.tolist(),
        "counts": [count.tolist() for count in counts],
        "nearest": [row[:most].tolist() for row, most in zip(nearest, counts[-1], strict=True)],
        "byMinPts": {min_pts: _runs(points, min_pts) for min_pts in MIN_PTS},
    }


def _runs(points: ll.Points, min_pts: int) -> dict[str, object]:
    k_dists = ll.k_dist(points, min_pts)
    return {
        "kDist": k_dists.round(4).tolist(),
        "knee": ll.knee(k_dists)._asdict(),
        "runs": [_run(points, eps, min_pts) for eps in EPS],
    }


def _run(points: ll.Points, eps: float, min_pts: int) -> dict[str, object]:
    """The labels, the core points in the order visited, and how many each brings in."""
    clusters = ll.dbscan(points, eps, min_pts)
    steps = list(grow(points, clusters.core, eps))
    return {
        "labels": clusters.labels.tolist(),
        "visits": [step.point for step in steps],
        "brings": [len(step.reached) for step in steps],
    }
