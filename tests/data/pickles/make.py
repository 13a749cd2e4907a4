"""Make this folder's files with rocwise 0.1.0. From this folder:

    git worktree add released a921ec6
    PYTHONPATH=released/src python make.py

Each `protocol-N.pickle.xz` is a dict of results, and `facts.json.xz` is what 0.1.0 said of them.
"""

import copyreg
import dataclasses
import datetime as dt
import json
import lzma
import pickle
import uuid
import zoneinfo
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
from dateutil import tz

import rocwise as rw

ROWS = np.arange(36)
Y = (ROWS % 5 < 2).astype(int)
A, B, C = (((ROWS * step) % 17 + lift * Y) / 25 for step, lift in ((7, 7), (11, 4), (3, 2)))
SCORES = {"a": A, "b": B, "c": C}
WEIGHTS, CLUSTER, THIRD = 1 + ROWS % 4 / 2, ROWS // 3, ROWS // 12
SAMPLED = {"sample_weight": WEIGHTS, "weight_kind": "sampling"}
RATES = ("sensitivity", "specificity", "ppv", "npv", "accuracy", "lr_positive", "odds_ratio")

# What each kind of result is asked, besides its public fields.
QUESTIONS = {
    "RocCurve": "x.auc, x.fpr, x.tpr, x.thresholds, x.n_positive, x.average_precision",
    "OperatingPoint": "x.tpr, x.fpr, x.n_ties, [vars(x).get(name) for name in RATES[2:]]",
    "Comparison": "x.values, x.pair(*x.names[:2]), vars(x).get('pairs'), vars(x).get('overall'), "
    "x.non_inferiority(*x.names[:2], margin=0.05)",
    "Band": "x.fpr, x.low, x.high",
    "SmoothCurve": "x.auc, x.at(0.2)",
    "CrossValidatedAuc": "x.auc, x.curves, x.mean_curve()",
    "MulticlassAuc": "x.auc, x.labels, x.curves",
    "Accumulator": "x.roc(), x.auc_error_bound",
    "Explanation": "x.curve, x.steps, x.pairs",
    "DistributedCurve": "x.auc_ci(method='delong')",
}


def facts(x):
    """A result's numbers and names as JSON, by no code of rocwise's but its public interface."""
    kind = type(x).__name__
    if isinstance(x, rw.Note):
        return [x.code, facts(x.values)]
    if isinstance(x, rw.Columns):
        return facts(x.to_dict())
    if kind == "Plan":
        return [sorted(x.given), facts(x.given)]
    if kind.endswith("Reason"):
        return x.code
    if isinstance(x, dict):
        return {str(key): facts(value) for key, value in x.items()}
    if isinstance(x, list | tuple | np.ndarray):
        return [facts(each) for each in x]
    if dataclasses.is_dataclass(x) or kind in QUESTIONS:
        fields = [each.name for each in dataclasses.fields(x)] if kind != "Accumulator" else []
        inner = ("method", "tally", "findings")
        names = [name for name in fields if name[0] != "_" and name not in inner]
        asked = eval(QUESTIONS.get(kind, "None"), {"x": x, "RATES": RATES})
        return {name: facts(getattr(x, name)) for name in names} | {"asked": facts(asked)}
    if isinstance(x, float):
        return float(x)
    return x if x is None or type(x) in (bool, int) else str(x)


def read(result, *names):
    """The result, with the values that it keeps once they are read."""
    for name in names:
        getattr(result, name)
    return result


def curves():
    import dask.dataframe as dd

    curve, gap = rw.roc(Y, A), np.where(ROWS == 3, np.nan, A)
    frame = dd.from_pandas(pd.DataFrame({"y": Y, "a": A}), npartitions=2)
    return {
        "curve": curve,
        "curve, weighted": rw.roc(Y, A, **SAMPLED),
        "curve, frequencies": rw.roc(Y, A, sample_weight=1 + ROWS % 3, weight_kind="frequency"),
        "curve, clustered": rw.roc(Y, -A, cluster=CLUSTER, direction="lower"),
        "curve, omitted": rw.roc(np.array(["n", "y"])[Y], gap, pos_label="y", nan_policy="omit"),
        "curve, longdouble": rw.roc(Y, A.astype(np.longdouble)),
        "curve, Decimal": rw.roc(Y, [Decimal(str(each)) for each in A]),
        "curve, Fraction": rw.roc(Y, [Fraction(int(25 * each), 3) for each in A]),
        "curve, huge integers": rw.roc(Y, [2**70 + int(25 * each) for each in A]),
        "distributed": rw.distributed.roc(frame, truth="y", score="a"),
        "band": read(curve.band(), "low"),
        "band, unread": curve.band(0.9),
        "smooth": curve.smooth(),
        "smooth, no fit": rw.roc([1, 0], [2, 1]).smooth(),
        "tables": [curve.calibration(), curve.sweep(), curve.pointwise(), curve.hull()],
        "estimates": [curve.auc_ci(method=each) for each in ("delong", rw.Bootstrap(40))],
        "estimates, with reasons": [
            rw.roc([1, 0, 0], [3, 2, 1]).auc_ci(),
            rw.roc([1, 0, 0], [3, 2, 1]).auc_ci(method=rw.Bootstrap(40)),
            curve.at(9).ppv,
        ],
    }  # fmt: skip


def points():
    curve = rw.roc(Y, A)
    return {
        "point, unread": curve.best(),
        "point": read(curve.best().resampled(40), *RATES, "corrected"),
        "point, weighted": read(rw.roc(Y, A, **SAMPLED).at(0.5), *RATES),
        "point, clustered": read(rw.roc(Y, A, cluster=CLUSTER).at(0.5), *RATES),
        "point, target": read(curve.at(specificity=0.8), *RATES),
        "point, guaranteed": curve.guarantee(sensitivity=0.5),
        "point, lambda": curve.best(lambda sweep: sweep.tpr - 2 * sweep.fpr).resampled(40),
        "point, one pass": rw.operating_point(Y, A, 0.5),
        "optimism": [curve.best().resampled(40).corrected, curve.best().resampled(40).stability],
    }


def comparisons():
    apart = {str(at): rw.roc(Y[at == THIRD], C[at == THIRD]) for at in range(3)}
    resampled = rw.compare(Y, SCORES, method=rw.Bootstrap(40))
    asked = rw.compare(Y, SCORES, cluster=CLUSTER)
    return {
        "comparison, unread": rw.compare(Y, {"a": A, "b": B}),
        "comparison": read(asked, "pairs", "overall"),
        "comparison, DeLong": rw.compare(Y, SCORES, method="delong", **SAMPLED),
        "comparison, MOVER": read(rw.compare(Y, SCORES, method="mover"), "pairs"),
        "comparison, bootstrap": read(resampled, "pairs"),
        "comparison, BCa": rw.compare(Y, SCORES, method=rw.Bootstrap(40, method="bca")),
        "comparison, independent": read(rw.compare_independent(apart), "pairs", "overall"),
        "difference": asked.non_inferiority("a", "b", margin=0.1),
        "difference, none": rw.compare(Y, {"a": A, "twice": 2 * A}).pair("a", "twice"),
        "overall": asked.overall,
        "venkatraman": resampled.venkatraman("a", "b", n_permutations=40),
    }


def groups():
    days = [dt.datetime(2024, month, 1, 9) for month in (1, 6, 12)]
    zones = [dt.UTC, zoneinfo.ZoneInfo("Asia/Tokyo"), tz.tzutc(), tz.tzoffset("x", 60)]
    keys = {
        "text": np.array(list("abc")),
        "StringDType": np.array(list("abc"), np.dtypes.StringDType()),
        "bytes": [b"", b"b", b"\xff"],
        "datetime64": np.array(days, "datetime64[us]"),
        "date": [day.date() for day in days],
        "time": [dt.time(hour) for hour in range(3)],
        "timedelta": [dt.timedelta(count) for count in range(3)],
        "UUID": [uuid.UUID(int=count) for count in range(3)],
        "Decimal": [Decimal(count) / 4 for count in range(3)],
        "Timestamp": [pd.Timestamp(day, tz="Europe/London") for day in days],
        "Timedelta": [pd.Timedelta(count, "h") for count in range(3)],
        "Interval": list(pd.interval_range(0, 3)),
    }
    keys |= {f"zone {at}": [d.replace(tzinfo=z) for d in days] for at, z in enumerate(zones)}
    keys |= {
        f"Period {unit}": list(pd.period_range("2024", periods=3, freq=unit))
        for unit in ("Y", "Q", "M", "W", "D", "h", "min", "s")
    }
    return {
        f"groups, {name}": rw.roc_auc_by(Y, A, by=pd.Series(own, dtype=object).to_numpy()[THIRD])
        if isinstance(own, list)
        else rw.roc_auc_by(Y, A, by=own[THIRD])
        for name, own in keys.items()
    } | {"groups, of one class": rw.roc_auc_by(Y, A, by=Y)}


def others():
    exact, bounded = rw.Accumulator(), rw.Accumulator(max_scores=1000)
    exact.update(Y, A)
    for start in (0, 1200):
        bounded.update(np.arange(1200) % 3 == 0, np.arange(start, start + 1200))
    try:
        rw.roc([1, 0], [2, 1], direction="{up}")
    except rw.InputError as raised:
        error = raised.with_traceback(None)
    told = rw.explain(Y[:8], A[:8], thresholds=[0.2, 0.5])
    told.to_html()
    return {
        "folds": read(rw.roc_auc_cv(Y, A, folds=THIRD), "curves"),
        "folds, no ties": read(rw.roc_auc_cv(Y, A + ROWS / 1e4, folds=THIRD), "curves"),
        "folds, clustered": rw.roc_auc_cv(Y, A, folds=THIRD, cluster=CLUSTER, **SAMPLED),
        "multiclass": read(rw.roc_auc_multiclass(THIRD, np.c_[A, B, C]), "classes", "pairs"),
        "multiclass, ovr": rw.roc_auc_multiclass(THIRD, np.c_[A, B, C], scheme="ovr", **SAMPLED),
        "accumulator": exact,
        "accumulator, empty": rw.Accumulator(direction="lower"),
        "accumulator, bounded": bounded,
        "sample size": rw.sample_size(0.8, power=0.9),
        "bootstrap": rw.Bootstrap(500, rng=3, method="bca"),
        "notes": rw.roc([1, 1, 0, 0], [0, 0, 1, 0]).notes + rw.roc([1, 0], [0.4, 0.3]).notes,
        "explanation": told,
        "explanation, lesson": rw.explain(lesson="denominator", lang="ja"),
        "explanation, two walks": rw.explain(lesson="sample-size"),
        "error": error,
    }


def analyses():
    table = {"y": Y, **SCORES, "w": WEIGHTS, "id": CLUSTER, "site": THIRD, "arm": ROWS % 2}
    table["lab"] = ["", "<0.1", *(str(each + 0.2) for each in A[2:])]
    pd.DataFrame(table).to_csv("study.csv", index=False)
    two = {"scores": ["a", "b"], "resamples": 40}
    studies = {
        "plain": two,
        "target": {"scores": "a", "specificity": 0.8, "prevalence": 0.1, "resamples": 40},
        "censored": {"scores": "lab", "thresholds": [0.05, 0.5], "cutoff": 0.5},
        "partial": two | {"partial_fpr": (0, 0.3), "interval": "bca"},
        "weighted": two | {"weight": "w", "weight_kind": "sampling", "lower": "b"},
        "reversed": two | {"scores": [*SCORES], "lower": "a", "partial_tpr": (0.5, 1)},
        "groups": two | {"by": "site"},
        "shared clusters": two | {"by": "arm", "cluster": "id"},
        "folds": two | {"fold": "site"},
        "multiclass": {
            "truth": "site",
            "scores": [*SCORES],
            "multiclass": True,
            "classes": [0, 1, 2],
        },
        "dask": {"scores": ["a", "b"], "engine": "dask"},
    }
    pd.DataFrame({"y": Y, **SCORES}).to_parquet("study.parquet")
    found = {
        f"analysis, {name}, {lang}": rw.analyze(
            "study.parquet" if name == "dask" else "study.csv", **{"truth": "y", **own}, lang=lang
        )
        for name, own in studies.items()
        for lang in ("en", "ja")
    }
    for each in found.values():
        each.to_text()
    Path("study.csv").unlink()
    Path("study.parquet").unlink()
    return found


def every_note():
    from rocwise.analysis.notes import StudyNote

    values = {"auc": 0.1, "opposite": "lower", "n_positive": 1, "n_negative": 2, "share": 0.5}
    values |= {"most": 20, "count": 3, "text": "<0.1"}
    return [
        kind(code, {name: value for name, value in values.items() if "{" + name in text})
        for kind in (rw.Note, StudyNote)
        for code, text in kind.ENGLISH.items()
    ]


def scorers():
    """What the scorers of a scikit-learn search hold of rocwise."""
    from rocwise.sklearn import get_scorer

    held = [get_scorer(name)._score_func for name in ("roc_auc", "average_precision")]
    return [*held, rw.roc_auc, rw.average_precision]


if __name__ == "__main__":
    assert rw.__version__ == "0.1.0"
    results = curves() | points() | comparisons() | groups() | others() | analyses()
    results["every note"] = every_note()
    for protocol in range(2, 6):
        if protocol == 4:  # Until now, errors are pickled by tblib, which Dask has switched on.
            del copyreg.dispatch_table[rw.InputError]
        data = lzma.compress(pickle.dumps(results, protocol))
        Path(f"protocol-{protocol}.pickle.xz").write_bytes(data)
    del results["accumulator, empty"]
    Path("facts.json.xz").write_bytes(lzma.compress(json.dumps(facts(results)).encode()))
    Path("scorers.pickle").write_bytes(pickle.dumps(scorers()))
