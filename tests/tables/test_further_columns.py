"""Columns beside the truth and the scores, and subsets of the rows."""

import datetime as dt

import numpy as np
import polars as pl
import pytest

from rocwise import InputError, tables

SHEET = """y,s,t,age,band,seen,who
1,4,10,61,<40,2024/1/5,a
0,1,20,55.5,40-60,2024-01-06 08:30,A
1,<0.5,30,70,>60,2024年2月1日,b
0,2,,48,<40,2024-01-09,c
0,3,50,NA,<40,2024-01-09,c
0,5,60,40,>60,2024-03-01T23:00:00+09:00,c
"""
FURTHER = {"amounts": ["t"], "covariates": ["age", "band", "seen"], "identifiers": ["who"]}


def read(tmp_path, text=SHEET, **asked):
    (tmp_path / "t.csv").write_text(text, encoding="utf-8")
    return tables.read(tmp_path / "t.csv", truth="y", scores=["s"], **asked)


def test_each_role_has_its_own_type_and_leaves_out_the_rows_that_lack_it(tmp_path):
    table = read(tmp_path, **FURTHER)
    assert {each.column: each.rows.tolist() for each in table.rows.left_out} == {
        "t": [5],
        "age": [6],
    }
    assert table.amounts["t"].tolist() == [10, 20, 30, 60]
    assert table.covariates["age"].tolist() == [61, 55.5, 70, 40]
    assert set(table.covariates["band"].names) == {"<40", "40-60", ">60"}
    days = ["2024-01-05", "2024-01-06T08:30", "2024-02-01", "2024-03-01T23:00"]
    assert (table.covariates["seen"] == np.array(days, "datetime64[us]")).all()
    assert table.keys["who"].names == ("A", "a", "b", "c")


def test_groups_stay_labels_unless_dates_are_asked_for(tmp_path):
    assert list(read(tmp_path, groups=["seen", "t"]).keys) == ["seen", "t"]
    table = read(tmp_path, groups=["seen", "t"], keeps_dates=True)
    assert (list(table.keys), list(table.covariates)) == (["t"], ["seen"])


def test_typed_durations_and_zoned_times_are_kept():
    noon = pl.Series([dt.datetime(2024, 1, 1, 12)] * 3).dt.replace_time_zone("Asia/Tokyo")
    spans = [dt.timedelta(days=1), None, dt.timedelta(hours=36)]
    frame = pl.DataFrame({"y": [1, 0, 0], "s": [3, 2, 1], "t": spans, "at": noon})
    table = tables.read(frame, truth="y", scores=["s"], amounts=["t"], covariates=["at"])
    assert (table.amounts["t"] / np.timedelta64(1, "D")).tolist() == [1, 1.5]
    assert (table.covariates["at"] == np.datetime64("2024-01-01T12")).all()


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("1,4,10,", "1,4,>90,", '">90" in row 2, where a number is needed'),
        ("55.5", "old", '"old" in row 3, which is not numeric'),
        ("2024/1/5", "2024/13/5", '"2024/13/5" in row 2, which is not a date'),
        ("55.5", "999", "holds 999 in row 3"),
    ],
)
def test_a_faulty_cell_is_named(tmp_path, old, new, said):
    with pytest.raises(InputError, match=said):
        read(tmp_path, SHEET.replace(old, new), may_ask=True, **FURTHER)


def test_day_and_month_are_told_apart_or_asked_about(tmp_path):
    text = "y,s,d\n1,2,01/02/2024\n0,1,{}/03/2024\n"
    found = read(tmp_path, text.format(13), covariates=["d"]).covariates["d"]
    assert found[0] == np.datetime64("2024-02-01")
    with pytest.raises(InputError, match="either the day or the month"):
        read(tmp_path, text.format(12), covariates=["d"])


def test_a_subset_takes_the_same_rows_of_every_column(tmp_path):
    table = read(tmp_path, **FURTHER)
    some = tables.subset(table, table.amounts["t"] != 30)
    assert (some.rows.used, some.is_positive.tolist()) == (3, [True, False, False])
    assert [some.keys["who"].names[code] for code in some.keys["who"].codes] == ["a", "A", "c"]
    assert some.keys["who"].names == ("A", "a", "c")
    assert some.covariates["age"].tolist() == [61, 55.5, 40]
    assert (len(table.censored["s"]), some.censored["s"]) == (1, ())


def test_a_blank_group_can_be_kept_as_a_label(tmp_path):
    table = read(tmp_path, SHEET + ",,,,,,\n", groups=["t"], keeps_blank_groups=True)
    assert (table.rows.used, table.keys["t"].names[-1]) == (6, "")
    assert (table.keys["t"].codes[3], table.keys["t"].omitted[""]) == (5, 0)
