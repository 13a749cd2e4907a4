"""Columns that say whose row each is, and so are no scores."""

import re
from collections.abc import Collection
from contextlib import suppress

import numpy as np
import polars as pl

from rocwise.engine.arrays import Array
from rocwise.errors import InputError
from rocwise.tables.cells.labels import as_identifiers
from rocwise.tables.grid import Grid, Place
from rocwise.tables.spelling import one_line, words_of

_WHO = (
    "patient|pat|pt|subject|subj|participant|person|case|sample|specimen|record|row|obs|study"
    "|reader|rater|observer|user|customer|animal|serial"
)
_NAME = re.compile(
    rf"(.* )?(id|uid|uuid|guid|identifier|mrn)|id .*|({_WHO}) ?(id|no|nr|num|number|code|index)?"
    r"|(u?subjid|[ps]id|ptid|eid|seqn|no|nr|index|idx|rownames|unnamed 0|index level 0)"
    r"|.*番号|(患者|症例|被験者|検体|カルテ) ?(no|コード)?|連番|通番|読影者"
)
# In capitals, NO is nitric oxide.
_NUMBERING = re.compile(r"(?<![A-Za-z])([Nn]o|[Nn]r|[Nn]um(ber)?|[Cc]ode)\.?$|NO\.$|#$")
_FEWEST_COUNTED = 10
_MOST_COLUMNS = 5
_SAMPLE = 2_000


def names_identifier(name: str) -> bool:
    """Whether a column's name alone shows it to be an identifier.

    >>> [names_identifier(each) for each in ("PatientID", "case no.", "Exhaled NO", "lipid")]
    [True, True, False, False]
    """
    return _NAME.fullmatch(words_of(name)) is not None


def is_identifier(name: str, numbers: pl.Series | None) -> bool:
    """Whether a column names or counts the rows. `numbers` are its values, unless it is text."""
    if numbers is None:
        return names_identifier(name)
    values = numbers.to_numpy().astype(float)
    values = values[~np.isnan(values)]
    if (values != np.floor(values)).any():
        return False
    if len(values) >= _FEWEST_COUNTED and (values[1:] == values[:-1] + 1).all():
        return True
    is_serial = _NUMBERING.search(name) and len(np.unique(values)) == len(values)
    return bool(is_serial) or names_identifier(name)


def recurring_identifier(
    grid: Grid, taken: Collection[int], truth: Array, group: Array
) -> str | None:
    """A column not `taken` that shows the groups to be the same subjects. Codes of -1 are blank."""
    named = [at for at, name in enumerate(grid.header) if names_identifier(name)]
    for at in [at for at in named if at not in taken][:_MOST_COLUMNS]:
        place = Place(grid.origin, one_line(grid.header[at]))
        # Nobody asked for this column, so a fault in it must not stop the study.
        with suppress(InputError):
            column = grid.cells(set(), {at}).column(at).head(len(truth))
            if _recurs(column, place, truth, group):
                return place.name
    return None


def _recurs(column: pl.Series, place: Place, truth: Array, group: Array) -> bool:
    """Whether most subjects are in several groups, and of the same class in each."""
    if column.dtype.is_nested() or column.dtype == pl.Object:
        return False
    # At random, as a fixed stride could meet only one class of a table that alternates them.
    rows = np.random.default_rng(0).choice(len(column), min(len(column), _SAMPLE), replace=False)
    sampled = column.is_in(column.gather(rows).implode()).fill_null(False).to_numpy()
    sampled = np.flatnonzero(sampled & (truth >= 0) & (group >= 0))
    who = as_identifiers(column.gather(sampled), place)
    subjects = (
        pl.DataFrame({"who": who, "group": group[sampled], "truth": truth[sampled]})
        .drop_nulls()
        .group_by("who", "group")
        .agg(low=pl.min("truth"), high=pl.max("truth"))
        .group_by("who")
        .agg(groups=pl.len(), kinds=pl.struct("low", "high").n_unique(), low=pl.min("low"))
    )
    shared = subjects.filter(pl.col("groups") > 1)
    # Numbering that restarts in each group disagrees about classes, unless it meets only one.
    agrees = (shared["kinds"] == 1).all() and shared["low"].n_unique() > 1
    return agrees and 2 * len(shared) >= len(subjects)
