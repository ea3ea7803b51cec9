"""Wrong ways to work out the twist's indices. NaN stands for a result that cannot be found."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial.distance import pdist

from grader.assignments.capstone import mistakes
from grader.assignments.capstone.adjusted_rand import without_gaps
from grader.assignments.capstone.mutual_reachability import measured
from grader.assignments.common.catalogue import Made
from grader.assignments.common.wrong_distances import stops_at_columns
from grader.judge.values import matches
from lecture_lib import NOISE
from lecture_lib.core.arrays import Floats, Ints


class Pairs(NamedTuple):
    """The distances within and between clusters. The `groups` number each pair's clusters."""

    within: Floats
    between: Floats
    within_groups: Ints
    between_groups: Ints
    centroids: Floats
    n: int


Formula = Callable[[Made, Pairs], list[float]]


def could_give(formula: Formula, made: Made, value: Any, X: np.ndarray, labels: Ints) -> bool:
    is_missing = value is None or (isinstance(value, float) and not np.isfinite(value))
    numbers, sizes = np.unique(labels, return_counts=True)
    has_gaps = labels.max() >= np.sum(numbers != NOISE)
    if stops_at_columns(made, value, X) or (is_missing and mistakes.NO_GAPS in made and has_gaps):
        return True
    if is_missing and mistakes.LONE_POINT in made and 1 in sizes[numbers != NOISE]:
        return True
    if is_missing and mistakes.EQUAL_ROWS_DROPPED in made and not pdist(X).all():
        return True
    with np.errstate(all="ignore"):
        for pairs in _pairs(made, X, labels):
            if not (len(pairs.within) and len(pairs.between)):
                return True  # the index is not defined, so code may do anything
            for result in formula(made, pairs):
                if matches(value, result) if np.isfinite(result) else is_missing:
                    return True
    return False


def _pairs(made: Made, X: np.ndarray, labels: Ints) -> Iterator[Pairs]:
    """The pairs that are measured, for each way of making these mistakes."""
    if mistakes.NOISE_AS_CLUSTER in made:
        labellings = [labels + 1]
    elif mistakes.NOISE_KEPT in made:
        labellings = [np.where(labels == NOISE, labels.max() + 1 + np.arange(len(X)), labels)]
    else:
        labellings = without_gaps(labels) if mistakes.NO_GAPS in made else [labels]
    D = measured(made, X)
    for used in labellings:
        kept = (used != NOISE) & (used != NOISE)[:, None]
        if mistakes.EQUAL_ROWS_DROPPED in made:
            kept &= D > 0
        groups = np.minimum.outer(used, used) * (used.max() + 1) + np.maximum.outer(used, used)
        centroids = np.array([X[used == label].mean(axis=0) for label in set(used) - {NOISE}])
        for pair in (kept, np.triu(kept)) if mistakes.WITH_ITSELF in made else (np.triu(kept, 1),):
            same, other = pair & (used == used[:, None]), pair & (used != used[:, None])
            n = int(np.sum(used != NOISE))
            yield Pairs(D[same], D[other], groups[same], groups[other], centroids, n)


def _by_group(summary: Callable[[Floats], float], distances: Floats, groups: Ints) -> Floats:
    return np.array([summary(distances[groups == group]) for group in set(groups.tolist())])


def dunn(made: Made, pairs: Pairs) -> list[float]:
    tops, bottoms = [pairs.between.min()], [pairs.within.max()]
    if mistakes.CENTROIDS in made:
        tops = [pdist(pairs.centroids).min()]
    if mistakes.WRONG_EXTREME in made:
        for summary in (np.mean, np.max):
            tops.append(_by_group(summary, pairs.between, pairs.between_groups).min())
        tops += [pairs.between.mean(), pairs.between.max()]
        bottoms.append(_by_group(np.mean, pairs.within, pairs.within_groups).max())
        bottoms += [pairs.within.mean(), pairs.within.min()]
    ratios = [top / bottom for top in tops for bottom in bottoms]
    if mistakes.WRONG_EXTREME in made:
        return ratios[1:]  # the first is the right one
    return [1 / ratio for ratio in ratios] if mistakes.UPSIDE_DOWN in made else ratios


def mcclain_rao(made: Made, pairs: Pairs) -> list[float]:
    within, between = pairs.within.mean(), pairs.between.mean()
    if mistakes.SUMS_FOR_MEANS in made:
        return [pairs.within.sum() / pairs.between.sum()]
    if mistakes.MEAN_OF_MEANS in made:
        top = _by_group(np.mean, pairs.within, pairs.within_groups).mean()
        bottom = _by_group(np.mean, pairs.between, pairs.between_groups).mean()
        return [top / bottom, top / between]
    return [between / within if mistakes.UPSIDE_DOWN in made else within / between]


def c_index(made: Made, pairs: Pairs) -> list[float]:
    every, w, total = np.r_[pairs.within, pairs.between], len(pairs.within), pairs.within.sum()
    sources = [(every, every)]
    if mistakes.WHOLE_MATRIX in made:
        twice = np.r_[every, every]
        sources = [(twice, twice), (np.r_[twice, np.zeros(pairs.n)], twice)]
    bounds = [(np.sort(low)[:w].sum(), np.sort(high)[-w:].sum()) for low, high in sources]
    if mistakes.WRONG_BOUNDS in made:  # the extremes once or w times, or the between distances
        between = np.sort(pairs.between)
        bounds = [(times * every.min(), times * every.max()) for times in (1, w)]
        bounds += [
            (low, between[-w:].sum()) for low in (between[:w].sum(), np.sort(every)[:w].sum())
        ]
    return [(total - low) / (high - low) for low, high in bounds]


def point_biserial(made: Made, pairs: Pairs) -> list[float]:
    every = np.r_[pairs.within, pairs.between]
    share, gap = len(pairs.within) / len(every), pairs.between.mean() - pairs.within.mean()
    factors, spread = [np.sqrt(share * (1 - share))], every.std()
    if mistakes.FACTOR_WRONG in made:
        factors = [1, factors[0] ** 2, np.sqrt(share) * (1 - share), factors[0] * len(every) ** 0.5]
    if mistakes.SAMPLE_SPREAD in made:
        spread = every.std(ddof=1)
    spreads = [1, spread**2] if mistakes.NOT_DIVIDED in made else [spread]
    sign = -1 if mistakes.UPSIDE_DOWN in made else 1
    return [sign * gap * factor / spread for factor in factors for spread in spreads]
