"""The cut-off whose true sensitivity or specificity meets a target, with stated confidence."""

import math

from rocwise.checks import check_prevalence, check_share, only_one
from rocwise.engine.tally import Tally
from rocwise.engine.variance import require_weight_kind
from rocwise.errors import InputError
from rocwise.message import Argument, Message
from rocwise.rounding import percentage
from rocwise.stats.columns import rate_named
from rocwise.stats.cutoffs.point import OperatingPoint, point_at
from rocwise.stats.cutoffs.rule import Rule
from rocwise.stats.effective_size import OTHER, TN, TP, design_at, end_tilt
from rocwise.stats.tallied import Tallied


def guarantee(
    curve: Tallied,
    *,
    sensitivity: float | None = None,
    specificity: float | None = None,
    tpr: float | None = None,
    recall: float | None = None,
    fpr: float | None = None,
    confidence_level: float = 0.95,
    prevalence: float | None = None,
) -> OperatingPoint:
    """The best cut-off whose *true* sensitivity, or specificity, is at least the target.

    `at` meets a target in the sample, and so misses it in the population about half the time. This
    cut-off meets it in at least `confidence_level` of all studies, whatever the scores'
    distribution: it is the order statistic that the binomial distribution picks. With clusters or
    sampling weights it rests on an effective number of cases, and is approximate. With too few
    cases, the error says how many are needed.

    Args:
        sensitivity, tpr, recall: The target for the true sensitivity, by any of its names.
        specificity, fpr: Or that for the true specificity, or the most for the true FPR.
        confidence_level: The share of all studies in which the target is truly met.
        prevalence: The prevalence where the score will be used, if it is not the sample's.

    All of 59 positives must be found to guarantee 95%, since 0.95 ** 59 is just under 5%:

    >>> from rocwise import roc
    >>> point = roc([0] * 41 + [1] * 59, range(100)).guarantee(sensitivity=0.95)
    >>> point.threshold, point.fn
    (41, 0)
    """
    name, given = only_one(
        "guarantee", sensitivity=sensitivity, specificity=specificity, tpr=tpr, recall=recall,
        fpr=fpr,
    )  # fmt: skip
    rate, target = rate_named(name), check_share(name, given)
    if rate == "fpr":  # Rounded, since in binary 1 - 0.18 is a little over 0.82.
        rate, target = "specificity", min(max(round(1 - target, 15), 1e-15), 1 - 1e-15)
    level = check_share("confidence_level", confidence_level)
    stated = check_prevalence(prevalence)
    tally = curve.tally
    require_weight_kind(tally)
    cell = TP if rate == "sensitivity" else TN
    size = _size_at(tally, cell, 0)
    if _errors_allowed(size, target, level) < 0:
        raise _too_few(tally, name, given, target, level, size)
    if tally.is_clustered or not tally.is_counted:
        # Rows near the cut-off may weigh more than most, which only their own variance shows.
        near = _point_with(tally, cell, 1 - target, 1)
        size = min(size / end_tilt(tally, OTHER[cell], 1 - target), _size_at(tally, cell, near))
    errors = _errors_allowed(size, target, level)
    index = _point_with(tally, cell, max(errors, 0), size)
    if errors < 0:
        index = _further_out(tally, cell, index, (1 - target) / (1 - (1 - level) ** (1 / size)))
    rule = Rule(f"guaranteed_{rate}", {"target": target, "confidence": level})
    return point_at(tally, index, rule, level, stated)


def _size_at(tally: Tally, cell: int, point: int) -> float:
    design = design_at(tally, point)
    hits, misses = design.cells[cell], design.cells[OTHER[cell]]
    return round(design.seen_size((cell,), (OTHER[cell],), hits / (hits + misses)), 6)


def _point_with(tally: Tally, cell: int, errors: float, size: float) -> int:
    """The best point that gets at most `errors` in `size` cases of the cell's class wrong."""
    if cell == TP:
        total = tally.positive_total
        return int(tally.tp.searchsorted(total - _in_weight(tally, errors, total, size)))
    allowed = _in_weight(tally, errors, tally.negative_total, size)
    return int(tally.fp.searchsorted(allowed, "right")) - 1


def _further_out(tally: Tally, cell: int, point: int, kept: float) -> int:
    """A point beyond the class's last row, at which its errors shrink to the share `kept`.

    A score that is no worse than chance out there loses errors at least as fast as the other
    class loses right calls. Refusing instead would pass just the samples that lack the heavy rows.
    """
    if cell == TP:
        right = (tally.negative_total - tally.fp[point]) * kept
        return max(int(tally.fp.searchsorted(tally.negative_total - right)), point)
    return min(int(tally.tp.searchsorted(tally.tp[point] * kept, "right")) - 1, point)


def _in_weight(tally: Tally, cases: float, total: float, size: float) -> float:
    """In the tally's own type, which spares `searchsorted` a conversion of every count."""
    weight = cases if total == size else cases * (total / size) * (1 + 1e-10)
    return math.floor(weight) if tally.tp.dtype.kind == "i" else weight


def _errors_allowed(size: float, target: float, level: float) -> int:
    """The largest k with P(Binomial(size, 1 - target) > k) >= level; -1 if there is none."""
    from scipy.special import betainc

    low, high = -1, math.ceil(size)
    while high - low > 1:
        k = (low + high) // 2
        holds = betainc(k + 1.0, float(size - k), 1 - target) >= level
        low, high = (k, high) if holds else (low, k)
    return low


def _too_few(
    tally: Tally, name: str, given: float, target: float, level: float, size: float
) -> InputError:
    needed = math.ceil(math.log1p(-level) / math.log(target))
    found = Message("there are {size:,.0f}")
    if tally.is_clustered:
        found = Message("these clusters are worth {size:.1f}")
    elif not tally.is_counted:
        found = Message("these weighted rows are worth {size:.1f}")
    is_sensitivity = rate_named(name) == "sensitivity"
    cases = Message("{n:,} positives") if is_sensitivity else Message("{n:,} negatives")
    reachable = math.floor(1000 * (1 - level) ** (1 / size)) / 1000
    step = Message("lower the target to {to}", to=reachable)
    if name == "fpr":
        step = Message("raise the target to {to:g}", to=1 - reachable)
    return InputError(
        "{rate:{target}} with {level} confidence needs at least {cases}, and {found}. Collect "
        "more, or {step}.",
        rate=Argument(name), target=given, level=percentage(level), cases=cases.of(n=needed),
        found=found.of(size=size), step=step,
    )  # fmt: skip
