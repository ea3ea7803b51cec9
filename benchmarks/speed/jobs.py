"""What is measured, beside which peer, and against which target."""

from dataclasses import dataclass, replace

from benchmarks.speed.inputs import TRAPS

MATRIX, VECTOR = "fastcluster.linkage", "fastcluster.linkage_vector"
MST, SCIPY, SKLEARN = "quitefastmst", "SciPy", "scikit-learn"
GRID, FAST_HDBSCAN = "dbscan", "fast_hdbscan"


@dataclass(frozen=True)
class Job:
    """A method on n points in d dimensions, and the most that it may take.

    `ratio` limits our CPU time over the peer's; `memory_ratio` does so for peak memory.
    """

    method: str
    n: int
    d: int = 2
    peer: str = ""
    points: str = "blobs"
    eps: float | None = None
    ratio: float | None = None
    memory_ratio: float | None = None
    megabytes: float | None = None
    seconds: float | None = None

    @property
    def name(self) -> str:
        return self.method if self.eps is None else f"{self.method}, eps {self.eps:g}"


TABLE = [
    *(
        Job(method, 10_000, d, MATRIX, ratio=1, memory_ratio=1)
        for method in ("average", "complete")
        for d in (2, 16)
    ),
    # Linear memory: the distances alone would take 400 MB.
    Job("single", 10_000, 16, VECTOR, ratio=1, megabytes=150),
    Job("single", 100_000, 2, MST, ratio=8, megabytes=150),
    Job("ward", 100_000, 2, VECTOR, ratio=0.1, megabytes=150),
    Job("ward", 10_000, 16, VECTOR, ratio=1.5),
    *(Job(method, 5000, d, SCIPY, ratio=2) for method in ("centroid", "median") for d in (2, 16)),
    *(Job("dbscan", 100_000, 2, SKLEARN, eps=eps, ratio=0.5, megabytes=150) for eps in (0.05, 1)),
    Job("dbscan", 100_000, 2, GRID, eps=0.05, ratio=1),
    Job("dbscan", 100_000, 2, GRID, eps=0.5, ratio=1.5),
    Job("hdbscan", 10_000, 2, SKLEARN, ratio=1),
    Job("hdbscan", 100_000, 2, FAST_HDBSCAN, ratio=1),
    Job("hdbscan", 20_000, 8, FAST_HDBSCAN, ratio=1.5),
]

# One job for each fast method.
TRAPPED = [
    Job("average", 5000, 2, MATRIX),
    Job("single", 10_000, 16, VECTOR),
    Job("single", 100_000, 2, MST),
    Job("ward", 10_000, 2, VECTOR),
    Job("ward", 10_000, 16, VECTOR),
    Job("centroid", 5000, 2, SCIPY),
    Job("dbscan", 10_000, 2, SKLEARN, eps=0.2),
    Job("hdbscan", 10_000, 2, SKLEARN),
]

MILLION = [
    Job(method, 1_000_000, eps=eps, seconds=120, megabytes=2000)
    for method, eps in (("single", None), ("ward", None), ("dbscan", 0.02), ("dbscan", 1))
]

# Ward linkage in the plane, from 125 points, at this many sizes that double.
DOUBLINGS = {"scan": 4, "heap": 6, "chain": 7, "tree": 13}

PARTS = {
    "table": TABLE,
    "traps": [replace(job, points=trap, ratio=5) for job in TRAPPED for trap in TRAPS],
    "million": MILLION,
    "growth": [Job(way, 125 * 2**k) for way, count in DOUBLINGS.items() for k in range(count)],
}
