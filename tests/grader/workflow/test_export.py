import pytest

from grader.workflow.roster import add_class_list, read_class_list


@pytest.mark.slow
def test_statuses_columns_and_awkward_ids(classroom, tmp_path):
    roster = tmp_path / "roster.csv"
    roster.write_text('student_id\n007\n=1+1\n"Sample, Two"\n')
    add_class_list(classroom.course, read_class_list(roster))
    classroom.hand_in("=1+1")
    classroom.hand_in("Sample, Two", classroom.release.notebook)
    classroom.hand_in_files("[broken]", {"linkage.ipynb": b"{"})
    classroom.hand_in("a;@b")
    classroom.grade()
    assert [list(row.items())[:4] for row in classroom.exported().values()] == [
        list(zip(["student_id", "status", "score", "max_score"], values, strict=True))
        for values in [
            ["007", "missing", "", "38"],
            ["'=1+1", "graded", "35", "35"],
            ["Sample, Two", "graded", "0", "38"],
            ["[broken]", "needs_attention", "", "38"],
            ["a;'@b", "graded", "35", "35"],
        ]
    ]


def test_an_unmarked_written_answer_counts_on_neither_side(classroom):
    def totals():
        row = classroom.exported()["s1"]
        return row["score"], row["max_score"], row["unmarked"], row["two_roads"]

    classroom.hand_in("s1")
    classroom.grade()
    assert totals() == ("35", "35", "3", "")
    classroom.mark_by_hand("s1", "two_roads", 0)
    assert totals() == ("35", "38", "0", "0")
