"""A mark, and the mistakes and sections of the book that it can point to."""

from dataclasses import dataclass, field
from enum import StrEnum

from grader.judge.sketch import Sketch


@dataclass(frozen=True)
class Section:
    """A section of the book. `path` is its address inside the built site."""

    title: str
    path: str


@dataclass(frozen=True)
class Mistake:
    """A wrong idea that leaves a recognisable trace in the answers."""

    id: str
    name: str
    advice: str
    section: Section | None = None

    def __hash__(self) -> int:
        return hash(self.id)  # quicker than all the fields, and detectors look up very many

    def __str__(self) -> str:
        return f"The mistake: {self.name}. {self.advice}"


class Status(StrEnum):
    """A provisional mark lost points, and waits for a person because the loss may be unfair."""

    ANSWERED = "answered"
    NOT_ANSWERED = "not answered"
    PROVISIONAL = "provisional"


@dataclass(frozen=True)
class Mark:
    """The outcome of one exercise. A score of None is for a person to fill in.

    `pictures` maps captions to sketches. `mistake` is the id of the first mistake that was named,
    and `other_mistakes` holds the ids of any more.
    """

    score: float | None
    max_score: float
    message: str
    example: str = ""
    mistake: str | None = None
    section: Section | None = None
    pictures: dict[str, Sketch] = field(default_factory=dict)
    other_mistakes: list[str] = field(default_factory=list)
    status: Status = Status.ANSWERED

    @classmethod
    def not_answered(cls, max_score: float, section: Section | None = None) -> "Mark":
        return cls(0.0, max_score, "Not answered.", section=section, status=Status.NOT_ANSWERED)

    @property
    def mistakes(self) -> list[str]:
        return [self.mistake, *self.other_mistakes] if self.mistake else []

    @property
    def text(self) -> str:
        """All the feedback as plain text."""
        see = f"See “{self.section.title}” in the book." if self.section else ""
        return "\n".join(filter(None, [self.message, self.example, see]))
