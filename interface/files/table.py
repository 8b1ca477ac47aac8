"""The one reader of tables: CSV, workbooks, Parquet, DataFrames, and dicts or lists of cells."""

import io
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from itertools import compress, count
from types import NoneType
from typing import Any, NamedTuple

from amplia.files.cells import cell_text, is_missing, looks_numeric, name_key, word_key
from amplia.files.column import Column, Origin
from amplia.files.frames import Frame, NamedColumns, PolarsFrame, named_columns, parquet_columns
from amplia.files.output import PathLike
from amplia.files.sheet import CsvSheet, Progress, Sheet
from amplia.files.text import check_size, line_blocks, opened, source_name
from amplia.logic import limits
from amplia.logic.errors import InputError

_TOTALS = ("total", "totals", "sum", "grand total")
_WORKBOOK_MARKS, _PARQUET_MARK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"), b"PAR1\x15"
_CHUNK_CELLS = 2**19
# So many of the last rows stay in one chunk, where totals and footnotes are looked for.
_LONGEST_FOOTER = 100


class Table:
    """Columns under their headings. Rows count from 0, without the header and blank lines."""

    def __init__(self, source: str, headings: Sequence[str], sheet: Sheet | None = None) -> None:
        self.source = source
        self.headings = list(headings)
        """As the table spells them. One may be empty, or repeat another."""
        self.origin = Origin(source, self.headings, sheet)
        self.columns = [Column(self.origin, index) for index in range(len(headings))]
        self.lines = self.origin.lines
        """For each row, its line in the file; in a table from Python, its place counted from 1."""
        self.start = 0
        """In a chunk, how many rows the chunks before it had."""
        self.notes: list[str] = []
        """Which rows were left out, such as totals. Results should carry these."""

    def __len__(self) -> int:
        return len(self.lines)

    def row(self, row: int) -> list[str]:
        """The cells of a row."""
        return [column[row] for column in self.columns]

    def find(self, name: str) -> Column | None:
        """The column of this name, whatever its letter case and spacing. Two are an error."""
        keys: list[Callable[[str], str]] = [name_key, word_key]
        for key in keys:
            found = [c for c in self.columns if c.heading and key(c.heading) == key(name)]
            if len(found) > 1:
                raise self.error(f"two columns are named {name!r:.60}", None, found[1].index)
            if found:
                return found[0]
        return None

    def column(self, name: str) -> Column:
        """As `find`, but a column that is absent is an error."""
        if (found := self.find(name)) is not None:
            return found
        close = get_close_matches(name, self.headings, 1)
        known = ", ".join(filter(None, self.headings))
        hint = f"did you mean {close[0]!r:.60}?" if close else f"the columns are {known:.200}"
        raise self.error(f"no column is named {name!r:.60}; {hint}")

    def error(self, message: str, row: int | None = None, column: int = 0) -> InputError:
        """An error that points at a cell, or without a row at the header."""
        return self.origin.error(message, row, column)

    def require_rows(self) -> None:
        """Refuse a table that has only a header."""
        if not self.lines:
            raise self.error("there are no rows below this header")

    def filled(self) -> "Table":
        """The table without the rows whose cells are all empty, which are no observations."""
        empty = set(range(len(self))) if all("" in c.values for c in self.columns) else set()
        for column in self.columns:
            empty = {row for row in empty if not column[row]}
        return self._without(empty) if empty else self

    def _without(self, rows: set[int]) -> "Table":
        table = Table(self.source, self.headings, self.origin.sheet)
        table.origin.batches, table.origin.known = self.origin.batches, self.origin.known
        table.start, table.notes = self.start, list(self.notes)
        kept = [row not in rows for row in range(len(self))]
        table.lines.extend(compress(self.lines, kept))
        for old, new in zip(self.columns, table.columns, strict=True):
            new.fill(compress(old, kept))
            new.objects = old.objects
        return table


class TableFile(NamedTuple):
    """A file, with the sheet of a workbook or the encoding of a text."""

    path: PathLike
    sheet: str | None = None
    encoding: str | None = None


TableSource = PathLike | TableFile | Frame | PolarsFrame | Iterable[Mapping[str, Any]] | Table


def with_options(data: TableSource, sheet: str | None, encoding: str | None) -> TableSource:
    """The table that is meant by a path and these options. Other tables take none."""
    if sheet is None and encoding is None:
        return data
    if not isinstance(data, str | os.PathLike):
        raise InputError("sheet and encoding are for a table that is given as a path")
    return TableFile(data, sheet, encoding)


def read_table(
    data: TableSource, expected: Sequence[str] = (), progress: Progress | None = None
) -> Table:
    """Read a path, `-`, a DataFrame, a dict of columns or a list of dicts.

    `expected` has names that the header may hold, which help to tell it from a title.
    `progress` is told by how many percent the reading of a file has advanced.
    """
    (table,) = _tables(data, expected, progress, None)
    return table


def read_chunks(
    data: TableSource,
    expected: Sequence[str] = (),
    progress: Progress | None = None,
    cells: int = _CHUNK_CELLS,
) -> Iterator[Table]:
    """As `read_table`, but a file of any length comes as tables of about so many `cells` each.

    There is at least one. Each has its own `values`, `codes` and `notes`. Of a CSV file only the
    current chunk is in memory.
    """
    return _tables(data, expected, progress, cells)


def parse_table(text: str, source: str, expected: Sequence[str] = ()) -> Table:
    """Read CSV text, which messages call `source`."""
    lines = io.StringIO(text.removeprefix("\ufeff"), newline=None).readlines()
    (table,) = _chunks(CsvSheet(source, ([line] for line in lines), expected), None)
    return table


def _tables(
    data: TableSource, expected: Sequence[str], progress: Progress | None, cells: int | None
) -> Iterator[Table]:
    if isinstance(data, str | os.PathLike):
        data = TableFile(data)
    if not isinstance(data, TableFile):
        yield data if isinstance(data, Table) else _of_columns("the table", named_columns(data))
        return
    name = source_name(data.path)
    with opened(data.path) as stream:
        start = stream.peek(len(_PARQUET_MARK))
        is_workbook = start.startswith(_WORKBOOK_MARKS)
        if data.sheet is not None and not is_workbook:
            raise InputError(f"{name}: only a workbook has sheets, and this is not one")
        if not (is_workbook or start.startswith(_PARQUET_MARK)):
            blocks = line_blocks(stream, name, data.encoding)
            watched = _watched(blocks, name, os.fstat(stream.fileno()).st_size, progress, cells)
            yield from _chunks(CsvSheet(name, watched, expected), cells)
            return
        content = stream.read(limits.TABLE_BYTES + 1)
    check_size(name, len(content), limits.TABLE_BYTES)
    if is_workbook:
        from amplia.files.workbook import WorkbookSheet

        yield from _chunks(WorkbookSheet(name, content, data.sheet, expected), cells)
    else:
        yield _of_columns(name, parquet_columns(name, content))


def _watched(
    blocks: Iterator[list[str]], name: str, size: int, progress: Progress | None, cells: int | None
) -> Iterator[list[str]]:
    """The blocks of a file, which is held to its limit unless it is read in chunks."""
    length = percent = 0
    for block in blocks:
        length += sum(map(len, block))
        if cells is None:
            check_size(name, max(size, length), limits.TABLE_BYTES)
        if progress and size:
            before, percent = percent, min(100, 100 * length // size)
            progress(percent - before)
        yield block
    if progress:
        progress(100 - percent)


def _chunks(sheet: Sheet, cells: int | None) -> Iterator[Table]:
    table = Table(sheet.source, sheet.header.cells, sheet)
    table.notes += sheet.notes
    indices: list[dict[str, int]] = [defaultdict(count().__next__) for _ in table.columns]

    def finished(is_last: bool) -> Table:
        for column, index in zip(table.columns, indices, strict=True):
            column.values[:] = index
        if is_last:
            _leave_out_footer(table)
        if not table.start and len(table) > 2 and _has_units(table):
            table.notes.append(f"line {table.lines[0]} was left out as a row of units")
            return table._without({0})
        return table

    for batch in sheet.batches():
        is_full = cells is not None and len(table) * len(table.columns) >= cells
        if is_full and len(batch.lines) > _LONGEST_FOOTER and any(c[-1] for c in batch.columns):
            yield (done := finished(is_last=False))
            table = Table(sheet.source, sheet.header.cells, sheet)
            table.start, table.origin.known = done.start + len(done), done.origin.known
            indices = [defaultdict(count().__next__) for _ in table.columns]
        table.lines.extend(batch.lines)
        table.origin.batches.append(batch._replace(columns=[], lines=[]))
        for column, index, part in zip(table.columns, indices, batch.columns, strict=True):
            column.codes.fromlist(list(map(index.__getitem__, map(str.strip, part))))
    yield finished(is_last=True)


def _leave_out_footer(table: Table) -> None:
    """Empty rows, totals and footnotes below the data. Empty rows above them keep their place."""
    size = len(table)
    while len(table):
        if any(column[-1] for column in table.columns):
            if len(table) == 1 or not (kind := _footer(table)):
                break
            table.notes.append(f"line {table.lines[-1]} was left out as {kind}")
        table.lines.pop()
        for column in table.columns:
            column.codes.pop()
    for column in table.columns if len(table) < size else ():
        del column.values[max(column.codes, default=-1) + 1 :]


def _footer(table: Table) -> str | None:
    filled = [column for column in table.columns if column[-1]]
    first, cell = filled[0], filled[0][-1]
    if first.codes.count(first.codes[-1]) > 1 or looks_numeric(cell):
        return None
    if name_key(cell).rstrip(":") in _TOTALS and all(looks_numeric(c[-1]) for c in filled[1:]):
        return "a row of totals"
    is_remark = cell.startswith(("#", "*", "```")) or ": " in cell or cell.count(" ") > 2
    alone = filled == table.columns[:1] and len(table.columns) > 1
    return "a footnote" if is_remark and alone else None


def _has_units(table: Table) -> bool:
    filled = [column for column in table.columns if not is_missing(column[0])]
    if not filled or any(looks_numeric(c[0]) or c.codes.count(0) > 1 for c in filled):
        return False
    measured = [c for c in table.columns if looks_numeric(c[1]) and looks_numeric(c[2])]
    bracketed = [column for column in filled if column[0].startswith(("(", "["))]
    return bool(measured) and {*filled} <= {*measured, *bracketed} and len(filled) > 1


def _of_columns(source: str, named: NamedColumns) -> Table:
    table = Table(source, [cell_text(name) for name, _ in named])
    if len({len(objects) for _, objects in named}) != 1:
        raise table.error("its columns differ in length" if named else "it has no columns")
    if len(named) > limits.TABLE_COLUMNS:
        raise table.error(f"it is past the limit of {limits.TABLE_COLUMNS:,} columns")
    for column, (_, objects) in zip(table.columns, named, strict=True):
        kinds = set(map(type, objects)) - {NoneType}
        # Equal objects of these kinds have one text, which True and 1 do not.
        if kinds <= {str, int, float} or kinds == {bool}:
            spelt = {each: cell_text(each) for each in dict.fromkeys(objects)}
            column.fill(map(spelt.__getitem__, objects))
            column.objects = {text: each for each, text in spelt.items()}
        else:
            column.fill(cells := list(map(cell_text, objects)))
            column.objects = dict(zip(cells, objects, strict=True))
    table.lines.extend(range(1, len(table.columns[0]) + 1))
    return table
