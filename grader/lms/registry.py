"""The LMSs that a course can work with.

An adapter is listed by its import path, so that `course --help` can name it without loading it.
"""

from functools import cache
from pkgutil import resolve_name
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from grader.lms.adapter import Adapter
    from grader.lms.quizzes.items import QuizFormat

# By the name that `course export --to` takes. Add a new one at the end: a download's files are
# offered to the last line first, because Canvas's pattern also fits other systems' file names.
ADAPTERS = {
    "canvas": "grader.lms.canvas:Canvas",
    "moodle": "grader.lms.moodle.adapter:Moodle",
    "gradescope": "grader.lms.gradescope.adapter:Gradescope",
    "blackboard": "grader.lms.blackboard:Blackboard",
    "brightspace": "grader.lms.brightspace:Brightspace",
}
# Those of them that take an autograder and no marks: each is an `AutograderHost`.
AUTOGRADER_HOSTS = {"gradescope"}
# Takes the files that no LMS claims.
FALLBACK = "grader.lms.folder:Folder"
# By the name that `course quiz --to` takes.
QUIZ_FORMATS = {
    "canvas": "grader.lms.quizzes.canvas:FORMAT",
    "moodle": "grader.lms.quizzes.moodle:FORMAT",
}


def quiz_format(name: str) -> "QuizFormat":
    """The format under this key of `QUIZ_FORMATS`."""
    return resolve_name(QUIZ_FORMATS[name])


def adapter_named(name: str) -> "Adapter":
    """The adapter under this key of `ADAPTERS`."""
    return _loaded(ADAPTERS[name])


def adapters() -> list["Adapter"]:
    """The fallback, and then the adapters in the order in which they are listed."""
    return [_loaded(path) for path in (FALLBACK, *ADAPTERS.values())]


@cache
def _loaded(path: str) -> "Adapter":
    return resolve_name(path)()
