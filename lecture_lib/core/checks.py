"""Refuse bad input with one error that names the row or the argument."""

import math
from collections.abc import Collection, Iterable, Sequence
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np

from lecture_lib.core.arrays import Bools, Floats, to_numpy
from lecture_lib.core.decimals import as_printed
from lecture_lib.core.optional import optional_module

LARGEST, SMALLEST = 1e100, 1e-100  # Squares of lengths in this range neither overflow nor vanish.


def finite_numbers(values: Any, what: str) -> Floats:
    """A read-only copy of a list or table of finite numbers. Errors name a DataFrame's column."""
    values = to_numpy(values)
    is_frame = hasattr(values, "iloc") and values.ndim == 2
    types = set(values.dtypes) if is_frame else set()
    if len(types) > 1 or any(dtype.kind not in "biuf" for dtype in types):
        # Taken whole, a DataFrame would round its columns to one type before they are checked.
        array = np.column_stack(
            [_floats(column, f"{what}, in column {name!r},") for name, column in values.items()]
        )
    else:
        array = _floats(values, what)
    if not np.isfinite(array).all():
        place = tuple(np.argwhere(~np.isfinite(array))[0])
        if is_frame:
            what = f"{what}, in column {list(values.columns)[place[1]]!r},"
        raise ValueError(f"row {place[0]} of {what} holds {array[place]}; drop or mend that row")
    array.flags.writeable = False
    return array


def _floats(values: Any, what: str) -> Floats:
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"{what} must have rows of one length: {_uneven_row(values)}") from None
    if array.ndim not in (1, 2):
        given = f"{array.ndim}-D" if array.ndim else f"a {type(values).__name__}"
        raise ValueError(f"{what} must be a list or a table of numbers, not {given}")
    check_unmasked(values, what)
    if array.dtype.kind in "mM":
        raise ValueError(f"row 0 of {what} holds a date or a time; turn it into a number")
    if array.dtype.kind not in "biuf":
        for place, value in np.ndenumerate(np.asarray(values, dtype=object)):
            _check_number(value, place[0], what)
        return array.astype(float)
    if array.dtype.kind == "f" and array.itemsize < 8:
        return as_printed(array)
    floats = array.astype(float)
    if isinstance(values, np.ndarray) and (array.dtype.kind == "f" or array.itemsize < 8):
        return floats  # It holds no whole numbers that could have lost digits.
    large = np.abs(floats) >= 2**53
    if large.any():
        originals = np.asarray(values, dtype=object)[large]
        for row, value in zip(large.nonzero()[0], originals, strict=True):
            _check_number(value, row, what)
    return floats


def _check_number(value: Any, row: int, what: str) -> None:
    if not isinstance(value, Real | Decimal | np.bool_):
        raise ValueError(f"row {row} of {what} holds {value!r}, not a number")
    if isinstance(value, Integral) and (
        int(value).bit_length() > 1023 or float(value) != int(value)
    ):
        raise ValueError(
            f"row {row} of {what} holds a whole number with too many digits for floating point; "
            "subtract a common offset first"
        )


def _uneven_row(rows: Sequence[Any]) -> str:
    lengths = [np.asarray(row, dtype=object).size for row in rows]
    odd = next((row for row, length in enumerate(lengths) if length != lengths[0]), 0)
    return f"row {odd} has {lengths[odd]} values and row 0 has {lengths[0]}"


def check_unmasked(values: Any, what: str) -> None:
    """Refuse masked entries, whose hidden values NumPy would otherwise hand over."""
    if isinstance(values, np.ma.MaskedArray | list | tuple):
        for row, entries in enumerate(values):
            if np.ma.is_masked(entries):
                raise ValueError(f"row {row} of {what} is masked; drop or mend that row")


def check_scale(table: Floats, what: str, out_of_range: Bools) -> None:
    """Refuse the entries marked as too large or too small to be squared."""
    if out_of_range.any():
        row, column = np.argwhere(out_of_range)[0]
        raise ValueError(
            f"row {row} of {what} holds {table[row, column]:g}; "
            f"rescale so that sizes lie between {SMALLEST:g} and {LARGEST:g}"
        )


def largest_size(table: Floats, what: str) -> float:
    """The largest absolute value in a table. It is refused if it is too large to be squared."""
    largest = float(max(table.max(), -table.min()))
    if largest > LARGEST:
        check_scale(table, what, np.abs(table) > LARGEST)
    return largest


def row_names(names: Iterable[object] | None, source: Any, n: int) -> tuple[str, ...]:
    """The given names, else a DataFrame's index, else the row numbers."""
    if names is None:
        is_frame = hasattr(source, "iloc") and len(source) == n
        names = source.index if is_frame else range(n)
    if not np.iterable(names):
        raise ValueError(f"names must be a list with one name for each row, not {names!r}")
    listed = tuple(map(str, names))
    if len(listed) != n:
        raise ValueError(f"names has {len(listed)} entries for {n} rows")
    return listed


def rows_and_depths(rows: Any, n: int, name: str) -> tuple[tuple[int, ...], tuple[int, ...] | None]:
    """Checked row numbers below n, from a list such as [0, 1, 2] or nested pairs: [[0, 1], 2].

    With them comes the number of pairs around each row, or None if they are not nested in pairs.
    """
    if _are_distinct_rows(rows, n):
        return tuple(rows.tolist()), None
    depths: dict[int, int] = {}
    in_pairs = True
    waiting = [(rows, 0)]
    while waiting:
        item, depth = waiting.pop()
        if isinstance(item, str) or not np.iterable(item):
            check_count(f"each row number in {name}", item, 0, n - 1)
            if item in depths:
                raise ValueError(f"row {item} is given twice in {name}")
            depths[int(item)] = depth
        elif parts := list(item):
            in_pairs &= len(parts) <= 2
            waiting += [(part, depth + (len(parts) > 1)) for part in reversed(parts)]
        else:
            raise ValueError(f"cluster {name} is empty")
    return tuple(depths), tuple(depths.values()) if in_pairs else None


def _are_distinct_rows(rows: Any, n: int) -> bool:
    """Whether this is a flat array of three or more different row numbers below n."""
    if not (type(rows) is np.ndarray and rows.dtype.kind == "i" and rows.ndim == 1):
        return False
    return len(rows) > 2 and 0 <= rows.min() <= rows.max() < n and np.bincount(rows).max() == 1


def check_count(name: str, value: object, least: int, most: float = math.inf) -> None:
    """Refuse anything but a whole number from `least` to `most`."""
    if isinstance(value, bool) or not (isinstance(value, Integral) and least <= int(value) <= most):
        span = f"of at least {least}" if most == math.inf else f"from {least} to {most}"
        raise ValueError(f"{name} must be a whole number {span}, not {value!r}")


def check_length(name: str, value: object) -> None:
    """Refuse anything but a finite number that is not negative."""
    if isinstance(value, bool) or not (isinstance(value, Real) and 0 <= float(value) < math.inf):
        raise ValueError(f"{name} must be a finite number, 0 or more, not {value!r}")


def as_length(name: str, value: Any) -> float:
    """A checked length, read in the same way as coordinates are."""
    check_length(name, value)
    return float(str(value) if isinstance(value, np.floating) else value)


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    """Refuse anything but one of the choices."""
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}")


def check_method(method: object) -> None:
    """Refuse a clustering method that cannot be called."""
    if not callable(method):
        raise ValueError(f"method must be a function from data to labels, not {method!r}")


def check_memory(n: int, matrices: float = 1) -> None:
    """Refuse a job whose n-by-n matrices would not fit in memory, if psutil can tell."""
    psutil = optional_module("psutil")
    if psutil is None:
        return
    needed, free = 8 * n * n * matrices, psutil.virtual_memory().available
    if needed > free:
        raise MemoryError(
            f"{n:,} points need {needed / 1e9:,.1f} GB for their distances, "
            f"and {free / 1e9:,.1f} GB is free; cluster a sample of them instead"
        )


def seeded(seed: int) -> np.random.Generator:
    """A random generator that repeats itself. None is refused, since it would not."""
    check_count("seed", seed, 0)
    return np.random.default_rng(seed)
