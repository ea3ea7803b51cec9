"""Fingerprint code with copydetect, so that names, comments and layout make no difference."""

import ast
from dataclasses import dataclass
from functools import cached_property, lru_cache

from copydetect.utils import filter_code, hashed_kgrams

PASSAGE = 25  # characters, once every name is one letter: about a line
NOT_CODE = (ast.FunctionDef, ast.Import, ast.ImportFrom, ast.Pass, ast.Assert)


@dataclass(frozen=True)
class Code:
    """`lines` are as typed. `statements` holds each one's plain form, and its range of lines."""

    lines: tuple[str, ...] = ()
    statements: tuple[tuple[str, range], ...] = ()

    def __add__(self, other: "Code") -> "Code":
        above = (*self.lines, "") if self.lines else ()
        moved = [(s, range(r.start + len(above), r.stop + len(above))) for s, r in other.statements]
        return Code((*above, *other.lines), (*self.statements, *moved))

    @cached_property
    def plain(self) -> str:
        return "".join(text for text, _ in self.statements)

    def fingerprints(self) -> list[int]:
        """One for the passage at each place. Winnowing would keep other ones on every run."""
        return hashed_kgrams(self.plain, PASSAGE).tolist()

    def lines_within(self, fingerprints: set[int]) -> set[int]:
        """The lines of the statements that these passages mostly cover."""
        starts = [n for n, found in enumerate(self.fingerprints()) if found in fingerprints]
        covered = {start + n for start in starts for n in range(PASSAGE)}
        lines, start = set[int](), 0
        for text, span in self.statements:
            if 2 * len(covered.intersection(range(start, start + len(text)))) > len(text):
                lines.update(span)
            start += len(text)
        return lines


def code_of(node: ast.stmt, lines: list[str]) -> Code:
    """A top-level statement, without signatures, docstrings, annotations, imports or prints."""
    statements = [n for n in ast.walk(node) if isinstance(n, ast.stmt) and not _is_aside(n)]
    statements.sort(key=lambda n: (n.lineno, n.col_offset))
    typed = tuple(lines[node.lineno - 1 : node.end_lineno])
    return Code(typed, tuple((_filtered(_head(n)), _span(n, node.lineno)) for n in statements))


def _is_aside(node: ast.stmt) -> bool:
    match node:
        case ast.Expr(ast.Constant() | ast.Call(ast.Name("print"))) | ast.AnnAssign(value=None):
            return True
    return isinstance(node, NOT_CODE)


def _head(node: ast.stmt) -> str:
    """A statement in standard spelling, without the block under it."""
    match node:
        case ast.AnnAssign(target, _, ast.expr() as value):
            return f"{ast.unparse(target)} = {ast.unparse(value)}"
    return ast.unparse(node).partition("\n")[0]


def _span(node: ast.stmt, first: int) -> range:
    last = node.lineno if hasattr(node, "body") else node.end_lineno or node.lineno
    return range(node.lineno - first, last - first + 1)


@lru_cache(maxsize=100_000)
def _filtered(statement: str) -> str:
    return filter_code(statement, "", "python")[0] + ";"
