import inspect
import math

import matplotlib.pyplot as plt
import pytest

import lecture_lib as ll
from benchmarks.sweep.case import Case
from benchmarks.sweep.cases import PARTS
from benchmarks.sweep.inputs import Inputs
from benchmarks.sweep.measure import Row, arguments
from lecture_lib import large, plot

CASES = [case for cases in PARTS.values() for case in cases]
TAKE_NO_DATA = {"use_cores", "plot.colour_of", "plot.marker_of"}


def public_functions():
    """The names of the library's functions, and of the methods of its main classes."""
    for prefix, module in (("", ll), ("large.", large), ("plot.", plot)):
        for name in module.__all__:
            if inspect.isfunction(getattr(module, name)):
                yield prefix + name
    for owner in (ll.Tree, ll.Optics, ll.Points, ll.Distances, ll.Similarities, ll.StopAtCount):
        for name, _ in inspect.getmembers(owner, inspect.isfunction):
            if not name.startswith("_") and name != "table":
                yield f"{owner.__name__}.{name}"


def test_the_sweep_times_every_public_function():
    assert set(public_functions()) - {case.name for case in CASES} == TAKE_NO_DATA


@pytest.mark.slow
def test_every_case_names_inputs_that_its_function_accepts(tmp_path):
    refused = []
    for case in CASES:
        inputs = Inputs(case.shapes[0], min(case.n, 40), case.d, 0, tmp_path)
        try:
            case.ours(*arguments(case.ours, inputs))
        except (AttributeError, TypeError, ValueError) as error:
            refused.append((case.job, error))
        plt.close("all")
    assert refused == []


@pytest.mark.parametrize(
    ("seconds", "growth", "peer_seconds", "verdict"),
    [
        (3, 30, 1, ""),
        (3.1, 10, 1, "OVER"),
        (0.004, 10, 0.001, "over, but brief"),
        (1, 31, math.nan, "GROWS"),
        (1, math.nan, math.nan, ""),
    ],
)
def test_a_row_is_held_against_its_peer_and_its_growth(seconds, growth, peer_seconds, verdict):
    case = Case("linear", 1000, print)
    assert Row(case, "uneven", 1000, seconds, growth, "peer", peer_seconds).verdict == verdict
