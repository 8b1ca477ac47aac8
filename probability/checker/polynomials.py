"""Proving the signs of multilinear polynomials, for symbols strictly between 0 and 1.

Such a polynomial's value is a mean, with positive weights, of its values at the corners of the
cube. So what holds at all corners holds throughout. sympy splits products into their factors.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import prod
from operator import add
from typing import NamedTuple

import sympy
from sympy.polys.rings import PolyElement, PolyRing
from sympy.printing.str import StrPrinter

from amplia.logic import limits
from amplia.logic.checker.classical import refute
from amplia.logic.checker.document import Document
from amplia.logic.checker.fields import require, typed
from amplia.logic.deadline import check_time
from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import Formula, disj, neg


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
    require(is_multilinear, "a polynomial has a higher power of a symbol")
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


_COEFFICIENT_BITS = 64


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


def read_polynomial(value: object, ring: PolyRing) -> PolyElement:
    """The reverse of `polynomial_json`."""
    listed = typed(value, list, "a polynomial")
    require(len(listed) <= limits.POLYNOMIAL_TERMS, "a polynomial has too many terms")
    names = [symbol.name for symbol in ring.symbols]
    terms: dict[tuple[int, ...], int] = {}
    for term in (typed(entry, list, "a term") for entry in listed):
        coefficient = typed(term[0] if term else None, int, "a coefficient")
        require(coefficient.bit_length() <= _COEFFICIENT_BITS, "a coefficient is too large")
        require(len(term) - 1 <= limits.THRESHOLD_DEGREE, "a term's degree is too high")
        require(all(name in names for name in term[1:]), "a term has an unknown symbol")
        powers = tuple(map(term[1:].count, names))
        terms[powers] = terms.get(powers, 0) + coefficient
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


_MARKS = {1: "+", 0: "0", -1: "-"}
_SIGNS = {mark: sign for sign, mark in _MARKS.items()}


def case_text(signs: Sequence[int]) -> str:
    """A case as certificates have it, such as `+0-`."""
    return "".join(_MARKS[sign] for sign in signs)


def surplus(least: PolyElement, sign: int) -> PolyElement:
    """[verified] - least * [antecedent]."""
    return int(sign > 0) - least * abs(sign)


def checked_cases(
    document: Document, value: object, conditionals: Sequence[Conditional], certain: list[Formula]
) -> list[list[int]]:
    """Confirm that the cases dominate every world in which `certain` holds, and give them."""
    cases = []
    for text in (typed(entry, str, "a case") for entry in typed(value, list, "cases")):
        fits = len(text) == len(conditionals) and set(text) <= set(_SIGNS)
        require(fits, "a case needs one of +, 0 and - for each multiplier and for the goal")
        cases.append([_SIGNS[mark] for mark in text])
    above = [{0: each.verified, -1: neg(each.falsified)} for each in conditionals]
    escapes = [
        disj(*(higher[sign] for higher, sign in zip(above, case, strict=True) if sign < 1))
        for case in cases
    ]
    refute([*certain, *escapes], document.refuter, "the cases leave a world out")
    return cases
