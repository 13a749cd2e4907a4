"""How often a search for weak slices finds one where there is none, and finds a planted one."""

import numpy as np
from scipy.special import expit

import rocwise as rw
from benchmarks.coverage.report import print_table, span


def _columns(rng, rows):
    age = rng.normal(50, 15, rows)
    return {
        "age": age,
        "dose": np.where(rng.random(rows) < 0.1, np.nan, rng.lognormal(size=rows)),
        "site": rng.zipf(1.5, rows).clip(1, 200).astype(str),
        "sex": rng.random(rows) < 0.5,
    }


def _null(case, rng, rows):
    """Labels, a score with no weak slice, the columns, and the design."""
    columns, design = _columns(rng, rows), {}
    age = (columns["age"] - 50) / 15
    risk = 1.5 * age + 0.5 * columns["sex"] + 0.5 * rng.normal(size=rows) - 1
    if case == "a function of one column, rescaled":
        risk = 3 * age
    elif case == "a leap in risk":
        risk = 6 * (age > 0.3) - 3 + 0.01 * np.nan_to_num(columns["dose"])
    elif case == "rare positives":
        risk = 1.5 * risk - 6.5
    elif case == "five grades":
        risk = np.round(risk).clip(-3, 1)
    elif case == "useless":
        return rng.random(rows) < 0.3, risk, columns, design
    elif case == "prevalence differs":
        y = rng.random(rows) < expit(age + columns["sex"] - 2)
        return y, rng.normal(size=rows) + 1.5 * y, columns, design
    elif case == "clusters":  # Each one has its own accuracy, and one value of every column.
        cluster = rng.integers(rows // 20, size=rows)
        y, skill = rng.random(rows) < 0.3, rng.normal(1.5, 1, rows)[cluster]
        columns = {name: own[cluster] for name, own in columns.items()}
        return y, rng.normal(size=rows) + skill * y, columns, {"cluster": cluster}
    y = rng.random(rows) < expit(risk)
    if case == "sampling weights":
        design = {
            "sample_weight": rng.lognormal(size=rows) * (9 - 8 * y),
            "weight_kind": "sampling",
        }
    return y, np.exp(risk), columns, design


_CASES = (
    "perfect model", "a function of one column, rescaled", "rare positives", "five grades",
    "a leap in risk", "useless", "prevalence differs", "clusters", "sampling weights",
)  # fmt: skip


def _alarms(case, rows, replicates, names=("age", "dose", "site", "sex")):
    rng, alarms = np.random.default_rng(rows), []
    while len(alarms) < replicates:
        y, score, columns, design = _null(case, rng, rows)
        if y.any():
            given = {name: columns[name] for name in names}
            alarms.append(len(rw.weak_slices(y, score, given, max_slices=1, **design)) > 0)
    return span([np.mean(alarms)])


def _found(rows, share, replicates):
    """The score is shuffled among the oldest women: found, and reported as one slice."""
    rng, counts = np.random.default_rng(rows), []
    for _ in range(replicates):
        y, columns = rng.random(rows) < 0.3, _columns(rng, rows)
        score = rng.normal(size=rows) + 1.5 * y
        is_in = columns["sex"] & (columns["age"] > np.quantile(columns["age"], 1 - 2 * share))
        score[is_in] = rng.permutation(score[is_in])
        counts.append(len(rw.weak_slices(y, score, columns)))
    return span([np.mean(np.array(counts) > 0)]), span([np.mean(np.array(counts) > 1)])


def main(replicates=300):
    sizes = {200: replicates, 2000: replicates, 50_000: replicates // 5}
    header = ["No weak slice", *(f"{rows:,} rows" for rows in sizes), "2,000, by one column"]
    print_table(header, (
        [case, *(_alarms(case, *size) for size in sizes.items()),
         _alarms(case, 2000, replicates, ["site"])]
        for case in _CASES
    ))  # fmt: skip
    print_table(["Rows", "In the slice", "Found", "More than one reported"], (
        [f"{rows:,}", f"{share:.0%}", *_found(rows, share, replicates // 5)]
        for rows, share in ((500, 0.2), (2000, 0.1), (2000, 0.05), (20_000, 0.02))
    ))  # fmt: skip
