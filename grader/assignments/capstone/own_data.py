"""Cluster a student's own sample of penguins, and check the clusters."""

from functools import cache

import numpy as np

import lecture_lib as ll
from grader.assignments import sections
from grader.assignments.capstone.shortcuts import (
    FLIPPER,
    HEAVY,
    MASS,
    is_copy,
    rival,
    why_doubtful,
)
from grader.assignments.capstone.standardise import standardise
from grader.assignments.common.pencil import paragraphs
from grader.judge.pencil import Answers, Fault, Instance, PencilProblem, fault_at
from grader.judge.rounding import Fit, agrees, fit
from grader.judge.typed import labels, number
from lecture_lib import datasets

SIZE, MOST_NOISE, LEAST_SIZE, MOST_CLUSTERS = 90, 18, 5, 6
GOOD_ENOUGH, BETTER_THAN_LUCK = 0.3, 0.1  # silhouettes
MEASURES = {
    "penguin_silhouette": "the silhouette",
    "penguin_rand": "the adjusted Rand index with the rival",
    "penguin_flipper": "the largest mean flipper length",
}


@cache
def flock() -> np.ndarray:
    return datasets.penguins().measurements


def measures(X: np.ndarray, found: np.ndarray) -> dict[str, float]:
    flippers = [X[found == label, FLIPPER].mean() for label in set(found.tolist()) - {ll.NOISE}]
    values = ll.silhouette(standardise(X), found), ll.adjusted_rand(found, rival(X)), max(flippers)
    return dict(zip(MEASURES, values, strict=True))


def own_penguins(rng: np.random.Generator) -> Instance | None:
    X = rng.choice(flock(), SIZE, replace=False)
    Z = standardise(X)
    found = ll.kmeans_steps(Z, Z[[X[:, MASS].argmin(), X[:, MASS].argmax()]])[-1].labels
    key = measures(X, found)
    if key["penguin_silhouette"] < 0.45 or np.bincount(found).min() < 20:
        return None
    return Instance(
        question=f"Your sample, penguin_sample, has {SIZE} rows and 4 columns.",
        key={"penguin_labels": found, **key},
        working=paragraphs(
            "One answer of many. Standardise the columns, and run k-means with k = 2 from the "
            "lightest and the heaviest bird. The clusters have {} and {} birds.".format(
                *np.bincount(found)
            ),
            "For these clusters, " + "; ".join(f"{MEASURES[b]} is {key[b]:.3f}" for b in key) + ".",
        ),
        sample=X,
    )


def given_labels(given: Answers) -> np.ndarray | None:
    """The student's labels, numbered from 0, or None unless they part the birds into clusters."""
    found = np.array(given.get("penguin_labels", []), dtype=int)
    if len(found) != SIZE or len(set(found.tolist()) - {ll.NOISE}) < 2:
        return None
    return np.where(found == ll.NOISE, ll.NOISE, np.unique(found, return_inverse=True)[1])


def unmet(X: np.ndarray, found: np.ndarray) -> str | None:
    """The first of the task's conditions that the labels do not meet."""
    sizes = np.unique(found[found != ll.NOISE], return_counts=True)[1]
    noise, silhouette = len(found) - sizes.sum(), ll.silhouette(standardise(X), found)
    if len(sizes) > MOST_CLUSTERS:
        return f"You have {len(sizes)} clusters, and at most {MOST_CLUSTERS} are allowed."
    if sizes.min() < LEAST_SIZE:
        return f"Your smallest cluster has size {sizes.min()}, and needs at least {LEAST_SIZE}."
    if noise > MOST_NOISE:
        return f"You call {noise} birds noise, and at most {MOST_NOISE} are allowed."
    if silhouette < GOOD_ENOUGH and fit(GOOD_ENOUGH, silhouette) != Fit.ROUNDED:
        return f"Your clusters' silhouette is {silhouette:.3f}, which is below {GOOD_ENOUGH}."
    if is_copy(X, found):
        return (
            f"Your labels are the rival's: the birds above {HEAVY} g, and the rest. The task asks "
            "for a clustering of your own, to compare with that rival."
        )
    return None


def faults(instance: Instance, given: Answers) -> dict[str, str | Fault]:
    """The labels are judged by the task's conditions, and the measures by those labels."""
    X, found = np.array(instance.sample), given_labels(given)
    needs = f"two clusters or more, with a silhouette of at least {BETTER_THAN_LUCK}"
    unchecked = {b: f"To earn a mark for {name}, you need {needs}." for b, name in MEASURES.items()}
    if found is None:
        why = f"You need one label for each of the {SIZE} birds, and at least two clusters."
        return {"penguin_labels": why, **unchecked}
    right, missed = measures(X, found), unmet(X, found)
    wrong: dict[str, str | Fault] = {"penguin_labels": missed} if missed else {}
    if right["penguin_silhouette"] < BETTER_THAN_LUCK:
        return wrong | unchecked
    for blank in MEASURES.keys() & given.keys():
        typed, decimals = given[blank], 1 if blank == "penguin_flipper" else 2
        correction = f"For your labels, {MEASURES[blank]} is {right[blank]:.3f}, not {typed:g}."
        if fault := fault_at(fit(typed, right[blank], decimals), correction):
            slip = _silhouette_slip(X, found, typed) if blank == "penguin_silhouette" else None
            wrong[blank] = f"{correction} {slip}" if slip else fault
    return wrong


def doubt(instance: Instance, given: Answers) -> str | None:
    """Why a marker must decide on labels that meet every condition, if one must."""
    X, found = np.array(instance.sample), given_labels(given)
    if found is None or unmet(X, found) or not (why := why_doubtful(X, found)):
        return None
    return f"{why} A marker will check in the written answer that a clustering method made them."


def _silhouette_slip(X: np.ndarray, found: np.ndarray, given: float) -> str | None:
    slips = {
        "Did you measure the raw columns? Standardise them first.": (X, found),
        "Did you score the noise as a cluster? Leave it out.": (standardise(X), found + 1),
    }
    return next((s for s, args in slips.items() if agrees(given, ll.silhouette(*args))), None)


OWN_PENGUINS = PencilProblem(
    id="own_penguins",
    title="Cluster your own penguins",
    points=6,
    task=f"""\
The next cell gives you `penguin_sample`: your own {SIZE} of the Palmer penguins, without their
species. They were measured by Kristen Gorman and the Palmer Station LTER programme, and published
by Allison Horst, Alison Hill and Kristen Gorman (CC0). The columns are bill length, bill depth and
flipper length, in mm, and body mass, in g.

**Do these birds fall into separate groups?** Cluster them by any method that you can defend, and
give four answers, each worth a quarter of the points.

1. `penguin_labels`: one whole number for each row, in order, with −1 for noise. Any method's labels
   are right if they have 2 to {MOST_CLUSTERS} clusters of at least {LEAST_SIZE} birds each, at most
   {MOST_NOISE} noise points, and a silhouette of at least {GOOD_ENOUGH}. A higher one
   earns no more. Sorting the birds by a limit that you pick, as the rival below does, is not a
   clustering method.
2. `penguin_silhouette`: that silhouette. Standardise all four columns over all {SIZE} birds, and
   use Euclidean distance. Then leave the noise out altogether, and take the mean over the other
   birds.
3. `penguin_rand`: the adjusted Rand index, as in your `adjusted_rand`, of your labels with a simple
   rival that has two groups: the birds above {HEAVY} g, and the rest.
4. `penguin_flipper`: the largest of your clusters' mean flipper lengths, in mm. Noise is not
   a cluster.

Give the silhouette and the index to two decimals or more, and the length to one or more. These
three are checked against your own labels, even if those miss a condition, provided that they have
two clusters or more and a silhouette of at least {BETTER_THAN_LUCK}.

You may explore with any library, but **type or paste your answers in**: `print(labels.tolist())`
gives a list to paste. Your code is run again for grading, where `scipy.cluster` and scikit-learn do
not exist and random starts may fall differently. An answer may be computed in its cell only with
the allowed libraries, and without chance.""",
    blanks={
        "penguin_labels": labels(f"a list of {SIZE} whole numbers"),
        **{blank: number(description=name) for blank, name in MEASURES.items()},
    },
    section=sections.SILHOUETTE,
    draw=own_penguins,
    sample="penguin_sample",
    faults=faults,
    doubt=doubt,
)
