"""A walk as a figure with step and play buttons, over the grid of pairs."""

import bisect
import itertools
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

from rocwise.engine.areas import doubled_pairs
from rocwise.engine.condense.thinning import thin_counts
from rocwise.explanation import story, words
from rocwise.explanation.walk import Row, Walk
from rocwise.message import Lang
from rocwise.output import formats
from rocwise.output.cells import printable
from rocwise.output.page.drawing import roc_line
from rocwise.output.page.paths import UNITS, line, units
from rocwise.output.page.series import short
from rocwise.output.page.snippet import Frame, data_uri, snippet
from rocwise.output.page.stops import cell_text, counts_at, packed
from rocwise.output.page.templating import page, render

STYLES, SCRIPTS = "base plot player", "figure drag player"

_FRAME = Frame(760, 470, 800)
_PIXELS, _MOST_CHIPS, _LARGEST_RULED_CLASS = 200, 20, 40


class _Chip(NamedTuple):
    """A row in the strip above the plot, and the step from which it is called positive."""

    score: str
    is_positive: bool
    step: int


def player(walk: Walk, lang: Lang, *, fallback: bool = False) -> Markup:
    """The figure. With `fallback`, a viewer that runs no script shows the still image."""
    return render(
        "player.html",
        title=walk.title,
        chips=[row and _chip(walk, row) for row in walk.rows(_MOST_CHIPS)],
        grid=_grid(walk),
        data=_lookups(walk, lang),
        across=words.ACROSS(lang),
        up=words.UP(lang),
        poster=data_uri(_poster(walk, lang)) if fallback else "",
        lang=lang,
    )


def framed(walks: list[Walk], lang: Lang) -> str:
    """The figures, one under the other, as a snippet."""
    title, body = words.TITLE(lang), Markup().join(player(walk, lang) for walk in walks)
    inner = page(body, title=title, lang=lang, styles=STYLES, scripts=SCRIPTS)
    heights = (len(walks) * height for height in _FRAME[1:])
    return snippet(inner, _poster(walks[0], lang), title, Frame(_FRAME.width, *heights))


def _poster(walk: Walk, lang: Lang) -> str:
    area = story.area(walk)
    pairs = words.OUT_OF(lang, **area)
    return render("player.svg", grid=_grid(walk), auc=area["auc"], pairs=pairs, lang=lang)


def _chip(walk: Walk, row: Row) -> _Chip:
    step = bisect.bisect_left(walk.steps, row.point, key=lambda step: step.point)
    return _Chip(_brief(walk, row.score), row.is_positive, step)


def _brief(walk: Walk, score: Any) -> str:
    """A score as a small label. The steps and the tables give every digit."""
    text = walk.spell(score)
    is_long_number = len(text) > 6 and text == formats.threshold(score)
    return f"{Decimal(text):.3g}" if is_long_number else text


def _grid(walk: Walk) -> dict[str, Any]:
    tally, marks = walk.tally, story.pair_marks(walk)
    scores = story.class_scores(walk) if marks else [[], []]
    is_ruled = max(tally.class_sizes) <= _LARGEST_RULED_CLASS
    curve = roc_line(tally, _PIXELS)
    return {
        "curve": curve,
        "walk": curve if walk.grid is None else _joined_points(walk),
        "lines": _cell_lines(*tally.class_sizes) if is_ruled else "",
        "ties": _tie_blocks(walk) if is_ruled else "",
        "marks": list(itertools.chain(*marks)),
        "positives": [_brief(walk, score) for score in scores[0]],
        "negatives": [_brief(walk, score) for score in scores[1]],
    }


def _joined_points(walk: Walk) -> str:
    counts, totals = counts_at(walk.tally, walk.points), walk.tally.class_sizes
    kept = thin_counts(counts.tp, counts.fp, totals, ["linear"], pixels=_PIXELS)
    return line(counts.fpr[kept], counts.tpr[kept])


def _cell_lines(m: int, n: int) -> str:
    across = (f"M0 {y}h{UNITS}" for y in units(np.arange(1, m) / m))
    return "".join([*across, *(f"M{x} 0v{UNITS}" for x in units(np.arange(1, n) / n))]) or "M0 0"


def _tie_blocks(walk: Walk) -> str:
    x, y = units(walk.tally.fpr).tolist(), (UNITS - units(walk.tally.tpr)).tolist()
    tied = np.nonzero(walk.tally.positives * walk.tally.negatives)[0].tolist()
    return "".join(f"M{x[at]} {y[at]}H{x[at + 1]}V{y[at + 1]}H{x[at]}" for at in tied)


def _lookups(walk: Walk, lang: Lang) -> dict[str, Any]:
    steps = walk.steps
    counts = counts_at(walk.tally, np.array([step.point for step in steps]))
    tpr, fpr = zip(*map(story.fractions, steps), strict=True)
    text = {
        "threshold": [story.step_title(walk, step, lang) for step in steps],
        "story": [story.step_story(step, lang) for step in steps],
        "area": _areas(walk, lang),
        "tpr": tpr,
        "fpr": fpr,
        **cell_text(counts),
    }
    positive, negative = (printable(short(name)) for name in story.class_names(walk, lang))
    facts = {"positive": positive, "negative": negative, "sign": ""}
    return {"facts": facts, "start": 0, **packed(text, {"x": counts.fpr, "y": counts.tpr})}


def _areas(walk: Walk, lang: Lang) -> list[str]:
    """The pairs under the curve up to each step, and at the last step the AUC."""
    tp, fp, whole = walk.tally.tp, walk.tally.fp, story.area(walk)
    stretches = (slice(a.point, b.point + 1) for a, b in itertools.pairwise(walk.steps[:-1]))
    doubled = itertools.accumulate((doubled_pairs(tp[at], fp[at]) for at in stretches), initial=0)
    so_far = [words.SO_FAR(lang, won=story.halves(each), total=whole["total"]) for each in doubled]
    return [*so_far, words.WHOLE_AREA(lang, pairs=words.OUT_OF(lang, **whole), auc=whole["auc"])]
