"""`course demo`: release, grade, report and export an assignment for a synthetic class."""

from dataclasses import dataclass
from pathlib import Path

from grader.assignments.linkage import ASSIGNMENT
from grader.course.folder import write_whole
from grader.demo.students import RULE, STUDENTS, notebooks
from grader.demo.synthetic import hand_in
from grader.errors import CourseError
from grader.nbgrader_side.gradebook import enrol
from grader.sandbox.launch import why_not_confinable
from grader.workflow import Progress, no_progress
from grader.workflow.export import write_csv
from grader.workflow.grade import grade
from grader.workflow.init import init
from grader.workflow.release import release
from grader.workflow.report import report

NAME = ASSIGNMENT.name
LABEL = "SYNTHETIC.txt"
SAMPLE_STUDENT = "synthetic-06"  # whose feedback has a named mistake, with pictures


@dataclass(frozen=True)
class Demo:
    """The files that are worth a look. `book` is None if it has not been built."""

    report: Path
    feedback: Path
    notebook: Path
    marks: Path
    book: Path | None


def claim_folder(folder: Path) -> None:
    """Label the folder as the demo's. It must be new, empty or from an earlier demo."""
    if folder.exists() and any(folder.iterdir()) and not (folder / LABEL).exists():
        raise CourseError(f"{folder} is not empty. Name a new folder: course demo DIR")
    write_whole(folder / LABEL, "A sample course. Its students and submissions are synthetic.\n")


def demo(folder: Path, site: Path, progress: Progress = no_progress) -> Demo:
    """Run the course in a claimed folder. Feedback links to the book, if it is built in `site`."""
    index = site / "index.html"
    book = index if index.exists() else None
    course = init(folder, book_url=site.as_uri() if book else "")
    enrol(course, [{"id": student} for student in STUDENTS])
    released = release(course, NAME, seed=list(ASSIGNMENT.twists).index(RULE))
    for student, text in notebooks(released).items():
        hand_in(course, NAME, student, text)
    class_ = grade(course, NAME, jobs=1, confined=not why_not_confinable(), progress=progress)
    return Demo(
        report=report(course, NAME),
        feedback=course.folder("feedback", SAMPLE_STUDENT, NAME) / f"{NAME}.html",
        notebook=course.notebook("release", NAME),
        marks=write_csv(course, ASSIGNMENT, class_),
        book=book,
    )
