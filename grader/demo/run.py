"""`course demo`: release, grade, report and export an assignment for a synthetic class."""

from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

from grader.assignments.linkage import ASSIGNMENT as LINKAGE
from grader.course.folder import write_whole
from grader.demo.students import RULE, STUDENTS, notebooks
from grader.demo.synthetic import hand_in
from grader.errors import CourseError
from grader.nbgrader_side.gradebook import enrol
from grader.sandbox.launch import confinement_obstacle
from grader.site.site import SITE
from grader.workflow.export import write_csv
from grader.workflow.grade import grade
from grader.workflow.init import init
from grader.workflow.release import release
from grader.workflow.report import report

LABEL = "SYNTHETIC.txt"
SHOWN = "synthetic-06"  # whose feedback has a named mistake, with pictures


def demo(folder: Path) -> None:
    """Running it again in the same folder is safe; any other folder must be new or empty."""
    if folder.exists() and any(folder.iterdir()) and not (folder / LABEL).exists():
        raise CourseError(f"{folder} is not empty. Name a new folder: course demo DIR")
    write_whole(folder / LABEL, "A sample course. Its students and submissions are synthetic.\n")
    name, book = LINKAGE.name, SITE / "index.html"
    print(f"Releasing and grading {name} for {len(STUDENTS)} synthetic students.", flush=True)
    with redirect_stdout(StringIO()):
        course = init(folder, book_url=SITE.as_uri() if book.exists() else "")
        enrol(course, [{"id": student} for student in STUDENTS])
        released = release(course, name, seed=list(LINKAGE.twists).index(RULE))
        for student, text in notebooks(released).items():
            hand_in(course, name, student, text)
        class_ = grade(course, name, jobs=1, confined=not confinement_obstacle())
    places = {
        "Report": report(course, name),
        "Feedback": course.folder("feedback", SHOWN, name) / f"{name}.html",
        "Notebook": course.notebook("release", name),
        "Marks": write_csv(course, LINKAGE, class_),
        "Book": book if book.exists() else "not built yet; run: course book",
    }
    print("Where to look")
    for what, where in places.items():
        print(f"  {what + ':':<10}{where}")
