"""`course grade`: mark what is new or changed, and write everyone's feedback."""

from contextlib import closing
from dataclasses import replace

from grader.course.assignments import is_own
from grader.course.corrections import pending_corrections, refuse_unapplied_solutions
from grader.course.folder import Course
from grader.course.roster import load_roster
from grader.grading.marking.functions import check_solutions_in_advance
from grader.grading.marking.marker import Marker
from grader.grading.marking.workers import mark_all
from grader.grading.record import fingerprint, record
from grader.grading.standing import GradingStatus, Standing, one_per_submission, standings, summary
from grader.nbgrader_side.gradebook import Marksheet
from grader.pages.feedback import write_feedback
from grader.workflow import SILENT, Console


def grade(
    course: Course,
    name: str,
    jobs: int | None = None,
    force: bool = False,
    confined: bool = True,
    console: Console = SILENT,
) -> list[Standing]:
    """Grade the work in submitted/, `jobs` at a time, and return where each student stands.

    Work that is unchanged and fully graded is skipped, unless `force` is given.
    """
    with course.locked():
        marker = Marker(course, name, confined=confined)
        refuse_unapplied_solutions(course, marker.assignment, marker.releases)
        class_ = grade_class(marker, jobs, force, console)
    console.say(summary(class_))
    return class_


def grade_class(marker: Marker, jobs: int | None, force: bool, console: Console) -> list[Standing]:
    """Mark, record and write feedback. The caller holds the course's lock."""
    course, assignment, name = marker.course, marker.assignment, marker.assignment.name
    with Marksheet(course, name) as sheet:
        before = standings(course, assignment, sheet)
        unchanged = [
            s for s in one_per_submission(before) if not force and _is_up_to_date(course, name, s)
        ]
        left_out = marker.groups.left_out(load_roster(course).dropped)
        left_out.update(*(marker.groups.members_with(s.student) for s in unchanged))
        students = [s for s in course.submitters(name, sheet.students()) if s not in left_out]
        fingerprints = {student: fingerprint(course, name, student, sheet) for student in students}
        if students:
            _get_ready(marker)
        with closing(mark_all(marker, students, jobs)) as results:  # an error ends the workers
            by_student = zip(students, results, strict=True)
            for student, (result, work) in console.progress(by_student, "Grading", len(students)):
                result = replace(result, fingerprint=fingerprints[student])
                record(marker, sheet, student, result, work)
        after = standings(course, assignment, sheet) if students else before
    for standing in after:
        if standing.entries:
            write_feedback(course, assignment, standing)
    console.say(f"Marked {len(students)} and skipped {len(unchanged)} unchanged.")
    return after


def _get_ready(marker: Marker) -> None:
    """Check the confinement. While its libraries load, do some of what grading needs later."""
    course, name = marker.course, marker.assignment.name
    marker.prepare()
    if not is_own(course, name):
        pending_corrections(course, name)  # which keeps its answer
        check_solutions_in_advance(marker.assignment.functions, marker.secret)
    marker.check_confinement()


def _is_up_to_date(course: Course, name: str, standing: Standing) -> bool:
    notebook = course.folder("autograded", standing.student, name) / f"{name}.ipynb"
    return standing.status is GradingStatus.GRADED and notebook.exists()
