"""Scores beyond a limit of measurement, such as `<0.05`: a stand-in for each, or an error."""

import math

import numpy as np
import polars as pl

from rocwise.engine.arrays import Array, BoolArray
from rocwise.errors import InputError
from rocwise.message import AND, Listed
from rocwise.tables.cells.numbers import Numbers
from rocwise.tables.results import Censored


def with_stand_ins(numbers: Numbers, used: BoolArray | slice) -> tuple[Array, tuple[Censored, ...]]:
    """The scores of the rows kept, with every censored one ranked beyond all the others."""
    assert numbers.text is not None
    limits = numbers.values.to_numpy()
    keep = np.zeros(len(limits), dtype=bool)
    keep[used] = True
    bounds = numbers.text.replace_strict(numbers.bounds, default="", return_dtype=pl.String)
    scores = limits.copy()
    for bound, outward in (("<", -math.inf), (">", math.inf)):
        strict = (bounds == bound).fill_null(False).to_numpy()
        scores[strict] = np.nextafter(limits[strict], outward)

    found = []
    for sign, bound in ((-1, "<"), (1, ">")):
        beyond = bounds.str.starts_with(bound).fill_null(False).to_numpy() & keep
        if not beyond.any():
            continue
        # The least extreme one has the widest range, which must hold no other score.
        row = int(np.where(beyond, sign * scores, np.inf).argmin())
        same = beyond & (scores == scores[row])
        inside = keep & ~same & (sign * scores >= sign * scores[row])
        if inside.any():
            rows = (row, int(inside.argmax()))
            raise InputError(
                "Column {column} holds {cells}, so their rank is ambiguous: either could be the "
                "higher. Write every value beyond the limit the same way, or replace the text with "
                "a number.",
                column=numbers.place,
                cells=Listed([numbers.place.cell(at, numbers.text[at]) for at in rows], AND),
            )
        found.append(
            Censored(
                text=numbers.text[row].strip(),
                limit=float(limits[row]),
                side="below" if sign < 0 else "above",
                value=float(scores[row]),
                count=int(same.sum()),
            )
        )
    return scores[keep], tuple(found)
