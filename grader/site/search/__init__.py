"""The book's search, as a Sphinx extension.

`entries` cuts the built pages into sections, and `index` gives those to Pagefind. `search.html`
replaces the theme's search page, and its scripts are in `book/static/search/`.
"""

from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util.docutils import new_document

from grader.site.search.index import write_index


def setup(app: Sphinx) -> dict[str, bool]:
    """Connect the handlers. Sphinx calls this, because _config.yml names this package."""
    app.connect("config-inited", _add_template)
    app.connect("builder-inited", _skip_own_index)
    app.connect("build-finished", _index_pages)
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def _add_template(app: Sphinx, config: Config) -> None:
    config.templates_path = [*config.templates_path, str(Path(__file__).with_name("templates"))]


def _skip_own_index(app: Sphinx) -> None:
    """Give Sphinx's own index only the titles. It is slow to fill, and no page reads it."""
    builder: Any = app.builder
    index_page = builder.index_page
    builder.index_page = lambda page, text, title: index_page(page, new_document(page), title)


def _index_pages(app: Sphinx, failure: Exception | None) -> None:
    if not failure:
        write_index(Path(app.outdir), list(app.env.collect_relations()))
