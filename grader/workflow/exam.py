"""`course exam`: printable papers and keys, from the assignments' pencil problems."""

import secrets
from collections.abc import Sequence
from pathlib import Path
from string import ascii_uppercase

from grader.course.assignments import assignment_in, assignment_names
from grader.course.folder import Course, write_whole
from grader.course.results import digest
from grader.errors import CourseError
from grader.judge.assignment import Assignment, generator
from grader.judge.pencil import Instance, PencilProblem, draw_pool
from grader.pages.render import page

PER_ASSIGNMENT = 2


def exam(course: Course, versions: int, seed: int | None = None, only: Sequence[str] = ()) -> Path:
    """Every version asks the same kinds of question. Its numbers come from the course's secret."""
    if versions > len(ascii_uppercase):
        raise CourseError(f"An exam has at most {len(ascii_uppercase)} versions.")
    seed = secrets.randbelow(10**9) if seed is None else seed
    assignments = [assignment_in(course, name) for name in assignment_names(course)]
    chosen = _named(assignments, only) if only else _sampled(assignments, course, seed)
    problems = [(p, points, _versions(p, versions, course, seed)) for p, points in chosen]

    # Other questions get another folder, so that the key to a printed paper is never replaced.
    asked = [
        [p.id, points, [vars(instance) for instance in found]] for p, points, found in problems
    ]
    folder = course.root / "exams" / f"{seed}-{digest(asked)[:6]}"
    for place, version in enumerate(ascii_uppercase[:versions]):
        questions = [(problem, points, found[place]) for problem, points, found in problems]
        for kind in ("paper", "key"):
            text = page(
                "exam.html",
                questions=questions,
                version=version,
                code=folder.name,
                is_key=kind == "key",
            )
            write_whole(folder / f"{kind}-{version}.html", text)
    total = sum(points for _, points in chosen)
    print(f"Exam with seed {seed}: {len(chosen)} questions, {total:g} points.")
    print(f"Print the papers and keys from a browser: {folder}")
    return folder


def _on_paper(assignment: Assignment) -> list[tuple[PencilProblem, float]]:
    """The problems that need no computer and have not been dropped, with their points."""
    points = assignment.points
    return [(p, points[p.id]) for p in assignment.pencil if not p.sample and points[p.id]]


def _sampled(
    assignments: list[Assignment], course: Course, seed: int
) -> list[tuple[PencilProblem, float]]:
    rng, chosen = generator(course.secret, "exam", seed), []
    for problems in map(_on_paper, assignments):
        chosen += [problems[n] for n in sorted(rng.permutation(len(problems))[:PER_ASSIGNMENT])]
    return chosen


def _named(
    assignments: list[Assignment], names: Sequence[str]
) -> list[tuple[PencilProblem, float]]:
    """Each name is an assignment's or a problem's."""
    known = [(a.name, problem, points) for a in assignments for problem, points in _on_paper(a)]
    choices = dict.fromkeys(name for home, problem, _ in known for name in (home, problem.id))
    if unknown := set(names) - set(choices):
        raise CourseError(
            f"No pencil problem is {min(unknown)!r}. Choose from: {', '.join(choices)}"
        )
    return [(p, points) for home, p, points in known if home in names or p.id in names]


def _versions(problem: PencilProblem, count: int, course: Course, seed: int) -> list[Instance]:
    """Instances with different answers, as far as there are any."""
    pool = draw_pool(problem, generator(course.secret, "exam", seed, problem.id), 5 * count)
    unlike = list({repr(instance.key): instance for instance in pool}.values())
    return [unlike[place % len(unlike)] for place in range(count)]
