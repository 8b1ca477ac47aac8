"""Confirming whether premises of at least t give the query at least t, for every t.

Each piece has multipliers that are polynomials in t, and proves this by weak duality wherever their
signs are right. The pieces may miss finitely many thresholds: a distribution that broke the rule
would break it for all t between the query's probability and the least premise's.

sympy isolates the real roots exactly. Between two neighbouring roots no sign changes, so one sample
decides each such cell (a cylindrical decomposition of the line).
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, pairwise
from typing import Any

import sympy
from sympy.polys.rings import PolyElement

from amplia.logic.checker.document import Document
from amplia.logic.checker.envelope import Claim
from amplia.logic.checker.errors import (
    BadStep,
    Malformed,
    OpenCase,
)
from amplia.logic.checker.fields import (
    records,
    typed,
)
from amplia.logic.checker.kinds.distribution import Distribution, check_loss
from amplia.logic.checker.verdicts import reading_text, readings
from amplia.logic.deadline import check_time
from amplia.logic.language.notation import probability_text
from amplia.probability.checker.polynomials import Condition, check_cases, read_polynomial

THRESHOLD_RING, THRESHOLD = sympy.ring("t", sympy.ZZ)
_PREFERRED = Fraction(9, 10)


@dataclass(frozen=True)
class PreservationClaim(Claim):
    """Whether the query is always at least as probable as the least probable premise."""

    holds: bool
    threshold: Fraction | None = None
    probability: Fraction | None = None
    """If it is not: that of the query, where the least premise has the threshold."""

    def sentence(self) -> str:
        finding = "preserves the least premise: for every t from 0 to 1, premises of at least t"
        finding += " give it at least t"
        if self.threshold is not None and self.probability is not None:
            least, reached = map(probability_text, (self.threshold, self.probability))
            finding = "does not preserve the least premise: every premise can have at least"
            finding += f" {least} while it has {reached}"
        return "; ".join([f"{self.query} {finding}", *readings(self.base)])


def confirm_not_preserves(document: Document) -> PreservationClaim:
    """That some distribution makes the query less probable than every premise."""
    distribution = Distribution.read(
        document, document.fields("claim distribution")["distribution"]
    )
    least, reached = check_loss(document.base.as_defaults, document.query, distribution)
    return PreservationClaim(document.base, document.query, False, least, reached)


def confirm_preserves(document: Document) -> PreservationClaim:
    """That premises of at least t give the query at least t, for every t."""
    given = document.fields("claim pieces")["pieces"]
    pieces = records(given, "premises multipliers scale cases", "pieces")
    missed = uncovered_threshold([_conditions(document, piece) for piece in pieces])
    OpenCase.unless(missed is None, f"no piece proves the rule at the threshold {missed}")
    return PreservationClaim(document.base, document.query, True)


def _conditions(document: Document, piece: dict[str, Any]) -> list[Condition]:
    """The conditions on t under which a piece is a proof."""
    premises, summands = document.premises(piece["premises"]), []
    given = typed(piece["multipliers"], list, "multipliers")
    Malformed.unless(len(given) == len(premises), "each premise needs one multiplier")
    *multipliers, scale = (read_polynomial(p, THRESHOLD_RING) for p in (*given, piece["scale"]))
    for index, multiplier in zip(premises, multipliers, strict=True):
        if (default := document.base.statements[index].as_default) is None:
            raise BadStep(reading_text(document.base.statements[index]))
        summands.append((default.conditional, multiplier, multiplier * THRESHOLD))
    summands.append((document.query.contrary, scale, scale * (1 - THRESHOLD)))
    certain = [statement.strict for statement in document.base.statements if statement.strict]
    losses = (-total for total in check_cases(document, piece["cases"], summands, certain))
    return [Condition(scale, True), *map(Condition, [*multipliers, *losses])]


def uncovered_threshold(pieces: Sequence[Sequence[Condition]]) -> Fraction | None:
    """A threshold in a cell where no piece has all its conditions met; None if there is none."""
    for sample in _samples({condition.polynomial for piece in pieces for condition in piece}):
        check_time()
        if not any(all(condition.holds_at([sample]) for condition in piece) for piece in pieces):
            return sample
    return None


def _samples(polynomials: Iterable[PolyElement]) -> list[Fraction]:
    """A short decimal in each cell between 0 and 1, the highest first."""
    irreducible = {THRESHOLD, THRESHOLD - 1}
    for polynomial in filter(None, polynomials):
        check_time()
        irreducible.update(factor for factor, _ in polynomial.factor_list()[1])
    factors = [sympy.Poly(factor.as_expr()) for factor in irreducible]
    width = sympy.Rational(1, 100)
    while True:
        # Distinct irreducible factors share no root, so their intervals come apart in the end.
        check_time()
        # Without `fast`, a root near 0 is approached in steps that may number billions.
        isolated = [f.intervals(eps=width, inf=0, sup=1, sqf=True, fast=True) for f in factors]
        spans = sorted([Fraction(end.p, end.q) for end in span] for span in chain(*isolated))
        gaps = [(below[1], above[0]) for below, above in pairwise(spans)]
        if all(low < high for low, high in gaps):
            return [_between(low, high) for low, high in reversed(gaps)]
        width = width**2


def _between(low: Fraction, high: Fraction) -> Fraction:
    sample, places = _PREFERRED, 1
    while not low < sample < high:
        sample, places = round((low + high) / 2, places), places + 1
    return sample
