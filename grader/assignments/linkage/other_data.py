"""The pencil problems that start from coordinates or similarities, not from distances."""

import numpy as np
from scipy.spatial.distance import squareform

import lecture_lib as ll
from grader.assignments import sections
from grader.assignments.linkage import mistakes
from grader.assignments.linkage.following import as_rounded
from grader.judge.pencil import Answers, Instance, PencilProblem
from grader.judge.typed import letters, number

WHOLE_SLANTS = np.array([(3, 4), (6, 8), (5, 12), (9, 12), (8, 15)])
TO_D = ["a_to_d", "b_to_d", "c_to_d"]


def coordinates(rng: np.random.Generator) -> Instance | None:
    """One of A, B and C is level with D or straight above it. All three are a whole way off."""
    offsets = np.r_[rng.choice(WHOLE_SLANTS, 2, replace=False), [(0, rng.integers(2, 15))]]
    lengths = np.hypot(*offsets.T).round()
    if lengths.sum() % 3 or len({*lengths, lengths.mean()}) < 4:
        return None
    offsets = rng.permutation(rng.permuted(offsets, axis=1)) * rng.choice([-1, 1], (3, 2))
    X = np.r_[offsets, [(0, 0)]]
    X += rng.integers(4, size=2) - X.min(axis=0)
    data = ll.Points(X, names="ABCD")
    distances = data.matrix[3, :3].round(6)
    average, centroid = (
        ll.cluster_distance(data, [0, 1, 2], [3], m) for m in ("average", "centroid")
    )

    def sheet(three: np.ndarray, last: float) -> Answers:
        return dict(zip(TO_D, three, strict=True)) | {"abc_to_d": round(last, 6)}

    places = ", ".join(f"{name} = ({x}, {y})" for name, (x, y) in zip("ABCD", X, strict=True))
    roots = [
        f"{name} to D: √({x}² + {y}²) = {length:g}"
        for name, (x, y), length in zip("ABC", abs(offsets), distances, strict=True)
    ]
    return Instance(
        question="How far is each of A, B and C from D, in a straight line? How far is the\n"
        f"cluster ABC from D under average linkage?\n\n{places}",
        key=sheet(distances, average),
        working="\n".join([*roots, f"Their mean is {distances.sum():g} / 3 = {average:g}."]),
        slips={
            mistakes.CENTROID_FOR_AVERAGE.id: sheet(distances, centroid),
            mistakes.DIVIDED_BY_POINTS.id: sheet(distances, distances.sum() / 4),
            mistakes.SQUARED.id: sheet(distances**2, (distances**2).mean()),
        },
    )


def mean_of_own(instance: Instance, given: Answers) -> Answers:
    own = [given.get(blank, 0) for blank in TO_D]
    if min(own) <= 0 or len(set(own)) == 1:
        return {}
    mean, exact = sum(own) / 3, all(x % 1 == 0 for x in own)
    return {"abc_to_d": mean if exact else as_rounded(mean, given.get("abc_to_d"))}


def similarities(rng: np.random.Generator) -> Instance | None:
    """E is in neither the most similar pair nor the least."""
    S = squareform(rng.choice(np.arange(1, 20), 10, replace=False) / 20)
    most, least = (np.argwhere(np.equal(S, x))[0].tolist() for x in (S.max(), S[S > 0].min()))
    if 4 in most + least:
        return None
    data = ll.Similarities(S + np.eye(5), names="ABCDE")

    def sheet(pair: list[int], single: str, complete: str) -> dict[str, float | str]:
        return {
            "similar_pair": "".join(data.names[point] for point in pair),
            "similar_single": round(ll.cluster_similarity(data, pair, [4], single), 6),
            "similar_complete": round(ll.cluster_similarity(data, pair, [4], complete), 6),
        }

    key = sheet(most, "single", "complete")
    return Instance(
        question="Which two points merge first? How similar is their cluster to E under single\n"
        f"linkage, and under complete linkage?\n\n{data}",
        key=key,
        working=f"Larger means closer, so {key['similar_pair']} merges first, at {S.max():g}.\n"
        f"Its members' similarities to E are {S[most[0], 4]:g} and {S[most[1], 4]:g}.\n"
        f"Single linkage takes the closer member, so the larger: {key['similar_single']:g}.\n"
        f"Complete linkage takes the farther, so the smaller: {key['similar_complete']:g}.",
        slips={
            mistakes.MIN_MAX_SWAPPED.id: sheet(most, "complete", "single"),
            mistakes.READ_AS_DISTANCES.id: sheet(least, "complete", "single"),
        },
        data=dict(zip("ABCD", S[4], strict=False)),
    )


def from_own_pair(instance: Instance, given: Answers) -> Answers:
    to_e = [instance.data[name] for name in given.get("similar_pair", "") if name in instance.data]
    return {"similar_single": max(to_e), "similar_complete": min(to_e)} if len(to_e) == 2 else {}


COORDINATES = PencilProblem(
    id="from_coordinates",
    title="From coordinates",
    points=2,
    blanks={
        **{
            blank: number(description=f"the distance from {blank[0].upper()} to D")
            for blank in TO_D
        },
        "abc_to_d": number(
            "from ABC to D, under average linkage", description="the distance from ABC to D"
        ),
    },
    section=sections.AVERAGE_LINK,
    draw=coordinates,
    mistakes=(mistakes.CENTROID_FOR_AVERAGE, mistakes.DIVIDED_BY_POINTS, mistakes.SQUARED),
    follow=mean_of_own,
)
SIMILARITIES = PencilProblem(
    id="from_similarities",
    title="From similarities",
    points=3,
    blanks={
        "similar_pair": letters(
            'the points that merge first, such as "XY"', 2, description="the pair that merges first"
        ),
        "similar_single": number(
            "their similarity to E, under single linkage",
            description="the similarity to E under single linkage",
        ),
        "similar_complete": number(
            "their similarity to E, under complete linkage",
            description="the similarity to E under complete linkage",
        ),
    },
    section=sections.SIMILARITIES,
    draw=similarities,
    mistakes=(mistakes.MIN_MAX_SWAPPED, mistakes.READ_AS_DISTANCES),
    follow=from_own_pair,
)
