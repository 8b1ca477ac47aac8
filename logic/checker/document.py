"""Reading a certificate's JSON, of which nothing is taken on trust."""

import re
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeVar

from amplia.logic import limits
from amplia.logic.base import Base, Conditional, Statement
from amplia.logic.errors import CheckError, printable
from amplia.logic.formula import Formula, World, atom, compound
from amplia.logic.notation import brief

HEADER = "format version formulas base query conditional"
_ARITIES = {"true": 0, "false": 0, "not": 1, "implies": 2, "iff": 2}
_FRACTION = re.compile(r"(-?[0-9]+)(?:/([1-9][0-9]*))?")
T = TypeVar("T")


def require(condition: object, complaint: str) -> None:
    """Reject the certificate unless the condition holds."""
    if not condition:
        raise CheckError(complaint)


def typed(value: object, kind: type[T], what: str) -> T:
    """The value, if it has exactly this type: `true` is no number here."""
    if type(value) is not kind:
        raise CheckError(f"{what} must be a JSON {kind.__name__}")
    return value


def fields(value: object, names: str, what: str) -> dict[str, Any]:
    """An object with these fields and no others, since others would go unchecked."""
    found = typed(value, dict, what)
    require(set(found) == set(names.split()), f"{what} must have exactly the fields: {names}")
    return found


def number(value: object, what: str) -> Fraction:
    """A fraction written as a string."""
    text = typed(value, str, what)
    require(len(text) <= limits.CERTIFICATE_NUMBER_LENGTH, f"{what} has too many digits")
    if (match := _FRACTION.fullmatch(text)) is None:
        raise CheckError(f"{what} must be a fraction such as 17/20")
    return Fraction(int(Decimal(match[1])), int(Decimal(match[2] or 1)))


def query_text(query: Conditional) -> str:
    """How a certificate spells its query for readers."""
    return " => ".join(map(brief, query.sides))


class Document:
    """The base and the query of a certificate, and access to its formulas, labels and worlds."""

    def __init__(self, json: dict[str, Any], expected_base: Base | None) -> None:
        self._formulas: list[Formula] = []
        for entry in typed(json["formulas"], list, "formulas"):
            self._formulas.append(self._node(typed(entry, list, "a formula")))
        self.base = Base(tuple(map(self._statement, typed(json["base"], list, "base"))))
        self._indices = {s.label: index for index, s in enumerate(self.base.statements)}
        require(len(self._indices) == len(self.base.statements), "two premises share a label")
        self.query = self.conditional(json["conditional"])
        require(json["query"] == query_text(self.query), "query and conditional differ")
        self._atoms = frozenset(self.base.atoms_with(self.query))
        if expected_base is not None:
            _compare(self.base, expected_base)

    def formula(self, value: object) -> Formula:
        index = typed(value, int, "a reference to a formula")
        require(0 <= index < len(self._formulas), "a formula is used before it is defined")
        return self._formulas[index]

    def conditional(self, value: object) -> Conditional:
        sides = typed(value, list, "a conditional")
        require(len(sides) == 2, "a conditional has two sides")
        return Conditional(*map(self.formula, sides))

    def premises(self, value: object) -> list[int]:
        """The indices of the premises with these labels."""
        labels = [_name(label, "a label") for label in typed(value, list, "premises")]
        for label in labels:
            require(label in self._indices, f"the base has no premise '{label[:80]}'")
        require(len(set(labels)) == len(labels), "a premise is listed twice")
        return [self._indices[label] for label in labels]

    def world(self, value: object) -> World:
        world = frozenset(typed(name, str, "an atom") for name in typed(value, list, "a world"))
        require(world <= self._atoms, "a world has an atom that is in neither base nor query")
        return world

    def _node(self, entry: list[Any]) -> Formula:
        op: Any = typed(entry[0] if entry else None, str, "a connective")
        if op == "atom" and len(entry) == 2:
            return atom(_name(entry[1], "an atom's name"))
        args = tuple(map(self.formula, entry[1:]))
        is_chain = op in ("and", "or") and len(args) > 1 and all(part.op != op for part in args)
        require(is_chain or _ARITIES.get(op) == len(args), f"a '{op[:80]}' formula is ill-formed")
        return compound(op, args)

    def _statement(self, value: object) -> Statement:
        is_strict = "strict" in typed(value, dict, "a premise")
        names = "label strict" if is_strict else "label conditional lower upper"
        entry = fields(value, names, "a premise")
        label = _name(entry["label"], "a label")
        if is_strict:
            return Statement.of_strict(label, self.formula(entry["strict"]))
        if entry["lower"] is None and entry["upper"] is None:
            return Statement(label, self.conditional(entry["conditional"]))
        lower, upper = (number(entry[end], "a probability") for end in ("lower", "upper"))
        require(0 <= lower <= upper <= 1, "a premise's interval does not lie within 0 to 1")
        return Statement(label, self.conditional(entry["conditional"]), lower, upper)


def _name(value: object, what: str) -> str:
    """A name that could be written in a base, and so cannot disguise the claim that is shown."""
    name = typed(value, str, what)
    is_plain = name and '"' not in name and printable(name) == name
    require(is_plain, f"{what} is empty, or holds a quotation mark or a control character")
    return name


def _compare(found: Base, expected: Base) -> None:
    for ours, theirs in zip(found.statements, expected.statements, strict=False):
        require(ours == theirs, f"it is about another base: premise {theirs.label} differs")
    sizes = len(found.statements), len(expected.statements)
    require(sizes[0] == sizes[1], "it is about another base: {} premises, not {}".format(*sizes))
