"""Where each score is cut, how well it does there, and how much that choice flatters it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from rocwise.checks import check_positive, check_share
from rocwise.message import Lang, Message, Note, say
from rocwise.output import formats, terms
from rocwise.output.document import Section
from rocwise.study.options import CUTOFF, Option, share
from rocwise.study.part import Part, Record
from rocwise.study.parts.cutoffs.tables import MEASURES, cutoff_sections, is_brief
from rocwise.study.present.method_names import about_methods
from rocwise.study.present.shared import (
    cutoff_rule,
    estimate_record,
    fields,
    label,
    rates_at_cutoff,
    some,
    threshold_text,
)

if TYPE_CHECKING:
    from rocwise.stats.cutoffs.point import OperatingPoint
    from rocwise.study.part import Analysis, Plan, ScoreResult, Work


MOST_CORRECTED = 50
_ESTIMATES = (*MEASURES, "sensitivity_at_target", "specificity_at_target")

_AT_CUTOFF = Message(
    "Calling {score} {rule} positive gives sensitivity {sensitivity} and specificity {specificity}."
)
CUTOFF_BEYOND_SCORES = Note(
    "cutoff_beyond_scores",
    "The cut-off {cutoff} lies beyond every score ({low} to {high}), so every row gets the same "
    "call. Check its unit: a percentage needs its sign, as 60% is 0.6.",
)
NOT_CORRECTED = Note(
    "not_corrected",
    "The correction for optimism was not run, as it would be slow on this much data. To run it, "
    "give --resamples 200.",
)
# For the methods paragraph, in the past tense and the plain style of papers.
_SAY_FORCED = Message("A score with at most two values left no cut-off to choose ({values}).")
_SAY_FIXED = Message("The {n:cut-off|cut-offs} ({values}) {n:was|were} fixed beforehand.")
_SAY_CHOSEN = Message(
    "The {n:cut-off|cut-offs} ({values}) {n:was|were} not fixed beforehand, but chosen on these "
    "data for {rule}."
)
_SAY_ROUGHLY_GUARANTEED = Message(
    "The guarantee was approximate: a tolerance limit at the design's effective number of cases."
)
_SAY_GUARANTEED = Message(
    "The guarantee was a distribution-free tolerance limit, from the order statistics."
)
_SAY_CORRECTED = Message(
    "The optimism of that choice was estimated by repeating it in {n:,} bootstrap resamples "
    "(seed {seed}), and corrected values are given beside the apparent ones."
)
_SAY_PREVALENCE = Message("Predictive values were computed for a prevalence of {share}.")
_SAY_AT_CUTOFF = {
    "wilson": Message("Intervals for proportions were Wilson's."),
    "log": Message("Those for likelihood and odds ratios were by the log method."),
    "log-half": Message(
        "Where a cell of the table was empty, a ratio's limits were taken on the log scale after "
        "adding a half (0.5) to every cell."
    ),
    "wilson-target": Message(
        "A further interval, rocwise's own construction, was for the rate where the target is "
        "truly met, and allowed for the estimated threshold."
    ),
}
_SAY_BY_BAYES = Message(
    "At that prevalence, their intervals came from those of the likelihood ratios, and accuracy's "
    "from those of sensitivity and specificity."
)


def _check_plan(_: str, plan: Plan) -> None:
    """A slip in choosing the cut-off should not wait for a long read."""
    from rocwise.study.parts.cutoffs.choice import requests

    requests(plan)


def _option(name: str, takes: str, text: Message, parse: Any = str, **more: Any) -> Option:
    return Option(name, CUTOFF, takes, text, parse, agrees=_check_plan, **more)


def _target(name: str, text: Message, *excludes: str) -> Option:
    return _option(name, "P", text, share, check=partial(check_share, ends=True), excludes=excludes)


class Cutoffs(Part):
    options = (
        _option("cutoff", "RULE", Message("a value fixed beforehand, or youden (default), corner, "
                "mcc, cost, f1, f2; repeat for one a score"), repeats=True),
        _target("sensitivity", Message("reach at least this sensitivity")),
        _target("tpr", Message("the same as --sensitivity"), "sensitivity"),
        _target("recall", Message("the same as --sensitivity"), "sensitivity", "tpr"),
        _target("specificity", Message("reach at least this specificity")),
        _target("fpr", Message("keep to at most this false positive rate")),
        _target("precision", Message("reach at least this PPV")),
        _option("guarantee", "", Message("reach the target in the population too")),
        _option("miss_cost", "X", Message("the cost of a false negative"), float,
                check=check_positive),
        _option("false_alarm_cost", "X", Message("the cost of a false positive"), float,
                check=check_positive),
        _option("prevalence", "P", Message("where the score will be used"), share,
                check=check_share),
    )  # fmt: skip

    def run(self, work: Work) -> None:
        from rocwise.study.thresholds import are_beyond_scores, score_range

        if not work.has_rows:
            return
        plan = work.plan
        # Plain counts resample in constant time; clusters and sampling weights, row by row.
        is_slow = len(plan.scores) > MOST_CORRECTED or (_has_design(plan) and work.is_large)
        corrects = not is_slow if plan.resamples is None else plan.resamples > 0

        def results(score: ScoreResult) -> dict[str, Any]:
            point, found = score.cutoff, {}
            if corrects and not score.is_reversed:
                found = fields(point, "corrected", "stability")
            if not point.rule.is_chosen and are_beyond_scores(point.threshold, score.curve):
                ends = score_range(score.curve, score.censored)
                note = CUTOFF_BEYOND_SCORES.of(cutoff=point.threshold, **ends)
                found["notes"] = (note, *score.notes)
            return found

        work.update(results)
        is_chosen = any(score.cutoff.is_chosen and not score.is_reversed for score in work.scores)
        if is_chosen and is_slow and plan.resamples is None and not plan.guarantee:
            work.notes.append(NOT_CORRECTED)

    def about_best(self, analysis: Analysis, ranked: list[ScoreResult], lang: Lang) -> str:
        best = ranked[0]
        if best.cutoff.threshold in (None, *(each.value for each in best.censored)):
            return ""
        return _AT_CUTOFF(
            lang, score=best.name, rule=cutoff_rule(best, lang), **rates_at_cutoff(best)
        )

    def sections(self, analysis: Analysis, lang: Lang) -> list[Section]:
        return cutoff_sections(analysis, lang)

    def methods(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        plan, scores = analysis.plan, [score for score in analysis.scores if not score.is_reversed]
        by_way: dict[tuple[Message, str], list[ScoreResult]] = {}
        for score in scores:
            way = _SAY_FORCED if score.cutoff.is_forced else _SAY_FIXED, ""
            if score.cutoff.is_chosen:
                way = _SAY_CHOSEN, score.cutoff.rule.message(lang)
            by_way.setdefault(way, []).append(score)
        for (phrase, rule), own in by_way.items():
            values = some([f"{label(score)} {cutoff_rule(score, lang)}" for score in own], lang)
            yield phrase(lang, n=len(own), values=values, rule=rule)
        chosen = [score.cutoff for score in scores if score.cutoff.is_chosen]
        if scores and plan.guarantee:
            yield (_SAY_ROUGHLY_GUARANTEED if _has_design(plan) else _SAY_GUARANTEED)(lang)
        if plan.prevalence is None and any(point.rule.code == "cost" for point in chosen):
            yield say(lang, "Costs were weighed at the sample's own prevalence.")
        if any(point.n_ties > 1 for point in chosen):
            yield say(lang, "Among equally good cut-offs the most sensitive was taken.")
        if counts := [score.corrected.n_resamples for score in scores if score.corrected]:
            yield _SAY_CORRECTED(lang, n=max(counts), seed=plan.seed)
            yield from about_methods(["bootstrap"], plan, lang)
        elif chosen and not plan.guarantee:
            yield say(lang, "Accuracy was not corrected for the optimism of that choice.")
        if scores and plan.prevalence is not None:
            yield _SAY_PREVALENCE(lang, share=formats.share(plan.prevalence))
        if not is_brief(analysis):
            yield from _accuracy([score.cutoff for score in scores], plan, lang)

    def score_record(self, analysis: Analysis, score: ScoreResult) -> Record:
        point = score.cutoff
        found = {
            "threshold": point.threshold,
            "text": None if point.threshold is None else threshold_text(score, point.threshold),
            "rule": {"code": point.rule.code, **point.rule.values},
            **fields(point, "is_chosen", "is_forced", "n_ties", *terms.CELLS),
            **{name: estimate_record(getattr(point, name)) for name in _ESTIMATES},
            **fields(point, "youden", "f1", "mcc", "prevalence"),
            "corrected": score.corrected and fields(score.corrected),
            "stability": score.stability and fields(score.stability),
        }
        return {"cutoff": found}


def _has_design(plan: Plan) -> bool:
    return plan.cluster is not None or plan.weight_kind == "sampling"


def _accuracy(points: list[OperatingPoint], plan: Plan, lang: Lang) -> Iterator[str]:
    found = (getattr(point, name) for point in points for name in _ESTIMATES)
    used = {each.method for each in found if each is not None and each.reason is None}
    yield from (phrase(lang) for method, phrase in _SAY_AT_CUTOFF.items() if method in used)
    if used and plan.prevalence is not None:
        yield _SAY_BY_BAYES(lang)
    if used and _has_design(plan):
        yield say(lang, "These used the design's effective sample sizes.")
