"""Which pages are chapters, and a chapter as the build has run it."""

from pathlib import Path

import nbformat
from sphinx.application import Sphinx


def is_chapter(page: str) -> bool:
    """Is the page a notebook, which the build runs?"""
    return page.startswith("notebooks/")


def executed_notebook(app: Sphinx, page: str) -> nbformat.NotebookNode:
    """The page's notebook, with the outputs that this build gave it."""
    return nbformat.read(executed_file(app, page), 4)


def executed_file(app: Sphinx, page: str) -> Path:
    """Where MyST-NB has put that notebook."""
    folder = app.env.mystnb_config.output_folder  # type: ignore[attr-defined]
    return Path(folder, f"{page}.ipynb")
