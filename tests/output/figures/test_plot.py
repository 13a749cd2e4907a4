"""What each figure draws, read back from its artists and checked by counting."""

from types import SimpleNamespace

import numpy as np
import pytest
from matplotlib import pyplot
from scipy.spatial import KDTree
from scipy.special import ndtri

import rocwise as rw
from rocwise import plot

RNG = np.random.default_rng(0)
Y = np.arange(200) % 4 == 0
SCORE = np.round(1 / (1 + np.exp(-(RNG.normal(size=200) + 2 * Y - 2))), 2)
CURVE = rw.roc(Y, SCORE)
OTHER = rw.roc(Y, RNG.random(200))


def series(ax):
    return [line for line in ax.lines if (line.get_gid() or "").startswith("series")]


def legend(ax):
    return "\n".join(text.get_text() for text in ax.get_legend().get_texts())


def notes(ax):
    return [text.get_text() for text in ax.texts]


def marked(ax):
    return [tuple(line.get_xydata()[0]) for line in ax.lines if len(line.get_xydata()) == 1]


def test_the_curve_is_drawn_on_the_given_axes_with_its_interval():
    _, ax = pyplot.subplots()
    assert CURVE.plot(ax=ax) is ax
    x, y = series(ax)[0].get_data()
    assert (x.tolist(), y.tolist()) == (CURVE.fpr.tolist(), CURVE.tpr.tolist())
    auc = CURVE.auc_ci()
    assert legend(ax) == f"AUC {auc.value:.3f} (95% CI {auc.low:.3f} to {auc.high:.3f})"
    assert len(pyplot.get_fignums()) == 1


def test_weights_of_no_stated_kind_get_an_auc_without_an_interval():
    curve = rw.roc(Y, SCORE, sample_weight=RNG.random(200))
    assert legend(curve.plot()) == f"AUC {curve.auc:.3f}"


def test_a_cutoff_from_other_data_is_marked_where_it_falls_on_this_curve():
    ax = CURVE.plot(cutoff=OTHER.at(0.3))
    assert marked(ax) == [pytest.approx(((SCORE[~Y] >= 0.3).mean(), (SCORE[Y] >= 0.3).mean()))]
    assert "Cut-off ≥ 0.3\n" in legend(ax)


def test_a_chosen_cutoff_is_printed_short_and_gives_the_same_counts():
    best = OTHER.best()
    printed = legend(OTHER.plot(cutoff=best)).split("≥ ")[1].split()[0]
    assert len(printed) < 9 < len(str(best.threshold))
    again = OTHER.at(float(printed))
    assert (again.tp, again.fp) == (best.tp, best.fp)


def _polygon_area(collection):
    x, y = collection.get_paths()[0].vertices.T
    return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2


@pytest.mark.parametrize(("axis", "span"), [("fpr", (0.013, 0.21)), ("tpr", (0.81, 1))])
def test_the_shading_is_the_partial_area(axis, span):
    ax = CURVE.plot(**{f"partial_{axis}": span})
    assert _polygon_area(ax.collections[0]) == pytest.approx(CURVE.partial_auc(**{axis: span}))


def test_the_shading_is_the_band_at_the_given_level():
    ax = CURVE.plot(band=True, confidence_level=0.8)
    assert _polygon_area(ax.collections[0]) == pytest.approx(CURVE.band(0.8).area, abs=0.002)
    assert "80% simultaneous band" in legend(ax)


def test_curves_differ_in_grey_also_when_added_one_by_one():
    ax = plot.roc({"a": CURVE, "b": OTHER})
    CURVE.plot(ax, name="c", line={"c": "red"})
    dashes = {str(line._unscaled_dash_pattern) for line in series(ax)}
    assert (len(dashes), len(ax.lines), series(ax)[2].get_color()) == (3, 4, "red")
    assert len(ax.get_legend().get_texts()) == 3


@pytest.mark.parametrize("view", ["linear", "log", "det"])
def test_a_long_tied_curve_is_drawn_within_a_pixel(view):
    rng = np.random.default_rng(1)
    y = rng.random(100_000) < 0.3
    scores = rng.normal(size=len(y)) + 2 * y
    scores[np.abs(scores - 1.5) < 0.7] = 1.5
    curve = rw.roc(y, scores)
    ax = plot.det(curve) if view == "det" else curve.plot(log_fpr=view == "log")
    ax.figure.set_dpi(600)
    # Every point, and many along the tie, which is straight only on linear axes.
    tie = np.diff(curve.fpr).argmax()
    along = np.r_[np.arange(0, len(curve.fpr), 3), np.linspace(tie, tie + 1, 500)]
    x, y = (np.interp(along, np.arange(len(r)), r) for r in (curve.fpr, curve.tpr))
    true = ax.transData.transform(np.c_[x, 1 - y if view == "det" else y])
    drawn = ax.transData.transform(series(ax)[0].get_xydata())
    drawn = drawn[(np.abs(drawn) < 6000).all(axis=1)]
    length = np.r_[0, np.hypot(*np.diff(drawn, axis=0).T).cumsum()]
    ink = np.transpose([np.interp(np.arange(0, length[-1], 0.1), length, d) for d in drawn.T])
    inside = ((true >= ax.bbox.min) & (true <= ax.bbox.max)).all(axis=1)
    assert len(drawn) < len(curve.fpr) / 4
    assert inside.sum() > 5000
    assert KDTree(ink).query(true[inside])[0].max() < 1


def test_det_axes_are_probits():
    ax = plot.det(CURVE)
    x = ax.transData.transform([(rate, 0.2) for rate in (0.02, 0.1, 0.4)])[:, 0]
    z = ndtri([0.02, 0.1, 0.4])
    assert (x[1] - x[0]) / (x[2] - x[0]) == pytest.approx((z[1] - z[0]) / (z[2] - z[0]))


def test_the_steps_of_precision_enclose_the_average_precision():
    ax = plot.precision_recall(CURVE)
    x, y = series(ax)[0].get_path().vertices.T
    assert np.trapezoid(y, x) == pytest.approx(CURVE.average_precision)
    assert "prevalence 25.0%" in legend(ax)


@pytest.mark.parametrize("direction", ["higher", "lower"])
def test_the_rates_hold_between_the_scores(direction):
    ax = plot.rates(rw.roc(Y, SCORE, direction=direction))
    thresholds = np.arange(0.015, 0.85, 0.01)
    called = thresholds[:, None] <= SCORE if direction == "higher" else thresholds[:, None] >= SCORE
    for line, rows in zip(series(ax), (Y, ~Y), strict=True):
        x, y = line.get_path().vertices[:: -1 if direction == "higher" else 1].T
        assert np.interp(thresholds, x, y) == pytest.approx(called[:, rows].mean(axis=1))


@pytest.mark.parametrize(("direction", "line"), [("higher", 1.5), ("lower", 2.5)])
def test_the_histogram_puts_each_count_in_its_quarter(direction, line):
    curve = rw.roc([1, 1, 1, 1, 0, 0], [1, 2, 3, 3, 1, 1], direction=direction)
    ax = plot.histogram(curve, cutoff=2)
    assert [bar.get_height() for bar in ax.patches] == [25, 25, 50, -100, 0, 0]
    assert ax.lines[-1].get_xdata()[0] == line
    corners = {note.xy: note.get_text() for note in ax.texts}
    top = ("FN 1", "TP 3") if direction == "higher" else ("TP 2", "FN 2")
    assert (corners[0, 1], corners[1, 1]) == top


def test_the_confusion_matrix_has_actual_rows_and_true_positives_at_the_top_left():
    point = rw.roc([1] * 4 + [0] * 6, [9, 8, 7, 1, 9, 9, 1, 1, 1, 1]).at(5)
    ax = plot.confusion(point, classes=("ill", "well"))
    assert notes(ax)[1::3] == ["3", "1", "2", "4"]
    assert [note.xy for note in ax.texts[1::3]] == [(0.5, 0.5), (1.5, 0.5), (0.5, 1.5), (1.5, 1.5)]
    assert ax.yaxis_inverted()
    assert [label.get_text() for label in ax.get_yticklabels()] == ["ill", "well"]


def test_the_decision_curve_is_the_net_benefit():
    ax = plot.decision_curve(CURVE, thresholds=[0.5, 0.2])
    benefit = [(t <= SCORE) @ np.where(Y, 1, -t / (1 - t)) / 200 for t in (0.2, 0.5)]
    assert series(ax)[0].get_ydata() == pytest.approx(benefit)


def test_calibrated_scores_lie_on_the_diagonal():
    ax = plot.calibration(rw.roc([1, 0, 0, 0, 1, 1, 1, 0], [0.25] * 4 + [0.75] * 4))
    assert ax.collections[0].get_offsets().tolist() == [[0.25, 0.25], [0.75, 0.75]]
    assert "Brier score 0.188" in legend(ax)


def test_a_forest_plot_keeps_a_group_that_has_no_auc():
    table = rw.roc_auc_by(Y, SCORE, by=np.where(np.arange(200) % 8 == 1, "none", "some"))
    ax = plot.forest(table, overall=CURVE)
    assert [label.get_text() for label in ax.get_yticklabels()] == ["none", "some", "Overall"]
    assert notes(ax)[:2] == ["AUC (95% CI)", "–"]
    assert ax.collections[0].get_segments()[1][:, 0].tolist() == [table.low[1], table.high[1]]


def test_thousands_of_groups_stay_on_one_square_plot():
    y = np.arange(30_000) % 2
    ax = plot.forest(rw.roc_auc_by(y, RNG.random(len(y)), by=np.arange(len(y)) // 10))
    assert ax.figure.get_size_inches().max() < 4.5
    assert ax.get_ylabel().startswith("3,000 in order of AUC")


def test_folds_are_drawn_under_their_mean():
    result = rw.roc_auc_cv(Y, SCORE, folds=np.arange(200) % 3)
    ax = plot.roc(result)
    x, y = series(ax)[0].get_data()
    assert np.trapezoid(y, x) == pytest.approx(result.auc)
    assert len(ax.lines) == 5


def test_a_result_with_a_thinned_curve_quotes_its_own_exact_auc():
    exact = SimpleNamespace(thinned=OTHER, auc=CURVE.auc, auc_ci=CURVE.auc_ci, best=OTHER.best)
    assert legend(plot.roc(exact)) == legend(CURVE.plot())
    with pytest.raises(rw.InputError, match="whole curve"):
        plot.roc(exact, band=True)
    with pytest.raises(rw.InputError, match="only"):
        plot.roc(exact, cutoff=0.5)


ODD_SCORES = {
    "constant": [1.0] * 4,
    "infinite": [np.inf, -np.inf, 1.0, np.inf],
    "huge": [2**63 - 1, 2**63 - 9, 2**63 - 2, 2**63 - 3],
}


@pytest.mark.parametrize("scores", ODD_SCORES.values(), ids=ODD_SCORES)
@pytest.mark.parametrize("draw", [plot.histogram, plot.rates, plot.det, plot.dots])
def test_odd_scores_give_finite_axes(draw, scores):
    ax = draw(rw.roc([1, 0, 1, 0], scores), cutoff="youden")
    for low, high in (ax.get_xlim(), ax.get_ylim()):
        assert -np.inf < low < high < np.inf


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: plot.roc([0, 1]), "curves is a list"),
        (lambda: plot.roc({}), "curves is empty"),
        (lambda: plot.roc({"a": 0.7}), "holds a float"),
        (lambda: plot.roc({"a": CURVE}, cutoff={"b": 1}), "cutoff names 'b'"),
        (lambda: plot.roc(CURVE, "a"), "ax is a str"),
        (lambda: plot.roc(CURVE, lang="fr"), "lang is 'fr'"),
        (lambda: plot.roc(CURVE, legend="top"), "legend is 'top'"),
        (lambda: plot.roc(CURVE, color="red"), "line="),
        (lambda: plot.histogram({"a": CURVE}), "one curve"),
        (lambda: plot.confusion(CURVE, classes="ab"), "two names"),
        (lambda: plot.calibration(rw.roc(Y, SCORE * 9)), "probabilities"),
        (lambda: plot.forest(CURVE.sweep()), "needs auc"),
    ],
)
def test_bad_input_is_explained_and_leaves_no_figure_open(call, message):
    with pytest.raises(rw.InputError, match=message):
        call()
    assert not pyplot.get_fignums()
