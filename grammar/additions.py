"""Extending a base with statements that come as text, as `Statement`s or as sympy Booleans."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, count
from typing import Any

from amplia.grammar.bases import Reading, read_foreign
from amplia.grammar.booleans import checked_name, from_boolean
from amplia.grammar.declarations import case_clash, resolved
from amplia.grammar.inputs import concluded_input, with_inputs
from amplia.grammar.kb import KbReader
from amplia.grammar.preferences import with_preferences
from amplia.grammar.source import Source
from amplia.logic.errors import InputError
from amplia.logic.language.attributes import Attribute
from amplia.logic.language.base import Base, Conditional, Statement
from amplia.logic.language.formula import atoms_of, renamed


def extended(reading: Reading, items: Iterable[object]) -> Reading:
    """The base with more statements. Its own keep their labels."""
    attributes, notes = dict(reading.base.attributes), []
    parts = [_parsed(item, reading.syntax, attributes) for item in items]
    new: list[Statement] = []
    preferences, inputs = list(reading.base.preferences), list(reading.base.inputs)
    for part in parts:
        if isinstance(part, list):
            new += part
        else:
            reader, tree = part
            reader.build(tree)
            reader.note_facts()
            new += reader.statements
            notes += reader.notes
            preferences += reader.preferences
            inputs += reader.input_names
    old = reading.base.statements
    statements = [_resolved(each, attributes) for each in (*old, *_labelled(new, old))]
    base = with_preferences(
        with_inputs(Base.of(statements, reading.base.declared), inputs), preferences
    )
    if concluded := concluded_input(base):
        raise InputError(f"statement {concluded[0].label}: {concluded[1]}")
    if reading.syntax == "kb" and (clash := case_clash((*attributes, *base.atoms))):
        raise InputError(f"'{clash[1]}' and '{clash[0]}' differ only in letter case")
    return reading._replace(base=base, notes=notes)


def _parsed(
    item: object, syntax: str, attributes: dict[str, Attribute]
) -> list[Statement] | tuple[KbReader, Any]:
    """The item's statements, or its syntax tree. Its declarations go into `attributes`."""
    if isinstance(item, str):
        source = Source.of(item, "<statement>")
        if foreign := read_foreign(source, syntax):
            return [replace(statement, label="") for statement in foreign.statements]
        reader = KbReader(source)
        reader.attributes = attributes
        return reader, reader.parse_declaring()
    if not isinstance(item, Statement):
        return [Statement.of_formula(from_boolean(item))]
    if attribute := item.declares:
        if attribute.name in attributes:
            raise InputError(f"{attribute.name} is already declared")
        attributes[attribute.name] = attribute
    return [item]


def _labelled(new: list[Statement], old: tuple[Statement, ...]) -> Iterator[Statement]:
    """A statement has its own label, its attribute's name, its position or the next free number."""
    taken = {statement.label for statement in old}
    own = {statement.label for statement in new}
    numbers = (str(number) for number in count(len(old) + len(new) + 1))
    for position, statement in enumerate(new, len(old) + 1):
        label = statement.label and checked_name(statement.label, "a label")
        if label in taken and not label.isdigit():
            raise InputError(f"duplicate label '{label}': the base has it already")
        if not label or label in taken:
            names = [statement.declares.name] if statement.declares else []
            choices = chain(names, [str(position)], numbers)
            label = next(each for each in choices if each not in taken and each not in own)
        taken.add(label)
        yield replace(statement, label=label, line=None)


def _resolved(statement: Statement, attributes: Mapping[str, Attribute]) -> Statement:
    if statement.declares:
        return statement
    try:
        names = {name: resolved(name, attributes) for name in atoms_of(statement.conditional.sides)}
    except InputError as error:
        raise InputError(f"statement {statement.label}: {error.message}") from None
    if all(name == new for name, new in names.items()):
        return statement
    sides = (renamed(side, names) for side in statement.conditional.sides)
    strict = statement.strict and renamed(statement.strict, names)
    return replace(statement, conditional=Conditional(*sides), strict=strict)
