"""Measurements held against their targets, printed and saved."""

import csv
import math
import os
import platform
import re
from importlib.metadata import version
from pathlib import Path

from benchmarks.speed.jobs import Job
from benchmarks.speed.measure import Measurement
from lecture_lib.datasets.csv_files import write_csv
from lecture_lib.datasets.timings import Timing

NO_PEER = Measurement(math.nan, math.nan, math.nan)
PACKAGES = (
    "numpy",
    "scipy",
    "fastcluster",
    "quitefastmst",
    "dbscan",
    "fast_hdbscan",
    "scikit-learn",
)
LAYOUT = "{:<17}{:<14}{:>9}{:>3}{:>8}{:>6}  {:<27}{:>7}{:>6}{:>7}  {:<22}{}"
HEADER = LAYOUT.format(
    "job", "points", "n", "d", "CPU s", "MB", "peer", "CPU s", "MB", "ratio", "target", ""
).rstrip()


def judged(job: Job, ours: Measurement, peer: Measurement) -> Timing:
    """The job's row. On blobs, which have no ties, the answers must agree too."""
    limits = [
        ("≤ {:g}×", job.ratio, ours.seconds / peer.seconds),
        ("≤ {:g}× memory", job.memory_ratio, ours.megabytes / peer.megabytes),
        ("≤ {:g} s", job.seconds, ours.seconds),
        ("≤ {:g} MB", job.megabytes, ours.megabytes),
    ]
    met = {text.format(most): value <= most for text, most, value in limits if most is not None}
    verdict = "" if not met else "met" if all(met.values()) else "MISSED"
    if job.peer and job.points == "blobs" and not math.isclose(ours.digest, peer.digest):
        verdict = "DISAGREES"
    figures = [(round(side.seconds, 5), round(side.megabytes, 1)) for side in (ours, peer)]
    what = job.name, job.points, job.n, job.d
    return Timing(*what, *figures[0], job.peer, *figures[1], ", ".join(met), verdict)


def line(row: Timing) -> str:
    """A row to print under `HEADER`."""
    ours = f"{row.n:,}", row.d, f"{row.seconds:.3f}", f"{row.megabytes:.0f}"
    peer = f"{row.peer_seconds:.3f}", f"{row.peer_megabytes:.0f}", f"{row.ratio:.2f}"
    peer = peer if row.peer else ("", "", "")
    cells = row.job, row.points, *ours, row.peer, *peer, row.target, row.verdict
    return LAYOUT.format(*cells).rstrip()


def machine() -> str:
    """The processor, the system and the versions."""
    info = Path("/proc/cpuinfo")
    names = re.findall(r"model name\s*: (.*)", info.read_text()) if info.exists() else []
    processor = f"{names[0] if names else platform.machine()}, {os.cpu_count()} cores"
    versions = ", ".join(f"{package} {version(package)}" for package in PACKAGES)
    return f"{processor}, {platform.system()}, Python {platform.python_version()}, {versions}"


def save(folder: Path, part: str, rows: list[Timing], ran_on: str) -> None:
    """Replace one part's results, and leave the other parts' as they are."""
    folder.mkdir(parents=True, exist_ok=True)
    index = folder / "machines.csv"
    known = index.read_text("utf-8").splitlines()[1:] if index.exists() else []
    machines = {row[0]: row[1] for row in csv.reader(known)} | {part: ran_on}
    write_csv(folder / f"{part}.csv", [Timing._fields, *rows])
    write_csv(index, [("part", "machine"), *sorted(machines.items())])
