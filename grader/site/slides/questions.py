"""Questions for the room: from a chapter's quiz, from a pencil problem, or written in the deck."""

import re
from dataclasses import dataclass, field
from hashlib import sha256
from importlib import import_module
from typing import cast

import matplotlib.figure
import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes

from grader.assignments import NAMES, built_in
from grader.errors import CourseError
from grader.judge.pencil import Answers, PencilProblem, draw_pool
from grader.judge.sketch import draw_sketch
from grader.pages.layout import Paragraph, blocks_in
from grader.pages.render import page
from grader.site.slides.chapter import only_match
from grader.site.slides.deck import Part
from grader.site.slides.markdown import line_to_html, to_html
from grader.site.slides.render import filled, short
from lecture_lib.interactive.widget import png
from lecture_lib.quiz import Choice, Figure, Mistake, Number, Problem

WRITTEN_OPTION = re.compile(r"^([+-]) (.+?) \| (.+)$", re.MULTILINE)


@dataclass(frozen=True)
class Option:
    """An answer, and what shows under it once the room has voted."""

    text: str
    reason: str
    is_right: bool = False


@dataclass(frozen=True)
class Question:
    """A question. `asked` names the values in each option, and `working` goes in the notes."""

    wording: Markup
    options: list[Option]
    figure: Figure | None = None
    asked: list[str] = field(default_factory=list)
    working: Markup = Markup()

    def __post_init__(self) -> None:
        if sum(option.is_right for option in self.options) != 1 or len(self.options) < 2:
            raise CourseError("a question needs one right option, and at least one wrong one")
        if len({option.text for option in self.options}) < len(self.options):
            raise CourseError("two of the question's options are the same")

    def shuffled(self) -> list[Option]:
        """The options in an order that says nothing, and is the same in every build."""
        return sorted(self.options, key=lambda o: sha256((self.wording + o.text).encode()).digest())


def small_png(figure: Figure) -> bytes:
    """A question's figure. A small one is magnified more, which makes its text larger."""

    def draw(ax: Axes) -> None:
        cast(matplotlib.figure.Figure, ax.figure).set_size_inches(3.6, 2.6)
        figure.draw(ax)

    return png(draw)


def written_question(part: Part) -> Question:
    """Markdown, then a line "+ right option | why", and lines "- wrong option | why"."""
    options = [
        Option(line_to_html(text), line_to_html(reason), sign == "+")
        for sign, text, reason in WRITTEN_OPTION.findall(part.body)
    ]
    return Question(to_html(WRITTEN_OPTION.sub("", part.body)), options)


def quiz_question(part: Part, chapter_name: str) -> Question:
    """The question that holds the argument's words, from the quiz with the chapter's name."""
    module = part.options.get("from") or chapter_name.partition("-")[2].replace("-", "_")
    try:
        quiz = import_module(f"lecture_lib.quizzes.{module}").quiz()
    except ModuleNotFoundError as error:
        raise CourseError(f"there is no quiz {module!r}. Name one with :from:") from error
    drawn = [_variant(question, part.options.get("variant")) for question in quiz.questions]
    found = only_match(part.argument, "quiz question", [(q.question, q) for q in drawn])
    wording = _wording(found.question)
    if isinstance(found, Choice):
        wrong = [Option(text, _reason(why)) for text, why in found.wrong.items()]
        return Question(wording, [Option(*found.right, is_right=True), *wrong], found.figure)
    return Question(wording, _numbers_offered(found), found.figure)


def _variant(question: Choice | Number, number: str | None) -> Choice | Problem:
    """The variant with this number, from 1, or else the first with the most wrong answers."""
    if isinstance(question, Choice):
        return question
    if number:
        return question.problems()[int(number) - 1]
    return max(question.problems(), key=lambda problem: len(_numbers_offered(problem)))


def _numbers_offered(problem: Problem) -> list[Option]:
    """The answer, and each slip that differs from it when rounded as the quiz asks."""
    offered: dict[str, Option] = {}
    for value, reason in [(problem.answer, problem.working), *problem.slips.items()]:
        text = f"{round(float(value), problem.decimals):,.15g}"
        offered.setdefault(text, Option(text, _reason(reason), is_right=not offered))
    return list(offered.values())


def _reason(why: str | Mistake) -> str:
    """A quiz's reason. A mistake's name comes first, and looks like those of the assignments."""
    if isinstance(why, Mistake):
        return Markup("{} {}").format(filled("mistake.html", names=[why.name]), why.why)
    return why


def pencil_question(part: Part) -> Question:
    """A pencil problem, drawn from a public seed. Its slips are the wrong options."""
    problem = _pencil_problem(part.argument)
    (instance,) = draw_pool(problem, np.random.default_rng(int(part.options.get("seed", 0))), 1)
    blanks = part.options.get("blanks", "").replace(",", " ").split() or list(instance.key)
    if not set(blanks) <= set(instance.key):
        raise CourseError(f"the blanks of {problem.id} are: {', '.join(instance.key)}")

    def text_of(answers: Answers) -> str:
        return "; ".join(short(answers[blank]) or "none" for blank in blanks)

    right = text_of(instance.key)
    names: dict[str, list[str]] = {}  # On the chosen blanks, two mistakes may agree.
    for mistake in problem.mistakes:
        if mistake.id in instance.slips:
            names.setdefault(text_of(instance.slips[mistake.id]), []).append(mistake.name)
    wrong = [
        Option(text, filled("mistake.html", names=names[text])) for text in names if text != right
    ]
    without = part.options.get("without")
    if without not in (None, "figure", "table"):
        raise CourseError(":without: must be followed by figure or table")
    sketch = None if without == "figure" else instance.figure
    return Question(
        _wording(_without_tables(instance.question) if without == "table" else instance.question),
        [Option(right, "", is_right=True), *wrong],
        Figure(lambda ax: draw_sketch(sketch, ax), "The problem's figure.") if sketch else None,
        [problem.described(blank) for blank in blanks],
        _wording(instance.working),
    )


def _wording(text: str) -> Markup:
    """Plain text as paragraphs and tables, by the template that the feedback pages use."""
    return Markup(page("wording.html", text=text))


def _without_tables(text: str) -> str:
    paragraphs = [block for block in blocks_in(text) if isinstance(block, Paragraph)]
    return "\n\n".join(" ".join(paragraph.lines) for paragraph in paragraphs)


def _pencil_problem(problem_id: str) -> PencilProblem:
    problems = {problem.id: problem for name in NAMES for problem in built_in(name).pencil}
    if problem_id not in problems:
        raise CourseError(f"there is no pencil problem {problem_id!r}, only {', '.join(problems)}")
    return problems[problem_id]
