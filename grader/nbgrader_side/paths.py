"""Let nbgrader work in a folder of any name. It puts paths into patterns and URLs unescaped."""

import glob
import os
import re
from pathlib import Path
from types import SimpleNamespace

import nbgrader.apps.api
import nbgrader.converters.base
import nbgrader.exchange.default.release_feedback
import nbgrader.utils
from sqlalchemy import URL, make_url

GRADEBOOK = "gradebook.db"
SEARCH_THE_COURSE = (
    nbgrader.apps.api,
    nbgrader.converters.base,
    nbgrader.exchange.default.release_feedback,
    nbgrader.utils,
)


def gradebook_url(path: Path) -> str:
    """The database URL of this file: nbgrader's usual one, unless that would name another."""
    if misread(path) == path:
        return f"sqlite:///{path}"
    return URL.create("sqlite", database=path.as_uri(), query={"uri": "true"}).render_as_string()


def misread(path: Path) -> Path:
    """The file that nbgrader's usual URL for `path` names. A `?` cuts it short."""
    return Path(make_url(f"sqlite:///{path}").database or "")


def take_folder_names_literally() -> None:
    """Replace nbgrader's search for files. It has no setting or plugin for that."""
    for module in SEARCH_THE_COURSE:
        module.glob = SimpleNamespace(glob=literal_glob)


def literal_glob(pattern: str) -> list[str]:
    """As `glob.glob`, but the leading part that exists, such as `/term [2027]`, is no pattern."""
    ends = [separator.start() for separator in re.finditer(r"[/\\]|$", pattern)]
    end = max((end for end in ends if os.path.lexists(pattern[:end])), default=0)
    return glob.glob(glob.escape(pattern[:end]) + pattern[end:])  # noqa: PTH207
