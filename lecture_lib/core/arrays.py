"""Names for the kinds of array in the library, and moving arrays to and from a device.

Code for an `Array` keeps to the array API standard, so it runs on NumPy, PyTorch and CuPy alike.
By custom, `xp` is the array's library. The host is the computer's own processor and memory.
"""

from importlib import import_module
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]
Array = Any  # Of any library, on any device.


def is_foreign(values: Any) -> bool:
    """Whether this is an array of another library than NumPy, such as a PyTorch tensor."""
    if isinstance(values, np.ndarray):
        return False
    return hasattr(type(values), "__dlpack__") and hasattr(values, "device")


def namespace(array: Array) -> Any:
    """The functions of the array's library, under the standard's names."""
    return import_module("array_api_compat").array_namespace(array) if is_foreign(array) else np


def to_numpy(values: Any) -> Any:
    """Another library's array as a NumPy array, copied from its device. Anything else is kept."""
    if not is_foreign(values):
        return values
    if hasattr(values, "detach"):  # PyTorch, whose tensors may record gradients.
        values = values.detach().cpu()
        return np.asarray(values.float() if "bfloat" in str(values.dtype) else values)
    if hasattr(values, "get"):  # CuPy.
        return values.get()
    return np.asarray(values) if _numpy_can_read(values) else np.from_dlpack(values, device="cpu")


def _numpy_can_read(array: Array) -> bool:
    """Whether the array is in the host's memory. On any other device, it refuses to convert."""
    try:
        np.asarray(array.detach() if hasattr(array, "detach") else array)
    except (TypeError, RuntimeError, ValueError):
        return str(array.device) == "cpu"
    return True


class Device(NamedTuple):
    """Where to compute: a library, one of its devices, and whether that is the host."""

    xp: Any = np
    name: Any = "cpu"
    is_host: bool = True

    @classmethod
    def of(cls, values: Any) -> "Device":
        """The device of an array. Lists and DataFrames count as NumPy's."""
        if not is_foreign(values):
            return HOST
        return cls(namespace(values), values.device, _numpy_can_read(values))

    @property
    def for_blocks(self) -> "Device":
        """Where a user receives whole blocks of distances: on a GPU, or else as NumPy arrays."""
        return HOST if self.is_host else self

    def put(self, values: np.ndarray) -> Array:
        """A NumPy array on this device, with its type kept."""
        return values if self.xp is np else self.xp.asarray(values.copy(), device=self.name)


HOST = Device()
