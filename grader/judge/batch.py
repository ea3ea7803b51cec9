"""The inputs for several calls of one function."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, eq=False)
class Batch:
    """The arguments of each call, which nobody may change.

    A whole class gets the same batch. It is hashed by identity, so it is a quick key for a cache.
    """

    inputs: Sequence[tuple[Any, ...]]
