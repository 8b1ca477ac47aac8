"""A table of forecasts with the options given for it, and the reading of its cells."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from amplia.files.cells import ratio, word_key
from amplia.files.column import Column
from amplia.files.table import Table
from amplia.files.weights import weight_column
from amplia.forecasts import contents
from amplia.forecasts.contents import MISSING, TIE, by_row, is_pending
from amplia.forecasts.options import Names, ReadingOptions, listed
from amplia.logic import limits
from amplia.logic.concurrency import cached
from amplia.logic.errors import InputError
from amplia.probability.scoring.validation import Array, first_improbable

_SAMPLED_VALUES = 100
_SKIP = "to leave out such rows and count them, add --skip-missing"


@dataclass
class Entries:
    """The forecasts as a layout finds them, with those that cannot be scored still among them."""

    categories: list[str]
    probabilities: Array
    """A row for each forecast, with NaN where a cell is missing."""
    outcomes: Array
    """An index into the categories, MISSING or TIE."""
    rows: Array
    """The row of the table at which each forecast starts."""
    columns: list[Column]
    """The columns of probabilities."""
    reading: str
    """For the user: where the outcomes were found."""
    is_yes_no: bool = False
    owners: Array | None = None
    """In long form, the forecast to which each row of the table belongs."""
    sizes: Array | int = 1
    """How many rows of the table each forecast accounts for."""
    forecasters: tuple[Array, list[str]] | None = None
    """Given where the layout tells them, and then each row is an event."""
    notes: list[str] = field(default_factory=list)


class ForecastTable:
    """Keeps track of which columns have a role."""

    def __init__(self, table: Table, options: ReadingOptions) -> None:
        self.table, self.options = table, options
        self.scale = 100 if options.percent else 1
        self._used: list[Column] = []
        self._identities: dict[Column, tuple[Array, list[str]]] = {}
        self.forecaster = self.role(options.forecaster, "forecaster")
        self.group = self.role(options.by)
        self.event = self.columns(options.event)
        """The columns that together name an event. The group's may be among them."""
        self.cluster = self.columns(options.cluster)
        """The columns that together name a cluster. They may have other roles too."""
        mentioned = set(map(word_key, options.mentioned()))
        unused = [column for column in self.free if word_key(column.heading) not in mentioned]
        self.counter = weight_column(table, options.weight, unused)
        self.use(filter(None, [self.counter]))

    def columns(self, names: Names) -> list[Column]:
        """The columns of these names."""
        if isinstance(names, str) and names and (whole := self.table.find(names)) is not None:
            return [whole]
        return [self.table.column(name) for name in listed(names)]

    def role(self, name: str | None, default: str | None = None) -> Column | None:
        """Use the column of this name, or else the one of the default name if it is there."""
        if name is not None:
            return self.use([self.table.column(str(name))])[0]
        found = self.table.find(default) if default else None
        return None if found is None or found in self._used else self.use([found])[0]

    def use(self, columns: Iterable[Column]) -> list[Column]:
        """Give these columns a role. None may have two."""
        columns = list(columns)
        for column in columns:
            if column in self._used:
                message = "this column is named twice in the options"
                raise self.table.error(message, None, column.index)
            self._used.append(column)
        return columns

    @property
    def free(self) -> list[Column]:
        """The named columns that have no role yet."""
        taken = {*self._used, *self.event}
        return [column for column in self.table.columns if column.heading and column not in taken]

    def probable(self, scale: int | None = None) -> list[Column]:
        """The free columns that could hold probabilities."""
        return [c for c in self.free if contents.holds_probabilities(c, scale or self.scale)]

    @cached
    def flags(self) -> list[Column]:
        """The columns that hold yes or no, and had no role when first asked for."""
        return list(filter(contents.holds_yes_or_no, self.free))

    def graded(self, scale: int | None = None) -> list[Column]:
        """The probable columns that hold more than 0 and 1."""
        return [column for column in self.probable(scale) if column not in self.flags]

    def naming(self) -> list[Column]:
        """The free columns that vary and hold no fractions, those with fewest values first."""
        varied = sorted((c for c in self.free if len(c.values) > 1), key=lambda c: len(c.values))
        pairs = {c: filter(None, map(ratio, c.values[:_SAMPLED_VALUES])) for c in varied}
        return [c for c in varied if not any(above % below for above, below in pairs[c])]

    def identities(self, column: Column) -> tuple[Array, list[str]]:
        """As `contents.identities`, found once."""
        if column not in self._identities:
            self._identities[column] = contents.identities(column)
        return self._identities[column]

    def names(self, column: Column, what: str) -> tuple[Array, list[str]]:
        """As `identities`, for a column whose names are needed."""
        indices, names = self.identities(column)
        if (indices == MISSING).any():
            self.may_skip(f"the {what} is missing", int(indices.argmin()), column)
        return indices, names

    def may_skip(self, cause: str, row: int, column: Column) -> None:
        """Refuse a row that cannot be scored, unless such rows are to be skipped."""
        if not self.options.skip_missing:
            raise self.table.error(f"{cause}; {_SKIP}", row, column.index)

    def probabilities(self, columns: Sequence[Column]) -> Array:
        """A column of numbers from 0 to 1 for each, with NaN for what is missing."""
        values = np.column_stack([self._numbers(column) for column in columns])
        known = np.where(np.isnan(values), 0, values)
        if fault := first_improbable(known):
            (row, index), cause = fault
            if self.scale == 1 and known[row, index] > 1 and known.max() <= 100:
                cause += "; write percentages with the sign, as in 70%, or add --percent"
            raise self.table.error(cause, row, columns[index].index)
        return values

    def _numbers(self, column: Column) -> Array:
        for code in (code for code, number in enumerate(column.floats) if number is None):
            if not is_pending(column.values[code]):
                raise _no_number(column, code)
        values = contents.numbers(column, self.scale)
        if (gaps := np.isnan(values)).any():
            row = int(gaps.argmax())
            cause = f"the probability of {column.heading!r:.60} is missing, and is not taken for 0"
            if column[row]:
                cause = f"{column[row]!r:.60} is not a probability, but marks a missing one"
            self.may_skip(cause, row, column)
        return values

    def outcomes(self, column: Column, index_of: Callable[[str], int | None], hint: str) -> Array:
        """Each row's outcome. `hint` ends the message about a cell that has no index."""
        found = list(map(index_of, column.values))
        if None in found:
            code = found.index(None)
            raise column.error(f"the outcome {column.values[code]!r:.60} is {hint}", code)
        return by_row(column, found)

    def answers(self, column: Column) -> Array:
        """Each row's 1, 0, MISSING or TIE."""
        return self.outcomes(column, contents.yes_or_no, "neither yes nor no, such as 1 or 0")

    def require_decided(self, outcomes: Array, column: Column, rows: Array | None = None) -> None:
        """Refuse an outcome that is missing or a tie, unless such rows are to be skipped."""
        if (outcomes < 0).any():
            first = int((outcomes < 0).argmax())
            row = first if rows is None else int(rows[first])
            cause = "the outcome is missing or pending"
            if outcomes[first] == TIE:
                cause = f"the outcome {column[row]!r:.60} is a tie, which is neither yes nor no"
            self.may_skip(cause, row, column)


def _no_number(column: Column, code: int) -> InputError:
    cell = column.values[code]
    if len(cell) > limits.NUMBER_LENGTH:
        message = f"this is longer than the limit of {limits.NUMBER_LENGTH} characters for a number"
    else:
        message = f"{cell!r:.60} is not a probability, such as 0.7, 70% or 7/10"
    return column.error(message, code)
