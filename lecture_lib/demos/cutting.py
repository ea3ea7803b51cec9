"""Cutting a dendrogram, by hand or by a strategy."""

from collections.abc import Callable, Iterable

import numpy as np

import lecture_lib as ll
from lecture_lib import datasets, plot
from lecture_lib.interactive.widget import Widget, demo_widget, tree_data

# None of these can invert, so without ties a level line can give every k.
LINKAGES = ("average", "single", "complete", "ward")
LARGEST_K = 10  # that a strategy considers

Strategy = dict[str, object]


def samples() -> dict[str, ll.Points]:
    """Constructed points on which the strategies disagree."""
    centres = [(1, 1), (1.5, 4.5), (9, 0.5), (12, 2.5), (9.5, 5)]
    nested = datasets.blobs(30, centres=centres, spread=0.5).points
    uniform = np.random.default_rng(0).uniform((0, 0), (10, 7), size=(30, 2))
    return {
        "Groups within groups": ll.Points(nested.round(3)),
        "No clusters": ll.Points(uniform.round(3)),
    }


def dendrogram_cut() -> Widget:
    """Drag the line or choose a strategy, and see the clusters, height and inconsistency."""
    examples = samples()
    data = {
        name: {
            "points": points.coordinates.tolist(),
            "runs": {linkage: _linkage_data(points, linkage) for linkage in LINKAGES},
        }
        for name, points in examples.items()
    }
    tree = ll.agglomerate(next(iter(examples.values())), LINKAGES[0])
    return demo_widget(
        "cutting",
        data,
        "Demo: cut a dendrogram by hand or by a strategy, and see the clusters.",
        lambda ax: plot.dendrogram(tree, k=ll.largest_gap(tree).k, ax=ax),
    )


def _linkage_data(points: ll.Points, linkage: str) -> dict[str, object]:
    """The tree, its cuts for k = 1 to n, and the k that each strategy picks."""
    tree = ll.agglomerate(points, linkage)
    # A line between levels[k] and levels[k - 1] gives k clusters.
    levels = [1.08 * tree.heights[-1], *tree.heights[::-1], 0.0]
    cuts = [
        {"labels": tree.cut(k=k).tolist(), "height": _halfway(levels[k], levels[k - 1])}
        for k in range(1, tree.n + 1)
    ]
    return {
        "merges": tree_data(tree),
        "inconsistency": ll.inconsistency(tree).round(6).tolist(),
        "cuts": cuts,
        "strategies": _strategies(points, tree, linkage),
    }


def _halfway(low: float, high: float) -> float:
    """The middle, to two decimals, or to more if it takes more to stay between the two."""
    middles = (round(float(low + high) / 2, decimals) for decimals in range(2, 7))
    return next(middle for middle in middles if low <= middle < high)


def _strategies(points: ll.Points, tree: ll.Tree, linkage: str) -> dict[str, Strategy]:
    """The ways to choose k, by name, each with its choice and the curve that it goes by."""

    def best_by(index: Callable[..., float], name: str, *, highest: bool) -> Strategy:
        scores = [index(points, tree.cut(k=k)) for k in range(2, LARGEST_K + 1)]
        k = 2 + int(np.argmax(scores) if highest else np.argmin(scores))
        rule = f"Of k = 2 to {LARGEST_K}, take the {'highest' if highest else 'lowest'} {name}."
        return _strategy(k, name, enumerate(scores, start=2), rule)

    widths = -np.diff(tree.heights[::-1])[: LARGEST_K - 1]
    sse = ll.sse_curve(points, tree, LARGEST_K)
    gap = ll.gap_statistic(points, linkage, LARGEST_K)
    return {
        "Largest gap": _strategy(
            ll.largest_gap(tree).k,
            "width of the gap",
            enumerate(widths, start=2),
            "Cut in the widest gap between one merge's height and the next.",
        ),
        "Elbow": _strategy(
            ll.elbow(sse),
            "SSE within clusters",
            enumerate(sse, start=1),
            "Take the k at which the SSE lies farthest below the dashed line joining its ends.",
        )
        | {"chord": True},
        "Best silhouette": best_by(ll.silhouette, "silhouette", highest=True),
        "Best Calinski-Harabasz": best_by(
            ll.calinski_harabasz, "Calinski-Harabasz index", highest=True
        ),
        "Best Davies-Bouldin": best_by(ll.davies_bouldin, "Davies-Bouldin index", highest=False),
        "Gap statistic": _strategy(
            gap.k,
            "gap statistic",
            enumerate(gap.gaps, start=1),
            "Take the first k that reaches the foot of the next k's error bar. "
            "This strategy can answer 1.",
        )
        | {"errors": gap.errors.round(6).tolist()},
    }


def _strategy(k: int, axis: str, curve: Iterable[tuple[int, float]], rule: str) -> Strategy:
    """`curve` holds (k, value) pairs, `axis` names the values, and the reader sees `rule`."""
    rounded = [(at, round(float(value), 6)) for at, value in curve]
    return {"k": k, "axis": axis, "curve": rounded, "rule": rule}
