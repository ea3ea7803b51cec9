"""For data whose matrix of distances is too large: `from lecture_lib import large`.

`sample_and_assign` and `add_approximately` are approximate. The rest are exact.
"""

from lecture_lib.large.blockwise import distance_blocks
from lecture_lib.large.condensed import Condensed
from lecture_lib.large.disk import OnDisk, agglomerate_on_disk, save_distances
from lecture_lib.large.growing import add_approximately, add_to_single_link
from lecture_lib.large.sampling import Assigned, sample_and_assign

__all__ = [
    "Assigned",
    "Condensed",
    "OnDisk",
    "add_approximately",
    "add_to_single_link",
    "agglomerate_on_disk",
    "distance_blocks",
    "sample_and_assign",
    "save_distances",
]
