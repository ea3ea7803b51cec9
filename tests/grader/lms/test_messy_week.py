"""`collect`, `grade`, `report` and `export` give a messy class of 100 no wrong mark."""

import json
import sys

import pytest

from tests.grader.lms.messy_class import KIND_OF, MISSING
from tests.grader.lms.systems import Canvas, Moodle, write_zip

TOTAL, WRITTEN = 38, 3
IN_THIS_PYTHON = ["a newer Python"] if sys.version_info >= (3, 12) else []


def downloaded(desk, system):
    files = {}
    for person, kind in KIND_OF.items():
        if kind is not MISSING:
            notebook = desk.notebook(person.number, "linkage", kind.blank, **kind.cells)
            for filename, content in (
                kind.beside | {kind.filename: kind.content(notebook)}
            ).items():
                system.submit(person, content, filename=filename)
                files |= system.files()
    return write_zip(system.path(".zip"), files)


@pytest.mark.slow
@pytest.mark.parametrize("lms", [Canvas, Moodle])
def test_every_mark_is_right_or_waits_with_its_cause(desk, tmp_path, confinement, lms):
    system, to = lms(tmp_path, list(KIND_OF), maximum=TOTAL), lms.__name__.lower()
    ids = {person: person.login if lms is Canvas else person.number for person in KIND_OF}
    held = {p for p, kind in KIND_OF.items() if kind.held and kind.name not in IN_THIS_PYTHON}
    final = {p for p, kind in KIND_OF.items() if p not in held and kind is not MISSING}
    settings = json.loads((desk.root / "course.json").read_text())
    settings["limits"]["seconds"] = 1
    (desk.root / "course.json").write_text(json.dumps(settings))

    desk("init . --roster", system.class_list())
    download = downloaded(desk, system)
    desk(
        "collect linkage", download, *(["--worksheet", system.worksheet()] if lms is Moodle else [])
    )
    desk("grade linkage --strict", code=3)
    rows = desk.rows("linkage")
    assert len(rows) == 100
    waiting = {student for student, row in rows.items() if row["status"] == "needs_attention"}
    assert waiting == {ids[person] for person in held}, {s: rows[s]["note"] for s in waiting}
    for person in held:
        assert KIND_OF[person].held in rows[ids[person]]["note"]

    desk.mark({ids[p]: WRITTEN for p in final if rows[ids[p]]["unmarked"] != "0"}, "linkage")
    desk("report linkage")
    desk(f"export linkage --to {to}")
    uploaded = system.marks(desk.root / f"exports/linkage-{to}.csv")
    assert uploaded == pytest.approx({person: TOTAL - KIND_OF[person].lost for person in final})
    assert set(system.feedback(desk.root / f"exports/linkage-{to}-feedback.zip")) == final
