"""Several cut-offs at once: the zones between them, as for ruling out and ruling in."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from rocwise.checks import check_share, clash, refusal
from rocwise.engine.tally import Tally
from rocwise.errors import InputError
from rocwise.message import Message
from rocwise.stats.cutoffs.choice import at, best
from rocwise.stats.cutoffs.cutoff import Cutoff, point_of
from rocwise.stats.cutoffs.fourfold import Fourfold, PointReason
from rocwise.stats.cutoffs.point import OperatingPoint
from rocwise.stats.effective_size import FN, FP, TN, TP
from rocwise.stats.estimate import Estimate
from rocwise.stats.result import Result
from rocwise.stats.tallied import Tallied

MOST_CUTOFFS = 100


@dataclass(frozen=True, kw_only=True, repr=False)
class Zone(Result):
    """The scores that one cut-off calls positive and the next stricter one does not.

    Attributes:
        start, stop: Those two cut-offs. The first zone has no `start`, and the last no `stop`.
        positives, negatives: The rows of each class in it, or their weights.
        share: Its share of all rows.
        likelihood_ratio: Its share of the positives over its share of the negatives.
        probability: The chance that a row in it is positive.

    >>> import rocwise as rw
    >>> low, middle, high = rw.roc([1, 1, 0, 1, 0, 0], [6, 5, 4, 3, 2, 1]).zones([3, 5]).zones
    >>> middle.start, middle.stop, middle.likelihood_ratio.value
    (score >= 3, score >= 5, 1.0)
    """

    start: Cutoff | None
    stop: Cutoff | None
    positives: Any
    negatives: Any
    share: Estimate
    likelihood_ratio: Estimate
    probability: Estimate

    def __repr__(self) -> str:
        ends = [f"{self.start}" if self.start else "", f"not {self.stop}" if self.stop else ""]
        where = " and ".join(filter(None, ends))
        return f"{where}: share {self.share.value:.3f}, likelihood ratio {self.likelihood_ratio}"


@dataclass(frozen=True, kw_only=True, repr=False)
class Zones(Result):
    """What several cut-offs part a score into, made by a curve's `zones`.

    Attributes:
        points: The cut-offs that part it, the most lenient first.
        zones: One more than those, from the least suspect scores to the most.
        rule_out, rule_in: The cut-off for each target, if it was given.
        both: Where those two cross or meet: the one cut-off that is then used for both.

    >>> import rocwise as rw
    >>> found = rw.roc([1, 1, 0, 1, 0, 0], [6, 5, 4, 3, 2, 1]).zones(rule_out=1, rule_in=1)
    >>> found.rule_out.threshold, found.rule_in.threshold, round(found.grey.share.value, 3)
    (3, 5, 0.333)
    """

    points: tuple[OperatingPoint, ...]
    zones: tuple[Zone, ...]
    rule_out: OperatingPoint | None = None
    rule_in: OperatingPoint | None = None
    both: OperatingPoint | None = None
    _DERIVED = "grey"

    @property
    def grey(self) -> Zone | None:
        """The zone that is neither ruled out nor ruled in, if both targets leave one."""
        return self.zones[1] if self.rule_out and self.rule_in and not self.both else None

    def __repr__(self) -> str:
        heading = [f"{self.both.condition} serves both targets"] if self.both else []
        return "\n".join([*heading, *map(repr, self.zones)])


def zones(
    curve: Tallied,
    cutoffs: Iterable[Any] | Zones | None = None,
    *,
    rule_out: float | None = None,
    rule_in: float | None = None,
    prevalence: float | None = None,
    confidence_level: float = 0.95,
) -> Zones:
    """Part the score at several cut-offs, and give each zone's share and likelihood ratio.

    Rows that the rule-out cut-off calls negative are ruled out, those that the rule-in cut-off
    calls positive are ruled in, and the rest are the grey zone. If the two cross or meet, one
    cut-off meets both targets: of those that do, that with the highest Youden's index is used.

    Shares have Wilson's intervals, and ratios those of the log method. They are for these very
    cut-offs. Weights and clusters are honoured.

    Args:
        cutoffs: Up to 100 that were fixed beforehand: numbers, or each a `Cutoff` or an
            `OperatingPoint`. Or the `Zones` of other data, which are then applied here unchanged.
        rule_out: The least sensitivity of the rule-out cut-off, such as 0.95.
        rule_in: The least specificity of the rule-in cut-off.
        prevalence: The prevalence where the score will be used, if it is not the sample's. The
            zones' shares and probabilities then refer to it.
        confidence_level: The level of the intervals, such as 0.95 for 95%.

    References:
        Wilson (1927), Journal of the American Statistical Association 22, 209.
        Katz, Baptista, Azen and Pike (1978), Biometrics 34, 469.

    >>> from rocwise import roc
    >>> curve = roc([1, 1, 0, 1, 0, 0], [6, 5, 4, 3, 2, 1])
    >>> [(zone.positives, zone.negatives) for zone in curve.zones(rule_out=1, rule_in=1).zones]
    [(0, 2), (1, 1), (2, 0)]
    """
    options: dict[str, Any] = {"prevalence": prevalence, "confidence_level": confidence_level}
    if cutoffs is None:
        return _for_targets(curve, rule_out, rule_in, options)
    if rule_out is not None or rule_in is not None:
        raise clash("cutoffs", "rule_in" if rule_out is None else "rule_out")
    if isinstance(cutoffs, Zones):
        named = {name: getattr(cutoffs, name) for name in ("rule_out", "rule_in", "both")}
        carried = {name: point and at(curve, point, **options) for name, point in named.items()}
        return zones_at([at(curve, point, **options) for point in cutoffs.points], **carried)
    given = [*cutoffs] if isinstance(cutoffs, Iterable) else []
    if not 1 <= len(given) <= MOST_CUTOFFS:
        advice = Message("Pass a list of 1 to {most} cut-offs.", most=MOST_CUTOFFS)
        raise refusal("cutoffs", cutoffs if len(given) < 2 else f"{len(given):,} long", advice)
    return zones_at([at(curve, each, **options) for each in given])


def _for_targets(
    curve: Tallied, rule_out: float | None, rule_in: float | None, options: dict[str, Any]
) -> Zones:
    lenient = strict = None
    if rule_out is not None:
        lenient = at(curve, sensitivity=check_share("rule_out", rule_out, ends=True), **options)
    if rule_in is not None:
        strict = at(curve, specificity=check_share("rule_in", rule_in, ends=True), **options)
    if not (points := [point for point in (lenient, strict) if point is not None]):
        raise InputError("zones needs {@cutoffs}, or {@rule_out}, {@rule_in} or both.")
    if lenient is None or strict is None or _place(lenient) > _place(strict):
        return zones_at(points, rule_out=lenient, rule_in=strict)
    both = best(curve, min_sensitivity=rule_out, min_specificity=rule_in, **options)
    return zones_at([both], rule_out=lenient, rule_in=strict, both=both)


def _place(point: OperatingPoint) -> int:
    return point_of(point.tally, point.cutoff)


def _strictness(point: OperatingPoint) -> tuple[Any, ...]:
    """By the rule itself, since two cut-offs may have no row between them."""
    if point.threshold is None:
        return (True,)
    sign = 1 if point.direction == "higher" else -1
    return False, sign * point.threshold, not point.inclusive


def zones_at(points: Iterable[OperatingPoint], **roles: OperatingPoint | None) -> Zones:
    """The zones between some points of one curve, in any order. A repeated one counts once."""
    distinct = {_strictness(point): point for point in points}
    ordered = tuple(distinct[key] for key in sorted(distinct))
    found = (_zone(ordered[0], start, stop) for start, stop in pairwise([None, *ordered, None]))
    return Zones(points=ordered, zones=tuple(found), **roles)


def _zone(like: OperatingPoint, start: OperatingPoint | None, stop: OperatingPoint | None) -> Zone:
    """An outer zone is one side of a cut-off's own table, so the two give the same ratio."""
    tally, stated = like.tally, like.prevalence
    if start is None:
        index, cells = _place(like), (FN, TN)
    else:
        first = 0 if stop is None else _place(stop)
        tally, index, cells = _starting_at(tally, first), _place(start) - first, (TP, FP)
    table = Fourfold(tally, index, like.confidence_level)
    positive, negative = cells
    ratio = table.ratio(positive, negative)
    probability = table.predictive_value(positive, negative, stated)
    if not table.cells[positive] + table.cells[negative]:
        why = PointReason.EMPTY_ZONE
        ratio, probability = (replace(each, reason=why) for each in (ratio, probability))
    return Zone(
        start=start.cutoff if start else None, stop=stop.cutoff if stop else None,
        positives=table.cells[positive], negatives=table.cells[negative],
        share=table.share_of_all(positive, negative, stated), likelihood_ratio=ratio,
        probability=probability,
    )  # fmt: skip


def _starting_at(tally: Tally, first: int) -> Tally:
    """The tally with its `first` levels moved to the end, so that any zone can lead it."""
    if first == 0:
        return tally
    tp, fp = (
        np.r_[own[first:] - own[first], own[-1] - (own[first] - own[1 : first + 1])]
        for own in (tally.tp, tally.fp)
    )
    weighting, rows = tally.weighting, tally.rows
    if weighting is not None:
        weighting = weighting.with_squares(*(np.roll(own, -first) for own in tally.squares))
    if rows is not None:
        shift = -int(rows.level.searchsorted(first))
        columns = vars(rows) | {"level": (rows.level - first) % len(tally.scores)}
        rolled: Any = {k: None if v is None else np.roll(v, shift) for k, v in columns.items()}
        rows = replace(rows, **rolled)
    scores = np.roll(tally.scores, -first)
    return replace(tally, scores=scores, tp=tp, fp=fp, weighting=weighting, rows=rows)
