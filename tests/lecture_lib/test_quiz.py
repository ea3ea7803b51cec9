"""Every chapter's quiz in a browser, by mouse and by keyboard."""

import pkgutil
from importlib import import_module

import pytest
from playwright.sync_api import expect

from lecture_lib import quizzes
from lecture_lib.quiz import Choice, Mistake, Number, Problem, Quiz

NAMES = [module.name for module in pkgutil.iter_modules(quizzes.__path__)]


@pytest.fixture
def shown(browser):
    page, errors = browser.new_page(), []
    page.on("pageerror", errors.append)

    def show(quiz):
        page.set_content(f'<html lang="en"><title>Quiz</title>{quiz._repr_html_()}</html>')
        return page

    yield show
    page.close()
    assert errors == []


def squeezed(text):
    return " ".join(text.split())


def verdict(item):
    return squeezed(item.locator(".verdict").text_content())


def typed(item, text):
    item.locator("input").fill(text)
    item.locator("input").press("Enter")
    return verdict(item)


@pytest.mark.parametrize("name", NAMES)
def test_a_chapters_quiz_marks_and_explains_every_answer(shown, name):
    quiz = import_module(f"lecture_lib.quizzes.{name}").quiz()
    page = shown(quiz)
    assert len(quiz.questions) >= 5
    assert {type(question) for question in quiz.questions} == {Choice, Number}
    assert page.locator("img[alt]:visible").count() > 0

    for question, item in zip(quiz.questions, page.locator(".questions > li").all(), strict=True):
        if isinstance(question, Choice):
            options = question.options()
            assert item.locator(".options span").all_text_contents() == [t for t, _ in options]
            item.locator("input").first.check()
            for text, why in options:
                page.keyboard.press("Enter")
                mark = "✓ Right." if text == question.right[0] else "✗ Not right."
                assert why and verdict(item) == squeezed(f"{mark} {why}")
                page.keyboard.press("ArrowDown")
            continue
        for problem in question.problems():
            assert item.locator("legend").text_content() == problem.wording
            assert typed(item, f"{problem.answer + 1:.{problem.decimals}f}").startswith("✗")
            assert typed(item, f"{problem.answer:.{problem.decimals}f}") == "✓ Right."
            assert squeezed(item.locator(".working div").inner_text()) == squeezed(problem.working)
            item.get_by_text("Another one").press("Enter")
        item.locator("input").fill(str(question.problems()[0].answer))
        item.get_by_role("button", name="Check").click()

    right = sum(isinstance(q, Number) or q.options()[0] == q.right for q in quiz.questions)
    score = page.locator(".score")
    expect(score).to_have_text(f"Score: {right} of {len(quiz.questions)} right at the first try.")
    page.get_by_text("Start again").click()
    expect(score).to_contain_text(f"{len(quiz.questions)} still to answer")


def halving(rng):
    n = 2 * int(rng.integers(1, 50)) + 1
    return Problem(f"Halve {n}.", n / 2, f"{n} / 2", slips={2 * n: "You doubled it."})


SAMPLE = Quiz(
    "Sample",
    [Choice("Is </script><b>this</b> text?", ("Yes", "It is."), {"No": "<i>"}), Number(halving)],
)


def test_a_number_is_read_as_people_type_it(shown):
    item = shown(SAMPLE).locator(".questions > li").last
    half = SAMPLE.questions[1].problems()[0].answer
    for text in [f" {half} ", f"{half}".replace(".", ","), f"{2 * half:g} / 2", f"+{half + 0.004}"]:
        assert typed(item, text) == "✓ Right."
    assert typed(item, f"{half + 0.01}").startswith("✗ Not right. Try again")
    assert typed(item, f"{4 * half}") == "✗ Not right. You doubled it."
    for text in ["", "half", "1/0", "1/2/3"]:
        assert typed(item, text).startswith("Type a number")


def test_a_named_mistake_shows_its_name_and_its_reason(shown):
    doubled = Mistake("doubling for halving", "Divide by 2.")

    def halve(rng):
        n = rng.integers(1, 50)
        return Problem(f"Halve {n}.", n / 2, "", slips={2 * n: doubled})

    quiz = Quiz("Named", [Choice("Halve 4.", ("2", "It is."), {"8": doubled}), Number(halve)])
    choice, number = shown(quiz).locator(".questions > li").all()
    choice.get_by_label("8").check()
    choice.get_by_role("button", name="Check").click()
    slip = 4 * quiz.questions[1].problems()[0].answer
    expected = "✗ Not right. The mistake: doubling for halving. Divide by 2."
    assert verdict(choice) == typed(number, str(slip)) == expected


def test_the_score_counts_first_tries_and_can_be_retried(shown, axe):
    page = shown(SAMPLE)
    (choice, number), score = page.locator(".questions > li").all(), page.locator(".score")
    expect(choice.locator("legend")).to_have_text("Is </script><b>this</b> text?")
    choice.get_by_role("button", name="Check").click()
    assert verdict(choice) == "Choose an option first."
    for option in ("No", "Yes"):
        choice.get_by_label(option).check()
        choice.get_by_role("button", name="Check").press("Space")
    typed(number, "0")
    expect(score).to_have_text("Score: 0 of 2 right at the first try.")
    expect(number.locator(".working div")).to_be_hidden()
    number.get_by_text("Worked answer", exact=True).click()
    expect(number.locator(".working div")).to_be_visible()
    number.get_by_text("Worked answer", exact=True).press("Enter")
    expect(number.locator(".working div")).to_be_hidden()
    assert axe(page) == []

    number.get_by_text("Another one").click()
    typed(number, str(SAMPLE.questions[1].problems()[1].answer))
    expect(score).to_have_text("Score: 1 of 2 right at the first try.")
    page.get_by_text("Start again").press("Enter")
    expect(score).to_have_text("Score: 0 of 2 right at the first try. 2 still to answer.")
    expect(page.locator("input:checked")).to_have_count(0)


def test_a_verdict_goes_when_its_answer_changes(shown):
    choice, number = shown(SAMPLE).locator(".questions > li").all()
    choice.get_by_label("Yes").check()
    choice.get_by_role("button", name="Check").click()
    assert verdict(choice).startswith("✓")
    choice.get_by_label("No").check()
    assert verdict(choice) == ""
    assert typed(number, str(SAMPLE.questions[1].problems()[0].answer)) == "✓ Right."
    number.locator("input").press("Backspace")
    assert verdict(number) == ""


def test_a_reload_keeps_the_score_the_variant_and_the_answers(shown, storage_rule, tmp_path):
    page, file = shown(SAMPLE), tmp_path / "quiz.html"
    page.add_init_script(storage_rule)
    file.write_text(f'<meta charset="utf-8">{SAMPLE._repr_html_()}', encoding="utf-8")
    page.goto(file.as_uri())
    (choice, number), score = page.locator(".questions > li").all(), page.locator(".score")
    for option in ("No", "Yes"):
        choice.get_by_label(option).check()
        choice.get_by_role("button", name="Check").click()
    number.get_by_text("Another one").click()
    second = SAMPLE.questions[1].problems()[1]
    typed(number, str(second.answer))

    page.reload()
    assert score.inner_text() == "Score: 1 of 2 right at the first try."
    assert choice.get_by_label("Yes").is_checked() and verdict(choice).startswith("✓")
    assert number.locator("legend").inner_text() == second.wording
    assert (number.locator("input").input_value(), verdict(number)) == (
        str(second.answer),
        "✓ Right.",
    )

    revised = Quiz("Sample", SAMPLE.questions[::-1])
    file.write_text(f'<meta charset="utf-8">{revised._repr_html_()}', encoding="utf-8")
    page.reload()
    assert "2 still to answer" in score.inner_text()


def test_a_variant_that_would_mark_a_slip_right_is_not_asked():
    def doubling(rng):
        n = int(rng.integers(0, 10))
        return Problem(f"Double {n}.", 2 * n, f"2 × {n}", slips={n**2 + 0.004: "You squared it."})

    answers = sorted(problem.answer for problem in Number(doubling).problems())
    assert answers == [2 * n for n in (1, 3, 4, 5, 6, 7, 8, 9)]


def test_the_answers_show_only_on_paper(shown):
    page = shown(SAMPLE)
    expect(page.locator(".key")).to_be_hidden()
    page.emulate_media(media="print")
    assert page.locator(".key li").first.inner_text() == "Yes. It is."


def test_a_question_that_cannot_work_is_refused():
    with pytest.raises(ValueError, match="wrong options"):
        Choice("?", ("Yes", "why"), {"Yes": "why not"})
    with pytest.raises(ValueError, match="fewer than"):
        Number(lambda rng: Problem("Always the same.", 1, "1")).problems()
