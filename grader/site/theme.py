"""A Sphinx extension that mends faults of the theme and of Jupyter Book."""

from typing import Any

from sphinx.application import Sphinx


def drop_repeated_scripts(
    app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any
) -> None:
    """A repeat would throw an error on every page."""
    scripts = context["script_files"]
    scripts[:] = {(s.filename or "", s.attributes.get("body")): s for s in scripts}.values()


def setup(app: Sphinx) -> dict[str, bool]:
    # These don't say that they are safe, but they take no part in reading a page.
    for name in ("sphinx_multitoc_numbering", "sphinx-mathjax-offline"):
        app.setup_extension(name)
        app.extensions[name].parallel_read_safe = True
    app.connect("html-page-context", drop_repeated_scripts, priority=900)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
