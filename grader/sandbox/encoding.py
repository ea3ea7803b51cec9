"""Put a function's arguments and results into the forms that JSON can hold."""

import dataclasses
import sys
from collections.abc import Iterable, Mapping
from typing import Any, SupportsFloat

import numpy as np

JSON_SCALARS = (str, int, float, bool, type(None))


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
    if type(value) in (list, tuple):  # the usual containers, before the slower tests below
        return [encode_result(item) for item in value]
    if isinstance(value, (np.ndarray, np.generic)):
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
