"""Turn what a student's code returns into numbers, text, lists and dicts, which JSON can carry."""

import dataclasses
import sys
from collections.abc import Iterable, Mapping
from typing import Any, SupportsFloat

import numpy as np
from scipy.sparse import issparse

JSON_SCALARS = (str, int, float, bool, type(None))


def plain(value: Any) -> Any:
    """The same content in the nearest JSON form. Raises TypeError if there is none."""
    if isinstance(value, JSON_SCALARS):
        return value
    if isinstance(value, np.ndarray | np.generic):
        if value.dtype.kind == "f":
            return value.astype(float).tolist()
        return value.tolist() if value.dtype.kind in "biuU" else plain(value.tolist())
    if issparse(value):
        return value.toarray().tolist()
    if (pandas := sys.modules.get("pandas")) and isinstance(value, pandas.DataFrame):
        return plain(value.to_numpy())
    if isinstance(value, Mapping):
        return {_key(key): plain(item) for key, item in value.items()}
    if isinstance(value, Iterable):
        return [plain(item) for item in value]
    if isinstance(value, SupportsFloat):
        return float(value)
    if dataclasses.is_dataclass(value):
        return [plain(getattr(value, field.name)) for field in dataclasses.fields(value)]
    raise TypeError(f"the result holds a {type(value).__name__}, not numbers in lists or arrays")


def _key(key: Any) -> Any:
    """JSON's keys are text, so the pair (0, 1) becomes "(0, 1)"."""
    simple = plain(key)
    if isinstance(simple, JSON_SCALARS):
        return simple
    return str(tuple(simple))
