"""From a table to a whole study."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

from rocwise.engine.arrays import WeightKind, plain
from rocwise.errors import InputError
from rocwise.message import Lang
from rocwise.study.cutoff import requests
from rocwise.study.plan import Plan
from rocwise.study.reading import numeric_columns
from rocwise.study.results import Analysis
from rocwise.study.scoring import Progress, binary_study
from rocwise.study.sweep import sweep_thresholds


def analyze(
    source: str | os.PathLike[str] | Any,
    *,
    truth: str,
    scores: str | Sequence[str] | None = None,
    positive: Any = None,
    negative: Any = None,
    lower: str | Sequence[str] = (),
    weight: str | None = None,
    weight_kind: WeightKind | None = None,
    cluster: str | None = None,
    by: str | None = None,
    fold: str | None = None,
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
    specificity: float | None = None,
    fpr: float | None = None,
    precision: float | None = None,
    guarantee: bool = False,
    miss_cost: float | None = None,
    false_alarm_cost: float | None = None,
    prevalence: float | None = None,
    thresholds: str | Iterable[float] | None = None,
    strict: bool = False,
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

    Rows that lack a value in any column named are left out for all scores, and counted. Errors
    name the command's options: `--weight-kind` there is `weight_kind` here.

    Args:
        source: A file (CSV, Excel, Parquet and others), a folder or glob of Parquet files, a data
            frame, or a mapping of names to columns.
        truth: The column of true classes.
        scores: The score columns. By default, every other numeric column but identifiers and
            constants.
        positive, negative: The classes' labels. Pairs such as 0/1 and yes/no need neither.
        lower: The scores whose *lower* values point to the positive class.
        weight, weight_kind: A column of weights, and whether they are "frequency" or "sampling".
        cluster: The column that says whose row each is, where rows repeat a patient or customer.
        by: A column of groups, to give an AUC for each and compare them.
        fold: The column of cross-validation folds. The AUC is then the mean of the folds'.
        multiclass, average, classes: For one score column a class: "ovo" (or True) or "ovr", and
            "macro" or "weighted". `classes` are the columns' classes, unless their names say so.
        partial_fpr, partial_tpr: The range of a partial AUC, such as `(0, 0.2)`.
        interval: How the areas' intervals are made: "logit-wilson" (the default), "logit",
            "delong", or by resampling: "bootstrap" (`Bootstrap`'s default), "bca" or "percentile".
        resamples, seed: For those, and for the cut-off's correction for optimism (0 skips it).
        cutoff: A threshold fixed beforehand, or a criterion: "youden" (the default), "corner",
            "mcc", "cost", or an F score such as "f1". A list gives one for each score.
        sensitivity, specificity, fpr, precision: A target for the cut-off; beside a criterion,
            limits on it.
        guarantee: Meet the target in the population, with `confidence_level`.
        miss_cost, false_alarm_cost: Choose the cut-off of least expected cost.
        prevalence: The prevalence where the score will be used, for predictive values and costs.
        thresholds, strict: A sweep over these thresholds, or over "START:STOP:STEP". It calls a
            row positive by `>=`, or by `>` if `strict`.
        sheet, encoding, decimal: Answers to what a file can leave open.
        no_header, header_row: That the columns have no names and are called "1", "2" and so on;
            or the header's row, from 1. By default it is the first row that holds the names.
        missing: Codes for a missing value, such as 999; or "none" if such a score is real.
        engine, scheduler: "dask" reads Parquet beyond memory, on a local cluster or this one.
        lang: The language that the result prints in.
        progress: Called with the step ("reading" or "scoring"), the parts done and their total.

    >>> table = {"ill": ["yes", "yes", "no", "no", "no"], "crp": [8.1, 0.7, 0.9, 0.2, None]}
    >>> study = analyze(table, truth="ill", scores=["crp"], specificity=1)
    >>> study.rows.used, study["crp"].auc.value, study["crp"].cutoff.threshold
    (4, 0.75, 8.1)
    """
    options = dict(locals())
    del options["source"], options["progress"]
    options["missing"] = _several("missing", missing)
    progress = progress or (lambda step, done, total: None)
    if scores is not None:
        return _run(source, _plan(options), progress)
    options["scores"], passed_over = numeric_columns(source, options)
    study = _run(source, _plan(options), progress)
    return replace(study, origin=replace(study.origin, passed_over=passed_over))


def _plan(options: dict[str, Any]) -> Plan:
    """Give each option the one form that a plan holds it in."""
    for name in ("scores", "lower", "classes", "cutoff"):
        options[name] = _several(name, options[name])
    for name in ("partial_fpr", "partial_tpr", "thresholds"):
        if not isinstance(options[name], str | None):
            options[name] = _several(name, options[name])
    if isinstance(options["multiclass"], bool):
        options["multiclass"] = "ovo" if options["multiclass"] else None
    return Plan(may_ask=True, **{name: plain(value) for name, value in options.items()})


def _several(name: str, given: Any) -> tuple[Any, ...]:
    if isinstance(given, Mapping):
        raise InputError(f"{name} is a mapping. Pass a list, in the order of the scores.")
    if isinstance(given, str) or not isinstance(given, Iterable):
        return () if given is None else (plain(given),)
    return tuple(map(plain, given))


def _run(source: Any, plan: Plan, progress: Progress) -> Analysis:
    """Carry out a plan."""
    # A slip in the options should not wait for a long read.
    requests(plan)
    sweep_thresholds(plan)
    progress("reading", 0, 1)
    if plan.engine == "dask":
        from rocwise.study.on_dask import dask_study

        return dask_study(source, plan)
    if plan.multiclass is not None:
        from rocwise.study.multiclass import multiclass_study

        return multiclass_study(source, plan, progress)
    return binary_study(source, plan, progress)
