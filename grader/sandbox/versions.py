"""Could a name that is missing here exist in the student's version of Python or of a library?"""

import ast
import builtins
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

import numpy as np
import scipy.spatial.distance

# Type stubs list what each version of the standard library has. Jedi comes with a copy of them.
_JEDI = find_spec("jedi")
STUBS = Path(str(_JEDI and _JEDI.origin)).parent / "third_party" / "typeshed" / "stdlib"
REMOVED_FROM_NUMPY = {
    *getattr(np, "__expired_attributes__", ()),
    *getattr(np, "__former_attrs__", ()),
    *("in1d", "trapz", "product", "cumproduct", "row_stack", "msort", "asscalar", "math"),
    *("ptp", "itemset", "tostring", "newbyteorder", "bool8", "int0"),
}
# `np.norm` and `np.len` are no version's names: they belong to one of these.
CONFUSED_WITH_NUMPY = (builtins, np.linalg, np.random, scipy.spatial, scipy.spatial.distance)
CONFUSED_WITH_NUMPY_KEYWORDS = ("key", "reverse")
BUILTINS_NEWER_THAN_STUBS = ("frozendict", "sentinel", "take_bytes")


def may_have_attribute(owner: object, name: str) -> bool:
    """Might this module or object have the attribute on another machine?"""
    kind = owner if isinstance(owner, type | ModuleType) else type(owner)
    module = kind.__name__ if isinstance(kind, ModuleType) else kind.__module__
    library = module.partition(".")[0]
    if is_students(module):
        return False
    if library in sys.stdlib_module_names:
        if _is_in_some_version(kind, name):
            return True
        if module == "builtins":  # or every undefined variable would be in doubt
            return name in BUILTINS_NEWER_THAN_STUBS
    if library == "numpy":
        if name in REMOVED_FROM_NUMPY:
            return True
        if isinstance(kind, type) or any(hasattr(other, name) for other in CONFUSED_WITH_NUMPY):
            return False
    return not is_misspelling(name, dir(owner))


def may_take_keyword(module: str, function: str, keyword: str, known: Iterable[str]) -> bool:
    """Might a function of this module, whose `known` parameters lack it, take it elsewhere?"""
    if is_students(module):
        return False
    if f"{function}({keyword})" in _not_in_every_version(module):
        return True
    if module == "builtins":
        return False
    return keyword not in CONFUSED_WITH_NUMPY_KEYWORDS and not is_misspelling(keyword, known)


def is_students(module: str) -> bool:
    """Is this the notebook itself, or a module that it wrote?"""
    return module == "__main__" or Path(f"{module}.py").exists()


def is_misspelling(word: str, known: Iterable[str]) -> bool:
    """Does a known word differ from this one only in case, or by one slip of the keys?"""

    def shortened(text: str) -> set[str]:
        return {(text[:n] + text[n + 1 :]).lower() for n in range(len(text) + 1)}

    variants = shortened(word)
    return any(variants & shortened(other) for other in known if other != word)


def _is_in_some_version(kind: type | ModuleType, name: str) -> bool:
    """Is a standard module or class known to have this attribute in another version of Python?"""
    if isinstance(kind, ModuleType):
        return name in _not_in_every_version(kind.__name__)
    return any(f"{b.__name__}.{name}" in _not_in_every_version(b.__module__) for b in kind.__mro__)


@cache
def _not_in_every_version(module: str) -> set[str]:
    """What a standard module's stubs define under an `if`: `f`, `Class.f` and `f(keyword)`."""
    public = module.removeprefix("_").replace("._local", "").replace(".", "/")
    places = (f"{public}.pyi", f"_{public}.pyi", f"{public}/__init__.pyi")
    stubs = [STUBS / place for place in places if (STUBS / place).exists()]
    return {name for stub in stubs for name in _conditional(ast.parse(stub.read_bytes()).body)}


def _conditional(body: list[ast.stmt], owner: str = "", inside: bool = False) -> Iterator[str]:
    for node in body:
        names = []
        match node:
            case ast.If():
                yield from _conditional([*node.body, *node.orelse], owner, True)
            case ast.ClassDef():
                yield from _conditional(node.body, node.name, inside)
                names = [node.name]
            case ast.FunctionDef() if inside:
                called = owner if node.name in ("__new__", "__init__") else node.name
                yield from (f"{called}({a.arg})" for a in [*node.args.args, *node.args.kwonlyargs])
                names = [node.name]
            case ast.AnnAssign(target=ast.Name(name)) | ast.Assign(targets=[ast.Name(name)]):
                names = [name]
            case ast.ImportFrom():
                names = [alias.asname or alias.name for alias in node.names]
        yield from (f"{owner}.{name}".removeprefix(".") for name in names if inside)
