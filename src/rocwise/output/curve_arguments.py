"""The arguments that still and live figures share. No Matplotlib here."""

from typing import Any

from rocwise.checks import refusal
from rocwise.message import Message
from rocwise.stats.curve import RocCurve
from rocwise.stats.cutoffs.point import OperatingPoint


def check_class_names(argument: str, names: Any) -> tuple[Any, Any] | None:
    """The names of the positive and the negative class, if they were given."""
    if names is None:
        return None
    if not isinstance(names, tuple | list) or len(names) != 2:
        raise refusal(argument, names, Message('Pass two names, as in ("malignant", "benign").'))
    return names[0], names[1]


def marked_point(curve: RocCurve, cutoff: Any) -> OperatingPoint | None:
    """A point may come from another curve, such as the training data's: its threshold is used."""
    if isinstance(cutoff, OperatingPoint):
        is_here = cutoff.tally is curve.tally or cutoff.threshold is None
        return cutoff if is_here else curve.at(cutoff.threshold, inclusive=cutoff.inclusive)
    if cutoff is None or isinstance(cutoff, bool):
        return curve.best() if cutoff else None
    chosen: Any = cutoff
    return curve.best(chosen) if isinstance(cutoff, str) else curve.at(cutoff)


def allows_interval(curve: RocCurve) -> bool:
    """Weights of no stated kind allow no interval, but still a figure."""
    weighting = curve.tally.weighting
    return weighting is None or weighting.kind is not None
