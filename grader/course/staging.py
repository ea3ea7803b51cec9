"""Change several files and folders together, or not at all."""

import json
import shutil
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

from grader.course.folder import read_stored
from grader.errors import CourseError


class Staging:
    """Everything is first written under other names, and renamed when the `with` block ends.

    Renaming needs no room, so a full disk stops the block before anything has been replaced.
    """

    def __init__(self) -> None:
        self._drafts: dict[Path, Path] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, *details: object) -> None:
        try:
            if error is None:
                self._rename_all()
        finally:
            for draft in self._drafts.values():
                _delete(draft)

    def new(self, target: Path) -> Path:
        """Where to write the file or folder that replaces `target`. Write nothing to delete it."""
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = self._drafts[target] = target.with_name(f".{target.name}.partial")
        _delete(draft)
        return draft

    def new_file(self, target: Path) -> Path:
        """Like `new`, for a path that the user gave: it may be a link, but only to a file."""
        if target.exists() and not target.is_file():
            raise CourseError(f"{target} is not a file. Name a file.")
        return self.new(target.resolve())

    def store(self, target: Path, value: Any) -> None:
        """Write one of the course's JSON files, unless it holds this value already."""
        if read_stored(target, None) != value:
            self.new(target).write_text(json.dumps(value, indent=2) + "\n", encoding="utf-8")

    def pending(self, target: Path) -> Path:
        """Where the content that `target` will have is now."""
        return self._drafts.get(target, target)

    def _rename_all(self) -> None:
        """If a target cannot be replaced, as when it is open on Windows, the others go back."""
        old_ones = []
        with ExitStack() as undo:
            for place, (target, draft) in enumerate(self._drafts.items(), 1):
                if place == len(self._drafts) and draft.is_file():
                    draft.replace(target)  # in one step, since nothing can fail after it
                    break
                if target.exists():
                    old_ones.append(old := target.with_name(f".{target.name}.replaced"))
                    _delete(old)
                    target.rename(old)
                    undo.callback(old.rename, target)
                if draft.exists():
                    draft.rename(target)
                    undo.callback(target.rename, draft)
            undo.pop_all()
        for old in old_ones:
            _delete(old)


def _delete(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
