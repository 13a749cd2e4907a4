import json
import shlex
from pathlib import Path
from typing import NamedTuple

import pytest

from rocwise.cli import main


class Outcome(NamedTuple):
    code: int
    text: str
    """Standard output and error as one line, however they were wrapped."""
    out: str

    @property
    def json(self):
        assert self.code != 2, self.text
        return json.loads(self.out)

    @property
    def aucs(self):
        return {score["name"]: score["auc"]["value"] for score in self.json["scores"]}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Save the files, of which `t` is t.csv and any other ends in .txt, and run the command."""
    monkeypatch.chdir(tmp_path)

    def command(line, **files):
        for name, text in files.items():
            Path("t.csv" if name == "t" else f"{name}.txt").write_bytes(text.encode())
        code = main(shlex.split(line))
        out, err = capsys.readouterr()
        return Outcome(code, " ".join((out + err).split()), out)

    return command
