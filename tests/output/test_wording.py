"""Everything that can be said can be said in both languages."""

import importlib
import pkgutil
import re
import string

import pytest

from rocwise.output import formats, messages
from rocwise.output.wording import Phrase
from rocwise.stats.cutoffs.rule import Rule
from rocwise.stats.estimate import Reason
from rocwise.stats.notes import Note
from rocwise.study.notes import StudyNote

JAPANESE = re.compile("[ぁ-んァ-ヶ一-龥]")


def modules(*packages):
    for name in packages:
        package = importlib.import_module(f"rocwise.{name}")
        for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            yield importlib.import_module(found.name)


def phrases(value):
    if isinstance(value, Phrase):
        yield value
    elif isinstance(value, dict | tuple | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from phrases(each)


def fields(template):
    parts = string.Formatter().parse(template)
    return {name for _, name, spec, _ in parts if name and "|" not in spec}


def test_every_phrase_takes_the_same_values_in_both_languages():
    found = [p for module in modules("output", "study", "explanation", "cli") for p in phrases(vars(module))]
    assert len(found) > 200
    assert [p for p in found if fields(p.en) != fields(p.ja) or JAPANESE.search(p.en)] == []


def test_every_note_has_japanese():
    english = {**Note.ENGLISH, **StudyNote.ENGLISH}
    assert messages.JAPANESE_NOTES.keys() == english.keys()
    for code, text in messages.JAPANESE_NOTES.items():
        assert JAPANESE.search(text)
        assert fields(text) <= fields(english[code])


def test_every_reason_has_japanese():
    list(modules("stats"))
    codes = {reason.code for kind in Reason.__subclasses__() for reason in kind}
    assert messages.JAPANESE_REASONS.keys() == codes


def test_every_rule_has_both_languages():
    assert messages.RULES.keys() == Rule.ENGLISH.keys()
    for code, phrase in messages.RULES.items():
        assert fields(phrase.ja) == fields(Rule.ENGLISH[code])
    rule = Rule("fbeta", {"beta": 2, "max_fpr": 0.1, "min_precision": 0.5, "prevalence": 0.02})
    assert messages.rule_text(rule, "ja") == (
        "有病率を 2% として偽陽性率 10% 以下かつ陽性的中率 50% 以上の範囲でF2スコアが最大となる"
    )


def test_a_user_s_text_is_put_in_as_it_is():
    phrase = Phrase("{name} is", "{name} は")
    assert phrase("en", name="{0} {name}") == "{0} {name} is"
    assert phrase("ja", name="山田 太郎") == "山田 太郎は"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (formats.decimal(0.9999), "0.9999"),
        (formats.decimal(-1e-9), "0.000"),
        (formats.percent(0.0001), "0.01%"),
        (formats.percent(0.0), "0.0%"),
        (formats.pvalue(0.0499999), "0.0499999"),
        (formats.pvalue(0.05), "0.050"),
        (formats.pvalue(float("nan")), "–"),
        (formats.threshold(2**60 + 1), "1152921504606846977"),
        (formats.share(0.07), "7%"),
    ],
)
def test_rounding_never_changes_what_a_number_means(text, expected):
    assert text == expected
