"""Point values that were rounded, as intervals."""

from dataclasses import replace
from fractions import Fraction

from amplia.logic.language.base import Base, Statement


def around(value: Fraction, tolerance: Fraction) -> tuple[Fraction, Fraction]:
    """The probabilities within the tolerance of this one."""
    if not tolerance:
        return value, value
    return max(Fraction(0), value - tolerance), min(Fraction(1), value + tolerance)


def widened(base: Base, tolerance: Fraction) -> Base:
    """The base with an interval for each point value. Strict statements stay certain."""

    def wider(statement: Statement) -> Statement:
        if statement.strict or statement.lower is None or statement.lower != statement.upper:
            return statement
        lower, upper = around(statement.lower, tolerance)
        return replace(statement, lower=lower, upper=upper)

    return Base(tuple(map(wider, base.statements)), base.declared) if tolerance else base
