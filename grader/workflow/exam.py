"""`course exam`: printable papers and keys, from the assignments' pencil problems."""

import secrets
from collections.abc import Sequence
from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple

from grader.course.assignments import assignment_in, assignment_names
from grader.course.folder import Course, write_whole
from grader.course.results import digest
from grader.errors import CourseError
from grader.judge.assignment import Assignment, seeded_generator
from grader.judge.pencil import Instance, PencilProblem, draw_pool
from grader.pages.render import page
from grader.workflow import SILENT, Console

PER_ASSIGNMENT = 2


class Question(NamedTuple):
    problem: PencilProblem
    points: float


def exam(
    course: Course,
    versions: int,
    seed: int | None = None,
    only: Sequence[str] = (),
    console: Console = SILENT,
) -> Path:
    """Write a paper and a key for each version, and return their folder.

    The versions ask the same kinds of question, with numbers from the course's secret.
    `only` names assignments or problems. Without it, a few problems of each assignment are drawn.
    """
    if versions > len(ascii_uppercase):
        raise CourseError(f"An exam has at most {len(ascii_uppercase)} versions.")
    seed = secrets.randbelow(10**9) if seed is None else seed
    assignments = [assignment_in(course, name) for name in assignment_names(course)]
    questions = _named(assignments, only) if only else _sampled(assignments, course, seed)
    drawn = [
        (problem, points, _instances(problem, versions, course, seed))
        for problem, points in questions
    ]

    # Other questions get another folder, so that the key to a printed paper is never replaced.
    contents = [[problem.id, points, list(map(vars, each))] for problem, points, each in drawn]
    folder = course.root / "exams" / f"{seed}-{digest(contents)[:6]}"
    for index, version in enumerate(ascii_uppercase[:versions]):
        asked = [(problem, points, instances[index]) for problem, points, instances in drawn]
        for kind in ("paper", "key"):
            text = page(
                "exam.html",
                questions=asked,
                version=version,
                code=folder.name,
                is_key=kind == "key",
            )
            write_whole(folder / f"{kind}-{version}.html", text)
    total = sum(question.points for question in questions)
    console.say(f"Exam with seed {seed}: {len(questions)} questions, {total:g} points.")
    console.say(f"Print the papers and keys from a browser: {folder}")
    return folder


def _questions_in(assignment: Assignment) -> list[Question]:
    """The problems that need no computer and have not been dropped."""
    questions = [Question(problem, assignment.points[problem.id]) for problem in assignment.pencil]
    return [question for question in questions if question.points and not question.problem.sample]


def _sampled(assignments: list[Assignment], course: Course, seed: int) -> list[Question]:
    rng, chosen = seeded_generator(course.secret, "exam", seed), []
    for questions in map(_questions_in, assignments):
        indices = sorted(rng.permutation(len(questions))[:PER_ASSIGNMENT])
        chosen += [questions[index] for index in indices]
    return chosen


def _named(assignments: list[Assignment], names: Sequence[str]) -> list[Question]:
    """The questions that are named, or whose assignment is."""
    choices, chosen = [], []
    for assignment in assignments:
        for question in _questions_in(assignment):
            choices += [assignment.name, question.problem.id]
            if assignment.name in names or question.problem.id in names:
                chosen.append(question)
    if unknown := set(names) - set(choices):
        listed = ", ".join(dict.fromkeys(choices))
        raise CourseError(f"No pencil problem is {min(unknown)!r}. Choose from: {listed}")
    return chosen


def _instances(problem: PencilProblem, count: int, course: Course, seed: int) -> list[Instance]:
    """An instance for each version, with different answers as far as there are any."""
    pool = draw_pool(problem, seeded_generator(course.secret, "exam", seed, problem.id), 5 * count)
    distinct = list({repr(instance.key): instance for instance in pool}.values())
    return [distinct[version % len(distinct)] for version in range(count)]
