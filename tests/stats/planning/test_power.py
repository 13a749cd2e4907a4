import math
import pickle

import numpy as np
import pytest
from scipy import stats

import rocwise as rw

PAIRED = {"baseline_auc": 0.8, "correlation": 0.5}


# The numbers are from pROC 1.19.1's power.roc.test.
@pytest.mark.parametrize(
    ("options", "positives"),
    [
        ({"auc": 0.75, "power": 0.9, "negatives_per_positive": 2}, 19.1632122338708),
        (
            {"auc": 0.7, "negatives_per_positive": 0.5, "alpha": 0.01, "alternative": "one-sided"},
            57.6931419243927,
        ),
        ({"auc": 0.88, **PAIRED}, 202.384356513117),
    ],
)
def test_sample_size_is_procs(options, positives):
    plan = rw.sample_size(**options)
    negatives = positives * options.get("negatives_per_positive", 1)
    assert (plan.exact_positive, plan.exact_negative) == pytest.approx((positives, negatives), 1e-9)
    assert (plan.n_positive, plan.n_negative) == (math.ceil(positives), math.ceil(negatives))


def test_power_is_procs():
    assert rw.power(0.73, 41, 72) == pytest.approx(0.989745343551401)
    assert rw.power(0.62, 30, 45) == pytest.approx(0.43952148819867)
    assert rw.power(0.88, 100, 100, **PAIRED) == pytest.approx(0.473402374109092)


@pytest.mark.parametrize("method", ["obuchowski", "binormal"])
@pytest.mark.parametrize(
    "design",
    [
        {},
        {"null_auc": 0.9, "alternative": "one-sided"},
        PAIRED,
        {**PAIRED, "margin": 0.1},
        {"baseline_auc": 0.99, "correlation": 0.95},
        {"baseline_auc": 0.6, "correlation": -0.5},
    ],
)
def test_power_inverts_sample_size(method, design):
    plan = rw.sample_size(0.75, power=0.85, negatives_per_positive=3, method=method, **design)
    rows = (plan.exact_positive, plan.exact_negative)
    assert rw.power(0.75, *rows, method=method, **design) == pytest.approx(0.85)


def test_binormal_variance_on_the_diagonal_is_mann_and_whitneys():
    plan = rw.sample_size(0.5, width=0.1, method="binormal")
    assert plan.exact_positive == pytest.approx((2 * stats.norm.ppf(0.975) / 0.1) ** 2 * 2 / 12)


def test_binormal_plan_gives_the_paired_test_its_power():
    plan = rw.sample_size(0.88, method="binormal", negatives_per_positive=2, **PAIRED)
    rng, labels = np.random.default_rng(0), np.arange(plan.n_total) < plan.n_positive
    shifts = math.sqrt(2) * stats.norm.ppf([0.8, 0.88])
    studies = rng.multivariate_normal([0, 0], [[1, 0.5], [0.5, 1]], (600, plan.n_total))
    pvalues = [
        rw.compare(labels, {"old": old, "new": new}).pair("new", "old").pvalue
        for old, new in (studies + np.outer(labels, shifts)).transpose(0, 2, 1)
    ]
    assert np.mean(np.array(pvalues) < 0.05) == pytest.approx(0.8, abs=0.05)


def test_planned_width_is_reached():
    rng, shift = np.random.default_rng(0), math.sqrt(2) * stats.norm.ppf(0.8)
    plan = rw.sample_size(0.8, width=0.04, alpha=0.1, negatives_per_positive=4, method="binormal")
    labels = np.arange(plan.n_total) < plan.n_positive
    found = [rw.roc(labels, rng.normal(shift * labels)).auc_ci(0.9) for _ in range(20)]
    assert np.mean([one.high - one.low for one in found]) == pytest.approx(0.04, rel=0.03)


def test_plans_print_as_sentences_and_pickle():
    assert repr(rw.sample_size(0.75, power=0.9, negatives_per_positive=2)) == (
        "20 positives and 39 negatives give 90% power to tell AUC 0.75 from 0.5 "
        "(two-sided α 0.05, Obuchowski variance)"
    )
    assert "no more than 0.05 below 0.8" in repr(rw.sample_size(0.8, margin=0.05, **PAIRED))
    plan = rw.sample_size(0.8, width=0.1)
    assert "95% CI of width 0.1" in repr(plan)
    assert pickle.loads(pickle.dumps(plan)) == plan


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"auc": 75}, "auc is 75"),
        ({"auc": 1}, "auc is 1"),
        ({"auc": 0.5}, "no sample can tell"),
        ({"power": 90}, "power is 90"),
        ({"power": 0.01}, "needs no data"),
        ({"alpha": 0.95}, "alpha is 0.95"),
        ({"negatives_per_positive": 0}, "negatives_per_positive is 0"),
        ({"negatives_per_positive": math.nan}, "negatives_per_positive is nan"),
        ({"width": 0.1, "power": 0.8}, "width and power"),
        ({"width": 0.1, "alternative": "one-sided"}, "width and alternative"),
        ({"width": 0}, "width is 0"),
        ({"baseline_auc": 0.7}, "correlation is not given"),
        ({"correlation": 0.5}, "Pass baseline_auc"),
        ({"margin": 0.05}, "Pass baseline_auc"),
        ({**PAIRED, "null_auc": 0.6}, "baseline_auc and null_auc"),
        ({**PAIRED, "margin": 0.05}, "not within the margin"),
        ({"method": "hanley"}, "method is 'hanley'"),
        ({"alternative": "both"}, "alternative is 'both'"),
    ],
)
def test_bad_plans_are_refused_by_name(options, message):
    with pytest.raises(rw.InputError, match=message):
        rw.sample_size(**{"auc": 0.75, **options})
