"""Whose code is unusually close to a classmate's, or to a model solution.

Two solutions are alike if most of the shorter is in the other. The evidence is then the passages
that they share, each weighted by its rarity in the class, beyond those of a short function.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from math import log

from scipy.cluster.hierarchy import DisjointSet

from grader.pages.similarity.fingerprints import Code

Solutions = Mapping[str, Code]  # by exercise

MIN_SHARE = 0.6  # of the shorter solution's passages, for two solutions to be alike
SHORT_FUNCTION = 60  # passages that are no evidence: a function of about five lines
# Passages beyond those, over all the exercises, that make a match.
MIN_EVIDENCE, MIN_EVIDENCE_OF_MODEL = 90, 60
# Solutions added to the class's in judging rarity, since a small class says little about it.
UNSEEN_SOLUTIONS = 30
# Exact repeats are rare if at most this share of an exercise's distinct solutions are repeated.
MAX_SHARE_REPEATED = 0.1
# These bound the search for each solution's neighbours.
MAX_PASSAGES, MAX_HOLDERS, MAX_NEIGHBOURS = 40, 20, 3


@dataclass(frozen=True)
class Likeness:
    """Two solutions to one exercise that are alike.

    `shared` holds the fingerprints of both, which are a `share` of the shorter solution's.
    """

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


class PassageIndex:
    """A class's solutions to one exercise, looked up by the passages that they hold.

    `code` is by student. Copies of one solution count once towards a passage's rarity, so that a
    crowd of copiers cannot make its own passages look common.
    """

    def __init__(self, code: Mapping[str, Code], ignored: Set[int]) -> None:
        self.code, self._ignored = code, ignored
        self._passages: dict[str, set[int]] = {}  # by normalised solution
        self._holders: dict[int, list[str]] = defaultdict(list)
        for student, solution in code.items():
            for passage in self.passages(solution):
                self._holders[passage].append(student)

        counts = Counter(passage for passages in self._passages.values() for passage in passages)
        solutions = len(self._passages) + UNSEEN_SOLUTIONS
        surprise = {passage: log(solutions / count) for passage, count in counts.items()}
        # A class has many more pairs than students, so two classmates share a passage by chance
        # more often than a student and the model do.
        self.rarity = _scaled(surprise, full=log(solutions / 2))
        self.rarity_in_model = _scaled(surprise, full=log(UNSEEN_SOLUTIONS / 2))

        copies = Counter(solution.normalised for solution in code.values())
        repeated = sum(count > 1 for count in copies.values())
        self.repeats_are_rare = repeated <= MAX_SHARE_REPEATED * len(copies)

    def passages(self, code: Code) -> set[int]:
        """The code's fingerprints, without the ignored ones."""
        if code.normalised not in self._passages:
            self._passages[code.normalised] = set(code.fingerprints()) - self._ignored
        return self._passages[code.normalised]

    def neighbours(self, student: str) -> list[str]:
        """The few classmates who hold most of this student's rarest passages."""
        passages = dict.fromkeys(self.code[student].fingerprints())  # in order, to break ties
        holders = (self._holders.get(passage, []) for passage in passages)
        rarest = sorted((group for group in holders if len(group) > 1), key=len)[:MAX_PASSAGES]
        votes = Counter(other for group in rarest for other in group[:MAX_HOLDERS])
        del votes[student]
        return [other for other, _ in votes.most_common(MAX_NEIGHBOURS)]


Indexes = Mapping[str, PassageIndex]  # by exercise


def matches_among(
    class_: Mapping[str, Solutions], models: Sequence[Solutions], ignored: Set[int]
) -> list[Match]:
    """The matches in a class, strongest first. The `ignored` fingerprints are no evidence.

    `class_` is by student, and `models` has one model solution for each rule of the twist.
    A group of n classmates is joined by its n - 1 strongest matches.
    """
    indexes = {}
    for exercise in dict.fromkeys(exercise for model in models for exercise in model):
        code = {student: work[exercise] for student, work in class_.items() if exercise in work}
        indexes[exercise] = PassageIndex(code, ignored)
    found = [*_model_matches(class_, models, indexes), *_classmate_matches(class_, models, indexes)]
    return _strongest_first(found)


def _model_matches(
    class_: Mapping[str, Solutions], models: Sequence[Solutions], indexes: Indexes
) -> Iterator[Match]:
    """Each student's strongest match with a model solution, if it is strong enough."""

    def weight(index: PassageIndex, shared: set[int]) -> float:
        return sum(index.rarity_in_model[passage] for passage in shared)

    for student, ours in class_.items():
        tried = [Match(student, None, _likenesses(ours, m, indexes, weight)) for m in models]
        best = max(tried, key=lambda match: match.evidence, default=None)
        if best and best.evidence >= MIN_EVIDENCE_OF_MODEL:
            yield best


def _classmate_matches(
    class_: Mapping[str, Solutions], models: Sequence[Solutions], indexes: Indexes
) -> Iterator[Match]:
    """The strongest matches that connect each group of close classmates: a spanning forest.

    What two students both have from a model solution is no link between them.
    """
    in_models = {p for model in models for code in model.values() for p in code.fingerprints()}
    whole_work = {
        student: tuple(code.normalised for code in work.values())
        for student, work in class_.items()
    }

    def match(a: str, b: str) -> Match:
        def weight(index: PassageIndex, shared: set[int]) -> float:
            is_repeat = index.code[a].normalised == index.code[b].normalised
            # To agree throughout is rare, however common the parts, so each passage counts fully.
            if whole_work[a] == whole_work[b] or (is_repeat and index.repeats_are_rare):
                return len(shared - in_models)
            return sum(index.rarity[passage] for passage in shared - in_models)

        return Match(a, b, _likenesses(class_[a], class_[b], indexes, weight))

    tried = (match(a, b) for a, b in _candidate_pairs(whole_work, indexes))
    groups = DisjointSet(class_)
    for close in _strongest_first([m for m in tried if m.evidence >= MIN_EVIDENCE]):
        if groups.merge(close.student, close.other):
            yield close


def _candidate_pairs(whole_work: Mapping[str, Hashable], indexes: Indexes) -> list[tuple[str, str]]:
    """The pairs of students worth comparing, in order. A large class has too many to try all."""
    pairs = _identical_pairs(whole_work)
    for index in indexes.values():
        pairs += _identical_pairs({s: code.normalised for s, code in index.code.items()})
        pairs += [(student, other) for student in index.code for other in index.neighbours(student)]
    return sorted({(min(a, b), max(a, b)) for a, b in pairs if a != b})


def _identical_pairs(code: Mapping[str, Hashable]) -> list[tuple[str, str]]:
    """Each student, paired with the last of those who have the same code."""
    last_with = {text: student for student, text in code.items()}
    return [(student, last_with[text]) for student, text in code.items()]


def _likenesses(
    ours: Solutions,
    theirs: Solutions,
    indexes: Indexes,
    weight: Callable[[PassageIndex, set[int]], float],
) -> list[Likeness]:
    """The solutions that are alike, strongest first. `weight` counts the passages they share."""
    found = []
    for exercise, our_code in ours.items():
        if exercise not in theirs:
            continue
        index, their_code = indexes[exercise], theirs[exercise]
        our_passages, their_passages = index.passages(our_code), index.passages(their_code)
        shared = our_passages & their_passages
        share = len(shared) / min(len(our_passages), len(their_passages)) if shared else 0
        if share >= MIN_SHARE:
            evidence = max(0, weight(index, shared) - SHORT_FUNCTION)
            found.append(Likeness(exercise, our_code, their_code, shared, share, evidence))
    return sorted(found, key=lambda likeness: -round(likeness.evidence, 6))


def _scaled(surprise: Mapping[int, float], full: float) -> dict[int, float]:
    """Each passage's surprise as a weight of at most 1, which it reaches at `full`."""
    return {passage: min(1, value / full) for passage, value in surprise.items()}


def _strongest_first(matches: list[Match]) -> list[Match]:
    return sorted(matches, key=lambda match: -match.evidence)
