"""One half of a split cluster, as a set of row numbers."""

from typing import Any

Group = frozenset[int]


def as_rows(value: Any, n: int) -> Group | None:
    """One or more different row numbers, or None. Unlike `as_mask`, it needs no arrays.

    That makes it quick enough for the thousands of detectors that each read the same result.
    """
    if not isinstance(value, list) or any(isinstance(row, bool) for row in value):
        return None
    if not all(isinstance(row, int | float) and row in range(n) for row in value):
        return None
    return frozenset(map(int, value)) if 0 < len(set(value)) == len(value) else None
