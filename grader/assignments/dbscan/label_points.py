"""Pencil problem: the kinds of ten points on a line."""

from collections.abc import Sequence

import numpy as np

import lecture_lib as ll
from grader.assignments import sections
from grader.assignments.common.pencil import letters_where, line_table, paragraphs
from grader.assignments.dbscan import mistakes
from grader.assignments.dbscan.legal import within
from grader.assignments.dbscan.miscounts import miscounted
from grader.assignments.dbscan.paper import neighbourhoods_table
from grader.assignments.dbscan.point_kinds import kinds
from grader.judge.pencil import Answers, Instance, PencilProblem
from grader.judge.typed import letters
from lecture_lib.core.arrays import Bools

MOST_MISJUDGED = 2  # core points, for the answers that follow from them to earn credit


def by_kind(near: Bools, core: Bools, names: Sequence[str]) -> dict[str, str]:
    found = np.array(kinds(near, core))
    return {f"{k}_letters": letters_where(found == k, names) for k in ("core", "border", "noise")}


def ten_places(rng: np.random.Generator, eps: int, min_pts: int) -> np.ndarray | None:
    """Four core points, one or two with no neighbour to spare, and some noise."""
    tries = rng.integers(1, eps + 2, size=(40, 10)).cumsum(axis=1)
    apart = np.abs(tries[:, None] - tries[..., None])
    counts = (apart <= eps).sum(axis=2)
    reached = ((apart <= eps) & (counts >= min_pts)[:, None]).any(axis=2)
    core, just, noise = np.array([counts >= min_pts, counts == min_pts, ~reached]).sum(axis=2)
    fits = (core == 4) & (just >= 1) & (just <= 2) & (noise >= 1) & (noise <= 3)
    fits &= (apart < eps).sum(axis=2).max(axis=1) >= min_pts
    return tries[fits.argmax(), :, None] if fits.any() else None


def label_points(rng: np.random.Generator) -> Instance | None:
    eps, min_pts = int(rng.integers(3, 7)), 4
    if (X := ten_places(rng, eps, min_pts)) is None:
        return None
    names = rng.permutation(list("ABCDEFGHJK")).tolist()
    near, core = within(X, eps), ll.dbscan(X, eps, min_pts).core
    slips = {m.id: by_kind(*miscounted(m, X, eps, min_pts), names) for m in LABEL_POINTS.mistakes}
    if not all(all(slip.values()) for slip in slips.values()):
        return None
    return Instance(
        question=paragraphs(
            f"Ten points lie on a line. With eps {eps} and minPts {min_pts}, which are core "
            "points, which are border points, and which are noise?"
        )
        + f"\n\n{line_table(X[:, 0], names)}",
        key=by_kind(near, core, names),
        working=neighbourhoods_table(near, kinds(near, core), names)
        + f"\n\nA count of {min_pts} or more makes a core point. Any other point is a border "
        "point\nif its neighbourhood holds a core point, and noise if not.",
        slips=slips,
        data={"places": X, "names": names, "eps": eps},
    )


def follow_the_cores(instance: Instance, given: Answers) -> Answers:
    X, names = np.array(instance.data["places"]), instance.data["names"]
    chosen = set(given.get("core_letters", ""))
    if len(chosen ^ set(instance.key["core_letters"])) > MOST_MISJUDGED:
        return {}
    implied = by_kind(within(X, instance.data["eps"]), np.isin(names, list(chosen)), names)
    return {blank: implied[blank] for blank in ("border_letters", "noise_letters")}


LABEL_POINTS = PencilProblem(
    id="label_points",
    title="Core, border and noise",
    points=3,
    blanks={
        f"{kind}_letters": letters(
            f'the {kind} points, as letters in quotes such as "XYZ"',
            description=f"the {kind} points",
        )
        for kind in ("core", "border", "noise")
    },
    section=sections.POINT_KINDS,
    draw=label_points,
    mistakes=(mistakes.MIN_PTS_PLUS_ONE, mistakes.STRICT_EPS),
    follow=follow_the_cores,
)
