"""Listing a table's columns."""

import datetime

import polars as pl
import pytest

from rocwise import tables
from rocwise.errors import InputError

ROWS = [f"P{i};{'Yes' if i % 3 else 'no'};{i},5;{i + 1};" for i in range(11)] + ["P11;no;NA;12;"]
TABLE = "Patient ID;ill;crp;case;spare\n" + "\n".join(ROWS) + "\n"


@pytest.mark.parametrize(
    "above", ["", "Study\n", "Study;;;;\n;;;;\n", "Exported;today\n", ";Lab;;Other;\n"]
)
def test_columns_are_found_under_a_title_and_described(save, above):
    found = tables.profile(save(above + TABLE + ";;;;\nA footnote\n"))
    assert (found.rows, found.is_complete) == (12, True)
    assert [(c.name, c.kind, c.missing, c.positive, c.is_identifier) for c in found.columns] == [
        ("Patient ID", "text", 0, None, True),
        ("ill", "text", 0, "Yes", False),
        ("crp", "number", 1, None, False),
        ("case", "number", 0, None, True),
        ("spare", "empty", 12, None, False),
    ]
    assert found.columns[1].common == (("Yes", 7), ("no", 5))


def test_a_header_may_leave_columns_unnamed(save):
    for header in (",y,s,t", ",y,s,"):
        found = tables.profile(save(header + "\n0,1,0.5,2\n1,0,0.2,3\n"))
        assert [each.name for each in found.columns][:2] == ["y", "s"]


def test_only_the_first_rows_of_a_long_table_are_described():
    frame = pl.DataFrame({"y": [0, 1] * 100_000}).with_columns(day=datetime.date(2024, 1, 1))
    found = tables.profile(frame)
    assert (found.is_complete, found.rows) == (False, 50_000)
    assert [(each.kind, each.distinct) for each in found.columns] == [("number", 2), ("other", 1)]


def test_a_very_wide_table_is_described_at_both_ends():
    columns = {f"gene {i}": [0.5, 0.7] for i in range(999)} | {"y": [0, 1]}
    found = tables.profile(columns)
    assert (len(found.columns), found.undescribed, found.columns[-1].positive) == (200, 800, "1")


def test_scores_are_the_numbers_that_identify_nothing(save):
    path = save("Study;of;the;year;2024\n" + TABLE)
    assert tables.score_columns(path, truth="ill", most=5).scores == ("crp",)
    with pytest.raises(InputError, match=r"5 columns.*limit"):
        tables.score_columns(path, truth="ill", most=4)


@pytest.mark.parametrize(
    ("name", "values", "is_score"),
    [
        ("Charlson index", [3, 0, 5, 1], True),
        ("Exhaled NO", [35, 21, 31, 25], True),
        ("NO", [3.5, 2.1, 3.1, 2.5], True),
        ("copy number", [2, 2, 3, 1], True),
        ("reader 1", [1, 2, 5, 4], True),
        ("lipid", [5, 2, 3, 1], True),
        ("Chart No.", [1071, 2210, 1533, 1802], False),
        ("subjectId", [1, 1, 2, 2], False),
        ("index", [0, 1, 2, 3], False),
        ("症例番号", [7, 3, 9, 4], False),
    ],
)
def test_a_name_and_its_values_together_show_an_identifier(name, values, is_score):
    found = tables.score_columns({"y": [0, 1, 0, 1], name: values}, truth="y", most=9)
    assert found.scores == ((name,) if is_score else ())


def test_a_column_is_constant_or_empty_only_if_all_of_it_is(save):
    path = save(",y,late,blank,same,none\n" + "a,0,0,,1,\n" * 20_000 + "b,1,0.5,2,1,\nc,1,0,3,1,\n")
    scores, passed_over = tables.score_columns(path, truth="y", most=9)
    assert scores == ("late", "blank")
    assert [tuple(each.values()) for each in passed_over] == [
        ("1", "unnamed"),
        ("same", "constant"),
        ("none", "empty"),
    ]


def test_a_study_s_glance_passes_over_measurements_only():
    columns = {"y": [0, 1, 1], "s": [0.1, 0.2, 0.3], "case": [7, 7, 9], "months": [1.5, 2.5, 3.0]}
    table = tables.read(columns, truth="y", scores=["s"], telltale="months".__eq__)
    assert [each.name for each in table.profile.columns] == ["y", "case", "months"]
