"""Turn a notebook's cells into fingerprints that ignore names, comments and layout.

copydetect normalises each statement: every name becomes one letter, and spaces go. A *passage* is
any run of `PASSAGE_LENGTH` characters of the result, and its hash is a *fingerprint*.
"""

import ast
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from importlib.metadata import version

from copydetect.utils import filter_code, hashed_kgrams

from grader.course.cache import cached
from grader.course.folder import Course
from grader.grading.intake.files import parse_notebook
from grader.grading.intake.statements import statements_in, syntax_tree
from grader.pages import book, myst

PASSAGE_LENGTH = 25  # about a line
IGNORED_NODES = (ast.FunctionDef, ast.Import, ast.ImportFrom, ast.Pass, ast.Assert)
TAUGHT_MODULES = {
    "core": ["tree"],
    "density": ["dbscan", "grid", "hdbscan", "kdist"],
    "divisive": ["diana", "kmeans", "kmedoids"],
    "hierarchy": ["centres", "chain", "heap", "linkages", "textbook"],
    "spatial": ["boruvka", "spanning"],
    "validation": ["textbook"],
}
TopLevel = tuple[ast.stmt, list[str]]  # a top-level statement, and its lines as written


@dataclass(frozen=True)
class Code:
    """The `lines` as written, and for each statement its normalised text and its range of lines."""

    lines: list[str]
    statements: list[tuple[str, range]]

    @cached_property
    def normalised(self) -> str:
        return "".join(text for text, _ in self.statements)

    def fingerprints(self) -> list[int]:
        """One for every passage, in order. Winnowing would select different ones on every run."""
        return hashed_kgrams(self.normalised, PASSAGE_LENGTH).tolist()

    def lines_covered_by(self, fingerprints: set[int]) -> set[int]:
        """The line numbers of each statement that these passages cover more than half of."""
        starts = [n for n, found in enumerate(self.fingerprints()) if found in fingerprints]
        covered = {start + n for start in starts for n in range(PASSAGE_LENGTH)}
        lines, start = set[int](), 0
        for text, span in self.statements:
            if 2 * len(covered.intersection(range(start, start + len(text)))) > len(text):
                lines.update(span)
            start += len(text)
        return lines


def solutions_in(cells: Iterable[str], exercises: Sequence[str]) -> dict[str, Code]:
    """By exercise, the last definition of its function, followed by the helpers that it uses.

    A helper goes only with the first exercise that uses it, so that it counts once.
    """
    definitions = {}
    for cell in cells:
        for node, lines in _top_level_statements(cell):
            if name := _defined_name(node):
                definitions[name] = node, lines
    helpers = {name: found for name, found in definitions.items() if name not in exercises}
    solutions = {}
    for exercise in exercises:
        if exercise not in definitions:
            continue
        parts = [definitions[exercise]]
        for definition, _ in parts:  # which grows, so that the helpers' helpers are found too
            used = (node.id for node in ast.walk(definition) if isinstance(node, ast.Name))
            parts += [helpers.pop(name) for name in used if name in helpers]
        solutions[exercise] = _code_of(parts)
    return solutions


def fingerprints_in(cells: Iterable[str]) -> set[int]:
    """The fingerprints of all the code in the cells, whatever it defines."""
    return _fingerprints_of(map(_normalised_cell, cells))


@cache
def book_fingerprints(course: Course | None = None) -> frozenset[int]:
    """The fingerprints of the code that the course teaches from, which any student may use.

    With a `course`, the normalised code is kept in its cache. Hashes differ from run to run.
    """
    sources = sorted(set(_book_sources()))

    def normalise() -> bytes:
        return json.dumps(list(map(_normalised_cell, sources))).encode()

    made_from = [version("copydetect"), version("pygments"), *sources]
    texts = cached(course, map(str.encode, made_from), normalise) if course else normalise()
    return frozenset(_fingerprints_of(json.loads(texts)))


def _normalised_cell(cell: str) -> str:
    return _code_of(_top_level_statements(cell)).normalised


def _fingerprints_of(texts: Iterable[str]) -> set[int]:
    return {found for text in texts for found in hashed_kgrams(text, PASSAGE_LENGTH).tolist()}


def _book_sources() -> Iterator[str]:
    """The chapters' code, and the library's own versions of the algorithms that they teach."""
    for chapter in (book.sources_folder() / "notebooks").glob("*.ipynb"):
        for cell in parse_notebook(chapter.read_bytes()).cells:
            if cell.kind == "code":
                yield cell.source
            elif "```python" in cell.source:  # Parsing is slow, and most prose holds no code.
                yield from myst.code_blocks_in(cell.source, "python")
    for package, modules in TAUGHT_MODULES.items():
        for module in modules:
            yield (book.CHECKOUT / "lecture_lib" / package / f"{module}.py").read_text("utf-8")


def _top_level_statements(cell: str) -> Iterator[TopLevel]:
    """A cell's statements in order. If it has a syntax error, those that do parse."""
    for source in [cell] if syntax_tree(cell) else statements_in(cell):
        if tree := syntax_tree(source):
            lines = source.split("\n")
            yield from ((node, lines[node.lineno - 1 : node.end_lineno]) for node in tree.body)


def _defined_name(node: ast.stmt) -> str | None:
    """The name of the function, class, lambda or alias that the statement defines, if any."""
    match node:
        case ast.FunctionDef(name) | ast.ClassDef(name):
            return name
        case ast.Assign([ast.Name(name)], ast.Lambda() | ast.Name()):
            return name
    return None


def _code_of(parts: Iterable[TopLevel]) -> Code:
    """The parts, with a blank line between them.

    Signatures, docstrings, annotations, imports and prints are shown, but are not compared.
    """
    lines: list[str] = []
    statements = []
    for top, top_lines in parts:
        if lines:
            lines.append("")
        shift = len(lines) - top.lineno
        lines += top_lines
        nodes = [n for n in ast.walk(top) if isinstance(n, ast.stmt) and not _is_ignored(n)]
        for node in sorted(nodes, key=lambda node: (node.lineno, node.col_offset)):
            last_line = node.lineno if hasattr(node, "body") else node.end_lineno or node.lineno
            span = range(node.lineno + shift, last_line + shift + 1)  # without the block under it
            statements.append((_normalised(_header(node)), span))
    return Code(lines, statements)


def _is_ignored(node: ast.stmt) -> bool:
    match node:
        case ast.Expr(ast.Constant() | ast.Call(ast.Name("print"))) | ast.AnnAssign(value=None):
            return True
    return isinstance(node, IGNORED_NODES)


def _header(node: ast.stmt) -> str:
    """A statement in standard spelling, without an annotation or the block under it."""
    match node:
        case ast.AnnAssign(target, _, ast.expr() as value):
            return f"{ast.unparse(target)} = {ast.unparse(value)}"
    return ast.unparse(node).partition("\n")[0]


@lru_cache(maxsize=100_000)
def _normalised(statement: str) -> str:
    return filter_code(statement, "", "python")[0] + ";"
