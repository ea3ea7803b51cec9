"""Time every public function of lecture_lib, at three sizes, beside its fastest peer."""

import argparse
import math
import os
import subprocess
import sys
import warnings
from collections import Counter

from benchmarks.speed.report import machine
from benchmarks.sweep.cases import PARTS
from benchmarks.sweep.measure import Row, rows
from benchmarks.threads import ONE_THREAD

LAYOUT = "{:<38}{:<8}{:>10}{:>5}{:>10}{:>8}  {:<14}{:>10}{:>8}{:>8}  {}"
HEADER = LAYOUT.format(
    "job", "shape", "n", "d", "CPU ms", "growth", "peer", "CPU ms", "ratio", "target", ""
).rstrip()


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.sweep", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; default all")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="time only these functions")
    parser.add_argument("--seed", type=int, default=0, help="draw other points")
    given = parser.parse_args()
    if unknown := [part for part in given.parts if part not in PARTS]:
        parser.error(f"there is no part {unknown[0]!r}; choose from {', '.join(PARTS)}")
    names = {case.name for cases in PARTS.values() for case in cases}
    if unknown := [name for name in given.only or () if name not in names]:
        parser.error(f"no function is called {unknown[0]!r}")
    return given


def line(row: Row) -> str:
    """A row to print under `HEADER`."""
    growth = "" if math.isnan(row.growth) else f"{row.growth:.0f}"
    ours = f"{row.n:,}", row.case.d, f"{1000 * row.seconds:.2f}", growth
    peer = f"{1000 * row.peer_seconds:.2f}", f"{row.ratio:.2f}", f"{row.target:g}"
    peer = peer if row.peer else ("", "", "")
    return LAYOUT.format(row.case.job, row.shape, *ours, row.peer, *peer, row.verdict).rstrip()


def main() -> None:
    given = arguments()
    if not ONE_THREAD.items() <= os.environ.items():  # Libraries read these as they are loaded.
        sys.exit(subprocess.call([sys.executable, *sys.orig_argv[1:]], env=os.environ | ONE_THREAD))
    warnings.simplefilter("ignore")  # The peers' own.
    print(machine(), HEADER, sep="\n")
    measured: list[Row] = []
    for part in given.parts or PARTS:
        for case in PARTS[part]:
            for shape in case.shapes if case.name in (given.only or [case.name]) else ():
                for row in rows(case, shape, given.seed):
                    print(line(row), flush=True)
                    measured.append(row)

    slow = [row for row in measured if row.verdict in ("OVER", "GROWS")]
    print(f"\nThe rows past a limit, longest first\n{HEADER}")
    print(*map(line, sorted(slow, key=lambda row: -row.seconds)), sep="\n")
    counts = Counter(row.verdict or "within its limits" for row in measured)
    print(f"\n{len(measured)} rows:", "; ".join(f"{n} {verdict}" for verdict, n in counts.items()))


if __name__ == "__main__":
    main()
