"""Laws that every verb obeys, under each study design."""

import math
import pickle
from decimal import Decimal

import numpy as np
import pytest

import rocwise as rw

ROWS = 100
RNG = np.random.default_rng(3)
# Fifty rows a class, so that round targets fall exactly on the curve's corners.
LABELS = RNG.permutation(ROWS) % 2
SCORES = RNG.normal(size=ROWS) + LABELS
TIED, OTHER = SCORES.round(1), (SCORES + RNG.normal(size=ROWS)).round()
GROUPS, COUNTS = RNG.integers(0, 2, ROWS), RNG.integers(0, 4, ROWS)
DESIGNS = {
    "rows": {},
    "frequency": {"sample_weight": COUNTS, "weight_kind": "frequency"},
    "sampling": {"sample_weight": RNG.uniform(1, 3, ROWS), "weight_kind": "sampling"},
    "clusters": {"cluster": RNG.integers(0, 40, ROWS)},
}
FEW = rw.Bootstrap(40)
MEASURES = (
    "sensitivity", "specificity", "ppv", "npv", "accuracy", "lr_positive", "lr_negative",
    "odds_ratio",
)  # fmt: skip


def interval(found):
    return [found.value, found.low, found.high, found.se]


def measures(point):
    found = [number for name in MEASURES for number in interval(getattr(point, name))]
    return found + ([point.corrected.youden] if point.corrected else [])


def every_verb(y, score, other, groups, **options):
    """Every result that does not depend on the scores' own values or on the weights' scale."""
    curve, scores = rw.roc(y, score, **options), {"a": score, "b": other}
    rates = [0.04, 0.1, 0.2, 0.3, 0.58, 0.7]
    by_group = rw.roc_auc_by(y, score, by=groups, **options)
    classes, matrix = np.where(y, 2, groups), np.column_stack([other, other, score])

    def pair(**how):
        return interval(rw.compare(y, scores, **how, **options).pair("a", "b"))

    def separate(**how):
        curves = {"a": curve, "b": rw.roc(y, other, **options)}
        return interval(rw.compare_independent(curves, **how).pair("a", "b"))

    return {
        "summaries": [curve.average_precision, curve.ks, curve.equal_error_rate],
        "views": [*curve.hull().tpr, *curve.gain().lift, *curve.precision_recall().precision],
        "auc_ci": interval(curve.auc_ci()),
        "bootstrap": interval(curve.auc_ci(method=FEW)),
        "function": interval(curve.bootstrap(lambda drawn: drawn.ks, method=FEW)),
        "precision": interval(curve.average_precision_ci()),
        "partial": [interval(curve.partial_auc_ci(fpr=(0.02, rate))) for rate in rates],
        "band": curve.band().at(rates),
        "pointwise": list(curve.pointwise(rates).to_dict().values()),
        "smooth": curve.smooth().auc,
        "best": measures(curve.best().resampled(40)),
        "target": measures(curve.at(specificity=0.9).resampled(40)),
        "guarantee": measures(curve.guarantee(sensitivity=0.7)),
        "resampled target": [
            interval(curve.bootstrap(name, method=FEW, **{held: rate}))
            for name, held in (("sensitivity", "specificity"), ("specificity", "sensitivity"))
            for rate in (0.6, 0.8, 0.9)
        ],
        "paired": pair(),
        "paired bootstrap": pair(method=FEW),
        "paired precision": pair(method=FEW, statistic="average_precision"),
        "independent": separate() + separate(method=FEW),
        "groups": [by_group.auc, by_group.low, by_group.high],
        "folds": interval(rw.roc_auc_cv(y, score, folds=groups, **options).auc_ci()),
        "classes": interval(rw.roc_auc_multiclass(classes, matrix, **options).auc_ci()),
    }


def assert_same(found, expected):
    for verb, numbers in expected.items():
        np.testing.assert_allclose(found[verb], numbers, rtol=1e-9, atol=1e-12, err_msg=verb)


@pytest.mark.parametrize("score", [SCORES, TIED], ids=["distinct", "tied"])
@pytest.mark.parametrize("design", DESIGNS)
def test_neither_the_order_of_rows_nor_the_direction_matters(design, score):
    options, order = DESIGNS[design], np.random.default_rng(0).permutation(ROWS)
    shuffled = {key: v if isinstance(v, str) else v[order] for key, v in options.items()}
    columns = (LABELS[order], -score[order], -OTHER[order], GROUPS[order])
    assert_same(
        every_verb(*columns, direction="lower", **shuffled),
        every_verb(LABELS, score, OTHER, GROUPS, **options),
    )


@pytest.mark.parametrize("counts", [COUNTS, COUNTS * 9], ids=["small", "large"])
def test_frequency_weights_are_repeated_rows(counts):
    columns = (LABELS, TIED, OTHER, GROUPS)
    assert_same(
        every_verb(*columns, sample_weight=counts, weight_kind="frequency"),
        every_verb(*(column.repeat(counts) for column in columns)),
    )


@pytest.mark.parametrize("scale", [0.1, 0.7, 1e-9 / 3])
def test_the_scale_of_sampling_weights_does_not_matter(scale):
    found, expected = (
        every_verb(
            LABELS, SCORES, OTHER, GROUPS, sample_weight=np.full(ROWS, w), weight_kind="sampling"
        )
        for w in (scale, 1)
    )
    assert_same(found, expected)


def test_the_order_of_scores_does_not_change_their_resamples():
    one, other = (
        rw.compare(LABELS, scores, method=FEW).pair("a", "b")
        for scores in ({"a": TIED, "b": OTHER}, {"b": OTHER, "a": TIED})
    )
    assert interval(one) == pytest.approx(interval(other))


def test_the_height_at_a_corner_is_that_of_the_cut_off_there():
    curve, rates = rw.roc(LABELS, SCORES), np.arange(51) / 50
    assert curve.pointwise(rates).tpr == pytest.approx([curve.at(fpr=rate).tpr for rate in rates])


@pytest.mark.parametrize("prevalence", [None, 0.1])
@pytest.mark.parametrize("score", [LABELS, 1 - LABELS, SCORES, SCORES * 0])
def test_a_measure_is_nan_only_with_a_reason(score, prevalence):
    curve = rw.roc(LABELS, score)
    for target in ({"sensitivity": 1}, {"specificity": 1}, {"threshold": 1}):
        point = curve.at(**target, prevalence=prevalence)
        for found in (getattr(point, name) for name in MEASURES):
            assert any(map(math.isnan, interval(found))) == (found.reason is not None)
        assert "None" not in str(point.stability or "")


TYPED_SCORES = {
    "float32": np.float32([0.05, 0.07, 0.1, 0.7]),
    "float16": np.float16([0.05, 0.07, 0.1, 0.7]),
    "decimal": [Decimal(text) for text in ("0.05", "0.07", "0.10", "0.70")],
    "huge": [10**40 + step for step in range(4)],
    "extended": np.longdouble([1, 2, 3, 4]) / 8,
}


@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize("kind", TYPED_SCORES)
def test_a_cut_off_survives_typing_pickling_and_export(kind, direction):
    scores = TYPED_SCORES[kind]
    curve = pickle.loads(pickle.dumps(rw.roc([0, 1, 0, 1], scores, direction=direction)))
    for calls, threshold in enumerate(curve.thresholds, 1):
        text = curve.at(threshold).condition.split()[-1]
        typed = curve.at(int(text) if text.isdigit() else float(text))
        assert typed.tp + typed.fp == typed.predict(scores).sum() == calls
    for table in (curve.sweep(), curve.hull()):
        assert table.to_polars()["threshold"].to_list() == table.threshold.tolist()


@pytest.mark.parametrize(
    "call",
    [
        lambda curve: curve.sweep(inclusive="no"),
        lambda curve: curve.partial_auc(fpr=(0, 0.2), standardize="no"),
        lambda curve: curve.bootstrap(stratified="no"),
    ],
)
def test_text_is_no_flag(call):
    with pytest.raises(rw.InputError, match=r"is 'no'\. Use True or False"):
        call(rw.roc(LABELS, SCORES))


@pytest.mark.parametrize("span", [(0, 1e-200), (1 - 1e-16, 1)])
def test_a_range_that_rounding_would_swallow_is_empty(span):
    with pytest.raises(rw.InputError, match="an empty range"):
        rw.roc(LABELS, SCORES).partial_auc_ci(span, standardize=True)


@pytest.mark.parametrize("design", DESIGNS)
def test_a_folds_curve_is_that_of_its_rows(design):
    options, scores = DESIGNS[design], TIED.copy()
    found = rw.roc_auc_cv(LABELS, scores, folds=GROUPS, **options)
    scores[:] = 0
    for fold, curve in found.curves.items():
        rows = fold == GROUPS
        own = {key: v if isinstance(v, str) else v[rows] for key, v in options.items()}
        expected = rw.roc(LABELS[rows], TIED[rows], **own)
        assert repr(curve) == repr(expected)
        for method in ("logit", FEW):
            assert interval(curve.auc_ci(method=method)) == pytest.approx(
                interval(expected.auc_ci(method=method))
            )


def test_many_rates_get_the_limits_that_a_few_do():
    curve, rates = rw.roc(LABELS, SCORES), np.random.default_rng(0).random(20_000).round(4)
    assert np.array_equal(np.array(curve.band().at(rates))[:, :50], curve.band().at(rates[:50]))
    assert np.array_equal(curve.pointwise(rates).low[:50], curve.pointwise(rates[:50]).low)


def test_every_touch_of_the_diagonal_ties_for_the_best_correlation():
    point = rw.roc([1, 0] * 50_000, range(100_000)).best("mcc")
    assert (point.n_ties, point.threshold, point.mcc) == (50_000, 0, 0)


def test_options_may_be_the_scalars_of_any_array_library():
    torch = pytest.importorskip("torch")
    scores = torch.tensor(SCORES, requires_grad=True)
    curve = rw.roc(LABELS, scores)
    assert curve.at(scores[3]) == curve.at(SCORES[3]) == curve.at(np.array(SCORES[3]))
    assert curve.best("fbeta", beta=np.float32(2)) == curve.best("fbeta", beta=2)
