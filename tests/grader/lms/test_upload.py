"""Every student and download here is synthetic."""

import json
import zipfile

import nbformat
import pytest

from grader.nbgrader_side.api import open_gradebook
from tests.grader.lms.systems import Canvas, Moodle, people, read_csv, write_csv
from tests.grader.lms.test_class_list import GERMAN

CLASS = MARKED, UNMARKED, MISSING = [people(60)[n] for n in (42, 1, 2)]


def graded(desk, system):
    desk("roster", system.class_list())
    for person in (MARKED, UNMARKED):
        system.submit(person, desk.notebook(person.number))
    desk("collect warmup", system.download())
    desk("grade warmup")
    return system


def test_only_final_marks_go_to_canvas_unless_asked(desk, tmp_path):
    canvas, out = graded(desk, Canvas(tmp_path, CLASS, "warmup", maximum=25)), tmp_path / "up.csv"
    assert "--zero-unmarked" in desk("export warmup --to canvas --out", out, code=1)
    assert not out.exists()
    desk.mark({MARKED.login: 1})
    said = desk("export warmup --strict --to canvas --out", out, code=3)
    assert f"Unmarked: {UNMARKED.login}" in said
    assert "scaled from 10 points to the system's 25" in said
    assert "Homework: Warmup (77)" in said
    assert canvas.marks(out) == {MARKED: 22.5}
    assert read_csv(out)[2][0] == "'=Cell, Zoë"
    with zipfile.ZipFile(tmp_path / "up-feedback.zip") as packed:
        [name] = packed.namelist()
        nbformat.validate(json.loads(packed.read(name)))

    desk("export warmup --to canvas --zero-unmarked --zero-missing --out", out)
    assert canvas.marks(out) == {MARKED: 22.5, UNMARKED: 20, MISSING: 0}
    canvas.maximum = 5
    gradebook = canvas.class_list(excused=[MISSING])
    desk("export warmup --to canvas --zero-missing --out", out, "--gradebook", gradebook)
    assert canvas.marks(out) == {MARKED: 4.5}


def test_canvas_takes_the_feedback_whatever_the_file_was_called(desk, tmp_path):
    names = ["linkage.ipynb", "my_linkage-2.ipynb", "1_2_link.IPYNB", "LATE_link.ipynb.txt"]
    canvas = Canvas(tmp_path, people(len(names) + 1), "warmup")
    desk("roster", canvas.class_list())
    for person, name in zip(canvas.class_, [*names, "no notebook.json"], strict=True):
        canvas.submit(person, desk.notebook(person.login), filename=name)
    assert not any(map(canvas.addressee, list(canvas.files())[:-1]))
    desk("collect warmup", canvas.download())
    desk("grade warmup")
    said = desk("export warmup --to canvas --zero-unmarked")
    pages = canvas.feedback(desk.root / "exports/warmup-canvas-feedback.zip")
    assert [p for p in pages if f"<b>{p.login}</b>" in pages[p]] == canvas.class_[:-1]
    assert "Return by hand from feedback/: syn4" in said


def test_a_long_list_of_missing_students_is_cut_short_and_comes_first(desk, tmp_path):
    canvas = Canvas(tmp_path, people(60), "warmup")
    desk("roster", canvas.class_list())
    canvas.submit(MARKED, "not a notebook")
    said = desk("collect warmup", canvas.download())
    desk("grade warmup")
    said += desk("export warmup --to csv")
    assert said.count("and 49 more (for all: course export warmup --to csv)") == 2
    assert said.rindex("49 more") < said.index("cannot be read")
    assert [row["status"] for row in desk.rows().values()].count("missing") == 59


def test_the_column_in_canvas_is_not_guessed(desk, tmp_path):
    canvas = graded(desk, Canvas(tmp_path, CLASS, "warmup"))
    export = "export warmup --to canvas --zero-unmarked --gradebook"
    header, *rows = read_csv(canvas.class_list())
    for titles, cause in [
        (["Quiz (76)", "Week 1 (77)"], "--column"),
        (["Warmup quiz (76)", "Week 1 (77)"], "Choose one"),
        (["Warmup quiz (76)", "Warmup notebook (77)"], "Choose one"),
    ]:
        gradebook = write_csv(tmp_path / "g.csv", [[*header[:5], *titles, header[7]], *rows])
        assert cause in desk(export, gradebook, code=1)
    desk(export, gradebook, "--column", "warmup notebook")
    assert canvas.marks(desk.root / "exports/warmup-canvas.csv") == {MARKED: 80, UNMARKED: 80}


def test_a_translated_worksheet_is_filled_in(desk, tmp_path):
    moodle = graded(desk, Moodle(tmp_path, CLASS, "warmup", maximum=15))
    desk.mark({MARKED.number: 2})
    with open_gradebook(desk.course) as gradebook:
        gradebook.find_grade("why", "warmup", "warmup", MARKED.number).extra_credit = 1
        gradebook.db.commit()
    assert "--worksheet" in desk("export warmup --to moodle", code=1)
    worksheet = moodle.worksheet(GERMAN, "Teilnehmer/in", ",")
    assert "extra credit" in desk("export warmup --to moodle --zero-missing --worksheet", worksheet)
    expected = [row[:-1] for row in read_csv(worksheet)]  # without the comments
    expected[1][4], expected[3][4] = "15", "0"
    assert read_csv(desk.root / "exports/warmup-moodle.csv") == expected


@pytest.mark.parametrize("heading", ["Scale", "Something else"])
def test_a_worksheet_without_points_is_refused(desk, tmp_path, heading):
    moodle = graded(desk, Moodle(tmp_path, CLASS, "warmup"))
    worksheet = moodle.worksheet(Moodle.HEADER.replace("Maximum Grade", heading))
    said = desk("export warmup --to moodle --zero-unmarked --worksheet", worksheet, code=1)
    assert "grade type" in said


@pytest.mark.slow
def test_nbgraders_export_is_as_safe(desk, tmp_path, run):
    graded(desk, Canvas(tmp_path, CLASS, "warmup"))
    desk.mark({MARKED.login: 1})
    desk("roster --add '=1+1' --name 'Sample, Two'")
    desk("roster --add gone --drop gone")
    run("nbgrader", "export", "--assignment=warmup", cwd=desk.root)
    header, *rows = read_csv(desk.root / "grades.csv")
    places = [header.index(name) for name in ("student_id", "last_name", "score", "max_score")]
    assert [[row[place] for place in places] for row in rows] == [
        ["'=1+1", "Two", "", "10"],
        [UNMARKED.login, "Sample", "", "10"],
        [MISSING.login, "Sample", "", "10"],
        [MARKED.login, "'=Cell", "9", "10"],
    ]
