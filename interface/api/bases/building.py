"""Building bases from statements, extending them and cutting them down."""

import warnings
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from numbers import Number

from amplia.grammar import numbers
from amplia.grammar.additions import extended
from amplia.grammar.bases import Reading
from amplia.grammar.booleans import checked_name, from_boolean
from amplia.grammar.declarations import nearest
from amplia.grammar.mistakes import NO_STRENGTH
from amplia.grammar.preferences import with_preferences
from amplia.grammar.queries import read_formula
from amplia.grammar.source import Source
from amplia.logic.errors import AmpliaWarning, InputError
from amplia.logic.language.base import Base, Conditional, Statement
from amplia.logic.language.comparisons import comparison_of
from amplia.logic.language.formula import Formula, atoms_of, implies
from amplia.logic.language.notation import fraction_text

Probability = Fraction | float | str


def statement(
    antecedent: object,
    consequent: object,
    lower: Probability | None = None,
    upper: Probability | None = None,
    *,
    label: str | None = None,
    strict: bool = False,
    strength: int = 0,
) -> Statement:
    """The default `antecedent => consequent`, or with `strict` the statement with `->`.

    Each side is a formula, as text or as a sympy Boolean. Its probability lies from `lower` to
    `upper`; a float counts as the decimal that it prints as. The base that takes the statement
    checks its attributes, and gives it a label if it has none.

    >>> import amplia
    >>> amplia.KnowledgeBase([amplia.statement("bird", "fly", 0.9)]).ask("bird => fly").bound
    Fraction(9, 10)
    """
    sides = _formula(antecedent, "<antecedent>"), _formula(consequent, "<consequent>")
    name = "" if label is None else checked_name(label, "a label")
    if type(strength) is not int or strength < 0:
        raise InputError(f"a strength is a whole number that is not negative, not {strength!r}")
    if strict and (strength or lower is not None or upper is not None):
        raise InputError("only a default takes a number; a strict statement is certain")
    if strict:
        return Statement.of_strict(name, implies(*sides))
    if lower is None and upper is None:
        return Statement(name, Conditional(*sides), strength=strength)
    ends = _probability(0 if lower is None else lower), _probability(1 if upper is None else upper)
    if ends[0] > ends[1]:
        raise InputError(f"the interval is reversed: {lower} is above {upper}")
    made = Statement(name, Conditional(*sides), *ends, strength=strength)
    if strength and made.reading == "no default":
        raise InputError(NO_STRENGTH)
    return made


def _formula(side: object, name: str) -> Formula:
    if isinstance(side, str):
        return read_formula(Source.of(side, name), wide_names=False).conditional.consequent
    return side if isinstance(side, Formula) else from_boolean(side)


def _probability(number: object) -> Fraction:
    if isinstance(number, bool) or not isinstance(number, str | Number):
        raise InputError(f"expected a probability such as 0.9, not {type(number).__name__}")
    try:
        text = fraction_text(number) if isinstance(number, Fraction) else str(number)
        return numbers.probability(text)
    except numbers.BadNumber as error:
        raise InputError(str(error)) from None


def reading_of(statements: object) -> Reading:
    """What `KnowledgeBase(statements)` holds."""
    if isinstance(statements, Reading):
        return statements
    return _noted(extended(Reading(Base(()), "kb", []), _flat([statements])))


def added(reading: Reading, statements: Iterable[object]) -> Reading:
    """What `kb.add(*statements)` holds."""
    return _noted(extended(reading, _flat(statements)))


def _flat(items: Iterable[object]) -> list[object]:
    """The items, with those of any list among them."""
    found: list[object] = []
    for item in items:
        found += (
            item if isinstance(item, Iterable) and not isinstance(item, str | bytes) else [item]
        )
    return found


def _noted(reading: Reading) -> Reading:
    for note in reading.notes:
        warnings.warn(note, AmpliaWarning, stacklevel=4)
    return reading


def without(reading: Reading, labels: Iterable[object]) -> Reading:
    """What `kb.without(*labels)` holds."""
    base = reading.base
    gone = {_known_label(base, label) for label in _flat(labels)}
    kept = [each for each in base.statements if each.label not in gone]
    undeclared = {s.declares.name for s in base.statements if s.declares and s.label in gone}
    for each in kept if undeclared else ():
        for comparison in filter(None, map(comparison_of, atoms_of(each.conditional.sides))):
            if comparison.attribute in undeclared:
                raise InputError(
                    f"the declaration of {comparison.attribute} cannot be left out, as statement "
                    f"{each.label} uses it"
                )
    inputs = tuple(name for name in base.inputs if name not in undeclared)
    cut = replace(base.with_statements(kept), inputs=inputs)
    return reading._replace(base=with_preferences(cut, base.preferences, is_cut=True), notes=[])


def _known_label(base: Base, given: object) -> str:
    label = given.label if isinstance(given, Statement) else checked_name(str(given), "a label")
    if label not in base.by_label:
        closest = nearest(label, base.by_label)
        advice = f"; the nearest is '{closest}'" if closest else ""
        raise InputError(f"the base has no statement labelled '{label}'{advice}")
    return label
