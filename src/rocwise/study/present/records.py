"""Results as the objects that `--json` prints. A field of a part that did not run is null."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rocwise.engine.condense.thinning import thin
from rocwise.message import Lang, Note
from rocwise.output import terms
from rocwise.output.strict_json import versioned
from rocwise.study.part import Record
from rocwise.study.present.account import conditions_record
from rocwise.study.present.command import command_line, with_flags
from rocwise.study.present.outline import methods
from rocwise.study.present.reversal import reversal_record
from rocwise.study.present.shared import estimate_record, fields

if TYPE_CHECKING:
    from rocwise.study.results import Account, Analysis, ScoreResult


_MOST_ROW_NUMBERS = 10_000
_MOST_CURVES = 50
_CURVE_PIXELS = 600


def analysis_record(analysis: Analysis, lang: Lang) -> Record:
    """Keys and codes are the same in both languages; only `text` and `methods` are translated."""
    first = analysis.scores[0]
    record = {
        "reversed": reversal_record(analysis.reversals, analysis.plan, lang),
        **account_record(analysis),
        "positive": None if first.negative is None else first.positive,
        "negative": first.negative,
        "scores": [score_record(score, analysis, lang) for score in analysis.scores],
        **dict.fromkeys(("comparison", "partial_comparison", "multiclass")),
        "follow_up": None,
        "notes": [_note(note, lang) for note in analysis.notes],
        "versions": {name.lower(): each for name, each in analysis.versions.items()},
        "methods": methods(analysis, lang),
        "command": command_line(analysis),
    }
    for finding in analysis.findings:
        record |= finding.record(analysis)
    return versioned(record)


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
        "labels": dict(zip(("positive", "negative"), rows.labels, strict=True)),
        "where": conditions_record(plan, "where"),
        "weight": plan.weight and {"column": plan.weight, "kind": plan.weight_kind},
        "clusters": account.clusters and {"column": plan.cluster, **fields(account.clusters)},
        "confidence_level": plan.confidence_level,
    }


def _note(note: Note, lang: Lang) -> Record:
    return {
        "code": note.code,
        "values": note.values,
        "text": terms.note_text(note, with_flags(lang)),
    }


def score_record(score: ScoreResult, analysis: Analysis, lang: Lang) -> Record:
    record = {
        **fields(score, "name", "positive"),
        **fields(score.curve, "direction", "n_positive", "n_negative", "prevalence"),
        "is_reversed": score.is_reversed,
        "auc": estimate_record(score.auc),
        "average_precision": score.average_precision,
        **dict.fromkeys(("partial_auc", "cutoff")),
        "censored": [fields(each) for each in score.censored],
        "grades": score.grades,
        **dict.fromkeys(("groups", "group_comparison", "folds", "sweep")),
        **dict.fromkeys(("group_cutoffs", "worst_groups", "drift", "validation")),
        "notes": [_note(note, lang) for note in score.notes],
        "curve": curve_record(score, analysis),
    }
    for finding in analysis.findings:
        record |= finding.score_record(analysis, score)
    return record


def curve_record(score: ScoreResult, analysis: Analysis) -> Record | None:
    """Exact points, from the origin: all of a short curve, and enough to draw a long one."""
    if len(analysis.scores) > _MOST_CURVES:
        return None
    tally = score.curve.tally
    points = thin(tally, ["linear"], pixels=_CURVE_PIXELS)
    return {
        "threshold": [None, *tally.scores[points[1:] - 1].tolist()],
        "fpr": tally.fp[points] / tally.negative_total,
        "tpr": tally.tp[points] / tally.positive_total,
    }
