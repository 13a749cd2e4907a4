"""What further markers add to a base model."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from rocwise.engine.arrays import BoolArray, FloatArray
from rocwise.stats import logistic
from rocwise.stats.compare.difference import p_text
from rocwise.stats.estimate import Estimate
from rocwise.stats.panels.refits import Model
from rocwise.stats.result import Result

# The χ² distribution serves from this many rows of the smaller class, in all and a coefficient,
# and from this many expected among the rows with a rare finding.
_ENOUGH, _ENOUGH_EACH, _EXPECTED = 60, 15, 10
# On very many rows, a tail of χ² this small is not worth the wait for a bootstrap.
_BEYOND_DOUBT = 1e-9
_MOST_DRAWS, _FEWEST_DRAWS, _WORK = 1999, 199, 1e9


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class AddedValue(Result):
    """What a panel's other columns add to its `base`, by the likelihood-ratio test.

    Attributes:
        statistic, df: Twice the gain in log-likelihood, and the coefficients that were added.
        pvalue: For no added value: the tail of χ², or with few events a parametric bootstrap's.
        chi2_pvalue: The tail of χ² in any case, as R's `anova` prints it.
        n_resamples: The outcomes that were drawn from the base model; 0 if χ² was used.
        pvalue_is_bound: Whether no draw reached `statistic`, so that more might give a smaller p.
        base: The base model's columns.
        base_apparent_auc, base_auc: Its AUC on its own rows, and corrected for optimism.
        gain: The panel's corrected AUC less the base model's, with an interval.

    >>> import rocwise as rw
    >>> columns = {"age": [7, 5, 6, 4, 5, 3] * 30, "crp": [3, 1, 4, 2, 2, 3, 1, 1, 2] * 20}
    >>> rw.combine([1, 0, 1, 0, 0, 1, 0, 0, 0] * 20, columns, base="age").added_value.df
    1
    """

    statistic: float
    df: int
    pvalue: float
    chi2_pvalue: float
    n_resamples: int
    pvalue_is_bound: bool
    base: tuple[str, ...]
    base_apparent_auc: float
    base_auc: Estimate
    gain: Estimate

    def __repr__(self) -> str:
        p = p_text(self.pvalue, self.pvalue_is_bound) + (
            " by bootstrap" if self.n_resamples else ""
        )
        return f"χ²({self.df}) = {self.statistic:.2f}, {p}; corrected AUC gains {self.gain}"


def likelihood_ratio(
    full: Model, base: Model, positive: BoolArray, added: FloatArray, seed: int
) -> dict[str, Any]:
    """The fields of the test of the `added` columns. Separated fits count at their suprema."""
    from scipy.special import chdtrc

    statistic, df = max(2 * (full.log_likelihood - base.log_likelihood), 0.0), len(added)
    pvalue = tail = float(chdtrc(df, statistic)) if df else 1.0
    draws = reached = 0
    if df and _is_sparse(full, positive, added):
        affordable = math.floor(_WORK / (full.x.size * (len(full.x) + 10)))
        if affordable >= _FEWEST_DRAWS or tail > _BEYOND_DOUBT:
            draws = min(max(affordable, _FEWEST_DRAWS), _MOST_DRAWS)
            reached = _reaching(statistic, full, base, draws, seed)
            pvalue = (reached + 1) / (draws + 1)
    found = {"statistic": statistic, "df": df, "pvalue": pvalue, "chi2_pvalue": tail}
    return found | {"n_resamples": draws, "pvalue_is_bound": draws > 0 and not reached}


def _is_sparse(full: Model, positive: BoolArray, added: FloatArray) -> bool:
    """Whether χ² cannot be trusted: few events, in all or where a rare finding is present."""
    events = min(positive.sum(), (~positive).sum())
    # The rows that differ from the lowest value, or from the highest: for a label, the rarer kind.
    rare = min(np.count_nonzero(own != end) for own in added for end in (own.min(), own.max()))
    is_few = events < max(_ENOUGH, _ENOUGH_EACH * (len(full.x) - 1))
    return bool(full.is_separated or is_few or rare * events < _EXPECTED * len(positive))


def _reaching(statistic: float, full: Model, base: Model, draws: int, seed: int) -> int:
    """How many sets of outcomes, drawn from the base model, give at least this statistic."""
    rng, risk = np.random.default_rng([seed, 1]), logistic.expit(base.coefficients @ base.x)
    reached, added = 0, len(full.x) - len(base.x)
    for batch in logistic.batches(draws, full.x):
        hits = 1.0 * (rng.random((batch.stop - batch.start, len(risk))) < risk)
        rows = hits, np.ones_like(hits)
        less = logistic.maximize(base.x, *rows, start=base.coefficients, tolerance=0.1)
        start = np.pad(less.coefficients, ((0, 0), (0, added)))
        more = logistic.maximize(full.x, *rows, start=start, tolerance=0.1)
        gains = more.log_likelihood - less.log_likelihood
        reached += int(np.count_nonzero(2 * gains >= statistic - 1e-3))
    return reached
