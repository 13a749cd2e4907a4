"""`rocwise FILE`: a whole study, or the file's columns."""

from typing import TYPE_CHECKING

from rocwise import __version__
from rocwise.cli import parsing, streams
from rocwise.cli.parsing import Options, Parser, share
from rocwise.errors import InputError
from rocwise.output.cells import printable

if TYPE_CHECKING:
    from rocwise.study import Analysis

_USAGE = """rocwise FILE --truth COL --score COL [--score COL ...] [options]
       rocwise FILE          list the columns and suggest a command
       rocwise explain       build a ROC curve step by step
       rocwise gate          pass or fail a new model against the old
       rocwise sample-size   plan a study"""
_EXAMPLE = "rocwise study.xlsx --truth outcome --positive poor --score crp"
_EXAMPLES = f"""examples:
  {_EXAMPLE}
  rocwise study.csv --truth ill --score crp --score egfr --lower egfr --lang ja
  rocwise study.csv --truth ill --score crp --sensitivity 95% --prevalence 2%
  rocwise study.csv --truth ill --score crp --report crp.html --plot crp.pdf
  rocwise scores/ --truth y --score p --by country --json

exit codes: 0 done, 2 bad input or usage, 70 a fault in rocwise"""
_READING = ("sheet", "encoding", "decimal", "no_header", "header_row", "missing")


def parser() -> Parser:
    about = "ROC analysis of a table: AUCs with intervals, comparisons, cut-offs, reports."
    found = Parser("rocwise", _USAGE, about, _EXAMPLES)
    add = parsing.add_columns(found).add_argument
    add("--score", dest="scores", metavar="COL", action="append", help="a score; repeat to compare")
    add("--all-scores", action="store_true", help="every other numeric column is a score")
    _add_cutoff(found)
    design = parsing.add_design(found)
    add = design.add_argument
    add("--by", metavar="COL", help="an AUC for each group, and their comparison")
    add("--fold", metavar="COL", help="the mean AUC over cross-validation folds")
    add("--multiclass", nargs="?", const="ovo", metavar="SCHEME",
        help="one score for each class: ovo (default) or ovr")  # fmt: skip
    add("--average", metavar="KIND", help="over the classes: macro (default) or weighted")
    add("--class", dest="classes", metavar="VALUE", action="append",
        help="each score's class, unless its name says")  # fmt: skip
    parsing.add_partial(design)
    parsing.add_intervals(
        found, "logit-wilson (default), logit, delong, bootstrap, bca or percentile"
    )
    parsing.add_sweep(found)
    add = parsing.add_reading(found).add_argument
    add("--engine", metavar="NAME", help="memory (default), or dask for Parquet beyond memory")
    add("--scheduler", metavar="ADDRESS", help="a Dask cluster (default: a local one)")
    add = parsing.add_output(found, "json", "markdown", "methods", "embed").add_argument
    add("--report", metavar="OUT.html", help="write the interactive report (or .md, .txt, .json)")
    add("--table", metavar="OUT.csv", help="write every threshold's counts; - prints them")
    add("--plot", metavar="OUT.png", help="write a figure: .png, .svg, .pdf or .tiff")
    add("--plot-kind", metavar="KIND", help="roc, histogram, rates, confusion, precision-recall, "
        "det, calibration, decision, forest or overview")  # fmt: skip
    add("--log-fpr", action="store_true", help="give the figure a log FPR axis")
    add("--version", action="store_true", help="print the version")
    return found


def _add_cutoff(found: Parser) -> None:
    add = found.add_argument_group("cut-off").add_argument
    add("--cutoff", metavar="RULE", action="append", help="a value fixed beforehand, or youden "
        "(default), corner, mcc, cost, f1, f2; repeat for one a score")  # fmt: skip
    add("--sensitivity", metavar="P", type=share, help="reach at least this sensitivity")
    add("--specificity", metavar="P", type=share, help="reach at least this specificity")
    add("--fpr", metavar="P", type=share, help="keep to at most this false positive rate")
    add("--precision", metavar="P", type=share, help="reach at least this PPV")
    add("--guarantee", action="store_true", help="reach the target in the population too")
    add("--miss-cost", metavar="X", type=float, help="the cost of a false negative")
    add("--false-alarm-cost", metavar="X", type=float, help="the cost of a false positive")
    add("--prevalence", metavar="P", type=share, help="where the score will be used")


def run(options: Options) -> int:
    if options.pop("version", False):
        streams.show(f"rocwise {__version__}")
        return 0
    if list(options) == ["lang"]:
        raise InputError(f"Name a file to start.\n\nusage: {_USAGE}\n\nSee rocwise --help.")
    parsing.require(options, _EXAMPLE, source="a FILE")
    source, form = options.pop("source"), options.pop("form", None)
    if options.keys() <= {"lang", *_READING} and form in (None, "json", "markdown"):
        _list_columns(source, form, options)
        return 0
    if options.pop("all_scores", False) and options.setdefault("scores", None) is not None:
        raise InputError("--all-scores cannot go with --score. Leave out one of them.")
    example = f"{_EXAMPLE}\nTo see the file's columns, give its name alone."
    parsing.require(options, example, truth="--truth", scores="--score (or --all-scores)")
    _study(source, form, options)
    return 0


def _study(source: str, form: str | None, options: Options) -> None:
    from rocwise.cli.progress import Progress
    from rocwise.cli.saving import Outputs
    from rocwise.study import analyze

    outputs = Outputs.take_from(options)
    outputs.check(source, form, options)
    with Progress(options["lang"]) as progress:
        analysis = analyze(source, progress=progress, **options)
        progress("writing", 0, 1)
        outputs.write(analysis)
    _print(analysis, "table" if outputs.table == "-" else form)
    outputs.announce(analysis.plan.lang)


def _print(analysis: "Analysis", form: str | None) -> None:
    if form is None:
        from rocwise.study.present.outputs import as_text

        streams.show(as_text(analysis, analysis.plan.lang, streams.screen()))
    elif form == "json":
        from rocwise.study.present.records import analysis_record

        streams.send_json(analysis_record(analysis, analysis.plan.lang))
    elif form == "table":
        from rocwise.output.threshold_table import threshold_csv

        _advise(analysis)
        streams.send(threshold_csv(analysis, for_excel=False))
    elif form == "methods":
        _advise(analysis)
        streams.show(printable(analysis.methods()))
    else:
        streams.send_text(analysis.embed() if form == "embed" else analysis.to_markdown())


def _advise(analysis: "Analysis") -> None:
    """A table or a paragraph to paste has no place for advice, so that goes to standard error."""
    from rocwise.study.present.reversal import advice

    if text := advice(analysis.reversals, analysis.plan, analysis.plan.lang):
        streams.tell(text)


def _list_columns(source: str, form: str | None, options: Options) -> None:
    from rocwise import tables
    from rocwise.study.listing.overview import overview, overview_record
    from rocwise.study.present.command import option_words

    reading = {name: options[name] for name in _READING if name in options}
    profile = tables.profile(source, lang=options["lang"], **reading)
    words = [source, *(word for pair in reading.items() for word in option_words(*pair))]
    if options["lang"] != "en":
        words += option_words("lang", options["lang"])
    if form == "json":
        streams.send_json(overview_record(profile, words))
    else:
        streams.present(overview(profile, words, options["lang"]), form)
