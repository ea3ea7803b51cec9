"""`course report`: one page that shows the class at a glance."""

from collections import Counter
from pathlib import Path

from grader.course.assignments import released_assignment
from grader.course.attempts import load_log
from grader.course.folder import Course, write_whole
from grader.grading.standing import GradingStatus, standings
from grader.nbgrader_side.gradebook import Marksheet
from grader.pages.render import page
from grader.pages.report import attention, marks, mistakes
from grader.pages.report.similar import similar_code
from grader.workflow.roster import whole_roster


def report(course: Course, name: str) -> Path:
    """Write reports/NAME.html from the marks as they stand. No student's code is run."""
    assignment = released_assignment(course, name)
    with course.locked():
        with Marksheet(course, name) as sheet:
            class_, total = standings(course, assignment, sheet), sum(sheet.points.values())
        roster, unmatched = whole_roster(course), list(load_log(course, name).unmatched)
        submitters = [
            s for s in course.submitters(name, roster.students) if s not in roster.dropped
        ]
        similar = similar_code(course, assignment, submitters)
    tallies = mistakes.tallies(assignment, class_)
    text = page(
        "report/report.html",
        assignment=assignment,
        total=total,
        book_url=course.book_url,
        names={student.id: student.name for student in roster.students.values()},
        statuses=Counter(standing.status for standing in class_),
        spread=marks.spread(class_),
        difficulties=marks.difficulties(assignment, class_),
        outcomes=marks.OUTCOMES,
        tallies=tallies,
        unexplained=mistakes.unexplained(class_),
        held_up=attention.held_up(class_),
        low=attention.LOW,
        low_marks=attention.low_marks(class_, tallies),
        missing=[s.student for s in class_ if s.status is GradingStatus.MISSING],
        unmarked=[s.student for s in class_ if s.unmarked],
        late=[s.student for s in class_ if s.late_penalty and s.status is GradingStatus.GRADED],
        unmatched=unmatched,
        similar=similar,
    )
    path = course.root / "reports" / f"{name}.html"
    write_whole(path, text)
    return path
