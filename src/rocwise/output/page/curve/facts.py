"""The text of a figure that is the same at every stop of one curve."""

from rocwise.message import Lang
from rocwise.output import formats
from rocwise.output.cells import printable
from rocwise.output.page import words
from rocwise.output.page.curve.series import Series


def facts(series: Series, lang: Lang) -> dict[str, str]:
    """Names, totals, and the prevalence that the predictive values are for."""
    tally = series.tally
    found = {
        "score": series.score,
        "positive": series.positive,
        "negative": series.negative,
        "positives": formats.count(tally.positive_total),
        "negatives": formats.count(tally.negative_total),
        "none": formats.rule(None, tally.direction, lang),
        "precision": formats.small_share(series.average_precision),
        "scale": words.LOG_AXIS(lang) if series.axis.bins.is_log else "",
        "table-note": series.table_note,
        **_prevalence(series, lang),
    }
    if series.is_reversed:
        found["reversed"] = words.REVERSED(lang)
    return {name: printable(text) for name, text in found.items()}


def _prevalence(series: Series, lang: Lang) -> dict[str, str]:
    if stated := series.cutoff.prevalence:
        share, basis = formats.share(stated), words.STATED_PREVALENCE
    else:
        own = series.curve.prevalence
        share, basis = formats.percent(own, 4 if own > 0.01 else 6), words.OWN_PREVALENCE
    return {
        "prevalence": share[:-1],
        "basis": basis(lang, share=share),
        # The script puts the reader's own number in place of the sign.
        "stated": words.STATED_PREVALENCE(lang, share="#%"),
    }


def refusals(series: Series, thresholds: list[str], lang: Lang) -> dict[str, str]:
    """What to say of a typed threshold that is no number, or that a cell such as `<0.05` spans."""
    low, *_, high = [text for text in thresholds if text] * 2
    has_grades = len(series.spellings) > len(series.censored)
    unread = words.BAD_GRADE if has_grades else words.BAD_THRESHOLD
    found = {"unread": unread(lang, low=low, high=high)}
    for side, each in series.limits.items():
        message = words.BELOW_LIMIT if side == "below" else words.ABOVE_LIMIT
        found[side] = message(lang, text=printable(each.text), limit=formats.threshold(each.limit))
    return found
