"""What holds for every pencil problem: on 10 instances, and on up to 1,000 in the slow tests.

test_NAME_pencil.py works the keys out again, and shows that each has one answer.
"""

import math
import re
from dataclasses import astuple

import pytest

from grader.judge.assignment import seeded_generator
from grader.judge.pencil import draw_pool, judge_pencil
from grader.pages.layout import Paragraph, Table, blocks_in
from grader.pages.pictures import image_url
from tests.grader.assignments.harness import PROBLEMS, instances, problem_in, quick_and_slow


def rounded(answers, decimals=2):
    return {k: round(v, decimals) if isinstance(v, float) else v for k, v in answers.items()}


def cut_off(answers):
    return {
        k: math.trunc(round(100 * v, 6)) / 100 if isinstance(v, float) else v
        for k, v in answers.items()
    }


@pytest.mark.parametrize(("name", "problem_id"), PROBLEMS)
@quick_and_slow("count", 10, 1000)
def test_keys_earn_full_marks_and_each_mistake_loses_some_and_is_named(name, problem_id, count):
    problem = problem_in(name, problem_id)
    drawn = instances(name, problem_id, count)
    assert len(drawn) == count
    for instance in drawn:
        assert list(instance.key) == list(problem.blanks)
        assert judge_pencil(problem, instance, rounded(instance.key)).score == problem.points
        assert judge_pencil(problem, instance, dict.fromkeys(instance.key)).score == 0
        assert set(instance.slips) == {mistake.id for mistake in problem.mistakes}
        for mistake, slip in instance.slips.items():
            mark = judge_pencil(problem, instance, rounded(slip))
            assert mark.mistake == mistake and mark.score < problem.points
        if problem.follow:
            implied = problem.follow(instance, instance.key)
            assert implied and implied == pytest.approx({k: instance.key[k] for k in implied})


@pytest.mark.parametrize(("name", "problem_id"), PROBLEMS)
def test_a_figure_is_described_and_can_be_drawn(name, problem_id):
    if figure := instances(name, problem_id, 10)[0].figure:
        assert figure["alt"] and image_url(figure)


@pytest.mark.parametrize(("name", "problem_id"), PROBLEMS)
@quick_and_slow("count", 10, 200)
def test_cut_off_is_right_and_one_decimal_earns_part_but_a_slip_is_never_right(
    name, problem_id, count
):
    problem = problem_in(name, problem_id)
    for instance in instances(name, problem_id, min(count, 20) if problem.sample else count):
        assert judge_pencil(problem, instance, cut_off(instance.key)).score == problem.points
        mark = judge_pencil(problem, instance, rounded(instance.key, 1))
        assert mark.score >= problem.points / 2
        assert ("rounding" in mark.message) == (mark.score < problem.points)
        for mistake, slip in instance.slips.items():
            mark = judge_pencil(problem, instance, cut_off(slip))
            assert mark.mistake == mistake and mark.score < problem.points


@pytest.mark.parametrize(("name", "problem_id"), PROBLEMS)
def test_feedback_describes_each_blank_and_names_no_variable(name, problem_id):
    problem = problem_in(name, problem_id)
    descriptions = {blank.description for blank in problem.blanks.values()}
    assert len(descriptions - {""}) == len(problem.blanks)
    first, *others = instances(name, problem_id, 10)
    messages = "".join(judge_pencil(problem, first, other.key).message for other in others)
    assert "_" not in messages and messages.replace("Right.", "")


@pytest.mark.parametrize(("name", "problem_id"), PROBLEMS)
@quick_and_slow("count", 10, 200)
def test_whatever_stands_in_columns_becomes_a_table_and_nothing_is_lost(name, problem_id, count):
    def words(text):
        return sorted(w for w in re.findall(r"\w+", text) if w not in ("point", "x", "y"))

    for instance in instances(name, problem_id, count):
        text = f"{instance.question}\n\n{instance.working}"
        blocks = list(blocks_in(text))
        assert all(isinstance(block, Paragraph | Table) for block in blocks)
        assert not any("  " in line for b in blocks if isinstance(b, Paragraph) for line in b.lines)
        assert words(str([astuple(block) for block in blocks])) == words(text)


@pytest.mark.parametrize(("name", "problem_id"), PROBLEMS)
@pytest.mark.slow
def test_copying_a_classmate_or_typing_one_number_everywhere_earns_little(name, problem_id):
    problem = problem_in(name, problem_id)
    pool = draw_pool(problem, seeded_generator(1), 50)

    def share(answers):
        marks = [judge_pencil(problem, instance, answers).score or 0 for instance in pool]
        return sum(mark == problem.points for mark in marks) / 50, sum(marks) / 50 / problem.points

    if not problem.faults:
        assert max(share(instance.key)[0] for instance in pool[:5]) <= 0.3
    for number in (0, 1, -1, 1e19):
        numeric = {
            k: number if isinstance(v, int | float) else None for k, v in pool[0].key.items()
        }
        assert share(numeric)[1] <= 0.3


@pytest.mark.parametrize(("name", "problem_id"), PROBLEMS)
@quick_and_slow("count", 1, 10)
def test_any_mixture_of_answers_can_be_marked(name, problem_id, count):
    problem = problem_in(name, problem_id)
    rng = seeded_generator(2)
    pool = instances(name, problem_id, 10)
    for instance in pool * count:
        entered = {}
        for blank in problem.blanks:
            choices = [None, 0, -3.5, "A", "XYZ", [0, 1, 2], *(i.key[blank] for i in pool)]
            entered[blank] = choices[rng.integers(len(choices))]
        score = judge_pencil(problem, instance, entered).score
        assert score is None or 0 <= score <= problem.points
