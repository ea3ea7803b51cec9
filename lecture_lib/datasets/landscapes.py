"""Two larger constructed samples for density-based clustering."""

import numpy as np

from lecture_lib.core.arrays import Bools, Floats
from lecture_lib.core.checks import seeded
from lecture_lib.datasets.generators import Sample, labelled, with_noise

FIELD = (720, 480)


def irregular_shapes(*, seed: int = 11) -> Sample:
    """3,000 points: five evenly filled shapes, and 200 noise points around them.

    With the default seed and min_pts 4, the k-dist plot has its knee near 10,
    and eps 10 recovers the shapes. That is a tidy draw: most seeds give a few more clusters.

    >>> np.unique_counts(irregular_shapes().labels).values.tolist()
    [-1, 0, 1, 2, 3, 4]
    """
    candidates = seeded(seed).uniform((0, 0), FIELD, size=(20_000, 2))
    inside = _shapes(*candidates.T)
    in_any = inside.any(axis=0)
    kept = np.flatnonzero(in_any)[:2800]
    shapes = labelled([candidates[kept[shape[kept]]] for shape in inside])
    return with_noise(shapes, candidates[~in_any][:200])


def _shapes(x: Floats, y: Floats) -> Bools:
    """For each of five shapes, which points lie in it."""
    from_hub = np.hypot(x - 160, y - 315)
    ring = (from_hub > 85) & (from_hub < 130)
    hub = from_hub < 40
    wave = (abs(y - 85 - 35 * np.sin(x / 50)) < 26) & (x > 30) & (x < 470)
    crescent = (np.hypot(x - 450, y - 325) < 110) & (np.hypot(x - 505, y - 325) > 95)
    upright = (abs(x - 655) < 24) & (y > 50) & (y < 420)
    foot = (abs(y - 74) < 24) & (x > 535) & (x < 655)
    return np.array([ring, hub, wave, crescent, upright | foot])


def six_densities(*, seed: int = 7) -> Sample:
    """Two wide, sparse discs (labels 0 and 1), and four small, dense ones close together.

    With the default seed and min_pts 4, no eps finds all six. With eps 6 the dense discs
    fuse, leaving three clusters; with eps 1 they are apart and the sparse discs are noise.

    >>> np.bincount(six_densities().labels).tolist()
    [100, 80, 150, 130, 110, 90]
    """
    rng = seeded(seed)
    discs = [
        _disc(rng, 100, centre=(18, 18), radius=17),
        _disc(rng, 80, centre=(68, 18), radius=16),
        _disc(rng, 150, centre=(39, 56), radius=3),
        _disc(rng, 130, centre=(47, 56), radius=3),
        _disc(rng, 110, centre=(39, 48), radius=3),
        _disc(rng, 90, centre=(47, 48), radius=3),
    ]
    return labelled(discs)


def _disc(rng: np.random.Generator, n: int, centre: tuple[float, float], radius: float) -> Floats:
    """n points drawn uniformly from a disc."""
    lengths, angles = radius * np.sqrt(rng.uniform(size=n)), rng.uniform(0, 2 * np.pi, n)
    return np.column_stack([lengths * np.cos(angles), lengths * np.sin(angles)]) + centre
