import json
import sys

import numpy as np
import pytest

from grader.errors import NeedsAttention
from grader.judge.batch import Batch
from grader.judge.trials import one_by_one
from grader.sandbox.encoding import decode_argument, encode_argument
from grader.sandbox.launch import why_not_confinable
from grader.sandbox.limits import Limits
from grader.sandbox.process import ChildProcess
from grader.sandbox.program import Program
from grader.sandbox.protocol import Need

CONFINED = not why_not_confinable()
CLOCK = "from time import process_time as clock"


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


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("body", "replies"),
    [
        ("seen.append(n); return len(seen)", 120),
        ("return 1 // (n % 7)", 120),
        ("if n == 5: os._exit(1)", 6),
        ("seen.append(n)\n    if len(seen) == 50: os._exit(1)", 120),  # the second go succeeds
        ("if n == 5: raise MemoryError", 6),
        ("if n == 5: return [0] * 10**6", 6),
        ("if n == 5: import networkx", 120),
        ("if n > 100: [open(f'{n}-{m}', 'w').close() for m in range(10)]", None),
        slow("while n == 5: pass", 6),
        slow("try:\n        while n == 5: pass\n    except BaseException: return 1", 6),
    ],
)
def test_calls_sent_together_end_as_they_do_one_by_one(body, replies):
    def outcome(calls):
        statements = ["import os", "seen = []", f"def f(n):\n    {body}"]
        with Program(statements, Limits(seconds=0.5), confined=CONFINED) as program:
            found = calls(program, Batch([(n,) for n in range(120)]))
        return found, program.call_errors, program.fatal_calls, program.environment_failures

    together = outcome(lambda program, batch: program.call_each("f", batch))
    apart = outcome(lambda p, batch: list(one_by_one(lambda args: p.call("f", args), batch)))
    assert together == apart
    assert len(together[0]) == replies if replies else together[0][-1].fatal


@pytest.mark.parametrize(
    ("trouble", "fails"),
    [
        ("1 / 0", True),
        ("os._exit(1)", True),
        ("raise MemoryError", True),
        ("import networkx", True),
        ("open('notes', 'w').close()", False),
        ("[open(str(n), 'w').close() for n in range(101)]", True),
        slow("while True: pass", True),
        slow("try:\n    while True: pass\nexcept BaseException: pass", True),
    ],
)
def test_statements_sent_together_end_as_they_do_one_by_one(trouble, fails, monkeypatch):
    def outcome():
        counting = [f"seen.append({n})" for n in range(150)]
        statements = ["import os", "seen = []", *counting[:20], trouble, *counting[20:]]
        with Program(statements, Limits(seconds=0.5), confined=CONFINED) as program:
            return program.read("seen").value, program.failed, program.environment_failures

    seen, failed, _ = together = outcome()
    assert (seen, list(failed)) == (list(range(150)), [trouble] * fails)
    monkeypatch.setattr("grader.sandbox.program.MAX_STATEMENTS_AT_ONCE", 1)
    assert outcome() == together


@pytest.mark.parametrize("trouble", ["[0] * 10**6", "map(os._exit, [1])", "map(abs, 'a')"])
def test_a_variable_that_cannot_be_read_does_not_affect_those_read_with_it(trouble):
    statements = ["import os", "a, c = 1, 3", f"b = {trouble}"]
    with Program(statements, Limits(), confined=CONFINED) as program:
        replies = program.read_each(["a", "b", "c", "d"])
    assert [reply.value for reply in replies.values()] == [1, None, 3, None]
    assert [name for name, reply in replies.items() if reply.error] == ["b"]


def test_silencing_warnings_in_one_statement_hides_nothing_in_the_next():
    silence = "import warnings; warnings.warn = lambda *args, **kwargs: None"
    warn = "warnings.warn('', type('ChainedAssignmentError', (Warning,), {}))"
    with Program([silence, warn], Limits(), confined=CONFINED) as program:
        program.has("warnings")
    assert program.environment_failures[warn].need is Need.PANDAS_2


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signal")
def test_resetting_our_signal_in_one_statement_does_not_end_a_slow_one_after_it():
    reset = "import signal; signal.signal(signal.SIGUSR1, signal.SIG_DFL)"
    spin = "end = clock() + 0.4\nwhile clock() < end: pass"
    with Program([CLOCK, reset, spin], Limits(seconds=1), confined=CONFINED) as program:
        assert program.has("end")
    assert not program.failed


def test_a_students_garbage_is_collected():
    with Program(["import gc; is_on = gc.isenabled()"], Limits(), confined=CONFINED) as program:
        assert program.read("is_on").value is True


@pytest.mark.slow
def test_calls_sent_together_have_their_own_time_but_share_the_total():
    spin = "def f():\n    end = clock() + 0.1\n    while clock() < end: pass"
    limits = Limits(seconds=0.5, total_seconds=1.2)
    with Program([CLOCK, spin], limits, confined=CONFINED) as program:
        assert [reply.error for reply in program.call_each("f", Batch([()] * 8))] == [""] * 8
        with pytest.raises(NeedsAttention):
            program.call_each("f", Batch([()] * 1000))


@pytest.mark.slow
def test_the_calls_that_ran_while_the_grader_was_paused_are_not_charged_to_one(monkeypatch):
    spin = "def f():\n    end = clock() + 0.1\n    while clock() < end: pass"
    measured = ChildProcess._cpu_seconds

    def after_a_pause(child):
        """The child's time, of which a minute passes unseen during the calls."""
        return (seconds := measured(child)) + 60 * (seconds > start + 0.2)

    with Program([CLOCK, spin, "start = clock()"], Limits(), confined=CONFINED) as program:
        start = program.read("start").value
        monkeypatch.setattr(ChildProcess, "_cpu_seconds", after_a_pause)
        assert [reply.error for reply in program.call_each("f", Batch([()] * 6))] == [""] * 6


@pytest.mark.parametrize(
    "array",
    [
        np.array([[0.1, -0.0, np.inf], [np.nan, 5e-324, 1e9 + 1e-7]]).T,
        np.arange(9.0)[::-2],
        np.array(2.5),
        np.zeros((0, 2)),
        np.ones(2, dtype=np.float32),
        np.ones(2, dtype=">f8"),
        np.ones((2, 1), dtype=bool),
    ],
)
def test_an_array_arrives_as_if_it_had_been_typed(array):
    arrived = decode_argument(json.loads(json.dumps(encode_argument(array))))
    typed = np.array(array.tolist())
    assert (arrived.dtype, arrived.shape, arrived.flags) == (typed.dtype, typed.shape, typed.flags)
    assert arrived.tobytes() == typed.tobytes()
