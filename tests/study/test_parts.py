"""The seam: everything about an option derives from it, and a new part needs nothing else."""

import inspect
import shlex

import pytest

import rocwise as rw
from rocwise.cli import analyze as command
from rocwise.message import Message
from rocwise.output.document import Paragraph, Section
from rocwise.study.part import Part
from rocwise.study.parts import OPTIONS, PARTS
from rocwise.study.plan import make_plan
from rocwise.study.present.command import option_words

TABLE = {"y": [1, 1, 0, 0] * 5, "s": [4, 2, 3, 1] * 5}


def test_analyze_has_a_documented_keyword_for_each_option_and_no_other():
    keywords = dict(inspect.signature(rw.analyze).parameters)
    del keywords["source"], keywords["progress"]
    assert keywords.keys() == OPTIONS.keys()
    assert [name for name in OPTIONS if name not in rw.analyze.__doc__] == []
    defaults = {name: each.default for name, each in keywords.items() if name != "truth"}
    assert make_plan(**defaults).given == {}


def test_no_two_parts_have_the_same_option_or_flag():
    flags = [option.flag for part in PARTS for option in part.options]
    assert len(set(flags)) == len(flags) == len(OPTIONS)


@pytest.mark.parametrize(
    "options",
    [
        {"scores": ["a b", "-c"], "lower": "-c", "partial_fpr": (0, 0.2), "confidence_level": 0.9},
        {"scores": "a", "thresholds": "-1:1:0.5", "strict": True, "missing": ["-99", "NA"]},
        {"scores": ["a", "b"], "multiclass": True, "classes": ["x", "y"], "header_row": 3},
        {"scores": "a", "weight": "w", "weight_kind": "sampling", "fpr": 1e-5, "lang": "ja"},
    ],
)
def test_the_repeated_command_parses_to_the_same_plan(options):
    plan = make_plan(truth="y", **options)
    words = shlex.split(shlex.join(option_words(**plan.given)))
    assert make_plan(**command.COMMAND.read(words)) == plan


def test_a_new_part_is_heard_in_every_form(monkeypatch):
    class Spread(Part):
        def run(self, work):
            self.spread = int(work.table.scores["s"].max() - work.table.scores["s"].min())

        def sections(self, study, lang):
            return [Section("spread", "Spread", [Paragraph(f"It spans {self.spread}.")])]

        def methods(self, study, lang):
            return [Message("The range was taken.")(lang)]

        def record(self, study):
            return {"spread": self.spread}

    monkeypatch.setattr("rocwise.study.plan.PARTS", (*PARTS, Spread))
    found = rw.analyze(TABLE, truth="y")
    for text in (found.to_text(), found.to_markdown(), found._repr_html_()):
        assert "It spans 3." in text
    assert "The range was taken." in found.methods()
    assert found.to_dict()["spread"] == 3


def test_an_error_speaks_the_callers_language_and_terms():
    with pytest.raises(rw.InputError, match=r"^confidence_level is 95\. Use a number"):
        rw.analyze(TABLE, truth="y", confidence_level=95)
    with pytest.raises(rw.InputError, match=r"^confidence_level が 95 です。"):
        rw.analyze(TABLE, truth="y", confidence_level=95, lang="ja")
