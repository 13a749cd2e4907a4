"""Everything that can be said can be said in every language, and to either caller."""

import ast
import gettext
import io
import pickle
import runpy
import string

import pytest
from oracles import ROOT

import rocwise as rw
from rocwise.message import LANGUAGES, OR, Argument, Listed, Message
from rocwise.stats.cutoffs.rule import Rule

SCRIPT = runpy.run_path(str(ROOT / "scripts" / "catalogues.py"))
FLAGS = {"confidence_level": "--level", "sheet": "--sheet", "strict": "--strict"}


@pytest.fixture(scope="module", params=LANGUAGES[1:])
def catalogue(request):
    return SCRIPT["updated"](request.param)


def fields(template):
    """A language may do without a field that only picks a plural, or is an English word."""
    parts = string.Formatter().parse(template)
    return {name for _, name, spec, _ in parts if name and "|" not in spec} - {"opposite"}


def test_no_translation_is_missing(catalogue):
    assert len(catalogue) > 500
    assert [each.id for each in catalogue if not each.string] == []


def test_a_translation_takes_the_values_that_its_english_does(catalogue):
    translated = (each for each in catalogue if each.id and each.string)
    assert [each.id for each in translated if fields(each.string) != fields(each.id)] == []


def test_the_compiled_catalogue_is_up_to_date(catalogue):
    path = SCRIPT["po_file"](str(catalogue.locale)).with_suffix(".mo")
    shipped, fresh = (
        {**gettext.GNUTranslations(io.BytesIO(data))._catalog, "": ""}
        for data in (path.read_bytes(), SCRIPT["compiled"](catalogue))
    )
    assert shipped == fresh, "Run scripts/catalogues.py."


def test_no_template_is_put_together_at_run_time():
    built = ast.JoinedStr | ast.BinOp
    found = [
        (path, each.lineno) for path, _, each in SCRIPT["templates"]() if isinstance(each, built)
    ]
    assert found == []


def test_messages_nest():
    rule = Rule("fbeta", {"beta": 2, "max_fpr": 0.1, "min_precision": 0.5, "prevalence": 0.02})
    assert rule.message("ja") == (
        "有病率を 2% として偽陽性率 10% 以下かつ陽性的中率 50% 以上の範囲でF2スコアが最大となる"
    )


def test_a_user_s_text_is_put_in_as_it_is():
    by = Message("{score} by {column}")
    assert by("en", score="{0} {column}", column="{@sheet}") == "{0} {column} by {@sheet}"
    assert by("ja", score="CRP", column="山田 太郎") == "山田 太郎別の CRP"


@pytest.mark.parametrize(
    ("message", "in_python", "on_the_command"),
    [
        (Message("{@confidence_level}"), "confidence_level", "--level"),
        (Message("{@sheet:=}"), "sheet=", "--sheet"),
        (Message("{@strict:True}"), "strict=True", "--strict"),
        (Message("{@sheet:{name}}", name="a b"), 'sheet="a b"', "--sheet 'a b'"),
        (
            Message("{x}", x=Listed([Argument("sheet"), "sheet"], OR)),
            "sheet or sheet",
            "--sheet or sheet",
        ),
    ],
)
def test_an_argument_is_spelt_as_its_caller_types_it(message, in_python, on_the_command):
    assert (message.text, message.said("en", FLAGS)) == (in_python, on_the_command)


def test_an_error_pickles_whatever_it_quotes():
    error = pickle.loads(pickle.dumps(rw.InputError("It is {value!r}.", value=lambda: 0)))
    assert str(error).startswith("It is <function")
