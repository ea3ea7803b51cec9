"""How many of the processor's cores the KD-tree's neighbour searches may use."""

from lecture_lib.core.checks import check_count

ALL = -1  # SciPy's name for every core.

_workers = 1


def use_cores(count: int | str) -> None:
    """From now on, share neighbour searches among `count` cores, or "all". The default is 1.

    Each point's search is a job of its own, so the results are the same on any number.

    >>> use_cores("all")
    >>> use_cores(1)
    """
    global _workers
    if count != "all":
        check_count('count, unless it is "all",', count, 1)
    _workers = ALL if count == "all" else int(count)


def workers() -> int:
    """The setting, as the `workers` argument of SciPy's `KDTree.query`."""
    return _workers
