"""Polynomials in certificates, and proofs of their signs for symbols strictly between 0 and 1.

A multilinear polynomial's value is a mean, with positive weights, of its values at the corners of
the cube. So what holds at all corners holds throughout. sympy splits products into their factors.
"""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from math import prod
from operator import add, getitem
from typing import NamedTuple

import sympy
from sympy.polys.rings import PolyElement, PolyRing
from sympy.printing.str import StrPrinter

from amplia.logic import limits
from amplia.logic.checker.document import Document
from amplia.logic.checker.errors import (
    Malformed,
    TooLarge,
)
from amplia.logic.checker.fields import (
    listed,
    typed,
)
from amplia.logic.deadline import check_time
from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import Formula, disj, neg

_COEFFICIENT_BITS = 64


class Condition(NamedTuple):
    """That a polynomial is at least 0, or above it."""

    polynomial: PolyElement
    is_strict: bool = False

    def holds_at(self, point: Sequence[Fraction]) -> bool:
        """Whether these numbers meet it."""
        value = value_at(self.polynomial, point)
        return value > 0 if self.is_strict else value >= 0

    def implies(self, other: "Condition") -> bool:
        """Whether the other polynomial is a multiple of this one plus a part that is never < 0."""
        symbols = _symbols_in(self.polynomial, other.polynomial)
        ours, theirs = (_corners(each.polynomial, symbols) for each in (self, other))
        pairs = set(zip(ours, theirs, strict=True))
        factor = max([Fraction(0), *(Fraction(b, a) for a, b in pairs if a < 0)])
        margins = [b * factor.denominator - a * factor.numerator for a, b in pairs]
        is_positive = max(margins) > 0 or (self.is_strict and factor > 0)
        return min(margins) >= 0 and (is_positive or not other.is_strict)

    def relation(self) -> sympy.Rel:
        """The condition with no minus sign: x + y >= 1."""
        polynomial = self.polynomial
        left = polynomial.ring({term: factor for term, factor in polynomial.items() if factor > 0})
        sides = left.as_expr(), (left - polynomial).as_expr()
        relation = (sympy.Gt if self.is_strict else sympy.Ge)(*sides, evaluate=False)
        return relation.reversed if sides[0].is_number else relation


def follows(wanted: Condition, known: Sequence[Condition]) -> bool:
    """Whether each factor has a sign, by itself or by a known condition, that makes it hold."""
    if not wanted.polynomial:
        return not wanted.is_strict
    if evident := evident_sign(wanted.polynomial):
        return evident > 0
    constant, found = factors(wanted.polynomial)
    signs = {constant}
    for factor in found:
        proved = [
            sign
            for sign in (1, -1)
            if evident_sign(factor) == sign
            or any(each.implies(Condition(sign * factor, wanted.is_strict)) for each in known)
        ]
        signs = {earlier * sign for earlier in signs for sign in proved}
    return any(sign > 0 for sign in signs)


def evident_sign(polynomial: PolyElement) -> int:
    """1 or -1 if that is the sign wherever all symbols lie strictly between 0 and 1; else 0."""
    values = _corners(polynomial, _symbols_in(polynomial))
    return int(max(values) > 0) - int(min(values) < 0)


def factors(polynomial: PolyElement) -> tuple[int, list[PolyElement]]:
    """The constant and the irreducible factors. With degrees of at most 1, none occurs twice."""
    check_time()
    constant, found = polynomial.factor_list()
    return int(constant), [factor for factor, _ in found]


def multilinear(polynomial: PolyElement) -> PolyElement:
    """The polynomial, if the corners do bound its values."""
    is_multilinear = all(power <= 1 for monomial in polynomial for power in monomial)
    Malformed.unless(is_multilinear, "a polynomial has a higher power of a symbol")
    return polynomial


def _symbols_in(*polynomials: PolyElement) -> list[int]:
    monomials = [monomial for polynomial in polynomials for monomial in multilinear(polynomial)]
    return [position for position, powers in enumerate(zip(*monomials, strict=True)) if any(powers)]


def _corners(polynomial: PolyElement, symbols: Sequence[int]) -> list[int]:
    """The values where each of these symbols is 0 or 1, by Yates's algorithm."""
    check_time()
    values = [0] * (1 << len(symbols))
    for monomial, coefficient in polynomial.items():
        corner = sum(monomial[symbol] << bit for bit, symbol in enumerate(symbols))
        values[corner] = int(coefficient)
    for _ in symbols:
        without = values[::2]
        values = [*without, *map(add, without, values[1::2])]
    return values


def read_polynomial(value: object, ring: PolyRing) -> PolyElement:
    """From a list of terms, each a coefficient and its symbols. No text is ever parsed."""
    check_time()
    given, names = listed(value, list, "a polynomial"), [symbol.name for symbol in ring.symbols]
    TooLarge.unless(len(given) <= limits.POLYNOMIAL_TERMS, "a polynomial has too many terms")
    terms = Counter[tuple[int, ...]]()
    for term in given:
        coefficient = typed(term[0] if term else None, int, "a coefficient")
        TooLarge.unless(coefficient.bit_length() <= _COEFFICIENT_BITS, "a coefficient is too large")
        TooLarge.unless(len(term) - 1 <= limits.THRESHOLD_DEGREE, "a term's degree is too high")
        Malformed.unless(all(name in names for name in term[1:]), "a term has an unknown symbol")
        terms[tuple(map(term[1:].count, names))] += coefficient
    return ring(terms)


def value_at(polynomial: PolyElement, point: Sequence[Fraction]) -> Fraction:
    """The value, with a number for each symbol of the ring."""
    terms = (
        int(coefficient) * prod(x**power for x, power in zip(point, powers, strict=True) if power)
        for powers, coefficient in polynomial.items()
    )
    return Fraction(sum(terms))


class _Printer(StrPrinter):  # type: ignore[misc]
    def _print_Add(self, expr: sympy.Add, order: str | None = None) -> str:
        terms = sorted(map(self._print, expr.as_ordered_terms()), key=lambda term: term[0] == "-")
        return " + ".join(terms).replace("+ -", "- ")


def expression_text(expression: sympy.Basic) -> str:
    """The expression with what is added before what is subtracted: x + y - x*y."""
    return str(_Printer().doprint(expression))


def check_cases(
    document: Document,
    value: object,
    summands: Sequence[tuple[Conditional, PolyElement, PolyElement]],
    certain: list[Formula],
) -> list[PolyElement]:
    """In each case, the sum of m * [verified] - b * [antecedent] over (conditional, m, b).

    A case says of each conditional whether it is verified (+), falsified (-) or neither (0). Where
    0 <= b <= m, a summand grows with that sign. The cases are confirmed to leave no world of
    `certain` above them all, so a sum that is positive in no case is positive in no world.
    """
    values = [{"+": m - b, "0": 0 * m, "-": -b} for _, m, b in summands]
    above = [{"0": c.verified, "-": neg(c.falsified)} for c, _, _ in summands]
    for case in (cases := listed(value, str, "cases")):
        fits = len(case) == len(summands) and set(case) <= set("+0-")
        Malformed.unless(fits, "a case needs one of +, 0 and - for each multiplier and the goal")
    escapes = (disj(*filter(None, map(dict.get, above, case))) for case in cases)
    document.refute([*certain, *escapes], "the cases leave a world out")
    return [sum(map(getitem, values, case)) for case in cases]
