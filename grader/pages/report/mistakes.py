"""The mistakes that the judge named, and who made them."""

from collections import Counter
from dataclasses import dataclass, field, replace

from grader.grading.standing import Standing
from grader.judge.assignment import Assignment
from grader.judge.marks import Mistake
from grader.pages.report.marks import outcome

WRONG = ("part marks", "no marks")


@dataclass(frozen=True)
class Tally:
    """`exercises` counts the students who made the mistake in each, by its title."""

    mistake: Mistake
    students: set[str] = field(default_factory=set)
    exercises: Counter[str] = field(default_factory=Counter)


def tallies(assignment: Assignment, class_: list[Standing]) -> list[Tally]:
    """Commonest first. A mistake counts only where it cost marks."""
    known, titles = assignment.mistakes, {e.id: e.title for e in assignment.exercises}
    found: dict[str, Tally] = {}
    for standing in class_:
        for exercise in _wrong(standing):
            mark = standing.result.marks[exercise]
            for named in mark.mistakes:
                # A stored result may name a mistake that the assignment has since lost.
                mistake = known.get(named, Mistake(named, named, ""))
                mistake = replace(mistake, section=mistake.section or mark.section)
                tally = found.setdefault(mistake.id, Tally(mistake))
                tally.students.add(standing.student)
                tally.exercises[titles[exercise]] += 1
    return sorted(found.values(), key=lambda tally: (-len(tally.students), tally.mistake.name))


def unexplained(class_: list[Standing]) -> int:
    """How many of the answers that the judge found wrong show no mistake that it knows."""
    marks = (s.result.marks[exercise] for s in class_ for exercise in _wrong(s))
    return sum(not m.mistake and m.score is not None and m.score < m.max_score for m in marks)


def _wrong(standing: Standing) -> list[str]:
    marked = (e for e in standing.entries if e in standing.result.marks)
    return [exercise for exercise in marked if outcome(standing, exercise) in WRONG]
