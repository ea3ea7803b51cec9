"""Change several files and folders together, or not at all."""

import shutil
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

from grader.course.folder import as_json, draft_path, is_stored
from grader.errors import CourseError


class Staging:
    """Everything is first written as a draft, and renamed into place when the `with` block ends.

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
        draft = self._drafts[target] = draft_path(target)
        _delete(draft)
        return draft

    def new_file(self, target: Path) -> Path:
        """Like `new`, for a path that the user gave: it may be a link, but only to a file."""
        if target.exists() and not target.is_file():
            raise CourseError(f"{target} is not a file. Name a file.")
        return self.new(target.resolve())

    def store(self, target: Path, record: Any) -> None:
        """As `write_stored`, but together with the other changes."""
        if not is_stored(target, record):
            self.new(target).write_text(as_json(record), encoding="utf-8")

    def pending(self, target: Path) -> Path:
        """The draft of `target` if it has one, and otherwise `target` itself."""
        return self._drafts.get(target, target)

    def _rename_all(self) -> None:
        """Put every draft in place. If one fails, as on a file open in Windows, undo the rest."""
        replaced = []
        with ExitStack() as undo:
            for number, (target, draft) in enumerate(self._drafts.items(), 1):
                is_last = number == len(self._drafts)
                if is_last and draft.is_file():
                    draft.replace(target)  # in one step, since nothing can fail after it
                    break
                if target.exists():
                    old = target.with_name(f".{target.name}.replaced")
                    replaced.append(old)
                    _delete(old)
                    target.rename(old)
                    undo.callback(old.rename, target)
                if draft.exists():
                    draft.rename(target)
                    undo.callback(target.rename, draft)
            undo.pop_all()
        for old in replaced:
            _delete(old)


def _delete(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
