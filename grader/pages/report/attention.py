"""Who needs the instructor, and why."""

from collections import Counter, defaultdict

from grader.grading.standing import Standing
from grader.pages.report.marks import outcome, percentage
from grader.pages.report.mistakes import Tally

LOW = 50  # per cent


def held_up(class_: list[Standing]) -> dict[str, list[str]]:
    """By cause, the students who have no total until a person acts."""
    found = defaultdict(list)
    for standing in class_:
        if standing.note:
            found[standing.note].append(standing.student)
    return dict(sorted(found.items(), key=lambda cause: -len(cause[1])))


def low_marks(class_: list[Standing], tallies: list[Tally]) -> list[tuple[str, float, str]]:
    """Each such student, their percentage and where the marks went; lowest first."""
    marks = [(mark, s) for s in class_ if (mark := percentage(s)) is not None and mark < LOW]
    return [(s.student, mark, _why(s, tallies)) for mark, s in sorted(marks, key=lambda m: m[0])]


def _why(standing: Standing, tallies: list[Tally]) -> str:
    count = Counter(outcome(standing, e) for e in standing.entries if standing.points[e])
    wrong, blank = count["part marks"] + count["no marks"], count["not answered"]
    named = "; ".join(t.mistake.name for t in tallies if standing.student in t.students)
    reasons = {
        f"Left {blank} of {count.total()} exercises blank.": blank,
        f"Lost marks on {wrong} that they tried.": wrong,
        f"Mistakes: {named}.": named,
        f"Late penalty: {round(standing.late_penalty, 2):g}.": standing.late_penalty,
    }
    return " ".join(reason for reason, applies in reasons.items() if applies)
