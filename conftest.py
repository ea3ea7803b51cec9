"""Settings shared by the tests and the doctests."""

import matplotlib.pyplot as plt
import pytest

plt.switch_backend("agg")


def pytest_collection_modifyitems(items):
    """A test that needs the browser or the built site is slow, without having to say so."""
    for item in items:
        if {"browser", "site"} & set(getattr(item, "fixturenames", ())):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def closed_figures():
    yield
    plt.close("all")
