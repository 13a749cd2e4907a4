"""A table's errors name keywords in Python and flags on the command, in either language."""

import io
import pickle
import re
import sys

import pytest

from rocwise import tables
from rocwise.errors import InputError

KEYWORDS = [
    "truth",
    "positive",
    "negative",
    "negative_rest",
    "order",
    "sheet",
    "decimal",
    "missing",
    "header_row",
    "encoding",
]
FLAGS = {name: "--" + name.replace("_", "-") for name in KEYWORDS} | {"scores": "--score"}
CASES = [
    ("y,s\n甲,1\n乙,2\n", {}, "with positive=.", "with --positive."),
    ("y,s\n1,1\n0,2\n", {"negative": 7}, 'hold negative "7"', 'hold --negative "7"'),
    ("y,s\n1,1\n0,2\n", {"sheet": 1}, "out sheet=.", "out --sheet."),
    ("y,s\n1,1\n0,2\n", {"header_row": 9}, "Check header_row.", "Check --header-row."),
    ("y,s\n1,1\n0,2\n", {"scores": ["Y"]}, "truth and scores", "--truth and --score"),
    ("y\ts\n1\t1,234\n0\t2\n", {}, 'decimal=","', "--decimal , so"),
    ("y,s\n1,1\n0,2\n1,999\n", {"may_ask": True}, "missing=999;", "--missing 999;"),
    ("y,s\n1,\n0,2\n", {}, '"s" is empty in 1.', '"s" is empty in 1.'),
    ("y,s\n" + "".join(f"{n},1\n" for n in range(11)), {}, "and 3 more", "and 3 more"),
]


def error_of(text, options, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    with pytest.raises(InputError) as caught:
        tables.read("-", **{"truth": "y", "scores": ["s"], **options})
    return pickle.loads(pickle.dumps(caught.value))


@pytest.mark.parametrize(("text", "options", "in_python", "on_the_command"), CASES)
def test_each_caller_is_told_what_to_type(text, options, in_python, on_the_command, monkeypatch):
    error = error_of(text, options, monkeypatch)
    assert in_python in str(error)
    assert "--" not in str(error)
    assert on_the_command in error.message.said("en", FLAGS)


@pytest.mark.parametrize(("text", "options"), [case[:2] for case in CASES])
def test_japanese_keeps_no_english_but_the_flags(text, options, monkeypatch):
    said = error_of(text, options, monkeypatch).message.said("ja", FLAGS)
    assert re.findall("[A-Za-z]{2,}", re.sub("--[a-z-]+( none)?|utf-8|AUC", "", said)) == []


def test_a_column_of_a_data_frame_is_named_in_japanese():
    for frame, words in ({"y": [1]}, "データフレームに列"), ({"y": [1], "s": {1}}, '列 "s" は'):
        with pytest.raises(InputError) as caught:
            tables.read(frame, truth="y", scores=["s"])
        assert words in caught.value.message("ja")
