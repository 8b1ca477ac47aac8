"""A column of a table, whose cells can be read as numbers, measurements or dates."""

from array import array
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain, count
from typing import Any

from amplia.files import cells as texts
from amplia.files.cells import is_missing, name_key
from amplia.files.sheet import CellBatch, Sheet
from amplia.logic.concurrency import cached
from amplia.logic.errors import InputError
from amplia.logic.language.comparisons import Day

_NO_NUMBER = ("-", "–", "—", ".", "none", "unknown", "missing")


class Origin:
    """Where the cells of a table stand, and what they have shown of how they are written.

    Columns refer to this and not to their table, so that a chunk is freed as soon as it is dropped.
    """

    def __init__(self, source: str, headings: list[str], sheet: Sheet | None) -> None:
        self.source, self.headings, self.sheet = source, headings, sheet
        self.separator = sheet.separator if sheet else ","
        self.lines = array("i")
        self.batches: list[CellBatch] = []
        self.values: list[list[str]] = [[] for _ in headings]
        self.known: dict[tuple[str, int], set[Any]] = defaultdict(set)
        """By column, its decimal marks and its order of day and month. Chunks share this."""

    def error(self, message: str, row: int | None, column: int) -> InputError:
        """As `Table.error`."""
        if self.sheet and row is None:
            return self.sheet.error(message, self.sheet.header.line, column)
        if row is None:
            return InputError(f"{self.source}: {message}")
        line = self.lines[row]
        if self.sheet:
            found = bisect_right(self.batches, line, key=lambda batch: batch.first_line)
            return self.sheet.error(message, line, column, self.batches[found - 1])
        cell = f"row {line}, column {self.headings[column]!r:.60}"
        return InputError(f"{self.source}, {cell}: {message}")

    @cached
    def decimal_marks(self) -> set[str]:
        """The decimal marks that the cells of all columns show."""
        marks = self.known["decimal mark", -1]
        marks |= texts.decimal_marks(cell for values in self.values for cell in values[:1000])
        return marks


class Column:
    """The cells of a column. Each distinct one is kept, and read, once."""

    def __init__(self, origin: Origin, index: int) -> None:
        self._origin, self.index, self.heading = origin, index, origin.headings[index]
        self.values = origin.values[index]
        """The distinct cells as the table spells them, trimmed, in order of appearance."""
        self.codes = array("i")
        """For each row, the index of its cell in `values`."""
        self.objects: dict[str, object] = {}
        """For a table that came from Python, the object behind each of the values."""
        self.unit = ""
        """In a `measured` column, the unit that was taken off the cells."""

    def __getitem__(self, row: int) -> str:
        return self.values[self.codes[row]]

    def __iter__(self) -> Iterator[str]:
        return map(self.values.__getitem__, self.codes)

    def __len__(self) -> int:
        return len(self.codes)

    def error(self, message: str, code: int) -> InputError:
        """An error that points at the first cell that holds `values[code]`."""
        return self._origin.error(message, self.codes.index(code), self.index)

    @property
    def name(self) -> str:
        """Its heading as a name that a base can hold."""
        return texts.as_name(self.heading)

    def spelling(self, code: int) -> tuple[str, str] | None:
        """A value as such a name, and a key that all its spellings share; None if it is missing."""
        name = texts.as_name(self.values[code])
        return None if is_missing(name) else (name, name_key(name))

    def fraction(self, code: int) -> Fraction | None:
        """The number of one of the values; None if it is missing or no number."""
        pair = texts.ratio(self.values[code], self._decimal_mark)
        return pair and Fraction(*pair)

    @cached
    def fractions(self) -> list[Fraction | None]:
        """The `fraction` of each of the values."""
        return list(map(self.fraction, range(len(self.values))))

    @cached
    def floats(self) -> list[float | None]:
        """As `fractions`, and faster."""
        mark = self._decimal_mark
        return [texts.as_float(cell, mark) for cell in self.values]

    def strays(self, read: Sequence[object]) -> list[int]:
        """The codes of the values that were `read` as None, and do not say that one is missing."""
        return [
            code
            for code, (cell, found) in enumerate(zip(self.values, read, strict=True))
            if found is None and not (is_missing(cell) or cell.lower() in _NO_NUMBER)
        ]

    def require_numbers(self) -> None:
        """Refuse the first cell that is neither a number nor missing."""
        self._require(self.floats, f"a number in {self.unit}" if self.unit else "a number")

    def require_days(self) -> None:
        """Refuse the first cell that is neither a date nor missing."""
        self._require(self.days, "a date such as 2021-01-31")

    def _require(self, read: Sequence[object], kind: str) -> None:
        for code in self.strays(read):
            message = f"{self.values[code]!r:.60} is not {kind}; correct it or leave it empty"
            raise self.error(message, code)

    @property
    def measured(self) -> "Column":
        """The column without the `unit` that most cells have, as `36.7 mm` has; or itself."""
        return self._bare or self

    @cached
    def _bare(self) -> "Column | None":
        found = {code: texts.measure(self.values[code]) for code in self.strays(self.floats)}
        measures = {code: pair for code, pair in found.items() if pair}
        keys = Counter(texts.unit_key(unit) for _, unit in measures.values())
        most, plain = max(keys.values(), default=0), len(self.values) - self.floats.count(None)
        if 5 * most <= 4 * len(found) or most <= plain:
            return None
        ((key, _),) = keys.most_common(1)
        bare = Column(self._origin, self.index)
        bare.values, bare.codes = list(self.values), self.codes
        for code, (number, unit) in measures.items():
            if texts.unit_key(unit) == key:
                bare.values[code], bare.unit = number, max(bare.unit, unit, key=len)
        return bare

    @cached
    def days(self) -> list[Day | None]:
        """For each of the values, its date. Other cells tell whether 01/02/2024 is in January."""
        pairs = list(map(texts.days, self.values))
        orders = self._origin.known["month first", self.index]
        orders.update(
            first is None for first, second in pairs if (first is None) != (second is None)
        )
        if len(orders) != 1:
            for code, (first, second) in enumerate(pairs):
                if first and second and first != second:
                    raise self.error(
                        f"{self.values[code]!r:.60} may be {Day(first)!s} or {Day(second)!s}, and "
                        "the other cells do not tell; write the dates as year-month-day",
                        code,
                    )
        found = (pair[orders == {True}] or pair[1] for pair in pairs)
        return [None if ordinal is None else Day(ordinal) for ordinal in found]

    @cached
    def _decimal_mark(self) -> str:
        """It matters only to cells like 1,234. The column's other cells tell, or the table's."""
        commas = [(code, cell) for code, cell in enumerate(self.values) if "," in cell]
        # Where commas part the cells and no cell has one, a point is a decimal point.
        others = enumerate(self.values) if commas or self._origin.separator != "," else ()
        doubtful = (
            code
            for code, cell in chain(commas, others)
            if texts.as_float(cell, ".") != texts.as_float(cell, ",")
        )
        if (code := next(doubtful, None)) is None:
            return "."
        marks = self._origin.known["decimal mark", self.index]
        marks |= texts.decimal_marks(self.values)
        marks = marks or self._origin.decimal_marks
        cell = self.values[code]
        if len(marks) == 1:
            return str(min(marks))
        if "," not in cell and self._origin.separator != ";":
            return "."
        raise self.error(
            f"{cell!r:.60} may have a decimal mark or a thousands separator; "
            "write the number without the separator, or with one more decimal",
            code,
        )

    def fill(self, cells: Iterable[str]) -> None:
        """Hold these cells."""
        index: dict[str, int] = defaultdict(count().__next__)
        self.codes = array("i", map(index.__getitem__, cells))
        self.values[:] = index
