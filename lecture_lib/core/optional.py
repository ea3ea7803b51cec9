"""SciPy and psutil, imported on first use. The library needs only NumPy, as in a browser.

Without SciPy the public functions take their slower paths, and without psutil no job is
refused for its size.
"""

from functools import cache
from importlib import import_module
from types import ModuleType


@cache
def optional_module(name: str) -> ModuleType | None:
    """The named module, or None if it is not installed."""
    try:
        return import_module(name)
    except ModuleNotFoundError:
        return None


def scipy_module(name: str) -> ModuleType:
    """A part of SciPy, such as "spatial", for code that cannot do without it."""
    return import_module(f"scipy.{name}")


def has_scipy() -> bool:
    """Whether the paths that need SciPy's KD-tree or graph routines can be taken."""
    return optional_module("scipy") is not None
