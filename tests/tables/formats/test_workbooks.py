"""Excel and OpenDocument workbooks."""

import datetime
import zipfile

import pandas as pd
import pytest
import xlsxwriter
import xlwt
from oracles import EDGE_CASES, all_pairs_auc

from rocwise import tables
from rocwise.errors import InputError

UNTIDY = [
    [],
    [],
    [None, "症例一覧"],
    [None, "ID", " Y", "s"],
    [None, 1, "陽性", 1.9e-17],
    [None, 2, "陰性", 1.2e-17],
    [],
    [None, 3, None, 0.5],
    [None, 4, "陰性 ", "０．１３"],
    [None, 5, "陽性", ">100"],
    [None, 6, "陽性", "N/A"],
    [None, "※N/Aは未測定"],
]


def write(path, **sheets):
    if path.suffix == ".ods":
        with pd.ExcelWriter(path, engine="odf") as book:
            for name, rows in sheets.items():
                padded = [row + [None] * (max(map(len, rows)) - len(row)) for row in rows]
                pd.DataFrame(padded).to_excel(book, sheet_name=name, header=False, index=False)
        return path
    is_old = path.suffix == ".xls"
    book = xlwt.Workbook() if is_old else xlsxwriter.Workbook(path, {"default_date_format": "m/d"})
    for name, rows in sheets.items():
        sheet = book.add_sheet(name) if is_old else book.add_worksheet(name)
        for r, row in enumerate(rows):
            for c, cell in enumerate(row):
                if cell is not None:
                    sheet.write(r, c, cell)
    book.save(path) if is_old else book.close()
    return path


def read(path, **options):
    return tables.read(path, truth="y", scores=["s"], **options)


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_an_untidy_sheet_keeps_its_digits_and_row_numbers(tmp_path, kind):
    table = read(write(tmp_path / f"study.{kind}", cases=UNTIDY))
    assert (table.origin.format, table.origin.sheet, table.origin.header_row) == (kind, "cases", 4)
    assert table.is_positive.tolist() == [True, False, False, True]
    assert table.scores["s"][:3].tolist() == [1.9e-17, 1.2e-17, 0.13]
    assert table.censored_text("s", table.scores["s"][3]) == ">100"
    assert (table.rows.read, table.rows.footnotes) == (6, (12,))
    assert [each.rows.tolist() for each in table.rows.left_out] == [[8], [11]]


def test_text_after_many_numbers_is_neither_blanked_nor_sorted_as_text(tmp_path):
    case = EDGE_CASES["text-scores"]
    early = [[i % 2, 4 + i / 16] for i in range(1500)]
    late = [list(row) for row in zip(case["labels"], case["scores"], strict=True)]
    table = read(write(tmp_path / "late.xlsx", data=[["y", "s"], *early, *late]))
    assert (table.rows.used, table.scores["s"].argmin()) == (1506, 1500)
    assert all_pairs_auc(table.is_positive[-6:], table.scores["s"][-6:]) == 1
    with pytest.raises(InputError, match='"high" in row 1502, which is not numeric'):
        read(write(tmp_path / "word.xlsx", data=[["y", "s"], *early, [1, "high"]]))


def test_number_cells_are_never_ambiguous(tmp_path):
    rows = [["y", "s"], [False, "<0,05"], [True, 1.234], [True, 7]]
    assert read(write(tmp_path / "a.xlsx", data=rows)).scores["s"][1:].tolist() == [1.234, 7]


def test_a_score_that_became_a_date_is_named(tmp_path):
    rows = [["y", "s"], [0, 1], [1, datetime.date(2024, 1, 2)], [1, 3]]
    with pytest.raises(InputError, match=r"2024-01-02.* in row 3"):
        read(write(tmp_path / "a.xlsx", data=rows))


def test_the_sheet_is_the_one_asked_for_or_the_one_with_the_columns(tmp_path):
    def data(score):
        return [["y", "s"], [0, 0], [1, score]]

    sheets = {
        "blank": [],
        "notes": [["About"]],
        "train": data(5),
        "Test Set": data(6),
        "1": data(7),
    }
    path = write(tmp_path / "a.xlsx", **sheets)
    for sheet, score in [(None, 5), ("test set", 6), (4, 6), ("4", 6), ("1", 7)]:
        assert read(path, sheet=sheet).scores["s"][1] == score
    with pytest.raises(InputError, match=r'Did you mean "train"\?.*"notes"'):
        read(path, sheet="trian")
    with pytest.raises(InputError, match='sheet "blank" is empty'):
        read(path, sheet="blank")
    with pytest.raises(InputError, match=r'no column "t".*sheet "train"'):
        tables.read(path, truth="y", scores=["t"])
    assert tables.profile(path).sheets == tuple(sheets)


def test_a_sheet_of_a_text_file_is_refused(save):
    with pytest.raises(InputError, match="Leave out sheet="):
        read(save("y,s\n0,1\n1,2\n"), sheet="a")


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_a_truncated_workbook_is_refused(tmp_path, save, kind):
    whole = write(tmp_path / f"a.{kind}", cases=UNTIDY).read_bytes()
    with pytest.raises(InputError, match="damaged or truncated"):
        read(save(whole[: len(whole) // 2]))


def test_a_zip_of_other_files_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.csv", "y,s\n")
    with pytest.raises(InputError, match="no workbook"):
        read(tmp_path / "a.zip")


def test_a_workbook_past_the_limits_is_refused(tmp_path, monkeypatch):
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "y")
        sheet.write("XFD1048576", "stray")
    with pytest.raises(InputError, match=r"XFD1048576.*limit"):
        read(tmp_path / "far.xlsx")
    monkeypatch.setattr("rocwise.tables.limits.WORKBOOK_BYTES", 1000)
    with pytest.raises(InputError, match=r"unpacks to.*limit"):
        read(write(tmp_path / "a.xlsx", cases=UNTIDY))


def test_an_ods_sheet_of_billions_of_repeated_cells_is_refused(tmp_path):
    small = write(tmp_path / "small.ods", cases=[["y", "s"], [1, 2], [0, 1]])
    with zipfile.ZipFile(small) as source, zipfile.ZipFile(tmp_path / "vast.ods", "w") as vast:
        for part in source.namelist():
            xml = source.read(part)
            xml = xml.replace(
                b"<table:table-row", b'<table:table-row table:number-rows-repeated="300000"'
            )
            xml = xml.replace(
                b"<table:table-cell ", b'<table:table-cell table:number-columns-repeated="8000" '
            )
            vast.writestr(part, xml)
    with pytest.raises(InputError, match=r"vast.ods: a sheet reaches cell"):
        read(tmp_path / "vast.ods")


@pytest.mark.parametrize("error", ["#SPILL!", "#CALC!", "#GETTING_DATA", "#DIV/0!"])
def test_an_error_of_any_age_is_missing(tmp_path, error):
    with xlsxwriter.Workbook(tmp_path / "old.xlsx") as book:
        sheet = book.add_worksheet()
        for at, row in enumerate([["y", "s", "t"], [0, 1], [1, 2], [1]]):
            sheet.write_row(at, 0, row)
        for cell in ("C2", "B4"):
            sheet.write_formula(cell, "=A1:A9", value="#NUM!")
    with zipfile.ZipFile(tmp_path / "old.xlsx") as old, zipfile.ZipFile(tmp_path / "a", "w") as new:
        for part in old.namelist():
            new.writestr(part, old.read(part).replace(b"#NUM!", error.encode()))
    table = read(tmp_path / "a")
    assert (table.scores["s"].tolist(), table.rows.left_out[0].rows.tolist()) == ([1, 2], [4])


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_true_and_false_are_scores_only_among_themselves(tmp_path, kind):
    rows = [["y", "s"], [0, False], [1, True]]
    assert read(write(tmp_path / f"a.{kind}", data=rows)).scores["s"].tolist() == [0, 1]
    with pytest.raises(InputError, match='"false" in row 2'):
        read(write(tmp_path / f"b.{kind}", data=[*rows, [1, 2.5]]))


def test_a_sheet_is_questioned_and_summed_up_like_text(tmp_path):
    rows = [[None, 1, 0.9], [None, 0, 0.2], [None, 0, 999], [None, 1, 0.4], ["平均", 0.5, 250.1]]
    path = write(tmp_path / "a.xlsx", cover=[["About"]], data=rows)
    options = {"truth": "2", "scores": ["3"], "no_header": True, "may_ask": True}
    with pytest.raises(InputError, match="999 in row 3"):
        tables.read(path, **options)
    table = tables.read(path, **options, missing=[999])
    assert (table.scores["3"].tolist(), table.rows.footnotes) == ([0.9, 0.2, 0.4], (5,))


def test_a_code_hides_no_other_text(tmp_path):
    path = write(tmp_path / "a.xlsx", data=[["y", "s"], [0, 1], [1, 999], [1, "high"], [1, 2]])
    with pytest.raises(InputError, match='"high" in row 4'):
        read(path, missing=[999])


def test_a_note_far_down_a_narrow_sheet_does_no_harm(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["y", 0, 1])
        sheet.write_column("B1", ["s", 1, 2])
        sheet.write("A300000", "checked")
    assert read(tmp_path / "a.xlsx").rows.footnotes == (300_000,)


@pytest.mark.usefixtures("any_blocks")
def test_text_and_digits_are_kept_when_both_are_parsed_at_once(tmp_path):
    rows = [[None, "y", "s"], [None, 1, 1.9e-17], [None, 0, 1.2e-17], [None, 1, "０．１３"]]
    path = write(tmp_path / "two.xlsx", cover=[["Notes"]], data=rows)
    assert read(path).scores["s"].tolist() == [1.9e-17, 1.2e-17, 0.13]


@pytest.mark.usefixtures("any_blocks")
@pytest.mark.parametrize(
    ("stray", "reached"), [("ZZ2", "ZZ9000"), ("BA9", "BA9000"), ("B90000000", "AZ90000000")]
)
def test_a_stray_cell_is_found_in_any_block_and_out_of_order(tmp_path, monkeypatch, stray, reached):
    monkeypatch.setattr("rocwise.tables.formats.packages._BLOCK", 300)
    monkeypatch.setattr("rocwise.tables.limits.SPARSE_SHEET_CELLS", 52 * 9000)
    with xlsxwriter.Workbook(tmp_path / "fits.xlsx") as book:
        sheet = book.add_worksheet()
        for at, row in enumerate([["y", "s"], *([n % 2, n] for n in range(30))]):
            sheet.write_row(at, 0, row)
        sheet.write("AZ1", "t")
        sheet.write("A9000", "a note")
    assert read(tmp_path / "fits.xlsx").rows.used == 30
    with (
        zipfile.ZipFile(tmp_path / "fits.xlsx") as old,
        zipfile.ZipFile(tmp_path / "a", "w") as new,
    ):
        for part in old.namelist():
            new.writestr(part, old.read(part).replace(b'r="B20"', b'r="%s"' % stray.encode()))
    with pytest.raises(InputError, match=f"reaches cell {reached},"):
        read(tmp_path / "a")


def test_each_ods_sheet_is_measured_to_its_last_filled_cell(tmp_path, monkeypatch):
    path = write(tmp_path / "a.ods", tall=[[1]] * 9, wide=[[1] * 9], cases=UNTIDY[:-1])
    monkeypatch.setattr("rocwise.tables.limits.SHEET_CELLS", 44)
    assert read(path).rows.used == 4
    monkeypatch.setattr("rocwise.tables.limits.SHEET_CELLS", 43)
    with pytest.raises(InputError, match="reaches cell D11,"):
        read(path)
