import os
from importlib.util import find_spec

import array_api_strict
import numpy as np
import pytest


@pytest.fixture(params=range(12))
def tied(request):
    """A few points on a small grid of whole numbers: full of ties and duplicates."""
    rng = np.random.default_rng(request.param)
    return rng.integers(0, 4 + request.param % 3, size=(9 + request.param, 1 + request.param % 3))


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(scope="session")
def torch():
    if find_spec("torch") is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PyTorch is not installed")
    import torch

    return torch


@pytest.fixture(params=["strict", "strict device", pytest.param("torch", marks=pytest.mark.slow)])
def foreign(request):
    """Turns a NumPy array into another library's. Like a GPU, "strict device" refuses NumPy."""
    if request.param == "torch":
        return request.getfixturevalue("torch").tensor
    device = array_api_strict.Device("CPU_DEVICE" if request.param == "strict" else "device1")
    return lambda X: array_api_strict.asarray(X, device=device)


@pytest.fixture
def partition():
    """Labels as a set of sets of rows, so that numbering does not matter. Noise is in none."""

    def sets(labels):
        labels = np.asarray(labels)
        return {frozenset(np.flatnonzero(labels == c).tolist()) for c in set(labels) - {-1}}

    return sets


@pytest.fixture(
    params=[
        "",
        "Object.defineProperty(window, 'localStorage', { get() { throw new Error('refused') } })",
        "Storage.prototype.setItem = () => { throw new Error('full') }",
    ],
    ids=["storage allowed", "storage refused", "storage full"],
)
def storage_rule(request):
    """A script that makes a page's local storage behave as some browsers' does."""
    return request.param
