"""The user's cache folder, which keeps what the build downloads or compiles for the next build."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from grader.errors import CourseError

missing: list[str] = []  # each name that this process has asked for in vain


class Unavailable(CourseError):
    """A package cannot be had. The message says why, and the build goes on without it."""


def cache_folder() -> Path:
    return user_cache_path("cluster-course", appauthor=False)


def cached(name: str, what: str, make: Callable[[Path], Path]) -> Path:
    """The folder with this name in the cache. It is either whole or absent.

    If it is absent, `make` is given an empty folder to work in, and returns the folder to keep.
    Raises Unavailable, with `what` as the subject of its message, if that cannot be stored.
    """
    folder = cache_folder() / name
    if folder.is_dir():
        return folder
    missing.append(name)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder.parent) as scratch:
            empty = Path(scratch, "new")
            empty.mkdir()
            make(empty).rename(folder)
    except OSError as error:
        if not folder.is_dir():  # Otherwise another build made it at the same time.
            raise Unavailable(f"{what} could not be stored: {error}.") from error
    missing.remove(name)
    return folder
