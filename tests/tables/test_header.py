"""Headers of several rows, and names with units."""

import pytest
import xlsxwriter

from rocwise import tables
from rocwise.errors import InputError

BODY = "1,yes,8.1,3.1\n2,no,0.2,4.0\n3,no,0.9,3.8\n4,yes,5.5,2.9\n"
CRP = [8.1, 0.2, 0.9, 5.5]


def names(source):
    return [column.name for column in tables.profile(source).columns]


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("ID,ill,blood,\n,,CRP,Alb", ["CRP", "Alb"]),
        ("Ward 3,,,\n,,,\nID,ill,blood,\n,,CRP,Alb", ["CRP", "Alb"]),
        ("ID,ill,CRP,Alb\n,,(mg/dL),g/dL", ["CRP (mg/dL)", "Alb (g/dL)"]),
        ("ID,ill,blood,\n,,CRP,Alb\n,,mg/dL,", ["CRP (mg/dL)", "Alb"]),
        ("patient,,blood,\nID,ill,CRP,Alb", ["CRP", "Alb"]),
        ('ID,ill,"CRP\n（mg/dL）",Alb', ["CRP （mg/dL）", "Alb"]),
    ],
)
def test_a_header_of_several_rows_gives_the_plain_table(save, header, expected):
    path = save(f"{header}\n{BODY}")
    assert names(path) == ["ID", "ill", *expected]
    for name in ("crp", expected[0]):
        table = tables.read(path, truth="ill", scores=[name])
        assert table.scores[name].tolist() == CRP
        assert (table.rows.read, table.rows.used) == (4, 4)


def test_a_repeated_name_is_told_apart_by_its_group(save):
    path = save("ill,day 1,,day 3,\n,CRP,Alb,CRP,Alb\nyes,1,2,3,4\nno,5,6,7,8\nyes,9,9,9,9\n")
    late = tables.read(path, truth="ill", scores=["CRP (day 3)"])
    assert late.scores["CRP (day 3)"].tolist() == [3, 7, 9]
    with pytest.raises(InputError, match=r'fits several.*"CRP \(day 1\)", "CRP \(day 3\)"'):
        tables.read(path, truth="ill", scores=["CRP"])


def test_the_whole_name_wins_over_one_with_a_bracket(save):
    path = save(f"ID,ill,CRP (old),crp\n{BODY}")
    assert tables.read(path, truth="ill", scores=["CRP"]).scores["CRP"][0] == 3.1


@pytest.mark.parametrize("first", [",yes,,", ",,NA,", "5,,,", ",maybe,,"])
def test_an_incomplete_first_record_is_not_taken_for_units(save, first):
    path = save(f"ID,ill,CRP,Alb\n{first}\n{BODY}")
    table = tables.read(path, truth="ill", scores=["CRP"], positive="yes", negative="no")
    assert (table.origin.header_row, table.rows.read, table.rows.used) == (1, 5, 4)


def test_a_word_in_the_first_record_is_still_named(save):
    with pytest.raises(InputError, match='"pending" in row 2'):
        tables.read(save(f",ill,CRP,Alb\na,unsure,pending,\n{BODY}"), truth="ill", scores=["CRP"])


def test_merged_cells_behind_a_cover_sheet(tmp_path):
    path = tmp_path / "study.xlsx"
    with xlsxwriter.Workbook(path) as book:
        book.add_worksheet("説明").write_column("A1", ["研究", "作成 2024/4/1"])
        sheet = book.add_worksheet("症例")
        sheet.merge_range("B2:B3", "敗血症")
        sheet.merge_range("C2:D2", "入院時")
        sheet.write_row("C3", ["CRP\n(mg/dL)", "Alb"])
        for column, values in zip("BCD", (["あり", "なし", None, "あり"], CRP, CRP), strict=True):
            sheet.write_column(f"{column}4", values)
    assert names(path) == ["敗血症", "CRP (mg/dL)", "Alb"]
    table = tables.read(path, truth="敗血症", scores=["CRP"])
    assert table.scores["CRP"].tolist() == [8.1, 0.2, 5.5]
    assert (table.positive, table.rows.left_out[0].rows.tolist()) == ("あり", [6])


def test_a_column_named_without_its_unit_is_not_offered_as_a_score(save):
    path = save(f"ID,ill,CRP,weight (kg)\n{BODY}")
    assert tables.score_columns(path, truth="ill", others=["weight"], most=9).scores == ("CRP",)
