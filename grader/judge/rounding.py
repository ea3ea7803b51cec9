"""How closely a number on a student's sheet fits the exact one.

Released notebooks hold a copy of this file, so it may import only the standard library.
"""

import math
from enum import IntEnum
from numbers import Real

FLOAT_ERROR = 1e-9  # the most that floating-point arithmetic is taken to be out by


class Fit(IntEnum):
    """From the worst fit to the best. The last two count as right."""

    WRONG = 0
    TOO_SHORT = 1  # rounded or cut off, with one decimal too few
    CUT_OFF = 2
    ROUNDED = 3


def fit(given: object, exact: object, decimals: int = 2) -> Fit:
    """How an answer fits, if that many decimals were asked for. All but numbers must be equal.

    >>> [fit(given, 9.768).name for given in (9.77, 9.76, 9.8, 9.75)]
    ['ROUNDED', 'CUT_OFF', 'TOO_SHORT', 'WRONG']
    """
    if not (isinstance(given, Real) and isinstance(exact, Real)):
        return Fit.ROUNDED if given == exact else Fit.WRONG
    answer, right = float(given), float(exact)
    if _is_near(answer, right, decimals):
        return Fit.ROUNDED
    if _is_cut_off(answer, right, decimals):
        return Fit.CUT_OFF
    fewer = decimals - 1
    is_rounded = (
        _is_near(answer, right, fewer) and abs(answer - round(answer, fewer)) <= FLOAT_ERROR
    )
    is_short = is_rounded or _is_cut_off(answer, right, fewer)
    return Fit.TOO_SHORT if is_short and answer != 0 else Fit.WRONG  # 0 keeps no digit at all


def agrees(given: object, exact: object) -> bool:
    """Is the answer right to two decimals, whether rounded or cut off?"""
    return fit(given, exact) >= Fit.CUT_OFF


def _is_near(given: float, exact: float, decimals: int) -> bool:
    return abs(given - exact) <= 0.5 / 10**decimals + FLOAT_ERROR


def _is_cut_off(given: float, exact: float, decimals: int) -> bool:
    if not abs(given - exact) < 1:  # also true of infinity and NaN, which have no decimals
        return False
    truncated = math.floor((abs(exact) + FLOAT_ERROR) * 10**decimals) / 10**decimals
    return abs(given - math.copysign(truncated, exact)) <= FLOAT_ERROR
