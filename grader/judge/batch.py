"""The inputs for several calls of one function."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, eq=False)
class Batch:
    """The arguments of each call, which nobody may change.

    A whole class gets the same batch, so it serves as the key under which its requests are kept.
    """

    inputs: Sequence[tuple[Any, ...]]
