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
    if _numpy_can_read(values):
        return np.asarray(values)
    if np.__version__.startswith("2.0."):  # It takes no device, and gives a read-only array.
        return np.from_dlpack(values).copy()
    return np.from_dlpack(values, device="cpu")


def _numpy_can_read(array: Array) -> bool:
    """Whether the array is in the host's memory. On any other device, it refuses to convert."""
    try:
        np.asarray(array.detach() if hasattr(array, "detach") else array)
    except (TypeError, RuntimeError, ValueError):
        return str(array.device) == "cpu"
    return True


def _can_compute(array: Array) -> bool:
    """Whether the array's library follows the standard, with 64-bit floats that can be changed."""
    compat = import_module("array_api_compat")
    if not (compat.is_array_api_obj(array) and compat.is_writeable_array(array)):
        return False
    return "float64" in namespace(array).__array_namespace_info__().dtypes(device=array.device)


class Device(NamedTuple):
    """Where to compute: a library, one of its devices, and whether that is the host."""

    library: str = "numpy"
    name: Any = "cpu"
    is_host: bool = True

    @classmethod
    def of(cls, values: Any) -> "Device":
        """The device of an array. Lists and DataFrames count as NumPy's.

        So does an array on the host whose own library cannot do our work, as with JAX.
        """
        if not is_foreign(values):
            return HOST
        is_host = _numpy_can_read(values)
        if _can_compute(values):
            return cls(namespace(values).__name__, values.device, is_host)
        if is_host:
            return HOST
        raise ValueError(
            f"the device {values.device} has no 64-bit floats that can be changed in place; "
            "copy the points to the CPU first"
        )

    @property
    def xp(self) -> Any:
        """The library's functions. Only its name is stored, since a module cannot be pickled."""
        return np if self.library == "numpy" else import_module(self.library)

    def put(self, values: np.ndarray) -> Array:
        """A NumPy array on this device, with its type kept."""
        return values if self.xp is np else self.xp.asarray(values.copy(), device=self.name)


HOST = Device()
