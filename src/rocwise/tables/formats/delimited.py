"""CSV and its kin. Python looks at the first rows; Polars parses the columns asked for."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice, pairwise
from typing import NamedTuple

import numpy as np
import polars as pl

from rocwise.errors import InputError
from rocwise.message import Message
from rocwise.tables.cells.notation import habit_of, is_missing, written
from rocwise.tables.formats import decoding, spaced
from rocwise.tables.grid import Cells, Content, Grid, first_true, fits_float, parsing, unreadable
from rocwise.tables.header import Header, find_header
from rocwise.tables.limits import check_columns
from rocwise.tables.results import Origin
from rocwise.tables.rows.foot import MOST_SUMMARY_ROWS, mentions_summary
from rocwise.tables.spelling import called
from rocwise.tables.wanted import Options

# On a tie the earlier one wins: a comma may be a decimal mark, and these others cannot be.
_SEPARATORS = "\t;|,"
_SAMPLE_CELLS = 1_000
_GLANCE = 2**16
_NO_DIGITS = dict.fromkeys(b"0123456789")

Types = dict[int, type[pl.DataType]]


class _Sample(NamedTuple):
    """The first rows, as one separator splits them."""

    separator: str
    rows: list[list[str]]
    lines: list[int]
    """The line that each row ends on; a quoted cell can span several."""

    @property
    def regularity(self) -> int:
        """How many rows have the usual number of cells."""
        return max(Counter(len(row) for row in self.rows if len(row) > 1).values(), default=0)


@dataclass(frozen=True, kw_only=True)
class Delimited(Grid):
    content: Content
    separator: str
    skip_lines: int
    is_cut_short: bool
    sample: Sequence[Sequence[str]]
    """The first rows under the header."""
    is_strict: bool = False
    """Whether the content is known to be strict CSV."""
    is_spaced: bool = False
    """Whether its tabs were runs of spaces, which leave no trace of an empty cell."""

    def cells(self, numbers: set[int], labels: set[int], limit: int | None = None) -> Cells:
        wanted = numbers | labels
        if floats := self._safe_as_floats(numbers - labels):
            typed: Types = dict.fromkeys(floats, pl.Float64)
            typed |= dict.fromkeys(filter(self._seems_coded, labels - numbers), pl.Int8)
            with suppress(pl.exceptions.ComputeError):
                cells = self._cells(wanted, typed, limit)
                if all(map(fits_float, cells.typed.values())):
                    return cells
        with suppress(pl.exceptions.ComputeError):
            return self._cells(wanted, {}, limit)
        with parsing(self.origin.name, "CSV"):
            return self.requoted()._cells(wanted, {}, limit)

    def requoted(self) -> "Delimited":
        """The same table in strict CSV: a spreadsheet accepts 5" or a bare CR; Polars does not."""
        try:
            text = decoding.in_memory(self.content).decode("utf-8-sig")
        except UnicodeError as error:
            raise decoding.undecodable(self.origin.name, "utf-8", error) from error
        lines = io.StringIO(text, newline=None).readlines()[self.skip_lines :]
        rows = csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=True)
        strict = io.StringIO()
        writer, start = csv.writer(strict, delimiter=self.separator), 0
        try:
            for row in rows:
                if rows.line_num > start + 1:
                    self.check_quotes(lines[start : rows.line_num], self.skip_lines + start + 1)
                writer.writerow(row)
                start = rows.line_num
        except csv.Error as error:
            raise InputError(
                "A quotation mark on line {line} of {source} is not closed properly ({cause}). "
                "Correct it, or see whether the file is truncated.",
                line=self.skip_lines + start + 1, source=called(self.origin.name), cause=error,
            ) from error  # fmt: skip
        return replace(self, content=strict.getvalue().encode(), skip_lines=0, is_strict=True)

    def check_quotes(self, lines: Sequence[str], first: int) -> None:
        """Refuse a row of several lines, from line `first` on, if they are rows by themselves."""
        split = (line.replace('"', "").split(self.separator) for line in lines)
        if sum(map(self._is_record, split)) > 1 and '"' in lines[-1]:
            raise InputError(
                "Quotation marks on lines {first} and {last} of {source} make one row of {n:,} "
                "lines, which look like rows of their own. Delete those marks, or put each such "
                "cell in quotes and double them.",
                first=first, last=first + len(lines) - 1, source=called(self.origin.name),
                n=len(lines),
            )  # fmt: skip

    def _is_record(self, cells: Sequence[str]) -> bool:
        if len(cells) < len(self.header):
            return False
        found = [cells[at] for at in self._numeric_columns if not is_missing(cells[at])]
        return bool(found) and all(map(written, found))

    @cached_property
    def _numeric_columns(self) -> list[int]:
        columns = (self._sampled(at) for at in range(len(self.header)))
        filled = ([cell for cell in column if not is_missing(cell)] for column in columns)
        return [at for at, c in enumerate(filled) if 2 * sum(map(bool, map(written, c))) > len(c)]

    def _sampled(self, position: int) -> Iterator[str]:
        return (row[position] for row in self.sample if position < len(row))

    def _seems_coded(self, position: int) -> bool:
        return all(cell in ("0", "1", "-1") for cell in self._sampled(position))

    def _safe_as_floats(self, columns: set[int]) -> set[int]:
        """Those that Polars may parse: it takes 1.234 for a fraction, even among decimal commas."""
        safe = set()
        if self.habit.for_point == ".":
            safe = {at for at in columns if not self.habit.doubts_points or self._has_fraction(at)}
        has_points = (b"." in block for block in _blocks(self.content, self.skip_lines))
        return safe if safe != columns and any(has_points) else columns

    def _has_fraction(self, position: int) -> bool:
        numbers = map(written, self._sampled(position))
        return any(each and each.marks == "." and "." in each.digits for each in numbers)

    def _may_have_summary(self) -> bool:
        """A look for new words at the end of the file spares most tables a second scan."""
        row = max((sum(map(len, row)) + len(row) for row in self.sample[:3]), default=0)
        size = _GLANCE + 4 * MOST_SUMMARY_ROWS * row
        if len(end := _tail(self.content, size + 1)) <= size:
            return True
        text = end[1:].decode(errors="ignore").rstrip(f"\r\n {self.separator}")
        lines = text.translate(_NO_DIGITS).splitlines()
        above, last = (
            set(self.separator.join(part).split(self.separator))
            for part in (lines[: -2 * MOST_SUMMARY_ROWS], lines[-2 * MOST_SUMMARY_ROWS :])
        )
        return not text or any(map(mentions_summary, last - above))

    def _cells(self, wanted: set[int], typed: Types, limit: int | None) -> Cells:
        # Asking for one column too many reveals shifted cells. It also makes Polars follow each
        # line to its end, without which a stray quotation mark silently swallows rows.
        beyond = pl.col(str(len(self.header))).alias("beyond")
        last = [pl.col(str(len(self.header) - 1)).alias("last")] if self.is_spaced else []
        table = self._scan(typed, limit).select(*map(str, wanted), beyond, *last).collect()
        if self.is_spaced and table["last"].has_nulls():
            whole = self._scan({}, limit).drop(str(len(self.header)))
            spaced.check_full(whole.collect(), self.origin)
        if limit is None and not self.is_strict and self._has_rows_of_several_lines(len(table)):
            # Among stray quotation marks, Polars can join lines that a spreadsheet keeps apart.
            return self.requoted()._cells(wanted, typed, limit)
        extra, overfull = table["beyond"], None
        if extra.null_count() < len(extra):
            overfull = first_true(extra.cast(pl.String).str.strip_chars() != "")
        return Cells(
            typed={each: table[str(each)] for each in typed},
            text={each: table[str(each)] for each in wanted.difference(typed)},
            whole_rows=lambda: self._scan({}, limit),
            may_have_summary=self._may_have_summary(),
            overfull=overfull,
            is_cut_short=self.is_cut_short,
        )

    def _has_rows_of_several_lines(self, rows: int) -> bool:
        if not any(b'"' in block for block in _blocks(self.content)):
            return False
        lines, block = 0, b""
        for block in _blocks(self.content):
            lines += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
        return rows < lines + (not block.endswith(b"\n")) - self.skip_lines

    def _scan(self, typed: Types, limit: int | None) -> pl.LazyFrame:
        schema = {str(each): typed.get(each, pl.String) for each in range(len(self.header))}
        # The extra column should be empty, and empty booleans take no room where empty text does.
        schema[str(len(self.header))] = pl.Boolean if typed else pl.String
        # R's NA would send numbers the slow way, as text; but looking for it slows every file.
        has_na = bool(typed) and any("NA" in row for row in self.sample)
        return pl.scan_csv(
            self.content,
            has_header=False,
            separator=self.separator,
            skip_lines=self.skip_lines,
            schema=schema,
            null_values={str(each): "NA" for each in typed} if has_na else None,
            decimal_comma=bool(typed) and self.habit.for_point == ",",
            missing_columns="insert",
            extra_columns="ignore",
            truncate_ragged_lines=True,
            n_rows=limit,
            glob=False,
        )


def open_delimited(
    content: Content, head: str, origin: Origin, names: Sequence[str], options: Options
) -> Delimited:
    """Find the separator and the header in `head`, the start of the UTF-8 `content`."""
    sample, header = _likeliest(head, origin.name, names, options)
    if gap := _gap(head, sample, header, names, options):
        content = spaced.with_tabs(decoding.in_memory(content), gap, not options.no_header)
        head = decoding.head(content, origin.name)
        sample, header = _likeliest(head, origin.name, names, options, "\t")
        if not names and options.finds_header:
            header = find_header(spaced.with_whole_titles(sample.rows), (), options) or header
        header = spaced.with_row_names(header, sample.rows[header.at + 1 :])
    body, ends = sample.rows[header.at + 1 :], [0, *sample.lines][header.at + 1 :]
    cells = islice(chain.from_iterable(body), _SAMPLE_CELLS)
    table = Delimited(
        origin=header.noted_in(origin),
        header=header.cells,
        content=content,
        separator=sample.separator,
        skip_lines=ends[0],
        habit=habit_of(cells, sample.separator),
        is_cut_short=_is_cut_short(content, sample.separator, len(header.cells), body),
        above=header.above,
        sample=body,
        is_spaced=gap is not None,
    )
    for start, end in pairwise(ends):
        if end > start + 1:
            table.check_quotes(list(islice(_lines(head), start, end)), start + 1)
    is_loose = _is_loose(head[:_GLANCE], sample.separator) or _ends_in_quotes(content)
    return table.requoted() if is_loose else table


def _likeliest(
    head: str, name: str, names: Sequence[str], options: Options, separators: str = ""
) -> tuple[_Sample, Header]:
    """The separator that finds most of the names, and then the most regular rows."""
    if not separators and len(names) < 2 and _is_list(head, options):
        separators = ";"
    separators = separators or "".join(each for each in _SEPARATORS if each in head) or ","
    samples = [_sample(head, each, name, options.rows_for_header) for each in separators]
    if not (samples := [each for each in samples if each.rows]):
        raise unreadable(name, Message("its first line is not a row of a table"))
    headers = ((each, find_header(each.rows, names, options)) for each in samples)
    if not (found := [(each, header) for each, header in headers if header is not None]):
        raise InputError(
            "{source} ends before row {row}. Check {@header_row}.",
            source=called(name),
            row=options.header_row,
        )
    # Without a header, every separator gives a column "1".
    return max(
        found, key=lambda each: (0 if options.no_header else each[1].held, each[0].regularity)
    )


def _is_list(head: str, options: Options) -> bool:
    """Whether each line is one number, so that its comma is no separator."""
    first, *others = [*filter(str.strip, islice(_lines(head), options.rows_for_header))] or [""]
    is_open = options.decimal != "," and ("," in first or options.no_header)
    return "," in head and not is_open and all(written(n) or is_missing(n) for n in others)


def _gap(
    head: str, sample: _Sample, header: Header, names: Sequence[str], options: Options
) -> bytes | None:
    """The kind of gap between the columns, if spaces part them and no separator does."""
    wanted = 0 if options.no_header else len(names)
    if wanted and header.held == wanted:
        return None
    lines = [*islice(_lines(head), options.rows_for_header)]
    is_unsplit, tried = spaced.lacks_separators(lines), {}
    if not is_unsplit and not (wanted and sample.separator == "\t"):
        return None
    for gap in spaced.GAPS:
        text = spaced.with_tabs("".join(lines).encode(), gap, not options.no_header).decode()
        own = _sample(text, "\t", "", len(lines))
        if (found := find_header(own.rows, names, options)) is None or not own.regularity:
            continue
        held = found.held if wanted else 0
        is_regular = 2 * own.regularity > sum(bool(row) and row[0][:1] != "#" for row in own.rows)
        if held == wanted > 0 or (
            is_unsplit and is_regular and (not wanted or held >= header.held)
        ):
            tried[gap] = held, own.regularity
    return max(tried, key=tried.__getitem__, default=None)


def _lines(text: str) -> Iterator[str]:
    return (line[0] for line in re.finditer(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text))


def _sample(head: str, separator: str, name: str, rows: int) -> _Sample:
    reader = csv.reader(_lines(head), delimiter=separator, skipinitialspace=True)
    sample = _Sample(separator, [], [])
    # The wrong separator can make a cell longer than the csv module allows.
    with suppress(csv.Error):
        for row in islice(reader, rows):
            check_columns(len(row), name)
            sample.rows.append(row)
            sample.lines.append(reader.line_num)
    return sample


def _is_loose(text: str, separator: str) -> bool:
    """Whether a line ends in a bare CR, or a space precedes a quoted cell: Polars takes neither."""
    outside_quotes = re.sub(f'(?<![^{separator}\n])"(?:[^"]|"")*+"?', "", text)
    return re.search(f'[{separator}] +"|\r[^\n]', outside_quotes) is not None


def _ends_in_quotes(content: Content) -> bool:
    """Polars notices a quotation that never closes only if the last line has an end."""
    marks = (block.count(b'"') for block in _blocks(content) if b'"' in block)
    return _tail(content, 1) != b"\n" and sum(marks) % 2 == 1


def _blocks(content: Content, skip_lines: int = 0) -> Iterator[bytes]:
    with decoding.stream(content) as file:
        for _ in range(skip_lines):
            file.readline()
        yield from iter(lambda: file.read(_GLANCE), b"")


def _tail(content: Content, size: int) -> bytes:
    with decoding.stream(content) as file:
        file.seek(max(0, file.seek(0, io.SEEK_END) - size))
        return file.read()


def _is_cut_short(content: Content, separator: str, width: int, body: list[list[str]]) -> bool:
    """Whether the last line has no end and too few cells, in a file whose rows have them all."""
    _, has_start, last = _tail(content, _GLANCE).replace(b"\r", b"\n").rpartition(b"\n")
    # An odd quotation mark ends a cell that began on an earlier line.
    if not has_start or not last.strip() or last.count(b'"') % 2:
        return False
    is_short = last.count(separator.encode()) + 1 < width
    return is_short and all(len(row) >= width for row in body[:-1] if len(row) > 1)
