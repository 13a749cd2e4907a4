"""Which plots show a whole study: one for a few curves, and several where one would be crowded."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

from rocwise.errors import InputError
from rocwise.message import Lang, Message
from rocwise.output import terms
from rocwise.output.figures.cutoff_plots import draw_confusion, draw_histogram, draw_rates
from rocwise.output.figures.forest import MEAN, OVERALL, Row, draw_forest, row_of, table_rows
from rocwise.output.figures.kinds import Kind
from rocwise.output.figures.panel import Panel
from rocwise.output.figures.probabilities import draw_calibration, draw_decision
from rocwise.output.figures.roc_plot import draw_folds, draw_roc
from rocwise.output.figures.traces import Trace, area_text, entry
from rocwise.output.figures.trade_offs import draw_det, draw_precision_recall
from rocwise.stats.bootstrap.measures import check_span
from rocwise.stats.estimate import Estimate
from rocwise.stats.views.calibration import holds_probabilities
from rocwise.study import Analysis, ScoreResult
from rocwise.study.present.shared import class_name, cutoff_rule, label

_POOLED = Message("All folds pooled")
_NO_CUTOFF = Message("Reversed, so no cut-off")
_EACH_CLASS = Message("Each class against the rest")
_ALL_CLASSES = {
    "ovo": Message("One-vs-one AUC"),
    "ovr": Message("One-vs-rest AUC"),
}

_MOST_CURVES = 7
_MOST_CUTOFFS = 3

_Item = TypeVar("_Item")


class Plot(NamedTuple):
    """One plot, yet to be drawn, and the scores that it shows."""

    draw: Callable[[Panel], None]
    scores: Sequence[ScoreResult]
    title: str | None = None


@dataclass(frozen=True)
class StudyPlots:
    """Plans the plots of some of a study's scores. Every number quoted is the study's own."""

    analysis: Analysis
    scores: Sequence[ScoreResult]
    lang: Lang
    log_fpr: bool
    band: bool | None

    def of_kind(self, kind: Kind) -> list[Plot]:
        match kind:
            case "roc":
                return self._roc()
            case "forest":
                return self._forest()
            case "histogram" | "rates" | "confusion":
                return [self._at_cutoff(kind, score) for score in self.scores]
            case "precision-recall" | "det":
                return [self._trade_off(kind, some) for some in _few_at_a_time(self.scores)]
            case "calibration" | "decision":
                return [self._probabilities(kind, some) for some in _few_at_a_time(self.scores)]
        return [plot for score in self.scores for plot in self._overview(score)]

    def _overview(self, score: ScoreResult) -> list[Plot]:
        others = (self._at_cutoff(kind, score) for kind in ("histogram", "rates", "confusion"))
        return [self._folds([score]) if score.folds else self._curves([score]), *others]

    def _roc(self) -> list[Plot]:
        if any(score.group_curves for score in self.scores):
            return [plot for score in self.scores for plot in self._groups(score)]
        if self.scores[0].folds is not None:
            return list(map(self._folds, _few_at_a_time(self.scores)))
        return list(map(self._curves, _few_at_a_time(self.scores)))

    def _curves(self, scores: Sequence[ScoreResult]) -> Plot:
        plan = self.analysis.plan
        is_marked = len(self.scores) <= _MOST_CUTOFFS or len(scores) == 1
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
        )
        return Plot(draw, scores, self._multiclass_title())

    def _band_level(self, *, by_default: bool) -> float | None:
        plan = self.analysis.plan
        if self.band:
            self._require_every_row("A band")
        is_wanted = by_default and self._has_every_row if self.band is None else self.band
        return plan.confidence_level if is_wanted else None

    def _multiclass_title(self) -> str | None:
        mean, auc = self.analysis.multiclass, self.analysis.multiclass_auc
        if mean is None:
            return None
        whole = area_text(_ALL_CLASSES[mean.scheme](self.lang), auc, self.lang)
        return f"{whole}\n{_EACH_CLASS(self.lang)}"

    def _groups(self, score: ScoreResult) -> list[Plot]:
        if score.groups is None or not score.group_curves:
            return [self._curves([score])]
        level = self.analysis.plan.confidence_level
        rows = (row for row in table_rows(score.groups) if not math.isnan(row.value))
        traces = [
            Trace(curve=curve, name=name, area=_estimate(row, level))
            for (name, curve), row in zip(score.group_curves.items(), rows, strict=True)
        ]
        draw = partial(
            draw_roc, band_level=self._band_level(by_default=False), log_fpr=self.log_fpr
        )
        title = terms.SCORE_BY(self.lang, score=label(score), column=self.analysis.plan.by)
        return [Plot(partial(draw, traces=some), [score], title) for some in _few_at_a_time(traces)]

    def _folds(self, scores: Sequence[ScoreResult]) -> Plot:
        results = [(each.name, each.folds, each.auc) for each in scores if each.folds is not None]
        return Plot(partial(draw_folds, results=results, log_fpr=self.log_fpr), scores)

    def _forest(self) -> list[Plot]:
        if self.scores[0].groups is not None or (len(self.scores) == 1 and self.scores[0].folds):
            return list(map(self._forest_within, self.scores))
        rows = [row_of(label(score), score.auc, score.curve) for score in self.scores]
        mean, auc = self.analysis.multiclass, self.analysis.multiclass_auc
        if mean is not None and auc is not None:
            rows.append(row_of(_ALL_CLASSES[mean.scheme](self.lang), auc, is_summary=True))
        return [Plot(partial(draw_forest, rows=rows), self.scores)]

    def _forest_within(self, score: ScoreResult) -> Plot:
        """One score's groups, or its folds, above the whole."""
        plan = self.analysis.plan
        if score.groups is not None:
            rows = table_rows(score.groups, plan.confidence_level)
        else:
            folds = score.folds.curves.items() if score.folds else ()
            rows = [
                row_of(key, curve.auc_ci(plan.confidence_level, method=plan.auc_method), curve)
                for key, curve in folds
            ]
        whole = OVERALL if score.folds is None else MEAN
        rows.append(row_of(whole(self.lang), score.auc, score.curve, is_summary=True))
        title = terms.SCORE_BY(self.lang, score=label(score), column=plan.by or plan.fold)
        return Plot(partial(draw_forest, rows=rows), [score], title)

    def _at_cutoff(self, kind: str, score: ScoreResult) -> Plot:
        trace = replace(self._trace(score), name=score.name)

        def confusion(panel: Panel, trace: Trace) -> None:
            if trace.cutoff is None:
                panel.ax.set_axis_off()
                text = entry(trace.name, _NO_CUTOFF(self.lang))
                panel.note(text, (0.5, 0.5), ha="center", va="center")
            else:
                draw_confusion(panel, trace.cutoff, trace.name, trace.classes, trace.rule)

        draw: Any = {"histogram": draw_histogram, "rates": draw_rates, "confusion": confusion}[kind]
        return Plot(partial(draw, trace=trace), [score], self._pooled_title())

    def _trade_off(self, kind: str, scores: Sequence[ScoreResult]) -> Plot:
        def area(score: ScoreResult) -> float | None:
            if kind == "det":
                return score.curve.equal_error_rate if self._has_every_row else None
            # With folds the study's figure is their mean, which is not this curve's area.
            return score.curve.average_precision if score.folds else score.average_precision

        is_marked = len(self.scores) <= _MOST_CUTOFFS
        traces = [replace(self._trace(each, is_marked), area=area(each)) for each in scores]
        draw = draw_det if kind == "det" else draw_precision_recall
        return Plot(partial(draw, traces=traces), scores, self._pooled_title())

    def _probabilities(self, kind: str, scores: Sequence[ScoreResult]) -> Plot:
        self._require_every_row(f"A {kind} curve")
        for score in scores:
            if not holds_probabilities(score.curve.tally):
                raise InputError(
                    f"A {kind} curve needs probabilities of the positive class, from 0 to 1, and "
                    f"{score.name!r} does not hold those. Choose another score or kind of figure."
                )
        traces = list(map(self._trace, scores))
        if kind == "calibration":
            return Plot(partial(draw_calibration, traces=traces), scores, self._pooled_title())
        prevalence = self.analysis.plan.prevalence
        draw = partial(draw_decision, traces=traces, prevalence=prevalence)
        return Plot(draw, scores, self._pooled_title())

    def _require_every_row(self, what: str) -> None:
        if not self._has_every_row:
            raise InputError(
                f"{what} needs the whole curve, and the Dask engine keeps only some of its points. "
                "Use the memory engine, or leave that out."
            )

    @property
    def _has_every_row(self) -> bool:
        return not any(score.is_thinned for score in self.scores)

    def _pooled_title(self) -> str | None:
        return None if self.analysis.plan.fold is None else _POOLED(self.lang)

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
    length = math.ceil(len(items) / math.ceil(len(items) / _MOST_CURVES))
    return [items[start : start + length] for start in range(0, len(items), length)]
