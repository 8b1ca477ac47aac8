"""Columns as the learners see them: a few states each, and conditions on those states."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from fractions import Fraction

import numpy as np

from amplia.logic import limits
from amplia.logic.concurrency import cached
from amplia.logic.errors import InputError
from amplia.logic.language.attributes import Attribute, Categorical, Numeric
from amplia.logic.language.formula import Formula, conj, neg
from amplia.probability.learning.observations import Rows, Truth, rows_where
from amplia.probability.scoring.validation import Array

Mask = int
"""A set of states: bit k stands for state k."""
Box = tuple[tuple[int, Mask], ...]
"""A conjunction: for some features, the states that it allows."""

# A base cannot hold thresholds such as 1e-300, which a column of p-values may need.
_LARGEST, _LIMIT = 1e170, Fraction(10**170)


@dataclass(frozen=True, eq=False)
class Feature:
    """An attribute with each row's state, which is -1 where the cell is missing.

    A state is the index of a value or, for a number, how many of the `cuts` it reaches.
    """

    attribute: Attribute
    states: Array
    cuts: tuple[Fraction, ...] = ()

    @property
    def is_ordered(self) -> bool:
        """Whether it is a number. A condition then allows a run of neighbouring states."""
        return isinstance(self.attribute, Numeric)

    @property
    def values(self) -> tuple[str, ...]:
        """The values that it lists. A number lists none."""
        return self.attribute.values if isinstance(self.attribute, Categorical) else ()

    @cached
    def size(self) -> int:
        """The number of states."""
        return len(self.values) or len(self.cuts) + 1

    @property
    def anything(self) -> Mask:
        """All states."""
        return (1 << self.size) - 1

    @cached
    def missing(self) -> Rows:
        """The rows in which the cell is missing."""
        return rows_where(self.states < 0)

    @cached
    def _rows_below(self) -> list[Rows]:
        return [rows_where(self.states < state) for state in range(self.size + 1)]

    def rows(self, mask: Mask) -> Rows:
        """The rows that are known to be in one of these states."""
        if self.is_ordered and mask:
            return (
                self._rows_below[mask.bit_length()]
                ^ self._rows_below[(mask & -mask).bit_length() - 1]
            )
        return sum(self._rows_below[state + 1] ^ self._rows_below[state] for state in members(mask))

    def sides(self) -> Iterator[Mask]:
        """The simplest conditions: one side of a cut, or one value."""
        for state in range(self.size):
            if not self.is_ordered:
                yield 1 << state
            elif state:
                yield from ((1 << state) - 1, self.anything >> state << state)

    def outside(self, mask: Mask) -> list[Mask]:
        """The widest conditions that contradict this one."""
        rest = self.anything & ~mask
        below = rest & (mask & -mask) - 1
        return [part for part in ((below, rest - below) if self.is_ordered else (rest,)) if part]

    def thresholds(self, mask: Mask) -> tuple[Fraction | None, Fraction | None]:
        """For a run of states, the cut that it reaches and the cut that it stays below."""
        first, last = members(mask)[0], mask.bit_length() - 1
        below = self.cuts[last] if last < len(self.cuts) else None
        return self.cuts[first - 1] if first else None, below

    def formula(self, mask: Mask) -> Formula:
        """The condition as the base states it."""
        attribute = self.attribute
        if isinstance(attribute, Numeric):
            low, high = self.thresholds(mask)
            reached = [] if low is None else [attribute.compared(">=", low)]
            return conj(*reached, *([] if high is None else [neg(attribute.compared(">=", high))]))
        inside, others = (
            [attribute.values[state] for state in members(part)]
            for part in (mask, self.anything & ~mask)
        )
        if len(others) == 1 < len(inside) or 3 * len(others) < len(inside):
            return conj(*(neg(attribute.has(value)) for value in others))
        return attribute.among(inside)


@dataclass(frozen=True, eq=False)
class Scale:
    """A number or a date that has no thresholds yet. A row's state is the rank of its value."""

    attribute: Numeric
    states: Array
    size: int
    exact: Callable[[int], list[Fraction]]
    """The numbers that have a rank. There are several only if floats cannot tell them apart."""

    @classmethod
    def of(
        cls,
        attribute: Numeric,
        floats: Sequence[float | None],
        exact: Callable[[int], Fraction | None],
        codes: Array,
    ) -> "Scale":
        """Row k holds the value of `codes[k]`, which is given as a float and `exact`ly."""
        values = np.array(floats, float).clip(-_LARGEST, _LARGEST)
        values[abs(values) < 1 / _LARGEST] = 0
        seen = np.flatnonzero((np.bincount(codes, minlength=len(values)) > 0) & ~np.isnan(values))
        seen = seen[np.argsort(values[seen], kind="stable")]
        distinct, starts, places = np.unique(values[seen], return_index=True, return_inverse=True)
        if len(distinct) < 2:
            raise InputError(
                f"the thresholds of {attribute.name!r:.60} would be longer than "
                f"{limits.NUMBER_LENGTH} characters; rescale the column, or --ignore it"
            )
        ranks, ends = np.full(len(values), -1), np.append(starts, len(seen))
        ranks[seen] = places

        def numbers(rank: int) -> list[Fraction]:
            return [exact(code) or Fraction(0) for code in seen[ends[rank] : ends[rank + 1]]]

        return cls(attribute, ranks[codes], len(distinct), numbers)

    def starts(self, most: int, weights: Array) -> Array:
        """The ranks that start at most so many further groups of about equal weight."""
        if self.size <= most + 1:
            return np.arange(1, self.size)
        sums = np.bincount(self.states + 1, weights, self.size + 1)[1:]
        # A value that fills many rows, as 0 often does, must not use up the cuts.
        sums = np.minimum(sums, sums.sum() / most)
        wanted = np.arange(1, most + 1) * sums.sum() / (most + 1)
        return np.unique(np.searchsorted(sums.cumsum() - sums, wanted).clip(1, self.size - 1))

    def coarse(self, starts: Array) -> Array:
        """For each row, how many of these ranks it reaches, or -1."""
        by_rank = np.searchsorted(starts, np.arange(self.size), side="right")
        states: Array = np.append(by_rank, -1)[self.states]
        return states

    def cut(self, first: int, last: int) -> tuple[int, Fraction]:
        """One of these ranks, and a round threshold that it is the first to reach."""
        below, reached = max(self.exact(first - 1)), min(self.exact(last))
        reached, below = min(reached, _LIMIT), max(below, -_LIMIT)
        cut = (_roundest_day if self.attribute.is_date else roundest)(below, reached)
        rank = bisect_left(range(last), cut, first, key=lambda each: min(self.exact(each)))
        is_clean = max(self.exact(rank - 1)) < cut
        return (rank, cut) if is_clean or first == last else self.cut(rank, rank)

    def feature(self, cuts: Mapping[int, Fraction]) -> Feature:
        """The feature with these thresholds, each under the first rank that reaches it."""
        return Feature(self.attribute, self.coarse(np.array(list(cuts))), tuple(cuts.values()))

    def near_quantiles(self, most: int, weights: Array) -> Feature:
        """The feature with at most so many thresholds, at round numbers near quantiles."""
        return self.feature(dict(self.cut(r, r) for r in self.starts(most, weights).tolist()))


def truth_of(box: Box, features: Sequence[Feature]) -> Truth:
    """The rows that are known to meet a conjunction, and those that are known to fail it."""
    meets = possible = everywhere = (1 << len(features[0].states)) - 1
    for index, mask in box:
        meets &= (rows := features[index].rows(mask))
        possible &= rows | features[index].missing
    return Truth(meets, everywhere ^ possible)


def members(mask: Mask) -> list[int]:
    """The states of a mask, in rising order."""
    return [state for state in range(mask.bit_length()) if mask >> state & 1]


def meet(one: Box, other: Box) -> Box:
    """The conjunction of both."""
    masks = dict(one)
    for feature, mask in other:
        masks[feature] = masks.get(feature, mask) & mask
    return tuple(sorted(masks.items()))


def formula_of(box: Box, features: Sequence[Feature]) -> Formula:
    """The conjunction as the base states it, in the order given."""
    return conj(*(features[feature].formula(mask) for feature, mask in box))


def roundest(below: Fraction, reached: Fraction) -> Fraction:
    """A number with few digits that is above `below` and at most `reached`, near their middle."""
    gap = reached - below
    step = Fraction(10) ** (len(str(gap.numerator)) - len(str(gap.denominator)) + 1)
    while step > gap:
        step /= 10
    if step * 2 > gap:
        return reached // step * step
    return math.floor((below + reached) / 2 / step + Fraction(1, 2)) * step


def _roundest_day(below: Fraction, reached: Fraction) -> Fraction:
    """The start of a year or else of a month, if one lies between; otherwise the middle day."""
    middle = math.ceil((below + reached) / 2)
    days = [date.fromordinal(each) for each in (middle, int(reached))]
    starts = [day.replace(month=1, day=1) for day in days] + [day.replace(day=1) for day in days]
    return Fraction(next((day.toordinal() for day in starts if day.toordinal() > below), middle))
