"""What an instructor imports in the course folder's assignments/NAME.py."""

from grader.assignments import built_in, sections
from grader.judge.assignment import Assignment, WrittenQuestion
from grader.judge.blanks import how_many, letters, number, one_of
from grader.judge.exercise import Behaviour, CodeExercise
from grader.judge.marks import Mistake
from grader.judge.pencil import Instance, PencilProblem
from grader.judge.values import matches

__all__ = [
    "Assignment",
    "Behaviour",
    "CodeExercise",
    "Instance",
    "Mistake",
    "PencilProblem",
    "WrittenQuestion",
    "built_in",
    "how_many",
    "letters",
    "matches",
    "number",
    "one_of",
    "sections",
]
