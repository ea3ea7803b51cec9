"""Example data: `from lecture_lib import datasets`.

The penguins are real, and the other data listed here are constructed for teaching. Each case
study's real data are a subpackage with a `load()` and a CREDIT.md:
`from lecture_lib.datasets import digits`.
"""

from lecture_lib.datasets.generators import (
    Sample,
    blobs,
    bridge,
    crescents,
    irregular_shapes,
    rings,
    six_densities,
)
from lecture_lib.datasets.palmer import Penguins
from lecture_lib.datasets.palmer import load as penguins
from lecture_lib.datasets.worked import (
    core_border_noise,
    five_point_matrix,
    four_points,
    inversion,
    nine_points,
    reading_example,
    second_five_point_matrix,
    six_points,
    three_on_a_line,
    two_groups,
)

__all__ = [
    "Penguins",
    "Sample",
    "blobs",
    "bridge",
    "core_border_noise",
    "crescents",
    "five_point_matrix",
    "four_points",
    "inversion",
    "irregular_shapes",
    "nine_points",
    "penguins",
    "reading_example",
    "rings",
    "second_five_point_matrix",
    "six_densities",
    "six_points",
    "three_on_a_line",
    "two_groups",
]
