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
MODULES_THAT_GLOB = (
    nbgrader.apps.api,
    nbgrader.converters.base,
    nbgrader.exchange.default.release_feedback,
    nbgrader.utils,
)


def gradebook_url(path: Path) -> str:
    """The database URL of this file: nbgrader's usual one, wherever that works."""
    if not needs_escaping(path):
        return f"sqlite:///{path}"
    return URL.create("sqlite", database=path.as_uri(), query={"uri": "true"}).render_as_string()


def needs_escaping(path: Path) -> bool:
    """Whether nbgrader's usual URL for this file would name another."""
    return file_in_default_url(path) != path


def file_in_default_url(path: Path) -> Path:
    """The file that nbgrader's usual URL for `path` names. A `?` cuts it short."""
    return Path(make_url(f"sqlite:///{path}").database or "")


def take_folder_names_literally() -> None:
    """Replace nbgrader's search for files. It has no setting or plugin for that."""
    for module in MODULES_THAT_GLOB:
        module.glob = SimpleNamespace(glob=literal_glob)


def literal_glob(pattern: str) -> list[str]:
    """As `glob.glob`, but the leading part that exists, such as `/term [2027]`, is no pattern."""
    prefixes = [pattern[: separator.start()] for separator in re.finditer(r"[/\\]|$", pattern)]
    existing = max(filter(os.path.lexists, prefixes), key=len, default="")
    return glob.glob(glob.escape(existing) + pattern.removeprefix(existing))  # noqa: PTH207
