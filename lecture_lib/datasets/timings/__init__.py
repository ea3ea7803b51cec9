"""Times and memory measured by `python -m benchmarks.speed`, on generated points."""

import csv
from dataclasses import dataclass
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from lecture_lib.core.arrays import Floats, Ints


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
    machines = {row["part"]: row["machine"] for row in _rows("machines")}
    kinds = Timing.__annotations__
    parts = {
        part: [Timing._make(kinds[name](row[name]) for name in kinds) for row in _rows(part)]
        for part in machines
    }
    return Timings(parts, machines)


def _rows(name: str) -> list[dict[str, str]]:
    text = files(__name__).joinpath(f"{name}.csv").read_text(encoding="utf-8")
    return list(csv.DictReader(text.splitlines()))
