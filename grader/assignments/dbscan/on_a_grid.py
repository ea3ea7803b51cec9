"""Pencil problems about points on a grid: reachability, and a whole run."""

from collections.abc import Sequence
from typing import Any

import numpy as np

import lecture_lib as ll
from grader.assignments import sections
from grader.assignments.common.pencil import letters_where, paragraphs
from grader.assignments.dbscan import mistakes, shapes
from grader.assignments.dbscan.legal import pieces, within
from grader.assignments.dbscan.paper import grid_figure, grid_table, neighbourhoods_table
from grader.assignments.dbscan.point_kinds import kinds
from grader.assignments.dbscan.shapes import EPS, MIN_PTS
from grader.judge.pencil import Answers, Instance, PencilProblem
from grader.judge.typed import how_many, letters

SETTING = (
    f"Take eps {EPS} and minPts {MIN_PTS}. So two points are neighbours when they are one step "
    "apart on the grid, straight or diagonal."
)


def lettered(rng: np.random.Generator, pool: str, fixed: dict[int, str]) -> list[str]:
    shuffled = iter(rng.permutation(list(pool)).tolist())
    return [fixed.get(row) or next(shuffled) for row in range(len(pool) + len(fixed))]


def reachability(rng: np.random.Generator) -> Instance | None:
    """Two clusters, rows 0 to 5 and 6 to 10, share the border point in row 0."""
    left, right = rng.choice(shapes.lumps(6, cores=3), 2)
    X = shapes.on_paper(np.vstack([-left, right[1:]]), rng)
    near, core = within(X, EPS), ll.dbscan(X, EPS, MIN_PTS).core
    rows, piece = np.arange(len(X)), pieces(near, core)
    p, q = rng.choice(rows[:6][core[:6]]), rng.choice(rows[6:][~core[6:]])
    from_p, to_q = (core & (piece == piece[row]) for row in (p, (near[q] & core).argmax()))
    reached = near[from_p].any(axis=0)
    if (reached & ~near[p]).sum() != 2 or (near[q] == to_q)[core].all():
        return None
    names = lettered(rng, "ABCDEFGHJ", {p: "P", q: "Q"})

    def answers(from_start: np.ndarray, to_end: np.ndarray) -> dict[str, str]:
        chosen = near[p] & (rows != p), from_start & (rows != p), to_end & (rows != q)
        return {
            b: letters_where(c, names) for b, c in zip(REACHABILITY.blanks, chosen, strict=True)
        }

    key = answers(reached, to_q)
    return Instance(
        question=paragraphs(
            SETTING,
            "(1) Which other points are directly reachable from P? (2) Which other points are "
            "reachable from P, directly or not? (3) From which points is Q reachable?",
        )
        + f"\n\n{grid_table(X, names)}",
        key=key,
        working=f"{neighbourhoods_table(near, kinds(near, core), names)}\n\n"
        + paragraphs(
            f"(1) P is core, so it directly reaches its neighbours {key['directly_from_p']}.",
            f"(2) A chain from P can run through the core points "
            f"{letters_where(from_p, names)}, and end "
            f"at any of their neighbours: {key['reachable_from_p']}. It cannot go on from the "
            f"border point {names[0]}.",
            "(3) A chain must start at a core point. Among the neighbours of Q that means "
            f"{letters_where(near[q] & core, names)}"
            f". Adding the core points that are linked to those "
            f"gives {key['those_that_reach_q']}.",
        ),
        slips={
            mistakes.THROUGH_BORDER.id: answers(rows >= 0, core),
            mistakes.DIRECT_ONLY.id: answers(near[p], near[q] & core),
            mistakes.SYMMETRIC.id: answers(reached, near[to_q].any(axis=0)),
        },
        figure=grid_figure(X, names),
    )


def whole_run(rng: np.random.Generator) -> Instance | None:
    """Two clusters whose border points touch, four points that may be a third, and a stray."""
    left, right = rng.choice(shapes.lumps(5, cores=2), 2)
    X = np.vstack([-left - (1, 0), right])
    X = shapes.with_apart(X, [shapes.SMALL_CLUSTER, shapes.THIN_STRING][rng.integers(2)], rng)
    X = shapes.on_paper(shapes.with_apart(X, np.zeros((1, 2), dtype=int), rng), rng)
    if X[:, 1].max() > 9:
        return None
    near, found = within(X, EPS), ll.dbscan(X, EPS, MIN_PTS)
    names = lettered(rng, "ABCDEFGHJKLMNR", {1: "P"})
    clusters = [found.labels == label for label in range(found.n_clusters)]
    own, rank = clusters[found.labels[1]], np.array([ord(name) for name in names])
    early = np.any([c & (rank < rank[c & found.core].min()) for c in clusters], axis=0)

    def answers(cluster: np.ndarray, noise: np.ndarray, count: int) -> dict[str, Any]:
        values = letters_where(cluster, names).replace("P", ""), letters_where(noise, names), count
        return dict(zip(WHOLE_RUN.blanks, values, strict=True))

    k, listed = found.n_clusters, [letters_where(cluster, names) for cluster in clusters]
    return Instance(
        question=paragraphs(
            f"Run DBSCAN on these points. {SETTING}",
            "(1) Which other points are in the cluster of P? (2) Which points are noise? "
            "(3) How many clusters are there?",
        )
        + f"\n\n{grid_table(X, names)}",
        key=answers(own, found.noise, k),
        working=_run_working(near, found, names, listed),
        slips={
            mistakes.THROUGH_BORDER.id: answers(np.arange(len(X)) < 10, found.noise, k - 1),
            mistakes.BORDER_DROPPED.id: answers(own & found.core, ~found.core, k),
            mistakes.EARLY_NOISE.id: answers(own & ~early, found.noise | early, k),
            mistakes.NOISE_AS_CLUSTER.id: answers(own, found.noise, k + 1),
        },
        figure=grid_figure(X, names),
        data=listed,
    )


def _run_working(
    near: np.ndarray, found: ll.DensityClusters, names: Sequence[str], clusters: list[str]
) -> str:
    cores = [letters_where(found.core & (found.labels == c), names) for c in range(len(clusters))]
    return f"{neighbourhoods_table(near, kinds(near, found.core), names)}\n\n" + paragraphs(
        f"Joining the core points that are neighbours gives {len(cores)} pieces: "
        f"{', '.join(cores)}. With their border points, the clusters are {', '.join(clusters)}.",
        f"{names[0]} and {names[5]} are neighbours, but neither is core, so they join nothing. "
        f"The noise, {letters_where(found.noise, names)}, is not a cluster.",
    )


def follow_the_run(instance: Instance, given: Answers) -> Answers:
    """A point that was missed in P's cluster is noise, and a cluster that was used up is gone."""
    own, noise = set(given.get("with_p", "")), set(given.get("run_noise", ""))
    right_own, right_noise = set(instance.key["with_p"]), set(instance.key["run_noise"])
    if not own & right_own or not noise & right_noise or own & noise:
        return {}
    implied: dict[str, Any] = {"run_noise": "".join(sorted((right_noise | right_own) - own))}
    others = [set(cluster) for cluster in instance.data if "P" not in cluster]
    return implied | {"run_clusters": 1 + sum(not cluster <= own | noise for cluster in others)}


REACHABILITY = PencilProblem(
    id="who_reaches_whom",
    title="Who reaches whom",
    points=3,
    blanks={
        "directly_from_p": letters(
            '(1) letters in quotes, such as "XYZ"',
            but="P",
            description="the points directly reachable from P",
        ),
        "reachable_from_p": letters(
            "(2) letters", but="P", description="the points reachable from P"
        ),
        "those_that_reach_q": letters(
            "(3) letters", description="the points from which Q is reachable"
        ),
    },
    section=sections.REACHABILITY,
    draw=reachability,
    mistakes=(mistakes.THROUGH_BORDER, mistakes.DIRECT_ONLY, mistakes.SYMMETRIC),
)
WHOLE_RUN = PencilProblem(
    id="dbscan_by_hand",
    title="A whole run",
    points=3,
    blanks={
        "with_p": letters(
            '(1) letters in quotes, such as "XYZ"',
            but="P",
            description="the other points in the cluster of P",
        ),
        "run_noise": letters("(2) letters", description="the noise points"),
        "run_clusters": how_many("(3) a number", description="the number of clusters"),
    },
    section=sections.DBSCAN_STEPS,
    draw=whole_run,
    mistakes=(
        mistakes.THROUGH_BORDER,
        mistakes.BORDER_DROPPED,
        mistakes.EARLY_NOISE,
        mistakes.NOISE_AS_CLUSTER,
    ),
    follow=follow_the_run,
)
