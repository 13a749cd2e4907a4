"""Which plots show a whole study: one for a few curves, and several where one would be crowded."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from rocwise.errors import InputError
from rocwise.message import Lang, Message, say
from rocwise.output import terms
from rocwise.output.figures.drawings.cutoff_plots import draw_confusion, draw_histogram, draw_rates
from rocwise.output.figures.drawings.dots import WIDTH, draw_dots
from rocwise.output.figures.drawings.forest import Row, draw_forest, row_of
from rocwise.output.figures.drawings.probabilities import draw_calibration, draw_decision
from rocwise.output.figures.drawings.roc_plot import draw_roc
from rocwise.output.figures.drawings.trade_offs import draw_det, draw_precision_recall
from rocwise.output.figures.panel import Panel
from rocwise.output.figures.traces import Trace, entry
from rocwise.stats.bootstrap.measures import check_span
from rocwise.stats.curve import RocCurve
from rocwise.stats.estimate import Estimate
from rocwise.stats.views.calibration import holds_probabilities
from rocwise.study.paper.legends import tested
from rocwise.study.present.shared import class_name, cutoff_rule, label

if TYPE_CHECKING:
    from rocwise.study.results import Analysis, ScoreResult


MOST_CURVES = 7
MOST_CUTOFFS = 3
# Past this many curves the default figure is a forest plot.
_MOST_IN_ALL = 48
_Item = TypeVar("_Item")


class Plot(NamedTuple):
    """One plot, yet to be drawn, and the scores that it shows. A square one's width is 1."""

    draw: Callable[[Panel], None]
    scores: Sequence[ScoreResult]
    title: str | None = None
    is_roc: bool = False
    width: float = 1


def usual_kind(scores: Sequence[ScoreResult]) -> str:
    curves = sum(len(score.groups or [score]) for score in scores)
    return "forest" if curves > _MOST_IN_ALL else "roc"


@dataclass(frozen=True)
class StudyPlots:
    """Plans the plots of some of a study's scores. Every number quoted is the study's own.

    Attributes:
        derivation: If `analysis` is a validation cohort, the study that it was held out of.
    """

    analysis: Analysis
    scores: Sequence[ScoreResult]
    lang: Lang
    log_fpr: bool
    band: bool | None
    derivation: Analysis | None = None

    def of_kind(self, kind: str) -> list[Plot]:
        """The plots of the scores' own curves, as each finding amends them."""
        plots, of_both = self._plain(kind), self.derivation.findings if self.derivation else ()
        for finding in (*self.analysis.findings, *(own for own in of_both if own.spans_cohorts)):
            plots = finding.plots(self, kind, plots)
        return plots

    def _plain(self, kind: str) -> list[Plot]:
        match kind:
            case "roc":
                return list(map(self.curves, _few_at_a_time(self.scores)))
            case "forest":
                return [self.forest()]
            case "histogram" | "rates" | "confusion":
                return [self._at_cutoff(kind, score) for score in self.scores]
            case "dots":
                self._require_every_row(Message("A dot plot"))
                return [self._at_cutoff(kind, each)._replace(width=WIDTH) for each in self.scores]
            case "precision-recall" | "det":
                return [self._trade_off(kind, some) for some in _few_at_a_time(self.scores)]
            case "calibration" | "decision":
                return [self._probabilities(kind, some) for some in _few_at_a_time(self.scores)]
            case "overview":
                return [plot for score in self.scores for plot in self._overview(score)]
        return []  # A kind of some part's own.

    def _overview(self, score: ScoreResult) -> list[Plot]:
        others = (self._at_cutoff(kind, score) for kind in ("histogram", "rates", "confusion"))
        return [self.curves([score]), *others]

    def curves(self, scores: Sequence[ScoreResult]) -> Plot:
        plan = self.analysis.plan
        is_marked = len(self.scores) <= MOST_CUTOFFS or len(scores) == 1
        traces = [
            replace(self._trace(each, is_marked), area=each.auc, partial_area=each.partial_auc)
            for each in scores
        ]
        ranges = (plan.partial_fpr, plan.partial_tpr)
        draw = partial(
            draw_roc,
            traces=traces,
            band_level=self._band_level(by_default=len(scores) == 1),
            span=check_span(*ranges) if any(ranges) else None,
            log_fpr=self.log_fpr,
            remark=tested(self.analysis.comparison, [each.name for each in scores], self.lang),
        )
        return Plot(draw, scores, is_roc=True)

    def _band_level(self, *, by_default: bool) -> float | None:
        plan = self.analysis.plan
        if self.band:
            self._require_every_row(Message("A band"))
        is_wanted = by_default and self._has_every_row if self.band is None else self.band
        return plan.confidence_level if is_wanted else None

    def curves_within(
        self, score: ScoreResult, column: str, curves: Mapping[str, RocCurve], aucs: list[Row]
    ) -> list[Plot]:
        """One score's curves in the subsets that a column makes."""
        level = self.analysis.plan.confidence_level
        traces = [
            Trace(curve=curve, name=name, area=_estimate(row, level))
            for (name, curve), row in zip(curves.items(), aucs, strict=True)
        ]
        draw = partial(
            draw_roc, band_level=self._band_level(by_default=False), log_fpr=self.log_fpr
        )
        title = terms.SCORE_BY(self.lang, score=label(score), column=column)
        plots = []
        for some in _few_at_a_time(traces):
            remark = tested(score.group_comparison, [each.name for each in some], self.lang)
            plots.append(Plot(partial(draw, traces=some, remark=remark), [score], title))
        return plots

    def forest(self, *summaries: Row) -> Plot:
        rows = [row_of(label(score), score.auc, score.curve) for score in self.scores]
        return Plot(partial(draw_forest, rows=[*rows, *summaries]), self.scores)

    def forest_within(
        self, score: ScoreResult, column: str, rows: list[Row], whole: Message
    ) -> Plot:
        """One score's subsets, above what is called its `whole`."""
        rows = [*rows, row_of(whole(self.lang), score.auc, score.curve, is_summary=True)]
        title = terms.SCORE_BY(self.lang, score=label(score), column=column)
        return Plot(partial(draw_forest, rows=rows), [score], title)

    def _at_cutoff(self, kind: str, score: ScoreResult) -> Plot:
        trace = replace(self._trace(score), name=score.name)
        if (twin := self.derivation or self.analysis.validation) is not None:
            trace = replace(trace, beside=twin[score.name].curve)

        def confusion(panel: Panel, trace: Trace) -> None:
            if trace.cutoff is None:
                panel.ax.set_axis_off()
                text = entry(trace.name, say(self.lang, "Reversed, so no cut-off"))
                panel.note(text, (0.5, 0.5), ha="center", va="center")
            else:
                draw_confusion(panel, trace.cutoff, trace.name, trace.classes, trace.rule)

        of_scores = {"dots": draw_dots, "histogram": draw_histogram, "rates": draw_rates}
        draw: Any = of_scores.get(kind, confusion)
        return Plot(partial(draw, trace=trace), [score])

    def _trade_off(self, kind: str, scores: Sequence[ScoreResult]) -> Plot:
        def area(score: ScoreResult) -> float | None:
            if kind == "det":
                return score.curve.equal_error_rate if self._has_every_row else None
            # The drawn curve's own, which a mean over folds is not; but a thinned curve has none.
            return (score if score.is_thinned else score.curve).average_precision

        is_marked = len(self.scores) <= MOST_CUTOFFS
        traces = [replace(self._trace(each, is_marked), area=area(each)) for each in scores]
        draw = draw_det if kind == "det" else draw_precision_recall
        return Plot(partial(draw, traces=traces), scores)

    def _probabilities(self, kind: str, scores: Sequence[ScoreResult]) -> Plot:
        self._require_every_row(Message("A {kind} curve", kind=kind))
        for score in scores:
            if not holds_probabilities(score.curve.tally):
                raise InputError(
                    "A {kind} curve needs probabilities of the positive class, from 0 to 1, and "
                    "{name!r} does not hold those. Choose another score or kind of figure.",
                    kind=kind,
                    name=score.name,
                )
        traces = list(map(self._trace, scores))
        if kind == "calibration":
            level = self.analysis.plan.confidence_level
            return Plot(partial(draw_calibration, traces=traces, level=level), scores)
        prevalence = self.analysis.plan.prevalence
        draw = partial(draw_decision, traces=traces, prevalence=prevalence)
        return Plot(draw, scores)

    def _require_every_row(self, what: Message) -> None:
        if not self._has_every_row:
            raise InputError(
                "{what} needs the whole curve, and the Dask engine keeps only some of its points. "
                "Use the memory engine, or leave that out.",
                what=what,
            )

    @property
    def _has_every_row(self) -> bool:
        return not any(score.is_thinned for score in self.scores)

    def _trace(self, score: ScoreResult, is_marked: bool = True) -> Trace:
        plan = self.analysis.plan
        negative = terms.OTHER_CLASSES(self.lang) if score.negative is None else score.negative
        return Trace(
            curve=score.curve,
            name=label(score),
            cutoff=score.cutoff if is_marked and not score.is_reversed else None,
            rule=cutoff_rule(score, self.lang),
            classes=(class_name(plan, score.positive), class_name(plan, negative)),
            spellings=score.spellings,
        )


def _estimate(row: Row, level: float) -> Estimate:
    value, low, high = row[1:4]
    return Estimate(value=value, low=low, high=high, se=math.nan, method="", confidence_level=level)


def _few_at_a_time(items: Sequence[_Item]) -> list[Sequence[_Item]]:
    """Runs of nearly equal length, each short enough for one plot.

    >>> _few_at_a_time("abcdefghi")
    ['abcde', 'fghi']
    """
    length = math.ceil(len(items) / math.ceil(len(items) / MOST_CURVES))
    return [items[start : start + length] for start in range(0, len(items), length)]
