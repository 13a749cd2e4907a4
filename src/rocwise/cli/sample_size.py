"""`rocwise sample-size`: how many cases a study needs."""

from rocwise.cli import parsing, streams
from rocwise.cli.parsing import Options, Parser, share

_USAGE = "rocwise sample-size --auc X [options]"
_EXAMPLE = "rocwise sample-size --auc 0.75 --power 0.9"
_EXAMPLES = f"""examples:
  {_EXAMPLE}
  rocwise sample-size --auc 0.85 --baseline-auc 0.78 --correlation 0.5
  rocwise sample-size --auc 0.8 --width 0.1 --ratio 4"""
# The library's arguments that an error may name, where the word can mean nothing else.
_OPTIONS = {
    "auc": "--auc",
    "power": "--power",
    "null_auc": "--null-auc",
    "baseline_auc": "--baseline-auc",
    "width": "--width",
    "alpha": "--alpha",
    "negatives_per_positive": "--ratio",
    "alternative": "--one-sided",
}


def parser() -> Parser:
    about = "How many positives and negatives a study needs."
    found = Parser("rocwise sample-size", _USAGE, about, _EXAMPLES)
    add = found.add_argument_group("assumptions").add_argument
    add("--auc", metavar="X", type=share, help="the AUC that you expect")
    add("--ratio", dest="negatives_per_positive", metavar="X", type=float,
        help="negatives for each positive (default 1)")  # fmt: skip
    add("--method", choices=("obuchowski", "binormal"), help="the variance (default obuchowski)")
    add = found.add_argument_group("aim (default: to tell the AUC from 0.5)").add_argument
    add("--null-auc", metavar="X", type=share, help="tell it from this value")
    add("--baseline-auc", metavar="X", type=share, help="tell it from a paired score's")
    add("--correlation", metavar="R", type=float, help="of the two scores, within each class")
    add("--margin", metavar="X", type=share, help="show only non-inferiority to that score")
    add("--width", metavar="X", type=share, help="get an interval this wide in all")
    add = found.add_argument_group("test").add_argument
    add("--power", metavar="P", type=share, help="the chance to succeed (default 0.8)")
    add("--alpha", metavar="P", type=share, help="the significance level (default 0.05)")
    add("--one-sided", dest="alternative", action="store_const", const="one-sided",
        help="test in one direction")  # fmt: skip
    parsing.add_output(found, "json", "markdown")
    return found


def run(options: Options) -> int:
    parsing.require(options, _EXAMPLE, auc="--auc")
    from rocwise.cli.planning import plan_document, plan_record
    from rocwise.stats.planning.power import sample_size
    from rocwise.study.checks import in_command_terms

    form, lang = options.pop("form", None), options.pop("lang")
    with in_command_terms(None, **_OPTIONS):
        size = sample_size(**options)
    if form == "json":
        streams.send_json(plan_record(size))
    else:
        streams.present(plan_document(size, lang), form)
    return 0
