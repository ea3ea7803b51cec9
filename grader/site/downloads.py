"""A Sphinx extension that offers each chapter as a plain notebook, and the book as a PDF."""

from functools import partial
from html import escape
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import docname_join, logging

from grader.errors import CourseError
from grader.site import pdf
from grader.site.plain import Page, plain_cells
from grader.site.repository import Repository
from grader.site.site import PDF, chromium


def add_links(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """Put a row of links under the title of each notebook, and of the first page."""
    links, repository = {}, _repository(app)
    if page in _notebooks(app):
        links["Download this notebook"] = _download(page)
        if repository:
            links["Open in Colab"] = repository.colab(_download(page))
    if (links or page == app.config.root_doc) and chromium():
        links["The whole book as a PDF"] = PDF
    if links:
        up = "../" * page.count("/")
        row = " ".join(
            f'<a href="{escape(url)}">{words}</a>'
            if "://" in url
            else f'<a href="{up}{url}" download>{words}</a>'
            for words, url in links.items()
        )
        title = next(doctree.findall(nodes.title))
        title.parent.insert(1, nodes.raw("", f'<p class="downloads">{row}</p>', format="html"))


def write_downloads(app: Sphinx, failure: Exception | None) -> None:
    if failure:
        return
    for page in _notebooks(app):
        try:
            _write_notebook(app, page)
        except CourseError as error:
            logging.getLogger(__name__).warning(str(error), location=page)
    if browser := chromium():
        pdf.write(Path(app.outdir), list(app.env.collect_relations()), browser)


def _write_notebook(app: Sphinx, page: str) -> None:
    executed = Path(app.env.mystnb_config.output_folder, f"{page}.ipynb")  # type: ignore[attr-defined]
    notebook, doctree = nbformat.read(executed, 4), app.env.get_doctree(page)
    values = [n for n in doctree.findall(nodes.inline) if "text_plain" in n["classes"]]
    listings = [
        n for n in doctree.findall(nodes.literal_block) if n.get("source", "")[-3:] == ".py"
    ]
    shown = Page(
        (n.astext() for n in values), (n.astext() for n in listings), partial(_link, app, page)
    )
    cells = list(plain_cells(notebook.cells, shown))
    needs_sklearn = any(c.cell_type == "code" and "from sklearn" in c.source for c in cells)
    cells[:0] = _setup(_repository(app), " scikit-learn" if needs_sklearn else "")
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    file = Path(app.outdir, _download(page))
    file.parent.mkdir(exist_ok=True)
    metadata = {"kernelspec": notebook.metadata.kernelspec, "language_info": {"name": "python"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=metadata), file)


def _setup(repository: Repository | None, others: str) -> list[nbformat.NotebookNode]:
    """The cells that say how to get the library, and that get it on Colab."""
    command = f"pip install {repository.requirement if repository else '.'}{others}"
    where = "" if repository else " in a copy of the course's repository"
    note = nbformat.v4.new_markdown_cell(
        f"> This notebook needs the course's library: run `{command}`{where}. "
        "Then run all cells, which also starts any demo or quiz."
    )
    install = f'import sys\n\nif "google.colab" in sys.modules:\n    %{command} --quiet'
    return [note, nbformat.v4.new_code_cell(install)] if repository else [note]


def _link(app: Sphinx, page: str, role: str, target: str, words: str) -> str:
    """A link into the published site. If the site has no known address, just its words."""
    if role == "doc":
        page, anchor = docname_join(page, target), ""
        title = app.env.titles[page].astext() if page in app.env.titles else target
    elif role == "ref":
        labels = app.env.domaindata["std"]["labels"]
        page, anchor, title = labels.get(target, (page, target, target))
    elif role == "term":
        return words or target
    else:
        raise CourseError(f"a downloaded notebook has no plain form for {{{role}}}")
    if repository := _repository(app):
        return f"[{words or title}]({repository.site}{page}.html{anchor and '#'}{anchor})"
    return words or f"“{title}”"


def _notebooks(app: Sphinx) -> list[str]:
    return sorted(page for page in app.env.found_docs if page.startswith("notebooks/"))


def _download(page: str) -> str:
    return f"downloads/{Path(page).name}.ipynb"


def _repository(app: Sphinx) -> Repository | None:
    return Repository.at(app.config.book_repository) if app.config.book_repository else None


def _read_repository(app: Sphinx, config: Any) -> None:
    """Take the setting from the theme, which would refuse some spellings of it."""
    config.book_repository = config.html_theme_options.pop("repository_url", "")
    _repository(app)


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_config_value("book_repository", "", "html")
    app.connect("config-inited", _read_repository)
    app.connect("doctree-resolved", add_links)
    app.connect("build-finished", write_downloads)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
