"""Small rewrites of Python code, each of which undoes one common slip.

Each takes a node of a syntax tree, and yields the code that could stand in its place.
"""

import ast
import builtins
from collections.abc import Callable, Iterator
from copy import copy, deepcopy
from itertools import pairwise
from typing import TypeVar

Node = TypeVar("Node", bound=ast.AST)
Rewrite = Callable[[ast.AST], Iterator[ast.AST]]
LEAST_SENTINEL = 99
ARRAY_MAKERS = {"array", "empty", "empty_like", "full", "full_like", "zeros", "zeros_like"}
OPPOSITES = {"min": "max", "argmin": "argmax", "minimum": "maximum", "amin": "amax"}
OPPOSITES |= {high: low for low, high in OPPOSITES.items()}


def separate_rows(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp(ast.List([row]), ast.Mult(), n) | ast.BinOp(n, ast.Mult(), ast.List([row])):
            if not isinstance(row, ast.Constant | ast.UnaryOp):
                yield _expression("[{} for _ in range({})]", row, n)
        case ast.Call(ast.Attribute(ast.Name("dict"), "fromkeys"), [keys, row]):
            yield _expression("{{key: {} for key in {}}}", row, keys)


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


def infinity_for_large_number(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Constant(int(number) | float(number)) if number >= LEAST_SENTINEL:
            yield _expression("np.inf")
        case ast.BinOp(ast.Constant(), ast.Pow() | ast.LShift(), ast.Constant()):
            yield _expression("np.inf")


def minus_infinity_for_start(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.Assign) and ast.unparse(node.value) in ("0", "0.0", "-1", "-1.0"):
        yield _replaced(node, value=_expression("-np.inf"))


def without_rounding(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Call(ast.Attribute(ast.Name("np" | "numpy"), "round" | "around"), [number, *_]):
            yield number
        case ast.Call(ast.Name("round"), [number, _]) | ast.Call(ast.Attribute(number, "round")):
            yield number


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


def block_for_pairs(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Subscript(table, ast.Tuple([a, b])) | ast.Subscript(ast.Subscript(table, a), b):
            if not isinstance(a, ast.Slice) and not isinstance(b, ast.Slice):
                yield _expression("{}[np.ix_({}, {})]", table, a, b)


def looping_over_copy(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.For) and isinstance(node.iter, ast.Name):
        yield _replaced(node, iter=_expression("list({})", node.iter))


def assigning_copy(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Assign([ast.Name()], ast.Name() | ast.Subscript() as value):
            yield _replaced(node, value=_expression("{}.copy()", value))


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


def last_line_after_loop(node: ast.AST) -> Iterator[ast.AST]:
    """The function, with the `return` that ends its last loop moved below the loop."""
    match node:
        case ast.FunctionDef(body=[*above, ast.For() | ast.While() as loop]):
            if len(loop.body) > 1 and isinstance(loop.body[-1], ast.Return):
                shorter = _replaced(loop, body=loop.body[:-1])
                yield _replaced(node, body=[*above, shorter, loop.body[-1]])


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


def removals_swapped(node: ast.AST) -> Iterator[ast.AST]:
    """Two removals from one list by position, in the other order."""
    if isinstance(node, ast.Delete) and len(node.targets) > 1:
        yield _replaced(node, targets=node.targets[::-1])
    if isinstance(node, ast.For | ast.While):
        for place, (first, second) in enumerate(pairwise(node.body)):
            if _list_shortened_by(first) == _list_shortened_by(second) != "":
                body = [*node.body[:place], second, first, *node.body[place + 2 :]]
                yield _replaced(node, body=body)


def power_for_caret(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitXor):
        yield _replaced(node, op=ast.Pow())


def equals_for_is(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.Compare) and ast.unparse(node.comparators[0]) != "None":
        yield from _with_comparison(node, {ast.Is: ast.Eq, ast.IsNot: ast.NotEq})


def other_boundary(node: ast.AST) -> Iterator[ast.AST]:
    swaps = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}
    return _with_comparison(node, swaps)


def other_direction(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Name(name) if name in OPPOSITES:
            yield _replaced(node, id=OPPOSITES[name])
        case ast.Attribute(_, name) if name in OPPOSITES:
            yield _replaced(node, attr=OPPOSITES[name])
    swaps = {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE}
    yield from _with_comparison(node, swaps)


def range_moved_by_one(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Call(ast.Name("range"), [*start, stop]) if len(start) < 2:
            for moved in _neighbours(stop):
                yield _replaced(node, args=[*start, moved])
            for moved in _neighbours(start[0]) if start else ():
                yield _replaced(node, args=[moved, stop])


def with_root(node: ast.AST) -> Iterator[ast.AST]:
    """The root of a sum of squares, or of what a function that squares returns."""
    match node:
        case ast.Call(ast.Name("sum") | ast.Attribute(_, "sum")) if _squares(node):
            yield _expression("np.sqrt({})", node)
        case ast.FunctionDef(body=[*above, ast.Return(ast.expr() as result)]) if _squares(node):
            yield _replaced(node, body=[*above, ast.Return(_expression("np.sqrt({})", result))])


def other_axis(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.keyword("axis", ast.Constant(0 | 1 as axis)):
            yield ast.keyword("axis", ast.Constant(1 - axis))
        case ast.Call(ast.Attribute(_, "mean" | "sum" | "std" | "norm"), [] | [_], []):
            for axis in (0, 1):
                yield _replaced(node, keywords=[ast.keyword("axis", ast.Constant(axis))])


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


def _squares(node: ast.AST) -> bool:
    code = ast.unparse(node)
    return "** 2" in code or "square(" in code


def _neighbours(number: ast.expr) -> list[ast.expr]:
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
