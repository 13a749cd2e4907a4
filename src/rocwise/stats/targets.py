"""The interval for one rate at the cut-off where another meets its target."""

import math

from rocwise.engine.tally import Tally
from rocwise.stats.estimate import Estimate
from rocwise.stats.fourfold import FN, FP, TN, TP, Fourfold, add_errors
from rocwise.stats.rule import Rule
from rocwise.stats.search import best_points


def rate_at_target(tally: Tally, rule: Rule, table: Fourfold, cell: int) -> Estimate:
    """Sensitivity (`cell` TP) or specificity (TN), allowing for the estimated threshold."""
    fixed = table.wilson((cell,), (cell ^ 1,))
    if table.reason is not None:
        return fixed
    cells = {"sensitivity": ((TP,), (FN,)), "precision": ((TP,), (FP,))}
    aimed = table.proportion(*cells.get(rule.code, ((TN,), (FP,))))
    target = rule.values["target"]
    margin = table.z * math.sqrt(target * (1 - target) / max(aimed.size, 1))
    rates = []
    for moved in (max(target - margin, 0), min(target + margin, 1)):
        points = best_points(tally, Rule(rule.code, {**rule.values, "target": moved}))
        point = points[0] if len(points) else 0
        rates.append(tally.tpr[point] if cell == TP else 1 - tally.fpr[point])
    value = fixed.value
    down = add_errors(value - fixed.low, value - min(rates), 0)
    up = add_errors(fixed.high - value, max(rates) - value, 0)
    limits = (max(value - down, 0), min(value + up, 1), (down + up) / (2 * table.z))
    return table.estimate(value, limits, "wilson-target")
