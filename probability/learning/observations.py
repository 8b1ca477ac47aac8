"""Formulas in the rows of a table, by Kleene's three-valued logic.

A set of rows is an integer whose bit k stands for row k. A formula that comes out true or false
in a row has that value however the row's missing cells are filled.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from operator import and_, or_
from typing import NamedTuple

import numpy as np

from amplia.logic.errors import InputError
from amplia.logic.language.base import Conditional
from amplia.logic.language.comparisons import comparison_of
from amplia.logic.language.formula import Formula, atoms_of, bottom_up
from amplia.probability.scoring.validation import Array

Rows = int
BLANK = "?"
"""If an attribute has this value, a missing cell stands for it."""

_MOST_SHUFFLED = 10**7


def rows_where(flags: Array) -> Rows:
    """The rows whose flag is set."""
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def flags_of(rows: Rows, size: int) -> Array:
    """For each of so many rows, whether it is among these."""
    packed = np.frombuffer(rows.to_bytes((size + 7) // 8, "little"), np.uint8)
    return np.unpackbits(packed, count=size, bitorder="little").astype(bool)


class Tally:
    """Counts sets of rows, each row as often as its weight says."""

    def __init__(self, weights: Array) -> None:
        self.weights = weights
        counts = weights.astype(np.int64)
        self.planes = [
            rows_where(counts >> bit & 1) for bit in range(int(counts.max()).bit_length())
        ]
        """For each bit of a count, the rows that have it."""
        self._is_whole = bool((counts == weights).all())
        self.total = self.count((1 << len(weights)) - 1)

    def count(self, rows: Rows) -> float:
        """The weight of these rows. It is an integer if all weights are."""
        if self._is_whole:
            return sum((rows & plane).bit_count() << bit for bit, plane in enumerate(self.planes))
        size = len(self.weights)
        return float(self.weights[flags_of(rows & (1 << size) - 1, size)].sum())


def held_out(counts: Array, share: float, seed: int) -> Array:
    """For each row, how many of the observations that it counts are set aside by lot.

    The same arguments give the same lot, and so does the table with each row written out.
    """
    if not 0 <= share < 1:
        raise InputError(f"the share of rows to hold out must lie from 0 to below 1, not {share}")
    if seed < 0:
        raise InputError(f"the seed must not be negative, as {seed} is")
    whole, lot = counts.astype(np.int64), np.random.default_rng(seed)
    size = int(whole.sum())
    if share and not 0 < round(size * share) < size:
        raise InputError(f"holding out {share} of {size} rows leaves one part empty")
    if size > max(_MOST_SHUFFLED, len(counts)):
        return lot.binomial(whole, share)
    drawn = np.append(0, np.cumsum(lot.permutation(size) < round(size * share)))
    aside: Array = np.diff(drawn[np.append(0, whole.cumsum())])
    return aside


def subject_of(atom_name: str) -> str:
    """The attribute that an atom compares, or the plain atom itself."""
    comparison = comparison_of(atom_name)
    return atom_name if comparison is None else comparison.attribute


def subjects_in(*formulas: Formula) -> list[str]:
    """The attributes and plain atoms that the formulas speak of, in order of appearance."""
    return list(dict.fromkeys(map(subject_of, atoms_of(formulas))))


class Truth(NamedTuple):
    """The rows in which something is known to be true, and known to be false."""

    true: Rows
    false: Rows


class Counts(NamedTuple):
    """How many rows verify a conditional, falsify it, or do not show whether they falsify it."""

    verified: float
    falsified: float
    unknown: float

    @classmethod
    def of(cls, given: Truth, result: Truth, among: Tally) -> "Counts":
        """The counts for a conditional with this antecedent and this consequent."""
        verified, falsified = given.true & result.true, given.true & result.false
        unknown = ~(given.false | result.true | falsified)
        return cls(*map(among.count, (verified, falsified, unknown)))

    @property
    def known(self) -> float:
        """The rows that verify or falsify it."""
        return self.verified + self.falsified

    @property
    def frequency(self) -> Fraction | None:
        """The share of those rows that verify it, if there are any."""
        return Fraction(self.verified) / Fraction(self.known) if self.known else None


class Observations:
    """Evaluates formulas in all rows at once. `truth_of` gives the truth of an atom."""

    def __init__(self, size: int, truth_of: Callable[[str], Truth]) -> None:
        self.size = size
        self.everywhere = (1 << size) - 1
        self._truth_of = truth_of
        self._atoms: dict[str, Truth] = {}

    def __getitem__(self, formula: Formula) -> Truth:
        return self.parts(formula)[formula]

    def parts(self, formula: Formula) -> dict[Formula, Truth]:
        """The truth of each subformula, parts first."""
        values: dict[Formula, Truth] = {}
        for node in bottom_up(formula, values):
            parts = [values[part] for part in node.args]
            values[node] = self._atom(node.name) if node.op == "atom" else self._join(node, parts)
        return values

    def add(self, name: str, more: Truth) -> None:
        """Take an atom to be true and false in more rows, in which it was not known."""
        known = self._atom(name)
        self._atoms[name] = Truth(known.true | more.true, known.false | more.false)

    def counts(self, conditional: Conditional, among: Tally) -> Counts:
        """How these rows bear on a conditional."""
        return Counts.of(self[conditional.antecedent], self[conditional.consequent], among)

    def _atom(self, name: str) -> Truth:
        if name not in self._atoms:
            self._atoms[name] = self._truth_of(name)
        return self._atoms[name]

    def _join(self, node: Formula, parts: list[Truth]) -> Truth:
        trues, falses = [part.true for part in parts], [part.false for part in parts]
        match node.op:
            case "and" | "true":
                return Truth(reduce(and_, trues, self.everywhere), reduce(or_, falses, 0))
            case "or" | "false":
                return Truth(reduce(or_, trues, 0), reduce(and_, falses, self.everywhere))
            case "not":
                return Truth(falses[0], trues[0])
            case "implies":
                return Truth(falses[0] | trues[1], trues[0] & falses[1])
            case _:
                alike = trues[0] & trues[1] | falses[0] & falses[1]
                return Truth(alike, trues[0] & falses[1] | falses[0] & trues[1])
