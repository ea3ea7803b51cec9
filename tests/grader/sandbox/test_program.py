import pytest

from grader.sandbox.launch import why_not_confinable
from grader.sandbox.limits import Limits
from grader.sandbox.program import Program

CONFINED = not why_not_confinable()


def test_a_trial_leaves_the_program_as_it_was():
    statements = ["seen = []", "def f(x):\n    return len(seen)"]
    edited = "def f(x):\n    seen.append(x)\n    return seen"
    with Program(statements, Limits(), confined=CONFINED) as program:
        assert [program.call("f", [7], after=[edited]).value for _ in range(2)] == [[7], [7]]
        assert program.call("f", [7]).value == 0


@pytest.mark.slow
def test_trials_that_hang_use_none_of_the_submissions_time():
    limits = Limits(seconds=1, total_seconds=0.9)
    with Program(["def f(): return 1"], limits, confined=CONFINED) as program:
        for _ in range(50):
            assert program.call("f", [], after=["def f():\n    while True: pass"]).fatal
        assert (program.call("f", []).value, program.fatal_calls) == (1, [])


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("{np.int64(1): np.float32(2)}", {"1": 2.0}),
        ("{(np.int64(0), 1): 2}", {"(0, 1)": 2}),
        ("np.matrix([[1, 2]])", [[1, 2]]),
        ("scipy.sparse.csr_array([[0, 2]])", [[0, 2]]),
        ("scipy.sparse.dok_matrix([[0, 2]])", [[0, 2]]),
        ("[dataclasses.make_dataclass('Merge', 'ab')(0, np.int8(1))]", [[0, 1]]),
        ("np.array([{1}, np.arange(2)], dtype=object)", [[1], [0, 1]]),
    ],
)
def test_containers_come_back_as_their_values(expression, value):
    statements = ["import dataclasses, numpy as np, scipy.sparse", f"x = {expression}"]
    with Program(statements, Limits(), confined=CONFINED) as program:
        assert program.read("x").value == value
