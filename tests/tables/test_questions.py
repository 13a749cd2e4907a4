"""Each question is asked inside its bounds, and stops no ordinary file outside them."""

import pandas as pd
import polars as pl
import pytest

from rocwise import tables
from rocwise.errors import InputError

BODY = "".join(f"P{row},{row % 2},{row + 0.5}\n" for row in range(6))
NAMES = "Ann,0,1.5\nBob,1,2.5\nCarla,0,3.5\nDev,1,4.5\n"
KINDS = "partial,0,1.5\npartial,1,2.5\nnone,0,3.5\nnone,1,4.5\n"


def read(source, **options):
    return tables.read(source, **{"truth": "y", "scores": ["s"], "may_ask": True} | options)


def text_of(scores, separator=",", other="a"):
    rows = [("y", "s", "t"), *((at % 2, score, other) for at, score in enumerate(scores))]
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


@pytest.mark.parametrize(
    ("header", "truth", "scores"),
    [("id,y,2023", "y", ["2023"]), ("id,2,3", "2", ["3"]), ("id,1,s", "1", ["s"])],
)
def test_a_header_may_hold_numbers(save, header, truth, scores):
    path = save(f"{header}\n{BODY}")
    assert read(path, truth=truth, scores=scores).rows.used == 6
    assert not tables.profile(path).lacks_header


def test_a_first_record_with_a_word_for_its_label_is_no_header(save):
    path = save("\ufeffAnn;Yes;0,9\nBob;no;0,2\nCy;yes;0,4\n")
    with pytest.raises(InputError, match=r"Row 1 .* looks like data"):
        read(path, truth="yes", scores=["0,9"])
    assert read(path, truth="2", scores=["3"], no_header=True).scores["3"].tolist() == [
        0.9, 0.2, 0.4,
    ]  # fmt: skip
    assert tables.profile(path).lacks_header


def test_without_a_header_the_first_cell_follows_a_byte_order_mark(save):
    path = save("\ufeff1,0.9\n0,\n0,0.4\n")
    table = read(path, truth="1", scores=["2"], no_header=True)
    assert (table.is_positive.tolist(), table.rows.left_out[0].rows.tolist()) == ([1, 0], [2])


def test_a_title_is_passed_over_without_a_header_but_a_record_is_not(save):
    options = {"truth": "2", "scores": ["3"], "no_header": True}
    table = read(save(f"Ward three in March\n\nP9,,\n{BODY}"), **options)
    assert (table.origin.title_rows, table.rows.read, table.rows.used) == ((1,), 7, 6)
    assert table.rows.left_out[0].rows.tolist() == [3]


@pytest.mark.parametrize("rest", ["", "0,3\n"])
def test_a_record_near_the_end_is_no_header(save, rest):
    with pytest.raises(InputError, match=r"Row 3 .*no_header=True"):
        read(save(f"1,5\n0,1\n1,2\n{rest}"), truth="1", scores=["2"])


def test_records_above_the_header_are_no_titles(save):
    path = save(f"P9,1,7.5\nid,y,s\n{BODY}")
    with pytest.raises(InputError, match=r"Row 1 .* not like a title.*header_row=2"):
        read(path)
    assert read(path, header_row=2).origin.title_rows == (1,)
    for title in ("0,1,2", "Exported,2024,3"):
        assert read(save(f"{title}\nid,y,s\n{BODY}")).rows.used == 6


def test_a_header_row_that_is_named_may_lie_far_down(save):
    path = save("# comment\n" * 300 + f"id,y,s\n{BODY}")
    assert read(path, header_row=301).rows.used == 6


def test_columns_with_names_of_their_own_take_no_header_option():
    with pytest.raises(InputError, match="Leave out no_header="):
        read({"y": [0, 1], "s": [1, 2]}, no_header=True)


@pytest.mark.parametrize(
    ("body", "foot"),
    [
        (BODY, "Mean,0,2.5\nMean,1,3.5\n"),
        (BODY, "Total,3,18\n"),
        (BODY, "N,,6\nMax,1,5.5\nAUC,,0.67\n"),
        (BODY, "\nMean of cases,1,3.5\n,0,2.5\n\n* rounded\n"),
        (BODY, "\nSummary\nMean (SD),1,3.5 (1.6)\n"),
        (BODY, "平均,1,3.5\n標準偏差,1,1.6\n"),
        (BODY, ",mean,3\n"),
        (BODY, "SD,1,1.6\n" + ",,\n" * 500),
        (BODY * 5000, "Average,1,3.5\n"),
        (NAMES, "Mean,1,3.5\n"),
        (NAMES, "\nMax,1,4.5\n"),
        (KINDS, "\n合計,1,7\n"),
    ],
    ids=lambda text: ascii(text)[:20],
)
def test_summaries_are_listed_and_not_used(save, body, foot):
    path, records = save(f"id,y,s\n{body}{foot}"), body.count("\n")
    rows = read(path).rows
    filled = [records + 2 + at for at, line in enumerate(foot.split("\n")) if line.strip(",")]
    assert (rows.read, rows.used, list(rows.footnotes)) == (records, records, filled)


@pytest.mark.parametrize(
    "body",
    [
        "P0,0,1\nP1,0,2\n\nP2,1,3\nP3,1,4\n",
        NAMES + "Max,0,5.5\n",
        NAMES + "Total protein,0,5.5\n",
        "total,1,9\n" + KINDS + "total,0,5.5\n",
        "PR,0,1\nCR,1,2\nPR,1,3\nSD,0,4\n",
        KINDS + "\n" + "Total,0,1.5\nTotal,1,2.5\n" * 3,
        BODY + "Mean,0,2.5\n" + BODY,
        "P0,poor,1\nP1,good,2\nP2,average,3\nP3,average,4\n",
    ],
)
def test_records_are_no_summaries(save, body):
    rows = tables.read_multiclass(save(f"id,y,s\n{body}"), truth="y", scores=["s"]).rows
    assert (rows.used, rows.footnotes) == (len(body.replace(" ", "").split()), ())


def test_a_remark_beside_the_last_record_makes_no_summary(save):
    assert read(save("y,s,remark\n0,1,\n1,2,\n0,3,\n1,4,total\n")).rows.used == 4


def test_a_last_row_that_could_be_either_is_a_question(save):
    with pytest.raises(InputError, match=r'Row 6 .*"Total", so it may be a summary'):
        read(save(f"id,y,s\n{KINDS}Total,1,7\n"))
    for name in ("Mean of cases", "陽性群の平均"):
        with pytest.raises(InputError, match="may be a summary"):
            read(save(f"id,y,s\n{NAMES}{name},1,7\n"))


@pytest.mark.parametrize(
    ("body", "last", "is_record"),
    [
        (BODY, "P6,,", True),
        (BODY, "\nP6", True),
        (NAMES, "O'Neil,,", True),
        (KINDS, "partial,,", True),
        ("http://a.org/1,0,1\nhttp://a.org/2,1,2\n", "http://a.org/3,,", True),
        (BODY, "End,,", False),
        (NAMES, "以上,,", False),
        (NAMES, "*Eve,,", False),
        (NAMES, "Measured on admission,,", False),
    ],
)
def test_a_last_row_without_values_is_a_record_if_it_looks_like_the_others(
    save, body, last, is_record
):
    path = save(f"id,y,s\n{body}{last}\n")
    assert read(path).rows.read == tables.profile(path).rows == body.count("\n") + is_record


@pytest.mark.parametrize(
    ("scores", "code"),
    [
        ([1, 2, 3, 99], 99),
        ([1, 2, 3, "999.0"], 999),
        ([0, 166, 5, 999], 999),
        ([0, 500, 900, -99], -99),
        ([-1, 1, -9999, "inf"], -9999),
        ([-1, 1, -999, 999], -999),
    ],
)
def test_a_code_that_stands_apart_is_a_question(save, tmp_path, scores, code):
    path = save(text_of(scores))
    with pytest.raises(InputError, match=f"give missing={code};"):
        read(path)
    assert read(path, missing=["none"]).rows.used == 4
    frame = pl.read_csv(path, schema_overrides={"s": pl.Float64})
    frame.write_parquet(tmp_path / "a.parquet")
    assert read(frame).rows.used == read(tmp_path / "a.parquet").rows.used == 4


@pytest.mark.parametrize(
    "scores",
    [[0, 167, 5, 999], [520, 700, 850, 999], [-5, 500, 9, -99], [1, 2, 3, 998], [1, 2, 3, ">99"]],
)
def test_a_score_like_the_others_is_none(save, scores):
    assert read(save(text_of(scores))).rows.used == 4


def test_one_code_declared_leaves_another_to_ask_about(save):
    path = save(text_of([1, 2, "ND", -99, 999, 3]))
    with pytest.raises(InputError, match="-99 in row 5"):
        read(path, missing=[999, "nd"])
    assert read(path, missing=[999, "nd", -99]).rows.left_out[0].rows.tolist() == [4, 5, 6]


def test_codes_reach_labels_but_no_class_or_identifier():
    columns = {
        "y": [0, 1, 9, 0, 1],
        "s": [1, 2, 3, 0, 4],
        "id": [1, 9, 2, 3, 4],
        "g": [0, 9] * 2 + [0],
    }
    table = read(
        pd.DataFrame(columns, dtype="int8"), missing=[0, 9, 999], cluster="id", groups=["g"]
    )
    assert {each.column: each.rows.tolist() for each in table.rows.left_out} == {"y": [3], "s": [4]}


@pytest.mark.parametrize("separator", "\t;|")
@pytest.mark.parametrize("other", ["a", "250.0"])
@pytest.mark.parametrize("scores", [[756, "1.278"], [756, 900] * 200 + ["1.000"]], ids=len)
def test_points_that_may_mark_thousands_are_a_question(save, separator, other, scores):
    path = save(text_of(scores, separator, other))
    with pytest.raises(InputError, match="decimal="):
        read(path)
    assert read(path, decimal=",").scores["s"].argmax() == len(scores) - 1


@pytest.mark.parametrize(
    ("scores", "separator"),
    [
        ([756, 1.278], ","),
        ([0.125, 1.278, 12.5, 756], "\t"),
        ([756, 1.278] * 200 + [0.125], ";"),
        ([2.345, 1.278], ";"),
        ([0, 1, 1.278], ";"),
    ],
    ids=lambda each: str(each)[:20],
)
def test_other_points_mark_fractions(save, scores, separator):
    assert read(save(text_of(scores, separator))).scores["s"].tolist() == scores


def test_stray_quotes_far_down_are_found_and_a_cell_of_several_lines_is_not(save):
    start = "text,y,s\n" + "ok,0,1\nok,1,2\n" * 200
    with pytest.raises(InputError, match="lines 402 and 403"):
        read(save(start + '"good,1,3\nbad",0,4\n'))
    assert read(save(start + '"one, two, three\nfour, five, six\nend",0,4\n')).rows.used == 401


@pytest.mark.parametrize("labels", ["有無", ["あり", "なし"]])
def test_text_in_no_clear_encoding_is_japanese_only_for_japanese_users(save, monkeypatch, labels):
    path = save(("y,s\n" + f"{labels[0]},2.5\n{labels[1]},1.5\n" * 6).encode("cp932"))
    monkeypatch.setenv("LC_ALL", "en_US.UTF-8")
    try:
        outcome = read(path).positive
    except InputError as question:
        outcome = str(question)
    assert outcome == labels[0] or "Give encoding=" in outcome
    # Which words chardet is sure of changes between its releases.
    monkeypatch.setattr("chardet.detect", lambda *_, **__: {"encoding": "cp1252", "confidence": 0})
    with pytest.raises(InputError, match="Give encoding="):
        read(path)
    assert read(path, lang="ja").positive == labels[0]
    monkeypatch.setenv("LC_ALL", "ja_JP.UTF-8")
    assert read(path).positive == labels[0]


@pytest.mark.parametrize(("codec", "word"), [("cp1252", "Café"), ("gbk", "男"), ("euc-jp", "陽性")])
def test_other_text_is_not_taken_for_cp932_though_it_would_decode(save, codec, word):
    """In cp932 "é|" is one character, so those rows would lose their scores."""
    path = save(("y|t|s\n" + f"0|{word}|1\n1|{word}|2\n0|b|3\n1|b|4\n" * 3).encode(codec))
    assert read(path, lang="ja").rows.used == 12
    with pytest.raises(InputError, match="encoding="):
        read(path, groups=["t"], lang="ja")


@pytest.mark.parametrize(("codec", "word"), [("cp949", "남"), ("gbk", "男"), ("cp1251", "да")])
def test_garbled_text_is_a_question_only_where_it_is_used(save, monkeypatch, codec, word):
    monkeypatch.setenv("LC_ALL", "C")
    path = save(text_of([1.5, 2.5] * 6, other=word).encode(codec))
    with pytest.raises(InputError, match=r'"t" holds text.*encoding='):
        read(path, groups=["t"])
    assert read(path, groups=["t"], encoding=codec).keys["t"].names == (word,)
    assert read(path).rows.used == 12
    with pytest.raises(InputError, match=r"header holds text.*encoding="):
        tables.score_columns(save(f"y,{word}\n0,1.5\n1,2.5\n".encode(codec)), truth="y", most=9)


@pytest.mark.parametrize("word", ["décédé", "sí", "männlich"])
def test_western_words_are_no_question(save, word):
    path = save(text_of([1.5, 2.5] * 6, other=word).encode("cp1252"))
    assert read(path, groups=["t"], lang="ja").keys["t"].names == (word,)
