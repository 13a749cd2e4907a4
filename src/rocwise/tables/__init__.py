"""From a file or a data frame to NumPy columns, with an account of every row.

A source is a path (a file, or a folder or glob of Parquet files), "-" for standard input, a pandas,
Polars or Arrow data frame, or a mapping of names to columns. Bad input raises `InputError`, whose
message names the way out as the command's option, such as `--positive` or `--sheet`. Every function
takes the fields of `wanted.Options` as keywords.
Polars is loaded by the first call, not by importing this package.
"""

from collections.abc import Sequence
from typing import Unpack

from rocwise.tables.formats.paths import parquet_files
from rocwise.tables.results import (
    BinaryTable,
    Censored,
    ColumnProfile,
    Key,
    MulticlassTable,
    Origin,
    Profile,
    RowAccount,
    ScoreColumns,
    Table,
)
from rocwise.tables.rows.subsets import rows_labelled, subset
from rocwise.tables.wanted import Asked, Options, Reading, split

__all__ = [
    "BinaryTable",
    "Censored",
    "ColumnProfile",
    "Key",
    "MulticlassTable",
    "Origin",
    "Profile",
    "RowAccount",
    "ScoreColumns",
    "Table",
    "parquet_files",
    "profile",
    "read",
    "read_multiclass",
    "rows_labelled",
    "score_columns",
    "subset",
]


def read(
    source: object,
    *,
    truth: str,
    scores: Sequence[str],
    positive: object = None,
    negative: object = None,
    negative_rest: bool = False,
    **asked: Unpack[Asked],
) -> BinaryTable:
    """Read a two-class truth and its scores, keeping the rows that are complete in every column.

    Column names and labels match whatever their letter case, width and surrounding spaces.
    `positive` and `negative` are text as typed, or Python values, or tuples of several; plain pairs
    such as 0/1 and yes/no need neither. With both classes known, rows of any third class are left
    out, unless `negative_rest` makes them negative.
    Further columns are named by the fields of `wanted.Roles`.

    >>> columns = {"ill": ["yes", "No", "no", "no"], "crp": ["8.1", "<0.3", "N/A", "0.9"]}
    >>> table = read(columns, truth="ill", scores=["crp"])
    >>> table.is_positive.tolist(), table.rows.read, table.rows.left_out[0].rows.tolist()
    ([True, False, False], 4, [3])
    >>> table.censored_text("crp", table.scores["crp"].min())
    '<0.3'
    """
    from rocwise.tables.assemble import binary_table

    return binary_table(source, *split(truth, scores, asked), positive, negative, negative_rest)


def read_multiclass(
    source: object, *, truth: str, scores: Sequence[str], least: int = 2, **asked: Unpack[Asked]
) -> MulticlassTable:
    """Like `read`, but the truth keeps its classes, of which it needs at `least` so many.

    >>> columns = {"pet": ["dog", "cat", "Dog ", "dog"], "p": [0.9, 0.2, 0.7, 0.6]}
    >>> classes = read_multiclass(columns, truth="pet", scores=["p"]).classes
    >>> classes.names, classes.codes.tolist()
    (('cat', 'dog'), [1, 0, 1, 1])
    """
    from rocwise.tables.assemble import multiclass_table

    return multiclass_table(source, *split(truth, scores, asked), least)


def profile(source: object, **reading: Unpack[Reading]) -> Profile:
    """List a table's columns and what they hold, from its first rows.

    >>> found = profile({"ill": ["yes", "no", "no"], "crp": [8.1, 0.2, None]})
    >>> [(each.name, each.kind, each.distinct, each.positive) for each in found.columns]
    [('ill', 'text', 2, 'yes'), ('crp', 'number', 2, None)]
    """
    from rocwise.tables.survey import survey

    return survey(source, Options(**reading))


def score_columns(
    source: object,
    *,
    truth: str,
    most: int,
    others: Sequence[str] = (),
    **reading: Unpack[Reading],
) -> ScoreColumns:
    """The columns whose first rows hold numbers, less `truth`, `others`, identifiers and constants.

    A table of more than `most` columns is refused.

    >>> columns = {"ID": [7, 9], "ill": [1, 0], "sex": ["F", "M"], "crp": ["8.1", "<0.3"]}
    >>> scores, passed_over = score_columns(columns, truth="ill", most=100)
    >>> scores, [each["reason"] for each in passed_over]
    (('crp',), ['identifier', 'not_numeric'])
    """
    from rocwise.tables.survey import find_scores

    return find_scores(source, (truth, *others), Options(**reading), most)
