"""What the parts about groups and periods call things."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rocwise.message import Message
from rocwise.output import formats, terms

if TYPE_CHECKING:
    from rocwise.study.plan import Plan

JOINER = " / "
ALERT_RATE = Message("Alert rate")
# Each measure's heading and style.
MEASURES = {
    "auc": (terms.AUC, formats.decimal),
    "tpr": (terms.SENSITIVITY, formats.percent),
    "fpr": (terms.FPR, formats.percent),
    "ppv": (terms.PPV, formats.percent),
    "alert_rate": (ALERT_RATE, formats.percent),
}
RATES = tuple(MEASURES)[1:]
# Those that say how well a score works whatever the prevalence, and which way is worse.
WATCHED = {"auc": -1, "tpr": -1, "fpr": 1}


def by_name(plan: Plan) -> str:
    """The keys, as one name."""
    return JOINER.join(plan.by)
