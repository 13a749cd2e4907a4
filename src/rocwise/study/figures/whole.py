"""Draw a whole study, for `Analysis.plot` and the command's `--plot`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from string import ascii_uppercase
from typing import TYPE_CHECKING, Any, Unpack

from matplotlib.axes import Axes

from rocwise.errors import InputError
from rocwise.message import Message
from rocwise.output.cells import wrap
from rocwise.output.figures.kinds import check_figure
from rocwise.output.figures.lettering import literal
from rocwise.output.figures.panel import Look, Panel, drawing, new_sheet
from rocwise.output.figures.sheet import Sheet
from rocwise.output.files import PathLike, replacing
from rocwise.study.figures.kinds import check_kind
from rocwise.study.figures.plots import Plot, StudyPlots, usual_kind
from rocwise.study.present.reversal import advice
from rocwise.study.present.shared import best_first

if TYPE_CHECKING:
    from rocwise.study.results import Analysis, ScoreResult


_BEST_ONLY = Message("The {shown:,} of {total:,} scores with the highest AUC")
_MOST_PLOTS = 12
_MOST_OPTIONS, _CAPTION_WIDTH = 3, 46


def plot_analysis(analysis: Analysis, ax: Axes | None = None, **options: Any) -> Axes:
    """Draw on `ax`, or on a new pyplot figure. Returns the Axes; of several plots, the first.

    The options are those of `plan_figure`, and those that every function of `rocwise.plot` takes.
    """
    plots, caption, look = plan_figure(analysis, **options)
    if ax is None:
        with new_sheet() as sheet:
            return fill(sheet, plots, caption, look)
    if len(plots) > 1:
        raise InputError(
            "This figure has {n} plots, and ax holds one. Leave ax out, or choose one score with "
            "score=.",
            n=len(plots),
        )
    with drawing(ax, **_titled(look, plots[0])) as panel:
        plots[0].draw(panel)
        _write_above(panel, caption)
    return ax


def save_analysis(
    analysis: Analysis, path: PathLike, *, dpi: float | None = None, **options: Any
) -> None:
    """Write the figure as PNG, SVG, PDF or TIFF, by the suffix. It needs no display."""
    form, sheet = check_figure(path), Sheet()
    fill(sheet, *plan_figure(analysis, **options))
    with replacing(path, analysis.inputs) as file:
        sheet.savefig(file, format=form, **({} if dpi is None else {"dpi": dpi}))


def plan_figure(
    analysis: Analysis,
    *,
    kind: str | None = None,
    score: str | Sequence[str] | None = None,
    log_fpr: bool = False,
    band: bool | None = None,
    advises: bool = True,
    **look: Unpack[Look],
) -> tuple[list[Plot], str, Look]:
    """The plots, a caption if some scores are reversed or left out, and the look of them all.

    Args:
        kind: By default a part's own, or "roc", or "forest" where there are too many curves.
        score: The score or scores to show, by default all.
        band: By default a curve that is alone in its plot has one.
        advises: Whether the caption says what to do about reversed scores.
    """
    lang = look["lang"]
    scores = _chosen(analysis, score)
    if log_fpr and kind not in (None, "roc", "overview"):
        raise InputError(
            "A log FPR axis is for ROC curves, not for {@kind:{kind}}. Leave it out.", kind=kind
        )
    own = (each.default_plot for each in analysis.findings if each.default_plot and not log_fpr)
    kind = kind or next(own, usual_kind(scores))
    check_kind(kind, analysis.plan.given)
    planner = StudyPlots(analysis, scores, lang, log_fpr, band)
    plots = planner.of_kind(kind)
    names = {each.name for each in scores}
    reversals = [each for each in analysis.reversals if advises and each.name in names]
    caption = _wrapped(advice(reversals, analysis.plan, lang, _MOST_OPTIONS))
    if not plots:
        raise InputError("This study has no figure of {@kind:{kind}}. Choose another.", kind=kind)
    if len(plots) <= _MOST_PLOTS or not all(plot.scores for plot in plots):
        return plots, "\n".join(caption), look
    plots = replace(planner, scores=best_first(scores)).of_kind(kind)
    first_left_out = plots[_MOST_PLOTS].scores[0]
    plots = [plot for plot in plots[:_MOST_PLOTS] if plot.scores[0] is not first_left_out]
    shown = len({each.name for plot in plots for each in plot.scores})
    return plots, "\n".join([*caption, _BEST_ONLY(lang, shown=shown, total=len(scores))]), look


def _wrapped(text: str) -> list[str]:
    return [literal(line, _CAPTION_WIDTH) for line in wrap(text, _CAPTION_WIDTH) if line]


def _write_above(panel: Panel, caption: str) -> None:
    """Clear of the plot's title, and of whatever else is written along its top."""
    if caption:
        lines = len(panel.ax.get_title().splitlines())
        panel.note(caption, (0, 1), (0, (2.5 + 1.5 * lines) * panel.size), size=1.1 * panel.size)


def _chosen(analysis: Analysis, names: str | Sequence[str] | None) -> Sequence[ScoreResult]:
    if not names:
        return analysis.scores
    known = {score.name: score for score in analysis.scores}
    names = [names] if isinstance(names, str) else names
    for name in names:
        if name not in known:
            raise InputError(
                "score is {name!r}, which was not analysed. Use one of {known}.",
                name=name,
                known=", ".join(map(repr, list(known)[:10])),
            )
    return [known[name] for name in dict.fromkeys(names)]


def _titled(look: Look, plot: Plot) -> Look:
    return look if "title" in look else look | {"title": plot.title}


def letter(place: int) -> str:
    """What the plot at this place in a figure is called.

    >>> letter(0), letter(25), letter(26)
    ('A', 'Z', 'AA')
    """
    rounds, rest = divmod(place, len(ascii_uppercase))
    return (letter(rounds - 1) if rounds else "") + ascii_uppercase[rest]


def fill(
    sheet: Sheet, plots: list[Plot], caption: str, look: Look, columns: int = 0, start: int = 0
) -> Axes:
    """Draw the plots, with letters if there are several. `start` is the first one's place."""
    # Three to a row, except that four, which may be one score's overview, make a square.
    count = len(plots)
    columns = 2 if count == 4 else columns or (4 if count in (8, 12) else 3)
    axes = sheet.add_plots(count, min(count, columns))
    panels = [Panel(ax, **_titled(look, plot)) for ax, plot in zip(axes, plots, strict=True)]
    for place, (panel, plot) in enumerate(zip(panels, plots, strict=True), start):
        plot.draw(panel)
        panel.finish()
        if start + count > 1:
            panel.letter(letter(place))
    _write_above(panels[0], caption)
    # Curves side by side have their legends in their corners, or else all below.
    alike = [panel for panel, plot in zip(panels, plots, strict=True) if plot.is_roc]
    if len(alike) > 1 and any(panel.has_legend_outside for panel in alike):
        for panel in alike:
            panel.lower_legend()
    sheet.fit()
    return axes[0]
