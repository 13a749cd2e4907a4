"""Each group's AUC and its rates at the cut-off, and the groups against each other."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import rocwise as rw
from rocwise import bibliography as works
from rocwise.bibliography import Cited
from rocwise.errors import InputError
from rocwise.message import OR, Lang, Listed, Message, say, sentences
from rocwise.output import formats, terms
from rocwise.output.document import Section
from rocwise.study.options import DESIGN, Option, each_once, no_resampling
from rocwise.study.part import Exhibit, Part, Record
from rocwise.study.parts.comparisons import comparison_blocks, comparison_methods, comparison_record
from rocwise.study.parts.groups.tables import gap_table, own_rule, rate_tables, subset_table
from rocwise.study.parts.groups.words import MEASURES, WATCHED, by_name
from rocwise.study.parts.groups.worst import about_worst, adjusted_p, gaps_of, written
from rocwise.study.present.shared import best_first, rows_of, some

if TYPE_CHECKING:
    from rocwise.study.part import Analysis, Plan, Plot, ScoreResult, StudyPlots, Work

__all__ = ["Groups", "subset_table"]

_MOST_OTHER_SCORES = 2
_FOR = Message("For {score}: {text}")

# For a paper, in the past tense and its plain style.
_SAY_GROUPS = Message("The AUC was also computed within each group of {column}.")
_SAY_GROUPS_COMPARED = Message("The groups were compared, two-sided, by {method}.")
_SAY_RATES = Message(
    "At the shared cut-off, each group's sensitivity, false positive rate, positive predictive "
    "value and share called positive were given Wilson's intervals."
)
_SAY_AGAINST_REST = Message(
    "Each group was tested, two-sided, against the size-weighted mean of the others, by a binomial "
    "likelihood ratio at the effective sample sizes with a correction for continuity; that test is "
    "rocwise's own construction."
)
_SAY_GAP_LIMITS = Message(
    "The intervals of those differences combined the two sides' Wilson intervals."
)
_SAY_HOLM = Message(
    "Their p-values were adjusted by Holm's method, over the groups for the AUC, and over the "
    "groups and the four rates for those."
)
_SAY_OWN = Message(
    "A cut-off was also chosen within each group by the same rule, with no correction for optimism."
)
_SAY_RANGE = Message(
    "Across the {n:,} groups of {column} with both classes, the AUC of {score} ranged from {low} "
    "({lowest}) to {high} ({highest})."
)
_SAY_FOREST = Message("The AUCs and their intervals were shown in a forest plot.")
_SAY_GAP = Message(
    "Where {column} was {group}, {measure} was {value}, against {rest} in the rest (difference "
    "{difference}; {p})."
)
_SAY_LEVEL = Message("No group was significantly worse than the rest in {measures}.")
_SAY_MEASURES = {
    "auc": Message("the AUC"),
    "tpr": Message("sensitivity at the cut-off"),
    "fpr": Message("the false positive rate at the cut-off"),
}
_SAY_OWN_CUTOFFS = Message("The cut-offs chosen within the groups were {rules}.")


def _check_keys(option: str, plan: Plan) -> None:
    no_resampling(option, plan)
    each_once(option, plan)


def _check_rule(_: str, plan: Plan) -> None:
    from rocwise.study.parts.cutoffs.choice import requests

    if any("threshold" in request.arguments for request in requests(plan)):
        raise InputError(
            "{@group_cutoffs} chooses a cut-off in each group, but {@cutoff} fixes one. Give a "
            "rule, such as {@cutoff:youden} or {@fpr:1%}."
        )


class Groups(Part):
    asked_by = ("by",)
    options = (
        Option("by", DESIGN, "COL", Message("each group's AUC and rates, and the gaps between "
               "them; repeat to cross columns"), repeats=True, agrees=_check_keys, role="groups"),
        Option("group_cutoffs", DESIGN, "", Message("also choose a cut-off within each group"),
               agrees=_check_rule, needs="by"),
    )  # fmt: skip

    def run(self, work: Work) -> None:
        from rocwise.study.parts.groups.finding import GroupFinder

        if not work.has_rows:
            return
        finder = GroupFinder(work)
        work.notes += finder.notes
        work.update(finder.fields)

    def remarks(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        """The best score's worst groups, and those of the others that stand out among them all."""
        plan, scores = analysis.plan, _ranked(analysis)
        surely = (1 - plan.confidence_level) / len(analysis.scores)
        bars = [2.0, *[surely] * (len(scores) - 1)]
        said = (
            (score.name, sentences(about_worst(score, plan, lang, bar), lang))
            for score, bar in zip(scores, bars, strict=False)
        )
        for name, text in [each for each in said if each[1]][: 1 + _MOST_OTHER_SCORES]:
            yield text if len(analysis.scores) == 1 else _FOR(lang, score=name, text=text)

    def sections(self, analysis: Analysis, lang: Lang) -> Iterator[Section]:
        plan, column = analysis.plan, by_name(analysis.plan)
        for score in analysis.scores if plan.every is None else ():
            assert score.groups is not None
            blocks = list(subset_table(score.groups, column, plan.confidence_level, lang))
            if score.group_comparison is not None:
                caption = say(lang, "The groups' AUCs in pairs")
                blocks += comparison_blocks(score.group_comparison, lang, caption)
            blocks += [*rate_tables(score, column, plan, lang), *gap_table(score, plan, lang)]
            yield Section("groups", terms.SCORE_BY(lang, score=score.name, column=column), blocks)

    def methods(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        plan, scores = analysis.plan, analysis.scores
        if plan.every is None:
            yield _SAY_GROUPS(lang, column=by_name(plan))
        for score in scores:
            yield from comparison_methods(_SAY_GROUPS_COMPARED, score.group_comparison, plan, lang)
        if plan.every is None and any(score.group_rates for score in scores):
            yield Cited(_SAY_RATES(lang), works.WILSON_1927)
        gaps = (gap for score in scores for name in MEASURES for gap in gaps_of(score, name, plan))
        if any(not math.isnan(gap.pvalue) for gap in gaps):
            yield _SAY_AGAINST_REST(lang)
            yield Cited(_SAY_GAP_LIMITS(lang), works.NEWCOMBE_INDEPENDENT_1998)
            yield Cited(_SAY_HOLM(lang), works.HOLM_1979)
            pairs = (score.group_comparison for score in scores)
            if any(each is not None and len(each.names) == 2 for each in pairs):
                yield say(
                    lang, "For the AUCs of just two groups, their own comparison stood instead."
                )
        if any(score.group_cutoffs for score in scores):
            yield _SAY_OWN(lang)

    def results(self, analysis: Analysis, lang: Lang) -> Iterator[str]:
        for score in _ranked(analysis)[: analysis.plan.every is None]:
            yield from _results(score, analysis.plan, lang)

    def exhibits(self, analysis: Analysis, lang: Lang, exhibits: list[Exhibit]) -> list[Exhibit]:
        plan, column = analysis.plan, by_name(analysis.plan)
        if plan.every is not None:
            return exhibits
        level = formats.share(plan.confidence_level)
        if any(score.group_curves for score in analysis.scores):
            title = say(lang, "ROC curves within each group of {column}", column=column)
            legend = say(lang, "The legend gives each AUC with its {level} confidence interval.",
                         level=level)  # fmt: skip
            drawn = [said for each in exhibits if each.kind == "roc" for said in each.methods[:1]]
            exhibits = [*exhibits, Exhibit("roc", title, [legend], drawn[:1])]
        legend = say(lang, "Lines are {level} confidence intervals, and the overall AUC is that of "
                     "all the groups together.", level=level)  # fmt: skip
        title = say(lang, "The AUC within each group of {column}", column=column)
        return [*exhibits, Exhibit("forest", title, [legend], [_SAY_FOREST(lang)])]

    def score_record(self, analysis: Analysis, score: ScoreResult) -> Record:
        assert score.groups is not None
        columns = score.groups.to_dict()
        if (rates := score.group_rates) is not None:
            columns |= {name: rates[name] for name in rates if name not in columns}
            columns["rate_reason"] = rates.reason
        worst = {name: gaps_of(score, name, analysis.plan)[:1] for name in WATCHED}
        return {
            "groups": rows_of(rw.Columns(columns)),
            "group_comparison": comparison_record(score.group_comparison),
            "group_cutoffs": rows_of(score.group_cutoffs),
            "worst_groups": {name: own[0].record() if own else None for name, own in worst.items()},
        }

    def plots(self, planner: StudyPlots, kind: str, plots: list[Plot]) -> list[Plot]:
        if kind == "forest" or (
            kind == "roc" and any(each.group_curves for each in planner.scores)
        ):
            return [plot for score in planner.scores for plot in _plots(score, planner, kind)]
        return plots


def _ranked(analysis: Analysis) -> list[ScoreResult]:
    return best_first(score for score in analysis.scores if not score.is_reversed)


def _results(score: ScoreResult, plan: Plan, lang: Lang) -> Iterator[str]:
    assert score.groups is not None
    column, table = by_name(plan), score.groups
    known = sorted(each for each in zip(table.auc, table.group, strict=True) if each[0] >= 0)
    if len(known) > 1:
        (low, lowest), (high, highest) = known[0], known[-1]
        yield _SAY_RANGE(
            lang, n=len(known), column=column, score=score.name, low=formats.decimal(low),
            high=formats.decimal(high), lowest=lowest, highest=highest,
        )  # fmt: skip
    worst = [gap for name in WATCHED for gap in gaps_of(score, name, plan)[:1] if gap.pvalue >= 0]
    for gap in (each for each in worst if each.is_clear):
        (value, rest), style = written(gap.measure, gap.value, gap.rest), MEASURES[gap.measure][1]
        yield _SAY_GAP(
            lang, column=column, group=gap.group, measure=_SAY_MEASURES[gap.measure], value=value,
            rest=rest, p=adjusted_p(gap.pvalue, lang),
            difference=formats.estimate(gap.difference, lang, style, at=plan.confidence_level),
        )  # fmt: skip
    if level := [_SAY_MEASURES[gap.measure] for gap in worst if not gap.is_clear]:
        yield _SAY_LEVEL(lang, measures=Listed(level, OR))
    if (own := score.group_cutoffs) is not None:
        chosen = (each for each in zip(own.group, own.threshold, strict=True) if each[1] == each[1])
        if rules := [f"{name}: {own_rule(score, at, lang)}" for name, at in chosen]:
            yield _SAY_OWN_CUTOFFS(lang, rules=some(rules, lang))


def _plots(score: ScoreResult, planner: StudyPlots, kind: str) -> list[Plot]:
    from rocwise.output.figures.drawings.forest import OVERALL, table_rows

    assert score.groups is not None
    plan = planner.analysis.plan
    if kind == "forest":
        rows = table_rows(score.groups, plan.confidence_level)
        return [planner.forest_within(score, by_name(plan), rows, OVERALL)]
    rows = [row for row in table_rows(score.groups) if not math.isnan(row.value)]
    if not score.group_curves:
        return [planner.curves([score])]
    return planner.curves_within(score, by_name(plan), score.group_curves, rows)
