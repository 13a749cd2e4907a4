"""R's packages as peers: one running R process, which already holds the data when it is timed."""

import functools
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np

_SERVER = """
input <- file("stdin", "r")
while (length(line <- readLines(input, 1))) {
  cat(sprintf("%.17g", suppressWarnings(as.numeric(eval(parse(text = line))))), "\\n")
  flush(stdout())
}
"""


def r_peers(columns, **expressions):
    """Functions by name, each of which evaluates a numeric R expression over `columns`.

    A name is that of the R package. Without `Rscript` on PATH, or that package, it is left out.
    """
    if not shutil.which("Rscript"):
        return {}
    loaded = []

    def peer(expression):
        if not loaded:
            loaded.append(_load(columns))
        return _evaluate(f"with({loaded[0]}, {expression})")

    return {
        package: functools.partial(peer, expression)
        for package, expression in expressions.items()
        if _evaluate(f'suppressMessages(requireNamespace("{package}", quietly = TRUE))')[0]
    }


def _load(columns):
    _evaluate("{ rows <- list(); 0 }")
    with tempfile.TemporaryDirectory() as folder:
        for name, values in columns.items():
            path = Path(folder, name)
            np.asarray(values, np.float64).tofile(path)
            _evaluate(f'{{ rows${name} <- readBin("{path.as_posix()}", 0, {len(values)}); 0 }}')
    return "rows"


def _evaluate(expression):
    process = _process()
    print(expression, file=process.stdin, flush=True)
    answer = process.stdout.readline()
    if not answer:
        raise RuntimeError(f"R stopped at: {expression}")
    return [float(word) for word in answer.split()]


@functools.cache
def _process():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen(["Rscript", "-e", _SERVER.strip()], text=True, **pipes)
