"""`course grade`: mark what is new or changed, and write everyone's feedback."""

from contextlib import closing
from dataclasses import replace

from tqdm import tqdm

from grader.course.corrections import refuse_unapplied_solutions
from grader.course.folder import Course
from grader.course.roster import load_roster
from grader.grading.marking.marker import Marker
from grader.grading.marking.workers import marked
from grader.grading.record import fingerprint, record
from grader.grading.standing import Standing, standings, summary
from grader.nbgrader_side.gradebook import Marksheet
from grader.pages.feedback import write_feedback


def grade(
    course: Course, name: str, jobs: int | None = None, force: bool = False, confined: bool = True
) -> list[Standing]:
    """Work that is unchanged and fully graded is skipped, unless `force` is given."""
    with course.locked():
        marker = Marker(course, name, confined=confined)
        refuse_unapplied_solutions(course, marker.assignment, marker.releases)
        class_ = grade_class(marker, jobs, force)
    print(summary(class_))
    return class_


def grade_class(marker: Marker, jobs: int | None, force: bool) -> list[Standing]:
    """Mark, record and write feedback. The caller holds the course's lock."""
    course, name = marker.course, marker.assignment.name
    with Marksheet(course, name) as sheet:
        before = standings(course, marker.assignment, sheet)
        done = {s.student for s in before if not force and _is_done(course, name, s)}
        left_out = done | load_roster(course).dropped
        students = [s for s in course.submitters(name, sheet.students()) if s not in left_out]
        prints = [fingerprint(course, name, student, sheet) for student in students]
        with closing(marked(marker, students, jobs)) as results:  # an error ends the workers
            outcomes = zip(students, prints, results, strict=True)
            progress = tqdm(outcomes, "Grading", len(students), leave=False, disable=None)
            for student, graded, (result, work) in progress:
                record(marker, sheet, student, replace(result, fingerprint=graded), work)
        after = standings(course, marker.assignment, sheet)
    for standing in after:
        if standing.entries:
            write_feedback(course, marker.assignment, standing)
    print(f"Marked {len(students)} and skipped {len(done)} unchanged.")
    return after


def _is_done(course: Course, name: str, standing: Standing) -> bool:
    notebook = course.folder("autograded", standing.student, name) / f"{name}.ipynb"
    return standing.status == "graded" and notebook.exists()
