"""Reading probabilities and thresholds, exactly as they are written."""

import re
from fractions import Fraction

from amplia.logic import limits
from amplia.logic.language.comparisons import DAY, Day
from amplia.logic.language.notation import value_text

_DECIMAL = r"[0-9]+(?:[.,][0-9]*)?|\.[0-9]+"
_NUMBER = re.compile(
    rf"(?P<value>[-+]?(?:{_DECIMAL}))(?:[eE](?P<exponent>[-+]?[0-9]+))?"
    rf"(?:\s*/\s*(?P<divisor>{_DECIMAL}))?\s*(?P<percent>%)?"
)
_PLAIN = re.compile(rf"\+?(?:{_DECIMAL})")
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")
_OTHER_DATE = re.compile(r"[0-9]{1,4}([-./])[0-9]{1,2}\1[0-9]{1,4}")
_COLUMN = re.compile(r'\$\s*(?:"([^"]+)"|([^"$,;\s][^"$,;]*))')
_COMMA_BETWEEN_DIGITS = re.compile(r"([0-9]+),([0-9]+\s*%?)")
# A comma with no space beside it separates the ends only if there is nothing else that does.
_SEPARATORS = (re.compile(";"), re.compile(r",\s|(?<=\s),"), re.compile(","))


class BadNumber(ValueError):
    """A text is not the number or interval that it should be. The reader adds the place."""


def _exact(text: str, expected: str) -> Fraction:
    if len(text) > limits.NUMBER_LENGTH:
        raise BadNumber(f"the number is longer than the limit of {limits.NUMBER_LENGTH} characters")
    match = _NUMBER.fullmatch(text)
    if match is None:
        found = f"'{text}'" if text else "nothing"
        raise BadNumber(f"expected {expected}, found {found}")
    exponent = int(match["exponent"] or 0)
    if abs(exponent) > limits.EXPONENT:
        raise BadNumber(f"the exponent of {text} is beyond the limit of {limits.EXPONENT}")
    value, divisor = (
        Fraction((match[part] or "1").replace(",", ".")) for part in ("value", "divisor")
    )
    if not divisor:
        raise BadNumber(f"{text} divides by zero")
    return value * Fraction(10) ** exponent / divisor / (100 if match["percent"] else 1)


def probability(text: str) -> Fraction:
    """The value of `0.9`, `0,9`, `.9`, `9/10`, `90 %` or `9e-1`."""
    text = text.strip()
    value = _exact(text, "a probability such as 0.9, 9/10 or 90%")
    if not 0 <= value <= 1:
        is_percentage = 1 < value <= 100 and _PLAIN.fullmatch(text)
        advice = f"; for a percentage write {text}%" if is_percentage else ""
        raise BadNumber(f"the probability {text} lies outside 0 to 1{advice}")
    return value


def threshold(text: str) -> Fraction:
    """The value of a constant in a comparison, such as `65`, `-0.5`, `1e3` or `2021-01-01`."""
    if _OTHER_DATE.fullmatch(text):
        return day(text)
    if _THOUSANDS.fullmatch(text):
        raise BadNumber(
            f"{text} is ambiguous, as the comma may be a decimal comma; write "
            f"{text.replace(',', '')} or {text.replace(',', '.')}"
        )
    value = _exact(text, "a number such as 65 or -0.5")
    if text.endswith("%"):
        raise BadNumber(f"{text} is ambiguous here; write it without %, in the attribute's unit")
    if len(value_text(value)) > limits.NUMBER_LENGTH:
        raise BadNumber(f"in full, {text} is past the limit of {limits.NUMBER_LENGTH} characters")
    return value


def day(text: str) -> Day:
    """The value of `2021-01-01`."""
    if not re.fullmatch(DAY, text):
        raise BadNumber(f"expected a date as year-month-day, such as 2021-01-31, found '{text}'")
    if (found := Day.of(text)) is None:
        raise BadNumber(f"the calendar has no day {text}")
    return found


def interval(text: str) -> tuple[Fraction, Fraction]:
    """The ends of `[0.9, 0.95]`, or of the point value `[0.9]`."""
    inside = text[1:-1].strip()
    if len(inside) <= limits.NUMBER_LENGTH and (match := _COMMA_BETWEEN_DIGITS.fullmatch(inside)):
        raise BadNumber(
            f"[{inside}] is ambiguous, as the comma may be a decimal comma; write "
            f"[{match[1]}.{match[2]}] for one number or [{match[1]}, {match[2]}] for an interval"
        )
    separator = next((pattern for pattern in _SEPARATORS if pattern.search(inside)), None)
    ends = separator.split(inside, 2) if separator else [inside, inside]
    if len(ends) > 2:
        raise BadNumber("an interval has two ends; write them as [0.9, 0.95]")
    lower, upper = map(probability, ends)
    if lower > upper:
        raise BadNumber(f"the interval is reversed: {ends[0].strip()} is above {ends[1].strip()}")
    return lower, upper


def is_number(text: str) -> bool:
    """Whether the text has the form of a number."""
    return bool(_NUMBER.fullmatch(text))


def is_probability(text: str) -> bool:
    """Whether the text is a number from 0 to 1."""
    try:
        probability(text)
    except BadNumber:
        return False
    return True


def column(text: str) -> str:
    """The name in `[$major]`, or in `[$"major premise"]`."""
    match = _COLUMN.fullmatch(text[1:-1].strip())
    if match is None:
        raise BadNumber('expected one column, such as [$major] or [$"major premise"]')
    return match[1] or match[2]
