"""A sheet of an Excel or OpenDocument workbook, read with python-calamine."""

import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from io import BytesIO
from itertools import count, islice
from zipfile import BadZipFile, ZipFile

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from amplia.files.cells import cell_text, name_key, word_key
from amplia.files.sheet import BATCH_ROWS, SAMPLE_ROWS, CellBatch, Sheet, SheetRow
from amplia.logic import limits
from amplia.logic.errors import InputError

_TOP_ROWS = 20
_Range = tuple[tuple[int, int], tuple[int, int]]


class WorkbookSheet(Sheet):
    """The sheet of this name. Without one, the only sheet that can be meant."""

    def __init__(self, source: str, data: bytes, name: str | None, expected: Sequence[str]) -> None:
        _refuse_huge(source, data)
        with _refusing(source), CalamineWorkbook.from_filelike(BytesIO(data)) as book:
            names = _named(source, book, name) if name is not None else _visible(book)
            loaded = {each: _loaded(book, each) for each in names}
        sheets = {each: sheet for each, (sheet, _) in loaded.items() if sheet.height}
        if not sheets:
            raise InputError(f"{source}: the {'workbook' if name is None else 'sheet'} is empty")
        wanted = set(map(word_key, expected))
        fitting = [
            each
            for each, sheet in sheets.items()
            if any(
                word_key(str(c)) in wanted for row in sheet.to_python(nrows=_TOP_ROWS) for c in row
            )
        ]
        chosen, *others = fitting or sheets
        if others:
            choices = (f"add --sheet {shlex.quote(each)}" for each in (chosen, *others[:20]))
            raise InputError("\n".join([f"{source}: say which sheet has the table:", *choices]))
        self._name = chosen
        top, self._left = sheets[chosen].start or (0, 0)
        self._rows = sheets[chosen].to_python()
        self._top = top + 1
        for (first, column), (last, _) in loaded[chosen][1]:
            run, index = self._rows[max(first - top, 0) : last - top + 1], column - self._left
            for row in run[1:] if first >= top and 0 <= index < sheets[chosen].width else ():
                row[index] = run[0][index]  # A cell that is merged downwards speaks for each row.
        filled = (row for row in self._from(self._top) if any(row.cells))
        super().__init__(source, list(islice(filled, SAMPLE_ROWS)), expected)
        if len(sheets) > 1:
            self.notes.append(f"of the workbook's sheets, {chosen!r:.60} was read")

    def error(
        self, message: str, line: int, column: int = 0, batch: CellBatch | None = None
    ) -> InputError:
        letters, number = "", self._left + column + 1
        while number:
            number, last = divmod(number - 1, 26)
            letters = chr(ord("A") + last) + letters
        return InputError(
            f"{self.source}, sheet {self._name!r:.60}, cell {letters}{line}: {message}"
        )

    def batches(self) -> Iterator[CellBatch]:
        below = self._from(self.header.line + 1)
        while rows := list(islice(below, BATCH_ROWS)):
            yield self._batch([row.cells for row in rows], [row.line for row in rows])

    def _from(self, line: int) -> Iterator[SheetRow]:
        rows = islice(self._rows, line - self._top, None)
        return map(SheetRow, (list(map(_shown, row)) for row in rows), count(line))


def _shown(cell: object) -> str:
    # A spreadsheet keeps 15 digits, and shows 0.1 + 0.2 as 0.3.
    return f"{cell:.15g}" if isinstance(cell, float) else cell_text(cell)


def _loaded(book: CalamineWorkbook, name: str) -> tuple[CalamineSheet, list[_Range]]:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        return book.get_sheet_by_name(name, load_merged_cells=False), []
    return sheet, sheet.merged_cell_ranges


def _visible(book: CalamineWorkbook) -> list[str]:
    return [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    ]


def _named(source: str, book: CalamineWorkbook, name: str) -> list[str]:
    names = book.sheet_names
    if found := [each for each in names if name_key(each) == name_key(str(name))]:
        return found[:1]
    raise InputError(f"{source}: no sheet is named {name!r:.60}; it has {', '.join(names):.200}")


def _refuse_huge(source: str, data: bytes) -> None:
    with suppress(BadZipFile), ZipFile(BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.WORKBOOK_BYTES:
            limit = limits.WORKBOOK_BYTES // 2**20
            raise InputError(f"{source}: unpacked, it is larger than the limit of {limit} MiB")


@contextmanager
def _refusing(source: str) -> Iterator[None]:
    try:
        yield
    except (CalamineError, OSError) as error:
        raise InputError(f"{source}: cannot read it as a workbook: {error}") from None
