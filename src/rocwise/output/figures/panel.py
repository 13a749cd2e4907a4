"""One plot being drawn: its Axes, language, line styles and lettering."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any, Unpack, cast

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.cbook import normalize_kwargs
from matplotlib.lines import Line2D
from matplotlib.text import Annotation

from rocwise.checks import check_choice, check_lang
from rocwise.errors import InputError
from rocwise.output.figures.legends import GUIDE, PLACES, add_legend
from rocwise.output.figures.lettering import literal, text_style
from rocwise.output.figures.sheet import Sheet
from rocwise.stats.curve import Look as Look

# Okabe and Ito's colours, which colour-blind readers can tell apart. The dashes do the same in
# grey. The two lists' lengths share no factor, so 56 curves pass before a style repeats.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "black", "#CC79A7", "#E69F00", "#56B4E9")
_DASHES = (
    (),
    (4, 1.4),
    (1, 1.1),
    (5, 1.2, 1, 1.2),
    (9, 1.8),
    (2.2, 2.2),
    (4, 1.1, 1, 1.1, 1, 1.1),
    (7, 1.2, 2.5, 1.2),
)
# For the two classes: a dark and a light colour, which stay apart in grey.
CLASS_COLOURS = (COLOURS[0], COLOURS[5])
_MARKERS = "osD^vP"
GREY = "#8C8C8C"

_JOURNAL_SIZE = 8
_SERIES = "series"

# A little past 0 and 1, so that the frame does not hide a curve that runs along it.
UNIT = (-0.015, 1.015)
_FIFTHS = (0, 0.2, 0.4, 0.6, 0.8, 1)


class Panel:
    """Draws on one Axes in the house style. Drawing on the same Axes again adds to it."""

    def __init__(self, ax: Axes, **look: Unpack[Look]) -> None:
        for option in sorted(look.keys() - Look.__annotations__):
            raise InputError(
                "{option} is not an option of this figure. A curve's name goes in {@name:=}, and "
                'Matplotlib\'s line properties in {@line:=}, as in line={{"color": "black"}}.',
                option=option,
            )
        self.ax, self.lang, self._legend = ax, look.get("lang", "en"), look.get("legend", "auto")
        check_lang(self.lang)
        check_choice("legend", self._legend or None, PLACES)
        self.corners: Sequence[str] = ("lower right", "upper left")
        self._line = normalize_kwargs(look.get("line") or {}, Line2D)
        self.sheet = ax.figure if isinstance(ax.figure, Sheet) else None
        self.size: float = _JOURNAL_SIZE if self.sheet else rcParams["font.size"]
        self.small = text_style(0.875 * self.size)
        self.ink = rcParams["text.color"]
        ax.tick_params(labelsize=self.small["size"], labelfontfamily=self.small["family"])
        for axis in (ax.xaxis, ax.yaxis):
            axis.label.update(text_style(self.size))
            axis.get_offset_text().update(self.small)
        ax.title.update(text_style(self.size))
        if (title := look.get("title")) is not None:
            ax.title.set_text("\n".join(literal(part, 50) for part in str(title).splitlines()))

    def frame(self, xlabel: str, ylabel: str) -> None:
        """Make the plot square, and name its axes."""
        self.ax.set_box_aspect(1)
        self.ax.xaxis.set_label_text(xlabel)
        self.ax.yaxis.set_label_text(ylabel)

    def unit_axes(self, names: str = "xy") -> None:
        """Run the named axes from 0 to 1."""
        for name in names:
            self.ax.set(**{f"{name}ticks": _FIFTHS, f"{name}lim": UNIT})

    def resize(self, width: float, height: float) -> None:
        """Make the plot this many inches, if it is on a sheet of ours."""
        if self.sheet:
            self.sheet.plot_sizes[self.ax] = (width, height)

    def series(self, x: Any, y: Any, label: str, *, marked: bool = False, **given: Any) -> Line2D:
        """Draw a line in the next style. If `marked`, its legend entry shows the style's marker."""
        number = sum((line.get_gid() or "").startswith(_SERIES) for line in self.ax.lines)
        colour = COLOURS[number % len(COLOURS)]
        style: dict[str, Any] = {
            "color": self.ink if colour == "black" else colour,
            "linestyle": (0, _DASHES[number % len(_DASHES)]) if number % len(_DASHES) else "-",
            "linewidth": 1.3,
            "marker": _MARKERS[number % len(_MARKERS)] if marked else "none",
            "markevery": [],
            "markersize": 5,
            "markerfacecolor": "white",
            "markeredgewidth": 1.2,
            "label": label,
            "gid": f"{_SERIES}-{number + 1}",
            "zorder": 3,
        }
        return self.ax.plot(x, y, **(style | given | self._line))[0]

    def mark(self, x: float, y: float, on: Line2D, label: str = "") -> None:
        """Mark one point of a series."""
        (point,) = self.ax.plot([x], [y], zorder=4)
        point.update_from(on)
        point.set(linestyle="none", drawstyle="default", label=label)
        if point.get_marker() == "none":
            point.set_marker("o")

    def guide(self, name: str, x: Any, y: Any, **given: Any) -> None:
        """Draw a thin reference line, unless the plot already has one of that name."""
        gid = f"{GUIDE}-{name}"
        if all(line.get_gid() != gid for line in self.ax.lines):
            style: dict[str, Any] = {"color": GREY, "linewidth": 0.6, "gid": gid}
            self.ax.plot(x, y, **style | given)

    def note(
        self, text: str, at: tuple[float, float], shift: tuple[float, float] = (0, 0), **given: Any
    ) -> Annotation:
        """Write small text at a share of the plot's width and height, shifted by some points."""
        style = {"xycoords": "axes fraction", "annotation_clip": False, **self.small} | given
        return self.ax.annotate(text, at, shift, textcoords="offset points", **style)

    def remark(self, text: str) -> None:
        """Add a line with no symbol to the legend."""
        self.ax.plot([], [], linestyle="none", label=text, in_layout=False)

    def letter(self, text: str) -> None:
        """Name this plot among those of its figure."""
        # The Japanese font has no bold, and Matplotlib would say so.
        style: dict[str, Any] = {"family": rcParams["font.family"], "weight": "bold"}
        self.note(text, (0, 1), (-4 * self.size, 4), va="bottom", size=1.25 * self.size, **style)

    def finish(self) -> None:
        """Add the legend."""
        if self._legend:
            self.ax.apply_aspect()
            add_legend(self.ax, self._legend, self.corners, self.small["size"])

    @property
    def has_legend_outside(self) -> bool:
        legend = self.ax.get_legend()
        return legend is not None and not legend.get_window_extent().overlaps(self.ax.bbox)

    def lower_legend(self) -> None:
        """Move under the plot a legend whose place was left open."""
        if self._legend == "auto":
            add_legend(self.ax, "below", self.corners, self.small["size"])


@contextlib.contextmanager
def new_sheet() -> Iterator[Sheet]:
    """A figure that pyplot and notebooks will show, unless an error closes it again."""
    from matplotlib import pyplot

    sheet = cast(Sheet, pyplot.figure(FigureClass=Sheet))
    try:
        yield sheet
    except BaseException:
        pyplot.close(sheet)
        raise


@contextlib.contextmanager
def drawing(ax: Axes | None, **look: Unpack[Look]) -> Iterator[Panel]:
    """A panel on the given Axes, or on a new figure, which is finished when the block ends."""
    with contextlib.ExitStack() as stack:
        if ax is None:
            (ax,) = stack.enter_context(new_sheet()).add_plots()
        elif not isinstance(ax, Axes):
            raise InputError(
                "{@ax} is a {kind}. Pass one Matplotlib Axes, or None.", kind=type(ax).__name__
            )
        panel = Panel(ax, **look)
        yield panel
        panel.finish()
        if panel.sheet and panel.sheet.axes == list(panel.sheet.plot_sizes):
            panel.sheet.fit()
