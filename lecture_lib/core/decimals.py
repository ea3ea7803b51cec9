"""Short floats, read as the decimals that they print as: 0.1, not 0.10000000149."""

import numpy as np

from lecture_lib.core.arrays import Floats
from lecture_lib.core.pairwise import CACHED_ENTRIES, slices

POWERS_OF_TEN = np.array([float(10**k) for k in range(23)])  # All that 64 bits hold exactly.


def as_printed(short: np.ndarray) -> Floats:
    """16-bit or 32-bit floats as 64-bit ones that print the same. Whole numbers are kept.

    >>> as_printed(np.float32([0.1, 1 / 3, 2**30])).tolist()
    [0.1, 0.33333334, 1073741824.0]
    """
    flat, floats = short.ravel(), np.empty(short.size)
    for some in slices(short.size, CACHED_ENTRIES // 4):
        floats[some] = _shortest_decimals(flat[some])
    return floats.reshape(short.shape)


def _shortest_decimals(short: np.ndarray) -> Floats:
    """Round to 9, 8, 7 and 6 digits, and keep the shortest that gives the same short float back.

    That is many times quicker than printing, which is left for 16-bit floats, for tiny values,
    and for powers of two, whose neighbours are not equally far away on both sides.
    """
    floats = short.astype(float)
    is_fraction = np.isfinite(short) & (short != np.round(short))
    is_plain = is_fraction & (np.abs(floats) > 1e-13) & (np.abs(np.frexp(short)[0]) != 0.5)
    is_plain &= short.itemsize == 4
    values, wanted = floats[is_plain], short[is_plain]
    exponents = np.floor(np.log10(np.abs(values))).astype(int)
    decimals = values
    for digits in (9, 8, 7, 6):
        scale = POWERS_OF_TEN.take(digits - 1 - exponents, mode="clip")
        rounded = np.rint(values * scale) / scale
        decimals = np.where(rounded.astype(short.dtype) == wanted, rounded, decimals)
    floats[is_plain] = decimals
    rest = is_fraction & ~is_plain
    distinct, places = np.unique(short[rest], return_inverse=True)
    floats[rest] = distinct.astype(str).astype(float)[places]
    return floats
