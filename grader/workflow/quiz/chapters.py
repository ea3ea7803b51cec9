"""The quizzes at the ends of the book's chapters, as questions for an LMS."""

from importlib import import_module
from importlib.util import find_spec

from grader.lms.quizzes.items import (
    ChoicePart,
    Item,
    NumberPart,
    Option,
    Picture,
    Pool,
    Quiz,
    Range,
)
from grader.pages.book import sources_folder
from grader.workflow.quiz.wording import HOW_TO_TYPE, paragraphs
from lecture_lib.interactive.widget import png
from lecture_lib.quiz import Choice, Figure, Problem


def chapter_modules() -> dict[str, str]:
    """By the chapter's number, the module with its quiz, which is named after its notebook."""
    notebooks = sorted((sources_folder() / "notebooks").glob("[0-9][0-9]-*.ipynb"))
    names = (notebook.stem.split("-", 1) for notebook in notebooks)
    modules = {str(int(n)): f"lecture_lib.quizzes.{name.replace('-', '_')}" for n, name in names}
    return {number: module for number, module in modules.items() if find_spec(module)}


def chapter_quiz(number: str, module: str) -> Quiz:
    quiz, pools = import_module(module).quiz(), []
    for place, question in enumerate(quiz.questions, 1):
        if isinstance(question, Choice):
            items = [choice_item(question)]
        else:
            items = [number_item(problem) for problem in question.problems()]
        pools.append(Pool(f"Question {number}.{place}", items))
    return Quiz(f"Chapter {number:0>2}: {quiz.title}", pools)


def choice_item(choice: Choice) -> Item:
    options = [Option(text, text == choice.right[0], why) for text, why in choice.options()]
    part = ChoicePart("", options)
    return Item(paragraphs(choice.question), [part], picture=_picture(choice.figure))


def number_item(problem: Problem) -> Item:
    def around(value: float, feedback: str = "") -> Range:
        low, high = value - problem.tolerance, value + problem.tolerance
        return Range.covering(round(float(value), problem.decimals), low, high, feedback)

    slips = [around(value, str(why)) for value, why in problem.slips.items()]
    return Item(
        paragraphs(f"{problem.wording}\n{HOW_TO_TYPE}"),
        [NumberPart("", around(problem.answer), slips)],
        paragraphs(problem.working),
        _picture(problem.figure),
    )


def _picture(figure: Figure | None) -> Picture | None:
    return Picture(png(figure.draw), figure.alt) if figure else None
