"""Sizes past which a table is refused: far above real use, and checked before the work is done."""

from rocwise.errors import InputError
from rocwise.tables.spelling import called

COLUMNS = 100_000
CLASSES = 10_000
ROWS_ABOVE_HEADER = 100
HEADER_ROW = 10_000
WORKBOOK_BYTES = 2**30
SHEET_CELLS = 100_000_000
# Beyond this many, a sheet's rectangle may be at most so many times its filled cells.
SPARSE_SHEET_CELLS = 4_200_000
SPARSE_SHEET_RATIO = 50
# A gzip file may unpack to the larger of these two. Real tables shrink 3 to 30 times.
GZIP_BYTES = 2**28
GZIP_RATIO = 200


def check_columns(count: int, name: str) -> None:
    if count > COLUMNS:
        raise InputError(
            "There are more than {most:,} columns in {source}, which is the limit. Save only the "
            "columns that you need.",
            most=COLUMNS,
            source=called(name),
        )
