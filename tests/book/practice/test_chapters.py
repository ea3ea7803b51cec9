"""The chapters' links to the practice page, and their scratch pads."""

import json

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from grader.cli import main
from grader.site import build
from grader.site.practice.extension import LINKED_LATER
from tests.book.practice.serving import served


def test_each_problem_is_linked_once_from_its_section(site):
    topics = json.loads((site / "practice/contents.json").read_bytes())["topics"]
    links = {}
    for path in (site / "notebooks").glob("*.html"):
        article = BeautifulSoup(path.read_bytes(), "html.parser").article
        assert len(article.select("iframe.scratch-pad:not([src])")) == 1, path.name
        for link in article.select(".practice-box a"):
            links.setdefault(link["href"].partition("#")[2], []).append((path.name, link))

    for item in (item for topic in topics for item in topic["items"]):
        [(name, link)] = links[item["key"]]
        if item["section"]:
            later = LINKED_LATER.get(item["key"])
            page, _, label = (later.path if later else item["section"]["path"]).partition("#")
            section = link.find_parent("section")
            ids = {section["id"], *(span.get("id") for span in section("span", recursive=False))}
            assert page == f"notebooks/{name}"
            assert (label or "exercises") in ids, item["key"]


def test_a_chapter_downloads_python_only_when_its_scratch_pad_is_run(site, open_page):
    with served(site) as server:
        page = open_page(server, "notebooks/02-merging-by-hand.html")
        assert [path for path in server.requests if "/practice/" in path] == []
        page.get_by_text("Scratch pad:").click()
        pad = page.frame_locator("iframe.scratch-pad")
        pad.locator(".cm-content").wait_for()
        assert [path for path in server.requests if "pyodide" in path] == []
        pad.get_by_role("button", name="Run").click()
        expect(pad.locator(".result")).to_contain_text("[0 0 1 1 1]", timeout=120_000)
        assert page.evaluate("document.documentElement.scrollWidth") <= 375


@pytest.mark.slow
def test_course_book_can_leave_the_functions_out(practice_site, tmp_path, monkeypatch):
    sources, out = tmp_path / "sources", tmp_path / "site"
    chapter = "notebooks/02-merging-by-hand"
    (sources / "notebooks").mkdir(parents=True)
    (sources / f"{chapter}.md").write_text("# Merging\n\n## Exercises\n\nOne.")
    (sources / "_toc.yml").write_text(f"format: jb-book\nroot: {chapter}")
    config = "sphinx: {extra_extensions: [grader.site.practice.extension]}"
    (sources / "_config.yml").write_text(config)
    monkeypatch.setattr(build, "_sources", lambda scratch: sources)

    assert main(["book", "--out", str(out), "--no-function-practice", "--no-pdf"]) == 0
    for name in (f"{chapter}.html", "practice/index.html", "practice/contents.json"):
        text = (out / name).read_text(encoding="utf-8")
        assert "pencil/first_merge" in text
        assert "function/" not in text
