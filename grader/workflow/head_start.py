"""Load the libraries for students' code on another core, while `course grade` loads its own.

The sooner that begins the better, so nothing here may import NumPy or pydantic.
"""

from grader.course.folder import Course
from grader.sandbox.launch import prepare_confined


def prepare_for_new_work(course: Course, name: str) -> None:
    """Start the fork server if some work has never been graded. Otherwise it may not be needed."""
    if not all(course.result(name, student).exists() for student in course.submitters(name, ())):
        prepare_confined(course.libraries)
