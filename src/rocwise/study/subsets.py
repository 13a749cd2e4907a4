"""Results within groups and folds."""

import dataclasses
import shlex
from collections.abc import Mapping
from typing import Any

import numpy as np

from rocwise.engine.inputs.sample import Roster
from rocwise.errors import InputError
from rocwise.message import Note
from rocwise.stats.columns import Columns
from rocwise.stats.compare.comparison import Comparison
from rocwise.stats.compare.scores import compare_independent
from rocwise.stats.curve import RocCurve, roc
from rocwise.stats.designs.folds import roc_auc_cv
from rocwise.stats.designs.groups import listed_in_full, roc_auc_by
from rocwise.stats.notes import is_reversed
from rocwise.study import notes as notes_
from rocwise.study.checks import in_command_terms
from rocwise.study.plan import Plan
from rocwise.study.reading import design_of, identifier_across_groups
from rocwise.study.results import ScoreResult
from rocwise.tables import BinaryTable, Key
from rocwise.tables.spelling import quoted

MOST_GROUPS_COMPARED = 48
MOST_FOLDS = 10_000


def with_subsets(
    scores: tuple[ScoreResult, ...], table: BinaryTable, plan: Plan
) -> tuple[tuple[ScoreResult, ...], tuple[Note, ...]]:
    """The results with their groups or folds, and notes on what was not run."""
    if plan.fold is not None:
        key = table.keys[plan.fold]
        _check_folds(key, table, plan.fold)
        return tuple(_with_folds(score, table, key, plan) for score in scores), ()
    assert plan.by is not None
    key = table.keys[plan.by]
    notes = _why_not_compared(key, table, plan)
    return tuple(_with_groups(score, table, key, plan, not notes) for score in scores), notes


def _check_folds(key: Key, table: BinaryTable, column: str) -> None:
    positives = np.bincount(key.codes, table.is_positive)
    lacking = ((positives == 0) | (positives == np.bincount(key.codes))).nonzero()[0]
    if len(lacking):
        raise InputError(
            f"{len(lacking):,} of the {len(key.names):,} folds in {quoted(column)} hold one class "
            f"only, and so have no AUC; the first is {quoted(key.names[lacking[0]])}. Use fewer "
            "folds, stratified by class."
        )
    if len(key.names) > MOST_FOLDS:
        raise InputError(
            f"{quoted(column)} has {len(key.names):,} folds, and the limit is {MOST_FOLDS:,}. "
            "For an AUC in each of many groups, use --by."
        )


def _with_folds(score: ScoreResult, table: BinaryTable, key: Key, plan: Plan) -> ScoreResult:
    with in_command_terms(score.name):
        found = roc_auc_cv(*_rows(score, table), folds=key.codes, **_options(score, table, plan))
    found = dataclasses.replace(found, folds=_named(found.folds, key))
    return dataclasses.replace(
        score,
        auc=found.auc_ci(plan.confidence_level, method=plan.auc_method),
        average_precision=float(np.mean([c.average_precision for c in found.curves.values()])),
        folds=found,
    )


def _why_not_compared(key: Key, table: BinaryTable, plan: Plan) -> tuple[Note, ...]:
    if (column := identifier_across_groups(table, plan)) is not None:
        values = {"column": column, "by": plan.by, "option": shlex.join(["--cluster", column])}
        return (notes_.GROUPS_SHARE_SUBJECTS.of(**values),)
    if len(key.names) > MOST_GROUPS_COMPARED:
        return (notes_.TOO_MANY_GROUPS.of(most=MOST_GROUPS_COMPARED),)
    if plan.cluster is not None:
        clusters = table.keys[plan.cluster].codes
        home = np.zeros(len(clusters), np.intp)
        home[clusters] = key.codes
        if np.any(home[clusters] != key.codes):
            return (notes_.GROUPS_SHARE_CLUSTERS,)
    return ()


def _with_groups(
    score: ScoreResult, table: BinaryTable, key: Key, plan: Plan, compares: bool
) -> ScoreResult:
    level, options = plan.confidence_level, _options(score, table, plan)
    with in_command_terms(score.name):
        found = roc_auc_by(
            *_rows(score, table), by=key.codes, confidence_level=level, method=plan.auc_method,
            **options,
        )  # fmt: skip
    curves: dict[str, RocCurve] = {}
    if len(key.names) <= MOST_GROUPS_COMPARED:
        for code in (~np.isnan(found.auc)).nonzero()[0].tolist():
            curves[key.names[code]] = _curve_of(score, table, key.codes == code, options)
    # A group too small for a variance would leave the test of all the others undefined.
    testable = {key.names[code] for code in (~np.isnan(found.se)).nonzero()[0].tolist()}
    tested = {name: curve for name, curve in curves.items() if name in testable}
    is_tested = compares and len(tested) > 1 and not score.is_reversed
    return dataclasses.replace(
        score,
        groups=_with_every_label(found, key, level),
        group_curves=curves,
        notes=score.notes + (_reversed_groups(tested, plan) if is_tested else ()),
        group_comparison=_compared(tested, plan) if is_tested else None,
    )


def _compared(curves: Mapping[str, RocCurve], plan: Plan) -> Comparison:
    method: Any = "delong" if plan.interval == "delong" else None
    return compare_independent(curves, confidence_level=plan.confidence_level, method=method)


def _reversed_groups(curves: Mapping[str, RocCurve], plan: Plan) -> tuple[Note, ...]:
    """They stay in the test: a score that fails in one group is what it is meant to find."""
    return tuple(
        notes_.REVERSED_IN_GROUP.of(by=plan.by, group=name, auc=curve.auc)
        for name, curve in curves.items()
        if is_reversed(curve)
    )


def _with_every_label(found: Columns, key: Key, level: float) -> Columns:
    """The table under the groups' names, with those that have no row left, and what each lost."""
    present = set(key.names)
    roster = Roster(
        np.array(list(key.omitted), object),
        np.array(list(key.omitted.values())),
        np.array([name in present for name in key.omitted]),
    )
    columns = {name: found[name] for name in found if name not in ("group", "confidence_level")}
    return Columns(listed_in_full(columns, roster, level) | {"n_omitted": roster.n_omitted})


def _curve_of(score: ScoreResult, table: BinaryTable, members: Any, options: Any) -> RocCurve:
    rows = members.nonzero()[0]
    own = {name: v[rows] if isinstance(v, np.ndarray) else v for name, v in options.items()}
    curve = roc(table.is_positive[rows], table.scores[score.name][rows], **own)
    return dataclasses.replace(curve, pos_label=score.positive)


def _rows(score: ScoreResult, table: BinaryTable) -> tuple[Any, Any]:
    return table.is_positive, table.scores[score.name]


def _options(score: ScoreResult, table: BinaryTable, plan: Plan) -> dict[str, Any]:
    return {"direction": score.curve.direction, **design_of(table, plan)}


def _named(found: Columns, key: Key) -> Columns:
    """The table with the folds' names in place of their codes."""
    return Columns(found.to_dict() | {found.names[0]: np.array(key.names, object)})
