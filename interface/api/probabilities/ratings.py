"""Reading the probabilities that an experiment's participants gave."""

from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from amplia.files.cells import is_missing, name_key
from amplia.files.column import Column
from amplia.files.table import TableSource, read_table
from amplia.logic.errors import InputError
from amplia.logic.language.base import Base

ADDED_COLUMNS = ("lower", "upper", "inside", "coherent", "problem")


class Rated(NamedTuple):
    """A row's number for each placeholder and its response, where they can be read."""

    numbers: tuple[Fraction, ...] | None
    response: Fraction | None
    problem: str | None


class Ratings:
    """A table with a column for each placeholder of a base. A bad cell spoils only its row."""

    def __init__(self, base: Base, rows: TableSource, response: str | None, percent: bool) -> None:
        names = [statement.column for statement in base.statements if statement.column is not None]
        if not names:
            raise InputError(
                "no premise takes its number from the table; name a column, as in p => q [$major]"
            )
        self._premises = len(names)
        names += [] if response is None else [response]
        self.table = table = read_table(rows, names).filled()
        self._columns = list(map(table.column, names))
        table.require_rows()
        for index, heading in enumerate(table.headings):
            if name_key(heading) in ADDED_COLUMNS:
                message = f"the result adds a column {heading!r}; rename the table's own"
                raise table.error(message, None, index)
        self.unit = 100 if percent else 1
        """What the table writes for certainty."""
        self.notes = [*table.notes, *self._scale_notes()]
        self._read = [self._probabilities(column) for column in self._columns]
        self.headings = _distinct(table.headings)
        used = sorted({0, *(column.index for column in self._columns)})
        self.telling = [self.headings[index] for index in used]
        """The headings of the first column, and of those that are read."""

    def cells(self, row: int) -> dict[str, object]:
        """The row as it was given."""
        given = (column.objects.get(column[row], column[row]) for column in self.table.columns)
        return dict(zip(self.headings, given, strict=True))

    def rated(self, row: int) -> Rated:
        """The row as probabilities."""
        read = [each[c.codes[row]] for c, each in zip(self._columns, self._read, strict=True)]
        numbers = tuple(each for each in read[: self._premises] if not isinstance(each, str))
        response = next(
            (each for each in read[self._premises :] if not isinstance(each, str)), None
        )
        problem = "; ".join(dict.fromkeys(each for each in read if isinstance(each, str)))
        return Rated(numbers if len(numbers) == self._premises else None, response, problem or None)

    def _probabilities(self, column: Column) -> list[Fraction | str]:
        """For each distinct cell, its probability or what is wrong with it."""
        read: list[Fraction | str] = []
        for cell, number in zip(column.values, column.fractions, strict=True):
            if number is None:
                fault = "is missing" if is_missing(cell) else "is not a number"
                read.append(f"{column.heading} {fault}")
            elif 0 <= (probability := number if _has_sign(cell) else number / self.unit) <= 1:
                read.append(probability)
            else:
                read.append(f"{column.heading} is not between 0 and {self.unit}")
        return read

    def _scale_notes(self) -> list[str]:
        """A column in the other unit would have its few 0s and 1s misread, and the rest marked."""
        notes = []
        for column in dict.fromkeys(self._columns):
            pairs = zip(column.values, column.fractions, strict=True)
            bare = {code: n for code, (cell, n) in enumerate(pairs) if n and not _has_sign(cell)}
            large = {code for code, number in bare.items() if 1 < number <= 100}
            counts = Counter(column.codes)
            above, numbers = (sum(counts[code] for code in codes) for codes in (large, bare))
            if self.unit == 1 and above > 1 and 2 * above > numbers:
                message = f"most numbers in {column.heading!r:.60} are above 1"
                raise column.error(
                    f"{message}; if they are percentages, give --percent", min(large)
                )
            if self.unit == 1 and bare and any(map(_has_sign, column.values)):
                notes.append(
                    f"in {column.heading}, numbers without a % were read as probabilities, so "
                    "that 1 is 100%; --percent reads them as percentages"
                )
            elif self.unit == 1 and large:
                notes.append(f"{column.heading} goes above 1; for percentages, give --percent")
            elif self.unit == 100 and not large and any(0 < n < 1 for n in bare.values()):
                notes.append(f"{column.heading} has no number above 1, and was read as percentages")
        return notes


def _has_sign(cell: str) -> bool:
    """Whether it says itself that it is a percentage."""
    return name_key(cell).endswith("%")


def _distinct(headings: list[str]) -> list[str]:
    """The headings, with a number after each repeat, as pandas has them."""
    found: dict[str, None] = {}
    for heading in headings:
        name, count = heading, 0
        while name in found:
            name = f"{heading}.{(count := count + 1)}"
        found[name] = None
    return list(found)
