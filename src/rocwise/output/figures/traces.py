"""A curve with the figures that its legend entry quotes, and the points of it that are drawn."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from rocwise.engine.arrays import FloatArray
from rocwise.engine.condense.merge import merge_tallies
from rocwise.engine.condense.thinning import View, thin
from rocwise.message import Lang, Message, say
from rocwise.output import formats, terms
from rocwise.output.digits import short_threshold
from rocwise.output.figures.lettering import literal
from rocwise.stats.columns import Columns
from rocwise.stats.curve import RocCurve
from rocwise.stats.cutoffs.point import OperatingPoint
from rocwise.stats.cutoffs.sweep import confusion_columns
from rocwise.stats.estimate import Estimate
from rocwise.stats.views.histogram import Histogram, histogram


@dataclass(frozen=True, kw_only=True)
class Trace:
    """One curve to draw.

    Attributes:
        area: The AUC, the average precision or the equal error rate, whichever the figure quotes.
        facts: Further lines of its legend entry.
        rule: The cut-off as text, where that is not just its threshold.
        classes: What the positive and the negative class are called.
        spellings: The text to show for a score that stands in for one such as `<0.05`.
        beside: The same score on other rows, whose plot has the same axis of scores.
    """

    curve: RocCurve
    name: Any = None
    area: Estimate | float | None = None
    partial_area: Estimate | float | None = None
    facts: Sequence[str] = ()
    cutoff: OperatingPoint | None = None
    rule: str | None = None
    classes: tuple[Any, Any] | None = None
    spellings: dict[Any, str] = field(default_factory=dict)
    beside: RocCurve | None = None

    def bins(self) -> Histogram:
        tally = self.curve.tally
        both = tally if self.beside is None else merge_tallies([tally, self.beside.tally])
        return histogram(tally, axis=both)

    def points(self, view: View) -> Columns:
        """The sweep at the origin, whose threshold means nothing, and at each drawn point."""
        tally = self.curve.tally
        kept = thin(tally, [view])
        return confusion_columns(tally, tally.scores[kept - 1], tally.tp[kept], tally.fp[kept])

    def cutoff_text(self, lang: Lang, term: Message = terms.CUTOFF) -> str:
        return "" if self.cutoff is None else cutoff_text(self.cutoff, lang, self.rule, term)


def area_text(term: str, area: Estimate | float | None, lang: Lang) -> str:
    """Such as "AUC 0.731 (95% CI 0.619 to 0.820)"; empty without a value."""
    if isinstance(area, Estimate):
        return f"{term} {formats.quoted(area, lang)}"
    return "" if area is None else f"{term} {formats.decimal(area)}"


def cutoff_text(
    point: OperatingPoint, lang: Lang, rule: str | None = None, term: Message = terms.CUTOFF
) -> str:
    """Such as "Cut-off ≥ 15.05". A chosen one loses the digits that change no count."""
    if rule is None:
        value = point.threshold
        if point.rule.is_chosen and value is not None:
            value = short_threshold(value, point.tally)
        rule = formats.rule(value, point.direction, lang, inclusive=point.inclusive)
    return literal(f"{term(lang)} {rule}")


def rates_text(point: OperatingPoint, lang: Lang) -> str:
    tpr, tnr = formats.percent(point.tpr), formats.percent(1 - point.fpr)
    return say(lang, "sensitivity {tpr}, specificity {tnr}", tpr=tpr, tnr=tnr)


def class_names(classes: tuple[Any, Any] | None, lang: Lang) -> list[str]:
    """The positive class's name, then the negative's, to fit along half a plot."""
    return [literal(name, 20) for name in classes or (terms.POSITIVE(lang), terms.NEGATIVE(lang))]


def entry(name: Any, *facts: str) -> str:
    """A legend entry: the name, if there is one, then a line for each fact."""
    return "\n".join(filter(None, ["" if name is None else literal(name), *facts]))


def subdivided(x: FloatArray, y: FloatArray, grid: FloatArray) -> tuple[FloatArray, FloatArray]:
    """The same rising line with a vertex at each x of the grid, so a curved axis bends its ties.

    >>> subdivided(np.array([0.0, 0, 1]), np.array([0, 0.5, 1]), np.array([0, 0.5]))
    (array([0. , 0. , 0.5, 1. ]), array([0.  , 0.5 , 0.75, 1.  ]))
    """
    grid = np.setdiff1d(grid[(grid > x[0]) & (grid < x[-1])], x)
    places = x.searchsorted(grid)
    return np.insert(x, places, grid), np.insert(y, places, np.interp(grid, x, y))
