"""Atoms that compare an attribute with a constant, such as `colour = red` or `age >= 65`.

Such an atom's name has the attribute between quotation marks. No other name can hold one, so the
engines treat it as any atom, and the attribute's declaration relates it to the others.
"""

import re
from datetime import date
from fractions import Fraction
from functools import lru_cache
from typing import Literal, NamedTuple

Relation = Literal["=", ">=", ">"]
NEGATED: dict[Relation, str] = {"=": "!=", ">=": "<", ">": "<="}
"""The other three relations are the negations of these atoms."""

_RELATIONS: dict[str, Relation] = {relation: relation for relation in NEGATED}
_NUMBER, DAY = r"-?[0-9]{1,1000}(?:/[1-9][0-9]{0,1000})?", r"[0-9]{4}-[0-9]{2}-[0-9]{2}"
_NAME = re.compile(rf'"([^"]+)" (?:= "([^"]+)"|(=|>=|>) (?:({_NUMBER})|({DAY})))')


class Day(Fraction):
    """A date as a number, where 0001-01-01 is 1. It is written as a date."""

    @classmethod
    def of(cls, text: str) -> "Day | None":
        """The day of an ISO date, if the calendar has it."""
        try:
            return cls(date.fromisoformat(text).toordinal()) if re.fullmatch(DAY, text) else None
        except ValueError:
            return None

    def __str__(self) -> str:
        return date.fromordinal(int(self)).isoformat()


class Comparison(NamedTuple):
    """A categorical attribute has this value, or a number stands in this relation to it."""

    attribute: str
    relation: Relation
    value: str | Fraction

    @property
    def name(self) -> str:
        """The name of its atom."""
        value = f'"{self.value}"' if isinstance(self.value, str) else str(self.value)
        return f'"{self.attribute}" {self.relation} {value}'


@lru_cache(2**14)
def comparison_of(name: str) -> Comparison | None:
    """The comparison that the atom of this name makes; None for a plain atom."""
    if not name.startswith('"') or (match := _NAME.fullmatch(name)) is None:
        return None
    attribute, value, relation, number, day = match.groups()
    if (value := Day.of(day) if day else value or Fraction(number)) is None:
        return None
    found = Comparison(attribute, _RELATIONS[relation or "="], value)
    return found if found.name == name else None


def subject_of(name: str) -> str:
    """The attribute that an atom compares, or else the atom."""
    comparison = comparison_of(name)
    return comparison.attribute if comparison else name
