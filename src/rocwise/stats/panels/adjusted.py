"""The covariate-adjusted ROC curve: each positive against the negatives that are like it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rocwise.checks import check_direction
from rocwise.engine.arrays import Array, BoolArray, ColumnLike, Direction, FloatArray, NanPolicy
from rocwise.engine.design import Variance
from rocwise.engine.inputs.keys import crossed
from rocwise.engine.inputs.labels import find_groups
from rocwise.engine.inputs.values import Column
from rocwise.errors import InputError
from rocwise.message import Listed
from rocwise.stats import logistic
from rocwise.stats.auc.interval import AucEstimate, auc_estimate
from rocwise.stats.bootstrap.intervals import check_resamples, check_seed
from rocwise.stats.curve import RocCurve, roc
from rocwise.stats.panels import terms as regression
from rocwise.stats.panels.rankings import Rankings, variance_of_rows
from rocwise.stats.panels.terms import Variable
from rocwise.stats.result import MethodName, Result

# A class with more rows is resampled from a random subset of this size, and its variance scaled.
_MOST_RESAMPLED = 5_000


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class AdjustedCurve(Result):
    """A covariate-adjusted ROC curve, made by `roc_adjusted`.

    It is the curve of a test whose threshold follows the covariates, so that the false positive
    rate is the same for every kind of row.

    Attributes:
        auc: The chance that a positive outranks a negative with the same covariates.
        fpr, tpr: The curve's corners, from the origin.
        pooled: The ordinary curve of the same rows, which ignores the covariates.
        covariates: Their names.
        method: "regression", or "strata" if every covariate holds labels.
        n_strata: The combinations of labels that hold a positive; 0 for a regression.
        n_resamples, seed: The resamples in which the regression was refitted (0 for strata), and
            their seed.

    >>> import rocwise as rw
    >>> found = rw.roc_adjusted([1, 0, 0, 1, 1, 0], [2, 1, 0, 9, 8, 7], {"lab": list("aaabbb")})
    >>> found.auc, round(found.pooled.auc, 3)
    (1.0, 0.889)
    """

    auc: float
    fpr: FloatArray
    tpr: FloatArray
    pooled: RocCurve
    covariates: tuple[str, ...]
    method: MethodName
    n_strata: int = 0
    n_resamples: int = 0
    seed: int = 0
    _variance: Variance

    def auc_ci(self, confidence_level: float = 0.95) -> AucEstimate:
        """The adjusted AUC with its interval, which allows for having estimated the adjustment.

        Args:
            confidence_level: The level of the interval, such as 0.95 for 95%.

        >>> import rocwise as rw
        >>> labs = {"lab": [*"aaaabbbb"]}
        >>> rw.roc_adjusted([1, 0, 1, 0] * 2, [4, 3, 2, 1] * 2, labs).auc_ci().value
        0.75
        """
        return replace(auc_estimate(self.auc, self._variance, confidence_level), method=self.method)

    def __repr__(self) -> str:
        names = ", ".join(self.covariates)
        return f"AUC adjusted for {names}: {self.auc_ci()}; pooled {self.pooled.auc:.3f}"


def roc_adjusted(
    y_true: ColumnLike,
    y_score: ColumnLike,
    covariates: Any,
    *,
    pos_label: Any = None,
    direction: Direction = "higher",
    n_resamples: int = 500,
    rng: int | np.random.Generator | None = 0,
    nan_policy: NanPolicy = "raise",
) -> AdjustedCurve:
    """The ROC curve and AUC of a score, less what it owes to covariates such as age or centre.

    The score is regressed on the covariates among the negatives, by least squares, and the curve is
    that of every row's residual. If all the covariates hold labels, each positive is instead ranked
    among the negatives with the same labels, which assumes nothing. The rows must be independent.

    Args:
        y_true: Two labels. Booleans, 0/1 and -1/1 need no `pos_label`.
        y_score: Numbers. A regression depends on their scale, so pass a skewed one's logarithm.
        covariates: A data frame, or a mapping of names to columns of numbers, text or booleans.
        pos_label: The label of the positive class.
        direction: Whether "higher" or "lower" scores point to the positive class.
        n_resamples: The bootstrap resamples in which a regression is refitted, for the variance.
        rng: Their seed, a NumPy Generator, or None for a fresh seed.
        nan_policy: "omit" leaves out the rows with a missing value, instead of raising.

    References:
        Janes and Pepe (2009), Biometrika 96, 371.

    The score rises with age, and tells the classes apart only because the positives are older:

    >>> age, score = [1, 2, 3, 4, 5, 6, 7, 8], [0, 3, 4, 3, 5.5, 5.5, 6.5, 8.5]
    >>> found = roc_adjusted([0, 0, 0, 0, 1, 1, 1, 1], score, {"age": age})
    >>> found.pooled.auc, found.auc
    (1.0, 0.5)
    """
    check_direction(direction)
    count, seed = check_resamples("n_resamples", n_resamples), check_seed(rng)
    sample, variables = regression.read_variables(
        y_true, covariates, "covariates", pos_label=pos_label, nan_policy=nan_policy,
        scores={"y_score": y_score},
    )  # fmt: skip
    positive, scores = sample.positive, sample.scores[0]
    pooled = roc(positive, scores, direction=direction)
    if all(each.levels for each in variables):
        found = _within_strata(positive, scores, direction, variables)
    else:
        signed = regression.finite(scores, "y_score") * (1 if direction == "higher" else -1)
        found = _by_regression(positive, signed, variables, count, seed)
    return AdjustedCurve(
        pooled=replace(pooled, pos_label=sample.pos_label, n_omitted=sample.n_omitted),
        covariates=tuple(str(each.name) for each in variables), seed=seed, **found,
    )  # fmt: skip


def _by_regression(
    positive: BoolArray, scores: FloatArray, variables: list[Variable], count: int, seed: int
) -> dict[str, Any]:
    terms = regression.terms_of(variables)
    columns = regression.columns_of(variables, terms)
    x, kept, back = logistic.basis_of(columns[:, ~positive])
    if x.shape[1] < len(x) + 2:
        raise InputError(
            "{n:,} negative rows are too few to fit the score to these covariates. Use fewer "
            "covariates, or more negatives.",
            n=x.shape[1],
        )
    if len(kept) < len(terms):
        for at in np.setdiff1d(logistic.basis_of(columns).kept, kept):
            raise InputError(
                "Among the negatives, {name!r} is constant or follows from the other covariates, "
                "so its effect on the score is unknown. Leave it out, or merge its labels.",
                name=terms[at].name,
            )
    scores = scores / (np.abs(scores).max() or 1)
    scores, columns = scores - scores[0], columns[kept]
    residuals = scores - regression.weighted_sum(columns, back @ x @ scores[~positive] / x.shape[1])
    if np.ptp(residuals) <= 1e-9 * np.ptp(scores):  # The covariates leave only rounding.
        residuals[:] = 0
    curve = roc(positive, residuals)
    variance = _refitted(positive, residuals, columns, back, count, seed)
    found = {"auc": curve.auc, "fpr": curve.fpr, "tpr": curve.tpr, "_variance": variance}
    return found | {"method": "regression", "n_resamples": count}


def _refitted(
    positive: BoolArray,
    residuals: FloatArray,
    columns: FloatArray,
    back: FloatArray,
    count: int,
    seed: int,
) -> Variance:
    """The positives' part is DeLong's. The negatives' is the bootstrap's, refitting each time."""
    rng, rows = np.random.default_rng(seed), []
    variance = variance_of_rows(Rankings(residuals[None]).placements(positive)[0], positive)
    for own in map(np.flatnonzero, (~positive, positive)):
        ranked = own[residuals[own].argsort()]  # The order of the rows must not matter.
        rows.append(rng.choice(ranked, min(len(own), _MOST_RESAMPLED), replace=False))
    at, n = np.concatenate(rows), len(rows[0])
    x, scores = back.T @ np.vstack([np.ones(len(at)), columns[:, at]]), residuals[at]
    aucs = []
    for batch in logistic.batches(count, x):
        weights = np.ones((batch.stop - batch.start, len(at)))
        weights[:, :n] = rng.multinomial(n, np.full(n, 1 / n), len(weights))
        squares = logistic.cross_products(x[:, :n], weights[:, :n]) + 1e-9 * np.eye(len(x))
        fits = np.linalg.solve(squares, ((weights[:, :n] * scores[:n]) @ x[:, :n].T)[..., None])
        aucs.append(np.divide(*Rankings(scores - fits[..., 0] @ x).pairs(positive[at], weights)))
    spread = float(np.concatenate(aucs).var(ddof=1)) * n / variance.negative_size
    return variance._replace(negative=spread * n / (n - len(x)))


def _within_strata(
    positive: BoolArray, scores: Array, direction: Direction, variables: list[Variable]
) -> dict[str, Any]:
    stratum = crossed([Column(each.values) for each in variables]).codes
    m, n = np.bincount(stratum, positive), np.bincount(stratum, ~positive)
    if not n.all():
        row = int((n == 0)[stratum].argmax())
        raise InputError(
            "There is no negative row with {labels}, so the {m:,} positive {m:row has|rows have} "
            "nothing to be ranked against. Merge that label with another, or leave those rows out.",
            labels=Listed([f"{each.name} = {each.levels[each.values[row]]}" for each in variables]),
            m=int(m[stratum[row]]),
        )
    level = find_groups(Column(scores)).codes
    level = level.max() - level if direction == "higher" else level
    cell = find_groups(Column(stratum * len(level) + level)).codes

    def reach(own: BoolArray, sizes: Array) -> Array:
        """The share of the class in each row's stratum that is beyond it, and at or beyond it."""
        counts = np.bincount(cell, own)
        through = counts.cumsum()[cell] - (sizes.cumsum() - sizes)[stratum]
        return np.array([through - counts[cell], through] / np.maximum(sizes, 1)[stratum])

    spans = reach(~positive, n)[:, positive]
    terms = reach(positive, m).mean(axis=0)
    terms -= (np.bincount(stratum, terms * ~positive) / n)[stratum]
    terms *= (m / m.sum() * n.sum() / n)[stratum]
    terms[positive] = 1 - spans.mean(axis=0)
    found = {"auc": float(terms[positive].mean()), "_variance": variance_of_rows(terms, positive)}
    return found | _curve_of(*spans) | {"method": "strata", "n_strata": int(np.count_nonzero(m))}


def _curve_of(starts: FloatArray, stops: FloatArray) -> dict[str, FloatArray]:
    """Each positive is found at one false positive rate, or evenly over the span of its tie."""
    at, rates = find_groups(Column(np.concatenate([starts, stops, [0.0, 1.0]])))
    first, last, size = at[: len(starts)], at[len(starts) : -2], len(rates)
    is_tied = starts < stops
    slopes = is_tied / np.where(is_tied, stops - starts, 1)
    slope = (np.bincount(first, slopes, size) - np.bincount(last, slopes, size)).cumsum()
    rises = np.column_stack([np.zeros(size), np.bincount(first, ~is_tied, size)])
    rises[1:, 0] = np.maximum(slope[:-1], 0) * np.diff(rates)
    tpr, is_new = rises.cumsum(), (rises > 0).ravel()
    is_new[::2] = True
    return {"fpr": rates.repeat(2)[is_new], "tpr": (tpr / tpr[-1])[is_new]}
