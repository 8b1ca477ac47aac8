"""The branches of a lower end, such as the two of max(0, x + y - 1), found by probing."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, islice
from typing import NamedTuple

import sympy

from amplia.logic.language.base import Base, Conditional
from amplia.probability.checker.constraints import possibility
from amplia.probability.checker.polynomials import Condition, follows, value_at
from amplia.probability.checker.symbolic import Parameter, Parameters, SymbolicEnd
from amplia.probability.tight.formulas.symbolic import FormulaSearch
from amplia.probability.tight.search.program import Program

_PROBES, _MOST_BRANCHES, _MOST_TERMS = 100, 8, 120
_GRID = 101


class Branches(NamedTuple):
    """Formulas for one end, each with its conditions."""

    ends: list[SymbolicEnd]
    are_complete: bool
    """Whether it is proved that all numbers strictly between 0 and 1 fall under some branch."""


def lower_branches(base: Base, query: Conditional) -> Branches:
    """The branch for the base's own numbers comes first. Numbers without an interval have none."""
    parameters, goal = Parameters(base), possibility(query.antecedent)
    ends: list[SymbolicEnd] = []
    for point in islice(_probes(parameters.listed), _PROBES):
        if any(all(condition.holds_at(point) for condition in end.region) for end in ends):
            continue
        terms = sum(len(condition.polynomial) for end in ends for condition in end.region)
        if len(ends) == _MOST_BRANCHES or terms > _MOST_TERMS:
            return Branches(ends, False)
        probe = _with(base, dict(zip(parameters.listed, point, strict=True)))
        if Program(probe, range(len(base.statements))).maximum(goal).value:
            ends.append(FormulaSearch(probe, query).end("lower")[0])
            if _falls_to_zero(ends[-1], parameters):
                outside = Condition(-ends[-1].region[0].polynomial)
                return Branches([ends[-1], SymbolicEnd(sympy.S.Zero, (outside,))], True)
    return Branches(ends, _cover([end.region for end in ends], parameters.given))


def _falls_to_zero(end: SymbolicEnd, parameters: Parameters) -> bool:
    """Whether the formula holds for lower limits near 1, and down to where it is 0.

    Weaker premises cannot raise a lower end, so it is then 0 for all other numbers.
    """
    if len(end.region) != 1 or any(each.role != "lower" for each in parameters.listed):
        return False
    (polynomial, is_strict), ones = end.region[0], [Fraction(1)] * len(parameters.listed)
    is_factor = not parameters.ring(sympy.numer(end.formula)) % polynomial
    return is_factor and not is_strict and value_at(polynomial, ones) > 0


def _probes(parameters: Sequence[Parameter]) -> Iterator[list[Fraction]]:
    """The base's own numbers, and then random ones with each interval's limits in order."""
    yield [parameter.value for parameter in parameters]
    generator = random.Random(0)
    while parameters:
        # Most branches of a rule with many premises lie where all of these are probable.
        grid = range(generator.choice([1, _GRID * 3 // 4]), _GRID)
        drawn: dict[int, list[Fraction]] = {}
        for parameter, number in zip(
            parameters, generator.sample(grid, len(parameters)), strict=True
        ):
            drawn.setdefault(parameter.premise, []).append(Fraction(number, _GRID))
        yield [(max if p.role == "upper" else min)(drawn[p.premise]) for p in parameters]


def _cover(regions: Sequence[Sequence[Condition]], known: Sequence[Condition]) -> bool:
    """Whether a proof by cases shows that all numbers with the known conditions lie in a region."""
    sums = (
        Condition(one.polynomial + two.polynomial, one.is_strict or two.is_strict)
        for one, two in combinations(known, 2)
    )
    facts = [*known, *sums]
    open_ = [
        [condition for condition in region if not follows(condition, facts)]
        for region in regions
        if not any(follows(_negation(condition), facts) for condition in region)
    ]
    if not open_ or not (nearest := min(open_, key=len)):
        return bool(open_)
    return all(_cover(open_, [*known, case]) for case in (_negation(nearest[0]), nearest[0]))


def _negation(condition: Condition) -> Condition:
    return Condition(-condition.polynomial, not condition.is_strict)


def _with(base: Base, values: dict[Parameter, Fraction]) -> Base:
    statements = list(base.statements)
    for parameter, value in values.items():
        old = statements[parameter.premise]
        lower = old.lower if parameter.role == "upper" else value
        upper = old.upper if parameter.role == "lower" else value
        statements[parameter.premise] = replace(old, lower=lower, upper=upper)
    return Base(tuple(statements))
