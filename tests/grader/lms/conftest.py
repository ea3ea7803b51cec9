import json
import shlex
import shutil
from dataclasses import asdict

import pytest

from grader.cli import main
from grader.course.assignments import assignment_in
from grader.course.folder import Course, write_whole
from grader.course.releases import load_releases
from grader.demo.synthetic import filled_in, right_answers
from grader.nbgrader_side.api import open_gradebook
from grader.sandbox.launch import why_not_confinable
from grader.sandbox.limits import Limits
from grader.workflow.release import release
from tests.grader.lms.systems import read_csv

# Quick to grade. The answer to `own` is worked out from the student's own data.
WARMUP = """
from grader.authoring import Assignment, Instance, PencilProblem, WrittenQuestion, number

def double(rng):
    n = int(rng.integers(10**6))
    return Instance(f"Double {n}.", {"twice": 2 * n}, "Add it to itself.")

def own(rng):
    n = int(rng.integers(10**6))
    return Instance(f"Read {n} from X.", {"read": n}, "Look.", sample=[[n]])

ASSIGNMENT = Assignment(
    "warmup", "Warm-up", "Synthetic.",
    pencil=(
        PencilProblem(id="double", title="Double", points=5, blanks={"twice": number("it")}, draw=double),
        PencilProblem(id="own", title="Own", points=3, blanks={"read": number("it")}, draw=own, sample="X"),
    ),
    written=WrittenQuestion("why", "Why", 2, "Say why.", "Because."),
)
"""  # noqa: E501


class Desk:
    """An instructor in a course folder where `linkage` and `warmup` have been released."""

    def __init__(self, root, capsys):
        self.root, self.course, self.capsys = root, Course.around(root), capsys

    def __call__(self, command, *paths, code=0):
        """Run `course` with the words of `command` and then `paths`, and return what it said."""
        words = [*shlex.split(command), *map(str, paths)]
        if words[0] == "grade":
            words += ["-j", "1", *["--unconfined"] * bool(why_not_confinable())]
        self.capsys.readouterr()
        returned = main(words)
        said = "".join(self.capsys.readouterr())
        assert returned == code, said
        return said

    def notebook(self, typed_id, name="warmup", blank=(), **changes):
        """Right on the sheet of the ID typed, but for the exercises left `blank`."""
        [released] = load_releases(self.course, name).values()
        answers = right_answers(released, typed_id, assignment=assignment_in(self.course, name))
        answers |= {"own_answer": "read = X[0, 0]"} | changes
        kept = {
            cell: text
            for cell, text in answers.items()
            if cell.removesuffix("_answer") not in blank
        }
        return filled_in(released, kept)

    def mark(self, marks, name="warmup"):
        """Enter marks for the written answer, as formgrader does."""
        written = assignment_in(self.course, name).written.id
        with open_gradebook(self.course) as gradebook:
            for student, mark in marks.items():
                entry = gradebook.find_grade(written, name, name, student)
                entry.manual_score, entry.needs_manual_grade = mark, False
            gradebook.db.commit()

    def rows(self, name="warmup", options=""):
        self(f"export {name} --to csv {options}")
        header, *rows = read_csv(self.root / f"exports/{name}.csv")
        return {row[0]: dict(zip(header, row, strict=True)) for row in rows}

    def scores(self, name="warmup"):
        """After grading, each student's score or, if there is none, their status."""
        self(f"grade {name}")
        return {s: row["score"] or row["status"] for s, row in self.rows(name).items()}

    def snapshot(self):
        files = (path for path in self.root.rglob("*") if path.is_file() and path.name != ".lock")
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


@pytest.fixture(scope="session")
def released(new_classroom):
    course = new_classroom().course
    settings = json.loads((course.root / "course.json").read_text())
    write_whole(course.root / "course.json", json.dumps(settings | {"limits": asdict(Limits())}))
    write_whole(course.root / "assignments/warmup.py", WARMUP)
    release(course, "warmup", seed=7)
    return course.root


@pytest.fixture
def desk(released, tmp_path, monkeypatch, capsys):
    root = shutil.copytree(released, tmp_path / "clustering")
    monkeypatch.chdir(root)
    return Desk(root, capsys)
