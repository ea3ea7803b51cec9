"""Which fast method suits which linkage and which data."""

from collections.abc import Iterable

import numpy as np

from lecture_lib.core.optional import has_scipy
from lecture_lib.core.points import Data, Points
from lecture_lib.core.progress import tracked
from lecture_lib.core.tree import Tree
from lecture_lib.fast.centres import Centres
from lecture_lib.fast.chain import chain_merges, in_order
from lecture_lib.fast.links import Links, joined, links_of, tree_of_links, without_copies
from lecture_lib.fast.lower_bounds import bounded_merges
from lecture_lib.fast.prim import packed_prim
from lecture_lib.fast.reciprocal import reciprocal_rounds
from lecture_lib.fast.rows import UPDATES, Rows
from lecture_lib.fast.scan import Scan
from lecture_lib.fast.spanning import boruvka
from lecture_lib.hierarchy.linkages import Linkage

MOST_PLAIN = 3000  # Up to this many rows, the public functions use none of these.

# A KD-tree beats measuring everything only in few dimensions, or with many points.
SPANNING_DIMENSIONS = 3
WARD_BASE = 6  # In d dimensions, Ward's rounds pay from about WARD_BASE**d points.


def has_fast_method(data: Data, linkage: Linkage) -> bool:
    """All have one but the linkages of centres, when there are no coordinates."""
    return isinstance(data, Points) or not linkage.needs_euclidean


def by_fast_method(data: Data, linkage: Linkage) -> Tree:
    """The tree, by the method that suits."""
    if linkage.name == "single":
        merges = spanning_tree(data).shortest_first()
    elif linkage.name in UPDATES:
        chain = chain_merges(Rows(data, linkage.name), np.arange(len(data)))
        merges = in_order(_collected(chain, len(data)))
    elif isinstance(data, Points):
        merges = _by_centres(data, linkage)
    else:
        raise ValueError(f"the fast method for {linkage.name} linkage needs points")
    return tree_of_links(merges, data.names, data.blur)


def spanning_tree(data: Data) -> Links:
    """The edges of a minimum spanning tree, in no particular order."""
    X = data.coordinates if isinstance(data, Points) and data.euclidean else None
    if X is not None and X.shape[1] <= SPANNING_DIMENSIONS and has_scipy():
        rows, _, copies = without_copies(X)
        return joined([copies, boruvka(X.take(rows, axis=0)).among(rows)])
    return _collected(packed_prim(data), len(data))


def _by_centres(points: Points, linkage: Linkage) -> Links:
    rows, sizes, copies = without_copies(points.coordinates)
    centres = Centres(points.coordinates[rows], sizes, linkage.name, points.blur)
    if linkage.can_invert:
        merges = _collected(bounded_merges(centres), len(rows))
        return joined([copies, merges.among(rows)])
    early, left = links_of([]), np.arange(len(rows))
    if len(rows) >= WARD_BASE ** points.coordinates.shape[1] and has_scipy():
        early, left = reciprocal_rounds(centres)
    late = _collected(chain_merges(Scan(centres, left), left), len(left))
    return joined([copies, in_order(joined([early, late])).among(rows)])


def _collected(merges: Iterable[tuple[int, int, float]], clusters: int) -> Links:
    return links_of(tracked(merges, "Merges", clusters - 1))
