"""`rocwise gate`: pass or fail a candidate model in a pipeline."""

from rocwise.cli import streams
from rocwise.cli.parsing import FILE, Command, Options, forms, require
from rocwise.message import Message
from rocwise.study.gating.options import GATE_OPTIONS

EXIT_CODES = {"pass": 0, "regression": 1, "inconclusive": 3}

_EXAMPLE = "rocwise gate eval.parquet --truth y --baseline old --candidate new"

COMMAND = Command(
    "rocwise gate",
    Message("usage: rocwise gate FILE --truth COL --baseline COL --candidate COL [options]"),
    Message("Compare a candidate score with a baseline on the same rows. It passes if the interval "
            "of the difference lies above minus the margin, is a regression if the interval lies "
            "below, and is otherwise inconclusive."),
    [FILE, *GATE_OPTIONS, *forms("json", "markdown")],
    [_EXAMPLE, f"{_EXAMPLE} --fpr 1%", f"{_EXAMPLE} --by site"],
    Message("exit codes: 0 pass, 1 regression, 3 inconclusive, 2 bad input or usage, 70 a fault in "
            "rocwise"),
)  # fmt: skip


def run(options: Options) -> int:
    require(options, _EXAMPLE, "source", "truth", "baseline", "candidate")
    from rocwise.cli.progress import Progress
    from rocwise.study.gate import gate
    from rocwise.study.gating.verdict import verdict_document, verdict_record

    form = options.pop("form", None)
    with Progress(options["lang"]) as progress:
        found = gate(**options, progress=progress)
    if form == "json":
        streams.send_json(verdict_record(found))
    else:
        streams.present(verdict_document(found, options["lang"]), form)
    return EXIT_CODES[found.verdict]
