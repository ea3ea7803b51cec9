"""A class's solutions to one exercise, by the passages that they hold."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Set
from math import log

from grader.pages.similarity.passages import Code

UNSEEN = 30  # solutions added to the class's, since a small class says little about what is rare
FEW = 0.1  # of the solutions to an exercise
RAREST, HOLDERS, NEAREST = 40, 20, 3  # bound the search for each solution's neighbours


class Index:
    """`code` is by student. Copies of one solution count once, so a crowd cannot hide in itself."""

    def __init__(self, code: Mapping[str, Code], ignored: Set[int]) -> None:
        self.code, self._ignored = code, ignored
        self._passages: dict[str, set[int]] = {}
        self._holders: dict[int, list[str]] = defaultdict(list)
        for student, solution in code.items():
            for passage in self.passages(solution):
                self._holders[passage].append(student)
        held = Counter(passage for passages in self._passages.values() for passage in passages)
        solutions = len(self._passages) + UNSEEN
        surprise = {passage: log(solutions / count) for passage, count in held.items()}
        # Chance brings some two of a large class together sooner than one of them and the model.
        self.rarity = {p: min(1, s / log(solutions / 2)) for p, s in surprise.items()}
        self.rarity_in_model = {p: min(1, s / log(UNSEEN / 2)) for p, s in surprise.items()}
        repeated = [n > 1 for n in Counter(solution.plain for solution in code.values()).values()]
        self.repeats_are_rare = sum(repeated) <= FEW * len(repeated)

    def passages(self, code: Code) -> set[int]:
        """Its fingerprints, but for the ignored ones."""
        if code.plain not in self._passages:
            self._passages[code.plain] = set(code.fingerprints()) - self._ignored
        return self._passages[code.plain]

    def neighbours(self, student: str) -> list[str]:
        """The few classmates who hold most of this student's rarest passages."""
        in_order = dict.fromkeys(self.code[student].fingerprints())
        lists = [holders for p in in_order if len(holders := self._holders.get(p, [])) > 1]
        votes = Counter(s for holders in sorted(lists, key=len)[:RAREST] for s in holders[:HOLDERS])
        del votes[student]
        return [other for other, _ in votes.most_common(NEAREST)]
