"""nbgrader's two files in a course folder: its settings and its gradebook."""

import ast
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import DatabaseError

from grader.course.folder import RESTORE, Course
from grader.errors import CourseError

CONFIG_FILE = "nbgrader_config.py"
GRADEBOOK = "gradebook.db"


def config_text(course_id: str) -> str:
    """The text of a new course folder's nbgrader_config.py."""
    return f"""\
from pathlib import Path

from grader.nbgrader_side.config import use_course_judge

c = get_config()
c.CourseDirectory.course_id = {course_id!r}
c.CourseDirectory.root = str(Path(__file__).resolve().parent)
use_course_judge(c)
"""


def settings_in(config: str) -> list[str]:
    """The statements of a nbgrader_config.py in a standard spelling, but for the course's ID."""
    statements = map(ast.unparse, ast.parse(config).body)
    return [each for each in statements if not each.startswith("c.CourseDirectory.course_id =")]


def has_default_settings(course: Course) -> bool:
    """Whether the settings are those of a new course folder, and so are known without nbgrader."""
    try:
        text = (course.root / CONFIG_FILE).read_text(encoding="utf-8-sig")
        return settings_in(text) == settings_in(config_text(""))
    except (OSError, SyntaxError, ValueError):
        return False


def gradebook_url(path: Path) -> str:
    """The database URL of this file: nbgrader's usual one, wherever that works."""
    if not needs_escaping(path):
        return f"sqlite:///{path}"
    return URL.create("sqlite", database=path.as_uri(), query={"uri": "true"}).render_as_string()


def needs_escaping(path: Path) -> bool:
    """Whether nbgrader's usual URL for this file would name another."""
    return file_in_default_url(path) != path


def file_in_default_url(path: Path) -> Path:
    """The file that nbgrader's usual URL for `path` names. A `?` cuts it short."""
    return Path(make_url(f"sqlite:///{path}").database or "")


def unopenable(error: DatabaseError) -> CourseError:
    """What to tell the instructor about a gradebook that is damaged."""
    return CourseError(f"The gradebook cannot be opened: {error.orig}. {RESTORE}")
