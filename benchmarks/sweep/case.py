"""What is timed: a call of ours, and the peers' calls that do the same job."""

from collections.abc import Callable
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from benchmarks.sweep.shapes import UNTUNED

# A call's parameters name what it needs from `Inputs`, as in `lambda X, eps: ...`.
Call = Callable[..., Any]

SMALL = 100
USUAL_TARGET = 3


@dataclass(frozen=True)
class Case:
    """A public function, timed on 100, n / 10 and n points in d dimensions.

    `job` starts with the function's public name. Its time should grow no faster than n to the
    `power`, and be at most 3 times its fastest peer's. `target` may ask for less at n points.
    """

    job: str
    n: int
    ours: Call
    peers: dict[str, Call] = field(default_factory=dict)
    d: int = 2
    power: int = 1
    target: float = USUAL_TARGET
    shapes: tuple[str, ...] = tuple(UNTUNED)

    @property
    def name(self) -> str:
        return self.job.split(",")[0]

    @property
    def sizes(self) -> list[int]:
        return sorted({min(SMALL, self.n), max(self.n // 10, min(SMALL, self.n)), self.n})


class Peer:
    """A module that is imported when it is first used, so that the cases load without it."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __getattr__(self, attribute: str) -> Any:
        if attribute.startswith("__"):
            raise AttributeError(attribute)
        return getattr(import_module(self.name), attribute)
