"""Constructed points for the DBSCAN demo, few enough to follow one by one."""

import numpy as np

from lecture_lib import Points, datasets
from lecture_lib.core.arrays import Floats


def samples() -> dict[str, Points]:
    """The data sets by name."""
    crescents = 3.2 * datasets.crescents(90, spread=0.06, seed=1).points + (4, 2.8)
    noise = np.random.default_rng(1).uniform((0, 0), (11, 7.5), size=(18, 2))
    dense = datasets.blobs(44, centres=[(1.5, 4.5), (1.5, 3)], spread=0.25).points
    sparse = datasets.blobs(32, centres=[(7.5, 3.8)], spread=1.5).points
    return {
        "Crescents and noise": _from_left_to_right(crescents, noise),
        "Dense and sparse": _from_left_to_right(dense, sparse),
    }


def _from_left_to_right(*groups: Floats) -> Points:
    """In this order the arrow keys walk the points, and the clusters start to grow."""
    return Points(sorted(np.vstack(groups).round(2).tolist()))
