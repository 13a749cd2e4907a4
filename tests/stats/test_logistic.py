"""The one logistic fit, against statsmodels, a linear program and a general optimizer."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.optimize import linprog, minimize
from scipy.special import expit, log_expit

from rocwise.stats import logistic


def is_separated(x, y):
    """Whether some direction helps a row and hurts none (Konis's linear program)."""
    signed = (x * np.where(y, 1, -1)).T
    return -linprog(-signed.sum(axis=0), -signed, np.zeros(len(y)), bounds=(-1, 1)).fun > 1e-7


def test_each_weighting_gets_the_fit_of_statsmodels():
    rng = np.random.default_rng(0)
    columns = rng.normal(size=(3, 150)) * [[1], [1e6], [1e-6]] + [[0], [1e8], [0]]
    y, weights = rng.random(150) < expit(columns[0]), rng.poisson(1, (4, 150)).astype(float)
    x, _, back = logistic.basis_of(columns)
    found = logistic.fit(x, weights * y, weights)
    plain = sm.add_constant(((columns - [[0], [1e8], [0]]) / [[1], [1e6], [1e-6]]).T)
    for coefficients, height, own in zip(*found[:2], weights, strict=True):
        theirs = sm.GLM(y, plain, sm.families.Binomial(), freq_weights=own).fit(tol=1e-13)
        assert (back @ coefficients)[1:] * [1, 1e6, 1e-6] == pytest.approx(theirs.params[1:], 1e-8)
        assert height == pytest.approx(theirs.llf, 1e-10)


def test_separation_is_what_a_linear_program_finds():
    rng, verdicts = np.random.default_rng(1), []
    for trial in range(120):
        columns = rng.normal(size=(3, 20)) if trial % 2 else 1.0 * (rng.random((3, 20)) < 0.4)
        y = rng.random(20) < expit(2 * columns[0] - 0.5)
        x = logistic.basis_of(columns).x
        verdicts.append(is_separated(x, y))
        assert logistic.fit(x, 1.0 * y[None], np.ones((1, 20))).is_separated[0] == verdicts[-1]
    assert 20 < sum(verdicts) < 100


def test_one_far_row_on_its_own_side_is_no_separation():
    rng = np.random.default_rng(2)
    load = np.append(rng.normal(size=99), 1e6)
    y = rng.random(100) < expit(load)
    x, _, back = logistic.basis_of(load[None])
    found = logistic.fit(x, 1.0 * y[None], np.ones((1, 100)))
    without = sm.Logit(y[:-1], sm.add_constant(load[:-1])).fit(disp=0)
    assert not found.is_separated[0]
    assert back @ found.coefficients[0] == pytest.approx(without.params, 1e-5)


def test_firth_s_fit_maximizes_the_penalized_likelihood():
    columns = np.random.default_rng(3).normal(size=(2, 25))
    y, x = columns.sum(axis=0) > 0, np.vstack([np.ones(25), columns])

    def loss(beta):
        risk = expit(beta @ x)
        penalty = np.linalg.slogdet(x * risk * (1 - risk) @ x.T)[1] / 2
        return -log_expit(np.where(y, 1, -1) * (beta @ x)).sum() - penalty

    found = logistic.fit(x, 1.0 * y[None], np.ones((1, 25)))
    assert found.coefficients[0] == pytest.approx(minimize(loss, np.zeros(3)).x, abs=2e-4)


def test_a_column_is_kept_unless_earlier_ones_make_it():
    a, b = np.eye(6)[0], np.arange(6.0)
    columns = np.array([a, 0.1 + 0 * a, 3 * a - 1, b, a + b, b**2])
    assert logistic.basis_of(columns).kept.tolist() == [0, 3, 5]
