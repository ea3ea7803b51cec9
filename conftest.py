"""Settings shared by the tests, the doctests and the chapters."""

import matplotlib.pyplot as plt
import pytest

plt.switch_backend("agg")


def pytest_configure(config):
    """Run the chapters with this Python, whatever Jupyter kernels are installed."""
    config.option.nbval_current_env = True


def pytest_collectstart(collector):
    """Chapters store only text, so that is what nbval compares."""
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/html",)


def pytest_collection_modifyitems(items):
    """A test that needs the browser or the built site is slow, without having to say so."""
    for item in items:
        if {"browser", "site"} & set(getattr(item, "fixturenames", ())):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def closed_figures():
    yield
    plt.close("all")
