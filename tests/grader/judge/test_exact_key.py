import numpy as np

from grader.judge.values import exact_key


def test_shapes_and_types_give_different_keys():
    values = [np.zeros(2), np.zeros((2, 1)), [0.0, 0.0], [0, 0], [False, False]]
    assert len({exact_key([value]) for value in values}) == len(values)


def test_a_shared_row_gives_the_same_key_as_equal_rows():
    assert exact_key([[0.5]] * 2) == exact_key([[0.5], [0.5]])


def test_arrays_with_the_same_bytes_differ_by_shape_type_and_order():
    zeros, square = np.zeros(4), np.arange(4.0).reshape(2, 2)
    arrays = [zeros, zeros.reshape(2, 2), zeros.astype(np.int64), zeros.tobytes(), square, square.T]
    assert len(set(map(exact_key, arrays))) == len(arrays)


def test_an_array_of_objects_is_keyed_by_their_contents():
    array = np.array([[1], [2, 3]], dtype=object)
    before = exact_key(array)
    assert exact_key(array) == before
    array[0].append(4)
    assert exact_key(array) != before
