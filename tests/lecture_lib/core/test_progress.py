import io
import sys

import pytest
from jupyter_client.manager import run_kernel

from lecture_lib.core import progress

LONG_RUN = """
from lecture_lib.core import progress
progress.DELAY = 0
total = sum(progress.tracked(range(3), "Adding", 3))
"""


class Terminal(io.StringIO):
    def isatty(self):
        return True


def shown(stream, times, monkeypatch):
    monkeypatch.setattr(progress, "monotonic", lambda: now)
    monkeypatch.setattr(sys, "stderr", stream)
    now = 0
    with progress.progress("Merges", 2000) as report:
        for moment in times:
            now = moment
            report(int(100 * now))
    return stream.getvalue()


def test_a_terminal_sees_a_long_run_now_and_then_and_is_left_clean(monkeypatch):
    _, first, second, wiped, rest = shown(Terminal(), [1, 4, 4.1, 12], monkeypatch).split("\r")
    assert (first, second) == ("Merges: 400 of 2,000", "Merges: 1,200 of 2,000")
    assert (wiped, rest) == (" " * len(second), "")


@pytest.mark.parametrize(("stream", "times"), [(Terminal, [1, 2]), (io.StringIO, [4, 12])])
def test_short_runs_and_files_get_nothing(stream, times, monkeypatch):
    assert shown(stream(), times, monkeypatch) == ""


def test_a_notebook_sees_progress_only_with_a_person_at_it():
    """JupyterLab sends allow_stdin=True with each cell; nbclient and nbval send False."""
    with run_kernel() as client:
        for attended in (True, False):
            seen = []
            client.execute_interactive(LONG_RUN, allow_stdin=attended, output_hook=seen.append)
            text = "".join(message["content"].get("text", "") for message in seen)
            assert "Adding: 0 of 3" in text if attended else text == ""
