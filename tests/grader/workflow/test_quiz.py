"""The LMSs' quiz files are read back, marked by each system's rules, and compared with our judge.

Moodle's embedded answers are read by moodle-xml-parser, which is not ours.
"""

import html
import math
import pkgutil
import re
from base64 import b64decode
from io import BytesIO
from xml.etree import ElementTree
from zipfile import ZipFile

import numpy as np
import pytest
from bs4 import BeautifulSoup
from moodle_xml_parser.cloze_logic import parse_cloze_gap_content

from grader.assignments import NAMES, built_in
from grader.cli import main
from grader.course.folder import write_whole
from grader.errors import CourseError
from grader.exams.fresh import Fresh
from grader.judge.pencil import judge_pencil
from grader.lms.quizzes import canvas, moodle
from grader.lms.quizzes.items import ChoicePart, Item, Option, Pool, Quiz
from grader.workflow import Console
from grader.workflow.quiz import quiz
from grader.workflow.quiz.chapters import chapter_modules, number_item
from grader.workflow.quiz.pencil import pencil_pool, usable_instances
from lecture_lib import quizzes
from lecture_lib.quiz import Choice, Problem
from lecture_lib.quizzes import merging_by_hand

PROBLEMS = [p for name in NAMES for p in built_in(name).pencil if not p.sample]
PROBLEMS = [problem for problem in PROBLEMS if problem.id != "choose_a_method"]
OWN = """
from grader.authoring import Instance, PencilProblem, built_in, letters, number, one_of

def problem(name, blank, key, **more):
    def draw(rng):
        return Instance(f"Private {name} {rng.integers(999)}.", {name + "_": key}, "Because.")
    return PencilProblem(name, name, 1, {name + "_": blank}, draw, **more)

ASSIGNMENT = (
    built_in("linkage").only(["first_merge", "block"])
    .reworded("block", "As on Tuesday.").dropped("first_merge")
    .added(problem("word", one_of("yes", "no"), "no"))
    .added(problem("unnamed", letters(), "XY"))
    .added(problem("tied", number(), 1, faults=lambda instance, given: {}))
    .added(PencilProblem(
        "carried", "Carried", 1, {"third": number(), "scaled": number()},
        lambda rng: Instance(f"Private {rng.integers(999)}.", {"third": 1 / 3, "scaled": 100}, ""),
        follow=lambda instance, given: {"scaled": 300 * given["third"]},
    ))
)
"""


@pytest.fixture(scope="module")
def course(new_classroom):
    return new_classroom().course


def canvas_items(content):
    """The questions of every assessment that the manifest lists."""
    archive = ZipFile(BytesIO(content))
    manifest = ElementTree.fromstring(archive.read("imsmanifest.xml"))
    listed = {file.get("href") for file in manifest.iterfind(".//{*}file")}
    assert listed == set(archive.namelist()) - {"imsmanifest.xml"}
    files = manifest.iterfind(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file")
    assessments = [ElementTree.fromstring(archive.read(file.get("href"))) for file in files]
    return [item for assessment in assessments for item in assessment.iterfind(".//{*}item")]


def canvas_accepts(item, answer):
    """Evaluate the condition that sets the score. `answer` is a number or the options picked."""
    [rule] = item.findall(".//{*}respcondition[{*}setvar]")
    options = {
        label.findtext(".//{*}mattext"): label.get("ident")
        for label in item.iterfind(".//{*}render_choice/{*}response_label")
    }

    def holds(node):
        match node.tag.partition("}")[2]:
            case "vargte":
                return answer >= float(node.text)
            case "varlte":
                return answer <= float(node.text)
            case "varequal":
                return node.text in [options.get(picked) for picked in answer]
            case "not":
                return not holds(node[0])
        return all(map(holds, node))

    return holds(rule.find("{*}conditionvar"))


def moodle_questions(content):
    return [q for q in ElementTree.fromstring(content) if q.get("type") != "category"]


def moodle_gaps(question):
    blanks = re.findall(r"\{[^{}]*\}", question.findtext("questiontext/text"))
    return list(map(parse_cloze_gap_content, blanks))


def moodle_accepts(gap, answer):
    """The first number that matches decides. Of options, just the right ones must be picked."""
    if gap.sub_type != "NUMERICAL":
        return set(answer) == {option.answer for option in gap.options if option.score == 100}
    for option in gap.options:
        centre, tolerance = map(float, option.answer.split(":"))
        if abs(answer - centre) <= tolerance + 1e-14 * max(1, abs(centre)):
            return option.score == 100
    return False


def careful_sheet(problem, instance, rng):
    """A student's answers, who may round or cut off each number and carry it into the next."""
    sheet = dict(instance.key)
    for name, right in instance.key.items():
        if isinstance(right, str):
            sheet[name] = "".join(rng.permutation(list(right)))
            continue
        carried = problem.follow(instance, sheet).get(name, right) if problem.follow else right
        value = rng.choice([right, carried])
        forms = [round(value, 2), math.trunc(value * 100 + math.copysign(1e-9, value)) / 100]
        sheet[name] = float(rng.choice(forms))
    return sheet


@pytest.mark.slow
@pytest.mark.parametrize("problem", PROBLEMS, ids=lambda problem: problem.id)
def test_an_lms_accepts_what_the_judge_does_and_no_known_mistake(problem, course):
    fresh, rng = Fresh(course, "quiz"), np.random.default_rng(0)
    pool = pencil_pool(problem, 3, fresh, np.random.default_rng(1))
    instances = [i for i, _ in usable_instances(problem, 3, fresh, np.random.default_rng(1))]
    in_moodle = moodle_questions(moodle.package([Quiz("Quiz", [pool])]))
    in_canvas = canvas_items(canvas.package([Quiz("Quiz", [pool])]))
    assert len(instances) == 3
    for instance, question, item in zip(instances, in_moodle, in_canvas, strict=True):
        gaps, asked = moodle_gaps(question), list(instance.key)[pool.main_part]

        def picked(sheet, gaps=gaps):
            """A word is one option, and letters are an option each."""
            are_words = [len(gap.options[0].answer) > 1 for gap in gaps]
            return {
                name: [answer] if is_word and isinstance(answer, str) else answer
                for (name, answer), is_word in zip(sheet.items(), are_words, strict=True)
            }

        sheets = [instance.key, *(careful_sheet(problem, instance, rng) for _ in range(20))]
        for sheet in sheets:
            words = {n: k for n, k in instance.key.items() if str(k)[:1].islower()}
            sheet = {**sheet, **words}
            assert judge_pencil(problem, instance, sheet).score == problem.points
            assert all(map(moodle_accepts, gaps, picked(sheet).values())), sheet
            assert canvas_accepts(item, picked(sheet)[asked]), sheet
        for slip in instance.slips.values():
            sheet = picked({**instance.key, **slip})
            assert not all(map(moodle_accepts, gaps, sheet.values()))
            if slip[asked] != pytest.approx(instance.key[asked]):
                assert not canvas_accepts(item, sheet[asked])
        for gap, right in zip(gaps, instance.key.values(), strict=True):
            if not isinstance(right, str):
                assert not moodle_accepts(gap, right - 0.03) | moodle_accepts(gap, right + 0.03)


@pytest.mark.slow
def test_a_chapters_quiz_keeps_its_answers_feedback_and_figure(classroom, monkeypatch):
    monkeypatch.chdir(classroom.root)
    for lms in ("canvas", "Moodle"):
        assert main(["quiz", "--to", lms, "--only", "2"]) == 0
    package = (classroom.root / "exports/quizzes-canvas.zip").read_bytes()
    in_moodle = moodle_questions((classroom.root / "exports/quizzes-moodle.xml").read_bytes())
    questions = merging_by_hand.quiz().questions
    versions = [v for q in questions for v in ([q] if isinstance(q, Choice) else q.problems())]
    for ours, item, question in zip(versions, canvas_items(package), in_moodle, strict=True):
        answers = [
            [html.unescape(a.findtext(tag)) for tag in ("text", "feedback/text")]
            + [a.get("fraction")]
            for a in question.iter("answer")
        ]
        in_item = html.unescape(" ".join(item.itertext()))
        if isinstance(ours, Choice):
            wrong = [[text, str(why), "0"] for text, why in ours.wrong.items()]
            expected = [[*ours.right, "100"], *wrong]
            assert sorted(answers) == sorted(expected)
            accepted = [text for text, _ in ours.options() if canvas_accepts(item, [text])]
            assert accepted == [ours.right[0]] and all(why in in_item for _, why in ours.options())
        else:
            assert {float(a) for a, _, percent in answers if percent == "100"} == {ours.answer}
            slips = {slip: str(why) for slip, why in ours.slips.items()}
            assert {float(a): why for a, why, percent in answers if percent == "0"} == slips
            assert canvas_accepts(item, ours.answer) and ours.working in in_item
            assert not any(canvas_accepts(item, slip) for slip in ours.slips)

    png = b64decode(in_moodle[0].findtext("questiontext/file"))
    image = BeautifulSoup(canvas_items(package)[0].findtext(".//{*}mattext"), "html.parser").img
    assert png.startswith(b"\x89PNG") and image["alt"] == versions[0].figure.alt
    assert ZipFile(BytesIO(package)).read(image["src"].partition("/")[2]) == png


@pytest.mark.parametrize(
    ("answer", "decimals", "right", "wrong"),
    [
        (2 / 3, 2, [0.67, 0.667], [0.66, 0.7]),
        (-0.125, 2, [-0.12, -0.125, -0.13], [0.12, -0.11]),
        (4_999_950_000, 0, [4_999_950_000], [4_999_950_001]),
    ],
)
def test_a_chapters_number_has_the_books_tolerance(answer, decimals, right, wrong):
    item = number_item(Problem("How much?", answer, "So.", decimals))
    written = [Quiz("Quiz", [Pool("Question", [item])])]
    [in_canvas] = canvas_items(canvas.package(written))
    [in_moodle] = moodle_questions(moodle.package(written))
    ranges = [(float(a[0].text), float(a.findtext("tolerance"))) for a in in_moodle.iter("answer")]
    for given in right + wrong:
        assert canvas_accepts(in_canvas, given) == (given in right)
        assert any(abs(given - mid) <= most + 1e-14 for mid, most in ranges) == (given in right)


def test_every_quiz_belongs_to_a_chapter():
    modules = {f"{quizzes.__name__}.{m.name}" for m in pkgutil.iter_modules(quizzes.__path__)}
    assert set(chapter_modules().values()) == modules


def test_the_pools_owe_nothing_to_the_secret_and_avoid_the_release(classroom):
    def written():
        return quiz(classroom.course, "moodle", seed=7, only=["matrix_update"]).read_bytes()

    first = written()  # 7 is also the seed of the release
    write_whole(classroom.root / "secret.txt", "another secret")
    assert written() == first

    def numbers(text):
        return tuple(re.findall(r"\b\d+\b", text)[:16])  # those of the matrix

    pages = [q.findtext("questiontext/text") for q in moodle_questions(first)]
    asked = {numbers(BeautifulSoup(page, "html.parser").table.text) for page in pages}
    released = {numbers(instance.question) for instance in classroom.release.pools["matrix_update"]}
    assert len(asked) == 10 and not asked & released


def test_own_problems_go_only_when_named_and_only_if_an_lms_can_mark_them(classroom, monkeypatch):
    write_whole(classroom.root / "assignments/linkage.py", OWN)
    monkeypatch.setattr("grader.workflow.quiz.chapter_modules", dict)
    monkeypatch.setattr("grader.workflow.quiz.assignment_names", lambda course: ["linkage"])
    text = quiz(classroom.course, "moodle", versions=1).read_text(encoding="utf-8")
    assert "One block" in text
    assert not any(words in text for words in ("Private", "Tuesday", "The first merge"))

    said = []
    out = quiz(classroom.course, "moodle", None, only=["linkage"], console=Console(say=said.append))
    assert [line.split()[0] for line in said if "left out" in line] == [
        "unnamed",
        "tied",
        "carried",
    ]
    [gap] = moodle_gaps(moodle_questions(out.read_bytes())[-1])
    assert moodle_accepts(gap, ["no"]) and not moodle_accepts(gap, ["yes"])


def test_text_that_looks_like_syntax_stays_text():
    odd = "=<b>a & b</b> ~ {1:SA:=c} 50% \\"
    part = ChoicePart(odd, [Option(odd, False), Option("plain", True)])
    written = [Quiz(odd, [Pool(odd, [Item(f"<p>{html.escape(odd)}</p>", [part])])])]
    [question] = moodle_questions(moodle.package(written))
    [blank] = re.findall(r"\{1:MULTICHOICE:([^{}]*)\}$", question[1][0].text.removesuffix("</div>"))
    assert question[1][0].text.count("{") == 1
    assert [html.unescape(html.unescape(part)) for part in blank.split("~")] == [odd, "=plain"]
    [item] = canvas_items(canvas.package(written))
    assert canvas_accepts(item, ["plain"]) and not canvas_accepts(item, [odd])
    assert BeautifulSoup(item.findtext(".//{*}mattext"), "html.parser").text.count(odd) == 2


def test_what_cannot_be_written_is_refused(course, tmp_path):
    with pytest.raises(CourseError, match="Choose from: chapters, 1, 2"):
        quiz(course, "canvas", only=["agglomerate"])
    with pytest.raises(CourseError, match="at most 50"):
        quiz(course, "canvas", versions=51)
    with pytest.raises(CourseError, match="leaves no question"):
        quiz(course, "canvas", only=["choose_a_method"])
    with pytest.raises(CourseError, match="Name a file"):
        quiz(course, "canvas", tmp_path, versions=1, only=["block"])
