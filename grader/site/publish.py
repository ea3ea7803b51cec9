"""Bring the user's folder into line with a built site, and leave their own files there alone."""

import shutil
from contextlib import suppress
from pathlib import Path

from grader.errors import CourseError
from grader.site.folders import files_in

# Lists the files of a build, so that the next build removes those and no others.
MANIFEST = ".book-files"


def files_of_earlier_build(site: Path) -> set[str]:
    """The files that an earlier build put in the folder. Refuses a folder that is not ours."""
    if (site / MANIFEST).is_file():
        return set((site / MANIFEST).read_text(encoding="utf-8").splitlines())
    if site.exists() and any(site.iterdir()):
        raise CourseError(
            f"{site} holds files that are not from an earlier build of the book. "
            "Choose a new or empty folder."
        )
    return set()


def publish(files: dict[str, Path], site: Path) -> None:
    """Replace the earlier build's files with these, which are given by their paths in `site`."""
    new, present, earlier = set(files), files_in(site), files_of_earlier_build(site)
    if in_the_way := new & (present - earlier):
        raise CourseError(f"The book would overwrite {site / min(in_the_way)}. Move that file.")
    for name in (present & earlier) - new:
        (site / name).unlink()
        with suppress(OSError):  # A folder that is not empty stays.
            for folder in Path(name).parents[:-1]:
                (site / folder).rmdir()
    site.mkdir(parents=True, exist_ok=True)
    (site / MANIFEST).write_text("\n".join(sorted(new)), encoding="utf-8")
    for name in new:
        if name not in present or (site / name).read_bytes() != files[name].read_bytes():
            (site / name).parent.mkdir(parents=True, exist_ok=True)
            (site / name).unlink(missing_ok=True)  # which works also if it is read-only
            shutil.copyfile(files[name], site / name)
