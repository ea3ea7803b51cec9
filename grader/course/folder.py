"""Where things are in a course folder, and its settings."""

import glob
import json
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from filelock import FileLock, Timeout

from grader.errors import CourseError
from grader.judge.sheet import plain_id
from grader.sandbox.limits import Limits

FORMAT = 1
SETTINGS = "course.json"
SECRET = "secret.txt"
NOTICE = "GRADEBOOK-NOTICE.txt"  # printed by every command, until the instructor deletes it
RESTORE = "Restore it from your backup."


@dataclass(frozen=True)
class Course:
    """A course folder. Feedback links to the book if `book_url` says where it is.

    `libraries` names what students' code may import besides the usual libraries.
    """

    root: Path
    book_url: str
    limits: Limits
    libraries: tuple[str, ...] = ()

    @staticmethod
    def root_around(place: Path) -> Path | None:
        place = place.resolve()
        return next((p for p in [place, *place.parents] if (p / SETTINGS).is_file()), None)

    @classmethod
    def around(cls, place: Path) -> Self:
        """The course folder that `place` is, or is inside."""
        root = cls.root_around(place)
        if root is None:
            raise CourseError("This is not a course folder. Go into one, or run: course init DIR")
        try:
            settings = json.loads((root / SETTINGS).read_bytes())
            if settings["format"] != FORMAT:
                raise CourseError(
                    f"{root} is in format {settings['format']}, and this cluster-course reads "
                    f"format {FORMAT}. Install a newer version of it."
                )
            libraries = settings.get("libraries", [])
            if not isinstance(libraries, list) or not all(map(str.isidentifier, libraries)):
                raise ValueError('"libraries" must list the names to import, like ["networkx"]')
            limits = Limits(**settings["limits"])
            return cls(root, str(settings["book_url"]), limits, tuple(libraries))
        except (ValueError, KeyError, TypeError) as error:
            raise CourseError(f"Mend {root / SETTINGS}: {error!r}") from None

    @property
    def secret(self) -> str:
        """What the inputs for grading code are drawn from."""
        return (self.root / SECRET).read_text(encoding="utf-8").strip()

    def notebook(self, step: str, name: str) -> Path:
        """An assignment's notebook in `source` or `release`."""
        return self.root / step / name / f"{name}.ipynb"

    def folder(self, step: str, student: str, name: str) -> Path:
        """A student's folder in `submitted`, `autograded` or `feedback`."""
        return self.root / step / student / name

    def releases(self, name: str) -> Path:
        """Where an assignment's releases are kept. It exists once there has been one."""
        return self.root / "releases" / name

    def submitters(self, name: str, enrolled: Collection[str]) -> list[str]:
        """Who has a folder for this assignment. A misspelling of an enrolled ID is nobody new."""
        folders = (self.root / "submitted").glob(f"*/{glob.escape(name)}")
        found = {folder.parent.name for folder in folders}
        taken = set(map(plain_id, enrolled))
        misspelt = {student for student in found - set(enrolled) if plain_id(student) in taken}
        return sorted(found - misspelt)

    def strays(self, name: str) -> dict[str, Path]:
        """By plain ID, anything in `submitted` that may be work on this assignment."""
        submitted = self.root / "submitted"
        loose = {plain_id(path.stem): path for path in submitted.glob("*.ipynb")}
        return loose | {
            plain_id(path.parent.name): path
            for path in submitted.glob("*/*")
            if path.name.casefold() == name.casefold() or path.suffix == ".ipynb"
        }

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other commands out. The system lets go of the lock if we are killed."""
        lock = FileLock(self.root / ".lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            print("Waiting for another command to finish in this course folder.", flush=True)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()


def read_stored(path: Path, otherwise: Any, build: Callable[[Any], Any] = lambda x: x) -> Any:
    """One of the course's JSON files, or `otherwise` if it has not been written yet."""
    try:
        return build(json.loads(path.read_bytes()))
    except FileNotFoundError:
        return otherwise
    except (ValueError, TypeError, KeyError, AttributeError):
        raise CourseError(f"{path} is damaged. {RESTORE}") from None


def write_stored(path: Path, value: Any) -> None:
    """A file that holds this value already is not touched."""
    if read_stored(path, None) != value:
        write_whole(path, json.dumps(value, indent=2) + "\n")


def write_whole(path: Path, text: str) -> None:
    """Write a text file completely, or leave the old one as it is."""
    with replacing(path) as partial:
        partial.write_text(text, encoding="utf-8", errors="replace", newline="")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary path to write to. It replaces `path` only if the block ends without an error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
