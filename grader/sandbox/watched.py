"""Compile a student's statement so that we see its errors, even those that it catches itself."""

import __future__

import ast
import linecache
from functools import lru_cache
from itertools import count
from types import CodeType

from grader.sandbox.frames import STUDENT_FILE

WATCHER = "__watch_error__"  # the built-in function that the compiled code calls
_numbers = count()


@lru_cache(maxsize=256)
def compiled(source: str) -> CodeType:
    """Annotations are not evaluated, as from Python 3.14 on."""
    filename = f"{STUDENT_FILE} {next(_numbers)}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
    tree = ast.parse(source + "\n", filename)
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.Try | ast.TryStar | ast.With):
            node.body = [_watched(node.body)]
    return compile(tree, filename, "exec", __future__.annotations.compiler_flag)


def _watched(body: list[ast.stmt]) -> ast.Try:
    """The same statements, which show any error to the watcher and then raise it as before."""
    handler = ast.ExceptHandler(None, None, ast.parse(f"{WATCHER}(); raise").body)
    watched = ast.Try(body, [handler], [], [])
    for node in [watched, *ast.walk(handler)]:
        ast.copy_location(node, body[0])
    return watched
