"""Test one AUC against chance, or against any other value."""

import math
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np

from rocwise.checks import check_choice, check_share, clash
from rocwise.engine.placements import auc_variance
from rocwise.engine.tally import Tally
from rocwise.engine.variance import require_weight_kind
from rocwise.errors import InputError
from rocwise.message import Message
from rocwise.stats.auc.interval import (
    CHANCE,
    DEFAULT_METHOD,
    AucMethod,
    auc_deviate,
    auc_estimate,
)
from rocwise.stats.bootstrap.intervals import Bootstrap, bootstrap_replicates, check_method
from rocwise.stats.bootstrap.measures import AUC
from rocwise.stats.compare.difference import Alternative, p_text
from rocwise.stats.distributions import two_sided
from rocwise.stats.estimate import Reason
from rocwise.stats.result import MethodName, Result
from rocwise.stats.tallied import Tallied

_RANK_SUM = "mann-whitney"


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class AucTest(Result):
    """The test of one AUC against a stated value, made by a curve's `auc_test`.

    Attributes:
        value: The AUC.
        null: The true AUC that it is tested against.
        statistic: The normal deviate of the p-value: above 0 where the AUC exceeds `null`.
        pvalue: For `alternative`.
        alternative: "two-sided", "greater" or "less".
        method: How the test was made. The function that made it takes this back.
        reason: Why the p-value is NaN, if it is.
        pvalue_is_bound: Whether `pvalue` is only the least that the resamples can show.

    >>> import rocwise as rw
    >>> rw.roc([1, 1, 0, 1, 0, 0], [6, 5, 4, 3, 2, 1]).auc_test(method="delong")
    AUC 0.889 against 0.5: p = 0.013 (delong)
    """

    value: float
    null: float
    statistic: float
    pvalue: float
    alternative: Alternative
    method: MethodName
    reason: Reason | None = None
    pvalue_is_bound: bool = False

    def __repr__(self) -> str:
        tested = f"AUC {self.value:.3f} against {self.null:g}"
        if math.isnan(self.pvalue):
            return f"{tested}: no test ({self.reason})"
        side = "" if self.alternative == "two-sided" else "one-sided "
        return f"{tested}: {side}{p_text(self.pvalue, self.pvalue_is_bound)} ({self.method})"


def auc_test(
    curve: Tallied,
    null: float = CHANCE,
    *,
    method: AucMethod | Literal["mann-whitney"] | Bootstrap = DEFAULT_METHOD,
    alternative: Alternative = "two-sided",
) -> AucTest:
    """Test whether the true AUC is 0.5, or another value. Weights and clusters are honoured.

    The test inverts the AUC's interval: p is under 0.05 exactly when the 95% interval by the same
    method leaves `null` out.

    Args:
        null: The true AUC to test against, between 0 and 1.
        method: That of the interval to invert: "logit-wilson", "logit", "delong", "newcombe" or a
            `Bootstrap`. Or "mann-whitney", the rank-sum test that other packages print, by the
            normal approximation with corrections for ties and continuity. That tests whether the
            two classes' scores are alike, so it raises false alarms about the AUC where their
            spreads differ. It takes no other `null`, no clusters and no sampling weights.
        alternative: "two-sided"; "greater", that the true AUC is above `null`; or "less".

    References:
        DeLong, DeLong and Clarke-Pearson (1988), Biometrics 44, 837.
        Mann and Whitney (1947), Annals of Mathematical Statistics 18, 50.

    >>> from rocwise import roc
    >>> curve = roc([1] * 20 + [0] * 20, [*range(10, 30), *range(20)])
    >>> curve.auc_test().pvalue < 0.05, curve.auc_test(0.8).pvalue < 0.05
    (True, False)
    """
    tally, null = curve.tally, check_share("null", null)
    check_choice("alternative", alternative, get_args(Alternative))
    chosen: Any = check_method(method, (*get_args(AucMethod), _RANK_SUM))
    reason, is_bound = None, False
    if chosen == _RANK_SUM:
        deviate = _rank_sum_deviate(tally, null, alternative)
    elif isinstance(chosen, Bootstrap):
        found, replicates = bootstrap_replicates(tally, AUC, 0.95, chosen)
        deviate = math.nan if replicates is None else replicates.normal_deviate(null)
        is_bound = replicates is not None and replicates.is_bound(null)
        chosen, reason = found.method, found.reason
    else:
        found = auc_estimate(tally.auc, auc_variance(tally), method=chosen)
        deviate = auc_deviate(tally.auc, auc_variance(tally), null, chosen)
        chosen, reason = found.method, found.reason
    pvalue = two_sided(deviate)
    if alternative != "two-sided":
        is_towards = (deviate > 0) == (alternative == "greater")
        pvalue, is_bound = (pvalue / 2, is_bound) if is_towards else (1 - pvalue / 2, False)
    return AucTest(
        value=tally.auc, null=null, statistic=deviate, pvalue=pvalue, alternative=alternative,
        method=chosen, reason=reason, pvalue_is_bound=is_bound,
    )  # fmt: skip


def _rank_sum_deviate(tally: Tally, null: float, alternative: Alternative) -> float:
    require_weight_kind(tally)
    if null != CHANCE:
        raise clash(Message("{@null:{null}}", null=null), Message("{@method:mann-whitney}"))
    if tally.is_clustered or not tally.is_counted:
        raise InputError(
            "Mann and Whitney's test needs independent rows of equal weight. Leave {@method} out: "
            "the default test allows for clusters and sampling weights."
        )
    m, n = map(float, tally.class_sizes)
    ties = (tally.positives + tally.negatives).astype(np.float64)
    # N³ - Σt³, as a sum of terms that are never negative, so that heavy ties cancel no digits.
    untied = float(np.sum(ties * (m + n - ties) * (m + n + ties)))
    if untied == 0:
        return 0.0
    excess = (tally.auc - CHANCE) * m * n
    half = {"greater": 0.5, "less": -0.5}.get(alternative, min(max(excess, -0.5), 0.5))
    return (excess - half) / math.sqrt(m * n * untied / (12 * (m + n) * (m + n - 1)))
