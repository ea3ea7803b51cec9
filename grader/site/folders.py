"""Read and write whole folders and stored values.

Only contents are copied, so what comes from a read-only folder can be replaced and removed.
"""

import os
import pickle
from collections.abc import Mapping
from pathlib import Path
from typing import Any


def files_in(folder: Path) -> set[str]:
    """The path of each file under the folder, from there."""
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def read_files(folder: Path) -> dict[str, bytes]:
    """The content of each of the `files_in` the folder."""
    return {name: (folder / name).read_bytes() for name in sorted(files_in(folder))}


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write each content to its path under the folder."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def write_pickle(file: Path, value: object) -> None:
    """Store a value in one step, so that no other process or later build finds half of it."""
    unfinished = file.with_name(f"{file.name}.{os.getpid()}")
    write_files(file.parent, {unfinished.name: pickle.dumps(value)})
    unfinished.replace(file)


def read_pickle(file: Path) -> Any:
    """The value that `write_pickle` stored, or None if it is missing or cannot be read."""
    try:
        return pickle.loads(file.read_bytes())
    except Exception:  # A damaged file, or one from other code, can raise anything.
        return None
