import re

import numpy as np
import pytest
from bs4 import BeautifulSoup
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from grader.assignments import NAMES
from grader.cli import main
from grader.errors import CourseError
from grader.workflow.exam import exam
from grader.workflow.init import init


def read(path):
    return BeautifulSoup(path.read_bytes(), "html.parser")


def texts(page, selector):
    return [element.text.strip() for element in page.select(selector)]


def test_four_versions_ask_the_same_things_with_other_numbers(classroom, monkeypatch, browser):
    monkeypatch.chdir(classroom.root)
    assert main(["exam", "--versions", "4", "--seed", "3"]) == 0
    [folder] = (classroom.root / "exams").iterdir()
    papers, keys = ([read(folder / f"{k}-{v}.html") for v in "ABCD"] for k in ("paper", "key"))
    assert len({tuple(texts(page, "h2")) for page in papers + keys}) == 1
    assert len(papers[0].select("section")) == 2 * len(NAMES)
    for versions in zip(*(key.select("section") for key in keys), strict=True):
        assert len({tuple(texts(section, ".line span")) for section in versions}) == 4
    for paper, key in zip(papers, keys, strict=True):
        assert texts(paper, "section pre") == texts(key, "section pre")
        assert not any(texts(paper, ".line span, .working, .slip"))
        assert all(texts(key, ".line span, .working"))

    page = browser.new_page(viewport={"width": 660, "height": 900})  # as wide as A4's text
    page.goto((folder / "paper-A.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= 660
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    page.close()


def test_the_key_answers_the_printed_question(classroom):
    folder = exam(classroom.course, 2, seed=1, only=["first_merge"])
    for version in "AB":
        question = read(folder / f"paper-{version}.html").pre.text
        rows = re.findall(r"^ *[A-E]((?: +\d+)+)$", question, re.MULTILINE)
        D = np.array([row.split() for row in rows], dtype=float)
        a, b, height, _ = linkage(squareform(D), "complete")[0]
        pair = "ABCDE"[int(a)] + "ABCDE"[int(b)]
        assert texts(read(folder / f"key-{version}.html"), ".line span") == [pair, f"{height:g}"]


@pytest.mark.slow
def test_a_paper_needs_the_courses_secret_as_well_as_the_seed(classroom, tmp_path):
    def question(course):
        return read(exam(course, 1, seed=1, only=["block"]) / "paper-A.html").pre.text

    assert question(classroom.course) == question(classroom.course) != question(init(tmp_path))


def test_what_cannot_be_set_is_refused(classroom):
    with pytest.raises(CourseError, match="at most 26"):
        exam(classroom.course, 27)
    with pytest.raises(CourseError, match="Choose from: linkage, first_merge"):
        exam(classroom.course, 1, only=["agglomerate"])
