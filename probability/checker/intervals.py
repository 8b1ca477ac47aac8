"""Confirming tight intervals, impossible antecedents and conflicts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from sympy import Integer, Rational

from amplia.logic.checker.document import HEADER, Document
from amplia.logic.checker.envelope import Claim
from amplia.logic.checker.fields import fields, number, require, typed
from amplia.logic.checker.kinds.distribution import Distribution
from amplia.logic.errors import CheckError
from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import TRUE
from amplia.logic.language.notation import probability_text
from amplia.probability.checker.ceilings import check_ceiling
from amplia.probability.checker.constraints import ENDS, End, goal_of, possibility


class CheckedDistribution:
    """A certificate's list of worlds, confirmed to be a distribution that meets the premises."""

    def __init__(self, document: Document, value: object, premises: Iterable[int]) -> None:
        self._distribution = Distribution.read(document, value)
        for statement in (document.base.statements[index] for index in premises):
            if (lower := statement.lower) is not None and (upper := statement.upper) is not None:
                verified, possible = self.masses(statement.conditional)
                is_met = verified * lower.denominator >= possible * lower.numerator
                is_met &= verified * upper.denominator <= possible * upper.numerator
                require(is_met, f"a distribution does not meet premise {statement.label[:80]}")

    def masses(self, conditional: Conditional) -> tuple[Integer, Integer]:
        """The probabilities of its verification and of its antecedent, times one constant."""
        mass = self._distribution.mass
        return Integer(mass(conditional.verified)), Integer(mass(conditional.antecedent))


@dataclass(frozen=True)
class IntervalClaim(Claim):
    """The least and the greatest probability of the query."""

    lower: Fraction
    upper: Fraction
    conflict: tuple[str, ...] = ()

    def sentence(self) -> str:
        ends = f"{probability_text(self.lower)} to {probability_text(self.upper)}"
        return f"{self.query}: its probability ranges from exactly {ends}"


def confirm_interval(document: Document) -> IntervalClaim:
    json = fields(document.json, f"{HEADER} claim lower upper", "a certificate")
    lower, upper = check_ends(document, json, range(len(document.base.statements)))
    return IntervalClaim(document.base, document.query, lower, upper)


def check_ends(
    document: Document, json: Mapping[str, Any], premises: Sequence[int]
) -> list[Fraction]:
    """Confirm the fields `lower` and `upper` under these premises, and give the two bounds."""
    bounds = []
    for end in ENDS:
        try:
            bounds.append(_check_end(document, json[end], end, premises))
        except CheckError as error:
            raise CheckError(f"{end} end: {error.message}") from None
    return bounds


def _check_end(document: Document, value: object, end: End, premises: Sequence[int]) -> Fraction:
    entry = fields(value, "bound distribution multipliers steps", "an end")
    bound = number(entry["bound"], "a bound")
    distribution = CheckedDistribution(document, entry["distribution"], premises)
    verified, possible = distribution.masses(document.query)
    require(possible > 0, "the distribution gives the antecedent probability 0")
    is_attained = verified / possible == Rational(bound.numerator, bound.denominator)
    require(is_attained, "the distribution attains another value")
    ceiling = 1 - bound if end == "lower" else bound
    check_ceiling(document, entry, goal_of(document.query, end), ceiling, premises)
    return bound


@dataclass(frozen=True)
class ImpossibleClaim(Claim):
    """The query has no interval."""

    lower: None = None
    upper: None = None
    conflict: tuple[str, ...] = ()

    def sentence(self) -> str:
        return f"{self.query}: the premises can be met, and give its antecedent probability 0"


def confirm_impossible(document: Document) -> ImpossibleClaim:
    json = fields(document.json, f"{HEADER} claim distribution multipliers steps", "a certificate")
    base, query = document.base, document.query
    premises = range(len(base.statements))
    CheckedDistribution(document, json["distribution"], premises)
    check_ceiling(document, json, possibility(query.antecedent), Fraction(0), premises)
    return ImpossibleClaim(base, query)


@dataclass(frozen=True)
class ConflictClaim(Claim):
    """A minimal set of premises that cannot be met, by their labels."""

    conflict: tuple[str, ...]
    lower: None = None
    upper: None = None

    def sentence(self) -> str:
        labels = ", ".join(self.conflict)
        return f"no distribution meets these premises, and each is needed for that: {labels}"


def confirm_conflict(document: Document) -> ConflictClaim:
    names = f"{HEADER} claim premises distributions multipliers steps"
    json, base, query = fields(document.json, names, "a certificate"), document.base, document.query
    require(query == possibility(TRUE), "the query of a conflict must be true => true")
    premises = document.premises(json["premises"])
    distributions = typed(json["distributions"], list, "distributions")
    require(len(distributions) == len(premises), "each premise needs one distribution")
    check_ceiling(document, json, query, Fraction(0), premises)
    for spared, distribution in zip(premises, distributions, strict=True):
        CheckedDistribution(document, distribution, (i for i in premises if i != spared))
    return ConflictClaim(base, query, tuple(base.labels(premises)))
