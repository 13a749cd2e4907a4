"""The table: which columns to read and how, and what became of its rows."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rocwise.errors import InputError
from rocwise.message import LANGUAGES, Lang, Message, say
from rocwise.output import terms
from rocwise.output.document import Section
from rocwise.study.options import (
    COLUMNS,
    DESIGN,
    OUTPUT,
    READING,
    Option,
    column_names,
    each_once,
    scores_named,
)
from rocwise.study.paper import flow
from rocwise.study.part import Part
from rocwise.study.present import account
from rocwise.study.present.shared import class_name, some

if TYPE_CHECKING:
    from rocwise.study.part import Analysis, Exhibit, Plan, Plot, ScoreResult, StudyPlots


MOST_SCORES = 5_000

_HIGHER = Message("the higher classes")
_BEYOND = {
    "below": Message("{score} is {text} in {n:,} {n:row|rows}, ranked below every measured value"),
    "above": Message("{score} is {text} in {n:,} {n:row|rows}, ranked above every measured value"),
}

# For the methods paragraph, in the past tense and the plain style of papers.
# A Japanese paper counts patients in 例. Where a row is not one patient, it is a 件.
_SAY_CASE, _SAY_RECORD = Message.within("one patient", "row"), Message.within("one record", "row")
_SAY_CAUSES = {
    "missing": Message("{n:,} {unit}{n:|s} with no value of {column}"),
    "other_label": Message("{n:,} {unit}{n:|s} whose {column} was neither class"),
    "zero_weight": Message("{n:,} {unit}{n:|s} whose {column} was zero"),
    "unmet": Message("{n:,} {unit}{n:|s} whose {column} did not meet the condition"),
}
_SAY_ELIGIBLE = Message("The analysis was restricted to {unit}s with {conditions}.")
_SAY_EXCLUDED = Message(
    "Of {read:,} {unit}s, {n:,} {n:was|were} excluded ({causes}) and {used:,} were analysed."
)
_SAY_WEIGHTS = {
    "frequency": Message("Each row counted as often as {column} says."),
    "sampling": Message(
        "Rows were weighted by {column} as sampling weights, in estimates and variances alike."
    ),
}
_SAY_CLASSES = Message(
    "The positive class was {truth} = {positive} (n = {m:,}) and the negative class {truth} = "
    "{negative} (n = {n:,})."
)
_SAY_CLUSTERS = Message("The rows formed {n:,} clusters by {column}.")
_SAY_OWN_CLASS = Message.within("in a paper", "their own class")
_SAY_DIRECTIONS = {
    "higher": Message("Higher values of {names} were taken to indicate {target}."),
    "lower": Message("Lower values of {names} were taken to indicate {target}."),
}
_SAY_GRADES = Message("{score} was ordered as {grades}.")
_SAY_CENSORED_VALUE = Message("{score} {text} in {n:,} {unit}{n:|s}")
_SAY_CENSORED = Message(
    "Values outside the measuring range ({values}) were kept, and ranked beyond every measured "
    "value."
)


def _check_scores(option: str, plan: Plan) -> None:
    if len(plan.scores) > MOST_SCORES:
        raise InputError(
            "There are {n:,} scores, and the limit is {most:,}. Analyse them in several runs.",
            n=len(plan.scores),
            most=MOST_SCORES,
        )
    each_once(option, plan)
    scores_named("lower", plan)


def _check_weights(_: str, plan: Plan) -> None:
    if plan.weight_kind is None:
        raise InputError(
            "The intervals depend on what {@weight} means. Add {@weight_kind:frequency} if a "
            "weight counts repeated rows, or {@weight_kind:sampling} for survey weights."
        )


class Data(Part):
    plot_kinds = ("flow",)
    options = (
        Option("truth", COLUMNS, "COL", Message("the column of true classes"),
               role="column", alias="y_true"),
        Option("positive", COLUMNS, "VALUE",
               Message("the class to detect (not needed for 0/1, yes/no); repeat to "
                       "join labels"), repeats=True, alias="pos_label"),
        Option("negative", COLUMNS, "VALUE", Message("the other class; any third is left out"),
               repeats=True, alias="censored"),
        Option("negative_rest", COLUMNS, "", Message("every other label is negative"),
               needs="positive", excludes=("negative",)),
        Option("scores", COLUMNS, "COL", Message("a score; repeat to compare"), repeats=True,
               agrees=_check_scores, role="column", own_flag="--score", alias="y_score"),
        Option("lower", COLUMNS, "COL", Message("a score whose low values mean positive"),
               repeats=True, check=column_names),
        Option("weight", DESIGN, "COL", Message("a column of weights"),
               agrees=_check_weights, role="column", alias="sample_weight"),
        Option("weight_kind", DESIGN, "KIND", Message("frequency or sampling"),
               choices=("frequency", "sampling"), needs="weight"),
        Option("cluster", DESIGN, "COL",
               Message("the patient or customer, where rows repeat them"), role="column"),
        Option("sheet", READING, "NAME", Message("a workbook's sheet, by name or number"),
               role="reading"),
        Option("encoding", READING, "NAME", Message("such as utf-8 or cp932 (default: detected)"),
               role="reading"),
        Option("decimal", READING, "MARK", Message('"." or ",", where 1,234 could be either'),
               role="reading"),
        Option("no_header", READING, "", Message("every row is data; the columns are 1, 2, ..."),
               role="reading"),
        Option("header_row", READING, "N", Message("the row of column names (default: found)"),
               int, role="reading"),
        Option("missing", READING, "VALUE", Message("a code for a missing value, such as 999; "
               "repeat for more, or give none if there is no code"), repeats=True, role="reading"),
        Option("lang", OUTPUT, "{" + ",".join(LANGUAGES) + "}", Message("the language"),
               default="en", choices=LANGUAGES, role="reading"),
    )  # fmt: skip

    def sections(self, analysis: Analysis, lang: Lang) -> Iterator[Section]:
        first = analysis.scores[0]
        sizes = analysis.classes
        if outcome := _outcome(analysis, lang):
            target = class_name(analysis.plan, first.positive)
            classes = [*outcome, account.direction_fact(analysis, target, lang)]
        elif first.negative is None or len(sizes) > 2:
            target = say(lang, "their own class") if first.negative is None else _HIGHER(lang)
            classes = [
                (say(lang, "Classes"), _sizes(analysis, lang)),
                account.direction_fact(analysis, target, lang),
            ]
        else:
            classes = account.class_facts(analysis, [*sizes], [*sizes.values()], lang)
        censored = [
            _BEYOND[each.side](lang, score=name, text=each.text, n=each.count)
            for name, score in _columns(analysis)
            for each in score.censored
        ]
        grades = [
            f"{name}: {' < '.join(each.grades)}" for name, each in _columns(analysis) if each.grades
        ]
        more = account.facts_under(say(lang, "Limits"), censored, lang) + account.facts_under(
            say(lang, "Grades"), grades, lang
        )
        yield account.data_section(analysis, classes, more, lang)

    def methods(self, analysis: Analysis, lang: Lang) -> list[str]:
        return [*_rows(analysis, lang), *_scores(analysis, lang)]

    def results(self, analysis: Analysis, lang: Lang) -> list[str]:
        return [flow.who_was_analysed(analysis, lang)]

    def exhibits(self, analysis: Analysis, lang: Lang, exhibits: list[Exhibit]) -> list[Exhibit]:
        return [*exhibits, flow.flow_exhibit(lang)]

    def plots(self, planner: StudyPlots, kind: str, plots: list[Plot]) -> list[Plot]:
        return [flow.flow_plot(planner.analysis, planner.lang)] if kind == "flow" else plots


def exclusion_causes(analysis: Analysis, lang: Lang) -> list[str]:
    """Each reason for leaving rows out, with its count, as a paper gives it."""
    unit = _unit(analysis.plan, lang)
    return [
        _SAY_CAUSES[reason](lang, column=column, n=n, unit=unit)
        for (reason, column), n in analysis.exclusions.items()
    ]


def _outcome(analysis: Analysis, lang: Lang) -> list[tuple[str, str]]:
    return [fact for each in analysis.findings for fact in each.outcome(analysis, lang)]


def _columns(analysis: Analysis) -> Iterator[tuple[str, ScoreResult]]:
    """Each score column's first result: ordered classes give it several."""
    return zip(analysis.plan.scores, analysis.scores, strict=False)


def _sizes(analysis: Analysis, lang: Lang) -> str:
    return some([terms.CLASS_SIZE(lang, label=k, n=n) for k, n in analysis.classes.items()], lang)


def _unit(plan: Plan, lang: Lang) -> str:
    return (_SAY_CASE if account.is_one_case(plan) else _SAY_RECORD)(lang)


def _rows(analysis: Analysis, lang: Lang) -> Iterator[str]:
    rows, first, plan = analysis.rows, analysis.scores[0], analysis.plan
    excluded, unit = rows.read - rows.used, _unit(plan, lang)
    if plan.where:
        yield _SAY_ELIGIBLE(lang, unit=unit, conditions=account.conditions(plan, "where", lang))
    if excluded:
        why = some(exclusion_causes(analysis, lang), lang)
        if sum(analysis.exclusions.values()) > excluded:
            why += say(lang, "; some for several reasons")
        yield _SAY_EXCLUDED(lang, read=rows.read, used=rows.used, n=excluded, causes=why, unit=unit)
    else:
        yield say(lang, "All {n:,} {unit}s were analysed.", n=rows.used, unit=unit)
    if len(plan.scores) > 1 and not rows.unscored:
        yield say(lang, "Every score was evaluated on the same rows.")
    if plan.weight_kind is not None:
        yield _SAY_WEIGHTS[plan.weight_kind](lang, column=plan.weight)
    if _outcome(analysis, lang):
        return
    if first.negative is not None and len(analysis.classes) == 2:
        (positive, m), (negative, n) = analysis.classes.items()
        positive, negative = account.in_full(analysis, (positive, negative), lang)
        yield _SAY_CLASSES(lang, truth=plan.truth, positive=positive, m=m, negative=negative, n=n)
    elif first.negative is not None:
        yield say(lang, "The classes were {sizes}.", sizes=_sizes(analysis, lang))
    if analysis.clusters is not None:
        yield _SAY_CLUSTERS(lang, n=analysis.clusters.total, column=plan.cluster)


def _scores(analysis: Analysis, lang: Lang) -> Iterator[str]:
    plan, positive = analysis.plan, analysis.scores[0].positive
    target = (
        _SAY_OWN_CLASS(lang) if analysis.scores[0].negative is None else class_name(plan, positive)
    )
    if analysis.scores[0].negative is not None and len(analysis.classes) > 2:
        target = _HIGHER(lang)
    for direction, names in account.by_direction(analysis).items():
        yield _SAY_DIRECTIONS[direction](lang, names=some(names, lang), target=target)
    for name, score in _columns(analysis):
        if score.grades:
            yield _SAY_GRADES(lang, score=name, grades=" < ".join(score.grades))
    censored = [
        _SAY_CENSORED_VALUE(lang, score=name, text=each.text, n=each.count, unit=_unit(plan, lang))
        for name, score in _columns(analysis)
        for each in score.censored
    ]
    if censored:
        yield _SAY_CENSORED(lang, values=some(censored, lang))
