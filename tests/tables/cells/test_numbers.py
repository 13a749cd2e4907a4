"""Score and weight cells: how numbers are written, and when they are ambiguous."""

import math

import numpy as np
import pytest

from rocwise import tables
from rocwise.errors import InputError


@pytest.fixture
def read(save):
    """Read cells as the score column of a file whose labels alternate."""

    def read_cells(cells, separator=",", other="x", **options):
        rows = [("y", "s", "other"), *((i % 2, f'"{cell}"', other) for i, cell in enumerate(cells))]
        text = "".join(separator.join(map(str, row)) + "\n" for row in rows)
        return tables.read(save(text), truth="y", scores=["s"], **options)

    return read_cells


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1,234", "0.5"], [1234, 0.5]),
        (["1,234", "1,234,567"], [1234, 1234567]),
        (["1.234", "0,5"], [1234, 0.5]),
        (["1.234", "1.234.567"], [1234, 1234567]),
        (["1.234", "2.345"], [1.234, 2.345]),
        (["1.234", "0.5", "7"], [1.234, 0.5, 7]),
        (["1'234.5", "1 234 567"], [1234.5, 1234567]),
        (["0.25", "0,5"], [0.25, 0.5]),
        (["1,5E-3", "1.234e2"], [0.0015, 123.4]),
        (["5.7%", "100 %", "0", "１２％"], [0.057, 1, 0, 0.12]),
        (["5.7%", "-0.07%", "1.234%", "100%"], [0.057, -0.0007, 0.01234, 1]),
        (["−３", "+.5", " 2 "], [-3, 0.5, 2]),
        (["inf", "-Inf", "1"], [math.inf, -math.inf, 1]),
    ],
    ids=str,
)
def test_ways_to_write_a_number(read, cells, values, separator):
    assert read(cells, separator).scores["s"].tolist() == values


@pytest.mark.parametrize("cell", ["", " ", "NA", "n/a", "#N/A", "NaN", "NULL", ".", "Ｎ／Ａ"])
def test_ways_to_write_nothing(read, cell):
    rows = read(["1", "2", cell, "4"]).rows
    assert (rows.read, rows.used, rows.left_out[0].rows.tolist()) == (4, 3, [4])


@pytest.mark.parametrize(
    "cell", ["1-2", "10²", "5 mg", "-", "1,23,4", "1.2.3", "2024/1/2", "<", "0x1"]
)
def test_other_text_is_named_with_its_row(read, cell):
    with pytest.raises(InputError, match="in row 4, which is not numeric") as error:
        read(["1", "2", cell, "4"])
    assert f'"{cell}"' in str(error.value)


@pytest.mark.parametrize(
    ("cells", "separator"),
    [(["987", "1,234"], ","), (["987", "1,234"], ";"), (["987", "1.234"], ";")],
)
def test_an_ambiguous_number_is_named_and_the_option_settles_it(read, cells, separator):
    with pytest.raises(InputError, match=r"234\" in row 3, which is ambiguous.*decimal="):
        read(cells, separator)
    mark, other = (",", ".") if "," in cells[1] else (".", ",")
    assert read(cells, separator, decimal=mark).scores["s"].tolist() == [987, 1.234]
    assert read(cells, separator, decimal=other).scores["s"].tolist() == [987, 1234]


def test_the_other_columns_show_the_decimal_mark(read):
    assert read(["987", "1.234"], ";", other="0,5").scores["s"].tolist() == [987, 1234]
    assert read(["987", "1,234"], ";", other="0,5").scores["s"].tolist() == [987, 1.234]
    assert read(["987", "1,234"], ",", other="0.5").scores["s"].tolist() == [987, 1234]
    assert read(["1", "1.234"], "\t", other="192.168.100.200").scores["s"][1] == 1.234


def test_a_late_decimal_comma_decides_the_earlier_points(read):
    scores = read(["1.234", "7"] * 1000 + ["0,5"], "\t").scores["s"]
    assert (scores[0], scores[-1]) == (1234, 0.5)


def test_percent_signs_in_only_some_cells_are_ambiguous(read):
    with pytest.raises(InputError, match=r'"12%" in row 2 but "13" in row 3'):
        read(["12%", "13"])


@pytest.mark.parametrize("start", [2**53, -(2**63), 2**63])
@pytest.mark.parametrize("extra", [[], ["NA"], ["NaN"], ["1,000"]])
def test_large_integers_stay_distinct(read, start, extra):
    scores = read([start, start + 1, *extra], decimal=".").scores["s"]
    assert scores[:2].tolist() == [start, start + 1]


def test_integers_that_no_type_holds_are_refused(read):
    for cells in ([2**70, 2**70 + 1], [2**53, 2**53 + 1, 0.5]):
        with pytest.raises(InputError, match="more digits"):
            read(cells)
    assert read([1e300, 0.5]).scores["s"].tolist() == [1e300, 0.5]


def test_whole_numbers_are_integers(read):
    assert read(["1", "2.0"]).scores["s"].dtype == np.int64
    assert read(["1"] * 200 + ["2.5"]).scores["s"][-1] == 2.5


@pytest.mark.parametrize(
    ("low", "high"),
    [("<0.05", ">100"), ("＜ 0,05", "100超"), ("0.05未満", "＞100")],
)
def test_censored_scores_rank_beyond_every_measured_one(read, low, high):
    table = read([low, "0.05", "100", high, low, "NA"])
    scores = table.scores["s"]
    assert scores[0] == scores[4] < scores[1] == 0.05
    assert scores[3] > scores[2] == 100
    assert scores[[0, 3]] == pytest.approx([0.05, 100])
    assert [table.censored_text("s", each) for each in scores] == [low, None, None, high, low]
    assert [(each.side, each.limit, each.count) for each in table.censored["s"]] == [
        ("below", 0.05, 2),
        ("above", 100, 1),
    ]


def test_an_inclusive_limit_stands_for_itself(read):
    table = read(["≦1", "2", "3", "5以上"])
    assert table.scores["s"].tolist() == [1, 2, 3, 5]
    assert table.censored_text("s", 5) == "5以上"


def test_censoring_after_many_plain_rows_is_kept(read):
    table = read([*range(1, 3001), "<0.01"])
    assert (table.rows.used, table.scores["s"].argmin()) == (3001, 3000)


@pytest.mark.parametrize(
    "cells",
    [
        ["<0.05", "0.03"],
        ["<0.05", "<0.01"],
        ["<=0.05", "0.05"],
        [">100", "120"],
        ["<5", ">3"],
        [">=5", ">5"],
    ],
    ids=str,
)
def test_an_ambiguous_rank_names_both_cells(read, cells):
    with pytest.raises(InputError, match="rank is ambiguous") as error:
        read(cells)
    assert f'"{cells[0]}" in row 2' in str(error.value)
    assert f'"{cells[1]}" in row 3' in str(error.value)


def test_rows_left_out_do_not_make_a_rank_ambiguous():
    columns = {"y": [0, 1, None, None], "s": ["<0.05", "1", "0.03", ">2"]}
    table = tables.read(columns, truth="y", scores=["s"])
    assert [each.text for each in table.censored["s"]] == ["<0.05"]


def test_weights_of_zero_and_missing_weights_are_accounted_for():
    columns = {"y": [0, 1, 0, 1], "s": [1, 2, 3, 4], "w": ["0.5", "2", "0", ""]}
    table = tables.read(columns, truth="y", scores=["s"], weight="w")
    assert table.weights.tolist() == [0.5, 2]
    assert [(each.reason, each.rows.tolist()) for each in table.rows.left_out] == [
        ("missing", [4]),
        ("zero_weight", [3]),
    ]


@pytest.mark.parametrize("weight", [-1, math.inf, "<2"])
def test_a_wrong_weight_is_named(weight):
    with pytest.raises(InputError, match=r"in row 2\. A weight cannot"):
        tables.read(
            {"y": [0, 1], "s": [1, 2], "w": [5, weight]}, truth="y", scores=["s"], weight="w"
        )
