"""Help and errors follow --lang, and name the command's own flags."""

import re

import pytest

from rocwise.output.cells import width

JAPANESE = re.compile("[ぁ-んァ-ヶ一-龥]")
ENGLISH = re.compile(r"\b(the|is|with|of|and|a) [a-z]{3}")


@pytest.mark.parametrize("command", ["", "gate", "explain", "sample-size"])
def test_help_follows_the_language(rocwise, command):
    english, japanese = (rocwise(f"{command} --help --lang {lang}").out for lang in ("en", "ja"))
    assert not JAPANESE.search(english)
    assert not ENGLISH.search(japanese)
    flags = (set(re.findall("^  (--[a-z-]+)", text, re.MULTILINE)) for text in (english, japanese))
    assert next(flags) == next(flags) > {"--lang"}
    assert max(map(width, (english + japanese).splitlines())) <= 80


@pytest.mark.parametrize(
    ("line", "flag"),
    [
        ("study.csv --truth y --score old --level 95", "--level"),
        ("study.csv --truth y --score old --level high", "--level"),
        ("study.csv --truth y --score old --levle 0.9", "--level"),
        ("study.csv --truth y --score old --seed --json", "--seed"),
        ("study.csv --truth y --score old --json=yes", "--json"),
        ("study.csv --truth y --score old --weight old", "--weight-kind sampling"),
        ("study.csv --truth y --score old --sensitivity 99.9% --guarantee", "--sensitivity"),
        ("study.csv --truth site --score old", "--positive"),
        ("study.csv --truth y --score old --plot x.png --plot-kind pie", "pie"),
        ("study.csv --score old", "--truth"),
        ("absent.csv", "absent.csv"),
        ("gate study.csv --truth y --baseline old --candidate new --margin 2", "--margin"),
        ("explain --lesson none", "--lesson"),
        ("sample-size --auc 0.8 --ratio -1", "--ratio"),
    ],
)
def test_errors_follow_the_language(rocwise, line, flag):
    english, japanese = rocwise(line), rocwise(f"{line} --lang ja")
    assert english.code == japanese.code == 2
    assert flag in english.err
    assert flag in japanese.err
    assert JAPANESE.search(japanese.err)
    assert not ENGLISH.search(japanese.err)
