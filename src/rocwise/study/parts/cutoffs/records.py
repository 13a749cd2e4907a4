"""A cut-off in the JSON."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rocwise.output import terms
from rocwise.study.part import Record
from rocwise.study.parts.cutoffs.tables import MEASURES, Cut, equal_errors
from rocwise.study.present.shared import estimate_record, fields, threshold_text

if TYPE_CHECKING:
    from rocwise.study.part import ScoreResult

ESTIMATES = (*MEASURES, "sensitivity_at_target", "specificity_at_target")


def cutoff_record(cut: Cut) -> Record:
    """`Cutoff.from_dict` reads this too."""
    score, point = cut.score, cut.point
    return {
        "threshold": point.threshold,
        "text": None if point.threshold is None else threshold_text(score, point.threshold, point),
        **fields(point, "direction", "inclusive"),
        "rule": {"code": point.rule.code, **point.rule.values},
        **fields(point, "is_chosen", "is_forced", "n_ties", *terms.CELLS),
        **{name: estimate_record(getattr(point, name)) for name in ESTIMATES},
        **fields(point, "youden", "f1", "mcc", "alert_rate", "prevalence"),
        "corrected": cut.corrected and fields(cut.corrected),
        "stability": cut.stability and fields(cut.stability),
    }


def equal_errors_record(score: ScoreResult) -> Record | None:
    """A thinned curve may have lost the points round the crossing."""
    if score.is_thinned:
        return None
    threshold = score.curve.best("eer").threshold
    return fields(equal_errors(score), "value", "low", "high") | {"threshold": threshold}
