"""Building and serving, tried on a book of one page."""

import json
import re
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import nbformat
import pytest

from grader.errors import CourseError
from grader.site import build as book
from grader.site.folders import write_files
from grader.site.publish import MANIFEST


def write_page(checkout, code):
    cells = [nbformat.v4.new_markdown_cell("# Page"), nbformat.v4.new_code_cell(code)]
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=metadata), checkout / "p.ipynb")


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    folder = tmp_path / "checkout"
    folder.mkdir()
    (folder / "_config.yml").write_text("execute: {execute_notebooks: inline, show_tb: true}")
    (folder / "_toc.yml").write_text("{format: jb-book, root: p}")
    write_page(folder, "import sys; print(sys.prefix)")
    monkeypatch.setattr(book, "CHECKOUT", folder)
    monkeypatch.setattr(book, "SITE", folder / "_build" / "html")
    monkeypatch.setattr(book, "chromium", lambda: None)
    monkeypatch.chdir(tmp_path)
    return folder


@pytest.fixture
def pages(checkout, monkeypatch):
    """The names of the pages that the next build makes, without running Jupyter Book."""
    names = ["index.html"]

    def site_files(sources, memo, settings, notify):
        write_files(memo.scratch, dict.fromkeys(names, b"built"))
        return {name: memo.scratch / name for name in names}

    monkeypatch.setattr(book, "_site_files", site_files)
    return names


@pytest.mark.slow
def test_this_python_runs_the_pages_quietly(checkout, tmp_path, monkeypatch, capfd):
    other = tmp_path / "jupyter" / "kernels" / "python3"
    other.mkdir(parents=True)
    spec = {"argv": ["no-such-python"], "display_name": "Other", "language": "python"}
    (other / "kernel.json").write_text(json.dumps(spec))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "jupyter"))

    index = book.build()
    assert index == checkout / "_build" / "html" / "index.html"
    assert index.is_file()
    assert sys.prefix in (index.parent / "p.html").read_text(encoding="utf-8")
    assert capfd.readouterr() == ("", "")


@pytest.mark.slow
def test_a_warning_fails_the_build_and_keeps_the_earlier_site(checkout, tmp_path):
    (checkout / "p.ipynb").unlink()
    (checkout / "p.md").write_text("# Page\n\n{ref}`no-such-label`")
    site = tmp_path / "site"
    site.mkdir()
    (site / MANIFEST).write_text("index.html")
    (site / "index.html").write_text("earlier")
    with pytest.raises(CourseError, match="no-such-label"):
        book.build(site)
    assert (site / "index.html").read_text() == "earlier"


@pytest.mark.slow
def test_a_failing_cell_is_reported_with_its_error(checkout):
    write_page(checkout, "1 / 0")
    with pytest.raises(CourseError, match="ZeroDivisionError"):
        book.build()


def test_a_rebuild_removes_its_own_files_and_no_others(pages, tmp_path):
    site = tmp_path / "site"
    pages.append("gone/old.html")
    book.build(site)
    (site / "notes.txt").write_text("mine")
    pages.remove("gone/old.html")
    book.build(site)
    assert {path.name for path in site.iterdir()} == {MANIFEST, "index.html", "notes.txt"}

    pages.append("notes.txt")
    with pytest.raises(CourseError, match="would overwrite"):
        book.build(site)
    assert (site / "notes.txt").read_text() == "mine"


def test_somebody_elses_folder_or_file_is_refused(pages, tmp_path):
    thesis = tmp_path / "thesis.txt"
    thesis.write_text("mine")
    with pytest.raises(CourseError, match="not from an earlier build"):
        book.build(tmp_path)
    with pytest.raises(CourseError, match="Cannot write"):
        book.build(thesis)
    assert thesis.read_text() == "mine"


def test_without_jupyter_book_the_error_names_the_extra(checkout, monkeypatch):
    monkeypatch.setitem(sys.modules, "jupyter_book", None)
    with pytest.raises(CourseError, match=r"\[book\]"):
        book.build()


def test_the_site_is_served_on_loopback(tmp_path):
    (tmp_path / "index.html").write_text("the book")
    code = "import pathlib, grader.site.build as s; s.serve_site(pathlib.Path(), print)"
    command = [sys.executable, "-u", "-c", code]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
            with build_opener(ProxyHandler({})).open(address) as response:
                assert response.read() == b"the book"
        finally:
            server.terminate()


def test_an_unbuilt_site_is_not_served(tmp_path):
    with pytest.raises(CourseError, match="Build it first"):
        book.serve_site(tmp_path, print)
