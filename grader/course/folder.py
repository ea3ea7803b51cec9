"""Where things are in a course folder, and how its files are read and written.

A stored record is a dataclass. `read_stored` builds it from JSON and has pydantic check its types,
and `as_json` turns it back. Course folders must open in every later version, so a new field needs
a default, and any other change needs a new `FORMAT`.
"""

import glob
import json
import logging
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from filelock import FileLock, Timeout

from grader.errors import CourseError
from grader.judge.sheet import plain_id
from grader.sandbox.limits import Limits

if TYPE_CHECKING:
    from pydantic import TypeAdapter

FORMAT = 1
SETTINGS = "course.json"
SECRET = "secret.txt"
NOTICE = "GRADEBOOK-NOTICE.txt"  # printed by every command, until the instructor deletes it
RESTORE = "Restore it from your backup."

# For a field of type float, pydantic would load 3 as 3.0, which has another digest.
Number = int | float

logger = logging.getLogger(__name__)


class DamagedFile(CourseError):
    """A stored file is not JSON, or does not hold the record that it should."""


@dataclass(frozen=True)
class Course:
    """A course folder and its settings.

    Feedback links to the book if `book_url` says where it is. `libraries` names what students'
    code may import besides the usual libraries.
    """

    root: Path
    book_url: str
    limits: Limits
    libraries: tuple[str, ...] = ()

    @staticmethod
    def root_around(place: Path) -> Path | None:
        """The nearest folder with a course.json, from `place` upwards, or None."""
        place = place.resolve()
        return next((p for p in [place, *place.parents] if (p / SETTINGS).is_file()), None)

    @classmethod
    def around(cls, place: Path) -> Self:
        """The course that `place` is, or is inside.

        Instructors edit course.json by hand, so an error says what to mend in it.
        """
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
        """The seed from which the inputs for grading code are drawn."""
        return (self.root / SECRET).read_text(encoding="utf-8").strip()

    def notebook(self, step: str, name: str) -> Path:
        """An assignment's notebook in `source` or `release`."""
        return self.root / step / name / f"{name}.ipynb"

    def folder(self, step: str, student: str, name: str) -> Path:
        """A student's folder in `submitted`, `autograded` or `feedback`."""
        return self.root / step / student / name

    def result(self, name: str, student: str) -> Path:
        """Not in autograded/, into which nbgrader copies any file that a student hands in."""
        return self.root / "results" / name / f"{student}.json"

    def releases(self, name: str) -> Path:
        """The folder of an assignment's releases."""
        return self.root / "releases" / name

    def has_released(self, name: str) -> bool:
        """Whether `course release` made this assignment. If not, it is nbgrader's to grade."""
        return self.releases(name).is_dir()

    def submitters(self, name: str, enrolled: Collection[str]) -> list[str]:
        """The students with a folder for this assignment in submitted/, in order of ID.

        A folder whose name differs from an enrolled ID only in case or spaces is left out.
        """
        folders = (self.root / "submitted").glob(f"*/{glob.escape(name)}")
        found = {folder.parent.name for folder in folders}
        plain_ids = set(map(plain_id, enrolled))
        misspelt = {student for student in found - set(enrolled) if plain_id(student) in plain_ids}
        return sorted(found - misspelt)

    def possible_work(self, name: str) -> dict[str, Path]:
        """By plain ID, anything in submitted/ that may be work on this assignment."""
        submitted = self.root / "submitted"
        at_the_top = {plain_id(path.stem): path for path in submitted.glob("*.ipynb")}
        in_folders = {
            plain_id(path.parent.name): path
            for path in submitted.glob("*/*")
            if path.name.casefold() == name.casefold() or path.suffix == ".ipynb"
        }
        return at_the_top | in_folders

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other commands out of the folder. The system frees the lock if we are killed."""
        lock = FileLock(self.root / ".lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            logger.warning("Waiting for another command to finish in this course folder.")
            lock.acquire()
        try:
            yield
        finally:
            lock.release()


def read_stored(path: Path, otherwise: Any, model: Any = Any) -> Any:
    """The JSON file's content as the type `model`, or `otherwise` if there is no such file.

    Raise DamagedFile if it does not fit. An unknown field is refused, since the next write would
    lose it.
    """
    adapter = _adapter_for(model)
    try:
        return adapter.validate_python(json.loads(path.read_bytes()), extra="forbid")
    except FileNotFoundError:
        return otherwise
    except (ValueError, TypeError, KeyError, AttributeError):
        raise DamagedFile(f"{path} is damaged. {RESTORE}") from None


@cache
def _adapter_for(model: Any) -> "TypeAdapter":
    from pydantic import TypeAdapter  # slow to import

    return TypeAdapter(model)


def as_json(record: Any, indent: int | None = 2) -> str:
    """The text of the file that stores this record: plain values and dataclasses."""
    return json.dumps(record, indent=indent, default=asdict) + "\n"


def is_stored(path: Path, record: Any) -> bool:
    """Whether the file holds this record already."""
    return read_stored(path, None) == json.loads(as_json(record, indent=None))


def write_stored(path: Path, record: Any) -> None:
    """Store a record as JSON. A file that holds it already is not touched."""
    if not is_stored(path, record):
        write_whole(path, as_json(record))


def write_whole(path: Path, text: str) -> None:
    """Write a text file completely, or leave the old one as it is."""
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", errors="replace", newline="")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary path to write to. It replaces `path` only if the block ends without an error."""
    draft = draft_path(path)
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def draft_path(target: Path) -> Path:
    """A hidden path beside `target`, from which one rename replaces it. Its folder is made."""
    target.parent.mkdir(parents=True, exist_ok=True)
    return target.with_name(f".{target.name}.partial")
