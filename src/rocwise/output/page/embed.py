"""The explorer as a snippet."""

import math
from typing import NamedTuple

from rocwise.checks import check_lang
from rocwise.message import Lang
from rocwise.output import formats, terms
from rocwise.output.cells import clipped
from rocwise.output.curve_arguments import allows_interval, check_class_names, marked_point
from rocwise.output.page import room, words
from rocwise.output.page.curve.series import Series as LiveSeries
from rocwise.output.page.explorer import MOST_CURVES, Detail, Explorer, within
from rocwise.output.page.snippet import SNIPPET_BYTES, Frame, deflated, snippet
from rocwise.output.page.templating import page
from rocwise.output.series import Series
from rocwise.stats.curve import RocCurve
from rocwise.stats.cutoffs.point import OperatingPoint
from rocwise.stats.estimate import Estimate

_STOPS_IN_ALL, _PIXELS, _PIXELS_IN_ALL = 600, 340, 900
_LONGEST_ADVICE = 300
# The room for text in the narrowest frame whose parts stand side by side, and on a phone.
_ACROSS = (572, 300)


class _Heights(NamedTuple):
    """A frame before any name is in it, and the height of a legend's card apart from its name."""

    frame: Frame
    card: int


_COMPACT, _FULL = _Heights(Frame(760, 490, 900), 28), _Heights(Frame(800, 990, 1850), 58)


def embed_curve(
    curve: RocCurve,
    *,
    name: str | None = None,
    classes: tuple[str, str] | None = None,
    cutoff: OperatingPoint | float | None = None,
    lang: Lang = "en",
) -> str:
    """What `RocCurve.embed` gives."""
    check_lang(lang)
    positive, negative = _class_names(curve, classes, lang)
    title = terms.SCORE_VALUE(lang) if name is None else str(name)
    start = marked_point(curve, cutoff) or curve.best()
    bare = Estimate(value=curve.auc, low=math.nan, high=math.nan, se=math.nan, method="")
    series = Series(
        title=title,
        score=title,
        positive=positive,
        negative=negative,
        curve=curve,
        auc=curve.auc_ci() if allows_interval(curve) else bare,
        average_precision=math.nan,
        cutoff=start,
        cutoff_text=""
        if start.rule.is_chosen or start.threshold is None or not start.inclusive
        else formats.threshold(start.threshold),
    )
    return embed(Explorer([LiveSeries.of(series)], lang, full=False))


def framed(explorer: Explorer, detail: Detail) -> str:
    """The explorer in its iframe, over its still image."""
    title = terms.ROC_CURVE(explorer.lang)
    styles, scripts = explorer.assets.values()
    assets = {"styles": f"{styles} framed", "scripts": f"inflate {scripts} fit"}
    inner = page(deflated(explorer.html(detail)), title=title, lang=explorer.lang, **assets)
    return snippet(inner, explorer.poster(detail), title, _frame(explorer, detail))


def _frame(explorer: Explorer, detail: Detail) -> Frame:
    """A frame with room for the names and the advice. The plots take whatever is left over."""
    (frame, card), sets = _FULL if explorer.full else _COMPACT, explorer.shown(detail.curves)
    shown = [series for own in sets for series in own]
    # A choice's padding is as wide as four letters.
    choices = shown[0].among + "".join(f"    {own[0].choice}" for own in sets if len(sets) > 1)

    def text(across: int) -> int:
        # The score's name is in the rule and under a plot, and each class's is in two places.
        names = max(room.text_height(s.score + s.positive + s.negative, across) for s in shown)
        legend = max(room.legend_height([s.title for s in own], across, card) for own in sets)
        legend += 2 * room.text_height(choices, across)
        remarks = room.text_height(explorer.advice, across)
        return legend + 2 * names + remarks + room.text_height(shown[0].table_note, across / 2)

    side_by_side, stacked = map(text, _ACROSS)
    return Frame(frame.width, frame.height + side_by_side, frame.stacked_height + stacked)


def embed(explorer: Explorer) -> str:
    """One line of HTML, with as much detail as its limit allows."""
    explorer = explorer._replace(advice=clipped(explorer.advice, _LONGEST_ADVICE))
    curves = explorer.count(MOST_CURVES)
    detail = Detail(curves, _STOPS_IN_ALL // curves, min(_PIXELS_IN_ALL // curves, _PIXELS))
    return within(SNIPPET_BYTES, detail, lambda detail: framed(explorer, detail))


def _class_names(curve: RocCurve, classes: tuple[str, str] | None, lang: Lang) -> tuple[str, str]:
    if given := check_class_names("classes", classes):
        return str(given[0]), str(given[1])
    if isinstance(curve.pos_label, str):
        return curve.pos_label, words.NOT(lang, label=curve.pos_label)
    return terms.POSITIVE(lang), terms.NEGATIVE(lang)
