"""Times and memory measured by `python -m benchmarks.speed`, on generated points."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lecture_lib.core.arrays import Floats, Ints
from lecture_lib.datasets.csv_files import read_csv


class Timing(NamedTuple):
    """One job on n points in d dimensions: CPU seconds, and the process's peak memory.

    Without a peer, the peer's figures are NaN. `verdict` is "met" if the target was.
    """

    job: str
    points: str
    n: int
    d: int
    seconds: float
    megabytes: float
    peer: str
    peer_seconds: float
    peer_megabytes: float
    target: str
    verdict: str

    @property
    def ratio(self) -> float:
        """Our time as a multiple of the peer's."""
        return self.seconds / self.peer_seconds


@dataclass(frozen=True)
class Timings:
    """The parts "table", "traps", "million" and "growth", and the machine that ran each."""

    parts: dict[str, list[Timing]]
    machines: dict[str, str]

    def growth(self, method: str) -> tuple[Ints, Floats]:
        """Sizes and seconds of Ward linkage in the plane by "scan", "heap", "chain" or "tree"."""
        rows = [row for row in self.parts["growth"] if row.job == method]
        if not rows:
            raise ValueError(f"method must be scan, heap, chain or tree, not {method!r}")
        return np.array([row.n for row in rows]), np.array([row.seconds for row in rows])


def load() -> Timings:
    """The saved results.

    >>> sizes, seconds = load().growth("scan")
    >>> sizes.tolist()
    [125, 250, 500, 1000]
    """
    _, rows = read_csv(__name__, "machines.csv")
    machines = dict(rows)
    return Timings({part: _read_part(part) for part in machines}, machines)


def _read_part(part: str) -> list[Timing]:
    """A part's rows, with each field converted from text to its declared type."""
    header, rows = read_csv(__name__, f"{part}.csv")
    types = [Timing.__annotations__[name] for name in header]
    return [Timing._make(kind(text) for kind, text in zip(types, row, strict=True)) for row in rows]
