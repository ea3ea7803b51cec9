"""Let nbgrader work in a folder of any name. It puts paths into patterns unescaped."""

import glob
import os
import re
from types import SimpleNamespace

import nbgrader.apps.api
import nbgrader.converters.base
import nbgrader.exchange.default.release_feedback
import nbgrader.utils

MODULES_THAT_GLOB = (
    nbgrader.apps.api,
    nbgrader.converters.base,
    nbgrader.exchange.default.release_feedback,
    nbgrader.utils,
)


def take_folder_names_literally() -> None:
    """Replace nbgrader's search for files. It has no setting or plugin for that."""
    for module in MODULES_THAT_GLOB:
        module.glob = SimpleNamespace(glob=literal_glob)


def literal_glob(pattern: str) -> list[str]:
    """As `glob.glob`, but the leading part that exists, such as `/term [2027]`, is no pattern."""
    prefixes = [pattern[: separator.start()] for separator in re.finditer(r"[/\\]|$", pattern)]
    existing = max(filter(os.path.lexists, prefixes), key=len, default="")
    return glob.glob(glob.escape(existing) + pattern.removeprefix(existing))  # noqa: PTH207
