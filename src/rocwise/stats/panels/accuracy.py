"""A panel's accuracy at a cut-off, corrected for having fitted the model and chosen the cut-off."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from rocwise.engine.arrays import BoolArray, FloatArray
from rocwise.errors import InputError
from rocwise.stats.curve import RocCurve, roc
from rocwise.stats.cutoffs.point import OperatingPoint
from rocwise.stats.estimate import Estimate
from rocwise.stats.logistic import expit
from rocwise.stats.panels.refits import Model, Refits
from rocwise.stats.result import Result

MEASURES = ("sensitivity", "specificity", "ppv", "npv", "lr_positive", "lr_negative")


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class PanelAccuracy(Result):
    """What a cut-off of a panel's probability will do on new rows. Made by `Panel.accuracy`.

    The correction is itself uncertain, so each interval spans both the usual one round the
    corrected value and that round the apparent value.

    Attributes:
        apparent: The cut-off, with the counts of the model's own rows, which flatter it.
        sensitivity, specificity, ppv, npv, lr_positive, lr_negative: Corrected for optimism.

    >>> import rocwise as rw
    >>> panel = rw.combine([1, 1, 1, 0, 1, 0, 0, 0] * 10, {"x": [1, 1, 1, 1, 0, 0, 0, 0] * 10})
    >>> panel.accuracy(lambda curve: curve.at(0.5)).apparent.tp
    30
    """

    apparent: OperatingPoint
    sensitivity: Estimate
    specificity: Estimate
    ppv: Estimate
    npv: Estimate
    lr_positive: Estimate
    lr_negative: Estimate

    def __repr__(self) -> str:
        rates = (f"corrected {name} {getattr(self, name)}" for name in MEASURES[:2])
        return "\n".join([self.apparent.condition, *rates])


def cross_validated(
    choose: Callable[[RocCurve], OperatingPoint],
    curve: RocCurve,
    model: Model,
    positive: BoolArray,
    refits: Refits,
) -> PanelAccuracy:
    """Take off each rate what it loses between the rows that chose a cut-off and held-out ones."""
    point, cells = choose(curve), np.zeros(8)
    for weights in refits.weights(positive, model.x):
        # Rounding makes equal rows tie, which BLAS does not promise.
        risks = expit(model.refitted(positive, weights).round(10))
        for risk, is_held in zip(risks, weights == 0, strict=True):
            # A target that all the rows just meet may be out of reach of fewer.
            with contextlib.suppress(InputError):
                called = choose(roc(positive[~is_held], risk[~is_held])).predict(risk)
                cells += np.bincount(4 * is_held + 2 * positive + called, minlength=8)
    if not cells.any():
        raise InputError(
            "The cut-off's target is out of reach once some rows are held out, so the panel's "
            "accuracy there cannot be checked. Choose an easier target."
        )
    fitted, held_out = (cells[1::2] / (cells[::2] + cells[1::2])).reshape(2, 2)
    corrected = _with_rates(point, held_out - fitted + [point.fpr, point.tpr], curve)
    spanned = {name: _spanning(getattr(corrected, name), getattr(point, name)) for name in MEASURES}
    return PanelAccuracy(apparent=point, **spanned)


def _with_rates(point: OperatingPoint, rates: FloatArray, curve: RocCurve) -> OperatingPoint:
    """The table of whole rows that is nearest to this false and this true positive rate."""
    sizes = np.array([curve.n_negative, curve.n_positive])
    called = np.rint(sizes * rates.clip(0, 1))
    counts = [*called, *(sizes - called)]
    table = roc([0, 1, 0, 1], [1, 1, 0, 0], sample_weight=counts, weight_kind="frequency")
    return table.at(1, prevalence=point.prevalence, confidence_level=point.confidence_level)


def _spanning(corrected: Estimate, apparent: Estimate) -> Estimate:
    if corrected.reason is not None:
        return corrected
    low, high = np.fmin(corrected.low, apparent.low), np.fmax(corrected.high, apparent.high)
    return replace(corrected, low=float(low), high=float(high), method="cross-validation")
