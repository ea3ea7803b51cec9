"""`course init`: make a course folder."""

import re
import secrets
from dataclasses import asdict
from pathlib import Path
from typing import Any

from grader.course.folder import FORMAT, SECRET, SETTINGS, Course, read_stored, write_stored
from grader.course.staging import Staging
from grader.errors import CourseError
from grader.nbgrader_side.files import CONFIG_FILE, config_text
from grader.nbgrader_side.gradebook import enrol
from grader.nbgrader_side.misplaced import mark_as_searched
from grader.sandbox.limits import Limits


def init(folder: Path, book_url: str = "") -> Course:
    """Make the folder and its gradebook. If it is a course already, only set the book's address."""
    if not (folder / SETTINGS).exists():
        settings = {"format": FORMAT, "book_url": book_url, "limits": asdict(Limits())}
        with Staging() as staging:
            stage_new_course(folder, settings, staging)
    course = Course.around(folder)
    if book_url:
        course = set_book_url(course, book_url)
    with course.locked():
        enrol(course, [])  # makes the gradebook
    return course


def set_book_url(course: Course, url: str) -> Course:
    """Store the address that feedback links to, and return the course with it."""
    path = course.root / SETTINGS
    write_stored(path, read_stored(path, {}) | {"book_url": url})
    return Course.around(course.root)


def stage_new_course(
    folder: Path, settings: dict[str, Any], staging: Staging, added_config: str = ""
) -> None:
    """Stage the three files that make a folder a course. `settings` go in course.json."""
    for taken in (CONFIG_FILE, SECRET):
        if (folder / taken).exists():
            raise CourseError(f"{folder} already has a {taken}. Choose a new folder.")
    (folder / "submitted").mkdir(parents=True, exist_ok=True)
    mark_as_searched(folder.resolve())
    config = config_text(course_id=re.sub(r"[^\w-]", "-", folder.resolve().name)) + added_config
    staging.new(folder / CONFIG_FILE).write_text(config, encoding="utf-8")
    secret = staging.new(folder / SECRET)
    secret.touch(mode=0o600)
    secret.write_text(secrets.token_hex(32), encoding="utf-8")
    write_stored(staging.new(folder / SETTINGS), settings)
