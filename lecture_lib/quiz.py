"""Quizzes that mark themselves in the reader's browser. The questions are in `quizzes`.

All the text of a question is plain text.
"""

from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from zlib import crc32

import numpy as np
from matplotlib.axes import Axes

from lecture_lib.interactive.widget import Widget, png

__all__ = ["Choice", "Figure", "Mistake", "Number", "Problem", "Quiz"]

VARIANTS = 8
MAX_DRAWS = 200


@dataclass(frozen=True)
class Figure:
    """A picture, with a description full enough to answer from."""

    draw: Callable[[Axes], object]
    alt: str


@dataclass(frozen=True)
class Mistake:
    """The reason for a wrong answer, with the name of the error that gives that answer.

    `name` is a short phrase without a capital or a full stop, such as "squared distances". `why` is
    in whole sentences. The quiz, its export to an LMS and the slides all show both.
    """

    name: str
    why: str

    def __str__(self) -> str:
        return f"The mistake: {self.name}. {self.why}"


@dataclass(frozen=True)
class Choice:
    """One right option and some wrong ones, each with its reason: a text, or a `Mistake`."""

    question: str
    right: tuple[str, str]
    wrong: Mapping[str, str | Mistake]
    figure: Figure | None = None

    def __post_init__(self) -> None:
        if not self.wrong or self.right[0] in self.wrong:
            raise ValueError(f"{self.question!r} needs wrong options, other than the right one.")

    def options(self) -> list[tuple[str, str]]:
        """(option, reason) pairs, shuffled in the same way every time."""
        options = [self.right, *((option, str(why)) for option, why in self.wrong.items())]
        rng = np.random.default_rng(crc32(self.question.encode()))
        return [options[place] for place in rng.permutation(len(options))]


@dataclass(frozen=True)
class Problem:
    """A question with a number for an answer. `slips` explains wrong answers that are common."""

    question: str
    answer: float
    working: str
    decimals: int = 2
    slips: Mapping[float, str | Mistake] = field(default_factory=dict)
    figure: Figure | None = None

    @property
    def wording(self) -> str:
        """The question, with how to round."""
        if self.decimals == 0:
            return f"{self.question} Give a whole number."
        places = "decimal place" if self.decimals == 1 else "decimal places"
        return f"{self.question} Round to {self.decimals} {places} if you need to."

    @property
    def tolerance(self) -> float:
        """How far from the answer a right one may be, as in marking.js. A count must be exact."""
        is_count = self.decimals == 0 and float(self.answer).is_integer()
        return 0.0 if is_count else 0.5 * 10.0**-self.decimals

    @property
    def accepts_a_slip(self) -> bool:
        """Whether one of the slips, exact or rounded as asked, would be marked right."""
        typed = [*self.slips, *(round(slip, self.decimals) for slip in self.slips)]
        return any(abs(value - self.answer) <= self.tolerance + 1e-9 for value in typed)


@dataclass(frozen=True)
class Number:
    """A problem that can be drawn again with new numbers."""

    draw: Callable[[np.random.Generator], Problem]

    def problems(self) -> list[Problem]:
        """Different problems, the same ones every time. None marks one of its slips right."""
        rng = np.random.default_rng(0)
        found: dict[tuple[str, str], Problem] = {}
        for _ in range(MAX_DRAWS):
            problem = self.draw(rng)
            if not problem.accepts_a_slip:
                found.setdefault((problem.question, problem.working), problem)
            if len(found) == VARIANTS:
                return list(found.values())
        raise ValueError(
            f"{problem.question!r} has fewer than {VARIANTS} different forms "
            "in which every slip gives a wrong answer."
        )


@dataclass(frozen=True, repr=False)
class Quiz:
    """Questions that keep a score in the browser, and list themselves where there is none."""

    title: str
    questions: Sequence[Choice | Number]

    def __repr__(self) -> str:
        lines = [f"Quiz: {self.title}"]
        for number, question in enumerate(self.questions, 1):
            if isinstance(question, Choice):
                lines += [f"{number}. {question.question}"]
                lines += [f"   - {option}" for option, _ in question.options()]
            else:
                lines += [f"{number}. {question.problems()[0].wording}"]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        questions = [_variants_data(question) for question in self.questions]
        return Widget(["storage", "quiz"], questions, self.title)._repr_html_()


def _variants_data(question: Choice | Number) -> list[dict[str, object]]:
    """The question as views/quiz/quiz.js takes it: a list of variants. A choice has only one."""
    if isinstance(question, Choice):
        return [_choice_data(question)]
    return [_problem_data(problem) for problem in question.problems()]


def _choice_data(choice: Choice) -> dict[str, object]:
    options = [
        {"text": option, "why": why, "right": option == choice.right[0]}
        for option, why in choice.options()
    ]
    return {"question": choice.question, "figure": _figure_data(choice.figure), "options": options}


def _problem_data(problem: Problem) -> dict[str, object]:
    return {
        "question": problem.wording,
        "figure": _figure_data(problem.figure),
        "answer": float(problem.answer),
        "decimals": problem.decimals,
        "working": problem.working,
        "slips": [{"value": float(slip), "why": str(why)} for slip, why in problem.slips.items()],
    }


def _figure_data(figure: Figure | None) -> dict[str, str] | None:
    if figure is None:
        return None
    return {
        "src": f"data:image/png;base64,{b64encode(png(figure.draw)).decode()}",
        "alt": figure.alt,
    }
