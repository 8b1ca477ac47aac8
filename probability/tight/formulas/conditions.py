"""Cutting a certificate's requirements down to the conditions that a reader needs to see."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from amplia.probability.checker.polynomials import Condition, evident_sign, factors, value_at


def simplified(required: Iterable[Condition], point: Sequence[Fraction]) -> list[Condition]:
    """Conditions that hold at the point, and imply the required ones for symbols in (0, 1)."""
    parts = [part for condition in required for part in _split(condition, point)]
    kept: list[Condition] = []
    for part in sorted(dict.fromkeys(parts), key=lambda part: len(part.polynomial)):
        if not any(other.implies(part) for other in kept):
            kept = [*(other for other in kept if not part.implies(other)), part]
    return kept


def _split(condition: Condition, point: Sequence[Fraction]) -> list[Condition]:
    """That each factor whose sign can change keeps the sign that it has at the point."""
    if not condition.polynomial or evident_sign(condition.polynomial) > 0:
        return []
    sign, found = factors(condition.polynomial)
    parts = []
    for factor in sorted(found, key=lambda factor: value_at(factor, point) == 0):
        value = value_at(factor, point)
        # A factor that is 0 there comes last, and takes the sign that makes the product positive.
        direction = 1 if (value or sign) > 0 else -1
        sign *= direction
        if not evident_sign(factor):
            parts.append(Condition(direction * factor, condition.is_strict))
    return parts
