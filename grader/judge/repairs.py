"""Mistakes that any function can make, each with the rewrite of the code that undoes it.

A rewrite takes a node of a syntax tree, and yields the code that could stand in its place. The
mistake is named only if the rewritten function works.
"""

import ast
import builtins
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy, deepcopy
from dataclasses import dataclass
from difflib import unified_diff
from functools import lru_cache, partial
from itertools import combinations, islice, pairwise
from typing import Any, TypeVar

from grader.judge.exercise import Args
from grader.judge.forms import ROUNDED
from grader.judge.marks import Mistake
from grader.judge.reply import Reply
from grader.judge.trials import WRONG_FORM_SHARE, Correction, Trial

Node = TypeVar("Node", bound=ast.AST)
Rewrite = Callable[[ast.AST], Iterator[ast.AST]]
MIN_SENTINEL = 99
ARRAY_MAKERS = {"array", "empty", "empty_like", "full", "full_like", "zeros", "zeros_like"}
OPPOSITES = {"min": "max", "argmin": "argmax", "minimum": "maximum", "amin": "amax"}
OPPOSITES |= {high: low for low, high in OPPOSITES.items()}

MAX_CODE_LENGTH = 20_000  # characters; longer code is not edited
MAX_EDITS = 30  # for each rewrite


@dataclass(frozen=True)
class Source:
    """The statements that define a function and all that it uses.

    `call_after(statements, args)` runs statements like these afresh, and then calls the function.
    """

    statements: Sequence[str]
    call_after: Callable[[Sequence[str], Args], Reply]

    @property
    def is_random(self) -> bool:
        """Random code may be right on a second try by luck, which proves nothing."""
        return any("random" in statement for statement in self.statements)


STATE_KEPT = Mistake(
    "state-kept",
    "state kept between calls",
    "A global variable or a default argument remembers the earlier calls, so only the first call "
    "starts clean. Create it inside the function. To see this, make several calls in a row.",
)


SENTINEL = Mistake(
    "sentinel",
    "a fixed number in place of infinity",
    "Real values can lie beyond any number that you pick. Use np.inf, or -np.inf.",
)


def infinity_for_large_number(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Constant(int(number) | float(number)) if number >= MIN_SENTINEL:
            yield _expression("np.inf")
        case ast.BinOp(ast.Constant(), ast.Pow() | ast.LShift(), ast.Constant()):
            yield _expression("np.inf")


ALIASED_ROWS = Mistake(
    "aliased-rows",
    "one list used for every row",
    "Repeating a list does not copy it, so a change to one row changes them all. "
    "Make a new list for each row.",
)


def separate_rows(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp(ast.List([row]), ast.Mult(), n) | ast.BinOp(n, ast.Mult(), ast.List([row])):
            if not isinstance(row, ast.Constant | ast.UnaryOp):
                yield _expression("[{} for _ in range({})]", row, n)
        case ast.Call(ast.Attribute(ast.Name("dict"), "fromkeys"), [keys, row]):
            yield _expression("{{key: {} for key in {}}}", row, keys)


GLOBAL_FOR_ARGUMENT = Mistake(
    "global-for-argument",
    "a name from outside the function in place of its argument",
    "Your function has to work on the arguments that it is given.",
)


def argument_for_global(node: ast.AST) -> Iterator[ast.AST]:
    """The function, with one of its parameters in place of a variable from outside it."""
    if not isinstance(node, ast.FunctionDef) or node.col_offset > 0:
        return  # an inner function may use the variables of the one around it
    inside = [part for statement in node.body for part in ast.walk(statement)]
    names = [part for part in inside if isinstance(part, ast.Name)]
    local = {name.id for name in names if not isinstance(name.ctx, ast.Load)}
    local |= {part.arg for part in ast.walk(node) if isinstance(part, ast.arg)}
    called = {ast.unparse(part.func) for part in inside if isinstance(part, ast.Call)}
    outside = {name.id for name in names} - local - called - {*vars(builtins), "np", "math"}
    for variable in sorted(outside):
        for parameter in node.args.args:
            function = deepcopy(node)
            for part in ast.walk(function):
                if isinstance(part, ast.Name) and part.id == variable:
                    part.id = parameter.arg
            yield function


def without_rounding(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Call(ast.Attribute(ast.Name("np" | "numpy"), "round" | "around"), [number, *_]):
            yield number
        case ast.Call(ast.Name("round"), [number, _]) | ast.Call(ast.Attribute(number, "round")):
            yield number


RETURN_IN_LOOP = Mistake(
    "return-in-loop",
    "return inside the loop",
    "The function ends in the loop's first round. Indent the return less.",
)


def last_line_after_loop(node: ast.AST) -> Iterator[ast.AST]:
    """The function, with the `return` that ends its last loop moved below the loop."""
    match node:
        case ast.FunctionDef(body=[*above, ast.For() | ast.While() as loop]):
            if len(loop.body) > 1 and isinstance(loop.body[-1], ast.Return):
                shorter = _replaced(loop, body=loop.body[:-1])
                yield _replaced(node, body=[*above, shorter, loop.body[-1]])


RETURN_MISSING = Mistake(
    "return-missing",
    "no return",
    "A function gives its result with return. Computing or printing it is not enough.",
)


def with_return(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.FunctionDef(body=[*above, ast.Expr(ast.Call(ast.Name("print"), [*_, result]))]):
            yield _replaced(node, body=[*above, ast.Return(result)])
        case ast.FunctionDef(body=[*above, ast.Expr(result)]):
            yield _replaced(node, body=[*above, ast.Return(result)])
        case ast.FunctionDef(body=[*_, last]) if not isinstance(last, ast.Return):
            targets = (s.targets[0] for s in node.body if isinstance(s, ast.Assign))
            for variable in dict.fromkeys(map(ast.unparse, targets)):
                yield _replaced(node, body=[*node.body, ast.Return(_expression(variable))])


PAIRED_INDICES = Mistake(
    "paired-indices",
    "two lists as indices",
    "With lists a and b, neither D[a, b] nor D[a][b] is the block of rows a and columns b. "
    "D[np.ix_(a, b)] is.",
)


def block_for_pairs(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Subscript(table, ast.Tuple([a, b])) | ast.Subscript(ast.Subscript(table, a), b):
            if not isinstance(a, ast.Slice) and not isinstance(b, ast.Slice):
                yield _expression("{}[np.ix_({}, {})]", table, a, b)


FRACTIONS_LOST = Mistake(
    "fractions-lost",
    "fractions cut off",
    "An array of integers, int() and // all drop what follows the decimal point. Use floats.",
)


def keeping_fractions(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp(op=ast.FloorDiv()) | ast.AugAssign(op=ast.FloorDiv()):
            yield _replaced(node, op=ast.Div())
        case ast.Call(ast.Name("int" | "round"), [number]):
            yield number
        case ast.Call(ast.Attribute(array, "astype"), [ast.Name("int")]):
            yield array
        case ast.Call(ast.Attribute(_, maker), _, keywords) if maker in ARRAY_MAKERS:
            others = [keyword for keyword in keywords if keyword.arg != "dtype"]
            yield _replaced(node, keywords=[*others, ast.keyword("dtype", _expression("float"))])


CARET = Mistake("caret-for-power", "^ for a power", "In Python, a power is written with **.")


def power_for_caret(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitXor):
        yield _replaced(node, op=ast.Pow())


IS_FOR_EQUALS = Mistake(
    "is-for-equals",
    "is in place of ==",
    "Equal numbers need not be the same object. Compare them with ==.",
)


def equals_for_is(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.Compare) and ast.unparse(node.comparators[0]) != "None":
        yield from _with_comparison(node, {ast.Is: ast.Eq, ast.IsNot: ast.NotEq})


CHANGED_IN_LOOP = Mistake(
    "changed-in-loop",
    "a collection changed while looping over it",
    "The loop then skips or repeats items. Loop over a copy.",
)


def looping_over_copy(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.For) and isinstance(node.iter, ast.Name):
        yield _replaced(node, iter=_expression("list({})", node.iter))


POSITIONS_SHIFTED = Mistake(
    "positions-shifted",
    "positions that shift after a removal",
    "Removing an item moves the later ones forward. Remove the later position first.",
)


def removals_swapped(node: ast.AST) -> Iterator[ast.AST]:
    """Two removals from one list by position, in the other order."""
    if isinstance(node, ast.Delete) and len(node.targets) > 1:
        yield _replaced(node, targets=node.targets[::-1])
    if isinstance(node, ast.For | ast.While):
        for place, (first, second) in enumerate(pairwise(node.body)):
            if _list_shortened_by(first) == _list_shortened_by(second) != "":
                body = [*node.body[:place], second, first, *node.body[place + 2 :]]
                yield _replaced(node, body=body)


ROOT_MISSING = Mistake(
    "root-missing",
    "a missing square root",
    "You used a sum of squares where its square root is needed.",
)


def with_root(node: ast.AST) -> Iterator[ast.AST]:
    """The root of a sum of squares, or of what a function that squares returns."""
    match node:
        case ast.Call(ast.Name("sum") | ast.Attribute(_, "sum")) if _has_a_square(node):
            yield _expression("np.sqrt({})", node)
        case ast.FunctionDef(body=[*above, ast.Return(result)]) if result and _has_a_square(node):
            yield _replaced(node, body=[*above, ast.Return(_expression("np.sqrt({})", result))])


WRONG_AXIS = Mistake(
    "wrong-axis",
    "the wrong axis",
    "axis=0 gives one result for each column, axis=1 one for each row, and no axis one in all.",
)


def other_axis(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.keyword("axis", ast.Constant(0 | 1 as axis)):
            yield ast.keyword("axis", ast.Constant(1 - axis))
        case ast.Call(ast.Attribute(_, "mean" | "sum" | "std" | "norm"), [] | [_], []):
            for axis in (0, 1):
                yield _replaced(node, keywords=[ast.keyword("axis", ast.Constant(axis))])


COPY_MISSING = Mistake(
    "copy-missing",
    "two names for the same data",
    "Assignment does not copy a list or an array, so a change shows under both names. Use .copy().",
)


def assigning_copy(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Assign([ast.Name()], ast.Name() | ast.Subscript() as value):
            yield _replaced(node, value=_expression("{}.copy()", value))


BOUNDARY = Mistake(
    "comparison-at-equality",
    "a comparison that is wrong for equal values",
    "Check where the task needs < or >, and where it needs <= or >=.",
)


def other_boundary(node: ast.AST) -> Iterator[ast.AST]:
    swaps = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}
    return _with_comparison(node, swaps)


def minus_infinity_for_start(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.Assign) and ast.unparse(node.value) in ("0", "0.0", "-1", "-1.0"):
        yield _replaced(node, value=_expression("-np.inf"))


NOT_RESET = Mistake(
    "not-reset",
    "a variable that is not reset",
    "It keeps its value from the loop's last round. Set it again at the start of each round.",
)


def reset_in_loop(node: ast.AST) -> Iterator[ast.AST]:
    """A block, with a variable that is set before one of its loops set again in each round."""
    if not isinstance(node, ast.FunctionDef | ast.For | ast.While):
        return
    for place, loop in enumerate(node.body):
        if not isinstance(loop, ast.For | ast.While):
            continue
        inner_loops = [part for part in loop.body if isinstance(part, ast.For | ast.While)]
        changed = set().union(*map(_names_changed_by, inner_loops))
        above = [line for line in node.body[:place] if isinstance(line, ast.Assign)]
        resets = [line for line in above if _names_changed_by(line) & changed]
        for chosen in [*([line] for line in resets), *([resets] if len(resets) > 1 else [])]:
            longer = _replaced(loop, body=[*chosen, *loop.body])
            yield _replaced(node, body=[*node.body[:place], longer, *node.body[place + 1 :]])


RANGE_OFF_BY_ONE = Mistake(
    "range-off-by-one",
    "a range that is off by one",
    "range(a, b) begins at a, and ends at b - 1.",
)


def range_moved_by_one(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Call(ast.Name("range"), [*start, stop]) if len(start) < 2:
            for moved in _off_by_one(stop):
                yield _replaced(node, args=[*start, moved])
            for moved in _off_by_one(start[0]) if start else ():
                yield _replaced(node, args=[moved, stop])


REVERSED = Mistake(
    "smaller-and-larger-swapped",
    "smaller and larger swapped",
    "One step takes the larger value where it needs the smaller, or the other way round.",
)


def other_direction(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Name(name) if name in OPPOSITES:
            yield _replaced(node, id=OPPOSITES[name])
        case ast.Attribute(_, name) if name in OPPOSITES:
            yield _replaced(node, attr=OPPOSITES[name])
    swaps = {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE}
    yield from _with_comparison(node, swaps)


# These can imitate a misunderstanding of the subject, so they are tried before the catalogue.
FIRST_REPAIRS: dict[Rewrite, Mistake] = {
    infinity_for_large_number: SENTINEL,
    separate_rows: ALIASED_ROWS,
    argument_for_global: GLOBAL_FOR_ARGUMENT,
    without_rounding: ROUNDED,
    last_line_after_loop: RETURN_IN_LOOP,
}
# An edit that causes an endless loop ends the search, so the riskiest edits come last.
LAST_REPAIRS: dict[Rewrite, Mistake] = {
    with_return: RETURN_MISSING,
    block_for_pairs: PAIRED_INDICES,
    keeping_fractions: FRACTIONS_LOST,
    power_for_caret: CARET,
    equals_for_is: IS_FOR_EQUALS,
    looping_over_copy: CHANGED_IN_LOOP,
    removals_swapped: POSITIONS_SHIFTED,
    with_root: ROOT_MISSING,
    other_axis: WRONG_AXIS,
    assigning_copy: COPY_MISSING,
    other_boundary: BOUNDARY,
    minus_infinity_for_start: SENTINEL,
    reset_in_loop: NOT_RESET,
    range_moved_by_one: RANGE_OFF_BY_ONE,
    other_direction: REVERSED,
}
REPAIR_MISTAKES = (STATE_KEPT, *FIRST_REPAIRS.values(), *LAST_REPAIRS.values())


def fresh_start(source: Source) -> Correction:
    """The code as it is, but defined again before each call."""
    return Correction((STATE_KEPT,), partial(_retry, source, source.statements))


def first_repairs(source: Source) -> Iterator[Correction]:
    """Each of the first repairs, and then each two of them together."""
    yield from _repairs(source, [(rewrite,) for rewrite in FIRST_REPAIRS])
    yield from _repairs(source, combinations(FIRST_REPAIRS, 2))


def last_repairs(source: Source) -> Iterator[Correction]:
    return _repairs(source, [(rewrite,) for rewrite in LAST_REPAIRS])


def _repairs(source: Source, choices: Iterable[tuple[Rewrite, ...]]) -> Iterator[Correction]:
    code = "\n".join(source.statements)
    with suppress(SyntaxError, ValueError, RecursionError):
        code = ast.unparse(ast.parse(code if len(code) <= MAX_CODE_LENGTH else ""))
        for chosen in choices:
            mistakes = tuple((FIRST_REPAIRS | LAST_REPAIRS)[rewrite] for rewrite in chosen)
            share = WRONG_FORM_SHARE if mistakes == (ROUNDED,) else 0
            for edited in islice(_edits(code, *chosen), MAX_EDITS):
                retry = partial(_retry, source, [edited])
                yield Correction(mistakes, retry, share, _edit_description(code, edited))


def _retry(source: Source, statements: Sequence[str], trial: Trial) -> Reply:
    return source.call_after(statements, trial.args)


def _edits(code: str, rewrite: Rewrite, *more: Rewrite) -> Iterator[str]:
    """The code with a rewrite at one place, or at all its places, and then with any more."""
    tree, changes = _changes(code, rewrite)
    for change in changes:
        edited = ast.unparse(_substituted(tree, change))
        yield from _edits(edited, *more) if more else [edited]


@lru_cache(maxsize=2 * len(FIRST_REPAIRS))  # since each is tried alone, and then in pairs
def _changes(code: str, rewrite: Rewrite) -> tuple[ast.AST, list[dict[ast.AST, ast.AST]]]:
    """The code's syntax tree, and for each edit the nodes that it replaces."""
    tree, nodes = _parsed(code)
    options = {node: found for node in nodes if (found := list(rewrite(node)))}
    changes = [{node: new} for node, found in options.items() for new in found]
    if len(options) > 1:
        changes.append({node: found[0] for node, found in options.items()})
    return tree, changes


@lru_cache(maxsize=2)  # since one rewrite after another searches the same code
def _parsed(code: str) -> tuple[ast.AST, list[ast.AST]]:
    """The code's syntax tree, and all the nodes in it."""
    tree = ast.parse(code)
    return tree, list(ast.walk(tree))


def _substituted(node: Any, replacements: Mapping[ast.AST, ast.AST]) -> Any:
    """A copy of a syntax tree, with some of its nodes replaced."""
    if isinstance(node, list):
        return [_substituted(item, replacements) for item in node]
    if not isinstance(node, ast.AST):
        return node
    changed = replacements.get(node, node)
    if node in replacements:  # the replacement may hold the node itself
        replacements = {old: new for old, new in replacements.items() if old is not node}
    parts = {name: _substituted(part, replacements) for name, part in vars(changed).items()}
    return type(changed)(**parts)


def _edit_description(before: str, after: str) -> str:
    """The lines that an edit takes out and puts in."""
    lines = list(unified_diff(before.splitlines(), after.splitlines(), n=0))[2:]
    old, new = ([f"  {line[1:].strip()}" for line in lines if line[0] == sign] for sign in "-+")
    if old == new:
        return "\n".join(["This line is in the wrong place:", *old])
    return "\n".join(["Change", *old, "to", *new] if old else ["This is missing:", *new])


def _names_changed_by(node: ast.AST) -> set[str]:
    """The variables that some code assigns or appends to."""
    names = set()
    for part in ast.walk(node):
        match part:
            case ast.Name(name, ast.Store()) | ast.Attribute(ast.Name(name), "append"):
                names.add(name)
    return names


def _list_shortened_by(statement: ast.stmt) -> str:
    match statement:
        case ast.Delete([ast.Subscript(items)]) | ast.Expr(ast.Call(ast.Attribute(items, "pop"))):
            return ast.unparse(items)
    return ""


def _has_a_square(node: ast.AST) -> bool:
    code = ast.unparse(node)
    return "** 2" in code or "square(" in code


def _off_by_one(number: ast.expr) -> list[ast.expr]:
    """One less and one more, written as a person would."""
    match number:
        case ast.Constant(int(value)):
            return [ast.Constant(value - 1), ast.Constant(value + 1)]
        case ast.BinOp(base, ast.Add() | ast.Sub(), ast.Constant(1)):
            return [base, _replaced(number, right=ast.Constant(2))]
    return [_expression("{} - 1", number), _expression("{} + 1", number)]


def _with_comparison(node: ast.AST, swaps: dict) -> Iterator[ast.AST]:
    if isinstance(node, ast.Compare):
        for place, operator in enumerate(node.ops):
            if other := swaps.get(type(operator)):
                yield _replaced(node, ops=[*node.ops[:place], other(), *node.ops[place + 1 :]])


def _expression(template: str, *parts: ast.AST) -> ast.expr:
    code = template.format(*(f"({ast.unparse(part)})" for part in parts)) if parts else template
    return ast.parse(code, mode="eval").body


def _replaced(node: Node, **fields: object) -> Node:
    """A copy of the node with other values in these fields."""
    changed = copy(node)
    vars(changed).update(fields)
    return changed
