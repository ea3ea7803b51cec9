"""Tell an error that our environment caused from one that the student would see as well."""

import ast
import builtins
import errno
import inspect
import linecache
import re
import sys
from contextlib import suppress
from itertools import islice
from types import ModuleType, TracebackType
from typing import Any

import numpy as np

from grader.sandbox.frames import STUDENT_FILE, levels_of
from grader.sandbox.versions import is_misspelling, may_have_attribute, may_take_keyword

OFTEN_IMPORTED = (
    *("numpy", "scipy", "matplotlib", "pandas", "tqdm", "sklearn"),
    *("math", "itertools", "collections", "functools", "heapq", "statistics", "random", "typing"),
)
UNKNOWN_KEYWORD = re.compile("unexpected keyword|invalid keyword|takes no keyword")
NOT_A_SCALAR = re.compile("only 0-dimensional arrays|setting an array element with a sequence")

LIBRARY = 'a library or module that the grader lacks (see "libraries" in course.json)'
VERSION = "something that the grader's Python or libraries lack (a mistake, or another version's)"
CHAINED_ASSIGNMENT = "pandas 2: from pandas 3 on, `table[column][rows] = value` changes nothing"
BLOCKED = "a file, thread, process or connection that graded code cannot have"


def what_was_missing(error: BaseException) -> str | None:
    """What the code needed and did not get here, or None if the error is the student's own."""
    message = str(error) if isinstance(error, Exception) else ""
    match error:
        case ModuleNotFoundError(name=str(name)) if "." not in name:
            return None if name == "np" or is_misspelling(name, OFTEN_IMPORTED) else LIBRARY
        case ImportError():
            return VERSION if _may_import_elsewhere(error) else None
        case OSError():
            return None if error.errno == errno.EFBIG else BLOCKED
        case RuntimeError() if "start new thread" in message:
            return BLOCKED
        case Exception() if re.match(r"File .* not found", message):  # from %run
            return BLOCKED
        case KeyboardInterrupt() if _was_importing(error):
            return "more time to import a library"
    return VERSION if _may_work_in_another_version(error, message) else None


def _may_work_in_another_version(error: BaseException, message: str) -> bool:
    match error:
        case AttributeError(name=str(name)):
            return may_have_attribute(error.obj, name)
        case AttributeError():
            return "was removed" in message or "deprecated" in message
        case SyntaxError(filename=str(file)):  # in a module that the notebook wrote
            return file.endswith(".py")
        case NameError(name=str(name)):
            return may_have_attribute(builtins, name)
        case TypeError() if UNKNOWN_KEYWORD.search(message):
            return _may_take_keywords(error)
        case TypeError() | ValueError() if NOT_A_SCALAR.search(message):
            return _used_array_of_one_as_number(error)
        case ValueError():  # NumPy 1 took `copy=False` to mean "only if needed"
            return "Unable to avoid copy" in message
    return False


def _may_import_elsewhere(error: ImportError) -> bool:
    parent, _, name = (error.name or "").rpartition(".")
    if found := re.match(r"cannot import name '(\w+)'", str(error)):
        parent, name = error.name or "", found[1]
    elif not isinstance(error, ModuleNotFoundError):
        return True
    return parent not in sys.modules or may_have_attribute(sys.modules[parent], name)


def _was_importing(error: BaseException) -> bool:
    codes = [level.tb_frame.f_code for level in levels_of(error)]
    return any(c.co_name == "<module>" and not c.co_filename.startswith("<") for c in codes) and (
        not codes[-1].co_filename.startswith(STUDENT_FILE)
    )


def _may_take_keywords(error: TypeError) -> bool:
    """When the call cannot be looked into, the student has the benefit of the doubt."""
    with suppress(Exception):
        level = _students_last_level(error)
        call = next(node for node in _failing_nodes(level) if isinstance(node, ast.Call))
        function = _value_of(call.func, level)
        module = getattr(function, "__module__", None) or type(function.__self__).__module__
        known = []
        with suppress(ValueError, TypeError):
            known = list(inspect.signature(function).parameters)
        given = [keyword.arg for keyword in call.keywords if keyword.arg]
        refused = [keyword for keyword in given if f"'{keyword}'" in str(error)] or given
        return any(may_take_keyword(module, function.__name__, word, known) for word in refused)
    return True


def _used_array_of_one_as_number(error: Exception) -> bool:
    """Older versions of NumPy accept `float(np.array([1.0]))` and `row[0] = np.array([1.0])`."""
    with suppress(Exception):
        level = _students_last_level(error)
        node = _failing_nodes(level)[0]
        used = node.args if isinstance(node, ast.Call) else [node.value]
        values = [_value_of(expression, level) for expression in used]
        return any(isinstance(v, np.ndarray) and v.ndim and v.size == 1 for v in values)
    return True


def _students_last_level(error: BaseException) -> TracebackType:
    levels = reversed(levels_of(error))
    return next(t for t in levels if t.tb_frame.f_code.co_filename.startswith(STUDENT_FILE))


def _failing_nodes(level: TracebackType) -> list[ast.Call | ast.Assign | ast.AugAssign]:
    """The calls and assignments around the instruction that failed, the innermost first."""
    code = level.tb_frame.f_code
    line, end_line, column, end_column = next(
        islice(code.co_positions(), level.tb_lasti // 2, None)
    )
    tree = ast.parse("".join(linecache.getlines(code.co_filename)))
    return [
        node
        for node in reversed(list(ast.walk(tree)))
        if isinstance(node, ast.Call | ast.Assign | ast.AugAssign)
        and (node.lineno, node.col_offset) <= (line, column)
        and (end_line, end_column) <= (node.end_lineno, node.end_col_offset)
    ]


def _value_of(expression: ast.expr, level: TracebackType) -> Any:
    """Evaluate an expression again. Raises if that might change the student's data."""
    names = {**level.tb_frame.f_globals, **level.tb_frame.f_locals}
    for call in (node for node in ast.walk(expression) if isinstance(node, ast.Call)):
        path = ast.unparse(call.func).split(".")
        root = names.get(path[0])
        is_numpys = isinstance(root, ModuleType) and root.__name__ == "numpy"
        if not (is_numpys or hasattr(np.ndarray, path[-1]) or path in (["len"], ["abs"], ["sum"])):
            raise ValueError("this call may have side effects")
    return eval(compile(ast.Expression(expression), "<again>", "eval"), names)
