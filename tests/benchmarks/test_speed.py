import math

import numpy as np
import pytest

import lecture_lib as ll
from benchmarks.speed import report
from benchmarks.speed.inputs import INPUTS
from benchmarks.speed.jobs import PARTS, VECTOR, Job
from benchmarks.speed.measure import Measurement, measure
from lecture_lib.datasets import timings

JOB = Job("ward", 50, 2, VECTOR, ratio=2, megabytes=150)


@pytest.mark.parametrize(
    ("ours", "verdict"),
    [
        ((2, 150, 7), "met"),
        ((2.1, 150, 7), "MISSED"),
        ((2, 151, 7), "MISSED"),
        ((2, 150, 7.001), "DISAGREES"),
    ],
)
def test_a_target_needs_the_time_the_memory_and_the_answer(ours, verdict):
    assert report.judged(JOB, Measurement(*ours), Measurement(1, 40, 7)).verdict == verdict


def test_a_measurement_counts_none_of_its_parents_memory():
    ballast = np.ones(25_000_000)
    found = measure(JOB, "ours")
    assert 10 < found.megabytes < ballast.nbytes / 1e6
    assert math.isclose(found.digest, ll.agglomerate(INPUTS["blobs"](50, 2), "ward").heights.sum())


def test_saving_one_part_keeps_the_others(tmp_path, monkeypatch):
    row = report.judged(JOB, Measurement(1, 80, 7), Measurement(4, 40, 7))
    for part, machine in (("table", "old, slow"), ("traps", "old, slow"), ("table", "new")):
        report.save(tmp_path, part, [row], machine)
    monkeypatch.setattr("lecture_lib.datasets.csv_files.files", lambda _: tmp_path)
    assert timings.load().machines == {"table": "new", "traps": "old, slow"}
    assert timings.load().parts == {"table": [row], "traps": [row]}


def test_the_saved_results_are_those_of_todays_jobs():
    saved = timings.load().parts
    for part, jobs in PARTS.items():
        assert [row[:4] for row in saved[part]] == [(j.name, j.points, j.n, j.d) for j in jobs]
