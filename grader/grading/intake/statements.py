"""Split cells into top-level statements, and find which ones depend on which.

Statements run one by one, so that one that fails does not take others with it.
"""

import ast
import re
import warnings
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from symtable import SymbolTable, symtable

WRAPPING_MAGIC = re.compile(r"\A\s*%%(time|capture)\b.*")
BLOCK_START = re.compile(r"\n(?=[A-Za-z_@%!])(?!(?:else|elif|except|finally)\b)")
DEFINITION_STARTS = ("def ", "class ", "@")
BINDING = re.compile(
    r"^\s*(?:(?:def|class|type)\s+(\w+)|(\w+)\s*(?::[^=\n]+)?=(?!=))", re.MULTILINE
)
BINDS_ANY_NAME = re.compile(r"import \*|\bexec\(|\bglobals\(\)|run_line_magic\('(run|load|store)'")
CONTROL_FLOW = re.compile(r"(def|class|for|while|if|elif|else|try|except)\b.*[:(]|return\b")


@lru_cache(maxsize=256)
def statements_in(cell: str) -> tuple[str, ...]:
    """A cell's statements in one standard spelling, without the stubs still to be written.

    A block that is not valid Python is left as it was written, and will fail when it is run.
    """
    cell = WRAPPING_MAGIC.sub("", cell)
    if (whole := _normalised(cell)) is not None:
        return whole
    found: list[str] = []
    for block in _blocks(cell):
        statements = _normalised(block)
        found += [block.strip()] if statements is None else statements
    return tuple(found)


def syntax_tree(source: str) -> ast.Module | None:
    """The parsed source, or None if this Python does not accept it."""
    with warnings.catch_warnings(action="ignore"), suppress(Exception):
        return ast.parse(source)
    return None


def with_magics_as_calls(source: str) -> str:
    """The Python that IPython would run for this source."""
    from IPython.core.inputtransformer2 import TransformerManager  # slow to import

    return TransformerManager().transform_cell(source)


def _blocks(cell: str) -> list[str]:
    """A cell cut before each unindented line, but with decorators left on their function."""
    blocks: list[str] = []
    for block in BLOCK_START.split(cell):
        if blocks and re.search(r"^@.*\s*\Z", blocks[-1], re.MULTILINE):
            block = f"{blocks.pop()}\n{block}"
        blocks.append(block)
    return blocks


def _normalised(source: str) -> tuple[str, ...] | None:
    """The statements, read as Python or else as IPython with its magics. None if it is neither."""
    for translate in (str, with_magics_as_calls):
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


def magic_name(statement: str) -> str | None:
    """The IPython magic that a statement calls, such as "time", if it calls one."""
    found = re.match(r"get_ipython\(\)\.run_(?:line|cell)_magic\('(\w+)'", statement)
    return found[1] if found else None


# Dependencies between statements, going by the names that they use


@lru_cache(maxsize=1024)
def name_defined_by(statement: str) -> str | None:
    """The function, class or variable that a statement defines, if it plainly defines one."""
    found = re.match(r"(?:@.*\n)*(?:(?:def|class)\s+(\w+)|(\w+)\s*=(?!=))", statement)
    return (found[1] or found[2]) if found else None


def statements_needed_by(names: Collection[str], statements: Sequence[str]) -> list[str]:
    """In order, the statements that set or change these names, or names that those use."""
    imports = (s for s in statements if s.startswith(("import ", "from ")))
    modules = {"np"}.union(*map(names_bound_by, imports))  # `plt.plot()` does not change `plt`
    affected = {s: names_bound_by(s) | (_names_mutated_by(s) - modules) for s in statements}
    needed, previous = set(names), set[str]()
    while needed != previous:
        previous = needed
        needed = previous.union(*(names_used_by(s) for s in statements if affected[s] & previous))
    return [statement for statement in statements if affected[statement] & needed]


@lru_cache(maxsize=1024)
def names_bound_by(statement: str) -> frozenset[str]:
    """The global names that a statement gives a value to. A guess, if it does not compile."""
    table = _symbol_table(statement)
    if table is None:
        names = [defined or assigned for defined, assigned in BINDING.findall(statement)]
        return frozenset(names[:1] if statement.startswith(DEFINITION_STARTS) else names)
    symbols = table.get_symbols()
    return frozenset(s.get_name() for s in symbols if s.is_assigned() or s.is_imported())


@lru_cache(maxsize=1024)
def names_used_by(statement: str) -> frozenset[str]:
    """The global names that a statement reads, also in the functions that it defines."""
    table = _symbol_table(statement)
    return frozenset(re.findall(r"\w+", statement) if table is None else _globals_read(table))


def _globals_read(table: SymbolTable) -> Iterator[str]:
    yield from (s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global())
    for inner in table.get_children():
        yield from _globals_read(inner)


@lru_cache(maxsize=1024)
def _names_mutated_by(statement: str) -> frozenset[str]:
    """The objects that a statement may change in place: `table[k] = v`, `rows.append(v)`."""
    tree = syntax_tree(statement)
    if tree is None or statement.startswith(DEFINITION_STARTS):
        return frozenset()
    mutated = set()
    for node in ast.walk(tree):
        match node:
            case (
                ast.Subscript(ast.Name(name), ctx=ast.Store())
                | ast.Attribute(ast.Name(name), ctx=ast.Store())
                | ast.Expr(ast.Call(ast.Attribute(ast.Name(name))))
            ):
                mutated.add(name)
    return frozenset(mutated)


def _symbol_table(statement: str) -> SymbolTable | None:
    with warnings.catch_warnings(action="ignore"), suppress(Exception):
        return symtable(statement, "<student>", "exec")
    return None


# Prose in code cells


def has_prose(code: str) -> bool:
    """Does some code hold a comment, a string, or text that is not Python?"""
    return bool(re.search(r"[#\"']", code)) or is_only_prose(code)


def is_only_prose(code: str) -> bool:
    """Is some code no more than comments, strings, prints of them, and text that is not Python?

    Code that has been commented out, or has a syntax error, is not prose.
    """
    comments = re.findall(r"^\s*#+(.*)", code, re.MULTILINE)
    parts = [*statements_in(code), *filter(None, map(str.strip, comments))]
    return bool(parts) and all(map(_is_prose, parts))


def _is_prose(text: str) -> bool:
    tree = syntax_tree(text)
    if tree is None:
        return not CONTROL_FLOW.match(text)
    called = {ast.unparse(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call)}
    if not called <= {"print", "display", "Markdown"}:
        return False
    match tree.body:
        case [ast.Assign(value=value) | ast.Expr(ast.Call() as value)]:
            constants = (node.value for node in ast.walk(value) if isinstance(node, ast.Constant))
            return any(isinstance(constant, str) for constant in constants)
        case [ast.Expr() | ast.AnnAssign(value=None)]:  # such as `single`, or `Answer: single`
            return True
    return False
