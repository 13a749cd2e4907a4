import json
import shlex
import shutil
from typing import NamedTuple

import numpy as np
import polars as pl
import pytest
from oracles import ROOT

from rocwise.cli import main


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        def refuse(constant):
            raise AssertionError(f"{constant} is not JSON")

        return json.loads(self.out, parse_constant=refuse)

    @property
    def prose(self):
        """Standard output as one line, however it was wrapped."""
        return " ".join(self.out.split())


@pytest.fixture
def rocwise(tmp_path, monkeypatch, capsys):
    """Run the command in a folder that holds cancer.csv and study.csv."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "examples/breast_cancer.csv", "cancer.csv")
    rng, rows = np.random.default_rng(1), np.arange(240)
    ill = rng.random(240) < 0.4
    columns = {
        "id": rows,
        "patient": rows // 2,
        "y": ill.astype(int),
        "old": (ill + rng.normal(size=240)).round(2),
        "new": 2.5 * ill + rng.normal(size=240),
        "site": np.array(["north", "south", "east"])[rows // 2 % 3],
        "fold": rows % 4,
        "w": rng.uniform(0.5, 3, 240).round(2),
    }
    pl.DataFrame(columns).write_csv("study.csv")

    def run(line, *more):
        code = main([*shlex.split(line), *more])
        return Outcome(code, *capsys.readouterr())

    return run
