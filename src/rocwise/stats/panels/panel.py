"""A panel: several markers in one logistic model, with an AUC that is corrected for optimism."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self, get_args

import numpy as np

from rocwise.checks import check_choice, check_share, refusal
from rocwise.engine.arrays import BoolArray, ColumnLike, FloatArray, IntArray, NanPolicy
from rocwise.engine.design import Variance
from rocwise.errors import InputError
from rocwise.message import AND, Listed, Message, Note
from rocwise.stats import logistic
from rocwise.stats.auc.interval import AucEstimate, auc_estimate
from rocwise.stats.bootstrap.intervals import check_resamples, check_seed
from rocwise.stats.columns import Columns
from rocwise.stats.curve import RocCurve, roc
from rocwise.stats.cutoffs.point import OperatingPoint
from rocwise.stats.distributions import critical_value, two_sided
from rocwise.stats.estimate import Estimate
from rocwise.stats.panels import terms as regression
from rocwise.stats.panels.accuracy import PanelAccuracy, cross_validated
from rocwise.stats.panels.added_value import AddedValue, likelihood_ratio
from rocwise.stats.panels.refits import Correction, Model, Optimism, Refits, optimism
from rocwise.stats.panels.terms import Term, Variable
from rocwise.stats.result import MethodName, Result

INTERCEPT = "(Intercept)"
_EVENTS_EACH, _INFLATED = 10, 10
# In interquartile ranges from the median.
_FARTHEST = 1e7

SEPARATED = Note(
    "separated",
    "Some combination of the panel's columns picks out rows of one class without error, so "
    "ordinary logistic regression has infinite coefficients. Firth's penalty was used instead. "
    "Treat the odds ratios as rough, and check that no column gives the outcome away.",
)
FEW_EVENTS = Note(
    "few_events",
    "The smaller class has {events:,} rows for {n:,} {n:coefficient|coefficients}, fewer than ten "
    "for each. The corrected AUC allows for that, but the formula will be unstable: use fewer "
    "markers, or collect more rows.",
)
REDUNDANT = Note(
    "redundant",
    "The panel leaves out {names}: {n:it is|each is} constant, or follows exactly from the other "
    "columns, and so adds nothing.",
)
COLLINEAR = Note(
    "collinear",
    "The other columns nearly determine {names} (variance inflation up to {factor:,.0f}). The "
    "panel's AUC stands, but those odds ratios cannot be read one by one: keep one column of each "
    "kind.",
)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Panel(Result):
    """A logistic model of several markers, made by `combine`.

    Attributes:
        coefficients: A row for each term, the intercept first: `name`, `value` and `se` in log odds
            for one unit; `odds_ratio` with Wald's limits `low` and `high`; and `pvalue`.
        auc: The AUC to expect on new rows: the apparent one, less its optimism.
        curve: That of the fitted probabilities on the model's own rows, which flatters it.
        added_value: The other columns against `base`; None if there is no base.
        levels: For each column that the model uses, its labels, of which the first is the
            reference; empty for numbers.
        terms: For each coefficient but the intercept, its column and its label or None.
        is_penalized: Whether the classes were separated, so that Firth's penalty was used.
        method, n_resamples, n_folds, seed: How the optimism was estimated, from how many refits,
            in how many folds (0 for the bootstrap), and from which seed.
        confidence_level: That of the odds ratios and of the added value.
        notes: What to check before quoting the model.

    >>> import rocwise as rw
    >>> panel = rw.combine([1, 1, 1, 0, 1, 0, 0, 0] * 10, {"fever": [1, 1, 1, 1, 0, 0, 0, 0] * 10})
    >>> panel.coefficients.odds_ratio.round(3), panel.apparent_auc
    (array([0.333, 9.   ]), 0.75)
    """

    coefficients: Columns
    auc: float
    curve: RocCurve
    added_value: AddedValue | None
    levels: Mapping[Any, tuple[Any, ...]]
    terms: tuple[Term, ...]
    is_penalized: bool
    method: MethodName
    n_resamples: int
    n_folds: int
    seed: int
    confidence_level: float
    notes: tuple[Note, ...]
    _variance: Variance
    _model: Model
    _positive: BoolArray
    _DERIVED = "apparent_auc optimism"

    @property
    def apparent_auc(self) -> float:
        """The AUC on the rows that the model was fitted to."""
        return self.curve.auc

    @property
    def optimism(self) -> float:
        """The apparent AUC less the corrected one."""
        return self.apparent_auc - self.auc

    def auc_ci(self, confidence_level: float | None = None) -> AucEstimate:
        """The corrected AUC, with an interval for this very model's AUC on new rows.

        The variance is DeLong's, from held-out rows, plus a term for the refitting.

        Args:
            confidence_level: The level of the interval; by default the panel's own.

        >>> import rocwise as rw
        >>> rw.combine([1, 1, 1, 0, 1, 0, 0, 0] * 10, {"x": [1, 1, 1, 1, 0, 0, 0, 0] * 10}).auc_ci()
        0.750 (95% CI 0.642 to 0.834, cross-validation)
        """
        level = self.confidence_level if confidence_level is None else confidence_level
        return replace(auc_estimate(self.auc, self._variance, level), method=self.method)

    def predict(self, columns: Any, *, coefficients: Sequence[float] | None = None) -> FloatArray:
        """Each new row's probability of being positive; NaN where it lacks a value.

        Args:
            columns: A data frame, or a mapping of names to columns or to one row's values.
            coefficients: Others than the model's own, such as the rounded ones that a paper prints.

        >>> import rocwise as rw
        >>> panel = rw.combine([1, 1, 1, 0, 1, 0, 0, 0], {"fever": [1, 1, 1, 1, 0, 0, 0, 0]})
        >>> panel.predict({"fever": [1, 0, None]})
        array([0.75, 0.25,  nan])
        """
        values = self.coefficients.value if coefficients is None else np.array(coefficients, float)
        if values.shape != (len(self.coefficients),):
            advice = Message("Pass {n} numbers, the intercept first.", n=len(self.coefficients))
            raise refusal("coefficients", coefficients, advice)
        variables = regression.new_variables(columns, self.levels)
        total = regression.weighted_sum(regression.columns_of(variables, self.terms), values)
        is_lacking = np.isnan([each.values for each in variables]).any(axis=0)
        return np.where(is_lacking, np.nan, logistic.expit(total))

    def accuracy(self, choose: Callable[[RocCurve], OperatingPoint]) -> PanelAccuracy:
        """What a cut-off of the probability will do on new rows, by cross-validation.

        The model is refitted and its cut-off chosen again without each fold. What the sensitivity
        and specificity lose on the held-out rows is taken off those of the whole curve's cut-off.

        Args:
            choose: Gives a curve's cut-off, as `lambda curve: curve.at(sensitivity=0.9)` does.

        >>> import rocwise as rw
        >>> panel = rw.combine([1, 1, 1, 0, 1, 0, 0, 0] * 10, {"x": [1, 1, 1, 1, 0, 0, 0, 0] * 10})
        >>> panel.accuracy(lambda curve: curve.at(0.5)).sensitivity.value
        0.75
        """
        refits = Refits.of("cross-validation", self.n_resamples, self.seed, self._positive)
        return cross_validated(choose, self.curve, self._model, self._positive, refits)

    def __repr__(self) -> str:
        lines = [f"Panel: corrected AUC {self.auc_ci()}; apparent {self.apparent_auc:.3f}"]
        if self.added_value is not None:
            lines.append(f"Over {', '.join(self.added_value.base)}: {self.added_value}")
        return "\n".join([*lines, repr(self.coefficients), *(note.text for note in self.notes)])


def combine(
    y_true: ColumnLike,
    markers: Any,
    *,
    base: str | Iterable[str] = (),
    pos_label: Any = None,
    method: Correction = "cross-validation",
    n_resamples: int | None = None,
    rng: int | np.random.Generator | None = 0,
    confidence_level: float = 0.95,
    nan_policy: NanPolicy = "raise",
) -> Panel:
    """Combine markers by logistic regression, and say how well the model will do on new rows.

    The fit is by maximum likelihood, or with Firth's penalty if the classes are separated. A column
    that follows from earlier ones is left out, with a note. The rows must be independent.

    Args:
        y_true: Two labels. Booleans, 0/1 and -1/1 need no `pos_label`.
        markers: A data frame, or a mapping of names to columns. A column of text or categories gets
            a coefficient for each label but its first, in sorted or declared order.
        base: The columns of a smaller model, to test what the others add. The test is the
            likelihood ratio's, as DeLong's is not valid for nested models. It is by a parametric
            bootstrap if the smaller class has under 60 rows, under 15 for each coefficient, or
            under 10 expected with an added label.
        pos_label: The label of the positive class.
        method: How the AUC is corrected: "cross-validation", stratified, 10-fold and repeated; or
            "harrell", the bootstrap of `rms::validate`, which undercorrects in small samples.
        n_resamples: How many times to refit. By default 200, falling to 20 at 200,000 rows.
        rng: The seed, a NumPy Generator, or None for a fresh seed.
        confidence_level: The level of the intervals, such as 0.95 for 95%.
        nan_policy: "omit" leaves out the rows with a missing value, instead of raising.

    References:
        Harrell, Lee and Mark (1996), Statistics in Medicine 15, 361.
        Firth (1993), Biometrika 80, 27.
        Demler, Pencina and D'Agostino (2012), Statistics in Medicine 31, 2577.

    >>> columns = {"crp": [9, 4, 7, 5, 2, 6, 1, 3] * 5, "sex": list("MFFMF") * 8}
    >>> combine([1, 1, 1, 1, 0, 0, 0, 0] * 5, columns).coefficients.name.tolist()
    ['(Intercept)', 'crp', 'sex=M']
    """
    check_choice("method", method, get_args(Correction))
    level, seed = check_share("confidence_level", confidence_level), check_seed(rng)
    count = None if n_resamples is None else check_resamples("n_resamples", n_resamples)
    sample, variables = regression.read_variables(
        y_true, markers, "markers", pos_label=pos_label, nan_policy=nan_policy
    )
    base = _check_base(base, [each.name for each in variables])
    rows = _Rows.of(variables, sample.positive, base)
    models = [rows.model(size) for size in (len(rows.terms), rows.n_base)[: 1 + bool(base)]]
    if models[0].is_separated:
        _check_spread(rows)
    refits = Refits.of(method, count, seed, rows.positive)
    found = optimism(models, rows.positive, refits)
    table = _coefficients(models[0], rows, level)
    risk = logistic.expit(regression.weighted_sum(rows.columns[rows.given_order], table.value))
    curve = replace(
        roc(rows.positive, risk), pos_label=sample.pos_label, n_omitted=sample.n_omitted
    )
    auc, added = _corrected(curve.auc, found[0]), None
    if base:
        rest = rows.columns[rows.n_base :]
        added = AddedValue(
            **likelihood_ratio(models[0], models[1], rows.positive, rest, seed),
            **_gain(auc, rows.auc(models[1]), found, method, level), base=tuple(map(str, base)),
        )  # fmt: skip
    used = {term.column for term in rows.terms}
    return Panel(
        coefficients=table, auc=auc, curve=curve, added_value=added,
        levels={each.name: each.levels for each in variables if each.name in used},
        is_penalized=models[0].is_separated, method=method, n_resamples=refits.n,
        n_folds=refits.folds, seed=seed, confidence_level=level,
        notes=tuple(_notes(models[0], rows)), terms=rows.given_terms,
        _variance=found[0].variance, _model=models[0], _positive=rows.positive,
    )  # fmt: skip


class _Rows(NamedTuple):
    """The rows in sorted order, so that no resample depends on the order that they came in.

    Attributes:
        listed: Every term, in the order given.
        terms, columns: Those that are not redundant. The first `n_base` are the base model's.
    """

    positive: BoolArray
    listed: list[Term]
    terms: list[Term]
    n_base: int
    columns: FloatArray
    basis: logistic.Basis

    @classmethod
    def of(cls, variables: list[Variable], positive: BoolArray, base: tuple[Any, ...]) -> Self:
        listed = regression.terms_of(variables)
        _check_size(positive, len(listed))
        order = np.lexsort([positive, *(each.values for each in variables)])
        base_first = sorted(listed, key=lambda term: term.column not in base)
        columns = regression.columns_of(variables, base_first).take(order, axis=1)
        basis = logistic.basis_of(columns)
        terms = [base_first[at] for at in basis.kept]
        if not terms:
            raise InputError("Every column of the panel is constant. Use columns that vary.")
        n_base = sum(term.column in base for term in terms)
        return cls(positive[order], listed, terms, n_base, columns[basis.kept], basis)

    @property
    def given_terms(self) -> tuple[Term, ...]:
        return tuple(term for term in self.listed if term in self.terms)

    @property
    def given_order(self) -> IntArray:
        return np.array([*map(self.terms.index, self.given_terms)])

    def model(self, n_terms: int) -> Model:
        return Model.fitted(self.basis.x[: n_terms + 1], self.positive)

    def auc(self, model: Model) -> float:
        size = len(model.x)
        coefficients = self.basis.back[:size, :size] @ model.coefficients
        return roc(
            self.positive, regression.weighted_sum(self.columns[: size - 1], coefficients)
        ).auc


def _check_spread(rows: _Rows) -> None:
    """Beside so far a value the others are lost to rounding, which looks like separation."""
    for term, column in zip(rows.terms, rows.columns, strict=True):
        low, middle, high = np.quantile(np.unique(column), [0.25, 0.5, 0.75], method="nearest")
        farthest = column[np.abs(column - middle).argmax()]
        if abs(farthest - middle) > _FARTHEST * (high - low) > 0:
            raise InputError(
                "{column!r} holds {value:g}, while half of its values lie from {low:g} to "
                "{high:g}. No regression can be fitted across such a range. Correct that value, or "
                "use the column's logarithm.",
                column=str(term.column), value=farthest, low=low, high=high,
            )  # fmt: skip


def _check_base(base: Any, names: list[Any]) -> tuple[Any, ...]:
    chosen = tuple(dict.fromkeys([base] if np.isscalar(base) else () if base is None else base))
    for name in (name for name in chosen if name not in names):
        raise InputError(
            "{@base} names {name!r}, which is not one of the panel's columns: {names}.",
            name=name, names=Listed([*map(repr, names)], AND),
        )  # fmt: skip
    if len(chosen) == len(names):
        raise InputError(
            "{@base} names every column of the panel, so nothing is added to it. Name only those "
            "of the smaller model."
        )
    return chosen


def _check_size(positive: BoolArray, terms: int) -> None:
    m, n = int(positive.sum()), int((~positive).sum())
    if min(m, n) < 3 or m + n <= terms + 1:
        raise InputError(
            "{m:,} positive and {n:,} negative rows are too few to fit {terms:,} "
            "{terms:coefficient|coefficients} and check the fit. It takes three rows of each "
            "class, and more rows than coefficients: use fewer columns, or more rows.",
            m=m, n=n, terms=terms + 1,
        )  # fmt: skip


def _coefficients(model: Model, rows: _Rows, level: float) -> Columns:
    back = rows.basis.back[[0, *rows.given_order + 1]]
    value = back @ model.coefficients
    root = np.linalg.cholesky(logistic.covariance(model.x, 1.0, model.coefficients @ model.x))
    se = np.hypot.reduce(back @ root, axis=1)
    reach = critical_value(level) * se
    with np.errstate(over="ignore"):
        ratios = {"odds_ratio": np.exp(value), "low": np.exp(value - reach)}
        ratios["high"] = np.exp(value + reach)
    names = np.array([INTERCEPT, *(term.name for term in rows.given_terms)], object)
    pvalue = np.array([*map(two_sided, value / se)])
    return Columns({"name": names, "value": value, "se": se, **ratios, "pvalue": pvalue})


def _corrected(apparent: float, found: Optimism) -> float:
    return min(max(apparent - found.value, 0.0), 1.0)


def _gain(
    auc: float, base_apparent: float, found: list[Optimism], method: str, level: float
) -> dict[str, Any]:
    _, base, lead = found
    base_auc = _corrected(base_apparent, base)
    gain, se = auc - base_auc, math.sqrt(lead.variance.total)
    reach = critical_value(level, min(lead.variance[3:5]) - 1) * se
    return {
        "base_apparent_auc": base_apparent,
        "base_auc": replace(auc_estimate(base_auc, base.variance, level), method=method),
        "gain": Estimate(
            value=gain, low=max(gain - reach, -1.0), high=min(gain + reach, 1.0), se=se,
            method=method, confidence_level=level,
        ),
    }  # fmt: skip


def _notes(model: Model, rows: _Rows) -> Iterator[Note]:
    positive, listed, terms, _, columns, (_, _, back) = rows
    if model.is_separated:
        yield SEPARATED
    if (events := int(min(positive.sum(), (~positive).sum()))) < _EVENTS_EACH * len(terms):
        yield FEW_EVENTS.of(events=events, n=len(terms))
    if lost := [term.name for term in listed if term not in terms]:
        yield REDUNDANT.of(names=", ".join(lost), n=len(lost))
    # A column's standard deviation times its row of `back` has the length of its inflation.
    scaled = columns * np.hypot.reduce(np.abs(back[1:]), axis=1)[:, None]
    factors = dict(zip(terms, scaled.var(axis=1), strict=True))
    if high := {t.name: f for t, f in factors.items() if f > _INFLATED and t.level is None}:
        yield COLLINEAR.of(names=", ".join(high), factor=float(max(high.values())))
