"""How often the report's search for similar code errs, on synthetic classes.

Run from the repository's root: python -m benchmarks.similarity
"""

import time
from collections import Counter
from functools import partial
from random import Random

from scipy.cluster.hierarchy import DisjointSet

from grader.assignments.dbscan import ASSIGNMENT as DBSCAN
from grader.assignments.linkage import ASSIGNMENT as LINKAGE
from grader.pages.similarity.fingerprints import book_fingerprints
from tests.grader.pages.similarity import classes
from tests.grader.pages.similarity.classes import (
    edited,
    flagged,
    of_one_mind,
    padded,
    written_apart,
)

KINDS = ["notebook", "function", "function, edited", "model", "model, edited"]


def planted_copies(honest, main, model, copies, rng):
    """Yields a kind of copy, whose work it is of (None: the model), and the copier's work."""
    authors = [student for student, work in honest.items() if "scipy" not in work[main]]
    for kind, author in zip(KINDS * copies, rng.sample(authors, copies * len(KINDS)), strict=True):
        disguise = edited if "edited" in kind else padded
        own = honest[rng.choice(authors)]
        if kind == "notebook":
            yield kind, author, {name: padded(code, rng) for name, code in honest[author].items()}
        elif "model" in kind:
            yield kind, None, own | {main: disguise(model, rng)}
        else:
            yield kind, author, own | {main: disguise(honest[author][main], rng)}


def measure(title, assignment, main, make, repeats, copies):
    """Print one row of the table, for `repeats` classes from `make(rng)`.

    Each class is searched as it is, and again with `copies` copies of each kind planted.
    `main` is the exercise that they copy.
    """
    false_positives = students = seconds = 0
    found = Counter()
    [model] = [exercise.source for exercise in assignment.code if exercise.id == main]
    for rng in map(Random, range(repeats)):
        honest, start = make(rng), time.process_time()
        false_positives += len({s for pair in flagged(honest, assignment) for s in pair} - {None})
        seconds += time.process_time() - start
        students += len(honest)
        planted = planted_copies(honest, main, model, copies, rng)
        copiers = {f"c{n}": c for n, c in enumerate(planted)}
        class_ = honest | {copier: work for copier, (_, _, work) in copiers.items()}
        pairs, groups = flagged(class_, assignment), DisjointSet(class_)
        for student, other in pairs:
            groups.merge(student, other or student)
        for copier, (kind, author, _) in copiers.items():
            found[kind] += groups.connected(copier, author) if author else (copier, None) in pairs
    rates = " | ".join(f"{found[kind]}/{repeats * copies}" for kind in KINDS)
    print(
        f"| {title} | {false_positives}/{students} | {rates} | {seconds / repeats:.2f} |",
        flush=True,
    )


if __name__ == "__main__":
    print(f"| Class | Honest, but listed | {' | '.join(KINDS)} | CPU seconds |")
    book_fingerprints()  # fills its cache, so that the first class's time leaves that out
    for assignment, main, ways in [
        (LINKAGE, "agglomerate", classes.LINKAGE),
        (DBSCAN, "dbscan", classes.DBSCAN),
    ]:
        title = f"{assignment.name}, {len(ways[main])} written apart"
        measure(title, assignment, main, partial(written_apart, ways, main), 30, 1)
    for size, repeats, copies in [(5, 30, 1), (30, 30, 1), (300, 3, 10), (3000, 1, 30)]:
        make = partial(of_one_mind, size)
        measure(f"linkage, {size} of one mind", LINKAGE, "agglomerate", make, repeats, copies)
