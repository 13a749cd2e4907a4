"""A reader study's curves and points, for the terminal and the live figure."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from rocwise.engine.arrays import FloatArray
from rocwise.message import Message
from rocwise.output.series import Series
from rocwise.study.parts.readers.analysis import MOST_GRADES
from rocwise.study.parts.readers.view import Arm, View

_REMARK = Message(
    "The readers' curves and counts are their means at each rating, and the AUC is the mean of "
    "their own."
)
_REMARK_ON_CALLS = Message(
    "Yes-or-no calls have no curve. Their marked point and counts are the readers' means."
)


def is_graded(view: View, arm: Arm) -> bool:
    """Whether the readers have so few operating points that each can be drawn."""
    curves = view.study.curves[arm.name].values()
    return not arm.is_model and all(len(curve.tally.scores) <= MOST_GRADES for curve in curves)


def points_of(view: View, arm: Arm) -> FloatArray:
    """Each reader's FPR and TPR at each grade, in a row for each point."""
    if not is_graded(view, arm):
        return np.empty((0, 2))
    if arm.is_calls:
        table = view.study.readers
        own = table.modality == arm.name
        return np.column_stack([1 - table.specificity[own], table.sensitivity[own]])
    curves = view.study.curves[arm.name].values()
    return np.concatenate([np.c_[curve.fpr, curve.tpr][1:-1] for curve in curves])


def series(view: View) -> Iterator[Series]:
    for arm in (*view.models, *view.people):
        score = arm.score
        auc, cutoff, remark = score.auc, score.cutoff, _REMARK
        if arm.is_calls:
            auc = replace(auc, value=math.nan, low=math.nan, high=math.nan)
            remark, cutoff = _REMARK_ON_CALLS, score.curve.at(score.curve.tally.scores[0])
        yield Series(
            title=arm.label, score=arm.column, curve=score.curve, auc=auc,
            positive=view.classes["positive"], negative=view.classes["negative"],
            average_precision=score.average_precision, cutoff=cutoff,
            is_reversed=score.is_reversed, spellings=score.spellings, censored=score.censored,
            points=points_of(view, arm).tolist(), is_pooled=not arm.is_model,
            remark="" if arm.is_model else remark(view.lang),
        )  # fmt: skip
