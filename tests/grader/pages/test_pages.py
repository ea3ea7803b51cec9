"""Feedback and formgrader in a real browser. A student's text stays text."""

import json
import os
import re
import secrets
import subprocess
import time
from dataclasses import replace
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from grader.assignments import built_in
from grader.demo.synthetic import partly_right_answers
from grader.pages.comments import comment_html, with_maths_as_tex
from grader.pages.feedback import as_notebook
from grader.pages.render import page as filled_in
from grader.workflow.export import export

SCRIPT = "</pre></p><script>window.ran = 1</script><svg onload='window.ran = 1'>"
MARKDOWN = f"{SCRIPT}\n\n```\n\n[link](javascript:window.ran=1) $x$\n\n{SCRIPT}"


@pytest.fixture
def room(classroom):
    notebook = classroom.notebook(
        "s1",
        two_roads=MARKDOWN,
        update_row_answer=f"def update_row(*args):\n    raise ValueError({SCRIPT!r})",
        distance_matrix_answer=f"def distance_matrix(X):\n    return {SCRIPT!r}\n{SCRIPT!r} + 1",
    )
    output = {"output_type": "display_data", "data": {"text/html": SCRIPT}, "metadata": {}}
    notebook["cells"] += [
        {"cell_type": "code", "source": "1", "metadata": {}, "outputs": [output]},
        {"cell_type": "raw", "source": SCRIPT, "metadata": {"raw_mimetype": "text/html"}},
    ]
    classroom.hand_in("s1", notebook)
    classroom.grade()
    return classroom


@pytest.fixture
def page(browser):
    """A page that reaches only files and this computer."""
    with browser.new_context() as context:
        context.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), lambda route: route.abort())
        yield context.new_page()


def assert_only_text(page):
    assert "<script>window.ran = 1</script>" in page.inner_text("body")
    assert page.evaluate("window.ran") is None
    assert page.locator("svg[onload], a[href^='javascript:window']").count() == 0


def test_our_feedback_page(room, page):
    page.set_viewport_size({"width": 375, "height": 800})
    page.goto(room.feedback("s1").as_uri())
    assert page.inner_text(".total") == "21 / 35"
    assert page.inner_text("#cluster_distance .score").strip() == "3 / 3"
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert_only_text(page)


@pytest.fixture(scope="module")
def feedback(new_classroom):
    """The page of a student whose `matrix_update` and `update_row` are wrong, after changes."""
    room = new_classroom()
    room.hand_in("s1", **partly_right_answers(room.release, "s1"))
    graded = room.grade()["s1"]

    def feedback(exercise="block", worth=None, on_the_whole="", **changes):
        entries = graded.entries | {exercise: replace(graded.entries[exercise], **changes)}
        points = graded.points | ({} if worth is None else {exercise: worth})
        standing = replace(graded, entries=entries, points=points, comment=on_the_whole)
        values = {"assignment": built_in("linkage"), "standing": standing, "book_url": ""}
        return filled_in("feedback.html", **values)

    return feedback


@pytest.mark.parametrize(
    ("exercise", "changes", "says", "never_says"),
    [
        ("matrix_update", {}, "0 / 2 For the distance from ABCD to EF, you gave", "instructor"),
        ("matrix_update", {"manual": 2}, "2 / 2 Your instructor gave this mark.", "you gave"),
        ("matrix_update", {"auto": 2}, "2 / 2 Your instructor gave this mark.", "you gave"),
        ("matrix_update", {"manual": 1}, "the automatic mark was 0, for these", "Right"),
        ("matrix_update", {"extra": 2}, "0 / 2 + 2 Your instructor added 2 points", "2 / 2"),
        ("matrix_update", {"worth": 0}, "does not count", "0 / 0"),
        ("block", {"manual": 1}, "1 / 3 Your instructor gave this mark.", "Right"),
        ("block", {"extra": -1}, "3 / 3 − 1 Your instructor took off 1 point,", "2 / 3"),
        ("block", {"worth": 6, "auto": 6}, "6 / 6 Right.", "instructor"),
        ("two_roads", {}, "not marked yet", "instructor"),
    ],
)
def test_the_words_beside_a_mark_agree_with_it(feedback, exercise, changes, says, never_says):
    section = BeautifulSoup(feedback(exercise, **changes), "html.parser").find(id=exercise)
    text = " ".join(section.get_text(" ").split())
    assert says in text and never_says not in text


def test_tables_and_comments_are_drawn_on_a_phone_and_pass_axe(feedback, page, axe):
    long_sum = "$$" + " + ".join(["x_i^2"] * 30) + "$$"
    comment = r"**Good**, but $\frac{1}{2} < h$." + f"\n\n{long_sum}"
    page.set_viewport_size({"width": 375, "height": 800})
    page.set_content(feedback(comment=comment, on_the_whole="See *me*."))
    assert page.inner_text("#block strong") == "Good"
    top, bottom = (part.bounding_box() for part in page.locator("#block mfrac > *").all())
    assert top["y"] < bottom["y"]
    assert page.inner_text(".summary em") == "me"
    assert page.inner_text("#matrix_update caption") == "Distances between the clusters"
    assert page.locator("#matrix_update tbody td").count() == 16
    assert page.locator("#matrix_update pre, #update_row table").count() == 0
    assert page.inner_text("#update_row pre").count("update_row(") >= 1
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert axe(page) == []


@pytest.mark.parametrize(
    "comment",
    [
        MARKDOWN,
        rf"$\text{{{SCRIPT}}}$",
        r"$\text{&lt;script&gt;}$ $\mbox{<img src=x>}$ $\operatorname{<img>}$",
        r'$\href{javascript:window.ran=1}{x}$ $\style{position:fixed}{x}$ $\color{" onclick="x}y$',
        r"$\frac{<img src=x>$ $\left($",
        "![a picture](x) <a href=x>a link</a>\n\n$$x$$ (<img src=x>)",
    ],
)
def test_a_comment_cannot_put_html_on_the_page(comment):
    html = comment_html(comment)
    for version in (html, with_maths_as_tex(html)):
        for tag in BeautifulSoup(version, "html.parser").find_all():
            assert tag.name in {"p", "pre", "code", "span", "div", "br", "a"} or tag.name[0] == "m"
            assert not {"style", "src", "onclick", "onload"} & set(tag.attrs)
            assert "javascript" not in tag.get("href", "")


def test_prices_are_not_maths():
    assert comment_html("$5 or $10") == "<p>$5 or $10</p>\n"


def test_in_a_notebook_the_maths_is_left_for_jupyter_to_typeset(feedback):
    [cell] = json.loads(as_notebook(feedback(comment=r"$\frac12 < x$")))["cells"]
    shown = cell["outputs"][0]["data"]["text/html"]
    assert r"$\frac12 &lt; x$" in shown and "<math" not in shown and "<table" in shown


def test_nbgraders_feedback_page(room, page, run):
    run("nbgrader", "generate_feedback", "linkage", "--force", cwd=room.root)
    page.goto(room.feedback("s1").as_uri())
    assert_only_text(page)


@pytest.fixture
def jupyter(room, installed, tmp_path):
    """The address and token of a Jupyter server in the course folder."""
    token, log = secrets.token_hex(), tmp_path / "server.log"
    command = [installed("jupyter-lab"), "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    private = {"JUPYTER_TOKEN": token, "JUPYTER_RUNTIME_DIR": str(tmp_path)}
    with log.open("w") as output:
        server = subprocess.Popen(command, cwd=room.root, env=os.environ | private, stderr=output)
    try:
        while not (address := re.search(r"http://127\.0\.0\.1:\d+", log.read_text())):
            assert server.poll() is None, log.read_text()
            time.sleep(0.1)
        yield address[0], token
    finally:
        server.kill()
        server.wait()


def test_written_answers_are_marked_in_formgrader_with_the_rubric_at_hand(room, page, jupyter):
    address, token = jupyter
    room.hand_in("s2")
    before = room.grade()
    page.set_extra_http_headers({"Authorization": f"token {token}"})
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto(f"{address}/formgrader/gradebook/linkage/linkage/")
    page.get_by_role("link", name="Submission #1").click()
    for answer_number in (1, 2):
        page.get_by_text(f"Submission {answer_number} / 2").wait_for(state="attached")
        page.wait_for_load_state("networkidle")
        is_hostile = "(A synthetic answer.)" not in page.inner_text("body")
        if is_hostile:
            assert_only_text(page)
        mark = page.locator("input#two_roads")
        mark.evaluate("box => box.scrollIntoView({block: 'center'})")
        rubric = page.locator("p:has-text('for one point each') + ol")
        answer = page.locator("pre[style*=pre-wrap]")
        for part in (rubric, mark, answer):
            expect(part).to_be_in_viewport(ratio=1)
        comment = page.locator("textarea#two_roads-comment")
        for box, text in [(mark, "2" if is_hostile else "0.5"), (comment, "Say <why>.")]:
            with page.expect_response(lambda response: response.request.method == "PUT"):
                box.fill(text)
                box.blur()
        if answer_number == 1:
            page.locator("li.next a").first.click()

    rows = room.exported()
    for student, given in [("s1", 2), ("s2", 0.5)]:
        assert float(rows[student]["score"]) == before[student].score + given
        assert float(rows[student]["max_score"]) == sum(before[student].points.values())
    export(room.course, "linkage", to="feedback")
    with ZipFile(room.root / "exports/linkage-feedback.zip") as packed:
        assert "Say &lt;why&gt;." in packed.read("s2.html").decode()


def test_formgraders_autograde_button_uses_our_judge(confinement, room, page, jupyter):
    address, token = jupyter
    room.hand_in("s2", agglomerate_answer="from lecture_lib import agglomerate")
    reply = page.request.post(
        f"{address}/formgrader/api/submission/linkage/s2/autograde",
        headers={"Authorization": f"token {token}"},
        timeout=120_000,
    )
    assert reply.json()["success"], reply.text()
    row = room.exported()["s2"]
    assert (row["status"], row["score"]) == ("graded", "26")
