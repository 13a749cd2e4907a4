"""The thresholds that a figure can stop at, and everything that the script shows at each.

The script computes nothing: it looks values up here, as text in the formats of the tables.
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from rocwise.engine.arrays import Array, IntArray
from rocwise.engine.tally import Tally
from rocwise.render import formats
from rocwise.render.cells import printable
from rocwise.render.page import words
from rocwise.render.page.paths import units
from rocwise.render.page.series import Series
from rocwise.render.wording import Lang
from rocwise.stats.auc_interval import critical_value
from rocwise.stats.columns import Columns
from rocwise.stats.fourfold import wilson_limits
from rocwise.stats.sweep import confusion_columns

_CANDIDATES = 2000
_STEEPEST = 1e300


class _Limits(NamedTuple):
    value: float
    low: float
    high: float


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
    return {cell: _each(formats.count, counts[cell]) for cell in ("tp", "fn", "fp", "tn")}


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
    text = {"threshold": _thresholds(series, points), **cell_text(counts)}
    text |= {rate: _each(formats.percent, counts[rate]) for rate in _rates(counts)}
    place = {"x": counts.fpr, "y": counts.tpr, "at": series.axis.place(points)}
    data = {"facts": _facts(series, points, lang), "start": stop_of[series.cutoff_point]}
    if full:
        text |= _intervals(series, counts) if has_intervals(series) else {}
        place["precision"] = np.nan_to_num(counts.ppv, nan=precision_at_origin(tally))
        data["hull"] = [stop_of[corner] for corner in corners.tolist()]
        data["slopes"] = _slopes(counts_at(tally, corners))
        data["facts"]["rough"] = words.ROUGH_HULL(lang) * (len(corners) < len(series.hull))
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


def _thresholds(series: Series, points: IntArray) -> list[str]:
    """Each point's score, or the reported cut-off as it was given. The origin has none."""
    texts = []
    for point in points.tolist():
        text = formats.threshold(series.tally.scores[point - 1]) if point else ""
        if point == series.cutoff_point and not series.cutoff.is_chosen:
            text = "" if (given := series.cutoff.threshold) is None else formats.threshold(given)
        texts.append(printable(series.spelled.get(text, text)))
    return texts


def _rates(counts: Columns) -> dict[str, Callable[[], Array]]:
    """The rates on show, each with its denominator."""
    return {
        "tpr": lambda: counts.tp + counts.fn,
        "specificity": lambda: counts.fp + counts.tn,
        "ppv": lambda: counts.tp + counts.fp,
        "npv": lambda: counts.fn + counts.tn,
    }


def _intervals(series: Series, counts: Columns) -> dict[str, Iterable[str]]:
    z = critical_value(series.auc.confidence_level)
    columns: dict[str, Iterable[str]] = {}
    for rate, size in _rates(counts).items():
        low, high = wilson_limits(counts[rate], np.maximum(size().astype(np.float64), 1), z)
        limits = list(map(_Limits, counts[rate].tolist(), low.tolist(), high.tolist()))
        columns[rate] = [formats.value(each, formats.percent) for each in limits]
        columns[f"{rate}-span"] = map(_span, limits)
    return columns


def _span(limits: _Limits) -> str:
    if limits.value != limits.value:
        return ""
    low, high = (formats.value(limits._replace(value=end), formats.percent) for end in limits[1:])
    return f"{low[:-1]}–{high}"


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
        "none": words.NONE(lang),
        "precision": formats.decimal(series.average_precision),
        "prevalence": formats.percent(prevalence, 4 if prevalence > 0.01 else 6)[:-1],
    }
    if len(points) < len(tally.tp) or not series.is_whole:
        facts["thinned"] = words.THINNED(lang, n=len(points) - 1)
    return {name: printable(text) for name, text in facts.items()}


def _each(write: Callable[[Any], str], values: Array) -> list[str]:
    return [write(value) for value in values.tolist()]
