"""From a file to the answer, as a whole process

rocwise prints the AUC, its interval and a cut-off. The pandas and scikit-learn script parses the
same two columns and prints only the AUC. Both start a fresh interpreter with bytecode compiled.
"""

import gzip
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.data import generator, labelled_scores
from benchmarks.harness import Case, with_bytecode

_EXAMPLE = Path(__file__).parents[2] / "examples" / "breast_cancer.csv"
_EXAMPLE_ROWS = 569
_LONGEST_SHEET = 1_000_000
ROWS = (_EXAMPLE_ROWS, 1_000_000, 5_000_000, 10_000_000)
IN_PROCESS = False

_SCRIPT = """
import sys
import pandas as pd
from sklearn.metrics import roc_auc_score

path, truth, score = sys.argv[1:]
columns = [truth, score]
table = {reading}
print(roc_auc_score(table[truth] == {positive!r}, table[score]))
"""
_CSV = "pd.read_csv(path, usecols=columns)"
_PARQUET = "pd.read_parquet(path, columns=columns)"
_EUROPEAN = "pd.read_csv(path, usecols=columns, sep=';', decimal=',')"
_ARROW = "pd.read_feather(path, columns=columns)"
_JSON_LINES = "pd.read_json(path, lines=True, engine='pyarrow')"
# pandas' own default, openpyxl, is many times slower.
_EXCEL = "__import__('fastexcel').read_excel(path).load_sheet(0, use_columns=columns).to_pandas()"


def cases(rows):
    if rows == _EXAMPLE_ROWS:
        yield _case("the example", _EXAMPLE, "diagnosis", "radius", "malignant", _CSV, 2)
        return
    table = _table(rows)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "scores.parquet")
        table.write_parquet(path)
        yield _case("Parquet, 0/1 labels", path, "label", "score", 1, _PARQUET, 3)
        yield _case("Parquet, text labels", path, "outcome", "score", "fraud", _PARQUET, 3)
        path = Path(folder, "scores.csv")
        table.write_csv(path)
        yield _case("CSV, 0/1 labels", path, "label", "score", 1, _CSV, 3)
        yield _case("CSV, text labels", path, "outcome", "score", "fraud", _CSV, 3)
        gaps = table.with_columns(score=pl.when(pl.col("id") % 100 != 99).then("score"))
        gaps.write_csv(path, null_value="NA")
        yield _case("CSV with NA", path, "label", "score", 1, _CSV + ".dropna()", 2)
        table.write_csv(path, separator=";", decimal_comma=True)
        yield _case("CSV with decimal commas", path, "label", "score", 1, _EUROPEAN, 2)
        path = Path(folder, "scores.csv.gz")
        path.write_bytes(gzip.compress(table.write_csv().encode(), compresslevel=1))
        yield _case("gzipped CSV", path, "label", "score", 1, _CSV, 2)
        table.write_ipc(path := Path(folder, "scores.arrow"))
        yield _case("Arrow", path, "label", "score", 1, _ARROW, 2)
        table.write_ndjson(path := Path(folder, "scores.jsonl"))
        yield _case("JSON Lines", path, "label", "score", 1, _JSON_LINES, 2)
        if rows <= _LONGEST_SHEET:
            table.write_excel(path := Path(folder, "scores.xlsx"))
            yield _case("Excel", path, "label", "score", 1, _EXCEL, 2)


def _table(rows):
    labels, scores = labelled_scores(rows, prevalence=0.3)
    amounts = generator(1).lognormal(3, size=rows).round(2)
    table = pl.DataFrame({"id": np.arange(rows), "label": labels, "score": scores})
    outcome = pl.col("label").replace_strict({0: "genuine", 1: "fraud"})
    return table.with_columns(amount=amounts, outcome=outcome)


def _case(name, path, truth, score, positive, reading, target):
    def ours():
        options = ["--truth", truth, "--score", score, "--positive", str(positive), "--json"]
        output = _python("from rocwise.cli import main; raise SystemExit(main())", path, *options)
        return json.loads(output)["scores"][0]["auc"]["value"]

    def peer():
        script = _SCRIPT.format(reading=reading, positive=positive)
        return float(_python(script, path, truth, score))

    return Case(name, ours, {"pandas and scikit-learn": peer}, target)


def _python(script, *arguments):
    return subprocess.check_output([sys.executable, "-c", script, *arguments], env=with_bytecode())
