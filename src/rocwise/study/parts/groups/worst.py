"""Which groups fall short of the rest, and whether that could be chance."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from rocwise.message import Lang, Message, say, sentences
from rocwise.output import formats
from rocwise.study.parts.groups.words import MEASURES, WATCHED, by_name
from rocwise.study.present.shared import Limits, p_equals, some

if TYPE_CHECKING:
    from rocwise.study.part import Plan, Record, ScoreResult

_SIGNS = WATCHED | {"ppv": -1, "alert_rate": 1}
# For a group that is the furthest of all, and for one that is only the furthest that is clear.
_FINDINGS = {
    ("auc", True): Message("The AUC is lowest where {column} is {group}"),
    ("auc", False): Message("The AUC is lower where {column} is {group}"),
    ("tpr", True): Message("At the cut-off, sensitivity is lowest where {column} is {group}"),
    ("tpr", False): Message("At the cut-off, sensitivity is lower where {column} is {group}"),
    ("fpr", True): Message(
        "At the cut-off, the false positive rate is highest where {column} is {group}"
    ),
    ("fpr", False): Message(
        "At the cut-off, the false positive rate is higher where {column} is {group}"
    ),
}
_AGAINST = Message("{value} against {rest} in the rest")
_TIMES = Message("{value}, which is {ratio} times the {rest} in the rest")
_CLEAR = Message("{finding}: {values} ({p}).")
_UNCLEAR = Message("{finding} ({values}), but that could be chance ({p}).")
_UNTESTED = Message("{finding} ({value}), but that was not tested, and could be chance.")
_ALSO = Message("It is also worse than the rest in {names}.")


class Gap(NamedTuple):
    """One group against the rest, on one measure. What was not tested is NaN.

    Attributes:
        is_clear: Whether the group is worse, beyond chance.
        is_extreme: Whether no group is worse still.
    """

    measure: str
    group: str
    value: float
    rest: float
    difference: Limits
    pvalue: float
    is_clear: bool
    is_extreme: bool

    def record(self) -> Record:
        return self._asdict() | {"difference": self.difference._asdict()}


def worst_gaps(score: ScoreResult, measure: str, plan: Plan) -> list[Gap]:
    """Those that are clear, worst first; or else the widest. None if all groups are level."""
    import numpy as np

    table, prefix = (score.groups, "") if measure == "auc" else (score.group_rates, f"{measure}_")
    if table is None or f"{prefix}gap" not in table.names:
        return []
    badness = _SIGNS[measure] * table[measure]
    if np.isnan(badness).all() or np.nanmin(badness) == (most := np.nanmax(badness)):
        return []
    rest, gap, low, high, pvalue = (
        table[prefix + name] for name in ("rest", "gap", "gap_low", "gap_high", "holm_pvalue")
    )
    is_clear = (pvalue < 1 - plan.confidence_level) & (_SIGNS[measure] * gap > 0)
    order = np.lexsort((table[f"{prefix}pvalue"], -badness))
    return [
        Gap(measure, table.group[at], table[measure][at], rest[at],
            Limits(gap[at], low[at], high[at]), pvalue[at], bool(is_clear[at]),
            bool(badness[at] == most))
        for at in (order[is_clear[order]] if is_clear.any() else order[:1]).tolist()
    ]  # fmt: skip


def gaps_of(score: ScoreResult, measure: str, plan: Plan) -> list[Gap]:
    """The same; but where two groups' AUCs have a test of their own, there is no second one."""
    found, pair = worst_gaps(score, measure, plan), score.group_comparison
    if measure != "auc" or pair is None or len(pair.names) > 2 or not found:
        return found
    if (worst := found[0]).group not in pair.names:
        return found
    test = pair.pair(worst.group, *(name for name in pair.names if name != worst.group))
    if math.isnan(test.pvalue):
        return found
    is_clear = test.pvalue < 1 - plan.confidence_level and test.value < 0
    limits = Limits(test.value, test.low, test.high)
    return [worst._replace(difference=limits, pvalue=test.pvalue, is_clear=is_clear)]


def about_worst(score: ScoreResult, plan: Plan, lang: Lang, only_below: float = 2) -> Iterator[str]:
    """The worst AUC, and each rate that is clearly worse somewhere, or else the nearest to it.

    Findings whose p-value is not under `only_below` go unsaid.
    """
    auc, *rates = (gaps_of(score, measure, plan) for measure in WATCHED)
    tested = [each for each in rates if each and not math.isnan(each[0].pvalue)]
    nearest = sorted(tested, key=lambda each: (each[0].pvalue, -abs(each[0].difference.value)))
    told = filter(None, [auc, *([each for each in nearest if each[0].is_clear] or nearest[:1])])
    for gaps in sorted(told, key=lambda each: not each[0].is_clear):
        if only_below > 1 or (gaps[0].is_clear and gaps[0].pvalue < only_below):
            also = some([gap.group for gap in gaps[1:]], lang)
            yield sentences([_told(gaps[0], plan, lang), also and _ALSO(lang, names=also)], lang)


def _told(gap: Gap, plan: Plan, lang: Lang) -> str:
    finding = _FINDINGS[gap.measure, gap.is_extreme](lang, column=by_name(plan), group=gap.group)
    value, rest = written(gap.measure, gap.value, gap.rest)
    if math.isnan(gap.pvalue):
        return _UNTESTED(lang, finding=finding, value=value)
    values = _AGAINST(lang, value=value, rest=rest)
    if gap.measure == "fpr" and gap.is_clear and gap.rest > 0:
        values = _TIMES(lang, value=value, rest=rest, ratio=formats.ratio(gap.value / gap.rest))
    phrase = _CLEAR if gap.is_clear else _UNCLEAR
    return phrase(lang, finding=finding, values=values, p=adjusted_p(gap.pvalue, lang))


def adjusted_p(pvalue: float, lang: Lang) -> str:
    return say(lang, "adjusted {p}", p=p_equals(pvalue))


def written(measure: str, first: float, second: float) -> tuple[str, str]:
    """Two values, with digits enough to show how they differ.

    >>> written("fpr", 0.00157, 0.001), written("auc", 0.77, 0.88)
    (('0.16%', '0.10%'), ('0.770', '0.880'))
    """
    style, gap = MEASURES[measure][1], abs(first - second)
    digits = min(max(-math.floor(math.log10(gap / 2)), 3), 7) if gap > 0 else 3
    return style(first, digits), style(second, digits)
