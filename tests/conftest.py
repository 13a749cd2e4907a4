import pytest
from hypothesis import HealthCheck, settings

from rocwise.engine import sorting, threads

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(params=["whole", "tiny blocks on three threads"])
def any_blocks(request, monkeypatch):
    """Run a test twice: as it is, and with a few rows reaching threads and block edges."""
    if request.param != "whole":
        monkeypatch.setattr(threads, "BLOCK", 4)
        monkeypatch.setattr(threads, "ROWS_PER_THREAD", 3)
        monkeypatch.setattr(sorting, "_WORTH_PROBING", 2)
        monkeypatch.setattr(sorting, "_PROBES", 2)
        monkeypatch.setenv("ROCWISE_THREADS", "3")
