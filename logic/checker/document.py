"""The formulas, the base and the query that every certificate carries."""

from dataclasses import replace
from typing import Any

from amplia.logic import limits
from amplia.logic.checker.classical import Refuter
from amplia.logic.checker.fields import fields, number, require, typed
from amplia.logic.errors import printable
from amplia.logic.language.attributes import Categorical, Numeric
from amplia.logic.language.base import Base, Conditional, Form, Statement
from amplia.logic.language.comparisons import Day, comparison_of
from amplia.logic.language.formula import TRUE, Formula, World, atom, compound, xor
from amplia.logic.language.notation import brief

HEADER = "format version formulas base query conditional refutations"
_ARITIES = {"true": 0, "false": 0, "not": 1, "implies": 2, "iff": 2, "xor": 2}
_FORMS: dict[str, Form] = {"probability": "probability", "rate": "rate"}


def query_text(query: Conditional) -> str:
    """A conditional for a message, with long sides cut off."""
    return " => ".join(map(brief, query.sides))


class Document:
    """A certificate whose header has been read, with access to its formulas, labels and worlds."""

    def __init__(self, json: dict[str, Any], expected_base: Base | None, refuter: Refuter) -> None:
        self.json, self.version, self.refuter = json, json["version"], refuter
        self._formulas: list[Formula] = []
        self._sizes: dict[Formula, int] = {}
        self._attributes: dict[Formula, str] = {}  # Of each value, and each set of values.
        self._members: dict[Formula, int] = {}  # How many values a set spells out.
        for entry in typed(json.get("formulas"), list, "formulas"):
            self._formulas.append(node := self._node(typed(entry, list, "a formula")))
            size = 1 + len(node.name) + sum(self._sizes[self.formula(i)] for i in _parts(entry))
            self._sizes[node] = min(size, limits.FILE_BYTES)
        self.query = self.conditional(json.get("conditional"))
        is_short = all(self._sizes[side] < limits.FILE_BYTES for side in self.query.sides)
        require(is_short, "the query is too long to be shown")
        spelt = query_text(self.query) if self.version == 1 else str(self.query)
        require(json.get("query") == spelt, "query and conditional differ")

        stated = Base.of(map(self._statement, typed(json.get("base"), list, "base")))
        self.base = stated.covering(*self.query.sides)
        self._indices = {s.label: index for index, s in enumerate(self.base.statements)}
        require(len(self._indices) == len(stated.statements), "two premises share a label")
        self._atoms = frozenset(self.base.atoms_with(self.query))
        _check_attributes(self.base, self._atoms)
        if expected_base is not None:
            _compare(self.base, expected_base := expected_base.covering(*self.query.sides))
            self.base = expected_base

    def formula(self, value: object) -> Formula:
        index = typed(value, int, "a reference to a formula")
        require(0 <= index < len(self._formulas), "a formula is used before it is defined")
        return self._formulas[index]

    def conditional(self, value: object) -> Conditional:
        sides = typed(value, list, "a conditional")
        require(len(sides) == 2, "a conditional has two sides")
        return Conditional(*map(self.formula, sides))

    def premises(self, value: object) -> list[int]:
        """The indices of the statements with these labels."""
        labels = [typed(label, str, "a label") for label in typed(value, list, "premises")]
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
        if op == "atom":
            return self._atom(typed(entry[1] if len(entry) == 2 else None, str, "an atom's name"))
        args = tuple(map(self.formula, entry[1:]))
        if op == "in":
            attributes = set(map(self._attributes.get, args))
            is_set = len(args) > 1 and len(attributes) == 1 and None not in attributes
            require(is_set, "an 'in' formula must list values of one attribute")
            count = sum(self._members.get(part, 1) for part in args)
            is_short = count <= max(len(args), len(self._formulas))
            require(is_short, "an 'in' formula repeats its values")
            members = compound("or", args, "in")
            self._attributes[members], self._members[members] = self._attributes[args[0]], count
            return members
        is_flat = all(part.op != op or part.name for part in args)
        is_chain = op in ("and", "or") and len(args) > 1 and is_flat
        require(is_chain or _ARITIES.get(op) == len(args), f"a '{op[:80]}' formula is ill-formed")
        return xor(*args) if op == "xor" else compound(op, args)

    def _atom(self, name: str) -> Formula:
        if (comparison := comparison_of(name)) is None:
            return atom(_name(name, "an atom's name"))
        if isinstance(comparison.value, str):
            self._attributes[atom(name)] = comparison.attribute
        return atom(name)

    def _statement(self, value: object) -> Statement:
        entry = typed(value, dict, "a premise")
        label = _name(entry.get("label"), "a label")
        if "strict" in entry:
            fields(entry, "label strict", "a strict statement")
            return Statement.of_strict(label, self.formula(entry["strict"]))
        if (kind := "date" if "date" in entry else "number") in entry:
            fields(entry, f"label {kind}", "a number's declaration")
            ordered = Numeric(_name(entry[kind], "an attribute"), is_date=kind == "date")
            return Statement.of_attribute(label, ordered)
        if "attribute" in entry:
            fields(entry, "label attribute values", "an attribute's declaration")
            values = tuple(_name(v, "a value") for v in typed(entry["values"], list, "values"))
            require(len(set(values)) == len(values), "an attribute has a value twice")
            attribute = Categorical(_name(entry["attribute"], "an attribute"), values)
            return Statement.of_attribute(label, attribute)
        names = "label conditional lower upper"
        fields(entry, f"{names} form" if "form" in entry else names, "a premise")
        statement = Statement(label, self.conditional(entry["conditional"]))
        if "form" in entry:
            form = typed(entry["form"], str, "a form")
            require(form in _FORMS, "a premise's form must be probability or rate")
            is_conditional = statement.conditional.antecedent is not TRUE
            require(not (form == "rate" and is_conditional), "a base rate has no antecedent")
            statement = replace(statement, form=_FORMS[form])
        if entry["lower"] is None and entry["upper"] is None:
            return statement
        lower, upper = (number(entry[end], "a probability") for end in ("lower", "upper"))
        require(0 <= lower <= upper <= 1, "a premise's interval does not lie within 0 to 1")
        return replace(statement, lower=lower, upper=upper)


def _parts(entry: list[Any]) -> list[Any]:
    return [] if entry[0] == "atom" else entry[1:]


def _check_attributes(base: Base, atoms: frozenset[str]) -> None:
    """Confirm that each comparison is one that a declaration gives its meaning."""
    declarations = [statement for statement in base.statements if statement.declares]
    require(len(declarations) == len(base.attributes), "an attribute is declared twice")
    values = {
        name: frozenset(attribute.values)
        for name, attribute in base.attributes.items()
        if isinstance(attribute, Categorical)
    }
    for name, _, value in filter(None, map(comparison_of, atoms)):
        declared = base.attributes.get(name)
        is_number = isinstance(declared, Numeric) and declared.is_date == isinstance(value, Day)
        fits = value in values.get(name, ()) if isinstance(value, str) else is_number
        require(fits, f"no declaration allows a comparison that is made of '{name[:80]}'")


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
