"""Compile the page's Python ahead of time, so that the page starts sooner."""

import hashlib
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from grader.site.cache import Unavailable, cached

HERE = Path(__file__).parent


def compiled(pyodide: Path, archives: list[Path]) -> list[Path]:
    """The archives as bytecode, from the cache. If Node.js cannot make those, the same archives."""
    inputs = [HERE / "compile.mjs", HERE / "archive.py", *archives]
    pin = hashlib.sha256(b"".join(file.read_bytes() for file in inputs)).hexdigest()[:12]

    def compile_into(folder: Path) -> Path:
        _run_compiler(pyodide, folder, *archives)
        return folder

    try:
        folder = cached(f"bytecode/{pin}", "The bytecode", compile_into)
    except (Unavailable, subprocess.SubprocessError):
        return archives
    return [folder / archive.name for archive in archives]


def add_bytecode(pyodide: Path, archive: Path) -> None:
    """Put bytecode beside the sources in an archive, if Node.js can make it.

    This is for our own code, whose sources the judge reads. It changes too often to be cached.
    """
    with suppress(OSError, subprocess.SubprocessError), TemporaryDirectory() as folder:
        _run_compiler("--keep-sources", pyodide, folder, archive)
        shutil.copyfile(Path(folder, archive.name), archive)


def _run_compiler(*arguments: str | Path) -> None:
    command = [shutil.which("node") or "node", HERE / "compile.mjs", *arguments]
    subprocess.run(list(map(str, command)), capture_output=True, check=True, timeout=600)
