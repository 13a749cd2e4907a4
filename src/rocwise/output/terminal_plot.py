"""ROC curves drawn in characters. A braille character holds two by four dots."""

from collections.abc import Sequence

import numpy as np

from rocwise.engine.arrays import Array
from rocwise.engine.condense.thinning import thin
from rocwise.engine.tally import Tally
from rocwise.message import Lang, Message, say
from rocwise.output import formats, terms
from rocwise.output.cells import wrap
from rocwise.output.series import Series, without_choice
from rocwise.output.terminal import DIM, Screen

_MOST_CURVES = 4
_COLORS = ("36", "33", "35", "32")
_BRAILLE_BITS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]])
_MARGIN = len("1.00 ┤")
_NARROWEST_LEGEND = 24
_MARKS = Message("Each number marks its curve's cut-off.")


def sketch(scores: Sequence[Series], lang: Lang, screen: Screen) -> list[str]:
    """The lines of a square plot and its legend."""
    scores = without_choice(scores)
    best = sorted(scores, key=lambda score: -score.auc.value)[:_MOST_CURVES]
    drawn = [score for score in scores if score in best]
    rows = 17 if screen.columns >= 44 else 9
    lines = _with_axes(_canvas(drawn, rows, screen))
    room = screen.columns - _MARGIN - 2 * rows - 2
    legend = _legend(drawn, len(scores), lang, screen, room) if room >= _NARROWEST_LEGEND else []
    if 0 < len(legend) <= rows:
        for at, entry in enumerate(legend, (rows - len(legend)) // 2):
            lines[at] += f"  {entry}"
        below = []
    else:
        below = ["", *_legend(drawn, len(scores), lang, screen, screen.columns)]
    x_title = wrap(screen.shown(terms.FPR_AXIS(lang)), screen.columns - _MARGIN)
    y_title = wrap(screen.shown(terms.TPR_AXIS(lang)), screen.columns)
    return [*y_title, *lines, *(" " * (_MARGIN - 1) + line for line in x_title), *below]


def _canvas(scores: Sequence[Series], rows: int, screen: Screen) -> list[list[str]]:
    columns = 2 * rows
    cells = [[" "] * columns for _ in range(rows)]
    for row in range(rows):
        cells[row][columns - 1 - 2 * row] = screen.styled(".", DIM)
    inked = np.zeros((rows, columns), np.int64)
    for score, color in reversed(list(zip(scores, _COLORS, strict=False))):
        dots = _dots(score.curve.tally, 4 * rows) * score.has_line
        own = np.einsum("rycx,yx->rc", dots.reshape(rows, 4, columns, 2), _BRAILLE_BITS)
        inked |= own
        for row, column in zip(*own.nonzero(), strict=True):
            cells[row][column] = screen.styled(chr(0x2800 + inked[row, column]), color)
    for score, color in zip(scores, _COLORS, strict=False):
        for fpr, tpr in () if score.has_line and score.is_pooled else score.points:
            y, x = _dot(fpr, tpr, 4 * rows)
            cells[y // 4][x // 2] = screen.styled("o", color)
    taken: set[tuple[int, int]] = set()
    for number, (score, color) in enumerate(zip(scores, _COLORS, strict=False), 1):
        if score.is_reversed:
            continue
        point = score.cutoff
        y, x = _dot(point.fpr, point.tpr, 4 * rows)
        nearest = sorted(range(columns), key=lambda column: abs(column - x // 2))
        row, column = next(at for each in nearest if (at := (int(y) // 4, each)) not in taken)
        taken.add((row, column))
        cells[row][column] = screen.styled(str(number), f"1;7;{color}")
    return cells


def _dots(tally: Tally, size: int) -> Array:
    """A square of dots, set where the curve passes. FPR + TPR grows along it, tied or not."""
    points = thin(tally, ["linear"], pixels=4 * size)
    fpr, tpr = tally.fp[points] / tally.negative_total, tally.tp[points] / tally.positive_total
    along = np.linspace(0, 2, 2 * size)
    dots = np.zeros((size, size), np.int64)
    dots[_dot(np.interp(along, fpr + tpr, fpr), np.interp(along, fpr + tpr, tpr), size)] = 1
    return dots


def _dot(fpr: Array | float, tpr: Array | float, size: int) -> tuple[Array, Array]:
    """The row and the column of the dot at a point."""
    return np.rint((1 - tpr) * (size - 1)).astype(int), np.rint(fpr * (size - 1)).astype(int)


def _with_axes(cells: list[list[str]]) -> list[str]:
    last, half = len(cells) - 1, len(cells)
    ticks = {last * quarter // 4: f"{1 - quarter / 4:.2f} ┤" for quarter in range(5)}
    indent = " " * (_MARGIN - 1)
    return [
        *(ticks.get(row, f"{indent}│") + "".join(line) for row, line in enumerate(cells)),
        f"{indent}└┬{'─' * (half - 1)}┬{'─' * (half - 2)}┬",
        f"{indent} 0{'0.5':>{half + 1}}{'1':>{half - 2}}",
    ]


def _legend(
    scores: Sequence[Series], total: int, lang: Lang, screen: Screen, room: int
) -> list[str]:
    lines = []
    for number, (score, color) in enumerate(zip(scores, _COLORS, strict=False), 1):
        text = f"{score.title}  AUC {formats.value(score.auc)}" if score.has_line else score.title
        if score.is_reversed:
            text = say(lang, "{entry} (reversed)", entry=text)
        first, *rest = wrap(screen.shown(text), room - 2)
        lines.append(f"{screen.styled(str(number), f'1;7;{color}')} {first}")
        lines += [f"  {line}" for line in rest]
    remarks = [] if all(score.is_reversed for score in scores) else [_MARKS(lang)]
    remarks = [*dict.fromkeys(score.remark for score in scores if score.remark)] or remarks
    if any(score.points and not score.has_line for score in scores):
        remarks.append(say(lang, "Each o is a single reader."))
    elif any(score.points and not score.is_pooled for score in scores):
        remarks.append(say(lang, "Each o marks a further cut-off."))
    if total > len(scores):
        remarks.append(terms.CURVES_SHOWN(lang, n=len(scores), total=total))
    wrapped = (line for remark in remarks for line in wrap(screen.shown(remark), room))
    return [*lines, "", *(screen.styled(line, DIM) for line in wrapped)]
