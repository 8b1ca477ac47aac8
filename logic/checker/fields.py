"""Reading the fields of a certificate's JSON, of which nothing is taken on trust."""

import math
import re
from collections.abc import Collection, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeVar

from amplia.logic import limits
from amplia.logic.checker.errors import Malformed, TooLarge
from amplia.logic.deadline import check_time

DENOMINATOR_BITS = math.ceil(limits.CERTIFICATE_NUMBER_LENGTH * math.log2(10))
_FRACTION = re.compile(r"(-?[0-9]+)(?:/([1-9][0-9]*))?")
T = TypeVar("T")


def typed(value: object, kind: type[T], what: str) -> T:
    """The value, if it has exactly this type: `true` is no number here."""
    if type(value) is not kind:
        raise Malformed(f"{what} must be a JSON {kind.__name__}")
    return value


def listed(value: object, kind: type[T], what: str) -> list[T]:
    """A list whose items all have exactly this type."""
    if not {kind}.issuperset(map(type, items := typed(value, list, what))):
        raise Malformed(f"each item of {what} must be a JSON {kind.__name__}")
    return items


def fields(value: object, names: str, what: str) -> dict[str, Any]:
    """An object with these fields and no others, since others would go unchecked."""
    if set(found := typed(value, dict, what)) != set(names.split()):
        raise Malformed(f"{what} must have exactly the fields: {names}")
    return found


def records(value: object, names: str, what: str) -> list[dict[str, Any]]:
    """A list of such objects."""
    return [fields(item, names, f"each item of {what}") for item in typed(value, list, what)]


def at(items: Sequence[T], value: object, what: str) -> T:
    """The item at a position, which counts from 0."""
    if type(value) is not int or not 0 <= value < len(items):
        raise Malformed(f"a position names {what} that does not exist, or not yet")
    return items[value]


def number(value: object, what: str) -> Fraction:
    """A fraction written as a string."""
    check_time()
    text = typed(value, str, what)
    TooLarge.unless(len(text) <= limits.CERTIFICATE_NUMBER_LENGTH, f"{what} has too many digits")
    if (match := _FRACTION.fullmatch(text)) is None:
        raise Malformed(f"{what} must be a fraction such as 17/20")
    return Fraction(int(Decimal(match[1])), int(Decimal(match[2] or 1)))


def whole(value: object, least: int, what: str) -> int:
    """A whole number, as such or as a string."""
    found = value if type(value) is int else number(value, what)
    if found < least or found.denominator != 1:
        raise Malformed(f"{what} must be a whole number, at least {least}")
    return found.numerator


def bound(value: object) -> Fraction | None:
    """A bound, or null for none."""
    return None if value is None else number(value, "a bound")


def scaled(numbers: Collection[Fraction], most_bits: float = math.inf) -> tuple[int, list[int]]:
    """The least common denominator, and each number times it."""
    scale = 1
    for denominator in {value.denominator for value in numbers}:
        check_time()
        scale = math.lcm(scale, denominator)
        TooLarge.unless(scale.bit_length() <= most_bits, "a common denominator has too many digits")
    return scale, [value.numerator * (scale // value.denominator) for value in numbers]
