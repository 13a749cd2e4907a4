"""A study of follow-up in the JSON."""

from __future__ import annotations

from rocwise.study.part import Record
from rocwise.study.parts.cutoffs import Cutoffs
from rocwise.study.parts.follow_up.view import View
from rocwise.study.present.records import curve_record
from rocwise.study.present.shared import estimate_record, pair_record


def follow_up_record(view: View) -> Record:
    part = view.part
    until = part.found.horizons[view.last]
    return {
        "time": view.analysis.plan.time,
        "unit": part.time_unit,
        **{end: {"labels": labels, "n": n} for end, (labels, n) in part.ends.items()},
        "median_follow_up": part.found.median_follow_up,
        "horizons": [_horizon(view, at) for at in view.numbers],
        "concordance": [
            {
                "name": name,
                "harrell": estimate_record(c),
                "uno": estimate_record(uno),
                "until": until,
            }
            for name, (c, uno) in part.concordance.items()
        ],
    }


def _horizon(view: View, at: int) -> Record:
    part, counts, scores = view.part, view.part.found.counts, []
    for run, columns in part.columns.items():
        score = part.scores.get((run, at))
        scores.append({
            "name": columns[at],
            "auc": estimate_record(view.auc(run, at)),
            **(Cutoffs().score_record(view.analysis, score) if score else {"cutoff": None}),
            "curve": score and curve_record(score, view.analysis),
        })  # fmt: skip
    return {
        **{name: counts[name].tolist()[at] for name in counts.names},
        "scores": scores,
        "pairs": [pair_record(pair) for pair in part.pairs[at]] if part.pairs else None,
    }
