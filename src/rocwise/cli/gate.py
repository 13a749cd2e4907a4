"""`rocwise gate`: pass or fail a candidate model in a pipeline."""

from rocwise.cli import streams
from rocwise.cli.parsing import FILE, Command, Options, forms, require, study_options
from rocwise.message import Message
from rocwise.study.options import COLUMNS, INTERVALS, Option, share
from rocwise.study.parts import OPTIONS

EXIT_CODES = {"pass": 0, "regression": 1, "inconclusive": 3}

_EXAMPLE = "rocwise gate eval.parquet --truth y --baseline old --candidate new"
_METRIC = Message("what is compared (default: the AUC)")

COMMAND = Command(
    "rocwise gate",
    Message("usage: rocwise gate FILE --truth COL --baseline COL --candidate COL [options]"),
    Message("Compare a candidate score with a baseline on the same rows. It passes if the interval "
            "of the difference lies above minus the margin, is a regression if the interval lies "
            "below, and is otherwise inconclusive."),
    [
        FILE,
        Option("interval", INTERVALS, "METHOD", Message("mover (default) or delong for the AUC; "
               "bootstrap (else the default), bca or percentile")),
        *study_options("truth", "positive", "negative", "lower", "weight", "weight_kind", "cluster",
                       "confidence_level", "resamples", "seed"),
        Option("baseline", COLUMNS, "COL", Message("the score in use"), alias="scores"),
        Option("candidate", COLUMNS, "COL", Message("the score that would replace it")),
        Option("margin", _METRIC, "X", Message("the loss to accept (0.01)"), share),
        Option("relative_margin", _METRIC, "P",
               Message("or as a share of the baseline (5% at an FPR)"), share),
        Option("fpr", _METRIC, "P", Message("the TPR at this FPR"), share),
        *(OPTIONS[name]._replace(heading=_METRIC) for name in ("partial_fpr", "partial_tpr")),
        *forms("json", "markdown"),
    ],
    [_EXAMPLE, f"{_EXAMPLE} --fpr 1%"],
    Message("exit codes: 0 pass, 1 regression, 3 inconclusive, 2 bad input or usage, 70 a fault in "
            "rocwise"),
)  # fmt: skip


def run(options: Options) -> int:
    require(options, _EXAMPLE, "source", "truth", "baseline", "candidate")
    from rocwise.cli.progress import Progress
    from rocwise.study.gate import gate
    from rocwise.study.verdict import verdict_document, verdict_record

    form = options.pop("form", None)
    with Progress(options["lang"]) as progress:
        found = gate(**options, progress=progress)
    if form == "json":
        streams.send_json(verdict_record(found))
    else:
        streams.present(verdict_document(found, options["lang"]), form)
    return EXIT_CODES[found.verdict]
