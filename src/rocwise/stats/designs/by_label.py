"""The table of each class's or label's own AUC."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from rocwise.stats.columns import Columns
from rocwise.stats.curve import RocCurve
from rocwise.stats.designs.groups import GroupReason
from rocwise.stats.estimate import VarianceReason


def by_label(found: Mapping[Any, RocCurve | GroupReason], **counts: Sequence[int]) -> Columns:
    """From each label's curve, or the reason why it has none. Intervals are at 95%."""
    *numbers, reasons = zip(*map(_line, found.values()), strict=True)
    return Columns(
        {"label": np.fromiter(found, object)}
        | dict(zip(("auc", "low", "high", "se"), np.array(numbers, float), strict=True))
        | {name: np.array(column, np.int64) for name, column in counts.items()}
        | {"reason": np.fromiter(reasons, object)}
    )


def _line(curve: RocCurve | GroupReason) -> tuple[Any, ...]:
    unknown = (math.nan,) * 3
    if isinstance(curve, GroupReason):
        return math.nan, *unknown, curve
    if curve.tally.weighting is not None and curve.tally.weighting.kind is None:
        return curve.auc, *unknown, VarianceReason.NO_WEIGHT_KIND
    found = curve.auc_ci()
    return curve.auc, found.low, found.high, found.se, found.reason
