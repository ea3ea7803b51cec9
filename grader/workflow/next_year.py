"""`course init --from`: start a new course from an earlier one, which is left as it is."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from grader.course.deadlines import DEADLINES, Deadlines, load_deadlines
from grader.course.earlier_years import EARLIER_TWISTS, Twists, earlier_twists
from grader.course.folder import SETTINGS, Course, read_stored, write_stored
from grader.course.releases import current_release, load_releases
from grader.course.scheme import SCHEME
from grader.course.staging import Staging
from grader.errors import CourseError, printable, short_list
from grader.nbgrader_side.files import CONFIG_FILE, config_text, settings_in
from grader.workflow import SILENT, Console
from grader.workflow.init import init, stage_new_course

# Settings that would join the new course to the old one's folder, gradebook or students.
TIES = re.compile(
    r"db_url|db_students|db_assignments|course_id|CourseDirectory\.(root|\w+_directory)"
)
LITTER = {"__pycache__", ".ipynb_checkpoints", ".DS_Store"}


def next_year(folder: Path, earlier: Path, book_url: str = "", console: Console = SILENT) -> Course:
    """Make a course with the earlier one's own exercises and settings, and a new secret.

    Only the files that are named here are copied, so no student's data comes along.
    """
    if not (earlier / SETTINGS).is_file():
        raise CourseError(f"{earlier} is not a course folder: it has no {SETTINGS}.")
    old = Course.around(earlier)
    if folder.resolve().is_relative_to(old.root):
        raise CourseError(f"Put the new course beside {old.root}, and not inside it.")
    if folder.exists() and any(path.is_file() for path in folder.rglob("*")):
        raise CourseError(f"{folder} is not empty. Name a new folder.")

    deadlines, twists, files = load_deadlines(old), _twists_used(old), list(_own_files(old))
    added = _added_settings(old)
    tied = [statement for statement in added if TIES.search(statement)]
    config = "".join(f"{statement}\n" for statement in added if statement not in tied)
    with Staging() as staging:
        for path in files:
            shutil.copyfile(old.root / path, staging.new(folder / path))
        write_stored(staging.new(folder / DEADLINES), Deadlines(deadlines.zone, deadlines.percent))
        write_stored(staging.new(folder / EARLIER_TWISTS), twists)
        stage_new_course(folder, read_stored(old.root / SETTINGS, {}), staging, config)
    course = init(folder, book_url)

    copied = ["the settings", *(path.as_posix() for path in files)]
    console.say(printable(f"Copied from {old.root}: {short_list(copied)}"))
    for statement in tied:
        console.say(
            printable(f"Left out of {CONFIG_FILE}, as it is about that course: {statement}")
        )
    scripts = {path.name for path in old.root.glob("*.py")} - {CONFIG_FILE}
    console.say_list("Not copied, so copy them if your settings need them", scripts)
    console.say("The secret is new, and each release will pick another twist than last year's.")
    return course


def _own_files(old: Course) -> Iterator[Path]:
    """What the instructor wrote, relative to the folder. Generated notebooks are left out."""
    generated = {old.notebook("source", name) for name in _released(old)}
    paths = [old.root / SCHEME, *old.root.glob("assignments/**/*"), *old.root.glob("source/**/*")]
    for path in sorted(set(paths) - generated):
        if path.is_file() and LITTER.isdisjoint(path.relative_to(old.root).parts):
            yield path.relative_to(old.root)


def _released(old: Course) -> list[str]:
    return sorted({path.parent.name for path in old.root.glob("releases/*/*.json")})


def _twists_used(old: Course) -> Twists:
    """The rules of all the earlier years, ending with those that this one handed out last."""
    twists = earlier_twists(old)
    for name in _released(old):
        releases = load_releases(old, name)
        in_order = [*releases.values(), current_release(old, name, releases)]
        twists.setdefault(name, []).extend(release.rule for release in in_order if release.rule)
    return twists


def _added_settings(old: Course) -> list[str]:
    """The statements that the instructor added to nbgrader's settings."""
    path = old.root / CONFIG_FILE
    text = path.read_text(encoding="utf-8-sig")
    try:
        statements = settings_in(text)
    except SyntaxError as error:
        raise CourseError(f"Mend {path}: {error!r}") from None
    ours = settings_in(config_text(""))
    return [statement for statement in statements if statement not in ours]
