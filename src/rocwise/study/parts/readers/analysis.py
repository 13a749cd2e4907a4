"""Run a reader study on a table, and say what to check in it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

import rocwise as rw
from rocwise.engine.tally import Weighting
from rocwise.errors import InputError
from rocwise.message import Listed, Note
from rocwise.stats.notes import CONSTANT, FEW_CASES, is_reversed
from rocwise.stats.readers.study import ReaderStudy
from rocwise.study.parts.cutoffs.choice import operating_point, requests
from rocwise.study.work import Work
from rocwise.tables import Key
from rocwise.tables.spelling import code_of, quoted

# Ratings with no more values than this are grades, each of which is a point on the figure.
MOST_GRADES = 10
_FEWEST_READERS, _FEWEST_CASES, _MOST_NAMED = 4, 10, 6

FEW_READERS = Note(
    "few_readers",
    "There are only {n} readers. Treat the intervals and p-values as rough; more readers help more "
    "than more cases would.",
)
REVERSED_READERS = Note(
    "reversed_readers",
    "The ratings of {n:reader|readers} {readers} run the other way, and lower the mean. Check "
    "whether the scale was used backwards.",
)
MODEL_AMONG_READERS = Note(
    "model_among_readers",
    "Reader {reader} gives {n:,} different values, and the others at most {most}. If it is a "
    "model, name it with --model, so that it is not averaged with the people.",
)
READERS_ALIKE = Note(
    "readers_alike",
    "Every reader has exactly the same AUC. Check that the column holds the readers' own ratings.",
)
COARSE_GRADES = Note(
    "coarse_grades",
    "The readers use at most {n} grades, which tends to understate their AUC beside a model's "
    "finer scores. Check in the figure whether their points lie on the model's curve.",
)


def analyse(work: Work) -> None:
    """Add the study, and a score's result for each modality or model."""
    study, table = _study(work, work.table.scores, work.plan.direction), work.table
    work.found["readers"] = study
    asked = dict(zip(work.plan.scores, requests(work.plan), strict=True))
    rows = study.modalities
    for name, column, is_model in zip(rows.modality, rows.column, rows.is_model, strict=True):
        curves = study.curves[name]
        curve = curves[name] if is_model else _of_mean_reader([*curves.values()])
        spelt = table.censored[column], table.grades[column]
        cutoff = (
            operating_point(asked[column], curve, work.plan, *spelt)
            if work.plan.cutoff
            else curve.best()
        )
        work.add(
            name, curve, table.positive, negative=table.negative, column=column,
            auc=study.auc(name), cutoff=cutoff, censored=table.censored[column],
            average_precision=curve.average_precision if is_model else np.nan,
            grades=table.grades[column], notes=tuple(_notes_of(study, name)),
        )  # fmt: skip
    work.notes.extend(_notes(study))


def at_cutoffs(work: Work) -> ReaderStudy:
    """The same study of the yes-or-no calls that the fixed cut-offs make of the ratings."""
    points = {score.column: score.cutoff for score in work.scores}
    calls = {name: points[name].predict(each) for name, each in work.table.scores.items()}
    study, ratings = _study(work, calls, lambda _: "higher"), work.found["readers"]
    rows = study.modalities
    if not rows.is_calls.all() or (rows.is_model != ratings.modalities.is_model).any():
        raise InputError(
            "At this {@cutoff}, the readers all make the same calls. Give one within their scale."
        )
    return study


def _study(work: Work, ratings: Any, direction: Callable[[str], Any]) -> ReaderStudy:
    plan, table = work.plan, work.table
    columns = {role: getattr(plan, role) for role in ("reader", "case", "modality")}
    keys: Any = {role: _labels(table.keys[name]) for role, name in columns.items() if name}
    try:
        return rw.reader_study(
            table.is_positive, ratings, **keys, model=_model(work),
            direction={name: direction(name) for name in ratings},
            confidence_level=plan.confidence_level, method=plan.auc_method,
        )  # fmt: skip
    except InputError as error:
        if not (lost := table.rows.read - table.rows.used):
            raise
        raise InputError(
            "{cause} Note that {n:,} {n:row was|rows were} left out, for what is in {columns}.",
            cause=error.message, n=lost,
            columns=Listed([*dict.fromkeys(quoted(each.column) for each in table.rows.left_out)]),
        ) from None  # fmt: skip


def _labels(key: Key) -> pl.Series:
    """Categories, so that the names keep their natural order."""
    return pl.Series(key.names, dtype=pl.Enum(key.names)).gather(key.codes)


def _model(work: Work) -> Any:
    """The reader that the plan names, as the table spells it."""
    asked, names = work.plan.model, work.table.keys[work.plan.reader].names
    if asked is None:
        return None
    code = code_of(asked, names)
    return asked if code is None else str(names[code])


def _of_mean_reader(curves: list[rw.RocCurve]) -> rw.RocCurve:
    """The readers' mean counts at each rating. Its weights have no kind, so it has no intervals."""
    tallies = [curve.tally for curve in curves]
    scores = np.concatenate([tally.scores for tally in tallies])
    counts = [tally.positives for tally in tallies] + [tally.negatives for tally in tallies]
    summed = rw.roc(
        np.arange(2 * len(scores)) < len(scores), np.tile(scores, 2),
        sample_weight=np.concatenate(counts), direction=tallies[0].direction,
    ).tally  # fmt: skip
    m, n = tallies[0].class_sizes
    weighting = Weighting(kind=None, positive_rows=m, negative_rows=n)
    tp, fp = summed.tp / len(curves), summed.fp / len(curves)
    return rw.RocCurve(replace(summed, tp=tp, fp=fp, weighting=weighting))


def _notes_of(study: ReaderStudy, name: str) -> Iterator[Note]:
    curves = study.curves[name]
    values = {reader: len(curve.tally.scores) for reader, curve in curves.items()}
    if max(values.values()) == 1:
        yield CONSTANT
    if len(curves) == 1:
        return
    backwards = [reader for reader, curve in curves.items() if is_reversed(curve)]
    if 0 < len(backwards) < len(curves):
        yield REVERSED_READERS.of(n=len(backwards), readers=", ".join(backwards[:_MOST_NAMED]))
    if len({curve.auc for curve in curves.values()}) == 1 and 0.5 < study.auc(name).value < 1:
        yield READERS_ALIKE
    *_, second, finest = sorted(values, key=values.__getitem__)
    if values[second] <= MOST_GRADES < values[finest] / 2:
        yield MODEL_AMONG_READERS.of(reader=finest, n=values[finest], most=values[second])


def _notes(study: ReaderStudy) -> Iterator[Note]:
    if study.n_readers < _FEWEST_READERS:
        yield FEW_READERS.of(n=study.n_readers)
    if min(study.n_positive, study.n_negative) < _FEWEST_CASES:
        yield FEW_CASES.of(n_positive=study.n_positive, n_negative=study.n_negative)
    rows = study.modalities
    models = _most_values(study, rows.modality[rows.is_model])
    people = _most_values(study, rows.modality[~rows.is_model & ~rows.is_calls])
    if 0 < people <= MOST_GRADES < models:
        yield COARSE_GRADES.of(n=people)


def _most_values(study: ReaderStudy, names: Iterable[str]) -> int:
    curves = (curve for name in names for curve in study.curves[name].values())
    return max((len(curve.tally.scores) for curve in curves), default=0)
