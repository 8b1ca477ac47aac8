"""A table's rows as cases of a base: what each row says in the base's own atoms."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from fractions import Fraction

from amplia.files.cells import as_name, is_missing, name_key, ratio, truth, unit_key, word_key
from amplia.files.column import Column
from amplia.files.sheet import Progress
from amplia.files.table import Table, TableSource, read_table
from amplia.logic.errors import InputError
from amplia.logic.language.attributes import Attribute, Categorical, Numeric
from amplia.logic.language.base import Base
from amplia.logic.language.comparisons import comparison_of
from amplia.logic.language.formula import Formula, atom, conj, neg
from amplia.logic.language.notation import KB
from amplia.probability.learning.columns import BLANK

UNKNOWN = -1
UNIT_COMMENT = "in "
"""With a unit after it, the comment on the declaration of a number: `number length  # in mm`."""
_MOST_LISTED = 8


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
    states: list[int]
    """For each of the column's values: the index of the attribute's value, the number of
    thresholds passed, or 1 for yes and 0 for no; `UNKNOWN` where the cell does not tell."""
    numbers: Sequence[Fraction | None] = ()
    """For a number or a date, what each of the column's values is."""

    def state(self, row: int) -> int:
        """The state of a row."""
        return self.states[self.column.codes[row]]

    def exactly(self, row: int) -> list[Formula]:
        """What a row says. Of a number it says the value, which is more than its state."""
        if not isinstance(self.attribute, Numeric):
            return self.literals(self.state(row))
        value = self.numbers[self.column.codes[row]]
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


class Cases:
    """Columns are matched to attributes and plain atoms by name, whatever the case or spacing.

    A missing cell says nothing, and nor does a value that the attribute lacks. The columns
    of `without` are not read, and nor is the `counter`, which has the weights.
    """

    def __init__(
        self,
        base: Base,
        data: TableSource,
        without: Sequence[str] = (),
        progress: Progress | None = None,
        counter: Column | None = None,
    ) -> None:
        self._base, subjects = base, subjects_of(base)
        self.table: Table = read_table(data, list(subjects), progress)
        self.notes = list(self.table.notes)
        """What was left out or not understood. Results should carry these."""
        self.columns = _columns(self.table, subjects)
        """The column of each attribute or atom that has one, those of `without` too."""
        self.fields = [
            self._field(name, subjects[name], column)
            for name, column in self.columns.items()
            if name not in without
        ]
        matched = {*self.columns.values(), counter}
        self.ignored = [c.heading for c in self.table.columns if c.heading and c not in matched]
        """The headings that name nothing in the base."""
        if not self.columns and subjects.keys() - set(without):
            raise self.table.error(
                f"no column is named after an attribute or atom of the base: {listed(subjects)}"
            )
        if self.ignored:
            self.notes.append(f"columns that the base does not mention: {listed(self.ignored)}")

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
            numbers = self._numbers(attribute, column)
            cuts = [(at, relation == ">") for at, relation in attribute.cuts]
            states = [UNKNOWN if x is None else bisect_right(cuts, (x, False)) for x in numbers]
            return Field(name, attribute, column, states, numbers)
        states = value_states(attribute, column)
        unseen = [c for c, state in enumerate(states) if state == UNKNOWN]
        if unseen := [code for code in unseen if not is_missing(column.values[code])]:
            self.notes.append(_unseen_note(attribute, column, unseen))
        return Field(name, attribute, column, states)

    def _numbers(self, attribute: Numeric, column: Column) -> Sequence[Fraction | None]:
        if attribute.is_date:
            column.require_days()
            return column.days
        (column := column.measured).require_numbers()
        if column.unit:
            name = KB.spell(attribute.name)
            remark = next(s.comment for s in self._base.statements if s.declares is attribute)
            if not re.fullmatch(rf"{UNIT_COMMENT}\S+", remark):
                self.notes.append(
                    f"the base's numbers for {name} were taken to be in {column.unit}"
                )
            elif unit_key(remark.removeprefix(UNIT_COMMENT)) != unit_key(column.unit):
                message = f"{name} is {remark} in the base, and in {column.unit} here; convert it"
                raise self.table.error(message, None, column.index)
        return column.fractions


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


def _unseen_note(attribute: Categorical, column: Column, codes: list[int]) -> str:
    counts = Counter(column.codes)
    rows = sum(counts[code] for code in codes)
    cells = [column.values[code] for code in codes]
    close = get_close_matches(cells[0], attribute.values, 1)
    return (
        f"{KB.spell(attribute.name)} has no value {listed(map(repr, cells))}"
        + (f" (nearest: {close[0]})" if close else "")
        + f"; it was taken as unknown in {rows:,} {'row' if rows == 1 else 'rows'}"
    )
