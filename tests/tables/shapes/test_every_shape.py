"""One seeded study, written in every shape and format, gives the clean file's results."""

import json
import shlex

import duckdb
import numpy as np
import polars as pl
import pyarrow.dataset as ds
import pyreadstat
import pytest

import rocwise as rw
from rocwise.cli import main

USUAL = {"truth": "group", "positive": "ill"}
# These say how the table was kept, or cannot be the same when it is kept in another way.
ABOUT_THE_FILE = ("source", "command", "methods")


def study(seed):
    """Cases in no order: two graded scores, of which the second lacks a few values."""
    rng = np.random.default_rng(seed)
    n = int(rng.integers(30, 70))
    ill = rng.permutation(np.arange(n) < n * rng.uniform(0.25, 0.75))
    rating, second = (np.round(ill * gap + rng.normal(size=n), d) for gap, d in ((1.2, 0), (2, 3)))
    return pl.DataFrame(
        {
            "id": [f"P{number}" for number in rng.permutation(n)],
            "group": np.where(ill, "ill", "well"),
            "rating": rating.astype(int) + 4,
            "second": pl.Series(second).scatter(rng.choice(n, 2, replace=False), None),
        }
    )


def by_class(table, column="rating"):
    return {name: table.filter(pl.col("group") == name)[column] for name in ("well", "ill")}


def counted(table):
    counts = {name: (pl.col("group") == name).sum() for name in ("well", "ill")}
    return table.group_by("rating").agg(**counts).sort("rating")


def across(table):
    return (
        counted(table).cast({"rating": str}).transpose(include_header=True, column_names="rating")
    )


def stacked(table):
    return table.unpivot(["rating", "second"], index=["id", "group"], variable_name="test")


def ragged(table):
    columns = by_class(table)
    height = max(map(len, columns.values()))
    return pl.DataFrame({n: c.extend_constant(None, height - len(c)) for n, c in columns.items()})


def spaced(table, path):
    rows = [table.columns, *table.rows()]
    lines = ("".join(f"{'NA' if cell is None else cell:>9}" for cell in row) for row in rows)
    path.write_text("\n".join(lines) + "\n")


def by_pyreadstat(writer):
    return lambda table, path: getattr(pyreadstat, writer)(table.to_pandas(), str(path))


WRITERS = {
    "csv": lambda table, path: table.write_csv(path),
    "european": lambda table, path: table.write_csv(path, separator=";", decimal_comma=True),
    "as R": lambda table, path: table.write_csv(path, null_value="NA", quote_style="non_numeric"),
    "spaces": spaced,
    "xlsx": lambda table, path: table.to_pandas().to_excel(
        path, index=False, startrow=2, startcol=1, engine="xlsxwriter"
    ),
    "parquet": lambda table, path: table.write_parquet(path),
    "json": lambda table, path: path.write_text(json.dumps(table.to_dicts(), indent=1)),
    "sav": by_pyreadstat("write_sav"),
    "dta": by_pyreadstat("write_dta"),
    "xpt": by_pyreadstat("write_xport"),
}
COUNTS = {"positive_counts": "ill", "negative_counts": "well", "scores": "rating"}
# How to write the study, how to ask for it, and the clean file's scores.
SHAPES = {
    "usual": (lambda table: table, USUAL | {"scores": ["rating", "second"]}, ["rating", "second"]),
    "columns": (
        ragged,
        {"positive_scores": "ill", "negative_scores": "well", "scores": "rating"},
        ["rating"],
    ),
    "counts down": (counted, COUNTS, ["rating"]),
    "counts across": (across, COUNTS, ["rating"]),
    "long": (
        stacked,
        USUAL | {"long": "test", "id": "id", "scores": "value"},
        ["rating", "second"],
    ),
    "long, by turns": (
        lambda table: (
            stacked(table.with_columns(pl.col("id").cast(pl.Enum(table["id"]))))
            .sort("id", maintain_order=True)
            .cast({"id": str})
            .drop_nulls()
        ),
        USUAL | {"long": "test", "id": "id"},
        ["rating", "second"],
    ),
}


def results(source=None, **options):
    # Sums over rows in another order differ in their last digits.
    text = rw.analyze(source, resamples=50, **options).to_json()
    record = json.loads(text, parse_float=lambda number: float(f"{float(number):.10g}"))
    for key in ABOUT_THE_FILE:
        del record[key]
    for each in record["rows"]["left_out"]:
        del each["rows"]
    record["notes"] = [each for each in record["notes"] if each["code"] != "unmatched_identifiers"]
    return record


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    found = {}

    def of(seed, scores):
        if (key := (seed, *scores)) not in found:
            study(seed).write_csv(path := tmp_path_factory.mktemp("clean") / "clean.csv")
            found[key] = results(path, scores=scores, **USUAL)
        return found[key]

    return of


@pytest.mark.parametrize("form", WRITERS)
@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_in_every_format(tmp_path, clean, shape, form):
    if shape == "counts across" and form in ("sav", "dta", "xpt"):
        pytest.skip("a variable's name cannot be a number")
    reshape, options, scores = SHAPES[shape]
    seed = ([*SHAPES].index(shape) + [*WRITERS].index(form)) % 5
    WRITERS[form](reshape(study(seed)), path := tmp_path / "table.xlsx")
    assert results(path, **options) == clean(seed, scores)


@pytest.mark.parametrize("form", [*WRITERS, "bare"])
def test_a_file_for_each_class(tmp_path, clean, form):
    table, scores = (
        study(seed := len(form) % 5),
        ["rating"] if form == "bare" else ["rating", "second"],
    )
    for name in ("ill", "well"):
        own = table.filter(pl.col("group") == name).drop("group")
        if form == "bare":
            np.savetxt(tmp_path / f"{name}.xlsx", own["rating"])
        else:
            WRITERS[form](own, tmp_path / f"{name}.xlsx")
    files = {"positive_file": tmp_path / "ill.xlsx", "negative_file": tmp_path / "well.xlsx"}
    assert results(scores=scores, **files) == clean(seed, scores)


class OnlyAStream:
    def __init__(self, table):
        self.reader = table.to_arrow().to_reader(max_chunksize=7)

    def __arrow_c_stream__(self, requested_schema=None):
        return self.reader.__arrow_c_stream__(requested_schema)


FRAMES = {
    "lazy": lambda table: table.lazy(),
    "duckdb": lambda table: duckdb.from_arrow(table.to_arrow()),
    "dataset": lambda table: ds.dataset(table.to_arrow()),
    "scanner": lambda table: ds.dataset(table.to_arrow()).scanner(),
    "stream": OnlyAStream,
    "records": lambda table: table.to_dicts(),
    "pandas": lambda table: table.to_pandas(),
}


@pytest.mark.parametrize("kind", FRAMES)
@pytest.mark.parametrize("shape", ["usual", "columns", "counts across", "long, by turns"])
def test_every_shape_from_python(clean, shape, kind):
    reshape, options, scores = SHAPES[shape]
    assert results(FRAMES[kind](reshape(study(1))), **options) == clean(1, scores)


@pytest.mark.parametrize("shape", SHAPES)
def test_the_repeated_command_repeats_the_study(tmp_path, monkeypatch, capsys, shape):
    reshape, options, _ = SHAPES[shape]
    monkeypatch.chdir(tmp_path)
    reshape(study(2)).write_csv("table.csv")
    first = rw.analyze("table.csv", lower="rating", resamples=0, **options).to_dict()
    assert main([*shlex.split(first["command"])[1:], "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == first
