"""A course's assignments: its own in assignments/NAME.py, and otherwise the built-in ones."""

import json
import linecache
import re
import traceback
from collections import Counter
from pathlib import Path
from runpy import run_path

from grader.assignments import NAMES, built_in
from grader.course.folder import Course
from grader.course.releases import nbgrader_metadata
from grader.errors import CourseError
from grader.judge.assignment import Assignment


def assignment_names(course: Course) -> list[str]:
    """The built-in assignments, and then the course's own."""
    return list(dict.fromkeys([*NAMES, *_own_files(course)]))


def is_own(course: Course, name: str) -> bool:
    """Whether the instructor has a file for this assignment, which replaces any built-in one."""
    return (course.root / "assignments" / f"{name}.py").is_file()


def assignment_in(course: Course, name: str) -> Assignment:
    """The assignment as it is defined now."""
    if name not in (names := assignment_names(course)):
        if is_own(course, name):
            raise CourseError(
                f"Rename assignments/{name}.py, and the assignment in it. A name is part of "
                "formgrader's addresses, so it has only letters, digits and, after those, - or _."
            )
        raise CourseError(f"There is no assignment {name!r}. Choose from: {', '.join(names)}")
    path = _own_files(course).get(name)
    return _load_assignment(path) if path else built_in(name)


def released_assignment(course: Course, name: str) -> Assignment:
    """The assignment with the exercises of the notebook in release/, whatever it has now."""
    assignment, path = assignment_in(course, name), course.notebook("release", name)
    try:
        cells = json.loads(path.read_bytes())["cells"]
    except (FileNotFoundError, ValueError):  # whoever reads the releases next says what is wrong
        return assignment
    metadata = map(nbgrader_metadata, cells)
    released = {cell["grade_id"] for cell in metadata if cell.get("grade")}
    if unknown := released - set(assignment.points):
        raise CourseError(
            f"{min(unknown)} was released, but assignments/{name}.py does not define it. "
            f"Put it back; to be rid of it, use .dropped({min(unknown)!r})."
        )
    return assignment.only(released)


def _own_files(course: Course) -> dict[str, Path]:
    """By name, the files in assignments/. Those that start with _ are the instructor's helpers."""
    found = sorted((course.root / "assignments").glob("*.py"))
    return {path.stem: path for path in found if re.fullmatch(r"(?!_)\w[\w-]*", path.stem)}


def _load_assignment(path: Path) -> Assignment:
    """Run an instructor's file, and return its ASSIGNMENT. A CourseError says what to mend."""
    linecache.checkcache(str(path))  # solutions' source is read through this cache
    try:
        assignment = run_path(str(path)).get("ASSIGNMENT")
    except Exception as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
        line = f", line {frames[-1].lineno}" if frames else ""
        cause = error if isinstance(error, CourseError) else f"{type(error).__name__}: {error}"
        raise CourseError(f"Mend {path}{line}. {cause}") from None
    if not isinstance(assignment, Assignment) or assignment.name != path.stem:
        raise CourseError(f"{path} must set ASSIGNMENT to an assignment named {path.stem!r}.")
    if fault := fault_in(assignment):
        raise CourseError(f"Mend {path}. {fault}")
    return assignment


def fault_in(assignment: Assignment) -> str | None:
    """What in the definition would give a wrong notebook or a wrong mark, if anything."""
    blanks = [blank for problem in assignment.pencil for blank in problem.blanks]
    ids = [exercise.id for exercise in assignment.exercises]
    for name, count in Counter([*ids, *blanks]).items():
        if count > 1 or not name.isidentifier():
            return f"{name!r} must be a Python name, and be used by only one exercise or blank."
    for exercise in assignment.exercises:
        if not exercise.points > 0:
            return f"{exercise.id} needs points above 0. For a weight of 0, use .reweighted."
        if len(exercise.title.strip().splitlines()) != 1 or "\n" in exercise.title:
            return f"The title of {exercise.id} must be one line of text."
    for function in [*assignment.code, *assignment.twists.values()]:
        if not re.search(r"# BEGIN SOLUTION.*# END SOLUTION", function.source, re.DOTALL):
            return f"Put the body of {function.id} between # BEGIN SOLUTION and # END SOLUTION."
    return None
