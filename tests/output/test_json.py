"""Tables are written as JSON a block at a time, and the text is what whole objects would give."""

import json
import tracemalloc
from decimal import Decimal

import numpy as np
import pytest

import rocwise as rw
from rocwise.output import strict_json
from rocwise.stats.designs.groups import GroupReason


@pytest.mark.parametrize("ascii_only", [False, True])
@pytest.mark.parametrize("count", [0, 1, 4, 5])
def test_streamed_rows_are_the_standard_library_s_text(monkeypatch, count, ascii_only):
    monkeypatch.setattr(strict_json, "_BLOCK", 2)
    columns = {
        "100%": ([0.1, np.nan, np.inf, -np.inf, 1e22], float, [0.1, None, "inf", "-inf", 1e22]),
        "narrow": ([0.5] * 5, np.float32, [0.5] * 5),
        "whole": ([2**62 + 1] * 5, np.int64, [2**62 + 1] * 5),
        "flag": ([True] * 5, bool, [True] * 5),
        "any": (
            ['%s"\n', "群", None, GroupReason.NO_ROWS, Decimal("0.5")],
            object,
            ['%s"\n', "群", None, "no_rows", 0.5],
        ),
    }
    table = rw.Columns({name: np.array(*own[:2])[:count] for name, own in columns.items()})
    rows = [{name: own[2][at] for name, own in columns.items()} for at in range(count)]
    record = {"scores": [{"rows": strict_json.Rows(table, table.names), "none": {}}]}
    expected = {"scores": [{"rows": rows, "none": {}}]}
    text = json.dumps(expected, indent=2, ensure_ascii=ascii_only)
    assert strict_json.dumps(record, ascii_only=ascii_only) == text
    assert b"".join(strict_json.encoded(record, ascii_only=ascii_only)) == f"{text}\n".encode()
    assert strict_json.expanded(record) == expected


def test_saving_a_long_sweep_takes_less_memory_than_its_text(monkeypatch, tmp_path):
    monkeypatch.setattr(strict_json, "_BLOCK", 100)
    study = rw.analyze({"y": [0, 1, 0, 1], "s": [1, 2, 3, 4]}, truth="y", thresholds="0:5:0.001")
    text, path = study.to_json(), tmp_path / "study.json"
    tracemalloc.start()
    study.save(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert path.read_text(encoding="utf-8") == text + "\n"
    assert json.loads(text) == study.to_dict()
    assert peak < len(text) / 2
