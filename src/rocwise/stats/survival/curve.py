"""The ROC curve at one horizon: a weighted tally that knows how its weights were estimated."""

import math
from dataclasses import dataclass, fields, replace
from typing import Any, Literal

import numpy as np

from rocwise.checks import check_choice
from rocwise.engine.arrays import Array, Direction, IntArray
from rocwise.engine.design import Variance
from rocwise.engine.inputs.sample import Sample
from rocwise.engine.placements import auc_variance
from rocwise.engine.sort.ranking import rank
from rocwise.engine.tally import Rows, Tally, tally_ranked
from rocwise.engine.variance import Terms, variance_of
from rocwise.stats.auc.interval import AucEstimate, auc_estimate
from rocwise.stats.curve import RocCurve
from rocwise.stats.effective_size import Cells, Weighted, cell_terms, correlation_of, design_at
from rocwise.stats.survival.cohort import Cohort, Horizon

Method = Literal["logit-wilson", "wald"]

_NO_SPREAD = 1e-24
DEFAULT_NAME, PAIRED_NAME = "IPCW logit-Wilson", "paired tempered MOVER"


def is_wald(method: Any) -> bool:
    """Whether these are Wald's limits. The default also goes by its results' names for it."""
    if not (isinstance(method, str) and method in (DEFAULT_NAME, PAIRED_NAME)):
        check_choice("method", method, ("logit-wilson", "wald"))
    return bool(method == "wald")


def share_estimate(value: float, variance: Variance, level: float, wald: bool) -> AucEstimate:
    """An AUC or a concordance with its interval."""
    if variance.total < _NO_SPREAD and abs(2 * value - round(2 * value)) < 1e-9:
        # Only a perfect or a constant score has none. Rounding must not be taken for evidence.
        value, variance = round(2 * value) / 2, variance._replace(positive=0, negative=0, shared=0)
    if wald:
        found = auc_estimate(value, variance._replace(df=math.inf), level, "delong")
    else:
        found = auc_estimate(value, variance, level)
    return replace(found, method="wald" if wald else DEFAULT_NAME)


@dataclass(frozen=True, eq=False, kw_only=True)
class KnownRows(Rows):
    """Each row also says which it is among the known rows of a `Horizon`."""

    known: IntArray


@dataclass(frozen=True, eq=False, kw_only=True)
class CensoredTally(Tally):
    """The tally of the rows whose outcome is known, with weights that stand in for the others."""

    cohort: Cohort
    time: float

    @classmethod
    def of(cls, horizon: Horizon, scores: Array, direction: Direction) -> "CensoredTally":
        """From each place's score."""
        known = horizon.known(scores)
        sample = Sample(horizon.known_cases(), (), horizon.known_weights(), "sampling")
        ranking = rank(known, direction)
        tally = tally_ranked(sample, known, direction, ranking)
        shared = {field.name: getattr(tally, field.name) for field in fields(Tally)}
        shared["rows"] = KnownRows(**vars(tally.rows), known=ranking.order)
        return cls(**shared, cohort=horizon.cohort, time=horizon.time)

    @property
    def level(self) -> IntArray:
        """That of each known row, in the order of a `Horizon`."""
        assert isinstance(self.rows, KnownRows)
        level = np.empty_like(self.rows.level)
        level[self.rows.known] = self.rows.level
        return level

    @property
    def horizon(self) -> Horizon:
        return Horizon(self.cohort, self.time)


@variance_of.register
def _variance_with_censoring(tally: CensoredTally, terms: Terms) -> Variance:
    horizon = tally.horizon
    v, w = terms(tally.tp, tally.fp, slice(0, len(tally.scores)))
    by_class = np.stack([w / tally.negative_total, v / tally.positive_total], axis=1)
    effects = by_class.take(2 * tally.level + horizon.known_cases()) * horizon.known_weights()
    return horizon.variance(effects)


class Reweighted(Weighted):
    """Rows with weights for censoring, which vary less than sampling weights would.

    A sample that loses more rows also weighs the rest more. That matters most for a share that
    mixes the classes, such as a predictive value.
    """

    def __init__(self, tally: CensoredTally, point: int) -> None:
        super().__init__(tally, point)
        horizon = tally.horizon
        cell = 2 * ~horizon.is_case + (tally.level[: horizon.n_ended] >= point)
        totals = np.repeat([tally.positive_total, tally.negative_total], 2)
        shares = horizon.weights / totals[cell]
        recovered = np.array([horizon.recovered(shares * (cell == own)) for own in range(4)])
        self._products = np.diag(self._squares) - np.einsum("ic,jc->ij", recovered, recovered)

    def _size(self, hits: Cells, misses: Cells, share: float, unseen: Any) -> float:
        size = super()._size(hits, misses, share, unseen)
        hit, missed = (sum(self.cells[cell] for cell in cells) for cells in (hits, misses))
        terms = cell_terms(hits, misses, missed, -hit) * self._unit(hits + misses)
        spread = float(terms @ self._products @ terms)
        return size * float(terms**2 @ self._squares) / spread if spread > 0 else size

    def size(self, hits: Cells, misses: Cells, share: float) -> float:
        """One heavy row must not pass for more than one observation. With more, the cap fades."""
        size = super().size(hits, misses, share)
        rarer, cells = min((share, hits), (1 - share, misses))
        if rarer > 0 and self._squares[list(cells)].any():
            unit, at = self._unit(hits + misses), list(cells)
            rows = (self._shares * unit)[at].sum() ** 2 / (self._squares * unit**2)[at].sum()
            size -= max(size - rows / rarer, 0) / rows
        return float(size)

    def correlation(self, first: int, second: int) -> float:
        return correlation_of(self._products, self._shares, first, second)


design_at.register(CensoredTally, Reweighted)


@dataclass(frozen=True, eq=False, repr=False)
class SurvivalCurve(RocCurve):
    """The ROC curve at one horizon, made by `SurvivalRoc.curve`. It has every verb of a `RocCurve`.

    Its positives are the rows with the event by the horizon, and its negatives those without. Rows
    that were censored by then are in neither class, and pass their weight on to later rows. So a
    point's `tp`, `fn`, `fp` and `tn` are no counts of people: they estimate what the counts would
    have been without censoring. `prevalence` is the cumulative incidence.

    The intervals of the areas and of an operating point, and the band, allow for estimating the
    weights. Calibration, and what resamples, take them as fixed sampling weights.

    Attributes:
        horizon: The time by which the event counts.
        tally: The running weights that everything is computed from.
        pos_label: The status that is the event.
        n_omitted: Rows left out under `nan_policy="omit"`.

    References:
        Uno, Cai, Tian and Wei (2007), Journal of the American Statistical Association 102, 527.

    >>> import rocwise as rw
    >>> found = rw.survival_roc([1, 2, 3, 5, 6], [1, 0, 1, 0, 1], [9, 1, 4, 5, 2], horizons=4)
    >>> curve = found.curve()
    >>> curve
    ROC curve at 4: AUC 0.714 (2 cases, 2 controls, 1 censored; higher scores mean the event)
    >>> round(curve.at(9).tpr, 3)  # 1 / (1 + 4/3)
    0.429
    """

    horizon: Any = None
    _DERIVED = f"{RocCurve._DERIVED} n_censored"

    @property
    def n_censored(self) -> int:
        """Rows whose follow-up ended, without an event, by the horizon."""
        assert isinstance(self.tally, CensoredTally)
        return self.tally.horizon.n_censored

    def auc_ci(  # type: ignore[override]
        self, confidence_level: float = 0.95, *, method: Method = "logit-wilson"
    ) -> AucEstimate:
        """The AUC with a confidence interval that allows for censoring.

        Args:
            confidence_level: The level of the interval, such as 0.95 for 95%.
            method: "logit-wilson" takes the outer limits of a logit interval and a Wilson score
                interval, and keeps its coverage with few events. "wald" is AUC ± z·SE.

        References:
            Blanche, Dartigues and Jacqmin-Gadda (2013), Statistics in Medicine 32, 5381.

        >>> import rocwise as rw
        >>> found = rw.survival_roc([1, 2, 3, 5, 6], [1, 0, 1, 0, 1], [9, 1, 4, 5, 2], horizons=4)
        >>> found.curve().auc_ci(method="wald").method
        'wald'
        """
        wald = is_wald(method)
        return share_estimate(self.auc, auc_variance(self.tally), confidence_level, wald)

    def __repr__(self) -> str:
        return (
            f"ROC curve at {self.horizon}: AUC {self.auc:.3f} ({self.n_positive:,} cases, "
            f"{self.n_negative:,} controls, {self.n_censored:,} censored; {self.direction} scores "
            "mean the event)"
        )
