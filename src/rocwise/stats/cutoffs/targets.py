"""The interval for one rate at the cut-off where another meets its target.

The true cut-off may be stricter or more lenient than the observed one. So the error allowed is
shared between the two rates, as along an ellipse: the target moves by one part, and a Wilson
interval at the point then reached takes the rest.
"""

import math
from collections.abc import Iterator

from rocwise.engine.tally import Tally
from rocwise.stats.cutoffs.fourfold import Fourfold
from rocwise.stats.cutoffs.rule import Rule
from rocwise.stats.cutoffs.search import best_points
from rocwise.stats.distributions import wilson_limits
from rocwise.stats.effective_size import FN, FP, TN, TP
from rocwise.stats.estimate import Estimate

_AIMED_AT = {"sensitivity": ((TP,), (FN,)), "precision": ((TP,), (FP,))}


def rate_at_target(tally: Tally, rule: Rule, table: Fourfold, cell: int) -> Estimate | None:
    """Sensitivity (`cell` TP) or specificity (TN), allowing for the estimated threshold."""
    targets = ("specificity", "fpr", "precision") if cell == TP else ("sensitivity", "precision")
    if rule.code not in targets or table.reason or rule.values["target"] in (0, 1):
        return None
    rule, target, aimed, aimed_size = _aim(rule, table)
    fixed, (own, own_size) = table.wilson((cell,)), table.proportion((cell,))
    # More true positives raise precision too, which lets the cut-off find yet more.
    is_linked = rule.code == "precision" and cell == TP
    tilt = math.asin(math.sqrt((1 - own) * (1 - aimed))) if is_linked else 0.0
    limits = [fixed.low, fixed.high]
    for angle, moved in moved_targets(rule, table):
        rate = _rate_at(tally, moved, cell)
        limits += wilson_limits(rate, own_size, table.z * math.cos(angle - tilt))
    # So few cases may all lie on one side of the true cut-off, which then has no bound.
    for share, end in ((target, 0.0), (1 - target, 1.0)):
        if rule.code != "precision" and share**aimed_size > 1 - table.confidence_level:
            limits.append(end)
    low, high = min(limits), max(limits)
    return table.estimate(fixed.value, (low, high, (high - low) / (2 * table.z)), "wilson-target")


def _aim(rule: Rule, table: Fourfold) -> tuple[Rule, float, float, float]:
    """The rule as a least share, its target, the share reached, and the size of that."""
    if rule.code == "fpr":
        rule = Rule("specificity", {"target": 1 - rule.values["target"]})
    return rule, rule.values["target"], *table.proportion(*_AIMED_AT.get(rule.code, ((TN,), (FP,))))


def moved_targets(rule: Rule, table: Fourfold) -> Iterator[tuple[float, Rule]]:
    """The rules for the other points that the interval reads, each with its angle."""
    rule, target, _, size = _aim(rule, table)
    margin = table.z * math.sqrt(target * (1 - target) / size)
    for angle in (math.pi / 4, math.pi / 2):
        for side in (1, -1):
            moved = min(max(target + side * margin * math.sin(angle), 0.0), 1.0)
            yield angle, Rule(rule.code, {**rule.values, "target": moved})


def _rate_at(tally: Tally, moved: Rule, cell: int) -> float:
    point = next(iter(best_points(tally, moved)), 0)
    if cell == TP:
        return float(tally.tp[point] / tally.positive_total)
    return float(1 - tally.fp[point] / tally.negative_total)
