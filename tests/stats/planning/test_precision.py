import json
import math
import shlex

import numpy as np
import pytest
from scipy import stats

import rocwise as rw
from rocwise.cli import main


def mean_width(total, rate, share=1.0):
    """Of Wilson's interval, over every possible study."""
    z, mean = stats.norm.ppf(0.975), stats.binom.pmf(0, total, share)
    for n in range(1, total + 1) if share < 1 else [total]:
        hits = np.arange(n + 1)
        widths = 2 * z * np.sqrt(hits * (n - hits) / n + z * z / 4) / (n + z * z)
        mean += stats.binom.pmf(n, total, share) * stats.binom.pmf(hits, n, rate) @ widths
    return mean


def test_buderer_s_number_is_the_formula_s():
    plan = rw.rate_sample_size(sensitivity=0.9, specificity=0.7, width=0.1, prevalence=0.2)
    assert plan.n_total == plan.buderer_total == math.ceil(1.959964**2 * 0.09 / 0.05**2 / 0.2)
    plan = rw.rate_sample_size(sensitivity=0.9, specificity=0.7, width=0.1, prevalence=0.6)
    assert plan.n_total == math.ceil(1.959964**2 * 0.21 / 0.05**2 / 0.4)
    plan = rw.rate_sample_size(tpr=0.9, fpr=0.3, width=0.1)
    assert (plan.n_positive, plan.n_negative, plan.n_total) == (139, 323, 462)


@pytest.mark.parametrize("prevalence", [None, 0.3])
@pytest.mark.parametrize(("rate", "width"), [(0.6, 0.3), (0.9, 0.2), (0.95, 0.1), (0.995, 0.1)])
def test_the_promised_width_is_met(rate, width, prevalence):
    plan = rw.rate_sample_size(specificity=rate, width=width, prevalence=prevalence)
    share = 1 - (prevalence or 0)
    assert plan.specificity_width == pytest.approx(mean_width(plan.n_total, rate, share))
    if plan.n_total == plan.buderer_total:
        assert plan.specificity_width <= 1.01 * width
    else:
        assert plan.specificity_width <= width < mean_width(plan.n_total - 1, rate, share)


def test_the_width_is_that_of_the_interval_that_is_reported():
    plan = rw.rate_sample_size(sensitivity=0.95, width=0.2)
    m, mean = plan.n_positive, 0
    for hits in range(m + 1):
        found = rw.roc([1] * m + [0], [1] * hits + [0] * (m + 1 - hits)).at(1).sensitivity
        mean += stats.binom.pmf(hits, m, 0.95) * (found.high - found.low)
    assert plan.sensitivity_width == pytest.approx(mean)
    assert (
        mean <= 0.2 < rw.rate_sample_size(tpr=0.95, width=0.2, method="buderer").sensitivity_width
    )


def test_a_large_plan_is_as_exact():
    plan = rw.rate_sample_size(sensitivity=0.8, width=0.005)
    assert plan.sensitivity_width == pytest.approx(mean_width(plan.n_total, 0.8), rel=1e-9)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"power": 0.9, "null_auc": 0.7, "alternative": "one-sided"},
        {"baseline_auc": 0.75, "correlation": 0.5},
        {"baseline_auc": 0.8, "correlation": 0.6, "margin": 0.15, "method": "binormal"},
    ],
)
def test_the_detectable_auc_needs_just_those_cases(options):
    auc = rw.detectable_auc(60, 150, **options)
    assert rw.sample_size(auc, negatives_per_positive=2.5, **options).exact_positive == (
        pytest.approx(60)
    )


@pytest.fixture
def run(capsys):
    def run(line):
        code = main(["sample-size", *shlex.split(line)])
        out, err = capsys.readouterr()
        return " ".join((err if code else out).split())

    return run


def test_the_protocol_says_what_was_planned(run):
    text = run("--sensitivity 95% --width 10% --prevalence 20% --methods")
    assert "a sensitivity of 95% with a 95% confidence interval of width 10% (± 5%)" in text
    assert "requires 365 cases at a prevalence of 20%. This is raised to 401," in text
    assert "raised" not in run("--sensitivity 80% --width 10%")
    assert "401 例" in run("--sensitivity 95% --width 10% --prevalence 20% --methods --lang ja")
    found = json.loads(run("--positives 20 --negatives 39 --power 0.9 --json"))
    assert (found["solved_for"], round(found["auc"], 4)) == ("auc", 0.746)
    assert "90% power to distinguish an AUC of 0.746 from 0.5" in found["protocol"]
    assert "the power is 90.9%" in run("--positives 20 --negatives 39 --auc 0.75")
    assert run("--auc 0.8 --prevalence 20%") == run("--auc 0.8 --ratio 4")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--sensitivity 0.9", "This needs --width"),
        ("--sensitivity 90 --width 0.1", "--sensitivity is 90.0"),
        ("--sensitivity 0.9 --width 0.1 --power 0.9", "--power cannot go with --sensitivity"),
        ("--specificity 0.9 --width 1e-9", "more than 1,000,000,000 cases"),
        ("--positives 30", "This needs --negatives"),
        ("--positives 30 --negatives 9 --width 0.1", "--width cannot go with --positives"),
        ("--positives 30 --negatives 9 --auc 0.8 --power 0.8", "--power cannot go with --auc and"),
        ("--positives 2 --negatives 2 --null-auc 0.9", "No AUC reaches a power of 0.8"),
    ],
)
def test_a_plan_that_cannot_be_made_says_why(run, line, cause):
    assert cause in run(line)
