"""For scores that are probabilities: how right they are, and what acting on them is worth."""

from typing import Any

import numpy as np

from rocwise.checks import check_prevalence
from rocwise.engine.arrays import Array, ColumnLike, dot
from rocwise.engine.tally import Tally
from rocwise.engine.thresholds import check_thresholds, points_at
from rocwise.errors import InputError
from rocwise.message import Message
from rocwise.stats.columns import Columns
from rocwise.stats.tallied import Tallied
from rocwise.stats.views.hull import hull_points

BRIER_SCORE = Message("The Brier score")


def brier(curve: Tallied) -> float:
    """The Brier score: the mean squared difference between probability and class (1 or 0).

    References:
        Brier (1950), Monthly Weather Review 78, 1.

    >>> from rocwise import roc
    >>> roc([1, 0], [0.5, 0.0]).brier
    0.125
    """
    tally = _of_probabilities(curve, BRIER_SCORE)

    def squared_errors(tp: Array, fp: Array, levels: slice) -> float:
        risk = tally.scores[levels].astype(np.float64, copy=False)
        return float(dot(tp[1:] - tp[:-1], (1 - risk) ** 2) + dot(fp[1:] - fp[:-1], risk**2))

    total = tally.positive_total + tally.negative_total
    return float(sum(tally.map_stretches(squared_errors)) / total)


def calibration(curve: Tallied) -> Columns:
    """The isotonic calibration curve, which needs no bins: a row for each step, rising.

    The probabilities from `low` to `high`, whose mean is `predicted`, hold `weight` rows, and
    the share `observed` of those are positive. Calibrated scores have `observed` near `predicted`.

    >>> from rocwise import roc
    >>> roc([0, 1, 0, 1], [0.1, 0.2, 0.6, 0.9]).calibration()
    low  high  predicted  observed  weight
    0.1   0.1        0.1         0       1
    0.2   0.6        0.4       0.5       2
    0.9   0.9        0.9         1       1
    """
    tally = _of_probabilities(curve, Message("A calibration curve"))
    points = hull_points(tally)
    starts, stops = points[:-1], points[1:]
    positives = tally.tp[stops] - tally.tp[starts]
    weight = positives + (tally.fp[stops] - tally.fp[starts])
    at_each_score = tally.positives + tally.negatives
    risk = np.add.reduceat(at_each_score * tally.scores.astype(np.float64, copy=False), starts)
    steps = {
        "low": tally.scores[stops - 1],
        "high": tally.scores[starts],
        "predicted": risk / weight,
        "observed": positives / weight,
        "weight": weight,
    }
    return Columns({name: column[::-1] for name, column in steps.items()})


def decision_curve(
    curve: Tallied, thresholds: ColumnLike | None = None, prevalence: float | None = None
) -> Columns:
    """The net benefit of treating the rows whose probability reaches each threshold.

    Net benefit is true positives less false positives times the threshold's odds, per row. The
    columns are `threshold`, `net_benefit`, `treat_all`, `treat_none`, and `avoided`: the net
    treatments spared per row, against treating all.

    Args:
        thresholds: From 0 to under 1. By default 0.01, 0.02, ..., 0.99.
        prevalence: The population's, where the sample's is not, as in a case-control study.

    References:
        Vickers and Elkin (2006), Medical Decision Making 26, 565.

    At 0.2 the odds are 1/4, so two true positives and one false give (2 - 1/4) / 4:

    >>> from rocwise import roc
    >>> roc([0, 1, 0, 1], [0.1, 0.2, 0.6, 0.9]).decision_curve([0.2]).net_benefit
    array([0.4375])
    """
    tally = _of_probabilities(curve, Message("A decision curve"))
    given = np.arange(1, 100) / 100 if thresholds is None else _check_risks(thresholds)
    m, n = tally.positive_total, tally.negative_total
    share = check_prevalence(prevalence) or float(m / (m + n))
    points, odds = points_at(tally, given), given / (1.0 - given.astype(np.float64))
    hits, false_alarms = tally.tp[points] / m * share, tally.fp[points] / n * (1 - share)
    net_benefit, treat_all = hits - false_alarms * odds, share - (1 - share) * odds
    avoided = (net_benefit - treat_all) / np.where(odds > 0, odds, np.nan)
    columns = {"threshold": given, "net_benefit": net_benefit, "treat_all": treat_all}
    return Columns(columns | {"treat_none": np.zeros(len(given)), "avoided": avoided})


def _check_risks(thresholds: ColumnLike) -> Array:
    given = check_thresholds(thresholds, "thresholds")
    if (outside := (given < 0) | (given >= 1)).any():
        raise InputError(
            "{@thresholds} holds {value}. Use probabilities from 0 to under 1, such as 0.1 for "
            "10%.",
            value=given[outside][0],
        )
    return given.astype(given.dtype if given.dtype.kind == "f" else np.float64)


def holds_probabilities(tally: Tally) -> bool:
    """Whether the scores can be probabilities of the positive class."""
    return tally.direction == "higher" and bool(tally.scores[-1] >= 0 and tally.scores[0] <= 1)


def _of_probabilities(curve: Tallied, what: Message) -> Tally:
    tally = curve.tally
    if holds_probabilities(tally):
        return tally
    if tally.direction == "lower":
        raise InputError(
            "{what} needs the positive class's probabilities, but {@direction} is 'lower'. Pass 1 "
            "less each score, with {@direction:higher}.",
            what=what,
        )
    raise not_probabilities(what, tally.scores[-1], tally.scores[0])


def not_probabilities(what: Message, lowest: Any, highest: Any) -> InputError:
    return InputError(
        "{what} needs probabilities, but {@y_score} runs from {lowest} to {highest}. Pass the "
        "positive class's probabilities, from 0 to 1.",
        what=what, lowest=lowest, highest=highest,
    )  # fmt: skip
