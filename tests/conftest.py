import pytest
from browsers import chromium, firefox, show, show_in_each  # noqa: F401
from hypothesis import HealthCheck, settings

from rocwise.engine import threads
from rocwise.engine.sort import collapse, ranking, scan, sorting, weighted

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(params=["whole", "tiny blocks on three threads", "tiny blocks, hashed"])
def any_blocks(request, monkeypatch):
    """Run a test as it is, and with a few rows reaching the paths that large input takes."""
    if request.param != "whole":
        monkeypatch.setattr(threads, "BLOCK", 4)
        monkeypatch.setattr(threads, "ROWS_PER_THREAD", 3)
        monkeypatch.setattr(sorting, "_WORTH_PROBING", 2)
        monkeypatch.setattr(scan, "_FEW_ROWS", 0)
        monkeypatch.setattr(weighted, "_FEW_ROWS", 0)
        monkeypatch.setattr(ranking, "_WORTH_CLIPPING", 6)
        monkeypatch.setattr(ranking, "_PROBES", 4)
        monkeypatch.setattr(ranking, "_STRAYS", 1)
        monkeypatch.setattr(sorting, "_PROBES", 2)
        monkeypatch.setenv("ROCWISE_THREADS", "3")
        monkeypatch.setattr(collapse, "_ROWS_PER_PROBE", 3)
        monkeypatch.setattr(collapse, "_MISSED_SHARE", 1 if "hashed" in request.param else -1)
