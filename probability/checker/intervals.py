"""Confirming tight intervals, impossible antecedents and conflicts, by weak duality.

A distribution shows that a value is attained. That no distribution gives a goal more than a ceiling
follows if [verified] - ceiling * [antecedent], plus multiples of constraints, whose expectations
are not negative, is positive in no world.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import compress
from typing import Any

from sympy import QQ, Add, Integer, Rational, ring

from amplia.logic.checker.cost_bound import check_cost_bound
from amplia.logic.checker.document import Document
from amplia.logic.checker.envelope import Claim
from amplia.logic.checker.errors import (
    BadBound,
    BadStep,
    BadWitness,
    Malformed,
    OtherClaim,
    within,
)
from amplia.logic.checker.fields import (
    DENOMINATOR_BITS,
    fields,
    listed,
    number,
    records,
    scaled,
    typed,
)
from amplia.logic.checker.kinds.distribution import Distribution
from amplia.logic.deadline import check_time
from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import TRUE
from amplia.logic.language.notation import probability_text
from amplia.probability.checker.branching import check_branching
from amplia.probability.checker.constraints import (
    ENDS,
    Constraint,
    Constraints,
    Weighted,
    as_penalties,
    possibility,
)
from amplia.probability.checker.elimination import check_elimination

_, _VERIFIED, _FALSIFIED = ring("verified, falsified", QQ)


@dataclass(frozen=True)
class RangeClaim(Claim):
    """The least and the greatest probability of the query, if it has any."""

    finding: str
    lower: Fraction | None = None
    upper: Fraction | None = None
    conflict: tuple[str, ...] = ()
    """The labels of a minimal set of premises that cannot be met, if that is the claim."""

    def sentence(self) -> str:
        if self.conflict:
            return f"{self.finding}, and each is needed for that: {', '.join(self.conflict)}"
        if self.lower is None or self.upper is None:
            return f"{self.query}: {self.finding}"
        ends = f"{probability_text(self.lower)} to {probability_text(self.upper)}"
        return f"{self.query}: {self.finding} from exactly {ends}"


def confirm_interval(document: Document) -> RangeClaim:
    """That both ends are attained, and that nothing lies beyond them."""
    document.fields("claim lower upper")
    lower, upper = check_ends(document, range(len(document.base.statements)))
    return RangeClaim(document.base, document.query, "its probability ranges", lower, upper)


def confirm_impossible(document: Document) -> RangeClaim:
    """That the premises can be met, but only with probability 0 on the antecedent."""
    json = document.fields("claim distribution multipliers steps")
    premises, query = range(len(document.base.statements)), document.query
    check_distribution(document, json["distribution"], premises)
    check_ceiling(document, json, possibility(query.antecedent), Fraction(0), premises)
    finding = "the premises can be met, and give its antecedent probability 0"
    return RangeClaim(document.base, query, finding)


def confirm_conflict(document: Document) -> RangeClaim:
    """That no distribution meets some premises, and that without any one of them some does."""
    json = document.fields("claim premises distributions multipliers steps")
    premises = document.premises(json["premises"])
    check_ceiling(document, json, possibility(TRUE), Fraction(0), premises)
    for distribution, rest in each_spared(document, json["distributions"], premises):
        check_distribution(document, distribution, rest)
    labels, finding = document.base.labels(premises), "no distribution meets these premises"
    return RangeClaim(document.base, document.query, finding, conflict=tuple(labels))


def each_spared(
    document: Document, value: object, premises: list[int]
) -> Iterator[tuple[object, list[int]]]:
    """For a minimal set: each premise's entry in a list of evidence, with the other premises."""
    OtherClaim.unless(document.query == possibility(TRUE), "the query must be true => true")
    entries = typed(value, list, "the evidence that each premise is needed")
    Malformed.unless(len(entries) == len(premises), "each premise needs evidence that it is needed")
    for spared, entry in zip(premises, entries, strict=True):
        yield entry, [index for index in premises if index != spared]


def check_ends(document: Document, premises: Sequence[int]) -> Iterator[Fraction]:
    """Confirm the fields `lower` and `upper` under these premises, and give the two bounds."""
    query = document.query
    for end in ENDS:
        with within(f"{end} end"):
            entry = fields(document.json[end], "bound distribution multipliers steps", "an end")
            claimed = number(entry["bound"], "a bound")
            found = check_distribution(document, entry["distribution"], premises)
            masses = list(map(Integer, found.weights))
            verified = Add(*compress(masses, found.truths(query.verified)))
            possible = Add(*compress(masses, found.truths(query.antecedent)))
            BadWitness.unless(possible > 0, "the distribution gives the antecedent probability 0")
            is_attained = verified / possible == Rational(claimed)
            BadBound.unless(is_attained, "the distribution attains another value")
            goal, ceiling = (query.contrary, 1 - claimed) if end == "lower" else (query, claimed)
            check_ceiling(document, entry, goal, ceiling, premises)
        yield claimed


def check_distribution(document: Document, value: object, premises: Iterable[int]) -> Distribution:
    """Confirm that a list of worlds is a distribution that meets the premises."""
    found = Distribution.read(document, value)
    for statement in (document.base.statements[index] for index in premises):
        ends = [end for end in (statement.lower, statement.upper) if end is not None]
        if ends and (mass := found.mass(statement.conditional.antecedent)):
            lower, upper = (QQ(*end.as_integer_ratio()) * mass for end in ends)
            is_met = lower <= QQ(found.mass(statement.conditional.verified)) <= upper
            BadWitness.unless(is_met, f"a distribution does not meet premise {statement.label}")
    return found


def check_ceiling(
    document: Document,
    entry: dict[str, Any],
    goal: Conditional,
    ceiling: Fraction,
    premises: Sequence[int],
) -> None:
    """Confirm the ceiling under the premises, by the entry's `multipliers` and `steps`."""
    uncertain, certain = Constraints.of(document.base, premises)
    summands = []
    for constraint, value in listed_multipliers(document, entry["multipliers"], uncertain):
        multiplier = number(value, "a multiplier")
        BadStep.unless(multiplier > 0, "a multiplier is not positive")
        summands.append((constraint.conditional, constraint.least, multiplier))
    terms = expanded([*summands, (goal, ceiling, Fraction(1))])
    steps = listed(entry["steps"], dict, "steps")
    if len(steps) == 1 and "eliminate" in steps[0]:
        check_elimination(document.base, premises, terms, steps[0])
    elif len(steps) == 1 and "tree" in steps[0]:
        check_branching(document, *as_penalties(terms), certain, steps[0])
    else:
        # With sympy's numbers for weights, sympy evaluates the inequality in each cover.
        exact = [(conditional, Integer(gain), Integer(loss)) for conditional, gain, loss in terms]
        check_cost_bound(*as_penalties(exact), certain, steps, document.refuter)


def expanded(summands: Sequence[tuple[Conditional, Fraction, Fraction]]) -> list[Weighted]:
    """sympy multiplies out each m * ([verified] - least * [antecedent]), as a polynomial.

    The coefficients come over one denominator, so that the steps need no division.
    """
    coefficients: list[Any] = []
    for _, least, multiplier in summands:
        check_time()
        m, limit = (QQ(*each.as_integer_ratio()) for each in (multiplier, least))
        summand = (_VERIFIED - (_VERIFIED + _FALSIFIED) * limit) * m
        coefficients += summand.coeff(_VERIFIED), -summand.coeff(_FALSIFIED)
    weights = list(map(int, scaled(coefficients, DENOMINATOR_BITS)[1]))
    return list(zip([summand[0] for summand in summands], weights[::2], weights[1::2], strict=True))


def listed_multipliers(
    document: Document, value: object, uncertain: Iterable[Constraint]
) -> Iterator[tuple[Constraint, object]]:
    """Each constraint that a list of multipliers names, with its multiplier still unread."""
    unused = {(document.base.statements[c.premise].label, c.end): c for c in uncertain}
    for item in records(value, "premise end multiplier", "multipliers"):
        key: Any = typed(item["premise"], str, "a label"), typed(item["end"], str, "an end")
        BadStep.unless(key in unused, "a multiplier is repeated, or belongs to no uncertain limit")
        yield unused.pop(key), item["multiplier"]
