"""That premises of at least t give the query at least t, for every t.

Each piece has multipliers that are polynomials in t, and proves this by weak duality wherever their
signs are right. The pieces may miss finitely many thresholds: a distribution that broke the rule
would break it for all t between the query's probability and the least premise's.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, pairwise

import sympy
from sympy.polys.rings import PolyElement

from amplia.logic.checker.document import HEADER, Document
from amplia.logic.checker.envelope import Claim
from amplia.logic.checker.fields import fields, require, typed
from amplia.logic.checker.kinds.distribution import Distribution, check_loss
from amplia.logic.checker.verdicts import reading_text
from amplia.logic.deadline import check_time
from amplia.logic.language.base import Base
from amplia.logic.language.notation import probability_text
from amplia.probability.checker.polynomials import (
    Condition,
    checked_cases,
    read_polynomial,
    surplus,
)


@dataclass(frozen=True)
class PreservationClaim(Claim):
    """That the query is never less probable than the least probable premise."""

    holds: bool = True

    def sentence(self) -> str:
        return (
            f"{self.query} preserves the least premise: for every t from 0 to 1, "
            f"premises of at least t give it at least t{readings_text(self.base)}"
        )


def confirm_preserves(document: Document) -> PreservationClaim:
    json = fields(document.json, f"{HEADER} claim pieces", "a certificate")
    pieces = [_conditions(document, piece) for piece in typed(json["pieces"], list, "pieces")]
    missed = uncovered_threshold(pieces)
    require(missed is None, f"no piece proves the rule at the threshold {missed}")
    return PreservationClaim(document.base, document.query)


def _conditions(document: Document, value: object) -> list[Condition]:
    """The conditions on t under which a piece is a proof."""
    piece = fields(value, "premises multipliers scale cases", "a piece")
    defaults = []
    for statement in (document.base.statements[i] for i in document.premises(piece["premises"])):
        require(
            statement.as_default, f"by its numbers, premise {statement.label[:80]} is no default"
        )
        defaults.append((statement.as_default or statement).conditional)
    listed = typed(piece["multipliers"], list, "multipliers")
    require(len(listed) == len(defaults), "each premise needs one multiplier")
    *multipliers, scale = (read_polynomial(p, THRESHOLD_RING) for p in (*listed, piece["scale"]))
    terms = [*((m, THRESHOLD) for m in multipliers), (scale, 1 - THRESHOLD)]
    certain = [statement.strict for statement in document.base.statements if statement.strict]
    conditions = [Condition(scale, True), *map(Condition, multipliers)]
    for case in checked_cases(
        document, piece["cases"], [*defaults, document.query.contrary], certain
    ):
        gain = sum(m * surplus(least, sign) for (m, least), sign in zip(terms, case, strict=True))
        conditions.append(Condition(-gain))
    return conditions


@dataclass(frozen=True)
class LossClaim(Claim):
    """The probabilities of the least probable premise, and of the query, in one distribution."""

    threshold: Fraction
    probability: Fraction
    holds: bool = False

    def sentence(self) -> str:
        return (
            f"{self.query} does not preserve the least premise: every premise can have at least "
            f"{probability_text(self.threshold)} while it has {probability_text(self.probability)}"
            f"{readings_text(self.base)}"
        )


def readings_text(base: Base) -> str:
    """Preservation speaks of defaults, so a claim names the premises that are read otherwise."""
    reread = (s for s in base.statements if s.reading in ("contrary", "no default"))
    return "".join(f"; {reading_text(statement)}" for statement in reread)


def confirm_not_preserves(document: Document) -> LossClaim:
    json = fields(document.json, f"{HEADER} claim distribution", "a certificate")
    distribution = Distribution.read(document, json["distribution"])
    least, reached = check_loss(document.base.as_defaults, document.query, distribution)
    return LossClaim(document.base, document.query, least, reached)


THRESHOLD_RING, THRESHOLD = sympy.ring("t", sympy.ZZ)
_PREFERRED = Fraction(9, 10)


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
