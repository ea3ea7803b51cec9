"""One measurement, in a process of its own that imports only the library it times."""

import json
import os
import re
import resource
import subprocess
import sys
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from importlib import import_module
from pathlib import Path
from time import process_time
from typing import Any, NamedTuple

import numpy as np

from benchmarks.speed.inputs import INPUTS, SCALES
from benchmarks.speed.jobs import DOUBLINGS, FAST_HDBSCAN, GRID, MST, SCIPY, Job
from benchmarks.threads import ONE_THREAD

ROOT = Path(__file__).resolve().parents[2]
MIN_PTS, MIN_CLUSTER_SIZE = 10, 20
REPEATS, ENOUGH = 3, 0.6  # The best of three runs, or of as many as fill this many seconds.

# What to time, and how to sum up its result so that both sides can be compared.
Call = tuple[Callable[[np.ndarray], Any], Callable[[Any], float]]


class Measurement(NamedTuple):
    """`digest` is the sum of a tree's heights, or the number of DBSCAN's core points."""

    seconds: float
    megabytes: float
    digest: float


def measure(job: Job, side: str) -> Measurement:
    """Run the job in a new process on one thread. `side` is "ours" or "peer"."""
    command = [sys.executable, "-m", "benchmarks.speed.measure", side, json.dumps(asdict(job))]
    environment = os.environ | ONE_THREAD
    return Measurement(*json.loads(subprocess.check_output(command, cwd=ROOT, env=environment)))


def ours(job: Job) -> Call:
    """The public function, with its input checks."""
    import lecture_lib as ll

    for module in ("scipy.spatial", "scipy.sparse.csgraph"):
        import_module(module)  # Or the library would load it on the clock.
    if job.method == "dbscan":
        return lambda X: ll.dbscan(X, eps_of(job), MIN_PTS), lambda found: found.core.sum()
    if job.method == "hdbscan":
        return lambda X: ll.hdbscan(X, MIN_CLUSTER_SIZE, MIN_PTS), lambda _: 0
    if job.method in DOUBLINGS:
        algorithm = "fast" if job.method == "tree" else job.method
        return lambda X: ll.agglomerate_by(algorithm, X, "ward"), lambda _: 0
    if not job.peer:
        return lambda X: ll.agglomerate(X, job.method).cut(k=10), lambda _: 0
    return lambda X: ll.agglomerate(X, job.method), lambda tree: tree.heights.sum()


def peer(job: Job) -> Call:
    if job.peer == GRID:
        run = partial(import_module(GRID).DBSCAN, eps=eps_of(job), min_samples=MIN_PTS)
        return run, lambda labels_and_core: labels_and_core[1].sum()
    if job.peer == FAST_HDBSCAN:
        # Its min_samples leaves out the point itself.
        settings = {"min_samples": MIN_PTS - 1, "min_cluster_size": MIN_CLUSTER_SIZE}
        run = partial(import_module(FAST_HDBSCAN).fast_hdbscan, **settings)
        run(INPUTS["blobs"](500, job.d))  # Or it would be compiled on the clock.
        return run, lambda _: 0
    if job.method == "dbscan":
        model = import_module("sklearn.cluster").DBSCAN(eps_of(job), min_samples=MIN_PTS)
        return model.fit, lambda fitted: len(fitted.core_sample_indices_)
    if job.method == "hdbscan":
        model = import_module("sklearn.cluster").HDBSCAN(MIN_CLUSTER_SIZE, MIN_PTS, copy=True)
        return model.fit, lambda _: 0
    if job.peer == MST:
        return import_module(MST).mst_euclid, lambda found: found[0].sum()
    path = "scipy.cluster.hierarchy.linkage" if job.peer == SCIPY else job.peer
    module, _, name = path.rpartition(".")
    import_module("scipy.spatial.distance")  # Or fastcluster would load it on the clock.
    return partial(getattr(import_module(module), name), method=job.method), lambda Z: Z[:, 2].sum()


def eps_of(job: Job) -> float:
    return (job.eps or 0) * SCALES.get(job.points, 1)


def peak_megabytes() -> float:
    """The most memory that this process has held, Python and its imports included."""
    status = Path("/proc/self/status")
    if status.exists():  # On Linux, ru_maxrss would start from the parent's peak.
        return int(re.findall(r"VmHWM:\s*(\d+)", status.read_text())[0]) * 1024 / 1e6
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def measure_here(job: Job, side: str) -> Measurement:
    run, digest = {"ours": ours, "peer": peer}[side](job)
    X = INPUTS[job.points](job.n, job.d)
    times: list[float] = []
    while len(times) < REPEATS and sum(times) < ENOUGH:
        start = process_time()
        result = run(X)
        times.append(process_time() - start)
        if len(times) == 1:
            megabytes, total = peak_megabytes(), float(digest(result))
        del result
    return Measurement(min(times), megabytes, total)


if __name__ == "__main__":
    print(json.dumps(measure_here(Job(**json.loads(sys.argv[2])), sys.argv[1])))
