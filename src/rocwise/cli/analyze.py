"""`rocwise FILE`: a whole study, or the file's columns."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rocwise import __version__
from rocwise.checks import clash
from rocwise.cli import streams
from rocwise.cli.parsing import FILE, Command, Options, forms, require, study_options
from rocwise.errors import InputError
from rocwise.message import OR, Listed, Message
from rocwise.output.cells import printable
from rocwise.study.figures.kinds import PLOT_KINDS
from rocwise.study.options import COLUMNS, OUTPUT, Option
from rocwise.study.paper.units import UNITS
from rocwise.study.parts import OPTIONS

if TYPE_CHECKING:
    from rocwise.study.results import Analysis


_USAGE = Message("""usage: rocwise FILE --truth COL --score COL [--score COL ...] [options]
       rocwise FILE          list the columns and suggest a command
       rocwise app           do it all on a page in the browser
       rocwise explain       build a ROC curve step by step
       rocwise gate          pass or fail a new model against the old
       rocwise sample-size   plan a study""")
_EXAMPLE = "rocwise study.xlsx --truth outcome --positive poor --score crp"

COMMAND = Command(
    "rocwise",
    _USAGE,
    Message("ROC analysis of a table: AUCs with intervals, comparisons, cut-offs, reports."),
    [
        FILE,
        *OPTIONS.values(),
        Option("all_scores", COLUMNS, "", Message("every other numeric column is a score")),
        *forms("json", "markdown", "methods", "embed"),
        Option("report", OUTPUT, "OUT.html",
               Message("write the interactive report; or a paper (.docx), its tables (.xlsx), "
                       ".md, .txt or .json")),
        Option("unit", OUTPUT, "NOUN", Message("what a paper calls a row: {units}",
                                               units=Listed([*UNITS], OR))),
        Option("table", OUTPUT, "OUT.csv",
               Message("write every threshold's counts; - prints them")),
        Option("plot", OUTPUT, "OUT.png", Message("write a figure: .png, .svg, .pdf or .tiff")),
        Option("plot_kind", OUTPUT, "KIND",
               Message("the figure: {kinds}", kinds=Listed(PLOT_KINDS, OR)), alias="kind"),
        Option("log_fpr", OUTPUT, "", Message("give the figure a log FPR axis")),
        Option("version", OUTPUT, "", Message("print the version")),
    ],
    [
        _EXAMPLE,
        "rocwise study.csv --truth ill --score crp --score egfr --lower egfr --lang ja",
        "rocwise study.csv --truth ill --score crp --sensitivity 95% --prevalence 2%",
        "rocwise study.csv --truth ill --score crp --report crp.html --plot crp.pdf",
        "rocwise scores/ --truth y --score p --by country --json",
    ],
    Message("exit codes: 0 done, 2 bad input or usage, 70 a fault in rocwise"),
)  # fmt: skip


def run(options: Options) -> int:
    if options.pop("version", False):
        streams.show(f"rocwise {__version__}")
        return 0
    if list(options) == ["lang"]:
        raise InputError("Name a file to start.\n\n{usage}\n\nSee rocwise --help.", usage=_USAGE)
    require(options, _EXAMPLE, "source")
    source, form = options.pop("source", None), options.pop("form", None)
    if options.keys() <= {each.name for each in study_options()} and form in (
        None,
        "json",
        "markdown",
    ):
        _list_columns(source, form, options)
        return 0
    if options.pop("all_scores", False) and options.setdefault("scores", None) is not None:
        raise clash("all_scores", "scores")
    example = Message(
        "{example}\nOr give --all-scores for --score. To see the file's columns, give its name "
        "alone.",
        example=_EXAMPLE,
    )
    require(options, example, "truth", "scores")
    _study(source, form, options)
    return 0


def _study(source: str, form: str | None, options: Options) -> None:
    from rocwise.cli.progress import Progress
    from rocwise.cli.saving import Outputs
    from rocwise.study.run import analyze

    outputs = Outputs.take_from(options)
    outputs.check(source, form, options)
    with Progress(options["lang"]) as progress:
        analysis = analyze(source, progress=progress, **options)
        progress("writing", 0, 1)
        outputs.write(analysis)
    _print(analysis, "table" if outputs.table == "-" else form)
    outputs.announce(analysis.plan.lang)


def _print(analysis: Analysis, form: str | None) -> None:
    if form is None:
        from rocwise.study.present.outputs import as_text

        streams.show(as_text(analysis, analysis.plan.lang, streams.screen()))
    elif form == "json":
        from rocwise.study.present.records import analysis_record

        streams.send_json(analysis_record(analysis, analysis.plan.lang))
    elif form == "table":
        from rocwise.study.present.threshold_table import threshold_csv

        _advise(analysis)
        streams.send(threshold_csv(analysis, for_excel=False))
    elif form == "methods":
        _advise(analysis)
        streams.show(printable(analysis.methods()))
    else:
        streams.send_text(analysis.embed() if form == "embed" else analysis.to_markdown())


def _advise(analysis: Analysis) -> None:
    """A table or a paragraph to paste has no place for advice, so that goes to standard error."""
    from rocwise.study.present.reversal import advice

    if text := advice(analysis.reversals, analysis.plan, analysis.plan.lang):
        streams.tell(text)


def _list_columns(source: str, form: str | None, options: Options) -> None:
    from rocwise.study.listing.overview import overview, overview_record
    from rocwise.study.present.command import option_words
    from rocwise.tables.survey import glance
    from rocwise.tables.wanted import Options as Reading

    found = glance(source, Reading(**options))
    words = [
        source,
        *option_words(**options | {"lang": None} if options["lang"] == "en" else options),
    ]
    if form == "json":
        streams.send_json(overview_record(found, words))
    else:
        streams.present(overview(found, words, options["lang"]), form)
