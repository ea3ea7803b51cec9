"""Fuzzy ART on many inputs at a time, with the results of one at a time.

The weights before a batch give a guess at each input's category. The guesses are kept up to the
first that an earlier input in the batch may have made wrong.
"""

import numpy as np

from lecture_lib.core.arrays import Bools, Floats, Ints
from lecture_lib.core.pairwise import CACHED_ENTRIES, cdist
from lecture_lib.core.tolerance import with_tolerance
from lecture_lib.resonance.network import Network

NEW = -1  # The choice of an input for which no category passes the vigilance test.
LONGEST_PAUSE = 32


def learn_in_batches(network: Network, inputs: Floats) -> list[int]:
    """The inputs' categories. Batches grow while the guesses hold, and shrink while they fail."""
    labels, size, pause = [network.learn(inputs[0])], 16, 1
    while len(labels) < len(inputs):
        found = _learn_while_guesses_hold(network, inputs[len(labels) :][:size])
        labels += found
        if len(found) == size:
            size = min(2 * size, 1 + CACHED_ENTRIES // (network.k * network.d))
        else:
            size = size // 2 + len(found) + 2
            pause = 1 if len(found) > 1 else min(2 * pause, LONGEST_PAUSE)  # These go one by one.
            labels += map(network.learn, inputs[len(labels) :][:pause])
    return labels


def _learn_while_guesses_hold(network: Network, batch: Floats) -> list[int]:
    """Learn the batch's first few inputs, and return their categories."""
    weights = network.weights[: network.k]
    norms = weights.sum(axis=1)
    # The smaller of a and b is (a + b - |a - b|) / 2, and each input adds up to d.
    overlaps = np.abs(network.d + norms - cdist(batch, weights, "cityblock")) / 2
    guesses = _choices(network, overlaps, norms)
    guesses = guesses[: _count_before(guesses == NEW)]
    batch, overlaps = batch[: len(guesses)], overlaps[: len(guesses)]
    is_outside_box = np.any(batch < weights[guesses], axis=1)
    if network.beta < 1 or not is_outside_box.any():
        return guesses[: _count_before(is_outside_box)].tolist()

    # With beta = 1, a weight is the running minimum of its category's inputs. So if the guesses
    # are right, history[i] holds the weights of the growing categories when input i arrives.
    growing = np.unique(guesses[is_outside_box])
    joining = np.where((guesses[:, None] == growing)[:, :, None], batch[:, None], np.inf)
    history = np.minimum.accumulate(np.concatenate([weights[None, growing], joining]))
    norms = np.tile(norms, (len(batch), 1))
    norms[:, growing] = history[:-1].sum(axis=2)
    overlaps[:, growing] = np.minimum(batch[:, None], history[:-1]).sum(axis=2)
    count = _count_before(_choices(network, overlaps, norms) != guesses)
    weights[growing] = history[count]
    return guesses[:count].tolist()


def _choices(network: Network, overlaps: Floats, norms: Floats) -> Ints:
    """The category that `Network.learn` would choose for each row of overlaps, or NEW."""
    values = np.where(network.passes(overlaps), overlaps / (network.alpha + norms), -1e300)
    best = values.max(axis=1)
    first_best = (with_tolerance(values, network.tolerance) >= best[:, None]).argmax(axis=1)
    return np.where(best < 0, NEW, first_best)


def _count_before(stops: Bools) -> int:
    """How many entries come before the first true one, or before the end."""
    return int(stops.argmax()) if stops.any() else len(stops)
