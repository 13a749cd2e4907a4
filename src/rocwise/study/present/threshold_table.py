"""The confusion matrix at every threshold, as CSV."""

from __future__ import annotations

import codecs
import io
from collections.abc import Iterator
from typing import TYPE_CHECKING

import polars as pl

from rocwise.engine.forks import claim_polars
from rocwise.message import Argument
from rocwise.output.cells import printable
from rocwise.study.parts.on_dask import beyond_dask

if TYPE_CHECKING:
    from rocwise.study.results import Analysis, ScoreResult


_ROWS_AT_ONCE = 1 << 19
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def threshold_csv(analysis: Analysis, *, for_excel: bool) -> Iterator[bytes]:
    """The file in pieces: a row for each score and threshold, the strictest first.

    Excel takes a file for UTF-8 only if it starts with a byte order mark, which some programs
    trip over. So `for_excel` adds one, but only where some text is not ASCII.
    """
    if analysis.scores[0].is_thinned:
        raise beyond_dask(Argument("table"))
    claim_polars()
    texts = (text for s in analysis.scores for text in (s.name, *s.spellings.values()))
    if for_excel and not all(map(str.isascii, texts)):
        yield codecs.BOM_UTF8
    swept = [each for finding in analysis.findings for each in finding.swept(analysis)]
    frames = (
        frame.select(*(pl.lit(value).alias(name) for name, value in leading.items()), pl.all())
        for leading, score in swept or [({}, score) for score in analysis.scores]
        for frame in _frames(score, analysis.plan.strict)
    )
    for number, frame in enumerate(frames):
        piece = io.BytesIO()
        frame.write_csv(piece, include_header=number == 0)
        yield piece.getvalue()


def _inert(text: str) -> str:
    """A cell that a spreadsheet will not run as a formula.

    >>> _inert("=1+1"), _inert("CRP")
    ("'=1+1", 'CRP')
    """
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def _frames(score: ScoreResult, strict: bool) -> Iterator[pl.DataFrame]:
    thresholds = score.curve.thresholds if score.sweep is None else score.sweep.threshold
    rule = (">" if score.curve.direction == "higher" else "<") + ("" if strict else "=")
    for start in range(0, max(len(thresholds), 1), _ROWS_AT_ONCE):
        sweep = score.curve.sweep(thresholds[start : start + _ROWS_AT_ONCE], inclusive=not strict)
        frame = sweep.to_polars().fill_nan(None)
        yield frame.select(
            pl.lit(_inert(score.name)).alias("score"),
            pl.lit(rule).alias("rule"),
            _spelled(frame["threshold"], score),
            pl.exclude("threshold"),
        ).head(len(frame))


def _spelled(thresholds: pl.Series, score: ScoreResult) -> pl.Series:
    """Thresholds as the file spells them."""
    if thresholds.dtype == pl.Boolean:
        return thresholds.cast(pl.UInt8)
    if not score.spellings or score.sweep is not None:
        return thresholds
    spelled = thresholds.cast(pl.String)
    for value, text in score.spellings.items():
        spelled = spelled.set(thresholds == value, _inert(text))
    return spelled
