"""The judges of `dendrogram`, beside the library, SciPy, scikit-learn and brute force."""

from itertools import permutations, product

import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet, fcluster, is_valid_linkage
from scipy.spatial.distance import squareform
from sklearn.metrics import silhouette_samples

import lecture_lib as ll
from grader.assignments.common.labels import as_labels
from grader.assignments.dendrogram.trees import drop_a_leaf
from tests.grader.assignments.answers.dendrogram.cophenetic_matrix import leaves_of
from tests.grader.assignments.answers.dendrogram.twists import MEASURES, rule_from_the_top
from tests.grader.assignments.harness import answers_to, functions, ids, judged

EXERCISES = functions("dendrogram")
PARTITIONS = [list(p) for p in product(range(5), repeat=5) if list(p) == as_labels(list(p), 5)]
TIED = np.array([[0, 1, 1, 2], [3, 4, 1, 2], [2, 5, 1, 3], [6, 7, 4, 5]], dtype=float)


def any_inputs(key, count=40):
    rng = np.random.default_rng(0)
    return [answers_to("dendrogram", key).any_input(rng) for _ in range(count)]


def accepted(key, *args):
    return [labels for labels in PARTITIONS if not EXERCISES[key].fault(labels, *args)]


@pytest.mark.parametrize("k", range(1, 6))
def test_a_cut_into_k_may_take_tied_merges_in_any_order_and_nothing_else(k):
    valid = set()
    for order in permutations(range(3)):
        if order.index(0) < order.index(2):
            labels = np.arange(5)
            for a, b in [[(0, 1), (3, 4), (2, 0), (0, 3)][row] for row in [*order, 3][: 5 - k]]:
                labels[labels == labels[a]] = labels[b]
            valid.add(tuple(as_labels(labels.tolist(), 5)))
    assert set(map(tuple, accepted("cut_by_k", TIED, k))) == valid


@pytest.mark.parametrize("h", [0, 1, 2, 4, 5])
def test_only_scipys_cut_at_a_height_is_accepted(h):
    assert accepted("cut_by_height", TIED, h) == [
        as_labels(fcluster(TIED, h, "distance").tolist(), 5)
    ]


@pytest.mark.parametrize("rule", MEASURES)
def test_only_the_rules_own_cut_is_accepted(rule):
    for limit in [0, 1, 2, 3, 5, 20]:
        right = rule_from_the_top(MEASURES[rule], TIED, limit)
        assert accepted(rule, TIED, limit) == [as_labels(right.tolist(), 5)]


@pytest.mark.parametrize("labels", [[True] * 3 + [False] * 2, [-1, -1, -1, 0.5, 0.5], [*"aaabb"]])
def test_labels_may_be_of_any_kind(labels):
    assert EXERCISES["cut_by_k"].fault(labels, TIED, 2) is None


def test_the_librarys_results_are_accepted():
    for Z, k in any_inputs("cut_by_k"):
        tree, h = ll.from_scipy(Z), Z[k // 2 - 1, 2]
        assert not EXERCISES["cut_by_k"].fault(tree.cut(k=k).tolist(), Z, k)
        assert not EXERCISES["cut_by_height"].fault(tree.cut(height=h).tolist(), Z, h)
        assert not EXERCISES["cophenetic_matrix"].fault(tree.cophenetic_distances().tolist(), Z)


def test_silhouettes_agree_with_the_library_and_scikit_learn():
    fault = EXERCISES["silhouettes"].fault
    for D, labels in any_inputs("silhouettes"):
        assert not fault(ll.silhouette_values(ll.Distances(D), labels).tolist(), D, labels)
        if len(set(labels)) < len(D):
            right = silhouette_samples(D, labels, metric="precomputed")
            assert not fault(right.tolist(), D, labels)
            assert fault((right + 0.001).tolist(), D, labels)


def test_a_smaller_tree_keeps_the_other_leaves_distances():
    for (Z,) in any_inputs("cophenetic_matrix", 15):
        for gone, (tree,) in enumerate(drop_a_leaf(Z)):
            rest = np.delete(np.delete(squareform(cophenet(Z)), gone, 0), gone, 1)
            assert is_valid_linkage(tree) and (squareform(cophenet(tree)) == rest).all()


def test_a_fault_names_the_first_merge_that_is_wrong():
    assert EXERCISES["cut_by_height"].fault([0, 0, 1, 2, 2], TIED, 1.0) == (
        "Row 2 of Z (counting from 0) gathers the leaves [0, 1, 2]. Its height, 1, is not above "
        "the cut, but your labels part them."
    )


@pytest.mark.parametrize(
    ("key", "mistake"),
    [
        ("cut_by_k", "k-is-one"),
        ("cut_by_k", "ties-go-together"),
        ("cut_by_k", "nearest-merge-only"),
        ("cut_by_height", "strictly-below-the-cut"),
        ("cophenetic_matrix", "heights-as-integers"),
        ("silhouettes", "labels-0-to-k"),
        *((rule, "strictly-within-the-limit") for rule in MEASURES),
    ],
)
def test_the_visible_tests_catch_a_common_mistake(key, mistake):
    functions = [f for f, made in answers_to("dendrogram", key).wrong if mistake in ids(made)]
    assert functions
    for function in functions:
        with pytest.raises(AssertionError):
            exec(EXERCISES[key].tests, {"np": np, EXERCISES[key].id: function})


def test_the_visible_tests_catch_two_lists_as_an_index():
    def cophenetic_matrix(Z):
        C = np.zeros((len(Z) + 1,) * 2)
        for a, b, height, _ in Z:
            left, right = leaves_of(Z, int(a)), leaves_of(Z, int(b))
            C[left, right] = C[right, left] = height
        return C

    with pytest.raises((AssertionError, IndexError)):
        exec(
            EXERCISES["cophenetic_matrix"].tests, {"np": np, "cophenetic_matrix": cophenetic_matrix}
        )


def test_a_matrix_of_aliased_rows_is_not_told_that_it_took_the_highest_junction():
    mark = judged(
        EXERCISES["cophenetic_matrix"], lambda Z: [[Z[-1, 2]] * (len(Z) + 1)] * (len(Z) + 1), 0
    )
    assert mark.mistakes == ["root-everywhere"] and "all one list" in mark.message


@pytest.mark.parametrize("h", [0.0, 2.5, 9.0])
def test_the_picture_draws_the_cut_across_the_whole_tree(h):
    picture = EXERCISES["cut_by_height"].picture([0, 0, 1, 2, 2], TIED, h)
    level = [x for line in picture["lines"] if {y for _, y in line} == {h} for x, _ in line]
    bottom, top = picture["axes"]["ylim"]
    assert min(level) < 0 and max(level) > 4 and bottom < h < top
    assert f"the cut, at {h:g}" in picture["alt"]
