"""Results as the objects that `--json` prints."""

import dataclasses
from typing import TYPE_CHECKING, Any

import numpy as np

from rocwise.engine.condense.thinning import thin
from rocwise.message import Lang, Note
from rocwise.output import terms
from rocwise.output.strict_json import Rows, versioned
from rocwise.output.terms import note_text
from rocwise.stats.columns import Columns
from rocwise.stats.estimate import Estimate
from rocwise.study.parts.cutoffs import MEASURES
from rocwise.study.present.command import command_line
from rocwise.study.present.methods import methods
from rocwise.study.present.reversal import reversal_record
from rocwise.study.present.shared import beside_delong, threshold_text
from rocwise.study.results import Account, Analysis, ScoreResult

if TYPE_CHECKING:
    from rocwise.stats.compare.comparison import Comparison

_MOST_ROW_NUMBERS = 10_000
_MOST_CURVES = 50
_CURVE_PIXELS = 600

Record = dict[str, Any]


def analysis_record(analysis: Analysis, lang: Lang) -> Record:
    """Keys and codes are the same in both languages; only `text` and `methods` are translated."""
    first, has_curves = analysis.scores[0], len(analysis.scores) <= _MOST_CURVES
    return versioned(
        {
            "reversed": reversal_record(analysis.reversals, analysis.plan, lang),
            **account_record(analysis),
            "positive": None if first.negative is None else first.positive,
            "negative": first.negative,
            "scores": [_score(score, analysis, has_curves, lang) for score in analysis.scores],
            "comparison": _comparison(analysis.comparison),
            "partial_comparison": _comparison(analysis.partial_comparison),
            "multiclass": _multiclass(analysis),
            "notes": [_note(note, lang) for note in analysis.notes],
            "versions": {name.lower(): each for name, each in analysis.versions.items()},
            "methods": methods(analysis, lang),
            "command": command_line(analysis),
        }
    )


def account_record(account: Account) -> Record:
    """The source, the design and the account of rows."""
    plan, rows = account.plan, account.rows
    left_out = [
        {
            "reason": reason,
            "column": column,
            "count": count,
            "rows": None if numbers is None else numbers[:_MOST_ROW_NUMBERS],
        }
        for reason, column, count, numbers in account.left_out()
    ]
    return {
        "source": fields(account.origin),
        "rows": {
            "read": rows.read,
            "used": rows.used,
            "left_out": left_out,
            "footnotes": rows.footnotes,
        },
        "truth": plan.truth,
        "weight": plan.weight and {"column": plan.weight, "kind": plan.weight_kind},
        "clusters": account.clusters and {"column": plan.cluster, **fields(account.clusters)},
        "confidence_level": plan.confidence_level,
    }


def fields(result: Any, *names: str) -> Record:
    """Some or all of a result's fields."""
    names = names or tuple(field.name for field in dataclasses.fields(result))
    return {name: getattr(result, name) for name in names}


def _estimate(found: Estimate | None) -> Record | None:
    if found is None:
        return None
    return fields(found, "value", "low", "high", "se", "method", "reason")


def _rows(table: Columns | None, *names: str) -> Rows | None:
    return None if table is None else Rows(table, names or table.names)


def _note(note: Note, lang: Lang) -> Record:
    return {"code": note.code, "values": note.values, "text": note_text(note, lang)}


def _score(score: ScoreResult, analysis: Analysis, has_curve: bool, lang: Lang) -> Record:
    partial = score.partial_auc and {
        **analysis.plan.partial,
        **(_estimate(score.partial_auc) or {}),
        "standardized": _estimate(score.standardized_auc),
    }
    folds = score.folds and _rows(score.folds.folds, "fold", "auc", "n_positive", "n_negative")
    return {
        **fields(score, "name", "positive"),
        **fields(score.curve, "direction", "n_positive", "n_negative", "prevalence"),
        "is_reversed": score.is_reversed,
        "auc": _estimate(score.auc),
        "average_precision": score.average_precision,
        "partial_auc": partial,
        "cutoff": _cutoff(score),
        "censored": [fields(each) for each in score.censored],
        "grades": score.grades,
        "groups": _rows(score.groups),
        "group_comparison": _comparison(score.group_comparison),
        "folds": folds,
        "sweep": _rows(score.sweep),
        "notes": [_note(note, lang) for note in score.notes],
        "curve": _curve(score) if has_curve else None,
    }


def _cutoff(score: ScoreResult) -> Record:
    point = score.cutoff
    return {
        "threshold": point.threshold,
        "text": None if point.threshold is None else threshold_text(score, point.threshold),
        "rule": {"code": point.rule.code, **point.rule.values},
        **fields(point, "is_chosen", "is_forced", "n_ties", *terms.CELLS),
        **{name: _estimate(getattr(point, name)) for name in MEASURES},
        "sensitivity_at_target": _estimate(point.sensitivity_at_target),
        "specificity_at_target": _estimate(point.specificity_at_target),
        **fields(point, "youden", "f1", "mcc", "prevalence"),
        "corrected": score.corrected and fields(score.corrected),
        "stability": score.stability and fields(score.stability),
    }


def _curve(score: ScoreResult) -> Record:
    """Exact points, from the origin: all of a short curve, and enough to draw a long one."""
    tally = score.curve.tally
    points = thin(tally, ["linear"], pixels=_CURVE_PIXELS)
    return {
        "threshold": [None, *tally.scores[points[1:] - 1].tolist()],
        "fpr": tally.fp[points] / tally.negative_total,
        "tpr": tally.tp[points] / tally.positive_total,
    }


def _comparison(found: "Comparison | None") -> Record | None:
    if found is None:
        return None
    return {
        "method": found.method,
        "overall": fields(found.overall) if len(found.names) > 2 else None,
        "pairs": _rows(found.pairs),
        "delong": None if (delong := beside_delong(found)) is None else _rows(delong.pairs),
    }


def _multiclass(analysis: Analysis) -> Record | None:
    found, names = analysis.multiclass, [score.positive for score in analysis.scores]
    if found is None:
        return None
    pairs = None
    if found.scheme == "ovo":
        labels = np.array(names, object)
        ends = {end: labels[found.pairs[end].tolist()] for end in ("first", "second")}
        pairs = Columns(found.pairs.to_dict() | ends)
    return {
        **fields(found, "scheme", "average"),
        "auc": _estimate(analysis.multiclass_auc),
        "pairs": _rows(pairs),
    }
