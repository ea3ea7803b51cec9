"""A chapter as a notebook that reads well in plain Jupyter, which knows no MyST."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from grader.errors import CourseError

ROLE = re.compile(r"\{(?P<name>\w+)\}(?P<ticks>`+)(?P<text>.+?)(?P=ticks)", re.DOTALL)
DIRECTIVE = re.compile(
    r"^(?P<fence>`{3,}|:{3,})\{(?P<name>[\w-]+)\} *(?P<title>[^\n]*)\n"
    r"(?::[\w-]+:[^\n]*\n)*(?P<body>.*?)^(?P=fence)$",
    re.DOTALL | re.MULTILINE,
)
LABEL = re.compile(r"^\([\w-]+\)=\n", re.MULTILINE)
# JupyterLab folds all that is under such a heading, code cells too, up to the next heading.
SOLUTION = "#### Solution"


@dataclass(frozen=True)
class Page:
    """What the built page shows in place of the chapter's MyST."""

    values: Iterator[str]  # one for each {eval}, in order
    listings: Iterator[str]  # one for each {literalinclude}
    link: Callable[[str, str, str], str]  # from a role's name, its target and any words of its own


def plain_cells(cells: list[NotebookNode], page: Page) -> Iterator[NotebookNode]:
    for cell in cells:
        if cell.cell_type == "markdown":
            yield from _prose(cell.source, page)
        elif "remove-cell" not in cell.metadata.get("tags", []):
            yield from _code(cell)
    if [*page.values, *page.listings]:
        raise CourseError("the page has values or listings that its text does not account for")


def _prose(myst: str, page: Page) -> Iterator[NotebookNode]:
    text = ROLE.sub(lambda role: _role(role, page), LABEL.sub("", myst))
    text = DIRECTIVE.sub(lambda directive: _directive(directive, page), text)
    # A cell is folded by its highest heading, so each heading begins a cell.
    for part in filter(str.strip, re.split(rf"^(?=##+ )|(?<={SOLUTION}\n)", text, flags=re.M)):
        folded = {"jp-MarkdownHeadingCollapsed": True} if part.strip() == SOLUTION else {}
        yield new_markdown_cell(part.strip(), metadata=folded)


def _role(role: re.Match[str], page: Page) -> str:
    if role["name"] == "eval":
        return re.sub(r"[*_$<\\`]", r"\\\g<0>", next(page.values))
    words, _, target = " ".join(role["text"].split()).removesuffix(">").rpartition("<")
    return page.link(role["name"], target, words.strip())


def _directive(directive: re.Match[str], page: Page) -> str:
    name, title, body = directive["name"], directive["title"], directive["body"].strip()
    match name:
        case "literalinclude":
            return f"```python\n{next(page.listings).rstrip()}\n```"
        case "admonition" | "note" | "tip" | "warning":
            lines = [f"**{title or name.capitalize()}**", "", *body.splitlines()]
            return "\n".join(f"> {line}".rstrip() for line in lines)
        case "exercise":
            return f"### Exercise{title and ': '}{title}\n\n{body}"
        case "solution-start":
            return f"{SOLUTION}\n"
        case "solution-end":
            return ""
    raise CourseError(f"a downloaded notebook has no plain form for {{{name}}}")


def _code(cell: NotebookNode) -> Iterator[NotebookNode]:
    """The cell, folded if the page hides it, and then its figure's caption."""
    caption = cell.metadata.get("mystnb", {}).get("figure", {}).get("caption")
    hidden = {"hide-input", "remove-input"} & set(cell.metadata.get("tags", []))
    cell.metadata = {"jupyter": {"source_hidden": True}} if hidden else {}
    for output in cell.outputs:
        # Jupyter runs no script in a downloaded output. The picture or text stands in until a run.
        if "<script" in output.get("data", {}).get("text/html", ""):
            del output.data["text/html"]
    yield cell
    if caption:
        yield new_markdown_cell(f"**Figure.** {caption}")
