"""Where each score is cut, how well it does there, and how much that choice flatters it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from rocwise import bibliography as works
from rocwise.bibliography import Cited
from rocwise.checks import check_positive, check_share
from rocwise.message import Lang, Message, Note, say
from rocwise.output import formats
from rocwise.output.document import Section
from rocwise.study.options import CUTOFF, Option, share
from rocwise.study.part import Part, Record
from rocwise.study.parts.cutoffs.records import ESTIMATES, cutoff_record, equal_errors_record
from rocwise.study.parts.cutoffs.tables import Cut, chosen_on, corrected_result, cutoff_sections
from rocwise.study.present.method_names import about_methods
from rocwise.study.present.shared import (
    best_first,
    cutoff_rule,
    fields,
    label,
    quoted_rates,
    rates_at_cutoff,
    some,
)

if TYPE_CHECKING:
    from rocwise.stats.cutoffs.point import OperatingPoint
    from rocwise.study.part import Analysis, Plan, ScoreResult, Work


MOST_CORRECTED = 50
_MOST_TOLD = 3

_AT_CUTOFF = Message(
    "Calling {score} {rule} positive gives sensitivity {sensitivity} and specificity {specificity}."
)
_OF_TEST = Message("Its sensitivity is {sensitivity} and its specificity {specificity}.")
_RESULT = Message(
    "At a cut-off of {rule}, {score} had a sensitivity of {sensitivity} and a specificity of "
    "{specificity}."
)
_RESULT_OF_TEST = Message(
    "{score} had a sensitivity of {sensitivity} and a specificity of {specificity}."
)
_RESULT_PREDICTIVE = Message(
    "At a prevalence of {share}, its positive predictive value was {ppv} and its negative "
    "predictive value {npv}."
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
SAY_FIXED = Message("The {n:cut-off|cut-offs} ({values}) {n:was|were} fixed beforehand.")
_SAY_CHOSEN = Message(
    "The {n:cut-off|cut-offs} ({values}) {n:was|were} not fixed beforehand, but chosen {where} "
    "for {rule}."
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
SAY_UNCORRECTED = Message("Accuracy was not corrected for the optimism of that choice.")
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
_SAY_EQUAL_ERRORS = Message(
    "The equal error rate's interval inverted a score test of both error rates at any one cut-off."
)
_SAY_AGAINST_CHANCE = Message(
    "Each AUC was tested against 0.5, two-sided, by inverting its confidence interval, with no "
    "adjustment for the number of tests."
)
_SOURCES = {"youden": [works.YOUDEN_1950], "wilson": [works.WILSON_1927], "log": [works.KATZ_1978]}
_SAY_BY_BAYES = Message(
    "At the stated prevalence, the predictive values' intervals came from those of the likelihood "
    "ratios, and accuracy's from those of sensitivity and specificity."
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
        _option("cutoff", "RULE", Message('a value fixed beforehand, as 5, ">5" or "crp>5"; or '
                "youden (default), corner, mcc, cost, eer, f1, f2; repeat for more"), repeats=True),
        _target("sensitivity", Message("reach at least this sensitivity")),
        _target("tpr", Message("the same as --sensitivity"), "sensitivity"),
        _target("recall", Message("the same as --sensitivity"), "sensitivity", "tpr"),
        _target("specificity", Message("reach at least this specificity")),
        _target("fpr", Message("keep to at most this false positive rate")),
        _target("precision", Message("reach at least this PPV")),
        _target("alert_rate", Message("call at most this share of all rows positive"),
                "sensitivity", "tpr", "recall", "specificity", "fpr", "precision", "guarantee",
                "cutoff", "miss_cost", "false_alarm_cost"),
        _option("guarantee", "", Message("reach the target in the population too")),
        _option("miss_cost", "X", Message("the cost of a false negative"), float,
                check=check_positive),
        _option("false_alarm_cost", "X", Message("the cost of a false positive"), float,
                check=check_positive),
        _option("prevalence", "P", Message("where the score will be used"), share,
                check=check_share),
    )  # fmt: skip

    def run(self, work: Work) -> None:
        from rocwise.study.parts.cutoffs.choice import every_request, operating_point

        if not work.has_rows:
            return
        plan, is_corrected = work.plan, corrects(work)
        asked = dict(zip(plan.scores, every_request(plan), strict=True))

        def results(score: ScoreResult) -> dict[str, Any]:
            curve, spelt = score.curve, (score.censored, score.grades)
            more = [
                operating_point(each, curve, plan, *spelt) for each in asked.get(score.name, [])[1:]
            ]
            notes = beyond_scores(score, [score.cutoff, *more])
            found = {"more_cutoffs": tuple(more), "notes": (*notes, *score.notes)}
            if is_corrected and not score.is_reversed:
                found |= fields(score.cutoff, "corrected", "stability")
            return found

        work.update(results)
        is_chosen = any(_is_sought(score.cutoff) and not score.is_reversed for score in work.scores)
        if is_chosen and not is_corrected and plan.resamples is None:
            work.notes.append(NOT_CORRECTED)

    def about_best(self, analysis: Analysis, ranked: list[ScoreResult], lang: Lang) -> str:
        """Unless a later part has more to say of the cut-offs."""
        best, zones = ranked[0], ranked[0].zones
        if is_all_paired(analysis) or (zones and (zones.rule_out or zones.rule_in)):
            return ""
        if best.cutoff.threshold in (None, *(each.value for each in best.censored)):
            return ""
        phrase = _OF_TEST if best.grades and is_its_own_call(best) else _AT_CUTOFF
        return phrase(lang, score=best.name, rule=cutoff_rule(best, lang), **rates_at_cutoff(best))

    def sections(self, analysis: Analysis, lang: Lang) -> Iterator[Section]:
        return cutoff_sections(analysis, lang)

    def results(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        scores = best_first(
            s for s in analysis.scores if not s.is_reversed and s.cutoff.threshold is not None
        )
        for score in scores[: _MOST_TOLD if len(scores) <= _MOST_TOLD else 1]:
            yield from _results(score, lang, is_in_full=score is scores[0])

    def methods(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        plan, scores = analysis.plan, [score for score in analysis.scores if not score.is_reversed]
        if any(getattr(score.auc, "pvalue", -1) >= 0 for score in analysis.scores) and scores:
            yield _SAY_AGAINST_CHANCE(lang)
        cuts = [Cut(s, point) for s in scores for point in (s.cutoff, *s.more_cutoffs)]
        yield from _ways(cuts, plan, lang)
        chosen = [cut.point for cut in cuts if cut.point.is_chosen]
        if scores and plan.guarantee:
            yield (_SAY_ROUGHLY_GUARANTEED if has_design(plan) else _SAY_GUARANTEED)(lang)
        if plan.prevalence is None and any(point.rule.code == "cost" for point in chosen):
            yield say(lang, "Costs were weighed at the sample's own prevalence.")
        if any(cut.point.rule.code == "eer" for cut in cuts):
            yield _SAY_EQUAL_ERRORS(lang)
        if any(point.n_ties > 1 for point in chosen):
            yield say(lang, "Among equally good cut-offs the most sensitive was taken.")
        if counts := [score.corrected.n_resamples for score in scores if score.corrected]:
            said = _SAY_CORRECTED(lang, n=max(counts), seed=plan.seed)
            yield Cited(said, works.EFRON_1983, works.THIELE_2021)
            yield from about_methods(["bootstrap"], plan, lang)
        elif any(score.cutoff.is_chosen for score in scores) and not plan.guarantee:
            yield SAY_UNCORRECTED(lang)
        if scores and plan.prevalence is not None:
            yield _SAY_PREVALENCE(lang, share=formats.share(plan.prevalence))
        yield from interval_methods([cut.point for cut in cuts], plan, lang)

    def score_record(self, analysis: Analysis, score: ScoreResult) -> Record:
        found = cutoff_record(Cut.reported(score))
        return {"cutoff": found, "equal_error_rate": equal_errors_record(score)}


def beyond_scores(score: ScoreResult, points: Iterable[OperatingPoint]) -> Iterator[Note]:
    """A note for each fixed cut-off that gives every row the same call."""
    from rocwise.study.thresholds import are_beyond_scores, score_range

    for point in points:
        if not point.rule.is_chosen and are_beyond_scores(point.threshold, score.curve):
            ends = score_range(score.curve, score.censored)
            yield CUTOFF_BEYOND_SCORES.of(cutoff=point.threshold, **ends)


def _results(score: ScoreResult, lang: Lang, *, is_in_full: bool) -> Iterator[str]:
    point, found = score.cutoff, quoted_rates(score.cutoff, lang, "ppv", "npv")
    phrase = _RESULT_OF_TEST if is_its_own_call(score) else _RESULT
    yield phrase(lang, score=label(score), rule=cutoff_rule(score, lang), **found)
    yield from corrected_result(score, lang)
    if is_in_full and point.ppv.reason is point.npv.reason is None:
        stated = point.prevalence
        share = formats.share(stated) if stated else formats.percent(score.curve.prevalence)
        yield _RESULT_PREDICTIVE(lang, share=share, **found)


def _ways(cuts: list[Cut], plan: Plan, lang: Lang) -> Iterator[str]:
    """A sentence of the methods for each way in which cut-offs came about."""
    by_way: dict[tuple[Message, str], list[Cut]] = {}
    for cut in cuts:
        way = _SAY_FORCED if cut.point.is_forced else SAY_FIXED, ""
        if cut.point.is_chosen:
            way = _SAY_CHOSEN, cut.point.rule.message(lang)
        by_way.setdefault(way, []).append(cut)
    for (phrase, rule), own in by_way.items():
        values = some([" ".join(cut.labels(lang)) for cut in own], lang)
        said = phrase(lang, n=len(own), values=values, rule=rule, where=chosen_on(plan))
        yield Cited(said, *_SOURCES.get(own[0].point.rule.code if rule else "", []))


def has_design(plan: Plan) -> bool:
    return plan.cluster is not None or plan.weight_kind == "sampling"


def corrects(work: Work) -> bool:
    """Plain counts resample in constant time; clusters and sampling weights, row by row."""
    plan = work.plan
    if plan.resamples is not None:
        return bool(plan.resamples > 0)
    return len(plan.scores) <= MOST_CORRECTED and not (has_design(plan) and work.is_large)


def paired_names(analysis: Analysis) -> list[str]:
    """The scores that are compared at their cut-offs."""
    gaps = [pair.sensitivity for pair in analysis.paired_tests]
    return [*dict.fromkeys(name for gap in gaps for name in (gap.first, gap.second))]


def is_all_paired(analysis: Analysis) -> bool:
    return len(paired_names(analysis)) == len(analysis.scores)


def leads_with_rates(analysis: Analysis) -> bool:
    """The AUC of a yes-or-no test only averages its two rates, and hides which is the better."""
    is_two_valued = all(len(score.curve.thresholds) <= 2 for score in analysis.scores)
    has_other_answer = analysis.rows.unscored or analysis.plan.combine or analysis.plan.base
    return is_all_paired(analysis) and is_two_valued and not has_other_answer


def is_its_own_call(score: ScoreResult) -> bool:
    """Whether it is a yes-or-no test, cut between its two values."""
    values = score.curve.thresholds
    return len(values) == 2 and score.cutoff.is_forced and bool(score.cutoff.threshold == values[0])


def _is_sought(point: OperatingPoint) -> bool:
    """Whether it is the best by some measure, and so has an optimism to correct."""
    return point.is_chosen and not point.rule.code.startswith(("guaranteed", "eer", "alert_rate"))


def interval_methods(points: list[OperatingPoint], plan: Plan, lang: Lang) -> Iterator[str]:
    """The methods' sentences on these points' intervals."""
    found = (getattr(point, name) for point in points for name in ESTIMATES)
    used = {each.method for each in found if each is not None and each.reason is None}
    for method, phrase in _SAY_AT_CUTOFF.items():
        if method in used:
            yield Cited(phrase(lang), *_SOURCES.get(method, []))
    if used and plan.prevalence is not None:
        yield _SAY_BY_BAYES(lang)
    if used and has_design(plan):
        yield say(lang, "These used the design's effective sample sizes.")
