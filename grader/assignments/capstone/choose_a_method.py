"""Pencil problem: take four described problems down the decision ladder."""

from textwrap import fill

import numpy as np

from grader.assignments import sections
from grader.assignments.capstone.cases import CENTRES, DENSITIES, TREES, WHY
from grader.judge.pencil import Instance, PencilProblem
from grader.judge.typed import one_of

CASES = TREES | DENSITIES | CENTRES
OTHER_NAMES = {
    "Ward": ("Wards",),
    "average link": ("UPGMA", "group average"),
    "complete link": ("max",),
    "single link": ("min",),
    "k-medoids": ("PAM", "k-medoid"),
    "Gaussian mixture": ("GMM", "mixture", "Gaussian mixtures", "Gaussian mixture model"),
    "k-means": ("k-mean",),
}
MEANT = {name: method for method in CASES for name in OTHER_NAMES.get(method, ())}
BLANKS = [f"method_for_{place}" for place in range(1, 5)]


def numbered(texts: list[str]) -> str:
    indented = (fill(f"{n}. {t}", 78, subsequent_indent="   ") for n, t in enumerate(texts, 1))
    return "\n\n".join(indented)


def four_cases(rng: np.random.Generator) -> Instance:
    """One for a tree, one for density and two for the lower rungs, in any order."""
    groups = [(list(TREES), 1), (list(DENSITIES), 1), (list(CENTRES), 2)]
    chosen = [m for group, count in groups for m in rng.choice(group, count, replace=False)]
    methods = rng.permutation(chosen).tolist()
    return Instance(
        question=numbered([str(rng.choice(CASES[method])) for method in methods]),
        key=dict(zip(BLANKS, methods, strict=True)),
        working=numbered([f"{WHY[method]} Take {method}." for method in methods]),
    )


PROBLEM = PencilProblem(
    id="choose_a_method",
    title="Choosing a method",
    points=4,
    task=f"""\
For each of these invented problems, name the method at which the decision ladder of the chapter
"Choosing a method" stops. Go only by what each description says.
Choose from: {", ".join(CASES)}.""",
    blanks={
        blank: one_of(
            *CASES,
            also=MEANT,
            hint=f"the method for problem {n}, in quotes",
            description=f"the method for problem {n}",
        )
        for n, blank in enumerate(BLANKS, start=1)
    },
    section=sections.DECISION_LADDER,
    draw=four_cases,
)
