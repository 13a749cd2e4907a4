"""`rocwise sample-size`: how many cases a study needs."""

from rocwise.cli import streams
from rocwise.cli.parsing import Command, Options, forms, require
from rocwise.message import Message
from rocwise.study.options import Option, share
from rocwise.study.parts import OPTIONS

_EXAMPLE = "rocwise sample-size --auc 0.75 --power 0.9"
_ASSUMED, _TEST = Message("assumptions"), Message("test")
_AIM = Message("aim (default: to tell the AUC from 0.5)")

COMMAND = Command(
    "rocwise sample-size",
    Message("usage: rocwise sample-size --auc X [options]"),
    Message("How many positives and negatives a study needs."),
    [
        Option("auc", _ASSUMED, "X", Message("the AUC that you expect"), share),
        Option("negatives_per_positive", _ASSUMED, "X",
               Message("negatives for each positive (default 1)"), float, own_flag="--ratio"),
        Option("method", _ASSUMED, "NAME",
               Message("the variance: obuchowski (default) or binormal")),
        Option("null_auc", _AIM, "X", Message("tell it from this value"), share),
        Option("baseline_auc", _AIM, "X", Message("tell it from a paired score's"), share),
        Option("correlation", _AIM, "R", Message("of the two scores, within each class"), float),
        Option("margin", _AIM, "X", Message("show only non-inferiority to that score"), share),
        Option("width", _AIM, "X", Message("get an interval this wide in all"), share),
        Option("power", _TEST, "P", Message("the chance to succeed (default 0.8)"), share),
        Option("alpha", _TEST, "P", Message("the significance level (default 0.05)"), share),
        Option("one_sided", _TEST, "", Message("test in one direction"), alias="alternative"),
        OPTIONS["lang"],
        *forms("json", "markdown"),
    ],
    [
        _EXAMPLE,
        "rocwise sample-size --auc 0.85 --baseline-auc 0.78 --correlation 0.5",
        "rocwise sample-size --auc 0.8 --width 0.1 --ratio 4",
    ],
)  # fmt: skip


def run(options: Options) -> int:
    require(options, _EXAMPLE, "auc")
    from rocwise.cli.planning import plan_document, plan_record
    from rocwise.stats.planning.power import sample_size

    form, lang = options.pop("form", None), options.pop("lang")
    if options.pop("one_sided", False):
        options["alternative"] = "one-sided"
    size = sample_size(**options)
    if form == "json":
        streams.send_json(plan_record(size))
    else:
        streams.present(plan_document(size, lang), form)
    return 0
