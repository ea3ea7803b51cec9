"""k-means++: the textbook version, and a faster one that makes the same draws."""

import numpy as np

from lecture_lib.core.arrays import Device, Floats, to_numpy
from lecture_lib.core.products import Centred, count_true, estimated_squares, product_error


def spread_out_centres(X: Floats, k: int, rng: np.random.Generator) -> Floats:
    """k-means++: draw each centre in proportion to its squared distance from the earlier ones."""
    rows = [int(rng.integers(len(X)))]
    squares = np.full(len(X), np.inf)
    while len(rows) < k:
        squares = np.minimum(squares, ((X - X[rows[-1]]) ** 2).sum(axis=1))
        rows.append(rng.choice(len(X), p=squares / squares.sum() if squares.any() else None))
    return X[rows]


def spread_out_starts(
    X: Floats, centred: Centred, k: int, runs: int, rng: np.random.Generator
) -> Floats:
    """The (runs, k, d) centres of so many calls of `spread_out_centres`, by matrix products.

    `centred` holds X on any device. A draw is a random share of the sum of the squares, and picks
    the row at which their running total passes that share. If rounding could change a pick, the
    textbook version makes all the draws again.
    """
    (n, d), device, state = X.shape, Device.of(centred.moved), rng.bit_generator.state
    xp = device.xp
    running_total = np.cumsum if xp is np else xp.cumulative_sum  # NumPy 2.0 lacks the latter.
    firsts, shares = zip(*[(rng.integers(n), rng.random(k - 1)) for _ in range(runs)], strict=True)
    rows, squares = (
        [device.put(np.array(firsts, dtype=int))],
        device.put(np.full((runs, 1), np.inf)),
    )
    error_of_products = 8 * product_error(d) * xp.sum(centred.squares)
    for share in np.array(shares).T:
        squares = xp.minimum(squares, xp.abs(estimated_squares(centred.take(rows[-1]), centred)))
        totals = running_total(squares, axis=1)
        target = device.put(share[:, None]) * totals[:, -1:]
        error = error_of_products + product_error(8 * d + n) * totals[:, -1:]
        rows.append(xp.astype(count_true(totals < target - error, axis=1), rows[0].dtype))
        if xp.any(count_true(totals <= target + error, axis=1) != rows[-1]):
            rng.bit_generator.state = state
            return np.array([spread_out_centres(X, k, rng) for _ in range(runs)])
    return X[to_numpy(xp.stack(rows, axis=1))]
