"""Whose code is unusually close to a classmate's, or to a model solution.

Two solutions are alike if most of the shorter is in the other. The evidence is then the passages
that they share, each weighted by its rarity in the class, beyond those of a short function.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass

from scipy.cluster.hierarchy import DisjointSet

from grader.pages.similarity.index import Index
from grader.pages.similarity.passages import Code

Solutions = Mapping[str, Code]  # by exercise

ALIKE = 0.6  # of the shorter solution's passages
SHORT = 60  # passages: a function of about five lines
ENOUGH, ENOUGH_OF_MODEL = 90, 60  # passages beyond those, over all the exercises


@dataclass(frozen=True)
class Likeness:
    """Two solutions to one exercise. `shared` holds fingerprints, a `share` of the shorter's."""

    exercise: str
    ours: Code
    theirs: Code
    shared: set[int]
    share: float
    evidence: float


@dataclass(frozen=True)
class Match:
    """`other` is a classmate, or None for the model solution. `alike` has the strongest first."""

    student: str
    other: str | None
    alike: list[Likeness]

    @property
    def evidence(self) -> float:
        return round(sum(likeness.evidence for likeness in self.alike), 6)


def matches_among(
    class_: Mapping[str, Solutions], models: Sequence[Solutions], ignored: Set[int]
) -> list[Match]:
    """Strongest first. A group of n classmates is joined by its n - 1 strongest matches."""
    indexes = {
        e: Index({student: code[e] for student, code in class_.items() if e in code}, ignored)
        for e in dict.fromkeys(exercise for model in models for exercise in model)
    }
    found = [*_with_model(class_, models, indexes), *_with_classmates(class_, models, indexes)]
    return _strongest_first(found)


def _with_model(
    class_: Mapping[str, Solutions], models: Sequence[Solutions], indexes: Mapping[str, Index]
) -> Iterator[Match]:
    """There is one model for each rule of the twist."""

    def weight(index: Index, shared: set[int]) -> float:
        return sum(index.rarity_in_model[passage] for passage in shared)

    for student, ours in class_.items():
        tried = [Match(student, None, _alike(ours, model, indexes, weight)) for model in models]
        yield from [m for m in _strongest_first(tried)[:1] if m.evidence >= ENOUGH_OF_MODEL]


def _with_classmates(
    class_: Mapping[str, Solutions], models: Sequence[Solutions], indexes: Mapping[str, Index]
) -> Iterator[Match]:
    """What two students both have from a model solution is no link between them."""
    modelled = {p for model in models for code in model.values() for p in code.fingerprints()}
    whole = {student: tuple(c.plain for c in code.values()) for student, code in class_.items()}
    pairs = list(_twins(whole))
    for index in indexes.values():
        pairs += _twins({student: code.plain for student, code in index.code.items()})
        pairs += [(a, b) for a in index.code for b in index.neighbours(a)]

    def match(a: str, b: str) -> Match:
        def weight(index: Index, shared: set[int]) -> float:
            """To agree throughout is rare, however common the parts."""
            is_repeat = index.code[a].plain == index.code[b].plain
            if whole[a] == whole[b] or (is_repeat and index.repeats_are_rare):
                return len(shared - modelled)
            return sum(index.rarity[passage] for passage in shared - modelled)

        return Match(a, b, _alike(class_[a], class_[b], indexes, weight))

    tried = (match(a, b) for a, b in sorted({(min(p), max(p)) for p in pairs}) if a != b)
    close, joined = [m for m in tried if m.evidence >= ENOUGH], DisjointSet(class_)
    return (m for m in _strongest_first(close) if joined.merge(m.student, m.other))


def _twins(code: Mapping[str, Hashable]) -> Iterator[tuple[str, str]]:
    """Each student, with one of those who have the same code."""
    one_with = {plain: student for student, plain in code.items()}
    return ((student, one_with[plain]) for student, plain in code.items())


def _alike(
    ours: Solutions,
    theirs: Solutions,
    indexes: Mapping[str, Index],
    weight: Callable[[Index, set[int]], float],
) -> list[Likeness]:
    found = []
    for exercise in filter(theirs.__contains__, ours):
        index, both = indexes[exercise], (ours[exercise], theirs[exercise])
        one, other = map(index.passages, both)
        shared = one & other
        if shared and (share := len(shared) / min(len(one), len(other))) >= ALIKE:
            evidence = max(0, weight(index, shared) - SHORT)
            found.append(Likeness(exercise, *both, shared, share, evidence))
    return sorted(found, key=lambda likeness: -round(likeness.evidence, 6))


def _strongest_first(matches: list[Match]) -> list[Match]:
    return sorted(matches, key=lambda match: -match.evidence)
