"""Reading short floats, and the error of storing decimals, against their plain definitions."""

import numpy as np
import pytest

from lecture_lib.core.decimals import as_printed
from lecture_lib.core.tolerance import tolerance_of


@pytest.mark.parametrize("kind", [np.float16, np.float32])
def test_short_floats_become_the_decimals_that_they_print_as(kind, rng):
    any_bits = np.frombuffer(rng.bytes(100_000), dtype=kind)
    powers = np.r_[2.0 ** np.arange(-14, 15), 10.0 ** np.arange(-4, 5)].astype(kind)
    edges = [np.nextafter(powers, kind(0)), powers, np.nextafter(powers, kind(np.inf))]
    typed = (rng.integers(-9999, 9999, 5000) / 10.0 ** rng.integers(0, 9, 5000)).astype(kind)
    short = np.concatenate([any_bits[np.isfinite(any_bits)], *edges, typed])
    expected = [float(x) if x == np.round(x) else float(str(x)) for x in short]
    assert as_printed(short).tolist() == expected


@pytest.mark.parametrize("place", [0, 1, 300, 998])
@pytest.mark.parametrize("sign", [1, -1])
def test_the_tolerance_finds_one_crowded_pair_among_exact_values(place, sign):
    column = 2.0**20 + 4096 * np.arange(999)
    assert tolerance_of(sign * column[:, None]) == 0
    crowded = sign * np.r_[column, column[place] + 0.1]
    assert tolerance_of(crowded[:, None]) == 2 * np.spacing(column[place])
