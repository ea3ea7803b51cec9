from dataclasses import replace

import pytest

from grader.assignments.linkage.pencil import BLOCK, FIRST_MERGE, MATRIX_UPDATE
from grader.judge.blanks import (
    how_many,
    letters,
    misleads_python,
    number,
    one_of,
    read_letters,
    read_number,
    text_assigned_to,
)
from grader.judge.pencil import Instance, PencilProblem, judge_pencil
from grader.judge.rounding import Fit, fit
from grader.judge.sheet import instance_number
from tests.grader.assignments.harness import problem_in

MERGE_COST = problem_in("ward", "cost_of_a_merge")
WARD_UPDATE = problem_in("ward", "ward_update")
KEY = {"block_single": 2, "block_complete": 7, "block_average": 4.5}
SLIPS = {
    "divided-by-points": KEY | {"block_average": 5.4},
    "complete-with-min": KEY | {"block_complete": 2},
}


@pytest.mark.parametrize("typed", [4.5, "4.5", " 4.50 ", "9/2", "9 / 2", "4,5", [4, 5], [4.5]])
def test_ways_to_type_a_number(typed):
    assert read_number(typed) == 4.5


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        *((root, 52**0.5) for root in ["sqrt(52)", "√52", "2*sqrt(13)", "2√13", "np.sqrt(52)"]),
        *((root, 52**0.5) for root in ["52^(1/2)", "(6^2+4^2)^0.5", "√(6² + 4²)", "√52 ≈ 7.2"]),
        *((half, 4.5) for half in ["(4+5)/2 = 4.5", "4 + 5 = 9/2 = 4.5", "4 1/2", "4½", "h = 4.5"]),
        *((half, 4.5) for half in ["four and a half", "Four point five", "about 4.5", "3 × 1,5"]),
        ("4+5+9+13", 31),
        ("√52/2", 13**0.5),
        ("twenty-one", 21),
        ("two thirds", 2 / 3),
        ("minus one", -1),
        ("3 clusters", 3),
        ("max(4,8,5)", 8),
    ],
)
def test_arithmetic_and_words_are_worked_out(typed, value):
    assert read_number(typed) == pytest.approx(value)


@pytest.mark.parametrize(
    "typed",
    [
        *["(4+5)/2 = 5.5", "a = 3, b = 4", "2 3", "3 =", "# block_single = 2", "sqrt(-1)", "nan"],
        *["9**9**9**9", "(-8)^0.5", "__import__('os').getpid()", "abs(sqrt)", "1e308 * 1e308"],
        *["(" * 99 + "1", "-" * 5000 + "1", "1+" * 10**5 + "1"],
    ],
    ids=lambda typed: typed[:20],
)
def test_doubtful_or_endless_arithmetic_is_not_read(typed):
    assert read_number(typed) is None


def test_the_text_of_an_unquoted_answer_is_taken_from_its_last_line():
    lines = ["low = None  # a hint", "low = 6^2 + 4^2  # a hint", "lower = 1", "low == 2"]
    assert text_assigned_to("low", lines) == "6^2 + 4^2"
    assert text_assigned_to("high", lines) is None
    assert all(map(misleads_python, ["6^2 + 4^2", "-0,25"]))
    assert not any(map(misleads_python, ["6**2", "0,25", "(a ^ b).sum()"]))


@pytest.mark.parametrize(
    ("typed", "read", "reading"),
    [
        ("'B' and 'C' and 'J'", read_letters, "BCJ"),
        ("['B', 'C' and 'J']", read_letters, "BCJ"),
        ("{'B'} & {'C'}", read_letters, "BC"),
        ("'B' or 'C'", read_letters, None),
        ("3 or 4", read_number, None),
        ("3 | 4", read_number, None),
        ("~4", read_number, 4),
    ],
)
def test_logic_between_plain_values_is_read_as_a_person_would(typed, read, reading):
    text = text_assigned_to("x", [f"x = {typed}  # a hint"])
    assert misleads_python(text)
    assert read(text) == reading


@pytest.mark.parametrize("typed", ["(core & near).sum()", "found or 0", "1 < 2 and 2 < 3"])
def test_logic_in_real_code_is_left_to_python(typed):
    assert not misleads_python(typed)


@pytest.mark.parametrize(
    ("exact", "right", "too_short", "wrong"),
    [
        (9.798, [9.79, 9.8, 9.798], [9.7], [9.78, 9.81, 9.791, 9.9, 10]),
        (-0.667, [-0.66, -0.67], [-0.6, -0.7], [-0.68, 0.67, -1]),
        (23.25, [23.25], [23.2, 23.3], [23.24, 23.26, 23]),
        (0.29 - 1e-15, [0.29], [0.2, 0.3], [0.28]),
        (17, [17], [], [16.99, 16.9, 17.01, 17.1]),
        (13.5, [13.5], [], [13, 14, 13.49, 13.4]),
        (0.04, [0.04], [], [0]),
    ],
)
def test_rounding(exact, right, too_short, wrong):
    assert all(fit(given, exact) >= Fit.CUT_OFF for given in right)
    assert all(fit(given, exact) == Fit.TOO_SHORT for given in too_short)
    assert all(fit(given, exact) == Fit.WRONG for given in wrong)


@pytest.mark.parametrize(
    ("slip", "typed", "score", "is_named", "speaks_of_rounding"),
    [
        ([9.787, 14], [9.79, 12.36], 3, False, False),  # the second blank rules the slip out
        ([9.787, 14], [9.79, 14], 0, True, False),
        ([9.7, 14], [9.7, 14], 0, True, False),
        ([9.7, 14], [9.7, 12.3], 1.5, False, True),
        ([9.7, 12.4], [9.7, 12.4], 1.5, True, True),  # nothing tells the two apart
        ([8.666, 14], [8.66, 14], 0, True, False),
    ],
)
def test_a_slip_near_the_key_is_not_right(slip, typed, score, is_named, speaks_of_rounding):
    def sheet(values):
        return dict(zip(WARD_UPDATE.blanks, values, strict=True))

    instance = Instance("", sheet([9.798, 12.369]), "", {WARD_UPDATE.mistakes[0].id: sheet(slip)})
    mark = judge_pencil(WARD_UPDATE, instance, sheet(typed))
    assert (mark.score, bool(mark.mistake)) == (score, is_named)
    assert ("rounding" in mark.message) == speaks_of_rounding


@pytest.mark.parametrize(("height", "score"), [(9.38, 4), (9.4, 3.5), (9.79, 4), (9.6, 3)])
def test_rounding_of_an_answer_that_follows_from_a_wrong_one(height, score):
    key = dict(zip(MERGE_COST.blanks, [2, 4, 40, 48, 9.798], strict=True))
    typed = key | {"cost_of_merging": 44, "height_of_merging": height}
    assert judge_pencil(MERGE_COST, Instance("", key, ""), typed).score == score


@pytest.mark.parametrize(
    ("blank", "key", "score", "message"),
    [
        (how_many(), 0, 1, "Right."),
        (number(), 0, 1, "Right."),
        (one_of("some", "none"), "none", 1, "Right."),
        (how_many(), 2, 0, "you gave 0, and the answer is 2."),
        (letters(count=3), "ENO", 0, "you gave none, and the answer is ENO."),
        (one_of("first", "second"), "first", 0, "you gave none, and the answer is first."),
        (number(), 2.5, 0, "Not answered."),
    ],
)
@pytest.mark.parametrize("none", ["none", "NONE", "no points", []])
def test_none_means_what_suits_the_blank(blank, key, score, message, none):
    problem = PencilProblem("p", "P", 1, {"x": blank}, draw=None)
    mark = judge_pencil(problem, Instance("", {"x": key}, ""), {"x": none})
    assert mark.score == score and mark.message.endswith(message)


def test_feedback_names_a_variable_only_if_it_is_blank_or_unreadable():
    instance = Instance("", {"abcd_to_ef": 23.25, "abcd_to_g": 13.5}, "")

    def message(problem, *typed):
        return judge_pencil(problem, instance, dict(zip(instance.key, typed, strict=True))).message

    assert message(MATRIX_UPDATE, 21.5, None).splitlines() == [
        "For the distance from ABCD to EF, you gave 21.5, and the answer is 23.25.",
        "You gave no answer for the distance from ABCD to G (abcd_to_g).",
    ]
    assert message(MATRIX_UPDATE, "3 or 4", 1) == (
        "For the distance from ABCD to EF, abcd_to_ef = '3 or 4' could not be read."
    )
    hints_only = replace(MATRIX_UPDATE, blanks=dict.fromkeys(instance.key, number("in km")))
    assert message(hints_only, 23.25, 1).startswith("For answer 2 (in km), you gave 1,")


def test_a_reason_to_hold_holds_the_mark_and_its_message_gives_no_key_away():
    doubtful = replace(BLOCK, reason_to_hold=lambda instance, given: "Look at this.")
    mark = judge_pencil(doubtful, Instance("", KEY, ""), KEY | {"block_single": 3})
    assert (mark.score, mark.message) == (None, "Look at this.")
    assert "earn 2 of 3" in mark.example


@pytest.mark.parametrize("typed", ["2nd", "the second", "Merge 2"])
def test_ways_to_type_a_place(typed):
    assert read_number(typed) == 2


@pytest.mark.parametrize(
    ("typed", "read"),
    [("K-Medoids (PAM)", "k-medoids"), ("2nd", "second"), (True, "yes"), ("yes or no", None)],
)
def test_ways_to_type_an_option(typed, read):
    assert one_of("k-medoids", "second", "yes", "no").read(typed) == read


@pytest.mark.parametrize(
    "typed", ["4 or 5", "1/0", "4.5.1", "1e999", 10**400, True, [1, 2, 3], {}, "."]
)
def test_what_is_not_a_number(typed):
    assert read_number(typed) is None


@pytest.mark.parametrize(
    "typed", ["CD", "dc", "C, D", "c and d", "points C with D", ["D", "C"], "{C, D}", "“C+D”"]
)
def test_ways_to_type_a_pair(typed):
    assert read_letters(typed) == "CD"


@pytest.mark.parametrize(
    ("typed", "score", "mistake"),
    [
        ([2, 7, 4.5], 3, None),
        ([2, 7, 4.504], 3, None),
        ([2, 7, 4.51], 2, None),
        ([2, 7, 5.4], 2, "divided-by-points"),
        ([3, 7, 5.4], 1, None),
        ([2, 2, 4.5], 2, "complete-with-min"),
        ([2, None, ""], 1, None),
        ([None, None, None], 0, None),
        ([2, 7, "4 or 5"], None, None),
    ],
)
def test_marks_and_named_mistakes(typed, score, mistake):
    mark = judge_pencil(BLOCK, Instance("", KEY, "", SLIPS), dict(zip(KEY, typed, strict=True)))
    assert (mark.score, mark.mistake) == (score, mistake)


def test_naming_every_point_earns_no_mark():
    key = {"first_pair": "CD", "first_height": 2}
    instance = Instance("", key, "", {"farthest-pair": {"first_pair": "DE", "first_height": 13}})
    assert judge_pencil(FIRST_MERGE, instance, key | {"first_pair": "ABCDE"}).score is None
    assert judge_pencil(FIRST_MERGE, instance, key | {"first_pair": "AB"}).score == 0.5


def test_sheets_never_change_under_released_notebooks():
    assert [instance_number(s, "block", 50) for s in ("s1", "007", "Zoë")] == [33, 43, 6]


def test_rules_that_change_their_arguments_do_not_change_the_next_students_problem():
    def spoil(instance, given):
        instance.key["x"] = given["x"] = 9

    def faults(instance, given):
        found = {} if given["x"] == instance.key["x"] else {"x": "Wrong."}
        spoil(instance, given)
        return found

    rules = {"follow": spoil, "faults": faults, "reason_to_hold": spoil}
    problem = PencilProblem("any", "Any", 1, {"x": number()}, draw=None, **rules)
    instance = Instance("What is 1 + 1?", {"x": 2}, "")
    assert [judge_pencil(problem, instance, {"x": x}).score for x in (2, 2, 9)] == [1, 1, 0]
