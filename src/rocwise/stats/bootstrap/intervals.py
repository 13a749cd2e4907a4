"""Bootstrap intervals for any statistic of a curve."""

import dataclasses
import functools
import math
from collections.abc import Callable, Collection
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, TypeVar, Unpack, get_args

import numpy as np

from rocwise.checks import check_choice, check_flag, check_share, is_whole, refusal
from rocwise.engine.arrays import Array
from rocwise.engine.placements import auc_influence
from rocwise.engine.resampling.resampled import resampled_tallies
from rocwise.engine.resampling.resampler import Counts, Resampler, resampler_of
from rocwise.engine.tally import Tally
from rocwise.errors import InputError
from rocwise.message import OR, Argument, Listed, Message
from rocwise.stats.bootstrap.measures import Measure, Statistic, Where, find_measure
from rocwise.stats.bootstrap.replicates import Replicates
from rocwise.stats.estimate import Estimate, Reason
from rocwise.stats.tallied import Tallied

Limits = Literal["percentile", "bca", "expanded-bca", "widened-percentile"]
_Curve = TypeVar("_Curve", bound=Tallied)

_FEWEST_RESAMPLES, _MOST_RESAMPLES = 20, 1_000_000


class BootstrapReason(Reason):
    NOTHING_TO_RESAMPLE = Message(
        "a class has only one row or cluster, so resampling cannot vary it"
    )
    RESAMPLES_ALL_ALIKE = Message(
        "every resample gave the same value, which shows nothing of its error"
    )
    STATISTIC_UNDEFINED = Message("the statistic is undefined on these rows")
    RESAMPLES_UNDEFINED = Message("the statistic is undefined in too many resamples")


@dataclass(frozen=True)
class Bootstrap:
    """How to resample. Pass it as the `method` of an interval or a comparison.

    Rows are drawn with replacement, or whole clusters where there are any. The result depends on
    the seed alone, never on the number of threads.

    Attributes:
        n_resamples: From 20 to 1,000,000.
        rng: A seed. A NumPy generator, or None for fresh entropy, is turned into one.
        method: "percentile"; "bca", which corrects for bias and skewness; "expanded-bca", which
            also allows for a small class, as Student's t does; or "widened-percentile", which
            allows for a variance that rests on a few rows. With clusters, all are expanded. "auto"
            is the one that keeps its coverage best: "expanded-bca" for a statistic of one curve,
            and "widened-percentile" for a difference.

    References:
        Efron (1987), Journal of the American Statistical Association 82, 171, for BCa.
        Hesterberg (2015), The American Statistician 69, 371, for expanded limits.

    >>> Bootstrap(5000, method="bca")
    Bootstrap(n_resamples=5000, rng=0, method='bca')
    """

    n_resamples: int = 2000
    _: KW_ONLY
    rng: Any = 0
    method: Literal["auto"] | Limits = "auto"

    def __post_init__(self) -> None:
        method = self.method.lower() if isinstance(self.method, str) else self.method
        check_choice("method", method, ("auto", *get_args(Limits)))
        object.__setattr__(self, "method", method)
        object.__setattr__(self, "n_resamples", check_resamples("n_resamples", self.n_resamples))
        object.__setattr__(self, "rng", check_seed(self.rng))


def name_of(method: Bootstrap, is_clustered: bool) -> str:
    """What results call a method that `check_bootstrap` has settled."""
    name = method.method.replace("-", " ").replace("bca", "BCa")
    if is_clustered and method.method != "expanded-bca":
        name = f"expanded {name}"
    return f"{name} bootstrap"


def expansion(method: Bootstrap, units: int, is_clustered: bool) -> int | None:
    """See `Replicates.units`."""
    return units if is_clustered or method.method == "expanded-bca" else None


def bootstrap_estimate(
    tally: Tally, measure: Measure, confidence_level: float, method: Bootstrap | None
) -> Estimate:
    """A statistic of a tally, with its interval."""
    return bootstrap_replicates(tally, measure, confidence_level, method)[0]


def bootstrap_replicates(
    tally: Tally, measure: Measure, confidence_level: float, method: Bootstrap | None
) -> tuple[Estimate, Replicates | None]:
    """The same, and the resamples behind the interval if there is one."""
    resampler = resampler_of(tally, measure.points(tally), measure.stratified)
    function = functools.partial(measure.resampled, resampler)
    has_formula = measure.is_auc and tally.rows is None
    influence = functools.partial(auc_influence, tally) if has_formula else None
    return _estimate(tally, resampler, function, confidence_level, method, influence=influence)


def _estimate(
    tally: Tally,
    resampler: Resampler,
    function: Callable[[Counts], Array],
    confidence_level: float,
    method: Bootstrap | None,
    *,
    threaded: bool = True,
    influence: Callable[[], tuple[Array, Array]] | None = None,
) -> tuple[Estimate, Replicates | None]:
    level, method = check_share("confidence_level", confidence_level), check_bootstrap(method)
    value = float(function(resampler.observed())[0])
    result = functools.partial(
        Estimate, value=value, method=name_of(method, tally.is_clustered), confidence_level=level
    )
    if math.isnan(value):
        return result(reason=BootstrapReason.STATISTIC_UNDEFINED), None
    if (fewest := min(resampler.units)) < 2:
        return result(reason=BootstrapReason.NOTHING_TO_RESAMPLE), None
    values = resampler.map_draws(function, method.n_resamples, method.rng, threaded)
    defined = values[~np.isnan(values)]
    # More undefined values than one tail holds could put a limit anywhere.
    if len(values) - len(defined) > len(values) * (1 - level) / 2:
        return result(reason=BootstrapReason.RESAMPLES_UNDEFINED), None
    found = Replicates(value, defined, None, expansion(method, fewest, tally.is_clustered))
    if found.is_constant:
        return result(reason=BootstrapReason.RESAMPLES_ALL_ALIKE), None
    if method.method != "percentile":
        effects, units = influence() if influence else resampler.influence(function, threaded)
        found = found.with_influence(effects, units, method.method == "widened-percentile")
    low, high = found.limits(level)
    return result(low=low, high=high, se=found.se), found


def check_resamples(name: str, count: Any) -> int:
    """A number of resamples or permutations within the limits."""
    if not (is_whole(count) and _FEWEST_RESAMPLES <= count <= _MOST_RESAMPLES):
        advice = Message("Use a whole number from {least} to {most:,}; 2,000 suits a 95% interval.")
        raise refusal(name, count, advice.of(least=_FEWEST_RESAMPLES, most=_MOST_RESAMPLES))
    return int(count)


def check_seed(rng: Any) -> int:
    """The seed that `rng` is or gives."""
    if rng is None or isinstance(rng, np.random.Generator):
        return int(np.random.default_rng(rng).integers(1 << 63))
    if is_whole(rng) and rng >= 0:
        return int(rng)
    raise refusal("rng", rng, Message("Pass a whole number from 0, a NumPy Generator or None."))


def check_method(method: Any, closed_forms: Collection[str] = (), design: str = "") -> Any:
    """A `Bootstrap` or the code of a closed form, from either or from a result's `method`.

    >>> check_method("paired tempered MOVER", ["tempered-mover"], "paired")
    'tempered-mover'
    >>> check_method("expanded percentile bootstrap")  # As results on clusters call it.
    Bootstrap(n_resamples=2000, rng=0, method='percentile')
    """
    if isinstance(method, Bootstrap):
        return method
    code = str(method).removeprefix(f"{design} ").lower().replace(" ", "-")
    if code in closed_forms:
        return code
    for limits in reversed(get_args(Limits)):  # "expanded-bca" comes before "bca".
        if code in (f"{limits}-bootstrap", f"expanded-{limits}-bootstrap"):
            return Bootstrap(method=limits)
    choices = Listed([*map(repr, closed_forms), "rocwise.Bootstrap()"], OR)
    raise refusal("method", method, Message("Use {choices}.", choices=choices))


def check_bootstrap(method: Any, auto: Limits = "expanded-bca") -> Bootstrap:
    """The given `Bootstrap`, or the default one for None, with "auto" settled."""
    found: Bootstrap = Bootstrap() if method is None else check_method(method)
    return dataclasses.replace(found, method=auto) if found.method == "auto" else found


def refuse_bootstrap(method: Any, what: Message | str) -> None:
    """For intervals that have a closed form only."""
    if isinstance(method, Bootstrap):
        raise InputError("{what} has no bootstrap interval. Leave {@method} out.", what=what)


def bootstrap(
    curve: _Curve,
    statistic: Statistic | Callable[[_Curve], Any] = "auc",
    confidence_level: float = 0.95,
    *,
    method: Bootstrap | None = None,
    stratified: bool | None = None,
    **where: Unpack[Where],
) -> Estimate:
    """Any statistic of the curve, with a bootstrap interval.

    Args:
        statistic: A function from a curve to a number, or, much faster, a name: "auc",
            "average_precision", "gini", "ks", "equal_error_rate", "partial_auc", "sensitivity" (or
            "tpr" or "recall"), "specificity", "fpr", "youden", "ppv", "npv", "accuracy" or "f1".
        confidence_level: The level of the interval, such as 0.95 for 95%.
        method: A `Bootstrap`: the number of resamples, the seed and the kind of interval. By
            default 2,000 resamples and expanded BCa limits. A result's `method` stands for its kind
            of interval, with the default count and seed.
        stratified: Whether each class keeps its size. By default it does for the named statistics
            that do not depend on the prevalence, and for nothing else.
        where: The statistic's arguments. "partial_auc" takes a range `fpr=` or `tpr=`, and
            `standardize=`. "sensitivity" takes a target `specificity=` or `fpr=`; "specificity" and
            "fpr" take `sensitivity=`. These three, "youden", "ppv", "npv", "accuracy" and "f1" can
            take `threshold=`. `tpr` and `recall` are other names for `sensitivity`.

    References:
        Efron (1987), Journal of the American Statistical Association 82, 171, for BCa.
        Hesterberg (2015), The American Statistician 69, 371, for expanded limits.

    >>> from rocwise import roc
    >>> curve = roc([1, 1, 1, 1, 0, 0], [5, 4, 2, 1, 3, 0])
    >>> found = curve.bootstrap("sensitivity", threshold=3)  # 2 of 4
    >>> found.value, found.low, found.high
    (0.5, 0.0, 1.0)
    """
    tally = curve.tally
    stratified = None if stratified is None else check_flag("stratified", stratified)
    if not callable(statistic):
        measure = find_measure(statistic, where)
        if stratified is not None:
            measure = measure._replace(stratified=stratified)
        return bootstrap_estimate(tally, measure, confidence_level, method)
    if where:
        raise InputError(
            "{given} cannot go with a function as the statistic. Use it inside the function "
            "instead.",
            given=Listed([*map(Argument, where)]),
        )
    resampler = resampler_of(tally, None, bool(stratified))

    def function(counts: Counts) -> Array:
        tallies = resampled_tallies(tally, resampler, counts)
        return np.array([_number(statistic(dataclasses.replace(curve, tally=t))) for t in tallies])

    # The user's function may not be safe on threads.
    return _estimate(tally, resampler, function, confidence_level, method, threaded=False)[0]


def _number(value: Any) -> float:
    try:
        return math.nan if value is None else float(value)
    except (TypeError, ValueError):
        raise InputError(
            "{@statistic} returned a {type}. Return one number, such as curve.auc.",
            type=type(value).__name__,
        ) from None
