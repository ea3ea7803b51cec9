"""Turn an archive of Python into one of bytecode. compile.mjs runs this inside Pyodide."""

import marshal
import re
from importlib.util import MAGIC_NUMBER, cache_from_source
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

# Tests, type stubs, and what is needed only to build extensions or programs.
UNUSED = re.compile(r"/(tests|f2py|_pyinstaller|_examples)/|_tests\..*\.so$|\.(pyi|pxd|h|c|a)$")
UNCHECKED = 1  # the flag for bytecode that is used without a look at its source (PEP 552)
HEADER = MAGIC_NUMBER + UNCHECKED.to_bytes(4, "little") + bytes(8)


def compile_archive(source: str, target: str, keep_sources: bool) -> None:
    """Copy a zip file without the UNUSED files, with a .pyc for each .py or in its place."""
    with ZipFile(source) as old, ZipFile(target, "w") as new:
        for name in old.namelist():
            if UNUSED.search(name):
                continue
            content = old.read(name)
            if name.endswith(".py"):
                bytecode = HEADER + marshal.dumps(compile(content, name, "exec", dont_inherit=True))
                place = cache_from_source(name) if keep_sources else f"{name}c"
                new.writestr(ZipInfo(place), bytecode, ZIP_DEFLATED)
            if keep_sources or not name.endswith(".py"):
                new.writestr(ZipInfo(name), content, ZIP_DEFLATED)
