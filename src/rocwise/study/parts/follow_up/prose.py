"""What is said of a study of follow-up: its answer, and a paper's methods, results and legends."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from rocwise import bibliography as works
from rocwise.bibliography import Cited
from rocwise.message import Message, listing, say, sentences
from rocwise.output import formats
from rocwise.study.paper.legends import exhibit
from rocwise.study.part import Exhibit
from rocwise.study.parts.aucs import reversal_methods
from rocwise.study.parts.comparisons import lead_text, reference_of
from rocwise.study.parts.cutoffs import SAY_FIXED, SAY_UNCORRECTED
from rocwise.study.parts.cutoffs.tables import corrected_result
from rocwise.study.parts.follow_up.view import (
    AUC_OVER_TIME,
    MOST_DRAWN,
    NOT_ADJUSTED,
    OVER_TIME,
    View,
)
from rocwise.study.present.shared import cutoff_rule, holm_p, quoted_rates, some

if TYPE_CHECKING:
    from rocwise.stats.compare.difference import Difference

_MOST_TOLD = 3
_ONE = Message("For predicting {event} by {horizon}, {score} has an AUC of {auc}.")
_BEST = Message("For predicting {event} by {horizon}, {score} has the highest AUC: {auc}.")
_JOINT = Message("For predicting {event} by {horizon}, {score} share the highest AUC, {auc}.")
_ONE_LATER = Message("By {horizon}, it is {auc}.")
_BEST_LATER = Message("By {horizon}, the highest is that of {score}: {auc}.")
_JOINT_LATER = Message("By {horizon}, {score} share the highest, {auc}.")

# For a paper, in the past tense and its plain style.
_SAY_EVENT = Message(
    "The event was {event}, and the variable {column} gave the length of follow-up."
)
_SAY_CENSORED = Message("Follow-up that ended with {status} was censored.")
_SAY_COMPETING = Message(
    "Rows with {status} had a competing event, and counted as controls from then on."
)
_SAY_CURVES = Message(
    "Time-dependent ROC curves were estimated at {horizons}, with cumulative cases (the event by "
    "that time) and dynamic controls (no event by then)."
)
_SAY_WEIGHTS = Message(
    "Censoring was taken to be independent of the scores and of risk, and was allowed for by "
    "inverse probability of censoring weights from the Kaplan-Meier estimator."
)
_SAY_VARIANCE = Message(
    "The area under each curve (AUC) counted ties as one half, and its variance came from the "
    "influence function, with the term for estimating the weights."
)
_SAY_LIMITS = {
    "wald": Message("Its {level} confidence interval was Wald's."),
    "logit-wilson": Message(
        "Its {level} confidence interval took the outer limits of a logit interval with Student's "
        "t and of a Wilson score interval with a small-sample correction, which is rocwise's own "
        "construction."
    ),
}
_SAY_COMPARED = {
    "wald": Message("At each horizon the AUCs were compared by a two-sided paired Wald test."),
    "logit-wilson": Message(
        "At each horizon the AUCs were compared by a two-sided paired t test on the influence "
        "functions, with rocwise's own widening towards MOVER's interval where few rows are "
        "misranked."
    ),
}
_SAY_CHOSEN = Message("Cut-offs were chosen on these data, at each horizon, for {rule}.")
_SAY_RATES = Message(
    "Sensitivity, specificity and predictive values used the same weights, with Wilson's intervals "
    "at the effective sample size; likelihood ratios had those of the log method."
)
_SAY_CORRECTED = Message(
    "The optimism of that choice was estimated by repeating it in {n:,} bootstrap resamples (seed "
    "{seed}), with the weights held fixed."
)
_SAY_C = Message(
    "Harrell's C was computed over all of follow-up and Uno's C up to {horizon}, with "
    "infinitesimal-jackknife variances and intervals of the same kind as the AUC's."
)
_SAY_FOLLOWED = Message(
    "During follow-up, {events:,} had the event and {censored:,} were censored."
)
_SAY_FOLLOWED_TO_ANY = Message(
    "During follow-up, {events:,} had the event, {competing:,} had a competing event and "
    "{censored:,} were censored."
)
_SAY_AT = Message(
    "By {horizon}, {n:,} had had the event (cumulative incidence {incidence}), and the AUC was "
    "{aucs}."
)
_SAY_HIGHEST_AT = Message(
    "By {horizon}, {n:,} had had the event (cumulative incidence {incidence}), and the highest "
    "AUCs were {aucs}."
)
_SAY_BAND = Message(
    "The {level} simultaneous confidence band, rocwise's own construction, came from order "
    "statistics at each class's effective sample size, and so was approximate."
)
_SAY_OVER_TIME = Message(
    "For a score with one value, the AUC and its pointwise interval were also estimated at up to "
    "40 times from the tenth event to the last horizon."
)
_SAY_GAP = Message("The AUC of {first} less that of {second} was {gap} ({p}).")
_SAY_CUTOFF = Message(
    "At {horizon}, {score} {rule} had a sensitivity of {sensitivity} and a specificity of "
    "{specificity}."
)


def _told(view: View) -> list[int]:
    """The horizons that prose has room for: all, or the first and the last that were given."""
    return [*view.numbers] if len(view.numbers) <= _MOST_TOLD else [0, view.numbers[-1]]


def _ranked(view: View, at: int) -> list[str]:
    """The runs that point the right way, from the highest AUC down."""
    runs = [run for run, own in view.part.columns.items() if not view.reversed & {*own}]
    return sorted(runs, key=lambda run: -view.auc(run, at).value)


def headline(view: View) -> str:
    lang = view.lang
    said: list[str] = []
    for at in _told(view):
        best, *others = runs = _ranked(view, at)
        auc = view.auc(best, at)
        joint = [view.part.columns[r][at] for r in runs if view.auc(r, at).value == auc.value]
        first, later = (_BEST, _BEST_LATER) if others else (_ONE, _ONE_LATER)
        if len(joint) > 1:
            first, later = _JOINT, _JOINT_LATER
        phrase = later if said else first
        said.append(phrase(
            lang, event=view.event, horizon=view.horizon(at), score=some(joint, lang),
            auc=formats.decimal(auc.value) if len(joint) > 1 else formats.quoted(auc, lang),
        ))  # fmt: skip
        if at == 0 and len(joint) == 1 and (gap := _lead(view, at, runs)) is not None:
            said.append(lead_text(gap, gap.second, len(view.part.pairs[at]) > 1, lang))
    return sentences(said, lang)


def _lead(view: View, at: int, runs: list[str]) -> Difference | None:
    """The best score less the reference, or else less the next best."""
    from rocwise.stats.compare.difference import turned

    pairs = view.part.pairs[at] if view.part.pairs and runs else []
    pairs = [*pairs, *map(turned, pairs)]
    names = [view.part.columns[run][at] for run in runs]
    own = [gap for gap in pairs if gap.first == names[0] and not math.isnan(gap.holm_pvalue)]
    return min(own, key=lambda each: each.value, default=None)


def methods(view: View) -> Iterator[str]:
    lang, part, plan = view.lang, view.part, view.analysis.plan
    yield _SAY_EVENT(lang, event=view.status("event"), column=plan.time)
    if part.ends["censored"][1]:
        yield _SAY_CENSORED(lang, status=view.status("censored"))
    horizons = some([*map(view.horizon, view.numbers)], lang)
    yield Cited(_SAY_CURVES(lang, horizons=horizons), works.HEAGERTY_2000)
    if view.has_competing:
        yield Cited(_SAY_COMPETING(lang, status=view.status("competing")), works.BLANCHE_2013)
    for run in (run for run, own in part.columns.items() if len({*own}) > 1):
        names = some(part.columns[run], lang)
        yield say(lang, "{names} were one score, with a value for each horizon.", names=names)
    yield Cited(_SAY_WEIGHTS(lang), works.UNO_2007, works.KAPLAN_1958)
    yield Cited(_SAY_VARIANCE(lang), works.BLANCHE_2013)
    if any(view.auc(run, at).reason is None for run in part.columns for at in view.numbers):
        yield _SAY_LIMITS[part.found.method](lang, level=formats.share(plan.confidence_level))
    yield from _incidence_methods(view)
    yield from reversal_methods(view.analysis, lang)
    yield from _comparison_methods(view)
    yield from _cutoff_methods(view)
    if part.concordance:
        text = _SAY_C(lang, horizon=view.horizon(view.last))
        yield Cited(text, works.HARRELL_1982, works.UNO_2011)


def _incidence_methods(view: View) -> Iterator[str]:
    lang = view.lang
    if view.has_competing:
        text = say(lang, "Cumulative incidence was the Aalen-Johansen estimate.")
        yield Cited(text, works.AALEN_1978)
    else:
        yield say(lang, "Cumulative incidence was one less the Kaplan-Meier estimate.")
    if not math.isnan(view.part.found.median_follow_up):
        yield say(lang, "Median follow-up was by the reverse Kaplan-Meier method.")


def _comparison_methods(view: View) -> Iterator[str]:
    lang, pairs = view.lang, view.part.pairs
    if not any(gap.pvalue >= 0 for own in pairs for gap in own):
        return
    method = view.part.found.method
    cited = (works.BLANCHE_2013,) if method == "wald" else (works.BLANCHE_2013, works.ZOU_2008)
    yield Cited(_SAY_COMPARED[method](lang), *cited)
    if reference := reference_of(view.analysis.plan):
        yield say(lang, "Each score was compared with {name} only.", name=reference)
    if len(pairs[0]) > 1:
        text = say(lang, "Within each horizon, p-values were adjusted by Holm's method.")
        yield Cited(text, works.HOLM_1979)
    if len(pairs) > 1:
        yield NOT_ADJUSTED(lang)


def _cutoff_methods(view: View) -> Iterator[str]:
    lang, scores = view.lang, view.reported()
    points = [(s, point) for _, s in scores for point in (s.cutoff, *s.more_cutoffs)]
    fixed = {f"{s.name} {cutoff_rule(s, lang, p)}": p for s, p in points if p.rule.code == "fixed"}
    if fixed:
        yield SAY_FIXED(lang, n=len(fixed), values=some([*fixed], lang))
    rules = {point.rule.message(lang): point.rule for _, point in points if point.is_chosen}
    for text, rule in rules.items():
        cited = [works.YOUDEN_1950] if rule.code == "youden" else []
        yield Cited(_SAY_CHOSEN(lang, rule=text), *cited)
    if counts := [score.corrected.n_resamples for _, score in scores if score.corrected]:
        yield _SAY_CORRECTED(lang, n=max(counts), seed=view.analysis.plan.seed)
    elif rules:
        yield SAY_UNCORRECTED(lang)
    if scores:
        yield Cited(_SAY_RATES(lang), works.WILSON_1927, works.KATZ_1978)


def results(view: View) -> Iterator[str]:
    lang, part = view.lang, view.part
    events, competing, censored = (n for _, n in part.ends.values())
    yield (_SAY_FOLLOWED_TO_ANY if competing else _SAY_FOLLOWED)(
        lang, events=events, competing=competing, censored=censored
    )
    if not math.isnan(median := part.found.median_follow_up):
        yield say(lang, "Median follow-up was {time}.", time=view.length(median))
    for at in _told(view):
        yield from _results_at(view, at)
    for name in [run for run in _ranked(view, view.last) if run in part.concordance][:1]:
        harrell, uno = (formats.quoted(each, lang) for each in part.concordance[name])
        text = Message("For {score}, Harrell's C was {harrell} and Uno's C was {uno}.")
        yield text(lang, score=name, harrell=harrell, uno=uno)


def _results_at(view: View, at: int) -> Iterator[str]:
    lang, part, horizon = view.lang, view.part, view.horizon(at)
    runs = _ranked(view, at)
    aucs = [
        say(
            lang,
            "{auc} for {score}",
            auc=formats.quoted(view.auc(run, at), lang),
            score=part.columns[run][at],
        )
        for run in (runs or [*part.columns])[:_MOST_TOLD]
    ]
    counts = part.found.counts
    yield (_SAY_HIGHEST_AT if len(runs or part.columns) > _MOST_TOLD else _SAY_AT)(
        lang, horizon=horizon, n=counts.cases[at], incidence=formats.percent(counts.incidence[at]),
        aucs=listing(aucs, lang),
    )  # fmt: skip
    if (gap := _lead(view, at, runs)) is not None:
        p = holm_p(gap, len(part.pairs[at]) > 1, lang)
        yield _SAY_GAP(lang, first=gap.first, second=gap.second, gap=formats.quoted(gap, lang), p=p)
    score = part.scores.get((runs[0], at)) if runs and at == 0 else None
    if score and not score.is_reversed and score.cutoff.threshold is not None:
        rule, rates = cutoff_rule(score, lang), quoted_rates(score.cutoff, lang)
        yield _SAY_CUTOFF(lang, horizon=horizon, score=score.name, rule=rule, **rates)
        yield from corrected_result(score, lang)


def exhibits(view: View) -> list[Exhibit]:
    lang, level = view.lang, formats.share(view.part.found.confidence_level)
    horizons = listing(map(view.horizon, view.numbers[:MOST_DRAWN]), lang)
    alone = [*view.part.scores.values()][:MOST_DRAWN] if len(view.part.columns) == 1 else []
    usual = exhibit("roc", replace(view.analysis, scores=(*(alone or view.scores_at(0)),)), lang)
    curves = [
        say(
            lang,
            "Each curve sets those who had the event ({event}) by its horizon against those who "
            "had not, with weights for censoring.",
            event=view.status("event"),
        ),
        *usual.legend,
    ]
    over_time = [
        say(
            lang,
            "Markers and bars are the AUC and its {level} confidence interval at each horizon.",
            level=level,
        ),
        say(lang, "Each interval, and any shading, holds for one time alone."),
        say(lang, "The horizontal line is chance."),
    ]
    title = say(lang, "Time-dependent ROC curves at {horizons}", horizons=horizons)
    has_grid = any(len({*own}) == 1 for own in view.part.columns.values())
    drawn = [say(lang, "The curves were drawn for each horizon, with ties as straight lines.")]
    drawn += [_SAY_BAND(lang, level=level)] if usual.methods[1:] else []
    plotted = [say(lang, "The AUC was plotted against the horizon.")]
    plotted += [_SAY_OVER_TIME(lang)] if has_grid else []
    return [
        Exhibit("roc", title, curves, drawn),
        Exhibit(OVER_TIME, AUC_OVER_TIME(lang), over_time, plotted),
    ]
