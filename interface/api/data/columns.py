"""Deciding what each column of a table is to a learner: values, a number, or nothing."""

import re
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from amplia.api.data.cases import BLANK, as_name, listed
from amplia.files.cells import is_missing, name_key
from amplia.files.table import Column, Table
from amplia.logic import limits
from amplia.logic.language.attributes import Categorical
from amplia.probability.learning.features import Feature
from amplia.probability.scoring.validation import Array
from amplia.render.tables import counted

# A column with no more numbers than this, and some words, has values such as 2, 4 and more.
_FEW_NUMBERS = 12
_IDENTIFIER = re.compile(
    r"(?:.*[\W_])?(?:id|uuid|index|key|row|no|nr|#)\.?|unnamed: \d+|row.?names?"
)
_CAMEL_IDENTIFIER = re.compile(r".*[a-z]I[Dd]")


class Columns:
    """The columns that say something about these rows, and notes on the others."""

    def __init__(
        self,
        table: Table,
        rows: Array,
        target: Column | None,
        ignore: Sequence[str],
        keep: Sequence[str],
        blanks: bool = False,
    ) -> None:
        """With `blanks`, a missing cell is a value of its own, except among numbers."""
        self._table, self._rows, self._blanks = table, rows, blanks
        self.notes: list[str] = []
        ignored, kept = ({table.column(name) for name in names} for names in (ignore, keep))
        if target in ignored:
            raise table.error("the target cannot be ignored", None, target.index if target else 0)
        left_out: dict[str, list[str]] = {}
        self.used: list[Column] = []
        for column in table.columns:
            if column is target:
                continue
            why = "as asked" if column in ignored else self._fault(column, column in kept)
            if why:
                left_out.setdefault(why, []).append(
                    as_name(column.heading) or f"column {column.index + 1}"
                )
            else:
                self.used.append(column)
        self.notes += [f"left out {why}: {', '.join(names)}" for why, names in left_out.items()]
        seen: set[str] = set()
        for column in (*self.used, *([] if target is None else [target])):
            if (key := name_key(as_name(column.heading))) in seen:
                raise table.error(
                    f"two columns are named {column.heading!r:.60}", None, column.index
                )
            seen.add(key)

    @property
    def has_blanks(self) -> bool:
        """Whether missing cells are a value of some column."""
        return any(self._gets_blank(column) for column in self.used)

    def features(self, most_cuts: int, all_cuts: int) -> list[Feature]:
        """Each number gets at most `most_cuts` thresholds, and fewer if they share `all_cuts`."""
        if not self.used:
            raise self._table.error("; ".join(["no column is left to learn from", *self.notes]))
        numbers = [column for column in self.used if self._is_number(column)]
        each = max(3, min(most_cuts, all_cuts // max(len(numbers), 1)))
        features = [
            Feature.of_numbers(as_name(c.heading), self._numbers(c), self._codes(c), each)
            if c in numbers
            else self._categorical(c)
            for c in self.used
        ]
        if gaps := [
            f"{f.attribute.name} ({f.missing.bit_count():,})" for f in features if f.missing
        ]:
            self.notes.append(f"missing cells were taken as unknown: {listed(gaps)}")
        if self.has_blanks:
            self.notes.append(
                f'missing cells say much about the target, so they count as the value "{BLANK}"'
            )
        return features

    def target(self, column: Column) -> Feature:
        """The column to predict, whose cells are classes even where they are numbers."""
        feature = self._categorical(column)
        table, name = self._table, f"the target {column.heading!r:.60}"
        if feature.size < 2:
            found = listed(map(repr, column.values))
            cause = "; a missing cell is no value, and letter case makes no other"
            raise table.error(
                f"{name} needs two or more values, and has {found}"
                f"{cause if len(column.values) > 1 else ''}",
                None,
                column.index,
            )
        if feature.size > limits.LEARNT_CLASSES:
            raise table.error(
                f"{name} has {feature.size:,} values, past the limit of "
                f"{limits.LEARNT_CLASSES} classes; group them into a few",
                None,
                column.index,
            )
        return feature

    def _codes(self, column: Column) -> Array:
        codes: Array = np.asarray(column.codes)[self._rows]
        return codes

    def _present(self, column: Column) -> list[int]:
        """The codes of the values that these rows have."""
        codes = np.unique(self._codes(column)).tolist()
        return [code for code in codes if not is_missing(as_name(column.values[code]))]

    def _gets_blank(self, column: Column) -> bool:
        if not self._blanks or self._is_number(column):
            return False
        return len(self._present(column)) < len(np.unique(self._codes(column)))

    def _numbers(self, column: Column) -> list[Fraction | None]:
        present = set(self._present(column))
        return [x if code in present else None for code, x in enumerate(column.fractions)]

    def _is_number(self, column: Column) -> bool:
        numbers = len({column.floats[code] for code in self._present(column)} - {None})
        words = len(column.strays(column.floats))
        if words and numbers > max(_FEW_NUMBERS, 4 * words):
            column.require_numbers()
        return numbers > 2 and not words

    def _fault(self, column: Column, is_kept: bool) -> str | None:
        if not as_name(column.heading):
            return "for want of a name"
        present = self._present(column)
        if not present:
            return "as empty"
        if not is_kept and self._is_identifier(column, present):
            return "as an identifier (--keep uses it)"
        if self._is_number(column):
            return None
        size = len({self._key(column, code) for code in present}) + self._gets_blank(column)
        if size > limits.LEARNT_VALUES:
            return f"for having over {limits.LEARNT_VALUES} values"
        if size > 1:
            return None
        return "for having only one value" + (", but for its spelling" if present[1:] else "")

    def _is_identifier(self, column: Column, present: list[int]) -> bool:
        size, distinct = len(self._rows), len(present)
        heading = column.heading
        if _IDENTIFIER.fullmatch(name_key(heading)) or _CAMEL_IDENTIFIER.fullmatch(heading):
            return distinct > max(2, size / 2)
        numbers = [x for code in present if (x := column.floats[code]) is not None]
        if 2 * len(numbers) < distinct:
            return distinct == size > 4 or distinct > max(20, size / 2)
        # Rows are numbered in the first column, which is no measurement if there are others.
        is_serial = all(x.is_integer() for x in numbers) and max(numbers) - min(numbers) < 2 * size
        return (
            is_serial and distinct == size > 9 and not column.index and len(self._table.columns) > 2
        )

    def _key(self, column: Column, code: int) -> tuple[bool, Fraction, str]:
        """Equal for two spellings of one value, and in the order in which values are declared."""
        number = column.fractions[code]
        if number is None or column.values[code].strip("+-0123456789.,"):
            return True, Fraction(0), name_key(as_name(column.values[code]))
        return False, number, ""

    def _categorical(self, column: Column) -> Feature:
        counts = np.bincount(self._codes(column), minlength=len(column.values))
        groups: dict[tuple[bool, Fraction, str], list[int]] = {}
        for code in sorted(self._present(column), key=lambda code: -counts[code]):
            groups.setdefault(self._key(column, code), []).append(code)
        states = np.full(len(column.values), -1)
        values = []
        for state, (_, codes) in enumerate(sorted(groups.items())):
            states[codes] = state
            values.append(as_name(column.values[codes[0]]))
        if self._gets_blank(column):
            states[states < 0] = len(values)
            values.append(BLANK)
        name = as_name(column.heading)
        if merged := [" = ".join(column.values[c] for c in g) for g in groups.values() if g[1:]]:
            self.notes.append(
                f"{counted(len(merged), 'value')} of {name} had several spellings: {listed(merged)}"
            )
        return Feature(Categorical(name, tuple(values)), states[self._codes(column)])
