"""Solving one small program for thousands of sets of numbers, by reusing its optimal bases.

A basis that recurs is solved once in symbols. Its requirements are those of a certificate, so
wherever they hold, its formula is exact. Elsewhere the simplex method runs.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from operator import mul
from typing import NamedTuple

from sympy.polys.rings import PolyElement, PolyRing

from amplia.logic.checker.fields import scaled
from amplia.probability.checker.polynomials import evident_sign, value_at
from amplia.probability.tight.formulas.listed import OptimalBasis, optimal_basis
from amplia.probability.tight.formulas.parametric import ParametricProgram
from amplia.probability.tight.search.signs import Signs

_SIGHTINGS_TO_SOLVE, _MOST_ROWS_TO_SOLVE = 3, 8
_Terms = tuple[tuple[int, ...], tuple[int, ...]]
"""A multilinear polynomial: its coefficients, and for each the set of its symbols, as bits."""


class Point(dict[int, int]):
    """Numbers for the symbols. It maps a set of them to their product, times a constant."""

    def __init__(self, numbers: Sequence[Fraction]) -> None:
        self.numbers = numbers
        self._denominator, self._numerators = scaled(numbers)
        self[0] = self._denominator ** len(numbers)

    def __missing__(self, symbols: int) -> int:
        last = symbols.bit_length() - 1
        self[symbols] = self[symbols ^ 1 << last] // self._denominator * self._numerators[last]
        return self[symbols]

    def value(self, terms: _Terms) -> int:
        """The polynomial's value, times that constant."""
        return sum(map(mul, terms[0], map(self.__getitem__, terms[1])))


class _Region(NamedTuple):
    """Where a basis is optimal. It has no masses if the antecedent is impossible there."""

    at_least_0: list[_Terms]
    above_0: list[_Terms]
    masses: dict[int, _Terms]
    quotient: list[_Terms]

    def contains(self, point: Point) -> bool:
        for terms in self.at_least_0:
            if point.value(terms) < 0:
                return False
        return all(point.value(terms) > 0 for terms in self.above_0)


class ReusedProgram:
    """A program whose constraints have polynomials for `least`, with values from 0 to 1."""

    def __init__(self, ring: PolyRing, leasts: Sequence[PolyElement], signs: Signs) -> None:
        self._leasts, self._signs = leasts, signs
        self._parametric = ParametricProgram(ring, leasts, signs)
        self._regions: list[_Region] = []
        self._sightings: dict[tuple[object, ...], int] = {}

    def support(self, point: Point) -> list[int]:
        """The columns with mass in a solution; none if the goal, a certainty, is impossible."""
        if isinstance(found := self._solved(point), OptimalBasis):
            return list(found.masses)
        return [column for column, mass in found.masses.items() if point.value(mass)]

    def maximum(self, point: Point) -> Fraction:
        """The greatest probability of the goal, whose antecedent must be possible."""
        if isinstance(found := self._solved(point), OptimalBasis):
            return found.value or Fraction(0)
        return Fraction(*map(point.value, found.quotient))

    def _solved(self, point: Point) -> _Region | OptimalBasis:
        for position, region in enumerate(self._regions):
            if region.contains(point):
                self._regions.insert(position // 2, self._regions.pop(position))
                return region
        basis = optimal_basis([value_at(each, point.numbers) for each in self._leasts], self._signs)
        key = (*basis.columns, None, *basis.tight)
        self._sightings[key] = self._sightings.get(key, 0) + 1
        if self._sightings[key] == _SIGHTINGS_TO_SOLVE and len(basis.tight) <= _MOST_ROWS_TO_SOLVE:
            self._regions.append(self._region(basis, point.numbers))
        return basis

    def _region(self, basis: OptimalBasis, numbers: Sequence[Fraction]) -> _Region:
        masses, quotient = {}, []
        if basis.value is None:
            required = self._parametric.dual(basis, numbers).required
        else:
            primal, dual = self._parametric.both(basis, numbers)
            required = [*primal.required, *dual.required]
            masses = dict(zip(primal.masses, _compiled(primal.masses.values()), strict=True))
            quotient = _compiled([primal.attained, primal.total])
        weak = {c.polynomial: None for c in required if not c.is_strict}
        doubtful = sorted((each for each in weak if evident_sign(each) <= 0), key=len)
        strict = (c.polynomial for c in required if c.is_strict)
        return _Region(_compiled(doubtful), _compiled(strict), masses, quotient)


def _compiled(polynomials: Iterable[PolyElement]) -> list[_Terms]:
    return [
        (
            tuple(map(int, polynomial.values())),
            tuple(sum(power << bit for bit, power in enumerate(powers)) for powers in polynomial),
        )
        for polynomial in polynomials
    ]
