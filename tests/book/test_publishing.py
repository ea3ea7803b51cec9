"""What follows from the repository setting, tried on a book of two pages."""

import os
import shutil
import subprocess
from pathlib import Path

import nbformat
import pytest
import yaml
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from grader.errors import CourseError
from grader.site import build as book
from grader.site.repository import BRANCH, Repository, site_address

ROOT = Path(__file__).parents[2]


@pytest.fixture
def small_book(tmp_path, monkeypatch):
    def write(url, text):
        source = tmp_path / "source"
        shutil.copytree(ROOT / "book" / "static", source / "book" / "static")
        config = yaml.safe_load((ROOT / "_config.yml").read_text(encoding="utf-8"))
        config["repository"]["url"] = url
        (source / "_config.yml").write_text(yaml.dump(config))
        toc = "{format: jb-book, root: book/welcome, chapters: [{file: notebooks/one}]}"
        (source / "_toc.yml").write_text(toc)
        (source / "book" / "welcome.md").write_text("# Welcome\n\n(part)=\n## A part")
        (source / "notebooks").mkdir()
        code = "x = 6 * 7\nprint('in two', end='', flush=True)\nprint(' pieces')"
        cells = [new_markdown_cell("# One"), new_code_cell(code), new_markdown_cell(text)]
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        nbformat.write(new_notebook(cells=cells, metadata=kernel), source / "notebooks/one.ipynb")
        monkeypatch.setattr(book, "CHECKOUT", source)
        return tmp_path / "site"

    monkeypatch.setenv("PATH", "")  # so there is no Chromium
    monkeypatch.delenv("CHROMIUM", raising=False)
    return write


@pytest.mark.slow
def test_colab_links_and_installing_follow_from_the_repository(small_book):
    site = small_book("https://github.com/Owner/course.git", "{eval}`x`, as {ref}`part` says.")
    said = []
    book.build(site, said.append)
    assert "[1/1] notebooks/one" in said
    page = (site / "notebooks" / "one.html").read_text(encoding="utf-8")
    colab = "https://colab.research.google.com/github/Owner/course/blob/colab-notebooks"
    assert f'href="{colab}/downloads/one.ipynb"' in page
    assert book.PDF not in page
    assert "in two pieces" in page
    cells = nbformat.read(site / "downloads" / "one.ipynb", 4).cells
    address = cells[0].source.rpartition("%pip install --quiet ")[2]
    assert (site / address.removeprefix("https://owner.github.io/course/")).is_file()
    link = "[A part](https://owner.github.io/course/book/welcome.html#part)"
    assert cells[-1].source == f"42, as {link} says."


@pytest.mark.slow
def test_a_directive_with_no_plain_form_fails_the_build(small_book):
    with pytest.raises(CourseError, match="no plain form for {epigraph}"):
        book.build(small_book("", "```{epigraph}\nWords\n```"))


@pytest.mark.parametrize(
    ("url", "published"),
    [
        ("https://github.com/a-b/c.d/", "https://a-b.github.io/c.d/"),
        ("git@github.com:A/c.git", "https://a.github.io/c/"),
        ("https://github.com/A/a.github.io", "https://a.github.io/"),
    ],
)
def test_the_sites_address(url, published):
    assert Repository.at(url).site == published


@pytest.mark.parametrize("url", ["https://example.org/a/b", "https://github.com/a/b; ls", "a/b"])
def test_another_address_is_refused(url):
    with pytest.raises(CourseError, match="OWNER/NAME"):
        Repository.at(url)


def test_a_site_that_is_elsewhere_gives_its_own_address():
    assert site_address("https://a.edu/~b", "https://github.com/a/b") == "https://a.edu/~b/"
    assert site_address("", "") == ""
    with pytest.raises(CourseError, match="baseurl"):
        site_address("https://a.edu/two words", "")


def test_the_workflow_publishes_to_the_branch_that_colab_reads(tmp_path):
    workflow = yaml.safe_load((ROOT / ".github/workflows/pages.yml").read_text(encoding="utf-8"))
    remote = tmp_path / "remote.git"
    subprocess.run(["git", "init", "--quiet", "--bare", remote], check=True)
    download, publish = workflow["jobs"]["colab"]["steps"]
    runner = tmp_path / "runner"
    (runner / download["with"]["path"]).mkdir(parents=True)
    (runner / download["with"]["path"] / "one.ipynb").touch()
    settings = os.environ | {"REMOTE": str(remote), "GITHUB_SHA": "0"}
    subprocess.run(["bash", "-ec", publish["run"]], cwd=runner, env=settings, check=True)
    files = subprocess.check_output(["git", "-C", remote, "ls-tree", "-r", "--name-only", BRANCH])
    assert files.split() == [b"downloads/one.ipynb"]
