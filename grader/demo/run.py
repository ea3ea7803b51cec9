"""`course demo`: release, grade, report and export an assignment for a synthetic class."""

from pathlib import Path

from grader.assignments.linkage import ASSIGNMENT
from grader.course.folder import write_whole
from grader.demo.students import RULE, STUDENTS, notebooks
from grader.demo.synthetic import hand_in
from grader.errors import CourseError
from grader.nbgrader_side.gradebook import enrol
from grader.sandbox.launch import why_not_confinable
from grader.workflow import Console
from grader.workflow.export import write_csv
from grader.workflow.grade import grade
from grader.workflow.init import init
from grader.workflow.release import release
from grader.workflow.report import report

NAME = ASSIGNMENT.name
LABEL = "SYNTHETIC.txt"
SAMPLE_STUDENT = "synthetic-06"  # whose feedback has a named mistake, with pictures


def demo(folder: Path, site: Path, console: Console) -> None:
    """Run the course in a folder that is new, empty or from an earlier demo.

    Feedback links to the book, if it is built in `site`.
    """
    if folder.exists() and any(folder.iterdir()) and not (folder / LABEL).exists():
        raise CourseError(f"{folder} is not empty. Name a new folder: course demo DIR")
    write_whole(folder / LABEL, "A sample course. Its students and submissions are synthetic.\n")
    console.say(f"Releasing and grading {NAME} for {len(STUDENTS)} synthetic students.")

    index = site / "index.html"
    book = index if index.exists() else None
    course = init(folder, book_url=site.as_uri() if book else "")
    enrol(course, [{"id": student} for student in STUDENTS])
    released = release(course, NAME, seed=list(ASSIGNMENT.twists).index(RULE))
    for student, text in notebooks(released).items():
        hand_in(course, NAME, student, text)
    progress_only = Console(progress=console.progress)
    class_ = grade(course, NAME, jobs=1, confined=not why_not_confinable(), console=progress_only)

    places = {
        "Report:": report(course, NAME),
        "Feedback:": course.folder("feedback", SAMPLE_STUDENT, NAME) / f"{NAME}.html",
        "Notebook:": course.notebook("release", NAME),
        "Marks:": write_csv(course, ASSIGNMENT, class_),
        "Book:": book or "not built yet; run: course book",
    }
    console.say("Where to look")
    for what, where in places.items():
        console.say(f"  {what:<10}{where}")
