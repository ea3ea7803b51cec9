"""List the files in a download: a zip, a folder or one notebook. None is read until asked for."""

import os
import re
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from zipfile import BadZipFile, ZipFile, ZipInfo

from grader.errors import CourseError
from grader.grading.intake.files import LITTER

MAX_LISTED = 500_000
ENCRYPTED, UTF8_NAME = 0x1, 0x800  # flags of a zip's entry
LEADS_OUTSIDE = re.compile(r"^/|^[A-Za-z]:/|(^|/)\.\.(/|$)")
EMPTY_STEP = re.compile(r"(?<![^/])\.?/")  # "./", or the second slash of two
IS_LINK = "it is a link to somewhere else"


@dataclass(frozen=True)
class DownloadedFile:
    """One file, under its path in the download. If it has a `fault`, it must not be read."""

    path: str
    size: int = 0
    read: Callable[[], bytes] = bytes
    fault: str = ""


def is_junk(path: str) -> bool:
    """Whether a program made the file unasked, as with `.DS_Store` and Jupyter's checkpoints."""
    parts = path.split("/")
    return parts[-1] in ("Thumbs.db", "desktop.ini") or any(map(LITTER.fullmatch, parts))


def is_notebook(path: str) -> bool:
    return path.lower().endswith(".ipynb")


@contextmanager
def open_download(download: Path) -> Iterator[list[DownloadedFile]]:
    """The files in order of path. They can be read until the `with` block ends."""
    if download.is_dir():
        yield _sorted_files(download, _folder_entries(download))
    elif download.suffix.lower() == ".ipynb":
        yield [DownloadedFile(download.name, download.stat().st_size, download.read_bytes)]
    else:
        try:
            archive = ZipFile(download)
        except (BadZipFile, NotImplementedError, UnicodeError) as error:
            raise CourseError(
                f"{download} cannot be unpacked: {error}. "
                "Give a zip as it was downloaded, or a folder."
            ) from None
        with archive:
            entries = (_zip_entry(archive, entry) for entry in archive.infolist())
            yield _sorted_files(download, entries)


def _sorted_files(download: Path, entries: Iterator[DownloadedFile]) -> list[DownloadedFile]:
    """The entries in order, without a zip's folders or macOS's resource forks."""
    listed = list(islice(entries, MAX_LISTED + 1))
    if len(listed) > MAX_LISTED:
        raise CourseError(f"{download} holds over {MAX_LISTED:,} files. Nothing was collected.")
    files = []
    for entry in listed:
        parts = entry.path.split("/")
        if parts[-1] not in ("", ".") and "__MACOSX" not in parts:
            files.append(entry)
    return sorted(files, key=lambda file: file.path)


def _folder_entries(folder: Path) -> Iterator[DownloadedFile]:
    """Everything below the folder. Links are listed, and never followed."""
    unopened: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=unopened.append):
        for path in (Path(parent, name) for name in [*folders, *names]):
            relative = path.relative_to(folder).as_posix()
            if path.is_symlink():
                yield DownloadedFile(relative, fault=IS_LINK)
            elif path.is_file():
                yield DownloadedFile(relative, path.stat().st_size, path.read_bytes)
            elif not path.is_dir():
                yield DownloadedFile(relative, fault="it is not an ordinary file")
    for error in unopened:
        if Path(error.filename) == folder:
            raise error
        relative = Path(error.filename).relative_to(folder).as_posix()
        yield DownloadedFile(relative, fault="the folder cannot be opened")


def _zip_entry(archive: ZipFile, entry: ZipInfo) -> DownloadedFile:
    path = entry.filename
    if not entry.flag_bits & UTF8_NAME:  # many programs write UTF-8 without saying so
        from bs4 import UnicodeDammit  # slow to import

        path = UnicodeDammit(path.encode("cp437"), ["utf-8", "cp437"]).unicode_markup or path
    path = path.replace("\\", "/")
    fault = ""
    if LEADS_OUTSIDE.search(path):
        fault = "its path leads out of the download"
    elif stat.S_ISLNK(entry.external_attr >> 16):
        fault = IS_LINK
    elif entry.flag_bits & ENCRYPTED:
        fault = "it needs a password"
    read = partial(archive.read, entry)
    return DownloadedFile(EMPTY_STEP.sub("", path), entry.file_size, read, fault)
