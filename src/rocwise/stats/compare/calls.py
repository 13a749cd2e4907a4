"""Compare two yes-or-no tests that were done on the same rows."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from rocwise.checks import check_choice, check_share
from rocwise.engine.arrays import (
    Array,
    BoolArray,
    ColumnLike,
    FloatArray,
    NanPolicy,
    WeightKind,
)
from rocwise.engine.inputs.sample import Sample, check_sample
from rocwise.engine.tally import needs_rows
from rocwise.engine.variance import unknown_weight_kind
from rocwise.errors import InputError
from rocwise.message import Argument, Message
from rocwise.stats.compare.difference import Difference
from rocwise.stats.compare.paired_rates import Overlap, Predictive, mcnemar_pvalue, tango_limits
from rocwise.stats.distributions import critical_value, two_sided
from rocwise.stats.estimate import Reason, VarianceReason
from rocwise.stats.result import MethodName, Result

Method = Literal["auto", "kosinski", "leisenring"]
RATES = ("sensitivity", "specificity", "ppv", "npv")

# The eight cells: the positives' `Overlap`, then the negatives'.
_POSITIVE = np.repeat([1.0, 0.0], 4)
_FIRST, _SECOND = np.tile([1.0, 1, 0, 0], 2), np.tile([1.0, 0, 1, 0], 2)
# How much of a discordant cluster, or heavy row, is taken to have gone unsampled.
_UNSEEN = 0.25
# Cochran's least expected count for a χ² test.
_AMPLE = 5


class CallsReason(Reason):
    NO_SUCH_CALLS = Message("one of the tests makes no such call, and so has no predictive value")


@dataclass(frozen=True, kw_only=True, repr=False)
class PairedTests(Result):
    """Two yes-or-no tests side by side, made by `compare_tests`. Each difference is a less b.

    Attributes:
        sensitivity, specificity, ppv, npv: The difference in each, with its interval and test.
        positives, negatives: Each class's rows, or weights, that are called positive by both
            tests, by a only, by b only, and by neither.
        method: The test of the predictive values. `compare_tests` takes this back.
        n_omitted: Rows left out under `nan_policy="omit"`.

    >>> import rocwise as rw
    >>> rw.compare_tests([1, 1, 1, 0, 0], [1, 1, 0, 1, 0], [1, 0, 0, 0, 0]).positives
    (1, 1, 0, 1)
    """

    sensitivity: Difference
    specificity: Difference
    ppv: Difference
    npv: Difference
    positives: tuple[Any, ...]
    negatives: tuple[Any, ...]
    method: MethodName
    n_omitted: int = 0
    _DERIVED = "values"

    @property
    def values(self) -> dict[str, tuple[float, float]]:
        """The two tests' own sensitivity, specificity, ppv and npv: a's, then b's."""
        ill, well = Overlap(*self.positives), Overlap(*self.negatives)
        found, cleared = (
            Predictive(ill, well),
            Predictive(Overlap(*well[::-1]), Overlap(*ill[::-1])),
        )
        rates = [(own.first / sum(own), own.second / sum(own)) for own in (ill, cleared.right)]
        return dict(zip(RATES, (*rates, found.values, cleared.values), strict=True))

    def __repr__(self) -> str:
        return "\n".join(f"{rate}, {getattr(self, rate)}" for rate in RATES)


def compare_tests(
    y_true: ColumnLike,
    calls_a: ColumnLike,
    calls_b: ColumnLike,
    *,
    pos_label: Any = None,
    sample_weight: ColumnLike | None = None,
    nan_policy: NanPolicy = "raise",
    weight_kind: WeightKind | None = None,
    cluster: ColumnLike | None = None,
    confidence_level: float = 0.95,
    method: Method = "auto",
) -> PairedTests:
    """Compare two yes-or-no tests on the same rows: sensitivity, specificity, PPV and NPV.

    Sensitivities and specificities get McNemar's exact test and Tango's score interval. Predictive
    values, which hold at the sample's prevalence, get a generalized score test and an interval by
    MOVER from their Wilson limits. So near 0.05 a test and its interval can disagree.

    With clusters or sampling weights, the counts are divided by each difference's design effect,
    McNemar's test is the score test, and clusters use Student's t.

    Args:
        y_true: Two labels. Booleans, 0/1 and -1/1 need no `pos_label`.
        calls_a, calls_b: True or 1 where the test is positive, and False or 0 (or -1) where it is
            not. For a score at a cut-off, pass such as `crp >= 5` or `point.predict(crp)`.
        pos_label: The label of the positive class in `y_true`.
        sample_weight: A weight of at least 0 for each row.
        nan_policy: "omit" leaves out the rows with a missing value, instead of raising.
        weight_kind: "frequency" if a weight counts repeated rows; "sampling" for survey and
            importance weights. Weighted rows need it.
        cluster: Which patient or customer each row belongs to, where rows repeat them.
        confidence_level: The level of the intervals, such as 0.95 for 95%.
        method: The test of the predictive values: "kosinski", the weighted generalized score test,
            or "leisenring", the unweighted one. With few calls each raises false alarms, so where
            under 5 right or wrong calls are expected, "auto" takes the one with the larger p-value.
            Elsewhere it is Kosinski's.

    References:
        McNemar (1947), Psychometrika 12, 153.
        Tango (1998), Statistics in Medicine 17, 891.
        Leisenring, Alonzo and Pepe (2000), Biometrics 56, 345.
        Kosinski (2013), Statistics in Medicine 32, 964.
        Zou and Donner (2008), Statistics in Medicine 27, 1693, for MOVER.

    >>> ill, new, old = [1] * 10 + [0] * 10, [1] * 9 + [0] * 11, [1] * 3 + [0] * 17
    >>> found = compare_tests(ill, new, old)
    >>> found.sensitivity.value, round(found.sensitivity.pvalue, 5)  # 6 to 0: 2 / 2⁶
    (0.6, 0.03125)
    """
    level = check_share("confidence_level", confidence_level)
    check_choice("method", method, get_args(Method))
    given = {"calls_a": calls_a, "calls_b": calls_b}
    sample = check_sample(
        y_true, given, pos_label=pos_label, sample_weight=sample_weight, weight_kind=weight_kind,
        cluster=cluster, nan_policy=nan_policy,
    )  # fmt: skip
    if sample.weights is not None and weight_kind is None:
        raise unknown_weight_kind()
    first, second = (_as_calls(*each, sample) for each in zip(given, sample.scores, strict=True))
    return paired_tests(sample, {"a": first, "b": second}, level, method)


def _as_calls(name: str, values: Array, sample: Sample) -> BoolArray:
    if values.dtype.kind == "b":
        return values
    is_called: BoolArray = values == 1
    rest = values[~is_called]
    if len(rest) and not (rest[0] in (0, -1) and (rest == rest[0]).all()):
        raise InputError(
            "{name} holds values other than 0 and 1, such as {value}. Pass True where the test is "
            "positive, as in {name} >= 5.",
            name=Argument(name),
            value=rest[np.argmax(rest != 0)],
        )
    if sample.neg_label == 1:
        raise InputError(
            "In {@y_true} 1 is the negative class, so a 1 in {name} could be either call. Pass "
            "True where the test is positive, as in {name} == {label!r}.",
            name=Argument(name),
            label=sample.pos_label,
        )
    return is_called


class _Table(NamedTuple):
    """The eight cells. Unless rows are plain counts, also each independent unit's own eight.

    Under sampling weights alone, one row for each cell gives the same sums of products.
    """

    cells: Array
    units: Array | None = None
    is_clustered: bool = False

    @classmethod
    def of(cls, sample: Sample, first: BoolArray, second: BoolArray) -> "_Table":
        cell = 4 * (~sample.positive).view(np.uint8) + 2 * (~first).view(np.uint8) + ~second
        cells = np.bincount(cell, sample.weights, 8)
        if sample.weight_kind != "sampling":
            cells = cells.astype(np.int64)
        if not needs_rows(sample):
            return cls(cells)
        shares = (np.ones(len(cell)) if sample.weights is None else sample.weights) / cells.sum()
        if sample.cluster is None:
            squares = shares * shares * (1 if sample.merged is None else sample.merged[1])
            return cls(cells, np.diag(np.sqrt(np.bincount(cell, squares, 8))))
        units = np.bincount(8 * sample.cluster + cell, shares, 8 * (int(sample.cluster.max()) + 1))
        return cls(cells, units.reshape(-1, 8), is_clustered=True)

    def effective(self, terms: FloatArray, members: FloatArray) -> tuple[list[float], float]:
        """Independent counts that give a sum of `terms` the same variance, and its df."""
        if self.units is None:
            return self.cells.astype(float).tolist(), math.inf
        shares, sizes = self.cells / self.cells.sum(), self.units @ members
        df = float(np.count_nonzero(sizes)) - 1 if self.is_clustered else math.inf
        typical = float(sizes @ sizes / (shares @ members))
        spread = float(np.sum((self.units @ terms) ** 2)) * (1 + 1 / max(df, 1))
        plain = float(shares @ terms**2)
        size = (plain + _UNSEEN * typical) / (spread + _UNSEEN * typical**2)
        return (shares * size).tolist(), df


def paired_tests(
    sample: Sample, calls: dict[str, BoolArray], level: float, method: Method = "auto"
) -> PairedTests:
    """The same for two named calls on rows that are already checked."""
    table, (first, second) = _Table.of(sample, *calls.values()), calls
    # Read backwards, the cells give the negative calls of the negatives as if they were positive.
    mirrored = table._replace(cells=table.cells[::-1])
    mirrored = mirrored._replace(units=None if table.units is None else table.units[:, ::-1])
    result = partial(_difference, first=first, second=second, confidence_level=level)
    return PairedTests(
        sensitivity=result(**_rates(table, level)),
        specificity=result(**_rates(mirrored, level)),
        ppv=result(**_predictive_values(table, level, method)),
        npv=result(**_predictive_values(mirrored, level, method)),
        positives=tuple(table.cells[:4].tolist()),
        negatives=tuple(table.cells[4:].tolist()),
        method=method,
        n_omitted=sample.n_omitted,
    )


def paired_rate(sample: Sample, first: BoolArray, second: BoolArray, level: float) -> Difference:
    """The first calls' sensitivity less the second's. The sample may have no negatives."""
    found = _rates(_Table.of(sample, first, second), level)
    return _difference(first="a", second="b", confidence_level=level, **found)


def _difference(*, value: float, df: float, **found: Any) -> Difference:
    """The test is the statistic's own unless a p-value is given."""
    unknown = dict.fromkeys(("low", "high", "se", "statistic", "pvalue"), math.nan)
    if math.isnan(value) or df < 1:
        why = CallsReason.NO_SUCH_CALLS if math.isnan(value) else VarianceReason.ONE_CLUSTER
        found |= unknown | {"reason": why}
    elif "pvalue" not in found:
        found["pvalue"] = two_sided(found["statistic"], df)
    return Difference(value=value, df=df, holm_pvalue=found["pvalue"], **found)


def _rates(table: _Table, level: float) -> dict[str, Any]:
    own = Overlap(*table.cells[:4].tolist())
    value = (own.only_first - own.only_second) / sum(own)
    counts, df = table.effective((_FIRST - _SECOND - value) * _POSITIVE, _POSITIVE)
    (_, b, c, _), n = counts[:4], sum(counts[:4])
    low, high = tango_limits(b, c, n, float(critical_value(level, max(df, 1))))
    found = {
        "value": value, "low": low, "high": high, "df": df,
        "se": math.sqrt(max((b + c) / n - value**2, 0.0) / n),
        "statistic": (b - c) / math.sqrt(b + c or 1),
    }  # fmt: skip
    if table.units is None:
        return found | {"pvalue": mcnemar_pvalue(b, c), "method": "Tango, exact McNemar"}
    return found | {"method": "Tango, design-adjusted McNemar"}


def _predictive_values(table: _Table, level: float, method: Method) -> dict[str, Any]:
    name = "MOVER, " if table.units is None else "MOVER, design-adjusted "
    seen = _predictive(table.cells.tolist())
    (m, n), least = seen.sizes, min(seen.sizes)
    if least == 0:
        return {"value": math.nan, "df": math.inf, "method": f"{name}Kosinski"}
    a, b = seen.values
    terms = _FIRST * (_POSITIVE - a) * (least / m) - _SECOND * (_POSITIVE - b) * (least / n)
    counts, df = table.effective(terms, _FIRST if m < n else _SECOND)
    found = _predictive(counts)
    low, high = found.limits(float(critical_value(level, max(df, 1))))
    deviates = {"kosinski": found.deviate(), "leisenring": found.deviate(is_weighted=False)}
    test: str = method
    if method == "auto":
        is_sparse = found.fewest_expected < _AMPLE
        test = min(deviates, key=lambda each: abs(deviates[each])) if is_sparse else "kosinski"
    return {
        "value": a - b, "low": low, "high": high, "se": found.se, "df": df,
        "method": name + test.title(), "statistic": deviates[test],
    }  # fmt: skip


def _predictive(cells: list[float]) -> Predictive:
    return Predictive(Overlap(*cells[:4]), Overlap(*cells[4:]))
