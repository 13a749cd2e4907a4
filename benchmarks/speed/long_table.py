"""A long table beside the same study as a wide one

Two models' scores are compared, by the command and by `analyze`. The wide table has half as many
rows, and its identifiers are never read. The long one may take twice as long: a ratio of 0.5x.
"""

import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

import rocwise as rw
from benchmarks.data import generator, labelled_scores
from benchmarks.harness import Case, with_bytecode
from rocwise.study.present.command import option_words

ROWS = (1_000_000,)
IN_PROCESS = False


def cases(rows):
    labels, old = labelled_scores(rows // 2, prevalence=0.3)
    new = old + generator(1).normal(size=len(old)) + labels
    numbered = pl.DataFrame({"id": np.arange(len(old)), "y": labels, "old": old, "new": new})
    named = numbered.with_columns(id=pl.format("user-{}", pl.col("id").hash(0)))
    with tempfile.TemporaryDirectory() as folder:
        for form in ("csv", "parquet"):
            for kind, wide in (("numbered", numbered), ("named", named)):
                long = wide.unpivot(index=["id", "y"], variable_name="model", value_name="p")
                shuffled = long.sample(fraction=1, shuffle=True, seed=0)
                for order, table in (("stacked", long), ("shuffled", shuffled)):
                    paths = [Path(folder, f"{shape}.{form}") for shape in ("long", "wide")]
                    for path, each in zip(paths, (table, wide), strict=True):
                        getattr(each, f"write_{form}")(path)
                    for how, run in (("command", _by_command), ("analyze", _by_analyze)):
                        ours = partial(run, paths[0], ["p"], long="model", id="id")
                        peer = {"the wide table": partial(run, paths[1], ["old", "new"])}
                        yield Case(f"{how}: {form}, {kind}, {order}", ours, peer, 0.5)


def _by_analyze(path, scores, **options):
    study = rw.analyze(path, truth="y", scores=scores, **options)
    return study["old"].auc.value, study["new"].auc.value


def _by_command(path, scores, **options):
    words = [path, "--json", *option_words(truth="y", scores=tuple(scores), **options)]
    output = subprocess.check_output([sys.executable, "-m", "rocwise", *words], env=with_bytecode())
    aucs = {score["name"]: score["auc"]["value"] for score in json.loads(output)["scores"]}
    return aucs["old"], aucs["new"]
