"""Holding names and comparisons against the attributes that a base declares."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from fractions import Fraction

from amplia.grammar import numbers
from amplia.logic.errors import InputError
from amplia.logic.language.attributes import Attribute, Categorical, Numeric
from amplia.logic.language.comparisons import DAY, Comparison, Day, comparison_of
from amplia.logic.language.notation import KB, value_text

_LONGEST_COMPARED = 100
_MOST_LISTED = 8


def nearest(name: str, names: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The most similar of the names, if it is similar enough to have been meant."""
    by_folded = {each.casefold(): each for each in names}
    found = get_close_matches(name.casefold()[:_LONGEST_COMPARED], by_folded, 1, cutoff)
    return by_folded[found[0]] if found else None


def case_clash(names: Iterable[str]) -> tuple[str, str] | None:
    """The first two names of atoms or attributes that differ only in letter case."""
    spellings: dict[str, str] = {}
    for name in names:
        if not comparison_of(name) and spellings.setdefault(name.casefold(), name) != name:
            return spellings[name.casefold()], name
    return None


def resolved(name: str, attributes: Mapping[str, Attribute]) -> str:
    """The name of an atom under these declarations. An `InputError` without a place refuses it.

    Only a declaration tells whether the 4 of `legs = 4` is a value or a number.
    """
    comparison = comparison_of(name)
    if comparison is None:
        if name in attributes:
            raise InputError(_not_an_atom(attributes[name]))
        return name
    attribute, value = attributes.get(comparison.attribute), comparison.value
    if attribute is None:
        raise InputError(_undeclared(comparison, attributes))
    if isinstance(attribute, Categorical):
        spelt = KB.spell(attribute.name)
        if comparison.relation != "=":
            message = f"{spelt} has values, which have no order; use =, != or in {{…}}"
            kind = "date" if isinstance(value, Day) else "number"
            raise InputError(f"{message}, or declare it as '{kind} {spelt}'")
        value = value if isinstance(value, str) else value_text(value)
        if value not in attribute.value_set:
            raise InputError(_no_such_value(attribute, value))
    else:
        value = _constant(attribute, value)
    return comparison._replace(value=value).name


def _constant(attribute: Numeric, value: str | Fraction) -> Fraction:
    name, text = KB.spell(attribute.name), value if isinstance(value, str) else value_text(value)
    try:
        if attribute.is_date:
            return numbers.day(text)
        number = numbers.threshold(value) if isinstance(value, str) else value
    except numbers.BadNumber as error:
        raise InputError(f"{name} is a {attribute.kind}: {error}") from None
    if isinstance(number, Day):
        raise InputError(f"{name} is a number; to compare it with a date, declare 'date {name}'")
    return number


def _not_an_atom(attribute: Attribute) -> str:
    name = KB.spell(attribute.name)
    if isinstance(attribute, Categorical):
        example = f"{name} = {value_text(attribute.values[0])}"
        return f"{name} is an attribute, not an atom; give it a value, as in {example}"
    return (
        f"{name} is a {attribute.kind}, not an atom; compare it with a constant, which in a "
        f"consequent stands in brackets: ({name} >= {'2021-01-01' if attribute.is_date else 1})"
    )


def _no_such_value(attribute: Categorical, value: str) -> str:
    closest = nearest(value, attribute.values, cutoff=0) or attribute.values[0]
    message = f"{KB.spell(attribute.name)} has no value '{value}'; the nearest is '{closest}'"
    if len(attribute.values) > _MOST_LISTED:
        return message
    return f"{message}, of {{{', '.join(map(value_text, attribute.values))}}}"


def _undeclared(comparison: Comparison, attributes: Mapping[str, Attribute]) -> str:
    name, value = KB.spell(comparison.attribute), comparison.value
    as_number = f"'number {name}'"
    with_values = f"'{name} in {{{value_text(value)}, …}}' with all its values"
    if re.fullmatch(DAY, str(value)):
        lines = f"'date {name}'"
    elif not isinstance(value, str):
        lines = as_number
    elif numbers.is_number(value):
        lines = f"{as_number}, or {with_values}"
    else:
        lines = with_values
    message = f"{name} is not declared; add the line {lines}"
    if closest := nearest(comparison.attribute, attributes):
        return f"{message}; the nearest attribute is '{closest}'"
    if isinstance(value, str) and numbers.is_probability(value) and not value.isdigit():
        return f"{message}; an exact probability is written [{value}]"
    return message
