"""A demo's folder and the shared drawing code, put together as one widget."""

from collections.abc import Callable
from pathlib import Path

from matplotlib.axes import Axes

from lecture_lib.core.tree import Tree
from lecture_lib.widget import Widget, png

SHARED = Path(__file__).with_name("shared")


def assemble(folder: Path, data: object, text: str, picture: Callable[[Axes], object]) -> Widget:
    """The widget made of the folder's view.html, scripts and styles."""

    def files(pattern: str) -> list[Path]:
        return [*sorted(SHARED.glob(pattern)), *sorted(folder.glob(pattern))]

    markup = "".join(file.read_text(encoding="utf-8") for file in files("*.html"))
    return Widget(markup, data, files("*.js"), files("*.css"), text, png(picture))


def merges_of(tree: Tree) -> list[tuple[int, int, float]]:
    """The tree as dendrogram.js takes it."""
    return [(a, b, round(height, 6)) for a, b, height, _ in tree.merges]
