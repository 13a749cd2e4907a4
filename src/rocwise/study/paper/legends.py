"""The title, legend and methods of each kind of figure that any study can have."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from rocwise import bibliography as works
from rocwise.bibliography import Cited, Reference
from rocwise.message import Lang, Message, listing, say
from rocwise.output import formats, terms
from rocwise.study.part import Exhibit
from rocwise.study.present.shared import best_first, class_name, label, p_equals, partial_range

if TYPE_CHECKING:
    from rocwise.stats.compare.comparison import Comparison
    from rocwise.study.part import Analysis, ScoreResult

_MOST_DOT_PLOTS, _MOST_IN_TITLE = 6, 4
_DIAGONAL = Message("The diagonal is the curve of a score that carries no information.")
_OWN_ROWS = Message(
    "Each score is shown on all the rows that have it, and any test between scores is on the rows "
    "that have every score."
)
TWO_DIFFER = Message("Difference in AUC: {p}")
_ALL_EQUAL = Message("Test of equal AUCs: {p}")
_AT_CUTOFF = Message("The dashed line is the cut-off.")
_SAY_CURVES = Message(
    "Empirical ROC curves were drawn, with tied values joined by a straight line."
)
_SAY_BAND = Message(
    "The {level} simultaneous confidence band of the curve, rocwise's own construction, was "
    "distribution-free and came from each class's order statistics."
)
_SAY_DOTS = Message("The values in each class were shown as dot plots with their medians.")
# A title, a legend, a sentence for the methods, and what that cites.
_PLAIN: dict[str, tuple[Message, Message, Message, tuple[Reference, ...]]] = {
    "forest": (
        Message("AUCs with their confidence intervals"),
        Message("Each symbol is an AUC and each line its {level} CI. The vertical line is chance."),
        Message("The AUCs and their intervals were shown in a forest plot."),
        (),
    ),
    "histogram": (
        Message("Histograms of {names}"),
        Message(
            "Bars are shares of each class: the positives upwards and the negatives downwards."
        ),
        Message("The values in each class were shown as histograms."),
        (),
    ),
    "rates": (
        Message("True and false positive rates at each threshold of {names}"),
        Message("Each step is a change of the threshold past an observed value."),
        Message("The true and false positive rates were plotted against the threshold."),
        (),
    ),
    "confusion": (
        Message("Results of {names} by the reference standard"),
        Message("Each cell gives its count, and its share of the actual class."),
        Message("Results at the cut-off were tabulated against the reference standard."),
        (),
    ),
    "precision-recall": (
        Message("Precision-recall curves of {names}"),
        Message("Precision is the positive predictive value at the sample's own prevalence."),
        Message("Precision-recall curves were drawn as steps, with no interpolation."),
        (works.DAVIS_2006,),
    ),
    "det": (
        Message("Detection error trade-off curves of {names}"),
        Message("Both error rates are on the probit scale."),
        Message("The two error rates were plotted against each other on probit axes."),
        (works.MARTIN_1997,),
    ),
    "calibration": (
        Message("Calibration of {names}"),
        Message("On the diagonal, the observed share of positives equals the predicted one."),
        Message(
            "Calibration was drawn as a smooth logistic curve with a pointwise band, on a "
            "restricted cubic spline of the logit where the data allowed one."
        ),
        (works.VAN_CALSTER_2016, works.DURRLEMAN_1989),
    ),
    "decision": (
        Message("Decision curves of {names}"),
        Message("Net benefit is shown beside that of treating all and of treating none."),
        Message("Net benefit at each threshold probability was shown by decision curve analysis."),
        (works.VICKERS_2006,),
    ),
}


def curve_exhibits(analysis: Analysis, lang: Lang) -> list[Exhibit]:
    """The curves, and dot plots of the best scores that take more than two values."""
    from rocwise.study.figures.plots import usual_kind

    found = [exhibit(usual_kind(analysis.scores), analysis, lang)]
    measured = [
        score
        for score in analysis.scores
        if score.negative is not None and not score.is_thinned and len(score.curve.tally.scores) > 2
    ]
    best = best_first(measured)[:_MOST_DOT_PLOTS]
    if best:
        dots = _dots([score for score in measured if score in best], analysis, lang)
        if len(best) < len(measured):
            dots = dots._replace(legend=[*dots.legend, terms.BEST_SHOWN(lang, n=len(best))])
        found.append(dots)
    return found


def exhibit(kind: str, analysis: Analysis, lang: Lang) -> Exhibit:
    """A figure of every score. A part that draws a kind of its own also describes it."""
    scores = analysis.scores
    if kind == "roc":
        return _roc(analysis, lang)
    if kind == "dots":
        return _dots(scores, analysis, lang)
    values = {"names": _names(scores, lang), "level": formats.share(analysis.plan.confidence_level)}
    if kind == "overview":
        each = [exhibit(own, analysis, lang) for own in ("histogram", "rates", "confusion")]
        each.insert(0, _roc(analysis, lang, has_own_plots=True))
        legend = [sentence for own in each for sentence in own.legend]
        methods = [sentence for own in each for sentence in own.methods]
        return Exhibit(kind, say(lang, "Overview of {names}", **values), legend, methods)
    if kind not in _PLAIN:
        return Exhibit(kind, say(lang, "Results for {names}", **values))
    title, said, method, cited = _PLAIN[kind]
    lined = [_AT_CUTOFF(lang)] if kind in ("histogram", "rates") and _has_cutoff(scores) else []
    return Exhibit(
        kind, title(lang, **values), [said(lang, **values), *lined], [Cited(method(lang), *cited)]
    )


def tested(found: Comparison | None, names: Sequence[str], lang: Lang) -> str:
    """The test of just these curves' AUCs, for their plot; empty if the study made none."""
    if found is None or len(names) < 2 or set(names) != set(found.names):
        return ""
    if all(len(curve.thresholds) <= 2 for curve in found.curves.values()):
        return ""  # Yes-or-no tests are compared by their rates.
    if len(names) == 2:
        phrase, gap = TWO_DIFFER, found.pair(*names)
        pvalue, is_bound = gap.pvalue, gap.pvalue_is_bound
    else:
        phrase, pvalue, is_bound = _ALL_EQUAL, found.overall.pvalue, False
    return "" if math.isnan(pvalue) else phrase(lang, p=p_equals(pvalue, is_bound))


def _names(scores: Sequence[ScoreResult], lang: Lang) -> str:
    if len(scores) > _MOST_IN_TITLE:
        return say(lang, "{n:,} scores", n=len(scores))
    return listing(map(label, scores), lang)


def _has_cutoff(scores: Sequence[ScoreResult]) -> bool:
    return not all(score.is_reversed for score in scores)


def roc_title(analysis: Analysis, lang: Lang) -> str:
    first, plan = analysis.scores[0], analysis.plan
    values = {"n": len(analysis.scores), "names": _names(analysis.scores, lang)}
    if first.negative is None:
        return say(lang, "ROC curves of each class against the rest")
    return say(
        lang,
        "ROC {n:curve|curves} of {names} for telling {positive} from {negative}",
        positive=class_name(plan, first.positive),
        negative=class_name(plan, first.negative),
        **values,
    )


def _roc(analysis: Analysis, lang: Lang, *, has_own_plots: bool = False) -> Exhibit:
    from rocwise.study.figures.plots import MOST_CURVES, MOST_CUTOFFS

    scores, plan = analysis.scores, analysis.plan
    level, is_alone = formats.share(plan.confidence_level), has_own_plots or len(scores) == 1
    has_band = is_alone and not scores[0].is_thinned

    def legend() -> Iterator[str]:
        if any(score.auc.reason is None for score in scores):
            yield terms.AUCS_IN_KEY(lang, level=level)
        is_one_plot = not is_alone and len(scores) <= MOST_CURVES
        if is_one_plot and tested(analysis.comparison, [each.name for each in scores], lang):
            yield say(lang, "The p-value is for the hypothesis that the AUCs are equal.")
        if (is_alone or len(scores) <= MOST_CUTOFFS) and _has_cutoff(scores):
            yield say(lang, "An open symbol marks a cut-off.")
        if has_band:
            yield say(
                lang, "The shaded band holds the whole curve with {level} confidence.", level=level
            )
        if plan.partial:
            yield say(lang, "The partial AUC is over {span}.", span=partial_range(plan, lang))
        if analysis.rows.unscored:
            yield _OWN_ROWS(lang)
        yield _DIAGONAL(lang)

    band = [_SAY_BAND(lang, level=level)] if has_band else []
    return Exhibit("roc", roc_title(analysis, lang), [*legend()], [_SAY_CURVES(lang), *band])


def _dots(scores: Sequence[ScoreResult], analysis: Analysis, lang: Lang) -> Exhibit:
    from rocwise.output.figures.drawings.dots import are_quantiles

    if any(are_quantiles(score.curve.tally) for score in scores):
        legend = [say(lang, "The dots are equally spaced quantiles of each class.")]
    elif analysis.plan.weight is not None:
        legend = [say(lang, "Each dot is one observation.")]
    else:
        legend = [say(lang, "Each dot is one row.")]
    legend.append(say(lang, "The solid bars are the medians."))
    if _has_cutoff(scores):
        legend.append(_AT_CUTOFF(lang))
    names, truth = _names(scores, lang), analysis.plan.truth
    title = say(lang, "Distribution of {names} by {truth}", names=names, truth=truth)
    return Exhibit("dots", title, legend, [_SAY_DOTS(lang)], tuple(each.name for each in scores))
