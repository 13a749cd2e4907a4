"""Bootstrap intervals for any statistic of a curve."""

import dataclasses
import functools
import math
import numbers
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from rocwise.engine.arrays import Array, IntArray
from rocwise.engine.options import check_choice, check_share
from rocwise.engine.placements import auc_influence
from rocwise.engine.resampled import resampled_tallies
from rocwise.engine.resampling import Counts, Resampler, resampler_of
from rocwise.engine.tally import Tally
from rocwise.errors import InputError
from rocwise.stats.estimate import Estimate, Reason
from rocwise.stats.measures import Measure, find_measure
from rocwise.stats.replicates import Replicates, acceleration

if TYPE_CHECKING:
    from rocwise.stats.curve import RocCurve

FEWEST_RESAMPLES, MOST_RESAMPLES = 20, 1_000_000
_NAMES = {"percentile": "percentile", "bca": "BCa", "expanded-bca": "expanded BCa"}


class BootstrapReason(Reason):
    NOTHING_TO_RESAMPLE = "a class has only one row or cluster, so resampling cannot vary it"
    RESAMPLES_ALL_ALIKE = "every resample gave the same value, which shows nothing of its error"
    STATISTIC_UNDEFINED = "the statistic is undefined on these rows"
    RESAMPLES_UNDEFINED = "the statistic is undefined in too many resamples"


@dataclass(frozen=True)
class Bootstrap:
    """How to resample. Pass it as the `method` of an interval or a comparison.

    Rows are drawn with replacement, or whole clusters where there are any. The result depends on
    the seed alone, never on the number of threads.

    Attributes:
        n_resamples: From 20 to 1,000,000.
        rng: A seed. A NumPy generator, or None for fresh entropy, is turned into one.
        method: "percentile"; "bca", which corrects for bias and skewness; or "expanded-bca", which
            also allows for a small class, as Student's t does. With clusters, all three do that.
            "auto" is the one that keeps its coverage best: "expanded-bca" for a statistic of one
            curve, and "percentile" for a difference.

    >>> Bootstrap(5000, method="bca")
    Bootstrap(n_resamples=5000, rng=0, method='bca')
    """

    n_resamples: int = 2000
    _: KW_ONLY
    rng: Any = 0
    method: Literal["auto", "percentile", "bca", "expanded-bca"] = "auto"

    def __post_init__(self) -> None:
        method = self.method.lower() if isinstance(self.method, str) else self.method
        check_choice("method", method, ("auto", *_NAMES))
        object.__setattr__(self, "method", method)
        object.__setattr__(self, "n_resamples", check_resamples("n_resamples", self.n_resamples))
        object.__setattr__(self, "rng", check_seed(self.rng))

    @property
    def name(self) -> str:
        """What results call this method."""
        return f"{_NAMES.get(self.method, _NAMES['expanded-bca'])} bootstrap"

    @property
    def is_accelerated(self) -> bool:
        return self.method != "percentile"

    def expansion(self, units: int, is_clustered: bool) -> int | None:
        """See `Replicates.units`."""
        return units if is_clustered or self.method in ("auto", "expanded-bca") else None

    def for_differences(self) -> "Bootstrap":
        """BCa finds skew in a difference that has none, and so raises false alarms."""
        return dataclasses.replace(self, method="percentile") if self.method == "auto" else self

    def replicates(
        self,
        tally: Tally,
        function: Callable[[Array, Array], Array],
        *,
        points: IntArray | None = None,
        stratified: bool = True,
    ) -> Array:
        """Join `function(tp, fp)` over blocks of resamples. See `Measure` for the arguments."""
        resampler = resampler_of(tally, points, stratified)
        return resampler.map_draws(
            lambda counts: function(*resampler.running(counts)), self.n_resamples, self.rng
        )

    def estimate(self, tally: Tally, measure: Measure, confidence_level: float) -> Estimate:
        """A statistic of a tally, with its interval."""
        resampler = resampler_of(tally, measure.points_of(tally), measure.stratified)
        function = functools.partial(measure.resampled, resampler)
        if measure.is_auc and tally.rows is None:
            influence = functools.partial(auc_influence, tally)
            return self._estimate(tally, resampler, function, confidence_level, influence=influence)
        return self._estimate(tally, resampler, function, confidence_level)

    def _estimate(
        self,
        tally: Tally,
        resampler: Resampler,
        function: Callable[[Counts], Array],
        confidence_level: float,
        *,
        threaded: bool = True,
        influence: Callable[[], tuple[Array, Array]] | None = None,
    ) -> Estimate:
        level = check_share("confidence_level", confidence_level)
        value = float(function(resampler.observed())[0])

        def result(reason: Reason | None, *found: float) -> Estimate:
            low, high, se = found or (math.nan,) * 3
            return Estimate(
                value=value, low=low, high=high, se=se,
                method=self.name, confidence_level=level, reason=reason,
            )  # fmt: skip

        if math.isnan(value):
            return result(BootstrapReason.STATISTIC_UNDEFINED)
        if (fewest := min(resampler.units)) < 2:
            return result(BootstrapReason.NOTHING_TO_RESAMPLE)
        values = resampler.map_draws(function, self.n_resamples, self.rng, threaded)
        defined = values[~np.isnan(values)]
        # More undefined values than one tail holds could put a limit anywhere.
        if len(values) - len(defined) > len(values) * (1 - level) / 2:
            return result(BootstrapReason.RESAMPLES_UNDEFINED)
        found = Replicates(value, defined, None, self.expansion(fewest, tally.is_clustered))
        if found.is_constant:
            return result(BootstrapReason.RESAMPLES_ALL_ALIKE)
        if self.is_accelerated:
            effects = influence() if influence else resampler.influence(function, threaded)
            found = found._replace(acceleration=acceleration(*effects))
        return result(None, *found.limits(level), found.se)


def check_resamples(name: str, count: Any) -> int:
    """A number of resamples or permutations within the limits."""
    if not isinstance(count, numbers.Integral) or not (
        FEWEST_RESAMPLES <= int(count) <= MOST_RESAMPLES
    ):
        raise InputError(
            f"{name} is {count!r}. Use a whole number from {FEWEST_RESAMPLES} to "
            f"{MOST_RESAMPLES:,}; 2,000 suits a 95% interval."
        )
    return int(count)


def check_seed(rng: Any) -> int:
    """The seed that `rng` is or gives."""
    if rng is None or isinstance(rng, np.random.Generator):
        return int(np.random.default_rng(rng).integers(1 << 63))
    if isinstance(rng, numbers.Integral) and int(rng) >= 0:
        return int(rng)
    raise InputError(f"rng is {rng!r}. Pass a whole number from 0, a NumPy Generator or None.")


def check_bootstrap(method: Any) -> Bootstrap:
    """The given `Bootstrap`, or the default one for None."""
    if method is None or isinstance(method, Bootstrap):
        return method or Bootstrap()
    raise InputError(f"method is {method!r}. Pass a Bootstrap, as in rocwise.Bootstrap(2000).")


def refuse_bootstrap(method: Any, what: str) -> None:
    """For intervals that have a closed form only."""
    if isinstance(method, Bootstrap):
        raise InputError(f"{what} has no bootstrap interval. Leave method out.")


def bootstrap(
    curve: "RocCurve",
    statistic: "str | Callable[[RocCurve], Any]" = "auc",
    confidence_level: float = 0.95,
    *,
    method: Bootstrap | None = None,
    stratified: bool | None = None,
    **where: Any,
) -> Estimate:
    """Any statistic of the curve, with a bootstrap interval.

    Args:
        statistic: A function from a curve to a number, or, much faster, one of these names:
            "auc", "average_precision", "gini", "ks", "equal_error_rate";
            "partial_auc", with `fpr=` or `tpr=`, and `standardize=`;
            "sensitivity" with `specificity=`, or "specificity" with `sensitivity=`;
            "sensitivity", "specificity", "youden", "ppv", "npv", "accuracy" or "f1",
            with `threshold=`.
        method: The number of resamples, the seed and the kind of interval.
        stratified: Whether each class keeps its size. By default it does for the named
            statistics that do not depend on the prevalence, and for nothing else.

    >>> from rocwise import roc
    >>> curve = roc([1, 1, 1, 1, 0, 0], [5, 4, 2, 1, 3, 0])
    >>> found = curve.bootstrap("sensitivity", threshold=3)  # 2 of 4
    >>> found.value, found.low, found.high
    (0.5, 0.0, 1.0)
    """
    method, tally = check_bootstrap(method), curve.tally
    if not callable(statistic):
        measure = find_measure(statistic, where)
        if stratified is not None:
            measure = measure._replace(stratified=stratified)
        return method.estimate(tally, measure, confidence_level)
    if where:
        raise InputError(
            f"{', '.join(where)} cannot go with a function as the statistic. Use it inside the "
            "function instead."
        )
    resampler = resampler_of(tally, None, bool(stratified))

    def function(counts: Counts) -> Array:
        tallies = resampled_tallies(tally, resampler, counts)
        return np.array([_number(statistic(dataclasses.replace(curve, tally=t))) for t in tallies])

    # The user's function may not be safe on threads.
    return method._estimate(tally, resampler, function, confidence_level, threaded=False)


def _number(value: Any) -> float:
    try:
        return math.nan if value is None else float(value)
    except (TypeError, ValueError):
        raise InputError(
            f"statistic returned a {type(value).__name__}. Return one number, such as curve.auc."
        ) from None
