"""The thresholds that a figure can stop at, and everything that the script shows at each.

The script looks values up here, as text in the formats of the tables.
"""

import math
from collections.abc import Iterable
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np

from rocwise.engine.arrays import FloatArray, IntArray, plain, union
from rocwise.engine.tally import Tally
from rocwise.message import Lang
from rocwise.output import formats, terms
from rocwise.output.cells import printable, width
from rocwise.output.digits import short_thresholds
from rocwise.output.page import words
from rocwise.output.page.curve.facts import facts, refusals
from rocwise.output.page.curve.log_axis import LogAxis
from rocwise.output.page.curve.paths import units
from rocwise.output.page.curve.series import Series
from rocwise.rounding import decimals_for
from rocwise.stats.columns import Columns
from rocwise.stats.cutoffs.fourfold import posterior
from rocwise.stats.cutoffs.sweep import confusion_columns
from rocwise.stats.distributions import critical_value, wilson_limits

_CANDIDATES = 2000
_STEEPEST = 1e300
# The rates on show, each with the cells that it is a share of.
_RATES = {
    "tpr": ("tp", "fn"),
    "specificity": ("tn", "fp"),
    "ppv": ("tp", "fp"),
    "npv": ("tn", "fn"),
}


def packed(text: dict[str, Iterable[str]], place: dict[str, Any]) -> dict[str, Any]:
    """Columns as the script reads them. No text may hold a semicolon."""
    return {
        "text": {name: ";".join(column) for name, column in text.items()},
        "place": {name: ";".join(map(str, units(at).tolist())) for name, at in place.items()},
    }


def one_cell(text: str) -> str:
    """A user's text as `packed` can hold it. Typing takes the wide semicolon for the plain one."""
    return printable(text).replace(";", "\N{FULLWIDTH SEMICOLON}")


def counts_at(tally: Tally, points: IntArray) -> Columns:
    """The confusion matrix at some points of the curve."""
    return confusion_columns(tally, points, tally.tp[points], tally.fp[points])


def cell_text(counts: Columns) -> dict[str, Iterable[str]]:
    """The four cells of each matrix."""
    text = cache(formats.count)
    return {cell: map(text, counts[cell].tolist()) for cell in terms.CELLS}


def lookups(series: Series, most: int, lang: Lang, log: LogAxis, *, full: bool) -> dict[str, Any]:
    """What the script needs for one curve, at about `most` stops, in order of rising score.

    The `full` figure also gets intervals, precision and the convex hull.
    """
    tally, is_lower = series.tally, series.tally.direction == "lower"
    corners = _evenly(series.hull, 2 * most) if full else np.array([0])
    wanted = [*corners, 1, series.cutoff_point, *_at_round_rates(tally, most // 4)]
    points = union(_spread(series, most), wanted)
    rises = points[np.append(True, np.diff(tally.tp[points]) > 0)]
    points = points if is_lower else points[::-1]
    stop_of = {point: stop for stop, point in enumerate(points.tolist())}
    counts = counts_at(tally, points)
    text = {**_thresholds(series, points, lang), **_rate_text(series, counts, full=full)}
    place = {"x": counts.fpr, "y": counts.tpr, "at": series.axis.place(points)}
    place["log"] = log.place(counts.fpr)
    said = facts(series, lang) | refusals(series, text["threshold"], lang)
    said |= {f"{box}-length": str(max(map(width, text[box]))) for box in ("threshold", "fpr")}
    if len(points) < len(tally.tp) or series.is_thinned:
        thinned = words.THINNED if tally.is_counted else words.THINNED_SUMS
        said["thinned"] = thinned(lang, n=len(points) - 1)
    limits = {side: formats.threshold(each.limit) for side, each in series.limits.items()}
    data: dict[str, Any] = {
        "facts": said,
        "start": stop_of[series.cutoff_point],
        "lower": is_lower,
        "measured": [limits.get("below", "-inf"), limits.get("above", "inf")],
        "rises": [stop_of[point] for point in rises.tolist()],
        "prices": [float(f"{fpr:.10g}") for fpr in counts_at(tally, rises).fpr],
    }
    if full:
        place["precision"] = np.nan_to_num(counts.ppv, nan=precision_at_origin(tally))
        data["hull"] = [stop_of[corner] for corner in corners.tolist()]
        data["slopes"] = _slopes(counts_at(tally, corners))
        if len(corners) < len(series.hull) or series.is_thinned:
            said["rough"] = words.ROUGH_HULL(lang)
    return data | packed({**text, **cell_text(counts)}, place)


def has_intervals(series: Series) -> bool:
    """Wilson's interval holds at every stop only where the counts are of independent rows."""
    return series.tally.is_counted and not (series.tally.is_clustered or series.is_mixed)


def precision_at_origin(tally: Tally) -> float:
    """Precision is undefined until a row is called. Its curve starts level."""
    return float(tally.tp[1] / (tally.tp[1] + tally.fp[1]))


def _spread(series: Series, most: int) -> IntArray:
    """Every point, or points that are evenly spaced along the plots taken together."""
    tally = series.tally
    if len(tally.tp) <= most:
        return np.arange(len(tally.tp))
    shares = np.linspace(0, 1, _CANDIDATES // 4)
    # Doubling steps from both ends reach the tails, which are long on the axis but hold few rows.
    steps = np.geomspace(1, len(tally.scores), _CANDIDATES // 4).astype(np.intp)
    found = [np.array([0, len(tally.scores)]), steps, len(tally.scores) - steps]
    for counts in (tally.tp, tally.fp):
        found.append(counts.searchsorted((shares * counts[-1]).astype(counts.dtype)))
    points = np.unique(np.minimum(np.concatenate(found), len(tally.scores)))
    counts_there = counts_at(tally, points)
    travelled = counts_there.tpr + counts_there.fpr + points / points[-1]
    travelled += LogAxis.of([tally]).place(counts_there.fpr) / 2
    places = series.axis.place(points)
    travelled += np.abs(places - places[0])
    chosen = travelled.searchsorted(np.linspace(0, travelled[-1], most))
    return union(points[np.minimum(chosen, len(points) - 1)], points[[0, -1]])


def _at_round_rates(tally: Tally, most: int) -> IntArray:
    """The best points at the FPRs that a reader is likeliest to type: 0, then 0.1%, 5% and such."""
    powers = range(1, LogAxis.of([tally]).decades + 1)
    rates = [0, *(digit / 10**power for digit in (1, 5, 2, 3, 4, 6, 7, 8, 9) for power in powers)]
    allowed = np.array(rates[:most]) * (1 + 1e-12) * tally.fp[-1]
    last = tally.fp.searchsorted(allowed.astype(tally.fp.dtype), "right") - 1
    points: IntArray = tally.tp.searchsorted(tally.tp[last])
    return points


def _evenly(points: IntArray, most: int) -> IntArray:
    return points[np.unique(np.linspace(0, len(points) - 1, most).round().astype(np.intp))]


def _thresholds(series: Series, points: IntArray, lang: Lang) -> dict[str, list[str]]:
    """Each point's sign and threshold as they are shown, and its `exact` score where that differs.

    The origin has neither. A thinned figure does without the scores, as typing snaps anyway.
    """
    tally, levels = series.tally, np.maximum(points - 1, 0)
    shortened = short_thresholds(levels, tally, is_thinned=series.is_thinned)
    signs, shown, scores = [], [], []
    spellings, cutoff_point = series.spellings, series.cutoff_point
    for point, score, text in zip(points.tolist(), tally.scores[levels], shortened, strict=True):
        value = plain(score)
        is_spelt, is_cutoff = value in spellings, point == cutoff_point
        signs.append(_sign(series, value if point else None, lang))
        text = spellings.get(value, text) if point else ""
        if is_cutoff and series.cutoff_text and not series.cutoff.inclusive:
            signs[-1] = "<" if tally.direction == "lower" else ">"
        shown.append(one_cell(series.cutoff_text or text if is_cutoff else text))
        is_needed = is_cutoff or is_spelt or len(points) == len(tally.tp)
        exact = formats.spelt(score) if point and is_needed else ""
        scores.append(exact if exact != shown[-1] else "")
    return {"sign": signs, "threshold": shown, "exact": scores}


def _sign(series: Series, score: Any, lang: Lang) -> str:
    """What stands before a threshold. One such as `<0.05` has a sign of its own."""
    is_lower = series.tally.direction == "lower"
    for each in series.censored:
        if each.value == score:
            return (words.IS if (each.side == "below") == is_lower else words.IS_ANY)(lang)
    return "≤" if is_lower else "≥"


def _rate_text(series: Series, counts: Columns, *, full: bool) -> dict[str, list[str]]:
    """Each rate in percent. The `full` figure adds intervals and likelihood ratios."""
    digits = _fpr_decimals(counts.fpr, series.tally)
    columns = {rate: formats.percents(counts[rate].tolist(), repeat(3)) for rate in _RATES}
    columns["specificity"] = formats.percents(counts.specificity.tolist(), digits)
    columns["fpr"] = [text[:-1] for text in formats.percents(counts.fpr.tolist(), digits)]
    if full and has_intervals(series):
        for rate in _RATES:
            columns |= _with_interval(rate, counts, series.auc.confidence_level)
    with np.errstate(all="ignore"):
        ratios = {"ppv": counts.tpr / counts.fpr, "npv": counts.specificity / (1 - counts.tpr)}
    if full:
        columns |= {f"{rate}-ratio": [f"{x:.6g}" for x in ratios[rate].tolist()] for rate in ratios}
    if stated := series.cutoff.prevalence:
        for rate, prior in (("ppv", stated), ("npv", 1 - stated)):
            columns[rate] = formats.percents(posterior(ratios[rate], prior).tolist(), repeat(3))
            columns.pop(f"{rate}-span", None)
    return columns


def _fpr_decimals(fprs: FloatArray, tally: Tally) -> list[int]:
    """Three significant digits, but none finer than the step of one false positive."""
    finest = math.ceil(math.log10(tally.negative_total)) if tally.is_counted else 9
    wanted = 2 - np.floor(np.log10(np.where(fprs, fprs, 1))).astype(int)
    return [*np.maximum(np.minimum(wanted, min(finest, 9)), 3).tolist()]


def _with_interval(rate: str, counts: Columns, confidence_level: float) -> dict[str, list[str]]:
    """A rate and its Wilson interval, to the decimals of the tables."""
    hits, misses = _RATES[rate]
    size = np.maximum(counts[hits] + counts[misses], 1.0)
    limits = wilson_limits(counts[rate], size, critical_value(confidence_level))
    low, high = (ends.tolist() for ends in limits)
    digits = list(map(decimals_for, low, high))
    ends = zip(formats.percents(low, digits), formats.percents(high, digits), strict=True)
    return {
        rate: formats.percents(counts[rate].tolist(), digits),
        f"{rate}-span": ["" if a == formats.UNDEFINED else f"{a[:-1]}–{b}" for a, b in ends],
    }


def _slopes(corners: Columns) -> list[float]:
    rise, run = np.diff(corners.tp) / corners.tp[-1], np.diff(corners.fp) / corners.fp[-1]
    with np.errstate(divide="ignore", over="ignore"):
        return list(map(float, np.minimum(rise / run, _STEEPEST)))
