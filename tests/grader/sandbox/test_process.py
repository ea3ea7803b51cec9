import os
import sys

import psutil
import pytest

from grader.sandbox import process as supervisor
from grader.sandbox.limits import Limits
from grader.sandbox.program import Program

BUSY = """
import time
def work():
    start = time.process_time()
    while time.process_time() < start + 0.3: pass
"""


def process_of(program):
    """The child's process. In bubblewrap, its own `getpid` would name another one."""
    return program._ready_child()._process


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it pins processes to a core as Linux does")
def test_waiting_for_a_core_is_not_charged(confinement):
    """The call needs 0.3 of its 0.6 seconds, on a core that it shares with seven busy loops."""
    core = [min(os.sched_getaffinity(0))]
    with Program([BUSY], Limits(seconds=0.6), confined=True) as program:
        child = process_of(program)
        command = [sys.executable, "-c", "while True: pass"]
        rivals = [psutil.Popen(command, start_new_session=True) for _ in range(7)]
        try:
            for process in [child, *rivals]:
                process.cpu_affinity(core)
            assert program.call("work", []).error == ""
        finally:
            for rival in rivals:
                rival.kill()
                rival.wait()


def test_a_child_killed_from_outside_costs_nothing(confinement):
    with Program([BUSY, "def two(): return 2"], Limits(), confined=True) as program:
        process_of(program).kill()
        assert program.call("two", []).value == 2
        assert program.failed == {}


def test_an_unconfined_child_is_stopped_too():
    statements = ["def spin():\n    while True: pass", "def two(): return 2"]
    with Program(statements, Limits(seconds=0.3), confined=False) as program:
        assert "did not finish" in program.call("spin", []).error
        assert program.call("two", []).value == 2


@pytest.mark.slow
def test_where_sleep_looks_like_queueing_only_a_long_pause_is_charged(confinement, monkeypatch):
    monkeypatch.setattr(supervisor, "IDLE_POLLS_EXCUSED", 20)
    statements = ["from select import select", "def pause(seconds): select([], [], [], seconds)"]
    with Program(statements, Limits(seconds=0.2), confined=True) as program:
        assert program.call("pause", [0.7]).error == ""
        assert "did not finish" in program.call("pause", [60]).error


@pytest.mark.slow
def test_watched_memory_is_blamed_on_the_statement_that_took_it():
    """The statement is over before the next poll, which would blame a later one."""
    big = "big = np.ones(6 * 10**6)"
    statements = ["import numpy as np", big, *(f"x = {n}" for n in range(500))]
    with Program(statements, Limits(memory_mb=40), confined=False) as program:
        assert program.read("x").value == 499
    assert program.failed == {big: "MemoryError: it used over 40 MB"}
