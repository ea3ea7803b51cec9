"""The report, as an instructor sees it. All the students are synthetic."""

import json
from dataclasses import replace

import pytest

from grader.assignments.linkage import ASSIGNMENT
from grader.assignments.linkage.update_row import UNWEIGHTED_ROWS
from grader.demo.synthetic import filled_in, hand_in, partly_right_answers
from grader.errors import CourseError
from grader.workflow.release import release
from grader.workflow.report import report
from grader.workflow.roster import add_student, drop_students
from tests.grader.pages.similarity.classes import LINKAGE, renamed

SCRIPT = "</pre><script>window.ran = 1</script><svg onload='window.ran = 1'>"
WRITTEN = ASSIGNMENT.written
STUBS = {f"{e.id}_answer": "" for e in ASSIGNMENT.functions}
OWN_ASSIGNMENT = """
from grader.authoring import *


def tally(X):
    rows, columns = len(X), max(len(row) for row in X if row is not None)
    table = {(i, j): [X[i][j] ** 2, -X[i][j]] for i in range(rows) for j in range(columns)}
    order = sorted(table, key=lambda place: (table[place][0] % 7, -place[1], place[0] // 2))
    spare = [abs(a - b) / (1 + min(a, b)) for a, b in order[::2] if a != b and not a % 3]
    while spare and (spare[-1] > 2.5 or len(spare) > rows * columns):
        del spare[-1], order[0]
    # BEGIN SOLUTION
    return rows
    # END SOLUTION


any_rows = Behaviour("any", 2, lambda rng, n: ([[1]] * n,))
exercise = CodeExercise(tally, "Count the rows.", "assert tally([[1]]) == 1", [any_rows])
ASSIGNMENT = Assignment("own", "Our own", "", code=(exercise,))
"""


@pytest.fixture
def opened(browser):
    with browser.new_page(viewport={"width": 375, "height": 800}) as page:

        def opened(course, name="linkage"):
            page.goto(report(course, name).as_uri())
            page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
            return page

        yield opened


def words(page, selector):
    return " ".join(page.inner_text(selector).split())


def test_a_small_class_from_before_grading_to_the_last_mark(classroom, opened, axe):
    course, points = classroom.course, ASSIGNMENT.points
    assert "Nothing has been handed in" in words(opened(course), "#marks")

    add_student(course, "absent", name=f"Synthetic {SCRIPT}")
    original = LINKAGE["agglomerate"][2]
    classroom.hand_in("author", **STUBS | {"agglomerate_answer": f"{original}  # {SCRIPT}"})
    classroom.hand_in("copier", **STUBS | {"agglomerate_answer": renamed(original)})
    classroom.hand_in("dropped", **STUBS | {"agglomerate_answer": original})
    classroom.hand_in("blank", classroom.release.notebook)
    slipped = partly_right_answers(classroom.release, "slipped")
    classroom.hand_in("slipped", filled_in(classroom.release, slipped))
    classroom.hand_in_files("damaged", {"linkage.ipynb": b"{"})
    add_student(course, "dropped")
    drop_students(course, ["dropped"])
    page = opened(course)
    assert "Nobody has a total yet" in words(page, "#marks")
    assert page.locator("#attention dd").all_inner_texts() == ["Run: course grade linkage"]

    classroom.grade()
    marks = classroom.exported()
    page = opened(replace(course, book_url="https://example.edu/book/"))
    assert classroom.exported() == marks
    assert page.locator(".tiles b").all_inner_texts()[1:] == ["4", "1", "1", "3", "3"]
    assert "dropped" not in words(page, "main")
    assert f"blank 0%. Left {len(points)} of {len(points)} exercises" in words(page, "#attention")
    assert "damaged Not marked, because linkage.ipynb cannot be read" in words(page, "#attention")
    assert words(page, "tr:has-text('distance_matrix')").endswith("25% 1 3")
    assert "–" in words(page, f"tr:has-text('{WRITTEN.title}')")
    assert "An unweighted average of rows: 1 student In" in words(page, "#mistakes")
    link = page.locator(".mistake a").get_attribute("href")
    assert link == f"https://example.edu/book/{UNWEIGHTED_ROWS.section.path}"
    assert page.locator(".match > summary b").all_inner_texts() == [
        *("author", "copier"),
        *("slipped", "the model solution"),
    ]
    ours, theirs = page.locator(".pair").first.locator("pre").all()
    assert SCRIPT in ours.inner_text() and "# my idea" in theirs.inner_text()
    assert ours.locator("mark").count() == len(original.splitlines()) - 2  # not the given head

    assert SCRIPT in words(page, "#attention")
    assert page.locator("script, link, [src], [onload]").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.emulate_media(color_scheme="dark")
    assert axe(page) == []

    for student in ("author", "copier", "slipped"):
        classroom.mark_by_hand(student, WRITTEN.id, WRITTEN.points)
    for exercise, mark in classroom.grade()["slipped"].result.marks.items():
        if mark.mistake:
            classroom.mark_by_hand("slipped", exercise, points[exercise])
    page = opened(course)
    assert "75%" in words(page, f"tr:has-text('{WRITTEN.title}')")
    assert "recognised no mistake" in words(page, "#mistakes")


def test_code_that_was_released_is_nobodys_copy(classroom, opened):
    course = classroom.course
    (course.root / "assignments").mkdir()
    (course.root / "assignments/own.py").write_text(OWN_ASSIGNMENT)
    with pytest.raises(CourseError, match="course release own"):
        report(course, "own")
    notebook = json.dumps(release(course, "own", seed=1).notebook)
    for student in "ab":
        hand_in(
            course, "own", student, notebook.replace("raise NotImplementedError()", "return rows")
        )
    assert "None was found in 2 submissions" in words(opened(course, "own"), "#similar")
