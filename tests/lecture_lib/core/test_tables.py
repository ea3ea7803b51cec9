import pytest

import lecture_lib as ll
from lecture_lib import datasets
from lecture_lib.core.tables import cluster_name


def test_markup_in_names_is_escaped_everywhere():
    bad = '<img src="x">&'
    table = ll.Table(bad, [bad, bad], [[bad, bad], [bad, bad]], marked=[(0, 1)])
    html = table._repr_html_()
    assert "<img" not in html
    assert html.count("&lt;img src=&quot;x&quot;&gt;&amp;") == 7
    assert html.count("<mark>") == 1


def test_long_and_wide_tables_keep_their_ends():
    lines = repr(ll.Distances(ll.Points(range(40)).matrix)).splitlines()
    assert len(lines) == 13
    assert lines[-1].split() == ["39", "39", "38", "37", "36", "35", "…", "4", "3", "2", "1", "0"]


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.1 + 0.2, "0.3"), (2.0, "2"), (1234.56789, "1234.5679"), (1.5e-9, "1.5e-09"), (7, "7")],
)
def test_numbers_are_short(value, text):
    assert repr(ll.Table("", ["x"], [[value]])).split()[-1] == text


def test_cluster_names():
    assert cluster_name([2, 0], "ABC") == "AC"
    assert cluster_name([0, 1], "12") == "{1, 2}"
    assert cluster_name(range(8), "ABCDEFGH") == "{A, B, C and 5 more}"


def test_a_merge_marks_just_the_new_row_and_column():
    step = ll.merge_steps(datasets.five_point_matrix(), "complete")[0]
    assert [line.split() for line in repr(step).splitlines()[1:]] == [
        ["A", "B", "CD", "E"],
        ["A", "0", "3", "*9*", "11"],
        ["B", "3", "0", "*8*", "10"],
        ["CD", "*9*", "*8*", "0", "*13*"],
        ["E", "11", "10", "*13*", "0"],
    ]


def test_results_show_their_counts():
    X = [0, 1, 2, 20, 22, 24, 90]
    assert repr(ll.dbscan(X, 1, 3)).split()[-6:] == ["0", "3", "1", "2", "noise", "4"]
    assert repr(ll.hdbscan(X, 3, 2)).split()[-2:] == ["noise", "1"]
    assert repr(ll.bisecting_kmeans(X, 2)).endswith("6 + 1")
    assert ll.gap_statistic(X, "ward", 3)._repr_html_().count("<mark>") == 1
