"""Every chapter's deck, as a lecturer's browser and printer see it."""

import re
from io import BytesIO
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

from grader.site.slides import legibility

ROOT = Path(__file__).parents[2]
CHAPTERS = sorted(path.stem for path in (ROOT / "notebooks").glob("[0-9]*.ipynb"))
# The teaching plans promise that each deck takes this long.
SHORTEST, LONGEST = 30, 45


def test_every_numbered_chapter_has_a_deck():
    assert sorted(path.stem for path in (ROOT / "book" / "slides").glob("*.md")) == CHAPTERS


def test_the_plans_give_these_times_and_the_term_uses_each_deck_once():
    plans = (ROOT / "book" / "guides" / "teaching-plans.md").read_text(encoding="utf-8")
    assert f"takes {SHORTEST} to {LONGEST} minutes" in plans
    assert sorted(re.findall(r"slides/(.+?)\.html", plans.partition("## A term")[2])) == CHAPTERS


def built_deck(site, name):
    return BeautifulSoup((site / "slides" / f"{name}.html").read_bytes(), "html.parser")


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_deck_takes_one_lecture_and_is_listed(site, name):
    seconds = sum(int(slide["data-timing"]) for slide in built_deck(site, name).select("section"))
    assert SHORTEST <= seconds / 60 <= LONGEST
    assert f'href="{name}.html"' in (site / "slides" / "index.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", CHAPTERS)
def test_at_least_two_questions_name_the_mistake_behind_every_wrong_option(site, name):
    questions = built_deck(site, name).select(".question")
    assert len(questions) in (2, 3)
    unnamed = [
        [option.p.text for option in question.select(".wrong:not(:has(.mistake))")]
        for question in questions
    ]
    assert unnamed.count([]) >= 2, unnamed


@pytest.mark.parametrize("name", CHAPTERS)
def test_every_slide_fits_and_prints_on_one_page(page, name):
    slides = legibility.open_deck(page, f"slides/{name}.html")
    printed = PdfReader(BytesIO(page.pdf(prefer_css_page_size=True)))
    assert len(printed.pages) == slides
    assert legibility.faults(page) == []


@pytest.mark.parametrize("name", ["index", f"{CHAPTERS[1]}-notes"])
def test_the_index_and_the_notes_suit_a_phone_and_a_screen_reader(page, axe, name):
    page.goto(f"slides/{name}.html")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert axe(page) == []
