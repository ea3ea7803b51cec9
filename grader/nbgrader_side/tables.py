"""The columns of nbgrader's gradebook that we use, and a connection to it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any
from uuid import uuid4

from sqlalchemy import (
    URL,
    Boolean,
    Connection,
    DateTime,
    Float,
    Interval,
    NullPool,
    String,
    TableClause,
    bindparam,
    column,
    create_engine,
    select,
    table,
)
from sqlalchemy.exc import DatabaseError

from grader.course.folder import Course
from grader.nbgrader_side.files import (
    GRADEBOOK,
    gradebook_url,
    has_default_settings,
    needs_escaping,
    unopenable,
)

Fields = Mapping[str, Any]  # values by the names of their columns


def _table(name: str, texts: str, **others: Any) -> TableClause:
    """A table with an ID, the columns of text that `texts` names, and others by their types."""
    types = dict.fromkeys(["id", *texts.split()], String) | others
    return table(name, *(column(*name_and_type) for name_and_type in types.items()))


STUDENT = _table("student", "first_name last_name email lms_user_id")
ASSIGNMENT = _table("assignment", "name", duedate=DateTime)
NOTEBOOK = _table("notebook", "name assignment_id")
CELL = _table("base_cell", "name notebook_id type")
GRADE_CELL = _table("grade_cells", "", max_score=Float)
TASK_CELL = _table("task_cells", "", max_score=Float)
SUBMISSION = _table(
    "submitted_assignment", "assignment_id student_id", timestamp=DateTime, extension=Interval
)
# In this table, `assignment_id` is a SUBMISSION's ID.
COPY = _table(
    "submitted_notebook",
    "assignment_id notebook_id",
    flagged=Boolean,
    late_submission_penalty=Float,
)
# In these two, `notebook_id` is a COPY's ID.
COMMENT = _table("comment", "notebook_id cell_id manual_comment")
GRADE = _table(
    "grade",
    "notebook_id cell_id",
    auto_score=Float,
    manual_score=Float,
    extra_credit=Float,
    needs_manual_grade=Boolean,
)


@contextmanager
def connected(course: Course) -> Iterator[Connection]:
    """A connection to the gradebook, which is created if there is none. The caller commits."""
    path = course.root / GRADEBOOK
    is_in_place = path.is_file() and path.stat().st_size > 0 and not needs_escaping(path)
    if is_in_place and has_default_settings(course):
        url: str | URL = gradebook_url(path)
    else:
        from grader.nbgrader_side.api import open_gradebook  # slow to import

        with open_gradebook(course) as gradebook:
            url = gradebook.engine.url
    with create_engine(url, poolclass=NullPool).connect() as database:
        try:
            database.execute(select(ASSIGNMENT.c.id)).all()
        except DatabaseError as error:
            raise unopenable(error) from error
        yield database


def insert_rows(database: Connection, table: TableClause, rows: Sequence[Fields]) -> list[str]:
    """Add rows that have the same columns, each under a new ID. Return the IDs."""
    with_ids = [{"id": uuid4().hex, **row} for row in rows]
    if with_ids:
        database.execute(table.insert(), with_ids)
    return [row["id"] for row in with_ids]


def update_rows(database: Connection, table: TableClause, changes: Mapping[str, Fields]) -> None:
    """Set the same columns in several rows. `changes` holds the new values by each row's ID."""
    if changes:
        statement = table.update().where(table.c.id == bindparam("row"))
        database.execute(statement, [{"row": row, **fields} for row, fields in changes.items()])
