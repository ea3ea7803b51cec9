"""Pencil problems about k-dists and their plot."""

from string import ascii_uppercase as NAMES

import numpy as np

import lecture_lib as ll
from grader.assignments import sections
from grader.assignments.common.k_dist import K_DIST_OFF_BY_ONE
from grader.assignments.common.pencil import line_table, paragraphs
from grader.assignments.dbscan import mistakes
from grader.judge.pencil import Answers, Instance, PencilProblem
from grader.judge.sketch import Sketch
from grader.judge.typed import how_many, number


def k_dists_by_hand(rng: np.random.Generator) -> Instance | None:
    places, min_pts = rng.integers(1, 8, size=7).cumsum(), 4
    p, q = sorted(rng.choice(np.arange(1, 6), 2, replace=False).tolist())
    right, too_far = (ll.k_dist(places, m)[[p, q]] for m in (min_pts, min_pts + 1))
    if (right == too_far).any() or right[0] == right[1]:
        return None
    steps = (
        f"From {NAMES[row]}, in order: {', '.join(map(str, np.sort(abs(places - places[row]))))}. "
        f"The fourth is {k_dist:g}."
        for row, k_dist in zip((p, q), right, strict=True)
    )
    return Instance(
        question=paragraphs(
            f"Seven points lie on a line, and minPts is {min_pts}. Find the k-dist of {NAMES[p]} "
            f"(first) and of {NAMES[q]} (second)."
        )
        + f"\n\n{line_table(places)}",
        key=dict(zip(K_DISTS.blanks, right, strict=True)),
        working="\n".join(["Sort a point's distances, starting with the 0 to itself.", *steps]),
        slips={K_DIST_OFF_BY_ONE.id: dict(zip(K_DISTS.blanks, too_far, strict=True))},
    )


def curve_figure(curve: list[int], unit: int) -> Sketch:
    points = list(enumerate(curve, start=1))
    return {
        "dots": [[x, y, "", 0] for x, y in points],
        "lines": [[points[0], points[-1]]],
        "axes": {
            "xticks": [x for x, _ in points[::2]],
            "yticks": list(range(0, curve[-1] + 2 * unit, unit)),
            "ylim": [0, curve[-1] + unit],
            "xlabel": "points, in order of k-dist",
            "ylabel": "k-dist",
        },
        "grid": True,
        "alt": f"A k-dist plot with its chord. The values are {', '.join(map(str, curve))}.",
    }


def read_the_plot(rng: np.random.Generator) -> Instance | None:
    """The k-dists of 15 points on a line: a crowd, with strays on both sides."""
    strays = rng.integers(4, 9, size=rng.integers(4, 7))
    crowd = rng.integers(1, rng.integers(3, 5), size=15 - len(strays))
    unit = int(rng.choice([1, 2, 5, 10, 20]))
    places = unit * np.r_[strays[:2], crowd, strays[2:]].cumsum()
    curve = np.sort(ll.k_dist(places, 3)).astype(int)
    knee, below = ll.knee(curve), np.linspace(curve[0], curve[-1], 15) - curve
    others = sorted(set(curve[curve < curve[-2]].tolist()) - {knee.eps, curve[0]})
    is_clear = below.max() - below[curve != knee.eps].max() >= unit
    if curve[-1] > 15 * unit or not is_clear or knee.eps == curve[0] or not others:
        return None
    eps = rng.choice(others)
    core, not_core = (curve <= knee.eps).sum(), (curve > eps).sum()
    strictly = {"core_at_knee": (curve < knee.eps).sum(), "not_core_at_eps": (curve >= eps).sum()}
    return Instance(
        question=paragraphs(
            "This is the k-dist plot of 15 points. Each value lies on a grid line, and the "
            "sloping line is the chord.",
            "(1) What is eps at the knee, the point farthest below the chord? (2) With that eps, "
            f"how many points are core? (3) With eps {eps} instead, how many are not core?",
        ),
        key={"eps_at_knee": knee.eps, "core_at_knee": core, "not_core_at_eps": not_core},
        working=paragraphs(
            f"The values are {', '.join(map(str, curve))}. Point {knee.rank + 1} is farthest below "
            f"the chord, by {below.max():.1f}, and its k-dist is {knee.eps:g}.",
            f"A point is core when its k-dist is at most eps. There are {core} values at or below "
            f"{knee.eps:g}, and {not_core} above {eps}.",
        ),
        slips={mistakes.STRICT_EPS.id: {"eps_at_knee": knee.eps, **strictly}},
        figure=curve_figure(curve.tolist(), unit),
        data=curve,
    )


def follow_the_knee(instance: Instance, given: Answers) -> Answers:
    curve, eps = instance.data, given.get("eps_at_knee", 0)
    return {"core_at_knee": sum(k <= eps for k in curve)} if curve[0] < eps < curve[-1] else {}


K_DISTS = PencilProblem(
    id="k_dists_by_hand",
    title="Two k-dists",
    points=1,
    blanks={
        "first_k_dist": number(description="the first point's k-dist"),
        "second_k_dist": number(description="the second point's k-dist"),
    },
    section=sections.K_DIST,
    draw=k_dists_by_hand,
    mistakes=(K_DIST_OFF_BY_ONE,),
)
READ_THE_PLOT = PencilProblem(
    id="read_the_plot",
    title="Reading a k-dist plot",
    points=3,
    blanks={
        "eps_at_knee": number("(1) eps at the knee", description="eps at the knee"),
        "core_at_knee": how_many(
            "(2) how many points are core",
            description="the number of core points at the knee's eps",
        ),
        "not_core_at_eps": how_many(
            "(3) how many points are not core",
            description="the number of points that are not core at the other eps",
        ),
    },
    section=sections.K_DIST,
    draw=read_the_plot,
    mistakes=(mistakes.STRICT_EPS,),
    follow=follow_the_knee,
)
