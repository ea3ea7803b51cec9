"""What the downloads leave open about a student's work, however well it was graded."""

from grader.course.attempts import MOODLE, NOT_COLLECTED, Log, label_of
from grader.course.deadlines import load_deadlines
from grader.course.folder import Course
from grader.course.reports import Report


def doubts_about_download(course: Course, name: str, log: Log, student: str) -> list[str]:
    """Why the student's work, or its absence, is not final. Each note says how to settle it."""
    doubts = [
        f"{work} may be this student's: settle it with course collect --match."
        for work, students in log.unmatched.items()
        if student in students
    ]
    note = course.folder("submitted", student, name) / NOT_COLLECTED
    if note.exists():
        doubts.append(
            f"Some files were not collected: read {note.relative_to(course.root).as_posix()}."
        )
    if not doubts and (report := log.reports.get(student)):
        doubts += _about_moodle(course, name, log, student, report)
    return doubts


def _about_moodle(course: Course, name: str, log: Log, student: str, report: Report) -> list[str]:
    if log.matches.get(label_of(MOODLE, report.key, "")) == "":
        return []  # the instructor has passed over this participant's work
    if not course.folder("submitted", student, name).exists():
        missing = (
            f"Moodle shows “{report.status}”, but no file was collected. "
            f"Collect a fresh download, or give --match {report.key}=none."
        )
        return [missing] if report.is_submitted else []
    current, latest = log.current(student), log.latest(student, MOODLE)
    if report.is_draft and not log.takes_drafts and current and current.system == MOODLE:
        return [
            f"Moodle shows “{report.status}”. "
            "Collect again with a fresh --worksheet, or with --drafts grade or --drafts skip."
        ]
    if latest and report.handed_in and (log.takes_drafts or not report.is_draft):
        if latest.serial:
            is_newer = report.handed_in > latest.serial
        else:
            is_newer = report.is_newer_than(latest.saved, load_deadlines(course).zone)
        if is_newer:
            return ["Moodle has newer work. Collect a fresh download, with a fresh --worksheet."]
    return []
