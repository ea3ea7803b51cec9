from contextlib import suppress

import numpy as np
import pytest
from scipy.cluster import hierarchy

import lecture_lib as ll


@pytest.mark.parametrize("linkage", ll.LINKAGES)
def test_round_trips_keep_the_tree_with_its_inversions(linkage, rng):
    Z = hierarchy.linkage(rng.normal(size=(40, 4)), linkage)
    tree = ll.from_scipy(Z)
    np.testing.assert_array_equal(tree.to_scipy(), Z)
    np.testing.assert_allclose(ll.from_newick(ll.to_newick(tree), tree.names).to_scipy(), Z)


def test_trees_with_ties_are_valid_for_scipy_and_survive_newick(tied):
    X = tied / 10
    for tree in (ll.agglomerate(X, "average"), ll.diana(X), ll.mst_divisive(X)):
        assert hierarchy.is_valid_linkage(tree.to_scipy())
        assert ":-" not in ll.to_newick(tree)
        back = ll.from_newick(ll.to_newick(tree), tree.names)
        np.testing.assert_allclose(back.cophenetic_distances(), tree.cophenetic_distances())


def test_one_leaf():
    tree = ll.agglomerate([7], "single")
    assert ll.from_scipy(tree.to_scipy()) == ll.from_newick(ll.to_newick(tree)) == tree


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([[0, 1, 1]], "shape"),
        ([0, 1, 1, 2], "shape"),
        ([[0, 0, 1, 2]], "row 0 .* cluster 0"),
        ([[0, 0.5, 1, 2]], "row 0 .* cluster 0.5"),
        ([[0, 3, 1, 2], [1, 2, 1, 2]], "row 0 .* cluster 3"),
        ([[0, 1, 1, 2], [1, 2, 1, 2]], "row 1 .* cluster 1"),
        ([[0, 1, 1, 2], [2, 3, 1, 2]], "row 1 .* size 2, but joins 3"),
        ([[0, 1, -1, 2]], "row 0 .* negative"),
        ([[0, 1, np.inf, 2]], "row 0 .* inf"),
    ],
)
def test_a_bad_linkage_matrix(matrix, message):
    with pytest.raises(ValueError, match=message):
        ll.from_scipy(matrix)


def test_any_name_survives_newick():
    names = ["a b", "a_b", "it's", "''", "(x,y):1;", "[note]", "", "two\nlines", "熊猫", ";", "("]
    tree = ll.agglomerate(ll.Points(np.arange(11) ** 2, names), "single")
    assert ll.from_newick(ll.to_newick(tree), names) == tree
    assert ll.from_newick(ll.to_newick(tree)).names == tuple(names[row] for row in tree.leaves())


def test_newick_as_other_programs_write_it():
    text = "[Olsen's grammar]\n( (A:1e0, B : 1, C:0.999999)95:2[x], ((D:1):2):0 )root:0.0 ;\n"
    tree = ll.from_newick(text)
    assert tree.names == ("A", "B", "C", "D")
    assert tree.merges == ((0, 1, 1, 2), (2, 4, 1, 3), (3, 5, 3, 4))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not one whole tree"),
        ("(A:1,B:1)", "not one whole tree"),
        ("((A:1,B:1):1;", "not one whole tree"),
        ("(A:1,B:1)):1;", "not one whole tree"),
        ("(A:1,B:1);(C:1,D:1);", "not one whole tree"),
        ("(A B:1,C:1);", "not one whole tree"),
        ("(A,B);", "lacks a branch length after 'A'"),
        ("(A:x,B:1);", "'x' for a branch length"),
        ("(A:nan,B:1);", "'nan' for a branch length"),
        ("('A:1,B:1);", "unmatched '"),
        ("(A:1,B:1)[;", r"unmatched \["),
        ("(A:1,B:2);", "'A' and 'B' are not equally far"),
        ("(A:-1,B:-1);", "below its leaf"),
        (None, "must be a string"),
    ],
)
def test_bad_newick(text, message):
    with pytest.raises(ValueError, match=message):
        ll.from_newick(text)


@pytest.mark.parametrize(("text", "names"), [("(A:1,B:1);", "AC"), ("(A:1,A:1);", "AA")])
def test_names_must_be_those_of_the_leaves(text, names):
    with pytest.raises(ValueError, match="each leaf's name exactly once"):
        ll.from_newick(text, names)


def test_mangled_newick_is_read_or_refused_but_never_crashes(rng):
    read = 0
    for _ in range(2000):
        text = list("((A:1,'B':1):1,C:2);")
        text[rng.integers(len(text))] = rng.choice([*"(),:;'[] 1A", ""])
        with suppress(ValueError):
            tree = ll.from_newick("".join(text))
            assert ll.from_scipy(tree.to_scipy()).merges == tree.merges
            read += 1
    assert 0 < read < 2000


@pytest.mark.parametrize("column", range(4))
@pytest.mark.parametrize("value", [-1, 0.5, 150, 198, 1e30])
def test_a_fault_in_a_long_linkage_matrix_is_found_and_named(column, value, rng):
    Z = ll.agglomerate(rng.normal(size=100), "average").to_scipy()
    Z[20, column] = -abs(value) if column == 2 else value
    with pytest.raises(ValueError, match="^row 20 of"):
        ll.from_scipy(Z)


def test_a_long_linkage_matrix_may_not_use_a_cluster_before_it_is_made():
    Z = np.c_[1:100, np.r_[0, 100:198], 1:100, 2:101]
    Z[[0, 1]] = [[2, 101, 1, 3], [0, 1, 1, 2]]
    Z[2, 1] = 100
    with pytest.raises(ValueError, match="^row 0 of the linkage matrix joins cluster 101"):
        ll.from_scipy(Z)
