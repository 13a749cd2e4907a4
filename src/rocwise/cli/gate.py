"""`rocwise gate`: pass or fail a candidate model in a pipeline."""

from rocwise.cli import parsing, streams
from rocwise.cli.parsing import Options, Parser, share

EXIT_CODES = {"pass": 0, "regression": 1, "inconclusive": 3}

_USAGE = "rocwise gate FILE --truth COL --baseline COL --candidate COL [options]"
_ABOUT = """Compare a candidate score with a baseline on the same rows. It passes if the
interval of the difference lies above minus the margin, is a regression if the
interval lies below, and is otherwise inconclusive."""
_EXAMPLE = "rocwise gate eval.parquet --truth y --baseline old --candidate new"
_EXAMPLES = f"""examples:
  {_EXAMPLE}
  {_EXAMPLE} --fpr 1%

exit codes: 0 pass, 1 regression, 3 inconclusive, 2 bad input or usage,
70 a fault in rocwise"""


def parser() -> Parser:
    found = Parser("rocwise gate", _USAGE, _ABOUT, _EXAMPLES)
    add = parsing.add_columns(found).add_argument
    add("--baseline", metavar="COL", help="the score in use")
    add("--candidate", metavar="COL", help="the score that would replace it")
    metric = found.add_argument_group("what is compared (default: the AUC)")
    metric.add_argument("--margin", metavar="X", type=share, help="the loss to accept (0.01)")
    metric.add_argument("--relative-margin", metavar="P", type=share,
        help="or as a share of the baseline (5%% at an FPR)")  # fmt: skip
    metric.add_argument("--fpr", metavar="P", type=share, help="the TPR at this FPR")
    parsing.add_partial(metric)
    parsing.add_design(found)
    parsing.add_intervals(
        found,
        "mover (default) or delong for the AUC; bootstrap (else the default), bca or percentile",
    )
    parsing.add_reading(found)
    parsing.add_output(found, "json", "markdown")
    return found


def run(options: Options) -> int:
    wanted = {name: f"--{name}" for name in ("truth", "baseline", "candidate")}
    parsing.require(options, _EXAMPLE, source="a FILE", **wanted)
    from rocwise.cli.progress import Progress
    from rocwise.study.gate import gate
    from rocwise.study.verdict import verdict_document, verdict_record

    form, lower = options.pop("form", None), tuple(options.pop("lower", ()))
    with Progress(options["lang"]) as progress:
        found = gate(**options, lower=lower, progress=progress)
    if form == "json":
        streams.send_json(verdict_record(found))
    else:
        streams.present(verdict_document(found, options["lang"]), form)
    return EXIT_CODES[found.verdict]
