"""The workbook of tables, read back by another library."""

import io
import math

import openpyxl
import pytest

import rocwise as rw
from rocwise.output import formats
from rocwise.output.document import Table
from rocwise.output.office.fitting import LANDSCAPE, PORTRAIT, fit
from rocwise.output.office.manuscript import NumberedTable
from rocwise.output.office.workbook import write_workbook


def limits(value, low, high):
    return rw.Estimate(value=value, low=low, high=high, se=math.nan, method="")


def sheet_of(header, rows, title="T"):
    write_workbook(
        [NumberedTable("Table 1", title, Table(header, rows), [])], file := io.BytesIO(), "en"
    )
    return openpyxl.load_workbook(file).active


def test_each_table_has_a_sheet_of_unrounded_numbers(study, tmp_path):
    analysis = study()
    analysis.save(tmp_path / "tables.xlsx")
    book = openpyxl.load_workbook(tmp_path / "tables.xlsx")
    assert [name.split()[1] for name in book.sheetnames] == [
        str(n + 1) for n in range(len(book.sheetnames))
    ]
    _, _, first, *_ = book.active.values
    score = analysis["m0"]
    for wanted in (score.auc.value, score.auc.low, score.auc.high, score.cutoff.tpr):
        assert pytest.approx(wanted, rel=1e-14) in first
    assert score.cutoff.threshold in first
    pair = analysis.comparison.pair("m0", "gappy")
    cells = [cell for sheet in book for row in sheet.values for cell in row]
    assert pytest.approx(pair.pvalue, rel=1e-14) in cells
    texts = [cell for cell in cells if isinstance(cell, str)]
    assert [
        text for text in texts if not any(sign.isalpha() for sign in text) and text != "–"
    ] == []


@pytest.mark.parametrize(
    ("cell", "value", "shown"),
    [
        (formats.percent(0.75944), 0.75944, "0.0%"),
        (formats.count(1200), 1200, "#,##0"),
        (formats.decimal(-0.07), -0.07, "0.000"),
        (formats.pvalue(1e-9), 1e-9, '[<=0.001]"<0.001";0.000'),
        (formats.rule(-1.5, "lower", "en", inclusive=False), -1.5, '"< "0.0;"< "-0.0'),
        (formats.rule("0.82", "higher", "ja"), 0.82, '0.00" 以上";-0.00" 以上"'),
        (formats.threshold(1.5e-9), 1.5e-9, "0.0E+00"),
        (formats.threshold(2**60 + 1), str(2**60 + 1), "@"),
        (formats.rule("mild", "higher", "en"), "≥ mild", "@"),
        (formats.ratio(math.inf), "∞", "@"),
    ],
)
def test_a_number_is_shown_as_in_the_paper(cell, value, shown):
    found = sheet_of(["Of", "Value"], [["a", cell]])["B3"]
    assert (found.value, found.number_format) == (value, shown)


def test_an_interval_gives_each_limit_a_column():
    rows = [
        [
            "a",
            formats.estimate(limits(0.5, 0.25, 0.75), "en"),
            formats.span(limits(0, -1, 2), "en"),
        ],
        ["b", formats.estimate(limits(0.4, math.nan, math.nan), "en"), formats.UNDEFINED],
    ]
    _, header, *found = sheet_of(["Of", "AUC", "CI"], rows).values
    assert header[1:4] == ("AUC", "AUC: lower limit", "AUC: upper limit")
    assert found == [("a", 0.5, 0.25, 0.75, -1, 2), ("b", 0.4, None, None, None, None)]


@pytest.mark.parametrize(
    "name",
    [
        "=1+1",
        "<r>&</r>",
        "_x0041_",
        "{=A1}",
        "+81",
        "007",
        "1e3",
        "http://x.example",
        "'[a]:*?/\\'",
    ],
)
def test_a_user_s_text_stays_text(name):
    sheet = sheet_of([name, "n"], [[name, formats.count(1)]], title=name * 9)
    assert [
        (cell.value, cell.data_type, cell.hyperlink) for cell in (sheet["A2"], sheet["A3"])
    ] == [(name, "s", None)] * 2


@pytest.mark.parametrize(
    ("columns", "room", "is_stacked", "panels"),
    [
        (2, PORTRAIT, False, 1),
        (4, PORTRAIT, True, 1),
        (8, LANDSCAPE, True, 1),
        (14, LANDSCAPE, True, 2),
    ],
)
def test_a_wide_table_is_stacked_then_turned_then_split(columns, room, is_stacked, panels):
    cell = formats.estimate(limits(0.735, 0.597, 0.838), "en", formats.percent)
    fitted = fit(Table(["Score", *["Rate"] * columns], [["procalcitonin", *[cell] * columns]]))
    assert (fitted.room, "\n" in fitted.rows[0][1], len(fitted.panels)) == (
        room,
        is_stacked,
        panels,
    )
    assert [at for panel in fitted.panels for at in panel if at] == [*range(1, columns + 1)]
    assert all(0 in panel and sum(panel.values()) == pytest.approx(room) for panel in fitted.panels)


def test_a_table_is_split_at_no_more_of_its_breaks_than_it_must_be():
    cell = formats.estimate(limits(0.735, 0.597, 0.838), "ja", formats.percent)
    table = Table(["Score", *["Rate"] * 14], [["検査" * 20, *[cell] * 14]], breaks=(3, 5, 7, 13))
    assert [[*panel] for panel in fit(table).panels] == [[*range(7)], [0, *range(7, 15)]]


def test_a_dash_never_stands_beside_a_minus():
    spans = [formats.span(limits(0, low, 0.2), "en") for low in (0.1, -0.1)]
    assert fit(Table(["CI"], [[spans[0]]])).rows == [["0.100–0.200"]]
    assert fit(Table(["CI"], [[each] for each in spans])).rows[0] == ["0.100 to 0.200"]
