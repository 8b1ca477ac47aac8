"""Tables as spreadsheets hold and save them: the header, the rows below it, and places of cells."""

import csv
import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any, NamedTuple

from amplia.files.cells import looks_numeric, name_key, word_key
from amplia.logic import limits
from amplia.logic.deadline import check_time
from amplia.logic.errors import InputError, Place

Progress = Callable[[int], None]
"""Is told by how many percent the work has advanced."""

SAMPLE_ROWS, _SAMPLE_CHARACTERS = 1_000, 2**20
"""How much of a table decides its separator and its header."""
BATCH_ROWS = 500
_SEPARATORS = ",;\t|"
# Some programs leave off a row's last cells where they are empty.
_MOST_OMITTED = 20


class SheetRow(NamedTuple):
    """The trimmed cells of a row, and the line on which it starts."""

    cells: list[str]
    line: int


class CellBatch(NamedTuple):
    """Some rows, as the untrimmed cells of each column, and the line on which each row starts."""

    columns: list[tuple[str, ...]]
    lines: Sequence[int]
    text: str = ""
    """In a CSV file, the text of the rows, which starts on `first_line`."""
    first_line: int = 0


class Sheet(ABC):
    """Rows above the header are titles. Below it, blank lines and repeats of it are left out.

    The header is the first row that spans the table. A row with one of the `expected` names is
    preferred.
    """

    separator = ","

    def __init__(self, source: str, sample: list[SheetRow], expected: Sequence[str]) -> None:
        self.source = source
        if not sample:
            raise self.error("the file is empty", 1)
        names = set(map(word_key, expected))
        rows = [SheetRow(_filled(row.cells), row.line) for row in sample]
        self.header = _header(rows, names) if any(_regularity(sample)) else rows[0]
        self.notes = [
            f"line {row.line} was left out as a title"
            for row in rows
            if row.line < self.header.line and len(row.cells) >= len(self.header.cells)
        ]
        if len(self.header.cells) > limits.TABLE_COLUMNS:
            message = f"the header is past the limit of {limits.TABLE_COLUMNS:,} columns"
            raise self.error(message, self.header.line)
        if not _names_one(self.header, names) and _is_data(self.header, rows):
            message = "this looks like data; add a first row that names the columns"
            raise self.error(message, self.header.line)

    @abstractmethod
    def error(
        self, message: str, line: int, column: int = 0, batch: CellBatch | None = None
    ) -> InputError:
        """An error at a cell of the row that starts on this line, of a batch or else at the top."""

    @abstractmethod
    def batches(self) -> Iterator[CellBatch]:
        """The rows below the header. They can be read once."""

    def _batch(
        self, rows: list[list[str]], lines: Sequence[int], text: str = "", first_line: int = 0
    ) -> CellBatch:
        """Most batches have only whole rows of data, and are never gone through row by row."""
        check_time()
        keys, batch = list(map(name_key, self.header.cells)), CellBatch([], lines, text, first_line)
        if set(map(len, rows)) == {len(keys)}:
            columns = list(zip(*rows, strict=True))
            named = keys.index(max(keys, key=len))
            if keys[named] not in name_key.__wrapped__(" ".join(set(columns[named]))):
                return batch._replace(columns=columns)
        kept = [
            (cells, line)
            for cells, line in zip(rows, lines, strict=True)
            if cells and self._is_row(cells, keys, line, batch)
        ]
        columns = list(zip(*(cells for cells, _ in kept), strict=True)) or [()] * len(keys)
        return batch._replace(columns=columns, lines=[line for _, line in kept])

    def _is_row(self, cells: list[str], keys: list[str], line: int, batch: CellBatch) -> bool:
        """Whether it is no repeat of the header. It is made as wide as the header."""
        width = len(keys)
        if "".join(cells[width:]).strip():
            raise self.error(self._too_wide(), line, width, batch)
        if 1 < len(cells) < width - _MOST_OMITTED and "".join(cells).strip():
            message = f"this row has {len(cells)} cells and the header {width}"
            raise self.error(message, line, 0, batch)
        cells[width:] = [""] * (width - len(cells))
        return name_key(cells[0]) != keys[0] or list(map(name_key, cells)) != keys

    def _too_wide(self) -> str:
        return f"this row has more cells than the header's {len(self.header.cells)}"


class CsvSheet(Sheet):
    """CSV text, which comes as `blocks` of lines. Only the lines of one batch are held."""

    def __init__(self, source: str, blocks: Iterator[list[str]], expected: Sequence[str]) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), limits.CELL_LENGTH))
        self._blocks, self._held = blocks, list[str]()
        length = 0
        for block in blocks:
            self._held += block
            length += sum(map(len, block))
            if len(self._held) > 2 * SAMPLE_ROWS or length > _SAMPLE_CHARACTERS:
                break
        self._top = CellBatch([], [], "".join(self._held), 1)
        samples = {separator: _sample(self._held, separator) for separator in _SEPARATORS}
        self.separator = max(samples, key=lambda separator: _regularity(samples[separator]))
        super().__init__(source, samples[self.separator], expected)

    def error(
        self, message: str, line: int, column: int = 0, batch: CellBatch | None = None
    ) -> InputError:
        *_, text, first_line = batch or self._top
        offset = 0
        for _ in range(line - first_line):
            offset = text.index("\n", offset) + 1
        separator = re.escape(self.separator)
        cell = re.compile(rf'(?: *"[^"]*(?:""[^"]*)*")?[^{separator}\n]*{separator}?')
        for _ in range(column):
            if passed := cell.match(text, offset):
                offset = passed.end()
        at = Place.at(self.source, text, offset)
        return InputError(
            message, Place(at.source, at.line + first_line - 1, at.column, at.line_text)
        )

    def batches(self) -> Iterator[CellBatch]:
        held, line = self._held, self.header.line
        del held[: line - 1]

        def holding(block: list[str]) -> list[str]:
            held.extend(block)
            return block

        lines = chain(list(held), chain.from_iterable(map(holding, self._blocks)))
        reader = _reader(lines, self.separator, strict=True)
        while True:
            try:
                rows = list(islice(reader, BATCH_ROWS))
            except csv.Error:
                self._with_lines(held, line)  # This raises at the row that is at fault.
                raise
            if not rows:
                return
            count = self.header.line + reader.line_num - line
            own, starts = held[:count], list(range(line, line + count))
            del held[:count]
            if count > len(rows) or min(map(len, rows)) == 1:
                rows, starts = self._with_lines(own, line)
            yield self._batch(rows, starts, "".join(own), line)
            line += count

    def _with_lines(self, lines: list[str], first: int) -> tuple[list[list[str]], list[int]]:
        """The rows of these lines, but for blank lines, and the line on which each starts."""
        reader, rows, starts, done = _reader(lines, self.separator, strict=True), [], [], 0
        try:
            for cells in reader:
                if len(cells) > 1 or lines[done].strip():
                    rows.append(cells)
                    starts.append(first + done)
                done = reader.line_num
        except csv.Error as error:
            cause = f"check the quotation marks in this row: {error}"
            if "field limit" in cause:
                cause = f"a cell is longer than the limit of {limits.CELL_LENGTH:,} characters"
                cause += ", or a quotation mark is not closed" if reader.line_num > done + 1 else ""
            batch = CellBatch([], [], lines[done], first + done)
            raise self.error(cause, first + done, 0, batch) from None
        return rows, starts

    def _too_wide(self) -> str:
        return (
            f"{super()._too_wide()}; a decimal comma, or a name with {self.separator!r} in it, "
            "needs quotation marks"
        )


def _reader(lines: Iterable[str], separator: str, strict: bool = False) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _sample(lines: list[str], separator: str) -> list[SheetRow]:
    reader, rows, line = _reader(lines, separator), list[SheetRow](), 1
    with suppress(csv.Error):
        for cells in reader:
            if "".join(cells).strip():
                rows.append(SheetRow([cell.strip() for cell in cells], line))
            line = reader.line_num + 1
            if len(rows) == SAMPLE_ROWS:
                break
    return rows


def _filled(cells: list[str]) -> list[str]:
    return cells[: max(index for index, cell in enumerate(cells) if cell) + 1]


def _regularity(rows: list[SheetRow]) -> tuple[int, int]:
    """How many rows the separator splits alike, and into how many cells."""
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    split = widths.total()
    if 2 * split < len(rows):
        return 0, 0
    return max(((count + split, width) for width, count in widths.items()), default=(0, 0))


def _header(rows: list[SheetRow], expected: set[str]) -> SheetRow:
    width = sorted(len(row.cells) for row in rows)[len(rows) * 9 // 10]
    for index, row in enumerate(rows):
        # The first heading is blank where pandas or R wrote the rows' names.
        filled = 1 + sum(map(bool, row.cells[1:]))
        if len(row.cells) < width or 2 * filled <= width:
            continue
        below = rows[index + 1 : index + 2]
        if _names_one(row, expected):
            return row
        if below and _names_one(below[0], expected) and not _is_data(below[0], rows):
            return below[0]
        above = rows[index - 1]
        if index and len(above.cells) > 1 and (_names_one(above, expected) or _has_data(row, rows)):
            return above  # It is shorter than the rows, which is reported at the first of them.
        following = [_has_data(other, rows) for other in rows[index + 1 : index + 3]]
        if _names_groups(row) and following == [False, True]:
            return below[0]
        return row
    return rows[0]


def _names_one(row: SheetRow, expected: set[str]) -> bool:
    return not expected.isdisjoint(map(word_key, row.cells))


def _names_groups(row: SheetRow) -> bool:
    return not all(row.cells[1:]) or len(set(row.cells)) < len(row.cells)


def _data_cells(row: SheetRow, rows: list[SheetRow]) -> Iterator[bool]:
    """For each filled cell, whether it is a number or comes again further down its column."""
    below = [other.cells for other in rows if other.line > row.line and other.cells != row.cells]
    for index, cell in enumerate(row.cells):
        if cell:
            yield looks_numeric(cell) or any(cells[index : index + 1] == [cell] for cells in below)


def _has_data(row: SheetRow, rows: list[SheetRow]) -> bool:
    return any(_data_cells(row, rows))


def _is_data(row: SheetRow, rows: list[SheetRow]) -> bool:
    numbered = [cell for cell in row.cells if cell] == list(map(str, range(len(row.cells))))
    return not numbered and all(_data_cells(row, rows))
