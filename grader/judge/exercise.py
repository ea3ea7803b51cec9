"""A code exercise: its solution, the behaviours that earn its points, and its mistakes."""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from textwrap import dedent
from typing import Any

import numpy as np

from grader.judge.marks import Mistake, Section
from grader.judge.sketch import Sketch

Args = tuple[Any, ...]
Test = Callable[..., bool]
Catalogue = Mapping[Any, Test | Sequence[Test]]  # keyed by a Mistake, or by a tuple of them
Draw = Callable[[np.random.Generator, Any], Args]  # given one entry of `sizes`
DEFAULT_SIZES = (2, 3, 4, 5, 6, 7, 9, 12, 20)
SMALL_INPUTS = 100


@dataclass(frozen=True)
class DrawnCase:
    """A special kind of random input, such as "large distances": `draw(rng, n)` for each size n."""

    name: str
    draw: Draw
    sizes: Sequence[Any]


@dataclass(frozen=True)
class Behaviour:
    """One thing that the function must do. `draw(rng, n)` makes arguments for each size n.

    `cases` holds constructed arguments, by what makes them hard. They are the same in every
    course, so a fault that they catch does not depend on the course's secret. `drawn_cases` adds
    the kinds of random input that `draw` does not give.
    """

    name: str
    points: float
    draw: Draw
    sizes: tuple[Any, ...] = DEFAULT_SIZES
    cases: Mapping[str, Args] = field(default_factory=dict, compare=False)
    drawn_cases: Sequence[DrawnCase] = field(default=(), compare=False)

    def random_inputs(self, rng: np.random.Generator) -> list[Args]:
        """The ordinary random arguments, and then those of the drawn cases."""
        ordinary = [self.draw(rng, n) for n in self.sizes]
        return ordinary + [case.draw(rng, n) for case in self.drawn_cases for n in case.sizes]


@dataclass(frozen=True)
class Form:
    """A reasonable form for a result, other than the one that the task asks for.

    `convert(value, *args)` gives the value in the form asked for, or None if the value is not in
    this other form. It must not change the value. `mistake` tells the student what differs.
    """

    mistake: Mistake
    convert: Callable[..., Any]


@dataclass(frozen=True, eq=False)
class CodeExercise:
    """A function for students to write, and all that is needed to judge it.

    `solution` has its body between `# BEGIN SOLUTION` and `# END SOLUTION`. Students write
    it under `name`, if that is given. `tests` are the examples that they can see.

    These are called with a result, which is None after an error, and then copies of the arguments:

    - `fault` says why the result is not valid, or gives None. Without it, the result has to
      be the solution's numbers.
    - Each test in `mistakes` says whether that mistake could have given the result. A key may
      also be a tuple of mistakes that are made together. Where there are several ways to make
      a mistake, give a list of tests: one of them must fit all the results.
    - `picture` sketches the result. Without it, the numbers are drawn.

    `smaller(*args)` yields the arguments with one point taken out. `small(rng)` draws a tiny input,
    in which ties and duplicates are common; every course tries the same 100 of those.

    `fallbacks` maps a solution that needs SciPy to a function that gives its results without. It
    is keyed by the solution, so that it never stands in for one that an instructor has put there.
    """

    solution: Callable[..., Any]
    task: str
    tests: str
    behaviours: Sequence[Behaviour]
    section: Section | None = None
    fault: Callable[..., str | None] | None = None
    mistakes: Catalogue = field(default_factory=dict)
    picture: Callable[..., Sketch | None] | None = None
    smaller: Callable[..., Iterable[Args]] | None = None
    name: str = ""
    small: Callable[[np.random.Generator], Args] | None = None
    forms: Sequence[Form] = ()
    fallbacks: Mapping[Callable[..., Any], Callable[..., Any]] = field(default_factory=dict)

    @property
    def id(self) -> str:
        return self.name or self.solution.__name__

    @property
    def title(self) -> str:
        return self.id

    @property
    def points(self) -> float:
        return float(sum(behaviour.points for behaviour in self.behaviours))

    @cached_property
    def source(self) -> str:
        """The solution as it stands in the instructor's notebook."""
        written = dedent(inspect.getsource(self.solution)).strip()
        return re.sub(rf"(?<![\w.]){self.solution.__name__}\(", f"{self.id}(", written)

    @cached_property
    def small_inputs(self) -> list[Args]:
        rng = np.random.default_rng(0)
        return [self.small(rng) for _ in range(SMALL_INPUTS)] if self.small else []

    @property
    def fixed_inputs(self) -> list[Args]:
        """The inputs that are the same in every course."""
        return [*(args for b in self.behaviours for args in b.cases.values()), *self.small_inputs]

    @cached_property
    def explanations(self) -> dict[tuple[Mistake, ...], Sequence[Test]]:
        """`mistakes`, with every key as a tuple and every value as a list."""
        found = {}
        for key, tests in self.mistakes.items():
            made = key if isinstance(key, tuple) else (key,)
            found[made] = tests if isinstance(tests, Sequence) else [tests]
        return found

    @property
    def named_mistakes(self) -> list[Mistake]:
        """The mistakes of its catalogue and of its other forms, each once."""
        catalogued = [mistake for made in self.explanations for mistake in made]
        return list(dict.fromkeys([*catalogued, *(form.mistake for form in self.forms)]))
