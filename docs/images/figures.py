"""Draw figures.png, the gallery. Run it from the repository's root."""

import io
from pathlib import Path

import numpy as np
import polars as pl
from matplotlib import pyplot
from PIL import Image

import rocwise as rw
from rocwise import plot

table = pl.read_csv("examples/breast_cancer.csv")
malignant = table["diagnosis"] == "malignant"
curves = {name: rw.roc(malignant, table[name]) for name in ("radius", "concavity", "texture")}
radius, classes = curves["radius"], ("malignant", "benign")
risk = rw.roc(malignant, 1 / (1 + np.exp(15.2 - 1.03 * table["radius"].to_numpy())))

pyplot.rcParams["font.size"] = 8.5
figure, grid = pyplot.subplots(3, 3, figsize=(10.5, 10), layout="constrained")
axes = iter(grid.flat)
plot.roc(radius, next(axes), band=True, cutoff="youden", title="roc")
plot.histogram(radius, next(axes), name="radius", cutoff=15.05, classes=classes, title="histogram")
plot.rates(radius, next(axes), name="radius", cutoff=15.05, title="rates")
plot.confusion(radius, next(axes), classes=("悪性", "良性"), lang="ja", title="confusion")
plot.precision_recall(curves, next(axes), title="precision_recall")
plot.det(curves, next(axes), title="det")
plot.calibration(risk, next(axes), title="calibration")
plot.decision_curve(risk, next(axes), title="decision_curve")
# The forest plot's columns of text would narrow the plots above it.
grid[2, 2].set_axis_off()
plot.forest(curves, grid[2, 2].inset_axes((0.1, 0.3, 0.45, 0.4)), title="forest")

drawn = io.BytesIO()
figure.savefig(drawn, dpi=110)
Image.open(drawn).convert("RGB").quantize().save(Path(__file__).with_suffix(".png"), optimize=True)
