"""Keep results for reuse. Hundreds of sets of mistakes ask the same questions about one input."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

import numpy as np

Result = TypeVar("Result")
MOST_KEPT = 20_000


def remembered(function: Callable[..., Result]) -> Callable[..., Result]:
    """As `functools.cache`, but the arguments may be arrays. Callers must not change a result."""
    results: dict[tuple[Any, ...], Result] = {}

    @wraps(function)
    def recall(*args: Any) -> Result:
        key = tuple(
            (arg.shape, arg.dtype, arg.tobytes()) if isinstance(arg, np.ndarray) else arg
            for arg in args
        )
        if key not in results:
            if len(results) == MOST_KEPT:
                results.clear()
            results[key] = function(*args)
        return results[key]

    return recall
