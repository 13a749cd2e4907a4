"""Decide whether a candidate score may replace a baseline."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack

import numpy as np

from rocwise.checks import check_choice, check_lang, clash, is_number, needs, refusal
from rocwise.distributed.reading.frames import library_of
from rocwise.engine.arrays import WeightKind
from rocwise.errors import InputError, speaking
from rocwise.message import Lang, Message, Note
from rocwise.output import formats
from rocwise.output.digits import short_threshold
from rocwise.stats.curve import RocCurve
from rocwise.stats.cutoffs.point import OperatingPoint
from rocwise.stats.notes import is_reversed
from rocwise.study.gating.in_memory import InMemory
from rocwise.study.gating.options import GATE_OPTIONS
from rocwise.study.gating.result import Entry, Gate, Point
from rocwise.study.gating.rules import Metric, Rules, refuse_idle_margin, rules_for
from rocwise.study.options import column_names
from rocwise.study.parts.aucs import RESAMPLING_INTERVALS
from rocwise.study.parts.cutoffs.choice import operating_point, requests
from rocwise.study.parts.groups.grouping import grouping
from rocwise.study.plan import Plan, make_plan
from rocwise.study.results import Reversal
from rocwise.study.shaping import shaped
from rocwise.study.work import Progress, Work
from rocwise.tables import Key, RowAccount, Table
from rocwise.tables.results import spellings_of

if TYPE_CHECKING:
    from rocwise.study.gating.on_cluster import OnCluster

MOST_SEGMENTS = 1_000
_CLOSED_FORMS = ("mover", "delong")
_KEYWORDS = {each.alias: each.name for each in GATE_OPTIONS if each.alias}
_OWN_CLUSTERS = Note(
    "blank_clusters",
    "{column} is blank in {n:,} {n:row|rows}. Each such row counts as a cluster of its own.",
)


class Reading(TypedDict, total=False):
    """The keywords that say which rows to judge, and how to read them."""

    positive: Any
    negative: Any
    negative_rest: bool
    where: str | Sequence[str] | Mapping[str, Any]
    order: str | Sequence[str] | Mapping[str, Sequence[Any]]
    rename: str | Sequence[str] | Mapping[Any, str]
    positive_file: str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
    negative_file: str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
    positive_counts: str | Sequence[str]
    negative_counts: str | Sequence[str]
    long: str | None
    id: str | Sequence[str] | None
    score: str | None
    sheet: str | int | None
    encoding: str | None
    decimal: str | None
    no_header: bool
    header_row: int | None
    missing: str | float | Sequence[str | float] | None


def gate(
    source: str | os.PathLike[str] | Any = None,
    *,
    truth: str | None = None,
    baseline: str,
    candidate: str,
    margin: float | None = None,
    relative_margin: float | None = None,
    fpr: float | None = None,
    cutoff: float | str | Sequence[float | str] | None = None,
    partial_fpr: tuple[float, float] | None = None,
    partial_tpr: tuple[float, float] | None = None,
    by: str | Sequence[str] = (),
    lower: str | Sequence[str] = (),
    weight: str | None = None,
    weight_kind: WeightKind | None = None,
    cluster: str | None = None,
    interval: str | None = None,
    confidence_level: float = 0.95,
    resamples: int | None = None,
    seed: int = 0,
    engine: Literal["memory", "dask"] | None = None,
    scheduler: str | None = None,
    lang: Lang = "en",
    progress: Progress | None = None,
    **reading: Unpack[Reading],
) -> Gate:
    """Judge a candidate score against the one in use, on the same rows.

    The `verdict` is "pass" if the interval of the difference shows any loss to be within the
    margin, "regression" if it shows a greater loss, and otherwise "inconclusive". The result is
    true only for a pass. What is compared is the AUC, unless an argument says otherwise.

    Args:
        source: A file (CSV, Excel, Parquet and others), a folder or glob of Parquet files, a data
            frame, or a mapping of names to columns.
        truth: The column of true classes.
        baseline, candidate: The columns of the score in use, and of the one that would replace it.
        margin: The loss to accept, in the metric's units. For an area it is 0.01 by default.
        relative_margin: Or as a share of the baseline's value. For a rate it is 5% by default.
        fpr: Compare the TPR at this FPR, which each score reaches at a threshold of its own.
        cutoff: Compare the TPR and the FPR at this threshold; both must pass. A pair gives the
            baseline's threshold and the candidate's.
        partial_fpr, partial_tpr: Compare the standardized partial AUC over this range.
        by: One column of segments or several. A regression in any segment, at a level adjusted for
            their number, fails the gate. Otherwise the overall verdict stands. With `fpr`, a
            candidate that would pass is also held to each segment's TPR at the threshold to deploy.
        lower: The scores whose *lower* values point to the positive class.
        weight, weight_kind: A column of weights, and whether they are "frequency" or "sampling".
        cluster: The column that says whose row each is, where rows repeat a patient or customer.
            A row with none, such as a guest's, is a cluster of its own.
        interval: For the AUC, "mover" (the default) or "delong". For it or for a partial AUC or an
            `fpr`, "bootstrap" (their default), "bca" or "percentile". A `cutoff` has Tango's.
        confidence_level: That of the two-sided intervals.
        resamples, seed: For a bootstrap. By default 2,000, falling to 200 on large tables.
        engine, scheduler: "dask" reads Parquet beyond memory, on a local cluster or this one. A
            Dask or Spark frame stays on its own cluster, unless `engine` is "memory". The verdict
            is the same, but clusters of rows, partial areas and `reading` beyond the two labels
            are refused there.
        lang: The language of the result and of any error.
        progress: Called with the step ("reading" or "scoring"), the parts done and their total.
        reading: These, each a keyword:
        positive, negative, negative_rest: The classes' labels, unless they are such as 0/1.
        where, order, rename: Conditions on the rows; text grades in order; names to show.
        positive_file, negative_file: A file for each class, in place of `source` and `truth`.
        positive_counts, negative_counts: Columns that count each class, in place of `truth`.
        long, id, score: For stacked scores, the columns of each row's model, case and score.
        sheet, encoding, decimal, no_header, header_row, missing: What a file can leave open.

    References:
        Zou and Donner (2008), Statistics in Medicine 27, 1693, for MOVER.
        Tango (1998), Statistics in Medicine 17, 891, for rates at a cut-off.

    >>> table = {"y": [1, 1, 0, 0] * 50, "old": [4, 3, 2, 1] * 50, "new": [40, 30, 20, 10] * 50}
    >>> gate(table, truth="y", baseline="old", candidate="new").verdict
    'pass'
    >>> found = gate(table, truth="y", baseline="old", candidate="new", cutoff=3)
    >>> found.verdict, found.matching.threshold
    ('regression', 30)
    """
    options = {name: value for name, value in locals().items() if name in _NAMES} | dict(reading)
    for name in sorted(reading.keys() - Reading.__annotations__):
        raise TypeError(f"gate() got an unexpected keyword argument {name!r}")
    check_lang(lang)
    with speaking(lang, _KEYWORDS):
        _check_margins(options.pop("margin"), options.pop("relative_margin"))
        work = _planned(source, options, progress or (lambda *_: None))
        metrics = _metrics(work.plan, interval, margin)
        rules = rules_for(metrics, margin, relative_margin, confidence_level)
        work.progress("reading", 0, 1)
        on_cluster = _gathered(work)
        if work.plan.resamples is None:
            count = _resamples_for(work.table.rows.used)
            work.plan = replace(work.plan, given=work.plan.given | {"resamples": count})
        if on_cluster is not None:
            rows = replace(on_cluster, plan=work.plan)
            return _judged(work, rules, rows, on_cluster.table.unscored)
        unscored = _lacking_only(work.plan.scores[-1], work.table.rows)
        return _judged(work, rules, InMemory.of(work), unscored)


_NAMES = {each.name for each in GATE_OPTIONS}


def _check_margins(margin: Any, relative_margin: Any) -> None:
    if margin is not None and relative_margin is not None:
        raise clash("relative_margin", "margin")
    for option, value in (("margin", margin), ("relative_margin", relative_margin)):
        if value is not None and not (is_number(value) and 0 <= value < 1):
            advice = Message("Give the loss that you accept, such as {example}.")
            raise refusal(option, value, advice.of(example="0.01" if option == "margin" else "5%"))


class _WholeWork(Work):
    """Rows with a blank segment or cluster stay, or a model that fails on just those would pass."""

    @property
    def wanted(self) -> dict[str, Any]:
        return super().wanted | {"keeps_blank_groups": True}

    def read(self, reader: Callable[..., Table], **options: Any) -> Any:
        table = super().read(reader, **options)
        if table.clusters is None or not len(blank := np.flatnonzero(table.clusters < 0)):
            return table
        self.notes.append(_OWN_CLUSTERS.of(n=len(blank), column=self.plan.cluster))
        clusters = table.clusters.astype(np.intp)
        clusters[blank] = clusters.max() + 1 + np.arange(len(blank))
        return replace(table, clusters=clusters)


def _planned(source: Any, options: dict[str, Any], progress: Progress) -> Work:
    """The plan's first score is the baseline, and its last the candidate."""
    for role in ("baseline", "candidate"):
        column_names(role, options[role])
    scores = [*dict.fromkeys((options.pop("baseline"), options.pop("candidate")))]
    if (stacked := options.pop("score", None)) is not None:
        if options.get("long") is None:
            raise needs("score", "long")
        scores.append(stacked)
    interval = options.pop("interval")
    if interval is not None:
        check_choice("interval", interval, (*_CLOSED_FORMS, *RESAMPLING_INTERVALS))
    if interval in ("bca", "percentile") and options["by"]:
        # The adjusted level can lie beyond the last resample, where these have no limit to give.
        raise clash(Message("{@interval:{method}}", method=interval), "by")
    options["engine"] = options["engine"] or ("dask" if library_of(source) else "memory")
    source, options = shaped(source, options | {"scores": scores})
    # What a cluster can do for a gate is not what it can do for a study.
    names = ("engine", "scheduler") if options["engine"] == "dask" else ()
    place = {name: value for name in names if (value := options.pop(name)) is not None}
    # A study refuses to resample its groups, so the plan's checks are not told.
    plan = make_plan(**options, interval=None if options["by"] or interval == "mover" else interval)
    if interval not in (None, "mover"):
        plan = replace(plan, given=plan.given | {"interval": interval})
    return _WholeWork(source, replace(plan, given=plan.given | place), progress)


def _gathered(work: Work) -> "OnCluster | None":
    if work.plan.engine != "dask":
        return None
    from rocwise.study.gating.on_cluster import gathered

    return gathered(work, _segment_key)


def _metrics(plan: Plan, interval: str | None, margin: float | None) -> tuple[Metric, ...]:
    asked = [name for name in ("cutoff", "fpr", "partial_fpr", "partial_tpr") if name in plan.given]
    if len(asked) > 1:
        raise clash(*asked[:2])
    if plan.cutoff:
        _check_cutoff(plan, interval, margin)
        return ("tpr", "fpr")
    if asked and interval in _CLOSED_FORMS:
        raise InputError(
            "{@interval:{method}} is for the whole AUC. Leave it out.", method=interval
        )
    return ("partial_auc",) if plan.partial else ("tpr",) if asked else ("auc",)


def _check_cutoff(plan: Plan, interval: str | None, margin: float | None) -> None:
    if interval is not None or plan.resamples is not None:
        raise clash("cutoff", "resamples" if interval is None else "interval")
    if margin is not None:
        raise InputError(
            "No one {@margin} suits both the TPR and the FPR at {@cutoff}. Give a share of each, "
            "as in {@relative_margin:5%}."
        )
    is_fixed = all("threshold" in request.arguments for request in requests(plan))
    if not is_fixed or len(plan.cutoff) > len(plan.scores):
        raise InputError(
            "The gate's {@cutoff} is the threshold in use: give one number, or the baseline's and "
            "then the candidate's. To have thresholds chosen, give {@fpr} instead."
        )


def _resamples_for(rows: int) -> int:
    """Paired resampling visits every row, so large tables get fewer resamples by default.

    >>> _resamples_for(50_000), _resamples_for(150_000), _resamples_for(10**7)
    (2000, 700, 200)
    """
    return min(max(round(10**8 // rows, -2), 200), 2000)


def _judged(work: Work, rules: Rules, rows: InMemory, unscored: int) -> Gate:
    plan, table = work.plan, work.table
    key = _segment_key(table, plan) if plan.by else None
    names, curves = (plan.scores[0], plan.scores[-1]), rows.curves
    points = rows.cutoffs = _points(plan, table, curves)
    checks = rules.checks(rows)
    if plan.fpr is not None and checks[0].verdict == "pass":
        # Short of a pass, chance in the two thresholds could show as a loss in every segment.
        rules = rules._replace(metrics=(*rules.metrics, "deployed_tpr"))
    reversals = {name: Reversal(name, own.auc, own.direction)
                 for name, own in zip(names, curves, strict=True) if is_reversed(own)}  # fmt: skip
    if names[0] not in reversals:
        refuse_idle_margin(
            checks[0], checks[1].baseline + checks[1].margin if plan.cutoff else plan.fpr
        )
    shown = [_shown(points[at], names[at], table) if points else None for at in (0, 1)]
    return Gate(
        positive=table.positive,
        negative=table.negative,
        n_positive=rows.sizes[0],
        n_negative=rows.sizes[1],
        baseline=Entry(names[0], checks[0].baseline, shown[0]),
        candidate=Entry(names[1], checks[0].candidate, shown[1]),
        checks=checks,
        segments=() if key is None else rules.segments(rows.segments(key)),
        matching=_shown(curves[1].at(fpr=points[0].fpr), names[1], table) if plan.cutoff else None,
        unscored=0 if names[0] == names[1] else unscored,
        relative_margin=rules.relative_margin,
        reversals=tuple(reversals.values()),
        notes=tuple(work.notes),
        **work.account,
    )


def _segment_key(table: Table, plan: Plan) -> Key:
    key = grouping(table, plan).key
    if len(key.names) > MOST_SEGMENTS:
        raise InputError(
            "{@by} makes {n:,} segments, and the limit is {most:,}. Name coarser ones; for rows "
            "that repeat a customer, use {@cluster}.",
            n=len(key.names),
            most=MOST_SEGMENTS,
        )
    return key


def _points(plan: Plan, table: Table, curves: Sequence[RocCurve]) -> list[OperatingPoint]:
    """Where each score is cut, if the metric is a rate."""
    if not plan.cutoff and plan.fpr is None:
        return []
    asked, found = requests(plan), []
    for at, curve in zip((0, -1), curves, strict=True):
        name = plan.scores[at]
        found.append(
            operating_point(asked[at], curve, plan, table.censored[name], table.grades[name])
        )
    if plan.cutoff and found[0].tpr == found[0].fpr and found[0].tpr in (0, 1):
        raise InputError(
            "At {@cutoff:{given}} the baseline gives every row the same call, so that cannot be "
            "the threshold in use. Check its value and its unit.",
            given=plan.cutoff[0],
        )
    return found


def _shown(point: OperatingPoint, name: str, table: Table) -> Point:
    value, text = point.threshold, None
    if value is not None:
        spelt = spellings_of(table.censored[name], table.grades[name])
        is_chosen = point.rule.is_chosen
        plain = short_threshold(value, point.tally) if is_chosen else formats.threshold(value)
        text = str(point.rule.values.get("text", spelt.get(value, plain)))
    return Point(value, text, point.direction, point.inclusive, point.tpr, point.fpr)


def _lacking_only(column: str, rows: RowAccount) -> int:
    """The rows left out, less those that some other column leaves out."""
    others = [each.rows for each in rows.left_out if each.column != column]
    return rows.read - rows.used - len(np.unique(np.concatenate([[], *others])))
