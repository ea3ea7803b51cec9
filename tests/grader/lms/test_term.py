"""A synthetic class of 60 goes through a term in each system, and every mark is as expected."""

import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from grader.assignments import built_in
from tests.grader.lms.systems import ZONE, Canvas, Gradescope, Moodle, people

# The end of 9 March in New York, the day after the clocks went forward.
DUE = datetime(2026, 3, 10, 3, 59, 59, tzinfo=UTC)
HOUR = timedelta(hours=1)
*CLASS, NEWCOMER, STRANGER = people(62)
CLASS[31] = replace(CLASS[31], first=CLASS[30].first, last=CLASS[30].last)
MISSING, AGAIN, MISNAMED = CLASS[0:3], CLASS[3:7], CLASS[7:10]
HOURS_LATE = {CLASS[6]: 2, CLASS[10]: 0.25, CLASS[11]: 25, CLASS[12]: 300, CLASS[13]: 30}
EXTENDED, DAMAGED, BORROWER, UNMARKED, LEAVER = CLASS[13:18]


@pytest.mark.slow
@pytest.mark.parametrize("kind", [Canvas, Moodle, Gradescope])
def test_a_term(desk, tmp_path, kind):
    def id_of(person):
        return person.login if kind is Canvas else person.number

    def collect(system, download):
        options = ["--worksheet", download[1]] if kind is Moodle else []
        options += ["--on-time"] if kind is Canvas else []  # Canvas has the same due date
        return desk(f"collect {system.title}", download[0], *options)

    def downloaded(system):
        return system.download(), system.worksheet() if kind is Moodle else None

    def check_upload(system, expected, total, *options):
        name = system.title
        if kind is Gradescope:
            rows = desk.rows(name, " ".join(options)).items()
            final = {s: float(r["score"]) for s, r in rows if r["score"] and r["unmarked"] == "0"}
            assert final == pytest.approx({id_of(p): m for p, m in expected.items()}, abs=0.0051)
            return
        to = kind.__name__.lower()
        desk(f"export {name} --to {to}", *options)
        scaled = {person: mark / total * system.maximum for person, mark in expected.items()}
        uploaded = system.marks(desk.root / f"exports/{name}-{to}.csv")
        assert uploaded == pytest.approx(scaled, abs=0.0051)
        pages = system.feedback(desk.root / f"exports/{name}-{to}-feedback.zip")
        assert set(pages) == set(expected) & set(system.work)
        for person, page in pages.items():
            assert f"<b>{id_of(person)}</b>" in page
            assert f">{round(expected[person], 2):g} / {total:g}<" in page

    # The first assignment. Each student leaves another set of pencil problems blank.
    linkage, system = built_in("linkage"), kind(tmp_path, CLASS, "linkage", DUE)
    total, written = sum(linkage.points.values()), linkage.written
    desk("init . --roster", system.class_list())
    desk(f"due linkage 2026-03-09 --zone {ZONE} --penalty 10")
    desk(f"due linkage 2026-03-10 --student {id_of(EXTENDED)}")
    functions = [function.id for function in linkage.functions]
    expected = {}
    for p in AGAIN:
        system.submit(p, desk.notebook(id_of(p), "linkage", linkage.points), DUE - 50 * HOUR)
    oldest = downloaded(system)
    for p in AGAIN:
        system.submit(p, desk.notebook(id_of(p), "linkage", functions), DUE - 40 * HOUR)
    earlier = downloaded(system)
    for p in [*CLASS[3:], STRANGER]:
        blank = [problem.id for bit, problem in enumerate(linkage.pencil) if p.n >> bit & 1]
        blank += functions if p.n % 4 else []
        typed = [id_of(p), p.number, p.login.upper() if kind is Canvas else p.email][p.n % 3]
        text = json.dumps(
            desk.notebook(id_of(CLASS[20]) if p == BORROWER else typed, "linkage", blank)
        )
        filename = ["Copy of linkage (1).ipynb", "hw_1_2_final.ipynb", "linkage.ipynb.txt"][p.n % 3]
        time = DUE + HOURS_LATE.get(p, -0.25) * HOUR
        system.submit(
            p, text[:999] if p == DAMAGED else text, time, filename if p in MISNAMED else None
        )
        days = {2: 1, 0.25: 1, 25: 2, 300: 13, 30: 1}.get(HOURS_LATE.get(p), 0)
        lost = sum(linkage.points[exercise] for exercise in blank) + written.points - p.n % 4
        expected[p] = max(0, total - lost - days * total / 10)
    latest = downloaded(system)

    collect(system, earlier)
    desk("grade linkage")
    said = collect(system, latest)
    assert "New: 53. Handed in again: 4." in said
    assert "Not matched: 1." in said
    assert "Older than the attempt in use" in collect(system, oldest)
    assert len(list(desk.root.glob(f"attempts/linkage/{id_of(AGAIN[0])}/*/*"))) == 3
    desk("grade linkage")
    if kind is Canvas:
        rows = desk.rows("linkage")
        assert {s for s in rows if "but not when" in rows[s]["note"]} == set(map(id_of, HOURS_LATE))
        for p in HOURS_LATE:
            desk(f"due linkage --student {id_of(p)} --handed-in", system.work[p][2].isoformat())
        desk("grade linkage")
    for p in (STRANGER, DAMAGED, BORROWER, UNMARKED):
        del expected[p]
    desk.mark({id_of(p): p.n % 4 for p in expected}, "linkage")
    before = desk.snapshot()
    collect(system, latest)
    assert desk.snapshot() == before
    check_upload(system, expected, total)
    rows = desk.rows("linkage")
    assert {s: row["status"] for s, row in rows.items() if row["status"] != "graded"} == {
        **{id_of(p): "missing" for p in MISSING},
        **{id_of(p): "needs_attention" for p in (DAMAGED, BORROWER)},
    }

    # A later assignment, after one student has left and another has come.
    class_ = [*(p for p in CLASS if p != LEAVER), NEWCOMER]
    later = kind(tmp_path, class_, "warmup", maximum=10)
    assert "New: 1." in desk("roster", later.class_list())
    desk("roster --drop", id_of(LEAVER))
    scores = dict.fromkeys(class_, 0)
    for p in class_[2::3]:
        later.submit(p, desk.notebook(p.number, blank=["why", "own"][: 1 + p.n % 2]))
        scores[p] = 8 - 3 * (p.n % 2)
    collect(later, downloaded(later))
    desk("grade warmup")
    check_upload(later, scores, 10, "--zero-missing")
    assert (
        desk.rows("linkage").items()
        >= {s: r for s, r in rows.items() if s != id_of(LEAVER)}.items()
    )
    assert (desk.root / f"submitted/{id_of(LEAVER)}/linkage/linkage.ipynb").exists()
    desk("roster --add", id_of(LEAVER))
    assert desk.rows("linkage")[id_of(LEAVER)] == rows[id_of(LEAVER)]
