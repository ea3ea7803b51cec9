import json

import pytest

from grader.cli import main
from grader.workflow import check


@pytest.mark.slow
@pytest.mark.parametrize("obstacle", [check.why_not_confinable(), "this system is not Linux"])
def test_a_script_is_checked_with_or_without_confinement(
    classroom, tmp_path, monkeypatch, capsys, obstacle
):
    monkeypatch.setattr(check, "why_not_confinable", lambda: obstacle)
    monkeypatch.delattr("os.fork", raising=False)
    monkeypatch.chdir(tmp_path)
    answers = classroom.answers("s1")
    unweighted = answers["update_row_answer"].replace(" (size_a * ", " (row_a + row_b) / 2 # ")
    script = tmp_path / "mine.py"
    script.write_text(f"print(1)\n{unweighted}\n{answers['agglomerate_answer']}", "utf-8-sig")
    capsys.readouterr()

    assert main(["check", "linkage", "mine.py", "--json"]) == 0
    exercises = json.loads(capsys.readouterr().out)["exercises"]
    assert {e: (m["score"], m["max_score"], m["mistake"]) for e, m in exercises.items()} == {
        "distance_matrix": (0, 2, None),
        "cluster_distance": (0, 3, None),
        "update_row": (2, 3, "unweighted-row-average"),
        "agglomerate": (6, 9, "unweighted-row-average"),
        "new_linkage": (0, 3, None),
    }
    assert exercises["update_row"]["mistakes"] == ["unweighted-row-average"]
    assert "weight them by cluster size" in exercises["agglomerate"]["message"]
    assert "It calls your update_row" in exercises["agglomerate"]["message"]
    assert "It calls" not in exercises["update_row"]["message"]


def test_a_notebook_is_checked_but_its_pencil_answers_are_not(classroom, capsys):
    classroom.hand_in("s1")
    assert main(["check", "linkage", str(classroom.submitted("s1") / "linkage.ipynb")]) == 0
    said = capsys.readouterr().out
    assert "agglomerate: 9 / 9" in said
    assert "first_merge" not in said
    assert "Did not run" not in said


def test_another_assignments_notebook_is_named(classroom, capsys):
    classroom.hand_in("s1")
    assert main(["check", "ward", str(classroom.submitted("s1") / "linkage.ipynb")]) == 1
    assert "is the notebook for linkage" in capsys.readouterr().err
