"""A flow diagram: boxes that branch downwards, with those who leave set to the right."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from matplotlib.patches import Rectangle

from rocwise.output.figures.lettering import literal, text_style
from rocwise.output.figures.panel import Panel

# In inches.
_PAD, _DROP, _GAP = 0.08, 0.3, 0.16
# In Latin letters: what the boxes side by side may hold together, and what one alone may.
_ACROSS, _WIDEST = 88, 44


class Box(NamedTuple):
    """Lines of plain text, the boxes that they lead to, and the lines on those who leave first."""

    lines: Sequence[str]
    below: Sequence["Box"] = ()
    leaving: Sequence[str] = ()

    @property
    def n_ends(self) -> int:
        return sum(box.n_ends for box in self.below) or 1


class _Label(NamedTuple):
    """Text that has been measured, and waits for its place."""

    artist: Any
    width: float
    height: float


def draw_flow(panel: Panel, top: Box) -> None:
    """Draw in inches, downwards from the origin. The plot takes the size that the text needs."""
    ax, letters = panel.ax, min(_ACROSS // top.n_ends, _WIDEST)
    ax.set_axis_off()
    levels = [[top]]
    while below := [each for box in levels[-1] for each in box.below]:
        levels.append(below)
    labels = {
        id(box): _label(panel, box.lines, min(letters * box.n_ends, _WIDEST))
        for level in levels
        for box in level
    }
    lane = _GAP + max(labels[id(box)].width / box.n_ends for level in levels for box in level)
    starts, y = {id(top): 0.0}, 0.0
    for level in levels:
        height = max(labels[id(box)].height for box in level)
        width = max(labels[id(box)].width / box.n_ends for box in level)
        asides = {id(box): _label(panel, box.leaving, _WIDEST) for box in level if box.leaving}
        beside = max((each.height + _DROP / 2 for each in asides.values()), default=0)
        fork = y + height + beside + _DROP / 2
        for box in level:
            left = starts[id(box)]
            x = left + lane * box.n_ends / 2
            _place(panel, labels[id(box)]._replace(width=width * box.n_ends, height=height), x, y)
            if aside := asides.get(id(box)):
                at = y + height + _DROP / 2
                _place(panel, aside, x + 1.5 * _DROP + aside.width / 2, at)
                _arrow(panel, [x, x + 1.5 * _DROP], [at + aside.height / 2] * 2, ">")
            for each in box.below:
                starts[id(each)], to = left, left + lane * each.n_ends / 2
                _arrow(panel, [x, x, to, to], [y + height, fork, fork, fork + _DROP / 2], "v")
                left += lane * each.n_ends
        y = fork + _DROP / 2
    bounds = ax.dataLim.padded(0.02)
    ax.set(xlim=(bounds.x0, bounds.x1), ylim=(bounds.y1, bounds.y0))
    panel.resize(bounds.width, bounds.height)


def _label(panel: Panel, lines: Sequence[str], letters: int) -> _Label:
    text = "\n".join(literal(line, letters) for line in lines)
    style = text_style(panel.size)
    artist = panel.ax.text(0, 0, text, ha="center", va="center", linespacing=1.4, **style)
    pixels = artist.get_window_extent().size
    return _Label(artist, *(each / panel.ax.figure.dpi + 2 * _PAD for each in pixels))


def _place(panel: Panel, label: _Label, x: float, top: float) -> None:
    label.artist.set_position((x, top + label.height / 2))
    style: dict[str, Any] = {"fill": False, "edgecolor": panel.ink, "linewidth": 0.7}
    panel.ax.add_patch(Rectangle((x - label.width / 2, top), label.width, label.height, **style))


def _arrow(panel: Panel, x: list[float], y: list[float], head: str) -> None:
    """The head is drawn round its own middle, so the line stops that much short."""
    (x if head == ">" else y)[-1] -= 0.035
    style: dict[str, Any] = {"color": panel.ink, "linewidth": 0.7, "markersize": 3.5}
    panel.ax.plot(x, y, marker=head, markevery=[-1], **style)
