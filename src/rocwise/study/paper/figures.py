"""A paper's figures: drawn to fit its page, at print resolution, each with its legend."""

from __future__ import annotations

import io
from typing import TYPE_CHECKING, Any

from rocwise.message import FULL_STOP, Lang, say, sentences
from rocwise.output.figures.sheet import DPI, Sheet
from rocwise.output.office.manuscript import PICTURE_HEIGHT, TEXT_WIDTH, NumberedFigure, Picture
from rocwise.study.figures.plots import Plot
from rocwise.study.figures.whole import fill, letter, plan_figure
from rocwise.study.paper.legends import exhibit
from rocwise.study.paper.tables import abbreviations
from rocwise.study.present.shared import label, some

if TYPE_CHECKING:
    from rocwise.study.part import Analysis, Exhibit

# Two square plots fit across a page and two down it, with their text still large enough.
_ACROSS, _DOWN = 2, 2
# A lone plot is made for one column of a journal. On a whole page it can be a little larger.
_MOST_ENLARGED = 1.2


def asked_for(
    analysis: Analysis, exhibits: list[Exhibit], kind: str | None, lang: Lang
) -> list[Exhibit]:
    """A figure of this kind, if the paper has none yet."""
    is_new = kind is not None and all(each.kind != kind for each in exhibits)
    return [exhibit(kind, analysis, lang)] if kind and is_new else []


def numbered_figure(
    analysis: Analysis,
    shown: Exhibit,
    number: int,
    lang: Lang,
    *,
    log_fpr: bool = False,
    dpi: float | None = None,
) -> NumberedFigure:
    plots, caption, look = plan_figure(
        analysis,
        kind=shown.kind,
        score=shown.scores,
        log_fpr=log_fpr and shown.kind in ("roc", "overview"),
        lang=lang,
        advises=False,
    )
    columns = max(int(_ACROSS / plots[0].width), 1)
    if len(plots) > 1 and plots[0].title and plots[0].title != plots[1].title:
        columns = min(columns, _ACROSS)  # A score's two cohorts stay side by side.
    pictures = []
    for start in range(0, len(plots), columns * _DOWN):
        sheet = Sheet()
        fill(sheet, plots[start : start + columns * _DOWN], "", look, columns, start)
        pictures.append(_picture(sheet, dpi or DPI))
    said = [*shown.legend, _key(plots, lang), caption and caption + FULL_STOP(lang)]
    said.append(abbreviations([shown.title, *shown.legend], lang))
    return NumberedFigure(
        say(lang, "Figure {n}", n=number), shown.title, sentences(said, lang), pictures
    )


def _picture(sheet: Sheet, dpi: float) -> Picture:
    width, height = sheet.get_size_inches()
    scale = min(TEXT_WIDTH / width, PICTURE_HEIGHT / height, _MOST_ENLARGED)
    png = io.BytesIO()
    sheet.savefig(png, format="png", dpi=dpi * scale)
    return Picture(png.getvalue(), float(width * scale))


def _key(plots: list[Plot], lang: Lang) -> str:
    """What each lettered plot shows, if their scores tell them apart."""
    names: list[Any] = [some([*map(label, plot.scores)], lang) for plot in plots]
    if len(plots) == 1 or len(set(names)) < len(plots):
        return ""
    items = [f"({letter(at)}) {name}" for at, name in enumerate(names)]
    return say(lang, "; ").join(items) + FULL_STOP(lang)
