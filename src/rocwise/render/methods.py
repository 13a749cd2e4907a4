"""The methods paragraph of a paper. It is written from the results, and so says what was run."""

from collections.abc import Iterator

from rocwise import __version__
from rocwise.analysis.plan import Plan
from rocwise.analysis.results import Analysis, ScoreResult
from rocwise.render import formats
from rocwise.render import method_phrases as say
from rocwise.render.messages import rule_text
from rocwise.render.sections.answer import AVERAGES, SCHEMES
from rocwise.render.sections.data import by_direction
from rocwise.render.sections.shared import class_name, cutoff_rule, label, partial_range, some
from rocwise.render.wording import Lang, listing, sentences


def methods(analysis: Analysis, lang: Lang) -> str:
    """The paragraph."""
    parts = (_rows, _scores, _areas, _comparisons, _cutoffs, _accuracy)
    said = [sentence for part in parts for sentence in part(analysis, lang)]
    return sentences([*said, say.SOFTWARE(lang, version=__version__)], lang)


def method_text(method: str, plan: Plan, lang: Lang) -> str:
    """What an `Estimate` or a `Comparison` calls its method, spelt out."""
    return say.METHODS[method](lang, n=plan.resampling.n_resamples, seed=plan.seed)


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


def _areas(analysis: Analysis, lang: Lang) -> Iterator[str]:
    plan, first = analysis.plan, analysis.scores[0]
    level = formats.share(plan.confidence_level)
    yield say.AUC(lang)
    if plan.multiclass is not None:
        scheme, average = SCHEMES[plan.multiclass], AVERAGES[plan.average or "macro"]
        yield say.MULTICLASS(lang, scheme=scheme(lang), average=average(lang))
    if first.folds is not None:
        yield say.FOLDS(lang, n=len(first.folds.curves), column=plan.fold)
    used: dict[str, list[str]] = {}
    for score in analysis.scores:
        if score.auc.reason is None:
            used.setdefault(score.auc.method, []).append(label(score))
    lacking = [label(score) for score in analysis.scores if score.auc.reason is not None]
    for method, names in used.items():
        phrase = say.INTERVAL if len(used) == 1 and not lacking else say.INTERVAL_FOR
        how = method_text(method, plan, lang)
        yield phrase(lang, level=level, method=how, names=some(names, lang))
    if lacking:
        yield say.NO_INTERVAL(lang, names=some(lacking, lang))
    if first.partial_auc is not None:
        areas = (score.partial_auc for score in analysis.scores)
        how = listing([*{method_text(a.method, plan, lang): None for a in areas if a}], lang)
        yield say.PARTIAL(lang, span=partial_range(plan, lang), method=how)


def _comparisons(analysis: Analysis, lang: Lang) -> Iterator[str]:
    plan = analysis.plan
    tests = [
        (say.COMPARED, analysis.comparison),
        (say.PARTIAL_COMPARED, analysis.partial_comparison),
    ]
    if plan.by is not None:
        yield say.GROUPS(lang, column=plan.by)
        tests.append((say.GROUPS_COMPARED, analysis.scores[0].group_comparison))
    done = [(phrase, found) for phrase, found in tests if found and (found.pairs.pvalue >= 0).any()]
    for phrase, found in done:
        yield phrase(lang, method=method_text(found.method, plan, lang))
    if any(len(found.names) > 2 for _, found in done):
        yield say.HOLM(lang)
    if done:
        yield say.TWO_SIDED(lang)


def _cutoffs(analysis: Analysis, lang: Lang) -> Iterator[str]:
    by_rule: dict[str, list[ScoreResult]] = {}
    for score in analysis.scores:
        rule = rule_text(score.cutoff.rule, lang) if score.cutoff.is_chosen else ""
        by_rule.setdefault(rule, []).append(score)
    for rule, scores in by_rule.items():
        values = some([f"{label(score)} {cutoff_rule(score, lang)}" for score in scores], lang)
        yield (say.CHOSEN if rule else say.FIXED)(lang, n=len(scores), values=values, rule=rule)
    if analysis.plan.guarantee:
        yield say.GUARANTEED(lang)
    is_by_cost = any(score.cutoff.rule.code == "cost" for score in analysis.scores)
    if is_by_cost and analysis.plan.prevalence is None:
        yield say.OWN_PREVALENCE(lang)
    if any(score.cutoff.n_ties > 1 for score in analysis.scores):
        yield say.TIES(lang)
    if analysis.plan.fold is not None:
        yield say.POOLED(lang)
    counts = [score.corrected.n_resamples for score in analysis.scores if score.corrected]
    if counts:
        yield say.CORRECTED(lang, n=max(counts), seed=analysis.plan.seed)
    elif any(by_rule) and not analysis.plan.guarantee:
        yield say.NOT_CORRECTED(lang)


def _accuracy(analysis: Analysis, lang: Lang) -> Iterator[str]:
    plan, points = analysis.plan, [score.cutoff for score in analysis.scores]
    yield say.PROPORTIONS(lang)
    if plan.cluster is not None or plan.weight_kind == "sampling":
        yield say.EFFECTIVE_SIZES(lang)
    rates = (rate for point in points for rate in (point.sensitivity, point.specificity))
    if any(rate.method == "wilson-target" for rate in rates):
        yield say.AT_TARGET(lang)
    if plan.prevalence is not None:
        yield say.PREVALENCE(lang, share=formats.share(plan.prevalence))
