import numpy as np
import pandas as pd
import pytest

from lecture_lib.core.labels import as_labels, members


@pytest.mark.parametrize("n", [5, 900])
@pytest.mark.parametrize("form", [np.array, list, pd.Series])
@pytest.mark.parametrize(
    "values",
    [
        np.array([-1, 0, 127, 3], dtype=np.int8),
        np.array([255, 0, 7], dtype=np.uint8),
        np.array([-1, -5, 2**62, 2**62 + 1]),
        np.array([-1, 0.5, 0.0, -0.0, np.inf]),
        np.array([True, False]),
        np.array(["-1", "cat", ""]),
        np.array([-1]),
        np.arange(-1, 400),
    ],
)
def test_labels_are_numbered_as_they_appear_and_members_lists_their_rows(n, form, values, rng):
    given = rng.choice(values, n)
    distinct = [label for label in dict.fromkeys(given.tolist()) if label != -1]
    labels = as_labels(form(given))
    assert labels.tolist() == [-1 if x == -1 else distinct.index(x) for x in given.tolist()]
    expected = [np.flatnonzero(given == label).tolist() for label in distinct]
    assert [rows.tolist() for rows in members(labels)] == expected


@pytest.mark.parametrize(
    "labels",
    [np.array([0, np.nan]), [0, np.nan], [0, None], pd.Series([0, None], dtype="Int64")]
    + [np.ma.array([0, 1], mask=[0, 1]), [0, np.ma.masked], pd.Series(["a", None])],
)
def test_a_missing_label_is_named(labels):
    with pytest.raises(ValueError, match="^row 1 of labels"):
        as_labels(labels)
