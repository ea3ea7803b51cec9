"""Pencil problems: draw the instances that differ from student to student, and mark them."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import combinations
from numbers import Real
from typing import Any

import numpy as np

from grader.errors import CourseError
from grader.judge.blanks import Blank, is_blank, says_none
from grader.judge.marks import Mark, Mistake, Section
from grader.judge.rounding import FLOAT_ERROR, Fit, fit
from grader.judge.sketch import Sketch
from grader.judge.values import as_plain, format_value

Answers = Mapping[str, Any]
HALF_A_HUNDREDTH = 0.005
MAX_DRAWS = 500  # for each instance wanted
ROUNDING_CREDIT = 0.5
TOO_FEW_DECIMALS = "Your rounding kept too few decimals, so it earns half its mark."
ROUNDING_OR_MISTAKE = (
    "That may be your rounding, or a mistake that gives nearly the same number, "
    "so it earns half its mark."
)
FOLLOWS = "Yours follows from your earlier answer"


@dataclass(frozen=True)
class Fault:
    """What is wrong with one blank, the share of its points that it still earns, and why."""

    correction: str
    credit: float = 0
    reason: str = ""

    def __str__(self) -> str:
        return f"{self.correction} {self.reason}".strip()


@dataclass(frozen=True)
class Instance:
    """One student's version of a problem. The notebook holds its question, figure and sample.

    `slips` holds the answers that each mistake, by its id, leads to. `data` is whatever the
    problem's `follow` or `faults` needs. All of it is stored as JSON.
    """

    question: str
    key: Answers
    working: str
    slips: Mapping[str, Answers] = field(default_factory=dict)
    figure: Sketch | None = None
    sample: Any = None
    data: Any = None


@dataclass(frozen=True)
class PencilProblem:
    """A problem of which each student gets their own instance.

    `blanks` maps the variables to fill in to their kinds. They share the points equally.

    `draw(rng)` gives an instance, or None if the numbers it drew make a poor one.
    `follow(instance, given)` gives the later answers that follow from a student's earlier ones.
    `task` is Markdown that all students see.

    A problem on a student's own data names the variable that holds the `sample`. It may have
    many right answers: then `faults(instance, given)` says why each wrong blank is wrong.
    If `reason_to_hold(instance, given)` gives a sentence, the mark waits for a person.
    These three rules get copies, which they may change.
    """

    id: str
    title: str
    points: float
    blanks: Mapping[str, Blank]
    draw: Callable[[np.random.Generator], Instance | None]
    section: Section | None = None
    mistakes: tuple[Mistake, ...] = ()
    follow: Callable[[Instance, Answers], Answers] | None = None
    task: str = ""
    sample: str = ""
    faults: Callable[[Instance, Answers], Mapping[str, str | Fault]] | None = None
    reason_to_hold: Callable[[Instance, Answers], str | None] | None = None

    def described(self, name: str) -> str:
        """What feedback calls one of the blanks."""
        blank, place = self.blanks[name], list(self.blanks).index(name) + 1
        return blank.description or f"answer {place} ({blank.hint})"


def draw_pool(problem: PencilProblem, rng: np.random.Generator, size: int) -> list[Instance]:
    """Different instances, on each of which the key and all the mistakes can be told apart."""
    pool: dict[str, Instance] = {}
    for _ in range(MAX_DRAWS * size):
        drawn = problem.draw(rng)
        if drawn and _are_distinguishable([drawn.key, *drawn.slips.values()]):
            stored = Instance(**as_plain(vars(drawn)))
            pool[repr([stored.question, stored.figure, stored.sample])] = stored
        if len(pool) == size:
            break
    if not pool:
        raise CourseError(f"{problem.id} drew no instance on which each mistake changes an answer.")
    return list(pool.values())


def judge_pencil(problem: PencilProblem, instance: Instance, entered: Answers) -> Mark:
    """The mark for what a student entered in the blanks.

    A blank earns its points if it is right, or follows from the student's earlier answers. What
    cannot be read is left to a person.
    """
    given = _readings(problem, instance, entered)
    if all(is_blank(entered[name]) for name in given):
        return Mark.not_answered(problem.points, problem.section)
    worked = f"{instance.question}\n\n{instance.working}"
    if any(reading is None for reading in given.values()):
        message = "\n".join(
            f"For {problem.described(name)}, {name} = {format_value(entered[name])} "
            "could not be read."
            for name in unreadable_blanks(problem, instance, entered)
        )
        return Mark(None, problem.points, message, worked)

    mark = _mark(problem, instance, given, worked)
    reason_to_hold = _on_copies(problem.reason_to_hold, instance, given)
    if not reason_to_hold:
        return mark
    # The student may see the message before the deadline, so it holds no corrections.
    worth = f"If they are accepted, the answers earn {mark.score:g} of {mark.max_score:g}."
    return Mark(None, problem.points, reason_to_hold, f"{worth}\n{mark.text}")


def unreadable_blanks(problem: PencilProblem, instance: Instance, entered: Answers) -> list[str]:
    """The blanks that hold an answer which cannot be read."""
    return [name for name, read in _readings(problem, instance, entered).items() if read is None]


def faults_by_blank(
    problem: PencilProblem, instance: Instance, entered: Answers
) -> dict[str, Fault]:
    """The fault of each blank that is not right. No answer may be unreadable."""
    return _faults(problem, instance, _readings(problem, instance, entered))


def fault_at(found: Fit, correction: str) -> Fault | None:
    """The fault, if any, in an answer with this fit. `correction` gives the right answer."""
    if found == Fit.TOO_SHORT:
        return Fault(correction, ROUNDING_CREDIT, TOO_FEW_DECIMALS)
    return Fault(correction) if found == Fit.WRONG else None


def _readings(problem: PencilProblem, instance: Instance, entered: Answers) -> Answers:
    """Each answered blank in the form of the key, or None where it cannot be read."""
    answered = [name for name in instance.key if problem.blanks[name].is_answered(entered[name])]
    readings = {name: problem.blanks[name].reading(entered[name]) for name in answered}
    for name, right in instance.key.items():
        if right == 0 and says_none(entered[name]):  # whatever the kind of blank
            readings[name] = 0.0
    return readings


def _mark(problem: PencilProblem, instance: Instance, given: Answers, worked: str) -> Mark:
    faults = _faults(problem, instance, given).values()
    if not faults:
        return Mark(problem.points, problem.points, "Right.")
    mistake = _mistake_behind(problem, instance, given)
    lost = sum(1 - fault.credit for fault in faults)
    return Mark(
        score=problem.points * (1 - lost / len(instance.key)),
        max_score=problem.points,
        message="\n".join([*map(str, faults), str(mistake or "")]).strip(),
        example=worked,
        mistake=mistake.id if mistake else None,
        section=(mistake.section if mistake else None) or problem.section,
        pictures={"Your problem": instance.figure} if instance.figure else {},
    )


def _faults(problem: PencilProblem, instance: Instance, given: Answers) -> dict[str, Fault]:
    """The fault of each blank that is not right, in the order of the blanks."""
    if problem.faults:
        found = _on_copies(problem.faults, instance, given)
    else:
        found = _faults_against_key(problem, instance, given)
    implied = _on_copies(problem.follow, instance, given) or {}
    faults = {}
    for name in instance.key:
        if name not in given:
            faults[name] = Fault(f"You gave no answer for {problem.described(name)} ({name}).")
        elif fault := found.get(name):
            fault = Fault(fault) if isinstance(fault, str) else fault
            faults[name] = _with_follow_through(fault, fit(given[name], implied.get(name)))
    return faults


def _on_copies(rule: Callable[..., Any] | None, instance: Instance, given: Answers) -> Any:
    """What one of a problem's rules gives, if it has it. Other students get this instance too."""
    return rule(deepcopy(instance), deepcopy(given)) if rule else None


def _faults_against_key(
    problem: PencilProblem, instance: Instance, given: Answers
) -> dict[str, Fault]:
    """The faults against the key. What fits a mistake better is never right by rounding."""
    mistaken = set()
    for wrong_key in instance.slips.values():
        mistaken.update(_blanks_showing(wrong_key, instance.key, given))
    all_are_close = all(fit(given.get(n), right) > Fit.WRONG for n, right in instance.key.items())
    faults = {}
    for name, answer in given.items():
        right = instance.key[name]
        correction = (
            f"For {problem.described(name)}, you gave {_answer_text(answer)}, "
            f"and the answer is {_answer_text(right)}."
        )
        if name in mistaken and all_are_close:
            faults[name] = Fault(correction, ROUNDING_CREDIT, ROUNDING_OR_MISTAKE)
        elif fault := fault_at(Fit.WRONG if name in mistaken else fit(answer, right), correction):
            faults[name] = fault
    return faults


def _with_follow_through(fault: Fault, follows: Fit) -> Fault:
    """The fault, with credit for how well the answer fits the student's own earlier ones."""
    if follows >= Fit.CUT_OFF:
        return Fault(fault.correction, 1, f"{FOLLOWS}, so it earns its mark.")
    if follows == Fit.TOO_SHORT and not fault.credit:
        return Fault(fault.correction, ROUNDING_CREDIT, f"{FOLLOWS}. {TOO_FEW_DECIMALS}")
    return fault


def _blanks_showing(wrong_key: Answers, key: Answers, given: Answers) -> list[str]:
    """The blanks that fit a mistake's answers better than the key. None do if one fits worse."""
    gains = {
        n: fit(given[n], wrong_key[n]) - fit(given[n], key[n]) for n in wrong_key if n in given
    }
    is_ruled_out = any(gain < 0 for gain in gains.values())
    return [] if is_ruled_out else [name for name, gain in gains.items() if gain > 0]


def _mistake_behind(problem: PencilProblem, instance: Instance, given: Answers) -> Mistake | None:
    """The one mistake that leads to all these answers, and fits them better than any other."""
    fitting: dict[int, list[Mistake]] = {}
    for mistake in problem.mistakes:
        wrong_key = instance.slips.get(mistake.id, {})
        fits = [fit(given.get(name), value) for name, value in wrong_key.items()]
        if Fit.WRONG not in fits and _blanks_showing(wrong_key, instance.key, given):
            fitting.setdefault(sum(fits), []).append(mistake)
    best = fitting[max(fitting)] if fitting else []
    return best[0] if len(best) == 1 else None


def _answer_text(answer: Any) -> str:
    if isinstance(answer, str):
        return answer or "none"
    return format_value(round(answer, 4) if isinstance(answer, float) else answer)


def _are_distinguishable(answer_sets: list[Answers]) -> bool:
    """Does each of these differ from each other one, in some blank, by more than a hundredth?"""

    def differ(a: Any, b: Any) -> bool:
        if isinstance(a, Real) and isinstance(b, Real):
            return abs(float(a) - float(b)) > 2 * HALF_A_HUNDREDTH + FLOAT_ERROR
        return bool(a != b)

    pairs = combinations(answer_sets, 2)
    return all(any(differ(a[name], b.get(name)) for name in a) for a, b in pairs)
