"""`rocwise sample-size`: how many cases a study needs."""

from __future__ import annotations

from typing import TYPE_CHECKING

import rocwise as rw
from rocwise.checks import check_share, clash
from rocwise.cli import streams
from rocwise.cli.parsing import Command, Options, forms, require
from rocwise.message import Lang, Message
from rocwise.study.options import Option, share
from rocwise.study.parts import OPTIONS

if TYPE_CHECKING:
    from rocwise.cli.planning import Answer

_EXAMPLE = "rocwise sample-size --auc 0.75 --power 0.9"
_RATE_EXAMPLE = "rocwise sample-size --sensitivity 90% --width 10% --prevalence 20%"
_FIXED_EXAMPLE = "rocwise sample-size --positives 30 --negatives 120"
_RATES, _COUNTS = ("sensitivity", "specificity"), ("n_positive", "n_negative")
_ASSUMED, _TEST = Message("assumptions"), Message("test")
_AIM = Message("aim (default: to tell the AUC from 0.5)")

COMMAND = Command(
    "rocwise sample-size",
    Message("""usage: rocwise sample-size --auc X [options]
       rocwise sample-size --sensitivity P --width X [options]
       rocwise sample-size --positives N --negatives N [options]"""),
    Message("How many positives and negatives a study needs, or what those at hand can show."),
    [
        Option("auc", _ASSUMED, "X", Message("the AUC that you expect"), share),
        Option("sensitivity", _ASSUMED, "P", Message("or the sensitivity that you expect"), share),
        Option("specificity", _ASSUMED, "P", Message("or the specificity, or both"), share),
        Option("n_positive", _ASSUMED, "N", Message("the positives at hand: gives the AUC that "
               "they can detect, or with --auc the power"), int, own_flag="--positives"),
        Option("n_negative", _ASSUMED, "N", Message("the negatives at hand"), int,
               own_flag="--negatives"),
        Option("prevalence", _ASSUMED, "P", Message("the share of positives among the cases"),
               share),
        Option("negatives_per_positive", _ASSUMED, "X",
               Message("negatives for each positive (default 1)"), float, own_flag="--ratio"),
        Option("method", _ASSUMED, "NAME", Message("obuchowski (default) or binormal; for a rate, "
               "wilson (default) or buderer")),
        Option("null_auc", _AIM, "X", Message("tell it from this value"), share),
        Option("baseline_auc", _AIM, "X", Message("tell it from a paired score's"), share),
        Option("correlation", _AIM, "R", Message("of the two scores, within each class"), float),
        Option("margin", _AIM, "X", Message("show only non-inferiority to that score"), share),
        Option("width", _AIM, "X", Message("get an interval this wide in all"), share),
        Option("power", _TEST, "P", Message("the chance to succeed (default 0.8)"), share),
        Option("alpha", _TEST, "P", Message("the significance level (default 0.05)"), share),
        Option("one_sided", _TEST, "", Message("test in one direction"), alias="alternative"),
        OPTIONS["lang"],
        *forms("json", "markdown", "methods"),
    ],
    [
        _EXAMPLE,
        "rocwise sample-size --auc 0.85 --baseline-auc 0.78 --correlation 0.5",
        "rocwise sample-size --auc 0.8 --width 0.1 --ratio 4",
        _RATE_EXAMPLE,
        _FIXED_EXAMPLE,
    ],
)  # fmt: skip


def run(options: Options) -> int:
    from rocwise.output.strict_json import versioned

    form, lang = options.pop("form", None), options.pop("lang")
    answer = planned(options, lang)
    if form == "json":
        streams.send_json(versioned(answer.record | {"protocol": answer.protocol}))
    elif form == "methods":
        streams.show(answer.protocol)
    else:
        streams.present(answer.document(lang), form)
    return 0


def planned(options: Options, lang: Lang) -> Answer:
    """The answer to whichever question the options ask."""
    if options.pop("one_sided", False):
        options["alternative"] = "one-sided"
    if rate := next((name for name in _RATES if name in options), None):
        return _for_rates(rate, options, lang)
    if options.keys() & _COUNTS:
        return _for_cases_at_hand(options, lang)
    return _for_auc(options, lang)


def _for_auc(options: Options, lang: Lang) -> Answer:
    from rocwise.cli.planning import size_answer

    require(options, "\n  ".join([_EXAMPLE, _RATE_EXAMPLE, _FIXED_EXAMPLE]), "auc")
    if "prevalence" in options:
        _refuse("prevalence", options, "negatives_per_positive")
        prevalence = check_share("prevalence", options.pop("prevalence"))
        options["negatives_per_positive"] = (1 - prevalence) / prevalence
    return size_answer(rw.sample_size(**options), lang)


def _for_rates(rate: str, options: Options, lang: Lang) -> Answer:
    from rocwise.cli.planning import rate_answer

    able = (*_RATES, "width", "prevalence", "alpha", "method")
    _refuse(rate, options, *(name for name in options if name not in able))
    require(options, _RATE_EXAMPLE, "width")
    return rate_answer(rw.rate_sample_size(**options), lang)


def _for_cases_at_hand(options: Options, lang: Lang) -> Answer:
    from rocwise.cli.planning import fixed_size_answer

    require(options, _FIXED_EXAMPLE, *_COUNTS)
    _refuse("n_positive", options, "width", "prevalence", "negatives_per_positive")
    if "auc" in options:
        if "power" in options:
            raise clash("power", Message("{@auc} and the cases at hand, which fix the power"))
        found = {"solved_for": "power", "power": rw.power(**options)}
    else:
        found = {"solved_for": "auc", "auc": rw.detectable_auc(**options)}
    baseline = options.pop("baseline_auc", None)
    record = {
        "n_total": options["n_positive"] + options["n_negative"],
        "design": "one" if baseline is None else "paired",
        "null_auc": baseline or 0.5,
        "alpha": 0.05,
        "power": 0.8,
        "method": "obuchowski",
        "alternative": "two-sided",
        **dict.fromkeys(("correlation", "margin", "width")),
    }
    return fixed_size_answer(record | options | found, lang)


def _refuse(name: str, options: Options, *others: str) -> None:
    for other in filter(options.__contains__, others):
        raise clash(other, name)
