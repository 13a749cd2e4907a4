"""Parquet, Arrow, JSON Lines and data frames."""

import datetime
import decimal
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from rocwise import tables
from rocwise.errors import InputError

FRAME = pl.DataFrame(
    {
        "y": pl.Series(["no", "yes", None, "yes", "no"], dtype=pl.Categorical),
        "single": pl.Series([0.1, 0.2, 0.3, float("nan"), 0.5], dtype=pl.Float32),
        "^large.*$": [2**53, 2**53 + 1, 0, None, 1],
        "unused": [[1]] * 5,
    }
)
SCORES = ["^large.*$", "single"]


def read(source, scores=("s",), **options):
    return tables.read(source, truth="y", scores=scores, **options)


def assert_own_types(table):
    assert list(table.scores) == SCORES
    assert table.is_positive.tolist() == [False, True, False]
    assert table.scores["single"].dtype == np.float32
    assert table.scores["^large.*$"].tolist() == [2**53, 2**53 + 1, 1]
    assert [each.rows.tolist() for each in table.rows.left_out] == [[3], [4], [4]]


@pytest.mark.parametrize("writer", ["write_parquet", "write_ipc", "write_ipc_stream"])
def test_typed_files_keep_their_types_and_are_refused_when_truncated(tmp_path, save, writer):
    getattr(FRAME, writer)(path := tmp_path / "no extension")
    assert_own_types(read(path, SCORES))
    with pytest.raises(InputError, match="damaged or truncated"):
        read(save(path.read_bytes()[:-100]), SCORES)


@pytest.mark.parametrize(
    "convert",
    [
        lambda frame: frame,
        pl.DataFrame.lazy,
        pl.DataFrame.to_arrow,
        lambda frame: frame.to_dict(as_series=False) | {"single": frame["single"]},
        lambda frame: frame.cast({"y": pl.String}).to_pandas(use_pyarrow_extension_array=True),
    ],
    ids=["Polars", "lazy", "Arrow", "dict", "pandas"],
)
def test_frames_keep_their_types(convert):
    assert_own_types(read(convert(FRAME), SCORES))


def test_a_pandas_column_of_numbers_and_text():
    frame = pd.DataFrame({"y": [0.0, 1.0, np.nan, 1.0, 0.0], 7: [0.3, ">9", 2, pd.NA, "1.5"]})
    table = read(frame, ["7"])
    assert table.scores["7"] == pytest.approx([0.3, 9, 1.5])
    assert (table.positive, table.rows.used) == ("1", 3)


def test_masked_entries_booleans_and_dates():
    days = np.array(["2024-02-01", "2024-01-01", "2024-01-01"], "datetime64[s]")
    columns = {"y": [0, 1, 1], "s": np.ma.array([False, True, True], mask=[0, 0, 1]), "day": days}
    table = read(columns, groups=["day"])
    assert table.scores["s"].tolist() == [False, True]
    assert table.keys["day"].names == ("2024-01-01", "2024-02-01")


def test_decimals_are_read_unless_that_makes_ties():
    def frame(*texts):
        return pl.DataFrame({"y": [0, 1], "s": [decimal.Decimal(each) for each in texts]})

    assert read(frame("0.10", "1.234")).scores["s"].tolist() == [0.1, 1.234]
    with pytest.raises(InputError, match="more digits"):
        read(frame("0.1", "0.1" + "0" * 20 + "1"))


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ([1, 2], "Cannot read a table from a list"),
        ({"y": [0, 1], "s": [1]}, "differ in length"),
        ({"y": pd.Series([0, 1]), "s": pd.Series([1, 2], index=[1, 0])}, "different indexes"),
        (pd.DataFrame([[0, 1, 2]], columns=["y", "s", "s"]), "duplicate"),
        (pl.DataFrame({"y": [0, 1], "s": [[1], [2]]}), "not numeric"),
        (pl.DataFrame({"y": [0], "s": [datetime.date(2024, 1, 1)]}), "not numeric"),
        (pl.DataFrame({"y": [[0], [1]], "s": [1, 2]}), "cannot be labels"),
        (pa.table({"y": [0], "t": [1]}), 'no column "s"'),
        ({"y": [], "s": []}, "empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_frames_that_cannot_be_read(source, cause):
    with pytest.raises(InputError, match=cause):
        read(source)


def test_json_lines_keep_late_text_and_every_digit(save):
    rows = [{"y": bool(i % 2), "s": 1 + i / 7, "meta": {"i": i}} for i in range(1500)]
    rows += [{"y": True, "s": "<0.01"}, {"y": False}, {"y": None, "s": 2}]
    text = "\ufeff" + "".join(json.dumps(row) + "\n" for row in rows)
    table = read(save(text))
    assert table.scores["s"][:-1].tolist() == [row["s"] for row in rows[:1500]]
    assert (table.rows.read, table.censored["s"][0].text) == (1503, "<0.01")
    for cut in (text[:-5], text[:30]):
        with pytest.raises(InputError, match=r"JSON Lines.*truncated"):
            read(save(cut))


def test_json_lines_as_python_writes_them(save):
    rows = [{"y": i % 2, "s": s, "log": '{"a": NaN}'} for i, s in enumerate([1, -np.inf, np.nan])]
    table = read(save("\n".join(map(json.dumps, rows))))
    assert (table.scores["s"].tolist(), table.rows.read) == ([1, -np.inf], 3)


@pytest.fixture
def folder(tmp_path):
    parts = {
        "site=north/0.parquet": {"y": [0, 1], "s": [1, 2]},
        "site=south/0.parquet": {"s": [3.5, 4.5], "y": [1, 0]},
        "_temporary/0.parquet": {"y": [0], "s": [9]},
    }
    for name, columns in parts.items():
        (tmp_path / name).parent.mkdir()
        pl.DataFrame(columns).write_parquet(tmp_path / name)
    (tmp_path / "_SUCCESS").touch()
    return tmp_path


@pytest.mark.parametrize("pattern", ["", "site=*", "site=*/*.parquet", "*", "**/*.parquet"])
def test_a_folder_or_glob_of_parquet_files(folder, pattern):
    assert [file.parent.name for file in tables.parquet_files(folder / pattern)] == [
        "site=north",
        "site=south",
    ]
    table = read(folder / pattern, groups=["site"])
    assert table.scores["s"].tolist() == [1, 2, 3.5, 4.5]
    assert table.keys["site"].names == ("north", "south")


def test_a_bad_file_among_parquet_files_is_named(folder):
    (folder / "bad.parquet").write_bytes(b"PAR1" + bytes(20))
    with pytest.raises(InputError, match=r"bad\.parquet as Parquet"):
        read(folder)
    (folder / "bad.parquet").write_text("y,s")
    with pytest.raises(InputError, match=r"bad\.parquet is not one"):
        read(folder)


def test_a_plain_csv_file_loads_nothing_but_polars(save):
    script = (
        "import sys; from rocwise import tables; assert 'polars' not in sys.modules;"
        "tables.read(sys.argv[1], truth='y', scores=['s']);"
        "print({'chardet', 'fastexcel', 'narwhals', 'pandas', 'pyarrow'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, save("y,s\n0,1\n1,2\n")]
    assert subprocess.check_output(command, text=True).strip() == "set()"


def test_json_lines_of_plain_numbers_keep_large_integers_and_odd_names(tmp_path):
    path = tmp_path / "run[1].jsonl"
    (tmp_path / "run1.jsonl").write_text('{"y": 1, "s": 7}\n{"y": 0, "s": 8}\n')
    for marks in ([0.1, 0.30000000000000004], [2**60, 2**60 + 1]):
        rows = [{"y": y, "s": mark} for y, mark in enumerate(marks)]
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        assert read(path).scores["s"].tolist() == marks


def ordered(kind, values, categories, tmp_path):
    if kind.endswith("text"):
        values = [each if each is None else str(each) for each in values]
        categories = [str(each) for each in categories]
    frame = pd.DataFrame({"y": [0, 0, 1, 1, 1], "s": pd.Categorical(values, categories, True)})
    if kind.startswith("Polars"):
        frame = pl.from_pandas(frame).cast({"s": pl.String}).cast({"s": pl.Enum(categories)})
    if "Parquet" in kind:
        (frame.write_parquet if "Polars" in kind else frame.to_parquet)(tmp_path / "a.parquet")
        return tmp_path if "folder" in kind else tmp_path / "a.parquet"
    if "Feather" in kind:
        frame[:-1].to_feather(tmp_path / "a.arrow")  # Polars cannot read pandas' missing code.
        return tmp_path / "a.arrow"
    if kind == "Arrow":
        return pa.table(frame)
    return dict(frame) if kind == "dict" else frame


ORDERED_SOURCES = [
    "pandas",
    "dict",
    "Arrow",
    "Polars text",
    "Polars Parquet text",
    "Parquet text",
    "Parquet folder text",
    "Feather text",
]


@pytest.mark.parametrize("kind", ORDERED_SOURCES)
@pytest.mark.parametrize(
    "categories", [["none", "mild", "bad", "worst"], [4, 3, 2, 1], [1, 2, 5, 10]]
)
def test_ordered_categories_count_in_their_order(tmp_path, kind, categories):
    places = [0, 1, 3, 1]
    source = ordered(kind, [*(categories[at] for at in places), None], categories, tmp_path)
    table = tables.read(source, truth="y", scores=["s"])
    if categories == sorted(categories):
        assert (table.scores["s"].tolist(), table.grades["s"]) == ([1, 2, 10, 2], ())
    else:
        assert table.scores["s"].tolist() == places
        assert table.grades["s"] == tuple(map(str, categories))


def test_types_that_cannot_be_joined_are_named(tmp_path):
    for name, odd in (("a", [0.5, 0.7]), ("b", [[1], [2]])):
        pl.DataFrame({"y": [0, 1], "s": [1, 2], "odd": odd}).write_parquet(tmp_path / f"{name}.pq")
    with pytest.raises(InputError, match=r'"odd" has types that differ.*Float64, List'):
        tables.read(tmp_path, truth="y", scores=["odd"])
    assert tables.read(tmp_path, truth="y", scores=["s"]).rows.used == 4
    assert [each.kind for each in tables.profile(tmp_path).columns] == ["number", "number", "other"]
