"""The heights between clusters, as a nearest-neighbour chain with slips sees them."""

from functools import partial

import numpy as np
from scipy.spatial.distance import cdist

import lecture_lib as ll
from grader.assignments.common.catalogue import Made
from grader.assignments.ward.wrong_updates import wrong_update

ward_update = partial(wrong_update, ll.LINKAGES["ward"].coefficients, 2)
UPDATE_SLIPS = {"no power", "alphas swapped", "no beta", "beta flipped", "between left plain"}


class Heights:
    """`matrix` holds the heights as the code would report them, with a row for each point."""

    def __init__(self, slips: Made, X: np.ndarray, method: str) -> None:
        swapped = [other for other in ("ward", "complete") if f"{other} for {method}" in slips]
        self.slips, self.is_ward = slips, (swapped or [method]) == ["ward"]
        self.kept = cdist(X, X)
        if self.is_ward and "distances taken for costs" in slips:
            self.kept = np.sqrt(2 * self.kept)
        self.sizes, self.errors, self.centres = np.ones(len(X)), np.zeros(len(X)), X.copy()
        if "one mean" in slips:
            self.centres = X.mean(axis=1, keepdims=True)
        self.matrix = self._reported()

    def merge(self, a: int, b: int) -> None:
        """Put the union of clusters a and b in row a."""
        kept, sizes = self.kept, self.sizes
        row = self._ward_row(a, b) if self.is_ward else self._complete_row(a, b)
        share = 1 / 2 if "midpoint" in self.slips else sizes[b] / (sizes[a] + sizes[b])
        self.centres[a] += share * (self.centres[b] - self.centres[a])
        self.errors[a] += self.errors[b] + kept[a, b] ** 2 / 2
        if "sizes grow by 1" in self.slips:
            sizes[a] += 1
        elif "sizes never grow" not in self.slips:
            sizes[a] += sizes[b]
        if not self.slips & {"not updated", "column only"}:
            kept[a] = row
        if not self.slips & {"not updated", "row only"}:
            kept[:, a] = row
        self.matrix = self._reported()

    def _complete_row(self, a: int, b: int) -> np.ndarray:
        if "mean for complete" in self.slips:
            return np.average(self.kept[[a, b]], axis=0, weights=self.sizes[[a, b]])
        choose = np.minimum if "single for complete" in self.slips else np.maximum
        return choose(self.kept[a], self.kept[b])

    def _ward_row(self, a: int, b: int) -> np.ndarray:
        kept, sizes = self.kept, self.sizes
        size_a = sizes[a] + (sizes[b] if "size grown first" in self.slips else 0)
        slips = self.slips & UPDATE_SLIPS
        row = ward_update(slips, kept[a], kept[b], kept[a, b], size_a, sizes[b], sizes)
        return np.nan_to_num(row**2 if "no root in the update" in self.slips else row)

    def _reported(self) -> np.ndarray:
        slips, heights = self.slips, self.kept
        if not self.is_ward:
            if "complete as a height" in slips:
                return np.sqrt(2 * heights)
            if "complete rooted" in slips:
                return np.sqrt(heights)
            if slips & {"complete squared", "complete as a cost"}:
                return heights**2 / (2 if "complete as a cost" in slips else 1)
            return heights
        if slips & {"centroid", "no factor", "midpoint", "gap not squared", "one mean"}:
            heights = self._from_centres()
        if "union" in slips:
            heights = np.sqrt(heights**2 + 2 * (self.errors[:, np.newaxis] + self.errors))
        if "cost" in slips:
            return heights**2 / 2
        if "height of a height" in slips:
            return np.sqrt(2 * heights)
        if "no root" in slips:
            return heights**2
        if "root of cost" in slips:
            return heights / np.sqrt(2)
        return heights * np.sqrt(2) if "doubled" in slips else heights

    def _from_centres(self) -> np.ndarray:
        gaps = cdist(self.centres, self.centres)
        if "centroid" in self.slips:
            return gaps
        factors = 1 / np.add.outer(1 / self.sizes, 1 / self.sizes)
        squares = gaps if "gap not squared" in self.slips else gaps**2
        return np.sqrt(2 * squares * (1 if "no factor" in self.slips else factors))
