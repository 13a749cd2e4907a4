"""Real clusters, on loopback, and one way to make a frame on each."""

import os
import shutil
import sys

import pytest

from rocwise.distributed import ranges
from rocwise.distributed.reading import frames, opening
from rocwise.distributed.session import local_cluster
from rocwise.study import gate


@pytest.fixture(autouse=True)
def small_ranges(monkeypatch):
    """The driver alone chooses the ranges, so a few rows then make several."""
    monkeypatch.setattr(ranges, "ROWS_PER_RANGE", 500)


@pytest.fixture(scope="package")
def cluster():
    pytest.importorskip("distributed")
    with local_cluster(workers=2) as started:
        yield started


@pytest.fixture
def client(cluster):
    with cluster.get_client() as connected, connected.as_current():
        yield connected


@pytest.fixture(scope="package")
def spark(tmp_path_factory):
    if not (shutil.which("java") or os.environ.get("JAVA_HOME")):
        pytest.skip("Spark needs Java, which is not installed")
    builder = pytest.importorskip("pyspark.sql").SparkSession.builder.master("local[2]")
    settings = {
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        with builder.config(map=settings).getOrCreate() as session:
            yield session


@pytest.fixture
def in_process(monkeypatch):
    """Take an `InProcess` for a frame on a cluster."""
    for module in (frames, opening, gate):
        monkeypatch.setattr(module, "library_of", lambda frame: hasattr(frame, "chunks") or None)
    for module in (frames, opening):
        monkeypatch.setattr(module, "cluster_of", lambda frame, names: frame)
