"""The explorer as a snippet, for a curve or for a whole study."""

import math
from typing import TYPE_CHECKING

from rocwise.render import terms
from rocwise.render.page import words
from rocwise.render.page.explorer import Detail, Explorer, within
from rocwise.render.page.series import Series, short
from rocwise.render.page.snippet import SNIPPET_BYTES, Frame, snippet
from rocwise.render.page.templating import page
from rocwise.render.wording import Lang, check_lang
from rocwise.stats.curve import RocCurve
from rocwise.stats.estimate import Estimate

if TYPE_CHECKING:
    from rocwise.analysis import Analysis
    from rocwise.stats.point import OperatingPoint

_COMPACT, _FULL = Frame(760, 520, 830), Frame(900, 830, 830)
_MOST_CURVES, _STOPS_IN_ALL, _PIXELS = 5, 600, 340


def embed_curve(
    curve: RocCurve,
    *,
    name: str | None = None,
    labels: tuple[str, str] | None = None,
    cutoff: "OperatingPoint | None" = None,
    lang: Lang = "en",
) -> str:
    """One line of HTML, under 60 kB, that holds a live figure and loads nothing.

    Args:
        name: What to call the score.
        labels: What to call the positive and the negative class.
        cutoff: Where the threshold starts: a point from this curve's `at`, `best` or `guarantee`.
            By default it is the best by Youden's index.

    >>> from rocwise import roc
    >>> roc([1, 0, 1, 0], [4, 3, 2, 1]).embed(name="CRP")[:30]
    '<div style="position:relative;'
    """
    check_lang(lang)
    positive, negative = labels or (terms.POSITIVE(lang), terms.NEGATIVE(lang))
    title = short(terms.SCORE(lang) if name is None else str(name))
    series = Series(
        title=title,
        score=title,
        positive=short(str(positive)),
        negative=short(str(negative)),
        curve=curve,
        auc=_auc(curve),
        average_precision=math.nan,
        cutoff=curve.best() if cutoff is None else cutoff,
    )
    return _within_snippet(Explorer([series], lang, full=False))


def embed_analysis(analysis: "Analysis", *, lang: Lang | None = None) -> str:
    """Like `embed_curve`, with a study's scores to choose from."""
    return _within_snippet(explorer_of(analysis, lang, full=False))


def explorer_of(analysis: "Analysis", lang: Lang | None, *, full: bool) -> Explorer:
    """A study's figure, by default in the study's own language."""
    plan = analysis.plan
    lang = plan.lang if lang is None else lang
    check_lang(lang)
    others, is_whole = words.OTHER_CLASSES(lang), plan.engine == "memory"
    series = [Series.of(score, others, is_whole=is_whole) for score in analysis.scores]
    return Explorer(series, lang, full, plan.cost_ratio or 1)


def framed(explorer: Explorer, detail: Detail) -> str:
    """The explorer in its iframe, over its still image."""
    title = terms.ROC_CURVE(explorer.lang)
    inner = page(explorer.html(detail), title=title, lang=explorer.lang, **explorer.assets)
    return snippet(inner, explorer.poster(detail), title, _FULL if explorer.full else _COMPACT)


def _within_snippet(explorer: Explorer) -> str:
    curves = min(len(explorer.series), _MOST_CURVES)
    detail = Detail(curves, _STOPS_IN_ALL // curves, _PIXELS)
    return within(SNIPPET_BYTES, detail, lambda detail: framed(explorer, detail))


def _auc(curve: RocCurve) -> Estimate:
    """Weights of no stated kind allow no interval, but still a figure."""
    weighting = curve.tally.weighting
    if weighting is not None and weighting.kind is None:
        return Estimate(value=curve.auc, low=math.nan, high=math.nan, se=math.nan, method="")
    return curve.auc_ci()
