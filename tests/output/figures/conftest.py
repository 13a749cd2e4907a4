import pytest
from matplotlib import pyplot


@pytest.fixture(autouse=True)
def _no_window():
    pyplot.switch_backend("agg")
    pyplot.close("all")  # Tests elsewhere leave figures open.
    yield
    pyplot.close("all")
