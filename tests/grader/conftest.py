import csv
import json
import os
import shutil
import subprocess
import sysconfig

import pytest

from grader.course.folder import Course
from grader.course.releases import load_releases
from grader.demo.synthetic import filled_in, hand_in, right_answers
from grader.nbgrader_side.api import open_gradebook
from grader.sandbox import launch
from grader.sandbox.confiners import installed_confiner
from grader.sandbox.launch import why_not_confinable
from grader.workflow import SILENT
from grader.workflow.export import export
from grader.workflow.grade import grade
from grader.workflow.init import init
from grader.workflow.release import release


class Classroom:
    """A course in which `linkage` has been released, and the things that people do in it."""

    def __init__(self, root):
        self.root = root
        self.course = Course.around(root)
        [self.release] = load_releases(self.course, "linkage").values()

    def answers(self, student):
        return right_answers(self.release, student)

    def notebook(self, student, **changes):
        """A notebook that is right but for the named cells."""
        return filled_in(self.release, self.answers(student) | changes)

    def hand_in(self, student, notebook=None, **changes):
        notebook = notebook or self.notebook(student, **changes)
        hand_in(self.course, "linkage", student, json.dumps(notebook))

    def hand_in_files(self, student, files):
        folder = self.submitted(student)
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            (folder / name).parent.mkdir(exist_ok=True)
            data = content if isinstance(content, bytes) else json.dumps(content).encode()
            (folder / name).write_bytes(data)

    def submitted(self, student):
        return self.course.folder("submitted", student, "linkage")

    def feedback(self, student):
        return self.course.folder("feedback", student, "linkage") / "linkage.html"

    def grade(self, jobs=1, force=False, console=SILENT):
        class_ = grade(
            self.course, "linkage", jobs, force, confined=not why_not_confinable(), console=console
        )
        return {standing.student: standing for standing in class_}

    def exported(self):
        export(self.course, "linkage")
        with (self.root / "exports/linkage.csv").open(encoding="utf-8", newline="") as file:
            return {row["student_id"]: row for row in csv.DictReader(file)}

    def mark_by_hand(self, student, exercise, score, comment=None):
        """What formgrader stores when an instructor types a mark."""
        with open_gradebook(self.course) as gradebook:
            entry = gradebook.find_grade(exercise, "linkage", "linkage", student)
            entry.manual_score, entry.needs_manual_grade = score, False
            gradebook.db.commit()
        if comment:
            self.comment(student, exercise, comment)

    def comment(self, student, cell, text):
        """What formgrader stores when an instructor types in the box under an answer cell."""
        with open_gradebook(self.course) as gradebook:
            gradebook.find_comment(cell, "linkage", "linkage", student).manual_comment = text
            gradebook.db.commit()


@pytest.fixture(scope="session")
def new_classroom(tmp_path_factory):
    template = tmp_path_factory.mktemp("template") / "clustering"
    release(init(template), "linkage", seed=7)
    settings = json.loads((template / "course.json").read_text())
    settings["limits"]["seconds"] = 1
    (template / "course.json").write_text(json.dumps(settings))
    return lambda: Classroom(shutil.copytree(template, tmp_path_factory.mktemp("c") / "clustering"))


@pytest.fixture
def classroom(new_classroom):
    return new_classroom()


@pytest.fixture(scope="session")
def confinement():
    if obstacle := why_not_confinable():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no confinement: {obstacle}")


@pytest.fixture
def wrapped(monkeypatch):
    """Confine code as on a system without Landlock, and give the confiner that then serves."""
    if not (confiner := installed_confiner()):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("bubblewrap is not installed")
    why_not_confinable()  # so that the answer that it keeps is this machine's own
    monkeypatch.setattr(launch, "_why_no_landlock", lambda: "turned off by a test")
    return confiner


@pytest.fixture(scope="session")
def installed():
    """The path of one of this environment's commands."""
    return lambda command: shutil.which(command, path=sysconfig.get_path("scripts"))


@pytest.fixture(scope="session")
def run(installed):
    """Run an installed command as a user would, and check its exit code."""

    def run(command, *args, cwd, code=0, **environment):
        done = subprocess.run(
            [installed(command), *map(str, args)],
            cwd=cwd,
            env=os.environ | {"PYTHONUTF8": "1"} | environment,
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == code, done.stdout + done.stderr
        return done

    return run
