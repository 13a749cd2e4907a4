"""A ROC figure, from labels and scores to PNG bytes

Both draw 3.5 inches square at the same resolution. Ours also computes and prints the interval.
The empty Axes show what Matplotlib and the PNG encoder take whatever is drawn.
"""

import io

from matplotlib import pyplot
from sklearn.metrics import RocCurveDisplay

import rocwise as rw
from benchmarks.data import labelled_scores
from benchmarks.harness import Case

ROWS = (100, 10_000, 1_000_000, 5_000_000)


def cases(rows):
    pyplot.switch_backend("agg")
    labels, scores = labelled_scores(rows)
    for dpi in (300, 600):
        yield _case(labels, scores, dpi)


def _case(labels, scores, dpi):
    def ours():
        curve = rw.roc(labels, scores)
        _save(curve.plot().figure, dpi)
        return curve.auc

    def scikit_learn():
        figure, ax = pyplot.subplots(figsize=(3.5, 3.5))
        shown = RocCurveDisplay.from_predictions(labels, scores, ax=ax, plot_chance_level=True)
        _save(figure, dpi)
        return shown.roc_auc

    def empty():
        _save(pyplot.subplots(figsize=(3.5, 3.5))[0], dpi)

    peers, floor = {"scikit-learn": scikit_learn}, {"empty Axes": empty}
    return Case(f"{dpi} dpi", ours, peers, yardsticks=floor)


def _save(figure, dpi):
    figure.savefig(io.BytesIO(), format="png", dpi=dpi)
    pyplot.close(figure)
