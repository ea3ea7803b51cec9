"""Pencil problem: cluster one's own sample of penguins, and check the clusters.

Labels alone cannot always show that a clustering method made them. On unscaled columns the mass
decides every distance, so an honest method cuts the birds by mass, and sometimes just where the
rival does. Such labels go to a marker.
"""

from collections.abc import Iterator
from functools import cache, partial

import numpy as np

import lecture_lib as ll
from grader.assignments import sections
from grader.assignments.capstone.standardise import standardise
from grader.assignments.common.labels import same_clusters_and_noise
from grader.assignments.common.pencil import paragraphs
from grader.judge.blanks import labels, number
from grader.judge.pencil import Answers, Fault, Instance, PencilProblem, fault_at
from grader.judge.rounding import Fit, agrees, fit
from lecture_lib import datasets
from lecture_lib.core.arrays import Ints

BIRDS = 90  # in a sample
COLUMNS = ("bill length", "bill depth", "flipper length", "body mass")
FLIPPER, MASS = 2, 3  # columns
HEAVY = 4200  # grams
MAX_NOISE, MIN_SIZE, MAX_CLUSTERS = 18, 5, 6
MIN_SILHOUETTE = 0.3
MIN_FOR_MEASURES = 0.1  # labels with a lower silhouette are hardly better than random ones
MEASURES = {
    "penguin_silhouette": "the silhouette",
    "penguin_rand": "the adjusted Rand index with the rival",
    "penguin_flipper": "the largest mean flipper length",
}


@cache
def all_penguins() -> np.ndarray:
    return datasets.penguins().measurements


def rival(X: np.ndarray) -> Ints:
    """The labels that students compare theirs with: 1 for the heavy birds and 0 for the rest."""
    return (X[:, MASS] > HEAVY).astype(int)


def measures(X: np.ndarray, found: np.ndarray) -> dict[str, float]:
    """The right answer for each of the MEASURES, given these labels."""
    flippers = [X[found == label, FLIPPER].mean() for label in set(found.tolist()) - {ll.NOISE}]
    values = ll.silhouette(standardise(X), found), ll.adjusted_rand(found, rival(X)), max(flippers)
    return dict(zip(MEASURES, values, strict=True))


def draw_own_penguins(rng: np.random.Generator) -> Instance | None:
    X = rng.choice(all_penguins(), BIRDS, replace=False)
    Z = standardise(X)
    found = ll.kmeans_steps(Z, Z[[X[:, MASS].argmin(), X[:, MASS].argmax()]])[-1].labels
    key, sizes = measures(X, found), np.bincount(found)
    if key["penguin_silhouette"] < 0.45 or sizes.min() < 20:
        return None
    return Instance(
        question=f"Your sample, penguin_sample, has {BIRDS} rows and 4 columns.",
        key={"penguin_labels": found, **key},
        working=paragraphs(
            "One answer of many. Standardise the columns, and run k-means with k = 2 from the "
            f"lightest and the heaviest bird. The clusters have {sizes[0]} and {sizes[1]} birds.",
            "For these clusters, " + "; ".join(f"{MEASURES[b]} is {key[b]:.3f}" for b in key) + ".",
        ),
        sample=X,
    )


# Checking the answers


def given_labels(given: Answers) -> np.ndarray | None:
    """The student's labels, numbered from 0, or None unless they part the birds into clusters."""
    found = np.array(given.get("penguin_labels", []), dtype=int)
    if len(found) != BIRDS or len(set(found.tolist()) - {ll.NOISE}) < 2:
        return None
    return np.where(found == ll.NOISE, ll.NOISE, np.unique(found, return_inverse=True)[1])


def unmet_condition(X: np.ndarray, found: np.ndarray) -> str | None:
    """The first of the task's conditions that the labels do not meet."""
    sizes = np.unique(found[found != ll.NOISE], return_counts=True)[1]
    noise, silhouette = len(found) - sizes.sum(), ll.silhouette(standardise(X), found)
    if len(sizes) > MAX_CLUSTERS:
        return f"You have {len(sizes)} clusters, and at most {MAX_CLUSTERS} are allowed."
    if sizes.min() < MIN_SIZE:
        return f"Your smallest cluster has size {sizes.min()}, and needs at least {MIN_SIZE}."
    if noise > MAX_NOISE:
        return f"You call {noise} birds noise, and at most {MAX_NOISE} are allowed."
    if silhouette < MIN_SILHOUETTE and fit(MIN_SILHOUETTE, silhouette) != Fit.ROUNDED:
        return f"Your clusters' silhouette is {silhouette:.3f}, which is below {MIN_SILHOUETTE}."
    if same_clusters_and_noise(found, rival(X)) and not _is_usual_result(X, found):
        return (
            f"Your labels are the rival's: the birds above {HEAVY} g, and the rest. The task asks "
            "for a clustering of your own, to compare with that rival."
        )
    return None


def faults(instance: Instance, given: Answers) -> dict[str, str | Fault]:
    """The labels are judged by the task's conditions, and the measures by those labels."""
    X, found = np.array(instance.sample), given_labels(given)
    needs = f"two clusters or more, with a silhouette of at least {MIN_FOR_MEASURES}"
    unchecked = {b: f"To earn a mark for {name}, you need {needs}." for b, name in MEASURES.items()}
    if found is None:
        why = f"You need one label for each of the {BIRDS} birds, and at least two clusters."
        return {"penguin_labels": why, **unchecked}
    right, missed = measures(X, found), unmet_condition(X, found)
    wrong: dict[str, str | Fault] = {"penguin_labels": missed} if missed else {}
    if right["penguin_silhouette"] < MIN_FOR_MEASURES:
        return wrong | unchecked
    for blank in MEASURES.keys() & given.keys():
        answer, decimals = given[blank], 1 if blank == "penguin_flipper" else 2
        correction = f"For your labels, {MEASURES[blank]} is {right[blank]:.3f}, not {answer:g}."
        if fault := fault_at(fit(answer, right[blank], decimals), correction):
            hint = silhouette_hint(X, found, answer) if blank == "penguin_silhouette" else None
            wrong[blank] = f"{correction} {hint}" if hint else fault
    return wrong


def silhouette_hint(X: np.ndarray, found: np.ndarray, given: float) -> str | None:
    """A hint about the mistake that gives this silhouette, if one does."""
    mistaken = {
        "Did you measure the raw columns? Standardise them first.": (X, found),
        "Did you score the noise as a cluster? Leave it out.": (standardise(X), found + 1),
    }
    return next((h for h, args in mistaken.items() if agrees(given, ll.silhouette(*args))), None)


# Labels that may need no clustering

CLUSTER_COUNTS = range(2, MAX_CLUSTERS + 1)
LOOKS_LIKE_THE_RIVAL, NEARLY_THE_SAME = 0.6, 0.9  # adjusted Rand indices


def reason_to_hold(instance: Instance, given: Answers) -> str | None:
    """Why a marker must decide on labels that meet every condition, if one must."""
    X, found = np.array(instance.sample), given_labels(given)
    if found is None or unmet_condition(X, found) or not (why := sign_of_a_shortcut(X, found)):
        return None
    return f"{why} A marker will check in the written answer that a clustering method made them."


def sign_of_a_shortcut(X: np.ndarray, labels: Ints) -> str | None:
    """Why the labels may have been made without clustering, or None if nothing suggests it."""
    if same_clusters_and_noise(labels, rival(X)):
        return f"These labels are the rival split at {HEAVY} g, which a method may also give here."
    if _is_stable(standardise(X), labels):
        return None
    shortcut = _near_the_rival(X, labels) or _cut_of_one_column(X, labels)
    return shortcut if shortcut and not _is_usual_result(X, labels) else None


def _near_the_rival(X: np.ndarray, labels: Ints) -> str | None:
    """Do the labels only subdivide the rival, or agree with it better than with any real result?"""
    is_clustered = labels != ll.NOISE
    ours, theirs = labels[is_clustered], rival(X)[is_clustered]
    if all(np.ptp(theirs[ours == label]) == 0 for label in set(ours)):
        return f"No cluster in these labels crosses the rival split at {HEAVY} g."
    agreement = ll.adjusted_rand(ours, theirs)
    if agreement < LOOKS_LIKE_THE_RIVAL or _agrees_with_a_result(X, labels, agreement):
        return None
    return f"These labels are nearer to the rival split at {HEAVY} g than to a usual method's."


def _cut_of_one_column(X: np.ndarray, labels: Ints) -> str | None:
    """Do the labels cut one column into ranges, at places that no method would choose?"""
    if ll.NOISE in labels:
        return None
    for name, column in zip(COLUMNS, X.T, strict=True):
        clusters = (column[labels == label] for label in set(labels))
        lows, highs = np.array(sorted((values.min(), values.max()) for values in clusters)).T
        is_cut = (highs[:-1] <= lows[1:]).all() and not _is_result(column[:, None], labels)
        if is_cut and not _agrees_with_a_result(X, labels, NEARLY_THE_SAME):
            return f"These labels only cut the birds by {name}, where no usual method cuts them."
    return None


def _agrees_with_a_result(X: np.ndarray, labels: Ints, above: float) -> bool:
    """Is the adjusted Rand index with some method's result on scaled columns above this value?"""
    is_clustered = labels != ll.NOISE
    results = (result for Y in _scalings(X) for result in _usual_results(Y))
    ours = labels[is_clustered]
    return any(ll.adjusted_rand(ours, theirs[is_clustered]) > above for theirs in results)


def _is_usual_result(X: np.ndarray, labels: Ints) -> bool:
    """Does a usual method give the labels, on unscaled or scaled columns, or on the mass alone?"""
    return any(_is_result(Y, labels) for Y in (X, X[:, [MASS]], *_scalings(X)))


def _is_result(Y: np.ndarray, labels: Ints) -> bool:
    is_same = partial(same_clusters_and_noise, labels)
    return _is_stable(Y, labels) or any(map(is_same, _usual_results(Y)))


def _scalings(X: np.ndarray) -> tuple[np.ndarray, ...]:
    """The columns standardised, divided by their ranges, as logarithms, and with the mass in kg."""
    return standardise(X), X / np.ptp(X, axis=0), np.log(X), X / (1, 1, 1, 1000)


def _usual_results(Y: np.ndarray) -> Iterator[Ints]:
    """The clusterings of Y by the book's trees and by k-medoids."""
    for linkage in ll.LINKAGES:
        yield from _cuts(ll.agglomerate(Y, linkage))
    for linkage in ("single", "complete", "average"):
        yield from _cuts(ll.agglomerate(Y, linkage, metric="cityblock"))
    yield from _cuts(ll.diana(Y))
    yield from (ll.kmedoids(Y, k).labels for k in CLUSTER_COUNTS)


def _cuts(tree: ll.Tree) -> Iterator[Ints]:
    return (tree.cut(k=k) for k in CLUSTER_COUNTS)


def _is_stable(Y: np.ndarray, labels: Ints) -> bool:
    """Could k-means end here? It could if every row is nearest to the mean of its own cluster."""
    if ll.NOISE in labels:
        return False
    means = [Y[labels == label].mean(axis=0) for label in np.unique(labels)]
    nearest_mean = np.linalg.norm(Y[:, None] - means, axis=2).argmin(axis=1)
    return same_clusters_and_noise(labels, nearest_mean)


OWN_PENGUINS = PencilProblem(
    id="own_penguins",
    title="Cluster your own penguins",
    points=6,
    task=f"""\
The next cell gives you `penguin_sample`: your own {BIRDS} of the Palmer penguins, without their
species. They were measured by Kristen Gorman and the Palmer Station LTER programme, and published
by Allison Horst, Alison Hill and Kristen Gorman (CC0). The columns are bill length, bill depth and
flipper length, in mm, and body mass, in g.

**Do these birds fall into separate groups?** Cluster them by any method that you can defend, and
give four answers, each worth a quarter of the points.

1. `penguin_labels`: one whole number for each row, in order, with −1 for noise. Any method's labels
   are right if they have 2 to {MAX_CLUSTERS} clusters of at least {MIN_SIZE} birds each, at most
   {MAX_NOISE} noise points, and a silhouette of at least {MIN_SILHOUETTE}. A higher one
   earns no more. Sorting the birds by a limit that you pick, as the rival below does, is not a
   clustering method.
2. `penguin_silhouette`: that silhouette. Standardise all four columns over all {BIRDS} birds, and
   use Euclidean distance. Then leave the noise out altogether, and take the mean over the other
   birds.
3. `penguin_rand`: the adjusted Rand index, as in your `adjusted_rand`, of your labels with a simple
   rival that has two groups: the birds above {HEAVY} g, and the rest.
4. `penguin_flipper`: the largest of your clusters' mean flipper lengths, in mm. Noise is not
   a cluster.

Give the silhouette and the index to two decimals or more, and the length to one or more. These
three are checked against your own labels, even if those miss a condition, provided that they have
two clusters or more and a silhouette of at least {MIN_FOR_MEASURES}.

You may explore with any library, but **type or paste your answers in**: `print(labels.tolist())`
gives a list to paste. Your code is run again for grading, where `scipy.cluster` and scikit-learn do
not exist and random starts may fall differently. An answer may be computed in its cell only with
the allowed libraries, and without chance.""",
    blanks={
        "penguin_labels": labels(f"a list of {BIRDS} whole numbers"),
        **{blank: number(description=name) for blank, name in MEASURES.items()},
    },
    section=sections.SILHOUETTE,
    draw=draw_own_penguins,
    sample="penguin_sample",
    faults=faults,
    reason_to_hold=reason_to_hold,
)
