"""From a table to a whole study."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from rocwise import tables
from rocwise.checks import check_lang
from rocwise.engine.arrays import WeightKind
from rocwise.errors import InputError, speaking
from rocwise.message import Lang
from rocwise.study.options import FURTHER
from rocwise.study.parts import OPTIONS
from rocwise.study.parts.data import MOST_SCORES
from rocwise.study.plan import Plan, make_plan, unchecked_plan
from rocwise.study.results import Analysis
from rocwise.study.shaping import shaped
from rocwise.study.work import Progress, Work

_KEYWORDS = {option.alias: name for name, option in OPTIONS.items() if option.alias}


def analyze(
    source: str | os.PathLike[str] | Any = None,
    *,
    truth: str | None = None,
    scores: str | Sequence[str] | None = None,
    positive: Any = None,
    negative: Any = None,
    negative_rest: bool = False,
    where: str | Sequence[str] | Mapping[str, Any] = (),
    order: str | Sequence[str] | Mapping[str, Sequence[Any]] = (),
    rename: str | Sequence[str] | Mapping[Any, str] = (),
    per_score: bool = False,
    validate: str | Sequence[str] | Mapping[str, Any] = (),
    lower: str | Sequence[str] = (),
    reference: str | None = None,
    weight: str | None = None,
    weight_kind: WeightKind | None = None,
    cluster: str | None = None,
    by: str | Sequence[str] = (),
    every: str | int | None = None,
    group_cutoffs: bool = False,
    slices: str | Sequence[str] = (),
    within: str | None = None,
    within_average: Literal["rows", "equal", "positives"] | None = None,
    fold: str | None = None,
    time: str | None = None,
    horizon: Any = (),
    competing: Any = (),
    per_horizon: Sequence[str] = (),
    reader: str | None = None,
    case: str | None = None,
    modality: str | None = None,
    model: str | None = None,
    combine: bool = False,
    base: str | Sequence[str] = (),
    correction: Literal["cross-validation", "harrell"] | None = None,
    panel_cutoff: float | None = None,
    adjust: str | Sequence[str] = (),
    calibration: bool = False,
    no_calibration: bool = False,
    multiclass: Literal["ovo", "ovr"] | bool | None = None,
    average: Literal["macro", "weighted"] | None = None,
    classes: Sequence[Any] = (),
    partial_fpr: tuple[float, float] | None = None,
    partial_tpr: tuple[float, float] | None = None,
    interval: str | None = None,
    confidence_level: float = 0.95,
    resamples: int | None = None,
    seed: int = 0,
    cutoff: float | str | Sequence[float | str] | None = None,
    sensitivity: float | None = None,
    tpr: float | None = None,
    recall: float | None = None,
    specificity: float | None = None,
    fpr: float | None = None,
    precision: float | None = None,
    alert_rate: float | None = None,
    guarantee: bool = False,
    rule_out: float | None = None,
    rule_in: float | None = None,
    miss_cost: float | None = None,
    false_alarm_cost: float | None = None,
    prevalence: float | None = None,
    thresholds: str | Iterable[float] | None = None,
    strict: bool = False,
    positive_scores: str | Sequence[str] = (),
    negative_scores: str | Sequence[str] = (),
    positive_file: str | os.PathLike[str] | Sequence[str | os.PathLike[str]] = (),
    negative_file: str | os.PathLike[str] | Sequence[str | os.PathLike[str]] = (),
    positive_counts: str | Sequence[str] = (),
    negative_counts: str | Sequence[str] = (),
    long: str | None = None,
    id: str | Sequence[str] = (),
    sheet: str | int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    no_header: bool = False,
    header_row: int | None = None,
    missing: str | float | Sequence[str | float] | None = None,
    engine: Literal["memory", "dask"] = "memory",
    scheduler: str | None = None,
    lang: Lang = "en",
    progress: Progress | None = None,
) -> Analysis:
    """Do a whole study: each score's AUC and cut-off, their comparison, and an account of the rows.

    Rows that lack a value in any column named are left out for all scores, and counted. The AUC is
    the empirical one, with DeLong's (1988) variance. `methods()` on the result names every method
    that ran.

    Args:
        source: A file (CSV, Excel, Parquet and others), a folder or glob of Parquet files, a data
            frame, or a mapping of names to columns.
        truth: The column of true classes.
        scores: The score columns. By default, every other numeric column but identifiers and
            constants.
        positive, negative: The classes' labels. Pairs such as 0/1 and yes/no need neither. A list
            makes several labels one class.
        negative_rest: Whether every label that is not positive is negative.
        where: Conditions that a row must meet to be used, such as "age>=18" or "sex=F"; or a
            mapping of columns to the values that they may have.
        order: Grades from the lowest, as "COL=low,mid,high" or `{"COL": [...]}`. For a score in
            words; or for the truth, to give one score's AUC at each split of its classes.
        rename: Names to show for columns and labels, as "OLD=NEW" or `{"OLD": "NEW"}`.
        validate: Conditions such as "site=B". The rows that meet them only judge what the others
            chose, in the result's `validation`.
        per_score: Whether each score uses all the rows that have it. Comparisons use the common
            ones.
        lower: The scores whose *lower* values point to the positive class.
        reference: The one score to compare each of the others with, in place of all pairs.
        weight, weight_kind: A column of weights, and whether they are "frequency" or "sampling".
        cluster: The column that says whose row each is, where rows repeat a patient or customer.
        by: One column of groups or several, to give each group's AUC and rates and compare them.
        every: Cut the dates in `by` into periods, such as "1w", and test for a recent drop.
        group_cutoffs: Also choose a cut-off within each group.
        slices: Columns to search for slices in which a score ranks badly. They may have gaps.
        within, within_average: The column of users or queries within which to average the AUC;
            and whether each weighs its "rows" (the default) or "positives", or all are "equal".
        fold: The column of cross-validation folds. The AUC is then the mean of the folds'.
        time, horizon: For follow-up, the column of its length and the times by which the event
            counts: numbers, durations or such as "5y". `truth` is then the status, `positive` the
            event, and `negative` the statuses that mean censoring.
        competing: The statuses of events that rule out the one studied.
        per_horizon: Scores that are each for one horizon, such as predicted risks, in their order.
        reader, case, modality: For a reader study, the columns of who rated each row, which case
            it was, and any way of reading. A score that no reader changes is a model's.
        model: The one of the readers that is a model, and not a person.
        combine, base: Combine the scores by logistic regression; and test what they add to these
            columns, which may hold labels.
        correction, panel_cutoff: How that panel's AUC is corrected for optimism,
            "cross-validation" or "harrell"; and a probability fixed beforehand as its cut-off.
        adjust: Covariates to adjust each score's curve and AUC for.
        calibration, no_calibration: Always, or never, report the calibration of scores from 0 to
            1. By default it is reported for those that look like probabilities.
        multiclass, average, classes: For one score column a class: "ovo" (or True) or "ovr", and
            "macro" or "weighted". `classes` are the columns' classes, unless their names say so.
        partial_fpr, partial_tpr: The range of a partial AUC, such as `(0, 0.2)`.
        interval: How the areas' intervals are made: "logit-wilson" (the default), "logit",
            "delong", or by resampling: "bootstrap" (`Bootstrap`'s default), "bca" or "percentile".
        confidence_level: That of every interval.
        resamples, seed: For those, and for the cut-off's correction for optimism (0 skips it).
        cutoff: A threshold fixed beforehand, as 5 or ">5"; or a criterion: "youden" (the default),
            "corner", "mcc", "cost", "eer", or an F score such as "f1". A list gives one for each
            score, or several for a lone one. An item may name its score, as "crp>5" or "crp=eer".
        sensitivity, specificity, fpr, precision: A target for the cut-off; beside a criterion,
            limits on it.
        tpr, recall: Other names for `sensitivity`.
        alert_rate: The most of all rows, as a share, that the cut-off may call positive.
        rule_out, rule_in: The sensitivity of a cut-off to rule out, and the specificity of one to
            rule in, with the grey zone between them.
        guarantee: Meet the target in the population, with `confidence_level`.
        miss_cost, false_alarm_cost: Choose the cut-off of least expected cost.
        prevalence: The prevalence where the score will be used, for predictive values and costs.
        thresholds, strict: A sweep over these thresholds, or over "START:STOP:STEP". It calls a
            row positive by `>=`, or by `>` if `strict`.
        positive_scores, negative_scores: In place of `truth`, a column of scores for each class.
        positive_file, negative_file: In place of `source` and `truth`, a file for each class.
        positive_counts, negative_counts: In place of `truth`, the columns or rows that count each
            class at each rating. `scores` names the ratings.
        long, id: For stacked scores: the column that names each row's model or test, and the one
            or more that pair the rows. Each value of `long` becomes a score.
        sheet, encoding, decimal: Answers to what a file can leave open.
        no_header, header_row: That the columns have no names and are called "1", "2" and so on;
            or the header's row, from 1. By default it is the first row that holds the names.
        missing: Codes for a missing value, such as 999; or "none" if such a score is real.
        engine, scheduler: "dask" reads Parquet beyond memory, on a local cluster or this one.
        lang: The language of the result and of any error.
        progress: Called with the step ("reading" or "scoring"), the parts done and their total.

    >>> table = {"ill": ["yes", "yes", "no", "no", "no"], "crp": [8.1, 0.7, 0.9, 0.2, None]}
    >>> study = analyze(table, truth="ill", scores=["crp"], specificity=1)
    >>> study.rows.used, study["crp"].auc.value, study["crp"].cutoff.threshold
    (4, 0.75, 8.1)
    """
    options = dict(locals())
    del options["source"], options["progress"]
    check_lang(lang)
    with speaking(lang, _KEYWORDS):
        source, options = shaped(source, options)
        passed_over: Any = ()
        if options["scores"] is None:
            options["scores"], passed_over = _numeric_columns(source, options)
        work = Work(source, make_plan(may_ask=True, **options), progress or (lambda *_: None))
        work.progress("reading", 0, 1)
        findings = tuple(part() for part in work.plan.parts)
        for finding in findings:
            finding.start(work)
        for finding in findings:
            finding.run(work)
        if passed_over:
            work.account["origin"] = replace(work.account["origin"], passed_over=passed_over)
    found = work.account | work.found
    return Analysis(scores=tuple(work.scores), notes=tuple(work.notes), findings=findings, **found)


def _with_grades(found: tables.ScoreColumns, plan: Plan) -> tables.ScoreColumns:
    """A column of words is a score once it has an order. The rest go by the names to show."""
    shown = plan.shown()
    graded = [each["column"] for each in found.passed_over if plan.order_of(each["column"])]
    rest = [each for each in found.passed_over if each["column"] not in graded]
    passed_over = (each | {"column": shown.column(each["column"])} for each in rest)
    return tables.ScoreColumns((*found.scores, *graded), tuple(passed_over))


def _numeric_columns(source: Any, options: Mapping[str, Any]) -> tables.ScoreColumns:
    """The columns that could be scores, leaving out those that the options give another part."""
    if isinstance(source, str | os.PathLike) and (source == "-" or Path(source).is_fifo()):
        raise InputError("A pipe can be read only once. Name each score with {@scores:=}.")
    plan = unchecked_plan(**options)
    truth, *others = plan.columns("column", *FURTHER)
    others += [each.column for each in plan.conditions("where") if each.sign == "="]
    others += [each.column for each in plan.conditions("validate")]
    reading = plan.with_role("reading")
    found = tables.score_columns(
        source, truth=truth, others=others, most=2 * MOST_SCORES, **reading
    )
    found = _with_grades(found, plan)
    if not found.scores:
        raise InputError(
            "No other column holds numbers that could be scores. Name one with {@scores:=}."
        )
    return found
