"""Each score's results, and the study of two classes that they make up."""

import dataclasses
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from rocwise.engine.arrays import Array
from rocwise.message import Note
from rocwise.stats.curve import RocCurve, roc
from rocwise.stats.cutoffs.point import OperatingPoint
from rocwise.study import cutoff, sweep
from rocwise.study import notes as notes_
from rocwise.study.checks import in_command_terms
from rocwise.study.plan import Plan
from rocwise.study.reading import account_of, design_of, read_binary
from rocwise.study.results import Analysis, ScoreResult
from rocwise.tables import BinaryTable, Censored, Table

if TYPE_CHECKING:
    from rocwise.stats.compare.comparison import Comparison

Progress = Callable[[str, int, int], None]

# Beyond these, the work is left out unless asked for, and a note says so.
MOST_COMPARED = 50
MOST_CORRECTED = 50
MOST_RESAMPLED_ROWS = 200_000


def binary_study(source: Any, plan: Plan, progress: Progress) -> Analysis:
    table = read_binary(source, plan)
    progress("scoring", 0, len(plan.scores))
    design, not_compared = design_of(table, plan), _why_not_compared(plan)
    comparison = None if not_compared else _among(plan.scores, table, plan)

    def curves() -> Iterator[tuple[RocCurve, str, str | None]]:
        for name, values in table.scores.items():
            if comparison is None:
                curve = roc(table.is_positive, values, direction=plan.direction(name), **design)
            else:
                curve = comparison.curves[name]
            yield curve, table.positive, table.negative

    with in_command_terms():
        scores, notes = score_results(table, curves(), plan, progress)
    if plan.by is not None or plan.fold is not None:
        from rocwise.study.subsets import with_subsets

        scores, more = with_subsets(scores, table, plan)
        notes += more
    sound = [score.name for score in scores if not score.is_reversed]
    if comparison is not None and len(sound) < len(scores):
        comparison = _among(sound, table, plan)
    partial_comparison = None
    if comparison is not None and plan.partial:
        if plan.resamples is None and _is_large(plan, table.rows.used):
            not_compared = (notes_.PARTIAL_NOT_COMPARED,)
        else:
            partial_comparison = _among(sound, table, plan, statistic="partial_auc", **plan.partial)
    return Analysis(
        scores=scores,
        comparison=comparison,
        partial_comparison=partial_comparison,
        notes=not_compared + notes,
        **account_of(source, table, plan),
    )


def _why_not_compared(plan: Plan) -> tuple[Note, ...]:
    if len(plan.scores) > MOST_COMPARED:
        return (notes_.TOO_MANY_TO_COMPARE.of(most=MOST_COMPARED),)
    if len(plan.scores) > 1 and plan.fold is not None:
        return (notes_.FOLDS_NOT_COMPARED,)
    return ()


def _among(
    names: Sequence[str], table: BinaryTable, plan: Plan, **statistic: Any
) -> "Comparison | None":
    columns = {name: name for name in names}
    return compared(table, plan, columns, **statistic) if len(columns) > 1 else None


def compared(
    table: BinaryTable, plan: Plan, columns: Mapping[str, str], **statistic: Any
) -> "Comparison":
    """Columns against each other, under the given names. Their curves come from the same sort."""
    from rocwise.stats.compare.scores import compare

    whole_auc: Any = "delong" if plan.interval == "delong" else plan.bootstrap
    with in_command_terms():
        return compare(
            table.is_positive,
            {name: table.scores[column] for name, column in columns.items()},
            direction={name: plan.direction(column) for name, column in columns.items()},
            confidence_level=plan.confidence_level,
            method=plan.resampling if statistic else whole_auc,
            **design_of(table, plan),
            **statistic,
        )


def score_results(
    table: Table, curves: Iterator[tuple[RocCurve, str, str | None]], plan: Plan, progress: Progress
) -> tuple[tuple[ScoreResult, ...], tuple[Note, ...]]:
    """A result for each curve, which comes with its two labels, and notes on what was not run."""
    thresholds, corrects = sweep.sweep_thresholds(plan), _corrects(plan, table.rows.used)
    results = []
    for name, request, (curve, positive, negative) in zip(
        plan.scores, cutoff.requests(plan), curves, strict=True
    ):
        censored = table.censored[name]
        with in_command_terms(name):
            point = cutoff.operating_point(request, curve, censored, table.grades[name], plan)
            point = point.resampled(plan.resamples or None, rng=plan.seed)
            result = ScoreResult(
                name=name,
                positive=positive,
                negative=negative,
                curve=dataclasses.replace(curve, pos_label=positive),
                auc=curve.auc_ci(plan.confidence_level, method=plan.auc_method),
                average_precision=curve.average_precision,
                cutoff=point,
                censored=censored,
                grades=table.grades[name],
                **_partial_areas(curve, plan),
                **_sweep_and_notes(curve, point, thresholds, censored, plan),
            )
            if corrects and not result.is_reversed:
                result = dataclasses.replace(
                    result, corrected=point.corrected, stability=point.stability
                )
        results.append(result)
        progress("scoring", len(results), len(plan.scores))
    is_chosen = any(result.cutoff.is_chosen and not result.is_reversed for result in results)
    if is_chosen and not plan.guarantee and not corrects and plan.resamples is None:
        return tuple(results), (notes_.NOT_CORRECTED,)
    return tuple(results), ()


def _corrects(plan: Plan, rows: int) -> bool:
    """Plain counts resample in constant time; clusters and sampling weights, row by row."""
    if plan.resamples is not None:
        return plan.resamples > 0
    by_row = plan.cluster is not None or plan.weight_kind == "sampling"
    return len(plan.scores) <= MOST_CORRECTED and not (by_row and _is_large(plan, rows))


def _is_large(plan: Plan, rows: int) -> bool:
    return rows * len(plan.scores) > MOST_RESAMPLED_ROWS


def _partial_areas(curve: RocCurve, plan: Plan) -> dict[str, Any]:
    options = {"confidence_level": plan.confidence_level, "method": plan.auc_method, **plan.partial}
    return {
        field: curve.partial_auc_ci(standardize=standardize, **options)
        for field, standardize in (("partial_auc", False), ("standardized_auc", True))
        if plan.partial
    }


def _sweep_and_notes(
    curve: RocCurve,
    point: OperatingPoint,
    thresholds: Array | None,
    censored: Sequence[Censored],
    plan: Plan,
) -> dict[str, Any]:
    notes, ends = curve.notes, sweep.score_range(curve, censored)
    if not point.rule.is_chosen and sweep.are_beyond_scores(point.threshold, curve):
        notes = (notes_.CUTOFF_BEYOND_SCORES.of(cutoff=point.threshold, **ends), *notes)
    if thresholds is None:
        return {"notes": notes}
    if isinstance(plan.thresholds, str):
        sweep.check_percentages("--thresholds", plan.thresholds, curve)
    thresholds, undecided = sweep.decided(thresholds, censored, curve, strict=plan.strict)
    if sweep.are_beyond_scores(thresholds, curve):
        notes += (notes_.THRESHOLDS_BEYOND_SCORES.of(**ends),)
    return {"notes": notes + undecided, "sweep": curve.sweep(thresholds, not plan.strict)}
