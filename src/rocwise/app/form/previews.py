"""What is shown before there is a report: a table's first rows, and each marker's two classes."""

from typing import Any, NamedTuple

import numpy as np

from rocwise.output.cells import clipped
from rocwise.stats.views.histogram import histogram
from rocwise.study.plan import Plan
from rocwise.study.present.shared import class_name
from rocwise.study.results import ScoreResult
from rocwise.study.run import analyze
from rocwise.tables.survey import Glance

ROWS, COLUMNS = 8, 60
_LONGEST_CELL, _MOST_BINS = 40, 24
# The picture's units: each class's bars rise from a line of their own.
_WIDTH, _HEIGHT = 240, 24


class Sketch(NamedTuple):
    """A score's histogram in each class, as SVG paths; or its name alone, if it has none."""

    name: str
    positive: str = ""
    negative: str | None = ""
    paths: tuple[str, ...] = ()
    ends: tuple[str, ...] = ()
    is_log: bool = False
    target: str = ""


def first_rows(table: Glance) -> list[tuple[str, ...]]:
    """The cells under the first `COLUMNS` of the profile, as text."""
    columns = (table.cells(each.name).head(ROWS) for each in table.profile.columns[:COLUMNS])
    texts = (
        ["" if c is None else clipped(str(c), _LONGEST_CELL) for c in each] for each in columns
    )
    return [*zip(*texts, strict=True)]


def sketches(**arguments: Any) -> list[Sketch]:
    """One for each score that these arguments of `analyze` make."""
    analysis = analyze(resamples=0, **arguments)
    if analysis.origin.shape is None:
        # Each split of ordered classes has a result, and they share the column's direction.
        return [_sketch(analysis.scores[0], analysis.plan)._replace(name=arguments["scores"])]
    return [_sketch(score, analysis.plan) for score in analysis.scores]


def _sketch(score: ScoreResult, plan: Plan) -> Sketch:
    bins = histogram(score.curve.tally, _MOST_BINS)
    paths = (_bars(bins.positives, _HEIGHT), _bars(bins.negatives, 2 * _HEIGHT + 4))
    values = score.curve.tally.scores[[-1, 0]]
    ends = tuple(score.spellings.get(end) or f"{end:.5g}" for end in values.tolist())
    target = class_name(plan, score.positive)
    return Sketch(score.name, score.positive, score.negative, paths, ends, bins.is_log, target)


def _bars(counts: Any, floor: int) -> str:
    """What lies beyond the axis joins its last bar. Each class fills its own height."""
    inner = np.array(counts[1:-1], dtype=float)
    inner[0] += counts[0]
    inner[-1] += counts[-1]
    step, heights = _WIDTH / len(inner), _HEIGHT * inner / inner.max()
    return "".join(
        f"M{at * step:.1f} {floor}v{-max(height, 1):.1f}h{step - 1:.1f}V{floor}z"
        for at, height in enumerate(heights)
        if height
    )
