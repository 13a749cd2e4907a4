"""Delimited text, however it was saved, gives the clean file's columns."""

import csv
import gzip
import io
import json
import os
import sys
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import EDGE_CASES, SHARED, all_pairs_auc, needs_shared

from rocwise import tables
from rocwise.errors import InputError

CLEAN = "id,ill,crp,note\n1,yes,1234.5,a\n2,no,-0.25,b\n3,no,3,c\n4,yes,10.75,d\n"
HEADER, *ROWS = CLEAN.splitlines()
JAPANESE = (
    "患者ID,転帰,年齢,血清マーカー(μg/L)\n"
    "1,陽性,61,0.9\n2,陰性,45,＜0.05\n3,陰性,50,０．１３\n4,陽性,72,N/A\n5,陽性,38,1.4\n"
)

SAVED_AS = {
    "clean": CLEAN,
    "BOM": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "thousands": CLEAN.replace("1234.5", '"1,234.5"'),
    "thousands in points": CLEAN.replace(",", ";").replace(".", ",").replace("1234", "1.234"),
    "thousands in spaces": CLEAN.replace("1234", "1\u202f234"),
    "bare title": "Study of 2024\n\n" + CLEAN,
    "padded title": "Study of 2024,,,\n,,,\n" + CLEAN,
    "title that names a column": "crp,by ill,or,well\n" + CLEAN,
    "title with a quote": 'The 5" study\n' + CLEAN,
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": "\n".join([HEADER, "", ROWS[0], ",,,", *ROWS[1:3], "  ", ROWS[3], ",,,", "", ""]),
    "footnote": CLEAN + ",,,\n*measured on admission,,,\n",
    "footnote with commas": CLEAN + "Source: wards A, B, C, D, E and F",
    "footnote under the scores": CLEAN + ",,in mg/L,\n",
    "footnote under the labels": CLEAN + ",by biopsy,,\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators on rows only": HEADER + "\n" + ",,\n".join(ROWS) + ",,\n",
    "spaces": CLEAN.replace(",", " , "),
    "spaces before quotes": CLEAN.replace(",", ", ").replace("yes", '"yes"'),
    "letter case": CLEAN.replace("ill,crp", "ILL,Crp").replace("4,yes", "4,Yes"),
    "full width": CLEAN.replace("10.75", "１０．７５").replace("3,no", "3,ｎｏ\u3000"),
    "Unicode minus": CLEAN.replace("-", "−"),
    "line break in a cell": CLEAN.replace(",b", ',"b\nand, ""c"""'),
    "one stray quote": CLEAN.replace(",a", ',5" wide'),
    "two stray quotes": CLEAN.replace(",a", ',5" wide').replace(",c\n", ',6" wide\n'),
    "first column named like Parquet": CLEAN.replace("id,", "PAR1,"),
}


def read(path, **options):
    return tables.read(path, **{"truth": "ill", "scores": ["crp"]} | options)


def assert_clean(table):
    assert table.is_positive.tolist() == [True, False, False, True]
    assert table.scores["crp"].tolist() == [1234.5, -0.25, 3, 10.75]
    assert (table.rows.read, table.rows.used, table.rows.left_out) == (4, 4, ())


@pytest.mark.parametrize("way", SAVED_AS)
def test_every_way_of_saving_gives_the_clean_result(save, way):
    assert_clean(read(save(SAVED_AS[way])))


@pytest.mark.parametrize(
    ("codec", "reported"),
    [
        ("utf-8", "utf-8"),
        ("utf-8-sig", "utf-8"),
        ("cp932", "cp932"),
        ("utf-16", "utf-16"),
        ("utf-16-le", "utf-16-le"),
    ],
)
def test_japanese_in_each_encoding(save, codec, reported):
    name = "血清マーカー(µg/L)"  # the micro sign, where the file has a Greek mu
    table = read(save(("症例一覧①,,,\n" + JAPANESE).encode(codec)), truth="転帰", scores=[name])
    assert (table.origin.encoding, table.origin.header_row) == (reported, 2)
    assert (table.positive, table.negative) == ("陽性", "陰性")
    assert table.scores[name] == pytest.approx([0.9, 0.05, 0.13, 1.4])
    assert table.rows.left_out[0].rows.tolist() == [6]


def test_western_encoding_is_found_after_a_long_stretch_of_ascii(save):
    text = "ill,crp,name\n" + "yes,1,Ann\nno,2,Bob\n" * 20_000 + "no,3,Hélène Müller\n"
    table = read(save(text.encode("cp1252")))
    assert (table.origin.encoding, table.rows.used) == ("cp1252", 40_001)


def test_encoding_can_be_given_and_errors_point_to_it(save):
    path = save("ill,уровень\nyes,2\nno,1\n".encode("cp1251"))
    with pytest.raises(InputError, match=r"no column.*read as cp\d+.*encoding="):
        read(path, scores=["уровень"])
    assert read(path, scores=["уровень"], encoding="cp1251").origin.encoding == "cp1251"
    with pytest.raises(InputError, match=r"as utf-8 from line 1.*encoding="):
        read(path, encoding="utf8")
    with pytest.raises(InputError, match="not an encoding"):
        read(path, encoding="klingon")


def test_gzip_and_standard_input(save, monkeypatch):
    assert_clean(read(save(gzip.compress(CLEAN.encode("utf-16")))))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(CLEAN.encode()))))
    table = read("-")
    assert_clean(table)
    assert table.origin.name == "standard input"


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="no named pipes")
def test_a_pipe_is_read_once(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_text, args=[CLEAN], daemon=True).start()
    assert_clean(read(pipe))


def test_brackets_in_a_name_are_no_glob(save):
    assert_clean(read(save(CLEAN, "study [2024].csv")))


def test_rows_are_numbered_as_a_spreadsheet_shows_them(save):
    text = (
        'Title\n\nid,ill,crp,age\n"1\n",yes,1,60\n\n2,,2,\n3,no,NA,61\n4,no,3,62\n5,,,\n'
        "\nNote: none\nMore\n"
    )
    rows = read(save(text), scores=["crp", "age"]).rows
    assert (rows.read, rows.used, rows.footnotes) == (5, 2, (11, 12))
    assert [(each.reason, each.column, each.rows.tolist()) for each in rows.left_out] == [
        ("missing", "ill", [6, 9]),
        ("missing", "crp", [7, 9]),
        ("missing", "age", [6, 9]),
    ]


def test_a_last_row_with_text_for_a_score_is_no_footnote(save):
    with pytest.raises(InputError, match='"pending" in row 6'):
        read(save(CLEAN + "5,no,pending,\n"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (HEADER, "header but no rows"),
        (HEADER + "\n,,,\n", "header but no rows"),
        (bytes(range(256)) * 9, "binary"),
        (b"\0" * 5000, "binary"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(50), "binary"),
        ("x" * 200_000, "not a row of a table"),
        (CLEAN[:-8], "Row 5.*truncated"),
        (CLEAN[:-10], "Row 5.*truncated"),
        (CLEAN.encode("utf-16")[:-1], "truncated"),
        (gzip.compress(CLEAN.encode())[:-12], "gzip.*truncated"),
        (CLEAN.replace(",c\n", ',"c\n'), "quotation mark on line 4"),
        (CLEAN.replace(",c\n", ',"c\n').strip(), "quotation mark on line 4"),
        (CLEAN.replace("1234.5", "1,234.5"), "Row 2.*more cells than the header"),
        (CLEAN.replace("note", "crp"), "duplicate: columns 3 and 4"),
        (CLEAN.replace("crp,note", "CRP,Crp "), "duplicate: columns 3 and 4"),
        ("[[1, 0.5], [0, 0.2]]", "JSON array holds no records"),
        ("a," * 100_001, "more than 100,000 columns"),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_a_broken_file_is_refused_with_its_cause(save, content, cause):
    with pytest.raises(InputError, match=cause):
        read(save(content))


def test_a_gzip_bomb_is_refused(save, monkeypatch):
    monkeypatch.setattr("rocwise.tables.limits.GZIP_BYTES", 2**20)
    with pytest.raises(InputError, match="200 times its size"):
        read(save(gzip.compress(b"0" * 2**23)))


def test_only_columns_that_are_named_need_be_unique(save):
    assert_clean(read(save(CLEAN.replace("id,", "note,"))))
    assert_clean(read(save(CLEAN.replace("note", "CRP"))))


def test_a_mistyped_column_gets_the_nearest_name(save):
    with pytest.raises(InputError, match=r'no column "cpr1".*Row 2.*"id", "ill", "crp", "note"'):
        read(save("Title\n" + CLEAN), scores=["cpr1"])
    with pytest.raises(InputError, match=r'Did you mean "crp"\?'):
        read(save(CLEAN), scores=["crpp"])


def test_messages_hold_no_control_codes(save):
    with pytest.raises(InputError) as error:
        read(save(CLEAN.replace("10.75", "\x1b[2J\u202e")))
    assert str(error.value).isprintable()


def test_a_path_that_is_no_file(tmp_path):
    with pytest.raises(InputError, match="There is no file"):
        read(tmp_path / "absent.csv")
    with pytest.raises(InputError, match=r"no \.parquet file"):
        read(tmp_path)


@pytest.mark.parametrize("name", ["csv-label-none", "csv-long-decimals"])
def test_edge_cases(save, name):
    case = EDGE_CASES[name]
    table = read(
        save(case["extra"]["text"]), truth="y", scores=["s"], positive=case.get("positive")
    )
    assert table.scores["s"].tolist() == case["scores"]
    assert all_pairs_auc(table.is_positive, table.scores["s"]) == case["expect"]["auc"]


@given(
    rows=st.lists(
        st.tuples(st.booleans(), st.none() | st.floats(allow_nan=False), st.text(' ,;\t"\n\ra')),
        max_size=8,
    ),
    separator=st.sampled_from(",;\t"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_the_csv_module_writes_is_read_back(save, rows, separator, quoting):
    rows = [(True, 0.5, ""), *rows, (False, 0.25, "")]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, quoting=quoting)
    writer.writerows([("ill", "note", "crp"), *((ill, note, crp) for ill, crp, note in rows)])
    table = read(save(text.getvalue()))
    assert table.rows.read == len(rows)
    assert list(zip(table.is_positive, table.scores["crp"], strict=True)) == [
        (ill, crp) for ill, crp, _ in rows if crp is not None
    ]


def shared_files():
    answers = SHARED / "files" / "expected.json"
    return json.loads(answers.read_text(encoding="utf-8")) if answers.exists() else [None]


@needs_shared
@pytest.mark.parametrize("case", shared_files(), ids=lambda case: case and case["file"])
def test_one_study_as_clinics_save_it(case):
    path = SHARED / "files" / case["file"]
    table = read(path, truth=case["truth"], scores=list(case["auc"]), positive=case["positive"])
    assert (table.rows.read, table.rows.used) == (case["rows_read"], case["rows_used"])
    for name, auc in case["auc"].items():
        scores = table.scores[name]
        wins = np.sign(scores[table.is_positive, None] - scores[~table.is_positive])
        assert (wins.mean() + 1) / 2 == pytest.approx(auc, abs=1e-12)


@pytest.mark.parametrize("late", ["", "1.0,9\n", "NA,9\n", "1,NA\n", "0,\n\n", "\nA note\n"])
def test_what_the_first_rows_suggest_does_not_bind_the_later_ones(save, late):
    table = read(save("ill,crp\n" + "0,1\n1,2\n" * 200 + late))
    assert table.rows.read == 400 + ("," in late)
    assert table.is_positive.sum() == 200 + late.startswith("1.0")
    for shifted in ("1,2,true\n", "1,2,5\n"):
        with pytest.raises(InputError, match=r"Row 402.*more cells"):
            read(save("ill,crp\n" + "0,1\n1,2\n" * 200 + shifted))


def test_stray_quotation_marks_swallow_no_row_unnoticed(save):
    text = 'id,y,s\n",no,2\n1,yes,3\na"b",no,4\n3,yes,5\na",no,6\n5,yes,7'
    with pytest.raises(InputError, match="marks on lines 2 and 4"):
        tables.read(save(text), truth="y", scores=["s"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<!DOCTYPE html>\n<table><tr><td>y</td><td>s</td></tr></table>", "it is HTML"),
        ('# export\n{"y": 1, "s": 0.2}\n{"y": 0, "s": 0.1}\n', "JSON cannot hold comments"),
    ],
)
def test_text_that_is_no_table_is_named_for_what_it_is(save, text, cause):
    with pytest.raises(InputError, match=cause):
        tables.profile(save(text, "export.xls"))
