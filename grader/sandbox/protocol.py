"""The messages between the grader and a child. Each is one line of JSON.

A request is one of:

- `{"run": statement}`
- `{"has": name}`, or `{"read": name}`
- `{"call": name, "args": arguments, "after": statements to run first}`
- `{"each": requests}`, to save waiting for each reply before the next request is sent

The child replies with a "value", or with an "error" and the "calls" that led to it. Either reply
may add an "environment" failure and a "banned" routine. Each of several requests gets a reply of
its own, with "more" if the child is going on to the next. It stops once its folder has changed.
"""

import dataclasses
import json
import sys
from collections.abc import Iterable, Mapping
from enum import Enum
from typing import IO, Any, SupportsFloat

import numpy as np

Message = dict[str, Any]
READY = "ready"  # the value that a child sends first, unasked
JSON_SCALARS = (str, int, float, bool, type(None))


class Need(Enum):
    """Something that code may need, and that we lack. Each value completes "Your code needs"."""

    LIBRARY = 'a library or module that the grader lacks (see "libraries" in course.json)'
    OTHER_VERSION = (
        "something that the grader's Python or libraries lack (a mistake, or another version's)"
    )
    PANDAS_2 = "pandas 2: from pandas 3 on, `table[column][rows] = value` changes nothing"
    SYSTEM_ACCESS = "a file, thread, process or connection that graded code cannot have"
    IMPORT_TIME = "more time to import a library"


@dataclasses.dataclass(frozen=True)
class EnvironmentFailure:
    """A failure that may be due to our environment, with the first line of its error, if any."""

    need: Need
    error: str = ""

    def __str__(self) -> str:
        return f"{self.need.value}: {self.error}" if self.error else self.need.value


def send(pipe: IO[bytes], message: Message) -> None:
    pipe.write(json.dumps(message).encode() + b"\n")
    pipe.flush()


def encode_argument(argument: Any) -> Any:
    """An argument in JSON form. An array is tagged, so that it does not arrive as a list."""
    if not isinstance(argument, np.ndarray):
        return argument
    if argument.dtype == float and argument.size:  # decimals are slow to write and to read
        return {"floats": argument.tobytes().hex(), "shape": argument.shape}
    return {"array": argument.tolist()}


def decode_argument(encoded: Any) -> Any:
    """Undo `encode_argument`.

    Text is interned, as if typed in the notebook, where `method is "single"` happens to work.
    """
    if isinstance(encoded, str):
        return sys.intern(encoded)
    if not isinstance(encoded, dict):
        return encoded
    if "floats" in encoded:
        return np.frombuffer(bytes.fromhex(encoded["floats"])).reshape(encoded["shape"]).copy()
    return np.array(encoded["array"])


def encode_result(value: Any) -> Any:
    """A student's value in the nearest JSON form. Raises TypeError if there is none."""
    if isinstance(value, JSON_SCALARS):
        return value
    if isinstance(value, np.ndarray | np.generic):
        if value.dtype.kind == "f":
            return value.astype(float).tolist()
        return value.tolist() if value.dtype.kind in "biuU" else encode_result(value.tolist())
    if (sparse := sys.modules.get("scipy.sparse")) and sparse.issparse(value):
        return value.toarray().tolist()
    if (pandas := sys.modules.get("pandas")) and isinstance(value, pandas.DataFrame):
        return encode_result(value.to_numpy())
    if isinstance(value, Mapping):
        return {_encode_key(key): encode_result(item) for key, item in value.items()}
    if isinstance(value, Iterable):
        return [encode_result(item) for item in value]
    if isinstance(value, SupportsFloat):
        return float(value)
    if dataclasses.is_dataclass(value):
        return [encode_result(getattr(value, field.name)) for field in dataclasses.fields(value)]
    raise TypeError(f"the result holds a {type(value).__name__}, not numbers in lists or arrays")


def _encode_key(key: Any) -> Any:
    """A dict's key as a scalar. JSON's keys are text, so the pair (0, 1) becomes "(0, 1)"."""
    encoded = encode_result(key)
    return encoded if isinstance(encoded, JSON_SCALARS) else str(tuple(encoded))
