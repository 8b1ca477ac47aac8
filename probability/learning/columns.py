"""Deciding what each column of a table is to a learner: values, a number, a date, or nothing."""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Literal, Protocol

import numpy as np

from amplia.logic import limits
from amplia.logic.concurrency import cached
from amplia.logic.language.attributes import Categorical, Numeric
from amplia.probability.learning.agreement import dependence_bits
from amplia.probability.learning.features import Feature, Scale
from amplia.probability.learning.observations import BLANK
from amplia.probability.scoring.validation import Array

Unfit = Literal["empty", "many values", "one value", "one spelling"]
"""Why a column says nothing that can be learnt."""

# A column with no more numbers than this, and some words, has values such as 2, 4 and more.
_FEW_NUMBERS = 12
_IDENTIFIER = re.compile(
    r"(?i:(?:.*[\W_])?(?:id|uuid|index|key|row|no|nr|#)\.?|unnamed: \d+|row.?names?)|.*[a-z]I[Dd]"
)
# Missing cells become a value if they tell so many bits of the target, and more for each class.
_TELLING_BITS, _BITS_PER_CLASS = 30, 2


class Cells(Protocol):
    """What the reader of tables tells of a column. Each distinct cell has a code."""

    @property
    def name(self) -> str: ...
    @property
    def unit(self) -> str: ...
    @property
    def values(self) -> Sequence[str]: ...
    @property
    def codes(self) -> Sequence[int]: ...
    @property
    def measured(self) -> "Cells": ...
    @property
    def floats(self) -> Sequence[float | None]: ...
    @property
    def days(self) -> Sequence[Fraction | None]: ...
    def fraction(self, code: int) -> Fraction | None: ...
    def spelling(self, code: int) -> tuple[str, str] | None: ...
    def strays(self, read: Sequence[object]) -> list[int]: ...
    def require_numbers(self) -> None: ...
    def require_days(self) -> None: ...


class TypedColumn:
    """A column in the rows that are learnt from, each of which has a weight."""

    def __init__(self, cells: Cells, rows: Array, weights: Array) -> None:
        self.cells, self.name, self._weights = cells, cells.name, weights
        self._codes: Array = np.asarray(cells.codes)[rows]
        self._counts = np.bincount(self._codes, weights, len(cells.values))
        self._seen: list[int] = np.flatnonzero(self._counts).tolist()

    def is_identifier(self, distinct_rows: int, may_number_rows: bool) -> bool:
        """By its name, by text that hardly repeats, or by serial numbers."""
        floats = self.cells.measured.floats
        numbers = [x for code in self._seen if (x := floats[code]) is not None]
        words = sum(1 for c in self._seen if floats[c] is None and self.cells.spelling(c))
        size, distinct = self._weights.sum(), len(numbers) + words
        if _IDENTIFIER.fullmatch(self.name):
            return distinct > max(2, distinct_rows / 2)
        if len(numbers) < words:
            is_varied = distinct == size > 4 or distinct > max(20, distinct_rows / 2)
            return bool(is_varied) and self.scale is None
        if not may_number_rows or self.cells.measured.unit or not distinct == size > 9:
            return False
        return all(map(float.is_integer, numbers)) and max(numbers) - min(numbers) < 2 * size

    @cached
    def scale(self) -> Scale | None:
        """The column as a number or a date, if it has three or more and nothing else."""
        cells = self.cells.measured
        if self._is_filled_with(cells, cells.floats, cells.require_numbers):
            return Scale.of(Numeric(self.name), cells.floats, cells.fraction, self._codes)
        if len(self._seen) > 2 and self._is_filled_with(cells, cells.days, cells.require_days):
            days = [None if day is None else float(day) for day in cells.days]
            return Scale.of(
                Numeric(self.name, is_date=True), days, cells.days.__getitem__, self._codes
            )
        return None

    def _is_filled_with(
        self, cells: Cells, read: Sequence[object], require: Callable[[], None]
    ) -> bool:
        """Among many numbers or dates, a stray word is an error."""
        found, words = len({read[code] for code in self._seen} - {None}), len(cells.strays(read))
        if words and found > max(_FEW_NUMBERS, 4 * words):
            require()
        return found > 2 and not words

    @cached
    def spellings(self) -> list[list[int]]:
        """For each value in order, the codes of the cells that spell it, the commonest first."""
        groups: dict[tuple[bool, Fraction, str], list[int]] = {}
        for code in sorted(self._seen, key=lambda c: (-self._counts[c], self.cells.values[c])):
            if spelling := self.cells.spelling(code):
                is_plain = not spelling[0].strip("+-0123456789.,")
                number = self.cells.fraction(code) if is_plain else None
                key = (True, Fraction(0), spelling[1]) if number is None else (False, number, "")
                groups.setdefault(key, []).append(code)
        return [groups[key] for key in sorted(groups)]

    def categorical(self, target: Feature | None = None) -> Feature:
        """The column as a list of values. Missing cells are one if they tell much of the target."""
        by_code = np.full(len(self.cells.values), -1)
        for state, codes in enumerate(self.spellings):
            by_code[codes] = state
        values = [(self.cells.spelling(codes[0]) or BLANK)[0] for codes in self.spellings]
        states = by_code[self._codes]
        if target and self._tell_much(states < 0, target):
            states[states < 0] = len(values)
            values.append(BLANK)
        return Feature(Categorical(self.name, tuple(values)), states)

    def _tell_much(self, gaps: Array, target: Feature) -> bool:
        weights, needed = (
            self._weights * (target.states >= 0),
            _TELLING_BITS + _BITS_PER_CLASS * target.size,
        )
        return bool(gaps.any()) and dependence_bits(gaps, target.states.clip(0), weights) > needed

    def variable(self, target: Feature | None) -> Feature | Scale | Unfit:
        """What a learner can use of it."""
        if self.scale:
            return self.scale
        if not self.spellings:
            return "empty"
        if len(self.spellings) > limits.LEARNT_VALUES:
            return "many values"
        if (feature := self.categorical(target)).size > 1:
            return feature
        return "one spelling" if self.spellings[0][1:] else "one value"
