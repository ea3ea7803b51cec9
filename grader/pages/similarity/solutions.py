"""Find the code behind each exercise in a notebook's cells."""

import ast
import warnings
from collections.abc import Iterable, Iterator, Sequence

from grader.grading.intake.statements import statements_in
from grader.pages.similarity.passages import Code, code_of

UNPARSED = (SyntaxError, ValueError, RecursionError, MemoryError)


def solutions_in(cells: Iterable[str], exercises: Sequence[str]) -> dict[str, Code]:
    """Each function as last defined, with its helpers. A helper goes with its first user."""
    defined = {name: (node, lines) for node, lines in _nodes(cells) if (name := _name(node))}
    helpers = {name: found for name, found in defined.items() if name not in exercises}
    solutions = {}
    for exercise in filter(defined.__contains__, exercises):
        parts = [defined[exercise]]
        for node, _ in parts:
            used = (n.id for n in ast.walk(node) if isinstance(n, ast.Name))
            parts += [helpers.pop(name) for name in used if name in helpers]
        solutions[exercise] = sum((code_of(*part) for part in parts), Code())
    return solutions


def fingerprints_in(cells: Iterable[str]) -> set[int]:
    """Of all the code, whatever it defines."""
    found = set[int]()
    for cell in cells:
        found.update(sum((code_of(*part) for part in _nodes([cell])), Code()).fingerprints())
    return found


def _nodes(cells: Iterable[str]) -> Iterator[tuple[ast.stmt, list[str]]]:
    """Top-level statements, and the lines of their cell. Of a faulty cell, those that parse."""
    for cell in cells:
        for source in [cell] if _parsed(cell) else statements_in(cell):
            lines = source.split("\n")
            yield from ((node, lines) for node in _parsed(source))


def _parsed(source: str) -> list[ast.stmt]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source).body
    except UNPARSED:
        return []


def _name(node: ast.stmt) -> str | None:
    match node:
        case ast.FunctionDef(name) | ast.ClassDef(name):
            return name
        case ast.Assign([ast.Name(name)], ast.Lambda() | ast.Name()):
            return name
    return None
