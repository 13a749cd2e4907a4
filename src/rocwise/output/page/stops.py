"""The thresholds that a figure can stop at, and everything that the script shows at each.

The script computes nothing: it looks values up here, as text in the formats of the tables.
"""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from rocwise.engine.arrays import IntArray, plain
from rocwise.engine.tally import Tally
from rocwise.message import Lang
from rocwise.output import formats, terms
from rocwise.output.cells import printable
from rocwise.output.digits import short_thresholds
from rocwise.output.page import words
from rocwise.output.page.paths import units
from rocwise.output.page.series import Series
from rocwise.rounding import decimals_for
from rocwise.stats.columns import Columns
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


def counts_at(tally: Tally, points: IntArray) -> Columns:
    """The confusion matrix at some points of the curve."""
    return confusion_columns(tally, points, tally.tp[points], tally.fp[points])


def cell_text(counts: Columns) -> dict[str, Iterable[str]]:
    """The four cells of each matrix."""
    return {cell: map(formats.count, counts[cell].tolist()) for cell in terms.CELLS}


def lookups(series: Series, most: int, lang: Lang, *, full: bool) -> dict[str, Any]:
    """What the script needs for one curve, at about `most` stops, in order of rising score.

    The `full` figure also has intervals, precision and the convex hull.
    """
    tally, is_lower = series.tally, series.tally.direction == "lower"
    corners = _evenly(series.hull, 2 * most) if full else np.array([0])
    points = np.union1d(_spread(series, most), [*corners, series.cutoff_point])
    points = points if is_lower else points[::-1]
    stop_of = {point: stop for stop, point in enumerate(points.tolist())}
    counts = counts_at(tally, points)
    text = {**_thresholds(series, points), **cell_text(counts)}
    text |= _rate_text(
        counts, series.auc.confidence_level if full and has_intervals(series) else None
    )
    place = {"x": counts.fpr, "y": counts.tpr, "at": series.axis.place(points)}
    facts = _facts(series, points, lang)
    data: dict[str, Any] = {"facts": facts, "start": stop_of[series.cutoff_point]}
    if full:
        place["precision"] = np.nan_to_num(counts.ppv, nan=precision_at_origin(tally))
        if series.is_reversed:
            facts["reversed"] = words.REVERSED(lang)
        data["hull"] = [stop_of[corner] for corner in corners.tolist()]
        data["slopes"] = _slopes(counts_at(tally, corners))
        is_rough = len(corners) < len(series.hull) or series.is_thinned
        facts["rough"] = words.ROUGH_HULL(lang) * is_rough
    return {**data, "lower": is_lower, **packed(text, place)}


def has_intervals(series: Series) -> bool:
    """Wilson's interval holds at every stop only where the counts are of independent rows."""
    return series.tally.is_counted and not series.tally.is_clustered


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
    places = series.axis.place(points)
    travelled += np.abs(places - places[0])
    chosen = travelled.searchsorted(np.linspace(0, travelled[-1], most))
    return np.union1d(points[np.minimum(chosen, len(points) - 1)], points[[0, -1]])


def _evenly(points: IntArray, most: int) -> IntArray:
    return points[np.unique(np.linspace(0, len(points) - 1, most).round().astype(np.intp))]


def _thresholds(series: Series, points: IntArray) -> dict[str, Iterable[str]]:
    """Each point's threshold as it is shown, and its `exact` score where that differs.

    The origin has neither. A thinned figure does without the scores, as typing snaps anyway.
    """
    tally, levels = series.tally, np.maximum(points - 1, 0)
    shortened = short_thresholds(levels, tally, is_thinned=series.is_thinned)
    shown, scores = [], []
    for point, score, text in zip(points.tolist(), tally.scores[levels], shortened, strict=True):
        text = series.spellings.get(plain(score), text) if point else ""
        is_cutoff, exact = point == series.cutoff_point, formats.threshold(score)
        shown.append(printable(series.cutoff_text or text if is_cutoff else text))
        is_needed = point and exact != shown[-1] and (is_cutoff or len(points) == len(tally.tp))
        scores.append(exact if is_needed else "")
    return {"threshold": shown, "exact": scores}


def _rate_text(counts: Columns, confidence_level: float | None) -> dict[str, Iterable[str]]:
    """Each rate in percent, and at a confidence level its interval, to the tables' decimals."""
    columns: dict[str, Iterable[str]] = {}
    for rate, (hits, misses) in _RATES.items():
        values = counts[rate].tolist()
        if confidence_level is None:
            columns[rate] = map(formats.percent, values)
            continue
        size = np.maximum(counts[hits] + counts[misses], 1.0)
        limits = wilson_limits(counts[rate], size, critical_value(confidence_level))
        low, high = (ends.tolist() for ends in limits)
        digits = list(map(decimals_for, low, high))
        columns[rate] = map(formats.percent, values, digits)
        columns[f"{rate}-span"] = map(_span, low, high, digits)
    return columns


def _span(low: float, high: float, digits: int) -> str:
    if math.isnan(low):
        return ""
    return f"{formats.percent(low, digits)[:-1]}–{formats.percent(high, digits)}"


def _slopes(corners: Columns) -> list[float]:
    rise, run = np.diff(corners.tp) / corners.tp[-1], np.diff(corners.fp) / corners.fp[-1]
    with np.errstate(divide="ignore", over="ignore"):
        return list(map(float, np.minimum(rise / run, _STEEPEST)))


def _facts(series: Series, points: IntArray, lang: Lang) -> dict[str, str]:
    tally, prevalence = series.tally, series.cutoff.prevalence or series.curve.prevalence
    facts = {
        "score": series.score,
        "positive": series.positive,
        "negative": series.negative,
        "positives": formats.count(tally.positive_total),
        "negatives": formats.count(tally.negative_total),
        "sign": "≤" if tally.direction == "lower" else "≥",
        "none": formats.rule(None, tally.direction, lang),
        "precision": formats.decimal(series.average_precision),
        "prevalence": formats.percent(prevalence, 4 if prevalence > 0.01 else 6)[:-1],
    }
    if len(points) < len(tally.tp) or series.is_thinned:
        facts["thinned"] = words.THINNED(lang, n=len(points) - 1)
    return {name: printable(text) for name, text in facts.items()}
