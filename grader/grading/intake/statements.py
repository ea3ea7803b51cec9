"""Split cells into top-level statements, so that one that fails does not take others with it."""

import ast
import re
import warnings
from contextlib import suppress
from functools import lru_cache

from IPython.core.inputtransformer2 import TransformerManager

WRAPPING_MAGIC = re.compile(r"\A\s*%%(time|capture)\b.*")
BLOCK_START = re.compile(r"\n(?=[A-Za-z_@%!])(?!(?:else|elif|except|finally)\b)")


@lru_cache(maxsize=256)
def statements_in(cell: str) -> tuple[str, ...]:
    """A cell's statements in one standard spelling, without the stubs still to be written.

    A block that is not valid Python is kept as typed, and will fail when it is run.
    """
    cell = WRAPPING_MAGIC.sub("", cell)
    if (whole := _respelt(cell)) is not None:
        return whole
    found: list[str] = []
    for block in _blocks(cell):
        statements = _respelt(block)
        found += [block.strip()] if statements is None else statements
    return tuple(found)


def name_defined_by(statement: str) -> str | None:
    """The function, class or variable that a statement defines, if it plainly defines one."""
    found = re.match(r"(?:@.*\n)*(?:(?:def|class)\s+(\w+)|(\w+)\s*=(?!=))", statement)
    return found[1] or found[2] if found else None


def parsed(source: str) -> ast.Module | None:
    """The syntax tree, or None if this Python does not accept the source."""
    with warnings.catch_warnings(action="ignore"), suppress(Exception):
        return ast.parse(source)
    return None


def _blocks(cell: str) -> list[str]:
    """A cell cut before each unindented line, but with decorators kept on their function."""
    blocks: list[str] = []
    for block in BLOCK_START.split(cell):
        if blocks and re.search(r"^@.*\s*\Z", blocks[-1], re.MULTILINE):
            block = f"{blocks.pop()}\n{block}"
        blocks.append(block)
    return blocks


def _respelt(source: str) -> tuple[str, ...] | None:
    """The statements, read as Python or else as IPython with its magics."""
    for translate in (str, TransformerManager().transform_cell):
        with warnings.catch_warnings(action="ignore"), suppress(Exception):
            body = ast.parse(translate(source)).body
            return tuple(ast.unparse(part) for node in body for part in _parts(node))
    return None


def _parts(node: ast.stmt) -> list[ast.stmt]:
    """`import a, b` is two statements, since one library may be missing. A stub is none."""
    if isinstance(node, ast.Import):
        return [ast.Import([name]) for name in node.names]
    return [] if _is_stub(node) else [node]


def _is_stub(node: ast.stmt) -> bool:
    if not isinstance(node, ast.FunctionDef):
        return False
    body = node.body[1:] if ast.get_docstring(node) else node.body
    return [ast.unparse(line) for line in body] == ["raise NotImplementedError()"]
