"""The methods paragraph of a paper. It is written from the results, and so says what was run."""

import math
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from rocwise.message import Lang, Message, listing, sentences
from rocwise.output import formats
from rocwise.stats.cutoffs.point import OperatingPoint
from rocwise.study.parts.answer import AVERAGES, SCHEMES
from rocwise.study.parts.cutoffs import MEASURES, is_brief
from rocwise.study.parts.data import by_direction
from rocwise.study.plan import Plan
from rocwise.study.present import method_phrases as say
from rocwise.study.present.shared import (
    beside_delong,
    class_name,
    cutoff_rule,
    label,
    partial_range,
    some,
)
from rocwise.study.results import Analysis, ScoreResult

if TYPE_CHECKING:
    from rocwise.stats.compare.comparison import Comparison


def methods(analysis: Analysis, lang: Lang) -> str:
    """The paragraph."""
    parts = (_rows, _scores, _aucs, _comparison, _classes, _folds, _groups, _cutoffs, _areas)
    said = [sentence for part in parts for sentence in part(analysis, lang)]
    software = listing([f"{name} {version}" for name, version in analysis.versions.items()], lang)
    return sentences([*dict.fromkeys(said), say.SOFTWARE(lang, software=software)], lang)


def method_text(method: str, plan: Plan, lang: Lang) -> str:
    """What an `Estimate` or a `Comparison` calls its method, spelt out."""
    return say.METHODS[method](lang, n=plan.resampling.n_resamples, seed=plan.seed)


def _about(used: Iterable[str], plan: Plan, lang: Lang) -> Iterator[str]:
    """What a reader must be told of these methods besides their names."""
    for method in dict.fromkeys(used):
        for name, phrase in say.OWN_CONSTRUCTIONS.items():
            if name in method:
                yield phrase(lang)
        if plan.cluster is not None:
            yield (say.WHOLE_CLUSTERS if "bootstrap" in method else say.OBUCHOWSKI)(lang)


def _unit(plan: Plan, lang: Lang) -> str:
    is_one_case = plan.cluster is None and plan.weight_kind != "frequency"
    return (say.CASE if is_one_case else say.RECORD)(lang)


def _rows(analysis: Analysis, lang: Lang) -> Iterator[str]:
    rows, first, plan = analysis.rows, analysis.scores[0], analysis.plan
    excluded, unit = rows.read - rows.used, _unit(plan, lang)
    if excluded:
        causes = [
            say.CAUSES[reason](lang, column=column, n=n, unit=unit)
            for (reason, column), n in analysis.exclusions.items()
        ]
        why = some(causes, lang)
        if sum(analysis.exclusions.values()) > excluded:
            why += say.OVERLAP(lang)
        yield say.EXCLUDED(lang, read=rows.read, used=rows.used, n=excluded, causes=why, unit=unit)
    else:
        yield say.ALL_USED(lang, n=rows.used, unit=unit)
    if len(analysis.scores) > 1:
        yield say.SAME_ROWS(lang)
    if plan.weight_kind is not None:
        yield say.WEIGHTS[plan.weight_kind](lang, column=plan.weight)
    if first.negative is not None:
        labels = {"positive": first.positive, "negative": first.negative, "truth": plan.truth}
        yield say.CLASSES(lang, m=first.curve.n_positive, n=first.curve.n_negative, **labels)
    if analysis.clusters is not None:
        yield say.CLUSTERS(lang, n=analysis.clusters.total, column=plan.cluster)


def _scores(analysis: Analysis, lang: Lang) -> Iterator[str]:
    plan, positive = analysis.plan, analysis.scores[0].positive
    target = say.OWN_CLASS(lang) if plan.multiclass else class_name(plan, positive)
    for direction, names in by_direction(analysis).items():
        yield say.DIRECTIONS[direction](lang, names=some(names, lang), target=target)
    censored = [
        say.CENSORED_VALUE(
            lang, score=score.name, text=each.text, n=each.count, unit=_unit(plan, lang)
        )
        for score in analysis.scores
        for each in score.censored
    ]
    if censored:
        yield say.CENSORED(lang, values=some(censored, lang))


def _aucs(analysis: Analysis, lang: Lang) -> Iterator[str]:
    plan = analysis.plan
    level = formats.share(plan.confidence_level)
    yield say.AUC(lang)
    used: dict[str, list[str]] = {}
    for score in analysis.scores:
        if score.auc.reason is None:
            used.setdefault(score.auc.method, []).append(label(score))
    lacking = [label(score) for score in analysis.scores if score.auc.reason is not None]
    for method, names in used.items():
        phrase = say.INTERVAL if len(used) == 1 and not lacking else say.INTERVAL_FOR
        how = method_text(method, plan, lang)
        yield phrase(lang, level=level, method=how, names=some(names, lang))
    yield from _about(used, plan, lang)
    if lacking:
        yield say.NO_INTERVAL(lang, names=some(lacking, lang))
    if analysis.reversals:
        yield say.REVERSED(lang, names=some([each.name for each in analysis.reversals], lang))


def _tests(phrase: Message, found: "Comparison | None", plan: Plan, lang: Lang) -> Iterator[str]:
    if found is None or not (found.pairs.pvalue >= 0).any():
        return
    yield phrase(lang, method=method_text(found.method, plan, lang))
    yield from _about([found.method], plan, lang)
    if (delong := beside_delong(found)) is not None:
        yield say.BESIDE(lang, method=method_text(delong.method, plan, lang))
    if len(found.names) > 2:
        yield say.HOLM(lang)
        if found.overall.df and not math.isnan(found.overall.pvalue):
            tail = "χ²" if math.isinf(found.overall.denominator_df) else "F"
            yield say.OVERALL[found.overall.method](lang, tail=tail)


def _comparison(analysis: Analysis, lang: Lang) -> Iterator[str]:
    return _tests(say.COMPARED, analysis.comparison, analysis.plan, lang)


def _classes(analysis: Analysis, lang: Lang) -> Iterator[str]:
    if (found := analysis.multiclass) is not None:
        scheme, average = SCHEMES[found.scheme], AVERAGES[found.average]
        yield say.MULTICLASS(lang, scheme=scheme(lang), average=average(lang))


def _folds(analysis: Analysis, lang: Lang) -> Iterator[str]:
    if (found := analysis.scores[0].folds) is not None:
        yield say.FOLDS(lang, n=len(found.curves), column=analysis.plan.fold)
        if any(score.auc.reason is None for score in analysis.scores):
            yield say.FOLD_VARIANCE(lang)
        if len(analysis.reversals) < len(analysis.scores):
            yield say.POOLED(lang)


def _groups(analysis: Analysis, lang: Lang) -> Iterator[str]:
    if analysis.plan.by is not None:
        yield say.GROUPS(lang, column=analysis.plan.by)
    for score in analysis.scores:
        yield from _tests(say.GROUPS_COMPARED, score.group_comparison, analysis.plan, lang)


def _cutoffs(analysis: Analysis, lang: Lang) -> Iterator[str]:
    plan, scores = analysis.plan, [score for score in analysis.scores if not score.is_reversed]
    by_way: dict[tuple[Message, str], list[ScoreResult]] = {}
    for score in scores:
        way = say.FORCED if score.cutoff.is_forced else say.FIXED, ""
        if score.cutoff.is_chosen:
            way = say.CHOSEN, score.cutoff.rule.message(lang)
        by_way.setdefault(way, []).append(score)
    for (phrase, rule), own in by_way.items():
        values = some([f"{label(score)} {cutoff_rule(score, lang)}" for score in own], lang)
        yield phrase(lang, n=len(own), values=values, rule=rule)
    chosen = [score.cutoff for score in scores if score.cutoff.is_chosen]
    if scores and plan.guarantee:
        yield (say.ROUGHLY_GUARANTEED if _has_design(plan) else say.GUARANTEED)(lang)
    if plan.prevalence is None and any(point.rule.code == "cost" for point in chosen):
        yield say.OWN_PREVALENCE(lang)
    if any(point.n_ties > 1 for point in chosen):
        yield say.TIES(lang)
    if counts := [score.corrected.n_resamples for score in scores if score.corrected]:
        yield say.CORRECTED(lang, n=max(counts), seed=plan.seed)
        yield from _about(["bootstrap"], plan, lang)
    elif chosen and not plan.guarantee:
        yield say.NOT_CORRECTED(lang)
    if scores and plan.prevalence is not None:
        yield say.PREVALENCE(lang, share=formats.share(plan.prevalence))
    if not is_brief(analysis):
        yield from _accuracy([score.cutoff for score in scores], plan, lang)


def _has_design(plan: Plan) -> bool:
    return plan.cluster is not None or plan.weight_kind == "sampling"


def _accuracy(points: list[OperatingPoint], plan: Plan, lang: Lang) -> Iterator[str]:
    names = (*MEASURES, "sensitivity_at_target", "specificity_at_target")
    found = (getattr(point, name) for point in points for name in names)
    used = {each.method for each in found if each is not None and each.reason is None}
    yield from (phrase(lang) for method, phrase in say.AT_CUTOFF.items() if method in used)
    if used and plan.prevalence is not None:
        yield say.BY_BAYES(lang)
    if used and _has_design(plan):
        yield say.EFFECTIVE_SIZES(lang)


def _areas(analysis: Analysis, lang: Lang) -> Iterator[str]:
    plan = analysis.plan
    yield say.AVERAGE_PRECISION(lang)
    if not plan.partial:
        return
    yield say.PARTIAL(lang, span=partial_range(plan, lang))
    areas = (score.partial_auc for score in analysis.scores)
    used = dict.fromkeys(area.method for area in areas if area and area.reason is None)
    for method in used:
        yield say.PARTIAL_INTERVAL(lang, method=method_text(method, plan, lang))
    if "logit-wilson" in used and (0, 1) not in plan.partial.values():
        yield say.PARTIAL_GUARD(lang)
    yield from _about(used, plan, lang)
    yield from _tests(say.PARTIAL_COMPARED, analysis.partial_comparison, plan, lang)
