"""Draw the gallery and each job's picture: `uv run --group test python docs/images/figures.py`."""

import contextlib
import io
import re
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
from matplotlib import pyplot
from PIL import Image

import rocwise as rw
from rocwise import plot
from rocwise.cli import main

HERE = Path(__file__).resolve().parent
CANCER = "examples/breast_cancer.csv --truth diagnosis --positive malignant"
SEPSIS = (
    "examples/sepsis_synthetic.xlsx --truth 最終診断 --positive 敗血症 --negative 非敗血症 "
    "--score PCT --score CRP --score Alb --lower Alb"
)
# The first example on each job's page makes any file that is named here.
COMMANDS = {
    "paper": SEPSIS,
    "paper.ja": f"{SEPSIS} --lang ja",
    "accuracy": f"{CANCER} --score radius --rule-out 95% --rule-in 95%",
    "panels": f"{CANCER} --score radius --score texture --score concavity --combine",
    "covariates": f"{CANCER} --score concavity --adjust radius",
    "follow-up": "examples/cohort_synthetic.csv --time months --truth outcome --positive died "
    "--competing transplant --score bnp --score age --horizon 12 --horizon 48 "
    "--plot-kind auc-by-time",
    "readers": "alone.csv --truth ill --score recall --score ai --reader reader --case case",
    "challenger": "eval.parquet --truth fraud --score champion --score challenger "
    "--cluster customer --fpr 0.1% --log-fpr",
    "groups": "traffic.csv --truth fraud --score score --by when --every 1w",
    "slices": "customers.csv --truth churned --score score --slices country --slices age "
    "--plot-kind slices",
    "averages": "clicks.csv --truth clicked --score old --score new --within user --cluster user "
    "--plot-kind within",
}


def first_example(job):
    page, names = (HERE.parent / f"jobs/{job}.md").read_text("utf-8"), {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    return names


def keep(name, drawn, shrink=1):
    picture = Image.open(drawn).convert("RGB").reduce(shrink)
    picture.quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=3).save(
        HERE / f"{name}.png", optimize=True
    )


def keep_figure(name, figure, dpi=150):
    figure.savefig(drawn := io.BytesIO(), dpi=dpi)
    keep(name, drawn)


@pyplot.rc_context({"font.size": 8.5})
def gallery():
    table = pl.read_csv("examples/breast_cancer.csv")
    malignant = table["diagnosis"] == "malignant"
    curves = {name: rw.roc(malignant, table[name]) for name in ("radius", "concavity", "texture")}
    radius, classes = curves["radius"], ("malignant", "benign")
    risk = rw.roc(malignant, 1 / (1 + np.exp(15.2 - 1.03 * table["radius"].to_numpy())))

    figure, grid = pyplot.subplots(3, 3, figsize=(11, 12), layout="constrained")
    axes = iter(grid.flat)
    plot.roc(radius, next(axes), band=True, cutoff="youden", title="roc")
    plot.histogram(
        radius, next(axes), name="radius", cutoff=15.05, classes=classes, title="histogram"
    )
    plot.rates(radius, next(axes), name="radius", cutoff=15.05, title="rates")
    plot.confusion(radius, next(axes), classes=("悪性", "良性"), lang="ja", title="confusion")
    plot.precision_recall(curves, next(axes), title="precision_recall")
    plot.det(curves, next(axes), title="det")
    plot.calibration(risk, next(axes), title="calibration")
    plot.decision_curve(risk, next(axes), title="decision_curve")
    # The forest plot's columns of text would narrow the plots above it.
    grid[2, 2].set_axis_off()
    plot.forest(curves, grid[2, 2].inset_axes((0.1, 0.3, 0.45, 0.4)), title="forest")
    return figure


@pyplot.rc_context({"font.size": 8})
def power():
    figure, ax = pyplot.subplots(figsize=(3.5, 2.8), layout="constrained")
    sizes = range(5, 101)
    for auc, colour, dash in (
        (0.85, "#0072B2", "-"),
        (0.75, "#D55E00", "--"),
        (0.65, "#009E73", ":"),
    ):
        powers = [rw.power(auc, n, 2 * n) for n in sizes]
        ax.plot(sizes, powers, dash, color=colour, label=f"AUC {auc}")
    ax.set(xlabel="Positives, with twice as many negatives", ylabel="Power", ylim=(0, 1.02))
    ax.legend(frameon=False)
    return figure


with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
    Path("examples").symlink_to(HERE.parents[1] / "examples")
    keep_figure("figures", gallery(), dpi=110)
    keep_figure("sample-size", power())
    keep_figure("calibration", plot.calibration(first_example("calibration")["curve"]).figure)
    for job, command in COMMANDS.items():
        if not command.startswith("examples/"):
            first_example(job)
        assert main([*command.split(), "--plot", "drawn.png"]) == 0
        keep(job, "drawn.png", shrink=4)
