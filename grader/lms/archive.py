"""The files in a download: a zip, a folder or one notebook. None is read until it is asked for."""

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

from bs4 import UnicodeDammit

from grader.errors import CourseError
from grader.grading.intake.files import LITTER

MOST_LISTED = 500_000
ENCRYPTED, UTF8_NAME = 0x1, 0x800
LINK = "it is a link to somewhere else"


@dataclass(frozen=True)
class Member:
    """One file, under its path in the download. If it has a `fault`, it must not be read."""

    name: str
    size: int = 0
    read: Callable[[], bytes] = bytes
    fault: str = ""

    @property
    def is_litter(self) -> bool:
        """Whether a program made it unasked, as with `.DS_Store` and Jupyter's checkpoints."""
        parts = self.name.split("/")
        return parts[-1] in ("Thumbs.db", "desktop.ini") or any(map(LITTER.fullmatch, parts))


@contextmanager
def members_of(download: Path) -> Iterator[list[Member]]:
    """The files in order of name, which can be read until the `with` block ends."""
    if download.is_dir():
        yield _listed(download, _walked(download))
    elif download.suffix.lower() == ".ipynb":
        yield [Member(download.name, download.stat().st_size, download.read_bytes)]
    else:
        try:
            archive = ZipFile(download)
        except (BadZipFile, NotImplementedError, UnicodeError) as error:
            raise CourseError(
                f"{download} cannot be unpacked: {error}. "
                "Give a zip as it was downloaded, or a folder."
            ) from None
        with archive:
            yield _listed(download, (_packed(archive, entry) for entry in archive.infolist()))


def _listed(download: Path, members: Iterator[Member]) -> list[Member]:
    listed = list(islice(members, MOST_LISTED + 1))
    if len(listed) > MOST_LISTED:
        raise CourseError(f"{download} holds over {MOST_LISTED:,} files. Nothing was collected.")
    files = (m for m in listed if m.name.rpartition("/")[2] not in ("", "."))
    return sorted((m for m in files if "__MACOSX" not in m.name.split("/")), key=lambda m: m.name)


def _walked(folder: Path) -> Iterator[Member]:
    """Links are listed, and never followed."""
    closed: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=closed.append):
        for path in (Path(parent, name) for name in [*folders, *names]):
            name = path.relative_to(folder).as_posix()
            if path.is_symlink():
                yield Member(name, fault=LINK)
            elif path.is_file():
                yield Member(name, path.stat().st_size, path.read_bytes)
            elif not path.is_dir():
                yield Member(name, fault="it is not an ordinary file")
    for error in closed:
        if Path(error.filename) == folder:
            raise error
        name = Path(error.filename).relative_to(folder).as_posix()
        yield Member(name, fault="the folder cannot be opened")


def _packed(archive: ZipFile, entry: ZipInfo) -> Member:
    name = entry.filename
    if not entry.flag_bits & UTF8_NAME:  # many programs write UTF-8 without saying so
        name = UnicodeDammit(name.encode("cp437"), ["utf-8", "cp437"]).unicode_markup or name
    name, fault = name.replace("\\", "/"), ""
    if re.search(r"^/|^[A-Za-z]:/|(^|/)\.\.(/|$)", name):
        fault = "its path leads out of the download"
    elif stat.S_ISLNK(entry.external_attr >> 16):
        fault = LINK
    elif entry.flag_bits & ENCRYPTED:
        fault = "it needs a password"
    name = re.sub(r"(?<![^/])\.?/", "", name)
    return Member(name, entry.file_size, partial(archive.read, entry), fault)
