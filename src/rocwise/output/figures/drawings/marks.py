"""Named points on ROC curves that are already drawn."""

from collections.abc import Sequence

from rocwise.output.figures.lettering import literal
from rocwise.output.figures.panel import Panel
from rocwise.stats.cutoffs.point import OperatingPoint

# Beyond this many names, a plot has room only for the points.
_MOST_NAMED = 10
# A line of small text, as a share of the plot's height.
_LINE = 0.05


def draw_marks(panel: Panel, marks: Sequence[Sequence[tuple[OperatingPoint, str]]]) -> None:
    """Mark some points of each of the curves that were drawn last, in their order."""
    drawn = [line for line in panel.ax.lines if (line.get_gid() or "").startswith("series")]
    named = []
    for line, own in zip(drawn[-len(marks) :], marks, strict=True):
        for point, text in own:
            fpr = max(point.fpr, panel.ax.get_xlim()[0])  # A log axis has no 0.
            panel.ax.plot([fpr], [point.tpr], "o", color=line.get_color(), ms=3.5, zorder=3.5)
            named.append((point.tpr, fpr, literal(text), line.get_color()))
    if len(named) > _MOST_NAMED:
        return
    # Under a ROC curve is free room. Each name goes there, below the one before.
    height = 1.0
    for tpr, fpr, text, colour in sorted(named, key=lambda each: each[:2], reverse=True):
        x, y = (panel.ax.transScale + panel.ax.transLimits).transform((fpr, tpr))
        height = max(min(height, y) - _LINE, _LINE / 2)
        is_right = x > 0.65
        panel.ax.annotate(
            text, (fpr, tpr), (min(x + 0.04, 0.98), height), textcoords="axes fraction",
            ha="right" if is_right else "left", va="center", color=colour, zorder=5,
            bbox={"facecolor": panel.ax.get_facecolor(), "alpha": 0.8, "lw": 0, "pad": 0.6},
            arrowprops={"arrowstyle": "-", "color": colour, "lw": 0.5, "shrinkA": 0},
            **panel.small,
        )  # fmt: skip
