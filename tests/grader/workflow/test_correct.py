"""Keys, solutions and credit that the instructor corrects after the work is in."""

import csv
import json
import shutil
from itertools import count

import pytest

from grader.cli import main
from grader.course.folder import Course, write_whole
from grader.course.releases import load_releases
from grader.demo.synthetic import filled_in, hand_in
from grader.judge.sheet import instance_number
from grader.nbgrader_side.api import open_gradebook
from grader.workflow.grade import grade
from grader.workflow.release import release

DEFINITION = '''
from grader.authoring import *

def square(x):
    """The square of x."""
    # BEGIN SOLUTION
    return x * 3
    # END SOLUTION

def draw(rng):
    n = int(rng.integers(3, 900))
    return Instance(f"Double {n}.", {"twice": n + 2}, "Add.", slips={"none": {"twice": n}})

ASSIGNMENT = Assignment(
    "sums", "Sums", "Two sums.",
    pencil=(PencilProblem("double", "Double", 2, {"twice": number("it")}, draw, task="By hand."),),
    code=(CodeExercise(
        square, "Square it.", "assert square(3) == 9", [Behaviour("any", 4, lambda rng, n: (n,))]
    ),),
    written=WrittenQuestion("why", "Why", 1, "Say why.", "Because."),
)
'''
KEY, SOLUTION = ("n + 2", "n * 2"), ("x * 3", "x * x")


class Sums:
    """A course with a wrong key and a wrong solution. `right` is right, and `fooled` fits them."""

    def __init__(self, root, capsys):
        self.root, self.course, self.capsys = root, Course.around(root), capsys
        [self.release] = load_releases(self.course, "sums").values()

    def __call__(self, command, code=0):
        self.capsys.readouterr()
        name, *options = command.split()
        options += ["--unconfined", "-j1"] if name in ("grade", "correct") else []
        assert main([name, "sums", *options]) == code
        return "".join(self.capsys.readouterr())

    def edit(self, *changes):
        path = self.root / "assignments/sums.py"
        for old, new in changes:
            assert old in path.read_text()
            path.write_text(path.read_text().replace(old, new))

    def mark_by_hand(self, student, exercise, score):
        with open_gradebook(self.course) as book:
            entry = book.find_grade(exercise, "sums", "sums", student)
            entry.manual_score, entry.needs_manual_grade = score, False
            book.db.commit()

    def scores(self):
        self("export --to csv")
        with (self.root / "exports/sums.csv").open(encoding="utf-8", newline="") as file:
            return {row["student_id"]: row["score"] for row in csv.DictReader(file)}

    def stored(self):
        paths = [p for folder in ("releases", "results") for p in self.root.glob(f"{folder}/*/*")]
        return {path: path.read_bytes() for path in paths}


def submit(course, released, student, twice=lambda n: n * 2, square="x * x"):
    pool = released.pools["double"]
    n = int(pool[instance_number(student, "double", len(pool))].question[len("Double ") : -1])
    answers = {
        "double_answer": f"twice = {twice(n)}",
        "square_answer": f"def square(x):\n    return {square}",
    }
    hand_in(course, "sums", student, json.dumps(filled_in(released, answers)))


@pytest.fixture(scope="module")
def template(new_classroom):
    course = new_classroom().course
    write_whole(course.root / "assignments/sums.py", DEFINITION)
    released = release(course, "sums", seed=1)
    submit(course, released, "right")
    submit(course, released, "fooled", lambda n: n + 2, "x * 3")
    grade(course, "sums", jobs=1, confined=False)
    return course.root


@pytest.fixture
def sums(template, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(shutil.copytree(template, tmp_path / "course"))
    sums = Sums(tmp_path / "course", capsys)
    assert sums.scores() == {"right": "0", "fooled": "6"}
    return sums


def test_a_corrected_key_and_solution_move_the_marks_once(sums):
    sums.edit(KEY, SOLUTION, ('"Add."', '"Multiply."'))
    said = sums("export --to csv --strict", code=3)
    assert "double differs" in said and "square differs" in said and "course correct" in said
    said = sums("correct --strict")
    assert "right: 0 -> 6 (double 0 -> 2, square 0 -> 4)" in said
    assert "fooled: 6 -> 0 (double 2 -> 0, square 4 -> 0)" in said
    assert "Multiply." in (sums.root / "feedback/fooled/sums/sums.html").read_text(encoding="utf-8")
    stored = sums.stored()
    assert "Marks move for 0" in sums("correct")
    assert sums.stored() == stored
    assert "differs" not in sums("grade --strict")
    assert sums.scores() == {"right": "6", "fooled": "0"}


@pytest.mark.slow
def test_nothing_is_marked_by_a_solution_that_is_not_applied(sums):
    sums.edit(KEY, SOLUTION)
    submit(sums.course, sums.release, "later")
    stored = sums.stored()
    for command in ("grade", "grade --force", "export --to gradescope"):
        said = sums(command, code=1)
        assert "solution of square has changed" in said and "course correct sums" in said
    assert sums.stored() == stored
    assert sums.scores() == {"right": "0", "fooled": "6", "later": ""}
    sums.edit(SOLUTION[::-1])
    assert "double differs" in sums("grade --strict", code=3)
    assert sums.scores() == {"right": "0", "fooled": "6", "later": "0"}


@pytest.mark.slow
def test_nbgrader_refuses_an_unapplied_solution_and_warns_of_an_unapplied_key(sums, run):
    sums.edit(KEY, SOLUTION)
    submit(sums.course, sums.release, "later")
    options = "--student=later", "--Judge.unconfined=True"
    said = run("nbgrader", "autograde", "sums", *options, cwd=sums.root, code=1).stderr
    assert "course correct sums" in said and "Traceback" not in said
    assert not sums.course.folder("autograded", "later", "sums").exists()
    assert sums.scores()["later"] == ""
    said = run("nbgrader", "export", cwd=sums.root).stderr
    assert "double differs" in said and "course correct sums" in said


@pytest.mark.slow
@pytest.mark.parametrize("stored_with_solutions", [True, False])
def test_a_new_release_does_not_let_a_second_solution_in(sums, stored_with_solutions):
    if not stored_with_solutions:
        [path] = sums.course.releases("sums").glob("*.json")
        stored = json.loads(path.read_text())
        del stored["solutions"], stored["helpers"]
        path.write_text(json.dumps(stored))
    sums.edit(SOLUTION)
    submit(sums.course, release(sums.course, "sums", seed=1), "later")
    assert "course correct sums" in sums("grade", code=1)
    sums("correct")
    assert sums.scores() == {"right": "4", "fooled": "2", "later": "4"}


@pytest.mark.slow
def test_a_change_in_what_a_solution_uses_is_a_change_of_solution(sums):
    helper = "FACTOR = 3\n\ndef scaled(x):\n    return FACTOR * x\n\ndef square"
    sums.edit(("x * 3", "scaled(x)"), ("def square", helper))
    sums("correct")
    sums.edit(("FACTOR = 3", "FACTOR = 4"))
    sums("grade", code=1)
    assert "fooled: 6 -> 2" in sums("correct")
    sums("grade --strict")


@pytest.mark.slow
def test_comments_docstrings_and_wording_are_no_change_of_solution(sums):
    sums.edit(("x * 3", "(x*3)  # thrice"), ("The square of x.", "x squared."), ("Square it", "Go"))
    submit(sums.course, sums.release, "later", square="x * 3")
    sums("grade --strict")
    assert sums.scores()["later"] == "4"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (("x * 3", "x / (x - 20)"), "in square, line 7. ZeroDivisionError"),
        (("x * 3", "float('nan')"), "fails its own judge: square(2) gives nan"),
        (("(n,))]", "(n,))], fault=lambda value, x: 'Odd.' if value % 2 else None"), "9. Odd."),
    ],
)
def test_a_solution_that_fails_its_own_judge_changes_nothing(sums, change, fault):
    sums.edit(KEY, change)
    stored = sums.stored()
    for command in ("correct --credit double", "release --seed 2"):
        said = sums(command, code=1)
        assert "Mend square in" in said and "sums.py" in said and fault in said
    assert sums.stored() == stored
    assert not (sums.root / "credit").exists()


@pytest.mark.slow
def test_marks_by_a_corrected_solution_are_never_kept(sums, monkeypatch):
    def interrupted(*args, **kwargs):
        raise KeyboardInterrupt

    sums.edit(SOLUTION)
    with monkeypatch.context() as patch:
        patch.setattr("grader.workflow.correct.grade_class", interrupted)
        sums("correct", code=130)
    sums.edit(("x * x", "x**3"), ("Square it.", "Cube it."))
    assert "--same-question square" in sums("grade")
    assert sums.scores() == {"right": "", "fooled": ""}


@pytest.mark.slow
def test_marks_by_hand_stand_and_hold_nobody(sums):
    sums.mark_by_hand("right", "double", 1)
    sums.edit(KEY)
    assert "right: your 1 for double stands. The judge now gives 2." in sums("correct")
    assert sums.scores() == {"right": "1", "fooled": "4"}


@pytest.mark.slow
def test_every_release_is_corrected_and_release_says_that_a_key_differs(sums):
    submit(sums.course, release(sums.course, "sums", seed=2), "later")
    sums.edit(KEY)
    assert f"double differs from the stored {sums.release.id}" in sums("release --seed 1")
    assert sums("correct").count("Corrected double") == 2
    assert sums.scores() == {"right": "2", "later": "2", "fooled": "4"}


@pytest.mark.slow
def test_releasing_again_does_not_undo_a_correction_in_silence(sums):
    sums.edit(KEY)
    sums("correct")
    sums.edit(KEY[::-1])
    assert "double differs" in sums("release --seed 1")
    sums("grade --force")
    assert sums.scores()["right"] == "2"


@pytest.mark.slow
def test_a_key_that_is_corrected_to_what_was_a_slip(sums):
    submit(sums.course, sums.release, "slipped", lambda n: n)
    sums.edit(("n + 2", "n"))
    assert "the key, in 50 of 50 versions" in sums("correct")
    assert sums.scores()["slipped"] == "2"


@pytest.mark.slow
def test_a_changed_question_keeps_its_key(sums):
    sums.edit(("Double {n}.", "Triple {n}."), ("n + 2", "n * 3"))
    assert "NOT corrected: double" in sums("correct --strict", code=3)
    assert sums.scores() == {"right": "0", "fooled": "6"}


@pytest.mark.slow
def test_a_reworded_task_is_corrected_only_on_the_instructors_word(sums):
    sums.edit(KEY, SOLUTION, ("By hand.", "On paper."), ("Square it.", "Return its square."))
    submit(sums.course, sums.release, "later")
    said = sums("correct")
    assert "NOT corrected: double" in said and "NOT corrected: square" in said
    assert sums.scores() == {"right": "0", "fooled": "6", "later": ""}
    sums("correct --same-question double --same-question square --strict")
    assert sums.scores() == {"right": "6", "fooled": "0", "later": "6"}


@pytest.mark.slow
def test_a_solution_edited_in_the_source_notebook_is_pointed_out(sums):
    source = sums.course.notebook("source", "sums")
    source.write_text(source.read_text().replace(*SOLUTION))
    assert "Make that edit in assignments/sums.py" in sums("grade")
    sums.edit(SOLUTION)
    assert "Make that edit" not in sums("correct")


@pytest.mark.slow
def test_credit_reaches_all_who_hand_in_work_and_can_be_taken_back(sums):
    sums.mark_by_hand("fooled", "square", 1)
    with open_gradebook(sums.course) as book:
        book.add_student("missing")
    hand_in(sums.course, "sums", "damaged", "{")
    assert "your 1 for square is kept, but does not count" in sums("correct --credit square")
    submit(sums.course, sums.release, "right", square="0")
    submit(sums.course, sums.release, "later")
    sums("grade")
    expected = {"right": "4", "fooled": "6", "later": "4", "damaged": "", "missing": ""}
    assert sums.scores() == expected
    page = (sums.root / "feedback/fooled/sums/sums.html").read_text(encoding="utf-8")
    assert "Everyone has full credit" in page and "gave this mark" not in page
    sums("correct --no-credit square")
    assert sums.scores() == expected | {"right": "0", "fooled": "3", "later": "0"}


@pytest.mark.slow
def test_credit_survives_autograde_and_is_charged_the_whole_late_penalty(sums, run):
    sums.mark_by_hand("fooled", "square", 1)
    sums("correct --credit square")
    write_whole(sums.root / "submitted/fooled/sums/timestamp.txt", "2027-03-02 12:00:00 UTC")
    sums("due 2027-03-01 --zone UTC --penalty 100")
    run("nbgrader", "autograde", "sums", "--force", "--Judge.unconfined=True", cwd=sums.root)
    assert sums.scores() == {"right": "4", "fooled": "0"}


def test_an_unknown_exercise_changes_nothing(sums):
    stored = sums.stored()
    assert "only double, square, why" in sums("correct --credit dubble", code=1)
    assert sums.stored() == stored


@pytest.mark.slow
@pytest.mark.parametrize("writes", range(6))
def test_a_stop_at_any_write_leaves_no_wrong_mark(sums, monkeypatch, writes):
    sums.mark_by_hand("right", "double", 2)
    sums.edit(KEY)
    calls, write_text = count(), type(sums.root).write_text

    def failing(*args, **kwargs):
        if next(calls) == writes:
            raise KeyboardInterrupt
        return write_text(*args, **kwargs)

    with monkeypatch.context() as patch:
        patch.setattr(type(sums.root), "write_text", failing)
        sums("correct", code=130)
    if "double differs" not in sums("export --to csv"):
        assert sums.scores()["fooled"] in ("", "4")
        sums("grade")
        assert sums.scores() == {"right": "2", "fooled": "4"}
    sums("correct")
    assert sums.scores() == {"right": "2", "fooled": "4"}
