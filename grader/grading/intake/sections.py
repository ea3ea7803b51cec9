"""Sort what a student wrote by the exercise that it stands under."""

import ast
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from grader.grading.intake.files import Cell
from grader.grading.intake.statements import parsed, statements_in

ROLE = re.compile(r"_(task|question|answer)$")  # ends the names of an exercise's cells


def own_cells_by_exercise(
    cells: Sequence[Cell], released: Sequence[Cell], exercises: Collection[str]
) -> dict[str, tuple[Cell, ...]]:
    """The cells from each exercise's heading to the next, with only the student's own lines.

    Those above the first exercise are under "". A cell that has lost its name is known by its
    heading.
    """
    given = {line.strip() for cell in released for line in cell.source.splitlines()}
    headings = {_first_line(cell): cell.name for cell in released if cell.name.endswith("_task")}
    sections, current = defaultdict(list), ""
    for cell in cells:
        name = headings.get(_first_line(cell), cell.name)
        current = next((e for e in (name, ROLE.sub("", name)) if e in exercises), current)
        own = "\n".join(line for line in cell.source.splitlines() if line.strip() not in given)
        if own.strip():
            sections[current].append(replace(cell, source=own))
    return {exercise: tuple(own) for exercise, own in sections.items()}


def has_words(code: str) -> bool:
    """Does some code hold a comment, a string, or text that is not Python?"""
    return bool(re.search(r"[#\"']", code)) or is_only_words(code)


def is_only_words(code: str) -> bool:
    """Is some code no more than comments, strings, prints of them, and text that is not Python?

    Code that has been commented out, or has a slip in it, is not words.
    """
    comments = re.findall(r"^\s*#+(.*)", code, re.MULTILINE)
    parts = [*statements_in(code), *filter(None, map(str.strip, comments))]
    return bool(parts) and all(map(_is_words, parts))


def _is_words(text: str) -> bool:
    tree = parsed(text)
    if tree is None:
        return not re.match(r"(def|class|for|while|if|elif|else|try|except)\b.*[:(]|return\b", text)
    calls = [ast.unparse(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call)]
    if not set(calls) <= {"print", "display", "Markdown"}:
        return False
    match tree.body:
        case [ast.Assign(value=value) | ast.Expr(ast.Call() as value)]:
            constants = (node.value for node in ast.walk(value) if isinstance(node, ast.Constant))
            return any(isinstance(constant, str) for constant in constants)
        case [ast.Expr() | ast.AnnAssign(value=None)]:
            return True
    return False


def _first_line(cell: Cell) -> str:
    return cell.source.partition("\n")[0].strip()
