"""A table's rows as cases of a base: what each row says in the base's own atoms."""

import math
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from fractions import Fraction
from itertools import pairwise

import numpy as np

from amplia.files.cells import as_name, is_missing, name_key, ratio, truth, unit_key, word_key
from amplia.files.column import Column
from amplia.files.table import Table, TableSource, read_chunks, read_table
from amplia.logic.concurrency import cached
from amplia.logic.errors import InputError
from amplia.logic.language.attributes import Attribute, Categorical, Numeric
from amplia.logic.language.base import Base
from amplia.logic.language.comparisons import comparison_of
from amplia.logic.language.formula import Formula, atom, conj, neg
from amplia.logic.language.notation import KB
from amplia.probability.learning.observations import BLANK
from amplia.probability.scoring.validation import Array

UNKNOWN = -1
UNIT_COMMENT = "in "
"""With a unit after it, the comment on the declaration of a number: `number length  # in mm`."""
_MOST_LISTED, _MOST_UNSEEN = 8, 10_000


def subjects_of(base: Base) -> dict[str, Attribute | None]:
    """What a column can be about: the attributes, and with None the plain atoms."""
    plain = dict.fromkeys(name for name in base.atoms if comparison_of(name) is None)
    return {**base.attributes, **plain}


class Names:
    """Finds the name that a text means: as spelt, or else the only one that is spelt alike."""

    def __init__(self, names: Iterable[str], *, values: bool = False) -> None:
        self._keys: list[Callable[[str], object]] = [str, name_key]
        self._keys += [_number, _value_words] if values else [word_key]
        names = list(names)
        # Among other values, a letter such as n or f is a code and no truth value.
        if values and set(map(truth, names)) == {False, True}:
            self._keys.append(truth)
        self._found: dict[tuple[int, object], list[str]] = {}
        for name in names:
            for level, key in enumerate(self._keys):
                if (found := key(name)) is not None:
                    self._found.setdefault((level, found), []).append(name)

    def find(self, text: str) -> str | None:
        """The name, if exactly one fits."""
        for level, key in enumerate(self._keys):
            if names := self._found.get((level, key(as_name(text)))):
                return names[0] if len(names) == 1 else None
        return None


def _number(value: str) -> Fraction | None:
    return Fraction(*pair) if (pair := ratio(value)) else None


def _value_words(value: str) -> str | None:
    # Between digits a dot or a hyphen has a meaning: 1.5 is not 1-5.
    return None if any(map(str.isdigit, value)) else word_key(value)


@dataclass(frozen=True)
class Field:
    """A column that tells of an attribute or, where that is None, of a plain atom."""

    name: str
    attribute: Attribute | None
    column: Column
    states: Sequence[int]
    """For each of the column's values: the index of the attribute's value, the number of
    thresholds passed, or 1 for yes and 0 for no; `UNKNOWN` where the cell does not tell."""
    number: Callable[[int], Fraction | None] | None = None
    """For a number or a date, gives what one of the column's values is."""

    @property
    def atoms(self) -> dict[str, range]:
        """For each atom that it tells of, the states in which that is true."""
        return self.attribute.states if self.attribute else {self.name: range(1, 2)}

    @cached
    def by_row(self) -> Array:
        """The state of each row."""
        states: Array = np.asarray(self.states, np.int32)[self.column.codes]
        return states

    def is_loose(self) -> Array:
        """For each row, whether it has a number that is one of many in its state."""
        if not isinstance(number := self.attribute, Numeric):
            return np.zeros(len(self.column), bool)
        gaps = (high - low > 2 * number.is_date for (low, _), (high, _) in pairwise(number.cuts))
        is_wide = [True, *gaps, True][: len(number.cuts) + 1]
        loose: Array = np.array([*is_wide, False])[self.by_row]
        return loose

    def state(self, row: int) -> int:
        """The state of a row."""
        return self.states[self.column.codes[row]]

    def exactly(self, row: int) -> list[Formula]:
        """What a row says. Of a number it says the value, which is more than its state."""
        if not (isinstance(self.attribute, Numeric) and self.number):
            return self.literals(self.state(row))
        value = self.number(self.column.codes[row])
        return [] if value is None else [self.attribute.compared("=", value)]

    def literals(self, state: int) -> list[Formula]:
        """What is known in this state."""
        attribute = self.attribute
        if state == UNKNOWN:
            return []
        if attribute is None:
            return [atom(self.name) if state else neg(atom(self.name))]
        if isinstance(attribute, Categorical):
            return [attribute.has(attribute.values[state])]
        cuts = attribute.cuts
        below = [attribute.compared(r, value) for value, r in cuts[max(state - 1, 0) : state]]
        above = [neg(attribute.compared(r, value)) for value, r in cuts[state : state + 1]]
        return below + above


class CaseNotes:
    """What was left out of a table or not understood, over all the chunks that were read."""

    def __init__(self) -> None:
        self._remarks: dict[str | Categorical, None] = {}
        self._unseen: dict[Categorical, dict[str, None]] = {}
        self._rows: Counter[Categorical] = Counter()

    def add(self, *remarks: str) -> None:
        self._remarks |= dict.fromkeys(remarks)

    def add_unseen(self, attribute: Categorical, cells: list[str], rows: int) -> None:
        """Note cells that are no value of their attribute."""
        known = self._unseen.setdefault(attribute, {})
        known |= dict.fromkeys(cells if len(known) < _MOST_UNSEEN else ())
        self._remarks[attribute] = None
        self._rows[attribute] += rows

    def sentences(self, with_counts: bool = True) -> list[str]:
        return [r if isinstance(r, str) else self._of(r, with_counts) for r in self._remarks]

    def _of(self, attribute: Categorical, with_count: bool) -> str:
        cells, rows = list(map(repr, self._unseen[attribute])), self._rows[attribute]
        close = get_close_matches(next(iter(self._unseen[attribute])), attribute.values, 1)
        is_counted = len(cells) < _MOST_UNSEEN
        return (
            f"{KB.spell(attribute.name)} has no value "
            + (listed(cells) if is_counted else f"{listed(cells[:_MOST_LISTED])} and many more")
            + (f" (nearest: {close[0]})" if close else "")
            + "; it was taken as unknown"
            + f" in {rows:,} {'row' if rows == 1 else 'rows'}" * with_count
        )


class Cases:
    """Columns are matched to attributes and plain atoms by name, whatever the case or spacing.

    A missing cell says nothing, and nor does a value that the attribute lacks. The columns
    of `without` are not read, and nor is the `counter`, which has the weights. The columns of
    `ids` are to be copied to the output. The chunks of one table share their `notes`.
    """

    def __init__(
        self,
        base: Base,
        data: TableSource,
        without: Sequence[str] = (),
        counter: Column | None = None,
        ids: Sequence[str] = (),
        notes: CaseNotes | None = None,
    ) -> None:
        self._base, subjects = base, subjects_of(base)
        self.table: Table = read_table(data, list(subjects))
        self._notes = notes or CaseNotes()
        self._notes.add(*self.table.notes)
        self.columns = _columns(self.table, subjects)
        """The column of each attribute or atom that has one, those of `without` too."""
        self.ids = list(dict.fromkeys(map(self.table.column, ids)))
        self.fields = [
            self._field(name, subjects[name], column)
            for name, column in self.columns.items()
            if name not in without
        ]
        if not self.columns and subjects.keys() - set(without):
            raise self.table.error(
                f"no column is named after an attribute or atom of the base: {listed(subjects)}"
            )
        matched = {*self.columns.values(), *self.ids, counter}
        if ignored := [c.heading for c in self.table.columns if c.heading and c not in matched]:
            self._notes.add(f"columns that the base does not mention: {listed(ignored)}")

    @classmethod
    def in_chunks(
        cls, base: Base, data: TableSource, without: Sequence[str], ids: Sequence[str], cells: int
    ) -> Iterator["Cases"]:
        """The cases of a table of any length, about so many cells at a time."""
        notes = CaseNotes()
        for table in read_chunks(data, [*subjects_of(base), *ids], cells=cells):
            yield cls(base, table, without, ids=ids, notes=notes)

    @property
    def notes(self) -> list[str]:
        """What was left out or not understood. Results should carry these."""
        return self._notes.sentences()

    @property
    def row_notes(self) -> list[str]:
        """The same without counts, to go with each row before all have been read."""
        return self._notes.sentences(with_counts=False)

    def __len__(self) -> int:
        return len(self.table)

    def given(self, row: int) -> Formula:
        """All that the row says, as a conjunction. Rows that say the same give one object."""
        return conj(*(literal for field in self.fields for literal in field.exactly(row)))

    def cell(self, row: int) -> Formula:
        """The same, with each number known only to lie between two of the base's thresholds."""
        return conj(*(each for field in self.fields for each in field.literals(field.state(row))))

    def _field(self, name: str, attribute: Attribute | None, column: Column) -> Field:
        if attribute is None:
            return Field(name, None, column, _truths(name, column))
        if isinstance(attribute, Numeric):
            return self._numeric(attribute, column)
        states = value_states(attribute, column)
        unseen = [c for c, state in enumerate(states) if state == UNKNOWN]
        if unseen := [code for code in unseen if not is_missing(column.values[code])]:
            rows = int(np.bincount(column.codes)[unseen].sum())
            self._notes.add_unseen(attribute, [column.values[code] for code in unseen], rows)
        return Field(name, attribute, column, states)

    def _numeric(self, attribute: Numeric, column: Column) -> Field:
        """Floats place most numbers. Only one that rounds to a threshold is compared exactly."""
        number: Callable[[int], Fraction | None]
        if attribute.is_date:
            column.require_days()
            floats, number = np.array(column.days, float), column.days.__getitem__
        else:
            measured = self._measured(attribute, column)
            floats, number = np.array(measured.floats, float), measured.fraction
        cuts = [(at, relation == ">") for at, relation in attribute.cuts]
        rounded = np.array([_nearest_float(at) for at, _ in cuts])
        lows, highs = (np.searchsorted(rounded, floats, side) for side in ("left", "right"))
        states = np.where(np.isnan(floats), UNKNOWN, lows).tolist()
        for code in np.flatnonzero(lows < highs).tolist():
            states[code] = bisect_right(cuts, (number(code), False), lows[code], highs[code])
        return Field(attribute.name, attribute, column, states, number)

    def _measured(self, attribute: Numeric, column: Column) -> Column:
        (column := column.measured).require_numbers()
        if column.unit:
            name = KB.spell(attribute.name)
            remark = next(s.comment for s in self._base.statements if s.declares is attribute)
            if not re.fullmatch(rf"{UNIT_COMMENT}\S+", remark):
                self._notes.add(f"the base's numbers for {name} were taken to be in {column.unit}")
            elif unit_key(remark.removeprefix(UNIT_COMMENT)) != unit_key(column.unit):
                message = f"{name} is {remark} in the base, and in {column.unit} here; convert it"
                raise self.table.error(message, None, column.index)
        return column


def _nearest_float(number: Fraction) -> float:
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf


def subject_named(base: Base, name: str) -> str:
    """The attribute or plain atom that a user means by this name."""
    subjects = subjects_of(base)
    if (found := Names(subjects).find(name)) is not None:
        return found
    close = get_close_matches(name, subjects, 1)
    hint = f"did you mean {KB.spell(close[0])}?" if close else f"it has {listed(subjects)}"
    raise InputError(f"the base has no attribute or atom named {name!r:.60}; {hint}")


def value_states(attribute: Categorical, column: Column) -> list[int]:
    """For each of the column's values, its index among the attribute's, or `UNKNOWN`."""
    names = Names(attribute.values, values=True)
    index = {value: position for position, value in enumerate(attribute.values)}
    found = (names.find(cell) or (BLANK if is_missing(cell) else "") for cell in column.values)
    return [index.get(value, UNKNOWN) for value in found]


def listed(names: Iterable[str]) -> str:
    """The first few names, and how many more there are."""
    names = list(names)
    shown = ", ".join(f"{name:.60}" for name in names[:_MOST_LISTED])
    more = len(names) - _MOST_LISTED
    return f"{shown} and {more:,} more" if more > 0 else shown


def _columns(table: Table, subjects: Iterable[str]) -> dict[str, Column]:
    names = Names(subjects)
    columns: dict[str, Column] = {}
    for column in table.columns:
        if (name := names.find(column.heading)) is None:
            continue
        if name in columns:
            raise table.error(f"two columns are named {name!r:.60}", None, column.index)
        columns[name] = column
    return columns


def _truths(name: str, column: Column) -> list[int]:
    states = []
    for code, cell in enumerate(column.values):
        value = truth(cell)
        if value is None and not is_missing(cell):
            raise column.error(
                f"{KB.spell(name)} is yes or no in the base, and {cell!r:.60} is neither; "
                "write yes, no, true, false, 1 or 0, or leave the cell empty",
                code,
            )
        states.append(UNKNOWN if value is None else int(value))
    return states
