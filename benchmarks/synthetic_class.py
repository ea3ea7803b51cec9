"""Two synthetic classes for `linkage`: a uniform one, and one in which all the code differs."""

import ast
import json
import random
from collections.abc import Callable
from pathlib import Path

from grader.assignments.linkage import ASSIGNMENT
from grader.course.releases import Release
from grader.demo.students import RULE, functions
from grader.demo.synthetic import filled_in, hand_in, partly_right_answers, right_answers
from grader.notebook.source import ANSWER
from grader.workflow.init import init
from grader.workflow.release import release

NAME = ASSIGNMENT.name
SEED = list(ASSIGNMENT.twists).index(RULE)
# The demo's variants that hold a known mistake. The others are right.
WRONG = {"squared", "by_points", "unweighted", "one_way"}
WRONG |= {"row_numbers", "no_zeros", "two_each", "library"}
# Slips of the pen. Most are in no catalogue, so the judge searches in vain for their cause.
SLIPS = [("min", "max"), ("max", "min"), (" + ", " - "), (" / ", " // "), ("[i]", "[i - 1]")]


def make_class(
    folder: Path, size: int, notebooks: Callable[[Release, int], dict[str, str]]
) -> Path:
    """Make a course in the folder, with `size` submissions."""
    course = init(folder)
    for student, text in notebooks(release(course, NAME, SEED), size).items():
        hand_in(course, NAME, student, text)
    return folder


def uniform_notebooks(released: Release, size: int) -> dict[str, str]:
    """By student, the text of their notebook. Every third student makes the same mistake."""
    texts = {}
    for number in range(size):
        student = f"synthetic-{number:04}"
        answers = right_answers if number % 3 else partly_right_answers
        texts[student] = json.dumps(filled_in(released, answers(released, student)), indent=1)
    return texts


def varied_notebooks(released: Release, size: int) -> dict[str, str]:
    """By student, the text of their notebook.

    Each function is written in one of several ways, with the student's own names for its
    variables. Every third student has one wrong function, and a mistake in the pencil problems.
    """
    variants, texts = functions(), {}
    pencil_mistakes = [mistake.id for problem in ASSIGNMENT.pencil for mistake in problem.mistakes]
    for number in range(size):
        student, rng, errs = f"synthetic-{number:04}", random.Random(number), number % 3 == 0
        answers = right_answers(released, student, rng.choice(pencil_mistakes) if errs else "")
        wrong = rng.choice(list(variants)) if errs else None
        for function, sources in variants.items():
            source = wrong_source(sources, rng) if function == wrong else right_source(sources, rng)
            answers[function + ANSWER] = renamed(source, f"_{number}")
        texts[student] = json.dumps(filled_in(released, answers), indent=1)
    return texts


def right_source(sources: dict[str, str], rng: random.Random) -> str:
    return rng.choice([source for variant, source in sources.items() if variant not in WRONG])


def wrong_source(sources: dict[str, str], rng: random.Random) -> str:
    """As often a known mistake as a right function with one slip."""
    head, quotes, body = right_source(sources, rng).rpartition('"""')
    slips = [slip for slip in SLIPS if slip[0] in body]
    if slips and rng.random() < 0.5:
        return head + quotes + body.replace(*rng.choice(slips), 1)
    return rng.choice([source for variant, source in sources.items() if variant in WRONG])


def renamed(source: str, suffix: str) -> str:
    """The function with the suffix on the name of each parameter and variable."""
    tree = ast.parse(source)
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    parameters = [node for node in ast.walk(tree) if isinstance(node, ast.arg)]
    own = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    own |= {parameter.arg for parameter in parameters}
    for name in names:
        name.id += suffix if name.id in own else ""
    for parameter in parameters:
        parameter.arg += suffix
    return ast.unparse(tree)
