"""A result table becomes a data frame of the right shape, in which undefined means missing."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import rocwise as rw

TABLE = rw.roc_auc_by([1, 0, 1, 0, 0, 0], [9, 1, 4, 3, 5, 2], by=list("aabbbc"))


@pytest.mark.parametrize(
    "convert", [rw.Columns.to_polars, pl.DataFrame, lambda table: pl.from_arrow(pa.table(table))]
)
def test_an_undefined_value_is_null(convert):
    frame = convert(TABLE)
    assert (frame.height, tuple(frame.columns)) == (3, TABLE.names)
    assert frame["auc"].to_list() == [1, 0.5, None]
    assert frame.filter(pl.col("auc") > 0.9)["group"].to_list() == ["a"]


def test_pandas_is_pointed_to_the_conversion():
    with pytest.raises(TypeError, match="to_pandas"):
        pd.DataFrame(TABLE)
    assert TABLE.to_pandas()["auc"].isna().tolist() == [False, False, True]


@pytest.mark.parametrize("unit", ["M", "D", "s", "ns"])
def test_dates_of_any_unit_reach_polars(unit):
    keys = np.array(["2026-01-01"] * 2 + ["2026-02-01"] * 2).astype(f"M8[{unit}]")
    table = rw.roc_auc_by([1, 0, 1, 0], [2, 1, 1, 2], by=keys).to_polars()
    assert table["group"].dt.month().to_list() == [1, 2]
