"""Read and compare the untrusted values that a student's function returned."""

import copyreg
import json
import pickle
import re
import reprlib
from copy import deepcopy
from hashlib import sha256
from io import BytesIO
from typing import Any

import numpy as np

TOLERANCE = 1e-6  # times the largest number in play: single precision passes, rounding does not


def as_numbers(value: Any, shape: tuple[int, ...]) -> np.ndarray | None:
    """The value as a float array, or None unless it is numbers in that shape."""
    try:
        array = np.array(value)
    except ValueError:
        return None
    return array.astype(float) if array.dtype.kind in "iuf" and array.shape == shape else None


def matches(value: Any, expected: Any) -> bool:
    """Is the value the expected number or array, to within rounding?"""
    numbers = as_numbers(value, np.shape(expected))
    return numbers is not None and bool(_is_close(numbers, expected).all())


def mismatch(value: Any, expected: Any) -> str | None:
    """Why the value is not the expected number or array, or None if it is."""
    if matches(value, expected):
        return None
    numbers, right = as_numbers(value, np.shape(expected)), np.array(expected, dtype=float)
    if numbers is None:
        kind = f"numbers in the shape {right.shape}" if right.ndim else "one number"
        return f"The result should be {kind}."
    place = np.argwhere(~_is_close(numbers, right))[0].tolist()
    which = f"The first wrong entry is {place}: it" if place else "It"
    return (
        f"{which} is {format_value(numbers[*place])}, and should be {format_value(right[*place])}."
    )


def as_plain(value: Any) -> Any:
    """A trusted value as it would come back from a student's function: lists and numbers."""
    return json.loads(
        json.dumps(value, default=lambda v: v.tolist() if hasattr(v, "tolist") else [*v])
    )


def copied(args: tuple[Any, ...]) -> list[Any]:
    """Arguments that an instructor's solution or check is free to change."""
    return [arg.copy("K") if _is_numeric_array(arg) else deepcopy(arg) for arg in args]


def exact_key(value: Any) -> object:
    """A key that is equal only for values of the same types, shapes and digits.

    It is far quicker than `repr`. A value that cannot be pickled gets a key that equals no other.
    """
    pickler = pickle.Pickler(file := BytesIO())
    pickler.fast = True  # or the bytes would also depend on which parts are the same object
    pickler.dispatch_table = copyreg.dispatch_table | {np.ndarray: _array_contents}
    try:
        pickler.dump(value)
    except (pickle.PicklingError, AttributeError, TypeError, ValueError, RecursionError):
        return object()
    return sha256(file.getvalue()).digest()


def _is_numeric_array(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind in "biuf"


def _array_contents(array: np.ndarray) -> Any:
    """What to pickle for an array. NumPy's own way spends most of its time on the dtype."""
    if not _is_numeric_array(array):
        return array.__reduce__()
    return np.ndarray, (array.shape, array.dtype.str, array.tobytes())


def _is_close(numbers: np.ndarray, expected: Any) -> np.ndarray:
    return np.abs(numbers - expected) <= TOLERANCE * np.abs(expected).max(initial=1.0)


class _ShortRepr(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlist, self.maxdict, self.maxlevel, self.maxstring = 25, 25, 3, 80

    def repr_float(self, number: float, level: int) -> str:
        return f"{number:.8g}"

    def repr_dict(self, entries: dict[Any, Any], level: int) -> str:
        """JSON has turned keys such as 0 and (0, 1) into text, so they lose their quotes again."""
        return re.sub(r"'(-?\d+|\([\d., ]+\))':", r"\1:", super().repr_dict(entries, level))


def format_value(value: Any) -> str:
    """A value as a student would type it, cut short if it is large."""
    return _ShortRepr().repr(
        value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    )


def format_call(name: str, args: tuple[Any, ...]) -> str:
    """A call that the student can paste into the notebook."""

    def as_python(arg: Any) -> str:
        if not isinstance(arg, np.ndarray):
            return repr(arg)
        return f"np.array({arg.tolist()})".replace("], [", "],\n    [").replace("([[", "([\n    [")

    return f"{name}({', '.join(map(as_python, args))})"
