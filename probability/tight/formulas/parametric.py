"""Parametric linear programming: solving a basis again with symbols for the numbers.

Masses and multipliers become polynomials. Wherever the masses still meet the premises they attain
the formula, and wherever the multipliers still bound the goal nothing exceeds it.

See Gass and Saaty, "The computational algorithm for the parametric objective function" (Naval
Research Logistics Quarterly 2, 1955), for the idea in one parameter.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

import numpy as np
from sympy.polys.rings import PolyElement, PolyRing

from amplia.logic.deadline import check_time
from amplia.probability.checker.polynomials import Condition, value_at
from amplia.probability.tight.formulas.listed import OptimalBasis
from amplia.probability.tight.search.signs import Signs


class Primal(NamedTuple):
    """Masses by column. They give the goal attained / total, where the requirements hold."""

    masses: dict[int, PolyElement]
    attained: PolyElement
    total: PolyElement
    required: list[Condition]


class Dual(NamedTuple):
    """Multipliers by row. They bound the goal by ceiling / scale, where the requirements hold."""

    multipliers: dict[int, PolyElement]
    ceiling: PolyElement
    scale: PolyElement
    cases: list[list[int]]
    required: list[Condition]


class ParametricProgram:
    """A program with a polynomial for each constraint's `least`. Signs are chosen at a point."""

    def __init__(self, ring: PolyRing, leasts: Sequence[PolyElement], signs: Signs) -> None:
        self._ring, self._signs = ring, signs
        self._surplus = [{sign: surplus(least, sign) for sign in (1, 0, -1)} for least in leasts]

    def primal(self, basis: OptimalBasis, point: Sequence[Fraction]) -> Primal:
        """The masses of a basis in which the antecedent is possible."""
        *rows, goal = self._rows(basis)
        masses = coprime(null_vector([rows[row] for row in basis.tight], self._ring.one))
        if value_at(self._weighed(map(abs, goal), masses), point) < 0:
            masses = [-mass for mass in masses]
        attained = self._weighed((int(sign > 0) for sign in goal), masses)
        total = self._weighed(map(abs, goal), masses)
        required = _required(total, [*masses, *(self._weighed(row, masses) for row in rows)])
        by_column = {column: m for column, m in zip(basis.columns, masses, strict=True) if m}
        return Primal(by_column, attained, total, required)

    def dual(self, basis: OptimalBasis, point: Sequence[Fraction]) -> Dual:
        """The multipliers of a basis."""
        *rows, goal = self._rows(basis)
        if basis.value is None:
            last = [[abs(sign) + int(sign > 0) for sign in goal]]
        else:
            last = [[-abs(sign) for sign in goal], [int(sign > 0) for sign in goal]]
        matrix = list(zip(*(rows[row] for row in basis.tight), *last, strict=True))
        solved = coprime(null_vector(matrix, self._ring.one))
        *found, scale = solved if value_at(solved[-1], point) > 0 else [-each for each in solved]
        ceiling = self._ring.zero if basis.value is None else found.pop()
        multipliers = {row: m for row, m in zip(basis.tight, found, strict=True) if m}
        return self.bounding(multipliers, ceiling, scale)

    def both(self, basis: OptimalBasis, point: Sequence[Fraction]) -> tuple[Primal, Dual]:
        """The masses, and multipliers that show them to be the best."""
        primal = self.primal(basis, point)
        if primal.attained == primal.total:  # No probability exceeds 1.
            return primal, self.bounding({}, self._ring.one, self._ring.one)
        dual = self.dual(basis, point)
        if primal.attained * dual.scale != dual.ceiling * primal.total:
            raise ArithmeticError("the masses and the multipliers of one basis disagree")
        return primal, dual

    def bounding(
        self, multipliers: dict[int, PolyElement], ceiling: PolyElement, scale: PolyElement
    ) -> Dual:
        """What it takes for these multipliers to prove this ceiling."""
        terms = [
            {sign: multiplier * part for sign, part in self._surplus[row].items()}
            for row, multiplier in multipliers.items()
        ]
        terms.append({1: scale - ceiling, 0: self._ring.zero, -1: -ceiling})
        cases = list(_maximal(self._signs[[*multipliers, -1]]))
        losses = (
            -sum(term[sign] for term, sign in zip(terms, case, strict=True)) for case in cases
        )
        required = _required(scale, [*multipliers.values(), *losses])
        return Dual(multipliers, ceiling, scale, cases, required)

    def _rows(self, basis: OptimalBasis) -> list[list[PolyElement]]:
        *premises, goal = self._signs[:, basis.columns].tolist()
        pairs = zip(self._surplus, premises, strict=True)
        return [*([by_sign[sign] for sign in signs] for by_sign, signs in pairs), goal]

    def _weighed(self, values: Iterable[object], by: Sequence[PolyElement]) -> PolyElement:
        products = (weight * value for weight, value in zip(by, values, strict=True))
        return sum(products, self._ring.zero)


def _required(positive: PolyElement, others: list[PolyElement]) -> list[Condition]:
    return [Condition(positive, True), *map(Condition, filter(None, dict.fromkeys(others)))]


def _maximal(signs: Signs) -> Iterator[list[int]]:
    """The columns that no other reaches in every row. The sum is greatest in one of these."""
    while signs.size:
        check_time()
        top = signs[:, signs.sum(axis=0).argmax()]
        yield top.tolist()
        signs = signs[:, np.any(signs > top[:, None], axis=0)]


def polynomial_json(polynomial: PolyElement) -> list[list[int | str]]:
    """A list of terms, each a coefficient and its symbols: 2*x*y - 1 is [[2, "x", "y"], [-1]]."""
    names = [symbol.name for symbol in polynomial.ring.symbols]
    return [
        [
            int(coefficient),
            *(n for n, power in zip(names, powers, strict=True) for _ in range(power)),
        ]
        for powers, coefficient in polynomial.terms()
    ]


def case_text(signs: Sequence[int]) -> str:
    """A case as certificates have it, such as `+0-`."""
    return "".join("0+-"[sign] for sign in signs)


def surplus(least: PolyElement, sign: int) -> PolyElement:
    """[verified] - least * [antecedent]."""
    return int(sign > 0) - least * abs(sign)


def null_vector(rows: Sequence[Sequence[PolyElement]], one: PolyElement) -> list[PolyElement]:
    """The signed maximal minors of a matrix with one column more than rows. Its rows sum them to 0.

    Laplace's expansion needs no division, and so never raises a degree.
    """
    minors = {0: one}  # By the set of columns, as bits.
    for row in rows:
        extended: dict[int, PolyElement] = {}
        for used, minor in minors.items():
            check_time()
            for column, entry in enumerate(row):
                if entry and not used >> column & 1:
                    term = minor * entry * (-1) ** (used >> column).bit_count()
                    extended[used | 1 << column] = extended.get(used | 1 << column, 0) + term
        minors = {used: minor for used, minor in extended.items() if minor}
    every = (1 << len(rows) + 1) - 1
    return [minors.get(every ^ 1 << j, 0 * one) * (-1) ** j for j in range(len(rows) + 1)]


def coprime(polynomials: list[PolyElement]) -> list[PolyElement]:
    """The polynomials without their common factors."""
    ordered = sorted(filter(None, polynomials), key=len)
    if not ordered:
        return polynomials
    divisor = reduce(lambda known, next_: known if known == 1 else known.gcd(next_), ordered)
    return [polynomial.exquo(divisor) for polynomial in polynomials]
