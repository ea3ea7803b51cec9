"""Which statements a function or an answer depends on, going by the names that they use."""

import ast
import re
import warnings
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from symtable import SymbolTable, symtable

from grader.grading.intake.statements import parsed

BINDING = re.compile(
    r"^\s*(?:(?:def|class|type)\s+(\w+)|(\w+)\s*(?::[^=\n]+)?=(?!=))", re.MULTILINE
)
BINDS_ANY_NAME = re.compile(r"import \*|\bexec\(|\bglobals\(\)|run_line_magic\('(run|load|store)'")
MAGIC = re.compile(r"get_ipython\(\)\.run_(?:line|cell)_magic\('(\w+)'")


def needed_by(names: Collection[str], statements: Sequence[str]) -> list[str]:
    """In order, the statements that set or change these names, or names that those use."""
    imports = (s for s in statements if s.startswith(("import ", "from ")))
    modules = {"np"}.union(*map(names_bound_by, imports))
    sets = {s: names_bound_by(s) | (_names_changed_by(s) - modules) for s in statements}
    wanted, known = set(names), set[str]()
    while wanted != known:
        known = wanted
        wanted = known.union(*(names_used_by(s) for s in statements if sets[s] & known))
    return [statement for statement in statements if sets[statement] & wanted]


@lru_cache(maxsize=1024)
def names_bound_by(statement: str) -> frozenset[str]:
    """The global names that a statement gives a value to."""
    table = _table(statement)
    if table is None:
        found = [a or b for a, b in BINDING.findall(statement)]
        return frozenset(found[:1] if statement.startswith(("def ", "class ", "@")) else found)
    return frozenset(
        s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()
    )


@lru_cache(maxsize=1024)
def names_used_by(statement: str) -> frozenset[str]:
    """The global names that a statement reads, also in the functions that it defines."""
    table = _table(statement)
    return frozenset(re.findall(r"\w+", statement) if table is None else _globals_read(table))


def _globals_read(table: SymbolTable) -> Iterator[str]:
    yield from (s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global())
    for inner in table.get_children():
        yield from _globals_read(inner)


@lru_cache(maxsize=1024)
def _names_changed_by(statement: str) -> frozenset[str]:
    """The objects that a statement may change in place: `table[k] = v`, `rows.append(v)`."""
    tree = parsed(statement)
    if tree is None or statement.startswith(("def ", "class ", "@")):
        return frozenset()
    changed = set()
    for node in ast.walk(tree):
        match node:
            case ast.Subscript(ast.Name(name), ctx=ast.Store()):
                changed.add(name)
            case ast.Attribute(ast.Name(name), ctx=ast.Store()):
                changed.add(name)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))):
                changed.add(name)
    return frozenset(changed)


def _table(statement: str) -> SymbolTable | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return symtable(statement, "<student>", "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
