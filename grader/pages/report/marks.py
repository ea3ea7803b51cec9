"""The spread of marks, and how hard each exercise was."""

from collections import Counter
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from grader.grading.standing import Standing
from grader.judge.assignment import Assignment, Exercise
from grader.judge.marks import Status

BANDS = 10
OUTCOMES = ("full marks", "part marks", "no marks", "not answered", "not marked")


@dataclass(frozen=True)
class Spread:
    """Of percentages. `counts` is by tenths; the last takes 100% and any extra credit."""

    counts: list[int]
    lowest: float
    quartiles: list[float]
    highest: float


@dataclass(frozen=True)
class Difficulty:
    """`mean` is a percentage of the points, and `outcomes` counts students."""

    exercise: Exercise
    points: float
    mean: float | None
    outcomes: Counter[str]


def percentage(standing: Standing) -> float | None:
    """Of the points marked so far, as on the student's feedback."""
    if standing.score is None or not standing.max_score:
        return None
    return round(100 * standing.score / standing.max_score, 6)


def spread(class_: list[Standing]) -> Spread | None:
    marks = [mark for mark in map(percentage, class_) if mark is not None]
    if not marks:
        return None
    counts = Counter(min(int(mark * BANDS // 100), BANDS - 1) for mark in marks)
    quartiles = np.percentile(marks, [25, 50, 75]).tolist()
    return Spread([counts[band] for band in range(BANDS)], min(marks), quartiles, max(marks))


def difficulties(assignment: Assignment, class_: list[Standing]) -> list[Difficulty]:
    """Hardest first, over everyone with a mark for some exercise."""
    marked = [s for s in class_ if any(entry.score is not None for entry in s.entries.values())]
    found = []
    for exercise in assignment.exercises if marked else ():
        if points := marked[0].points.get(exercise.id):
            scores = [x for s in marked if (x := s.entries[exercise.id].score) is not None]
            # Blank written answers get their 0 at once, so an early mean would be far too low.
            is_early = exercise is assignment.written and len(scores) < len(marked)
            mean = 100 * fmean(scores) / points if scores and not is_early else None
            outcomes = Counter(outcome(s, exercise.id) for s in marked)
            found.append(Difficulty(exercise, points, mean, outcomes))
    return sorted(found, key=lambda d: (d.mean is None, d.mean))


def outcome(standing: Standing, exercise: str) -> str:
    """One of `OUTCOMES`. A person's mark overrides the judge's."""
    score, mark = standing.entries[exercise].score, standing.result.marks.get(exercise)
    if score is None:
        return "not marked"
    if score >= standing.points[exercise] - 1e-9:
        return "full marks"
    if score > 0:
        return "part marks"
    return "not answered" if mark and mark.status == Status.NOT_ANSWERED else "no marks"
