"""The formulas, the base and the query that every certificate carries."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from amplia.logic import limits
from amplia.logic.checker.classical import Refuter, refute
from amplia.logic.checker.errors import Malformed, OtherClaim, TooLarge
from amplia.logic.checker.fields import at, fields, listed, number, typed, whole
from amplia.logic.deadline import check_time
from amplia.logic.errors import printable
from amplia.logic.language.attributes import Categorical, Numeric
from amplia.logic.language.base import Base, Conditional, Preference, Statement
from amplia.logic.language.comparisons import Day, comparison_of
from amplia.logic.language.formula import TRUE, Formula, World, atom, compound, xor
from amplia.logic.language.notation import brief

_HEADER = "format version formulas base query conditional refutations"
_ARITIES = {"true": 0, "false": 0, "not": 1, "implies": 2, "iff": 2, "xor": 2}
_REPEATS = 16


def query_text(query: Conditional) -> str:
    """A conditional for a message, with long sides cut off."""
    return " => ".join(map(brief, query.sides))


class Document:
    """A certificate whose header has been read, with access to its formulas, labels and worlds."""

    def __init__(self, json: dict[str, Any], expected_base: Base | None, refuter: Refuter) -> None:
        self.json, self.version, self.refuter = json, json["version"], refuter
        self._formulas: list[Formula] = []
        self._attributes: dict[Formula, str] = {}  # Of each value, and each set of values.
        # Shared parts let a short table define a formula that would take ages to spell out.
        self._lengths: dict[Formula, int] = {}
        self._room = limits.SPELT_LENGTH + _REPEATS * len(typed(json.get("query"), str, "query"))
        for entry in listed(json.get("formulas"), list, "formulas"):
            self._formulas.append(self._node(entry))
        self.query = self.conditional(json.get("conditional"))
        self._check_length(*self.query.sides)
        spelt = query_text(self.query) if self.version == 1 else str(self.query)
        OtherClaim.unless(json["query"] == spelt, "query and conditional differ")

        stated = Base.of(map(self._statement, listed(json.get("base"), dict, "base")))
        self.base = stated.covering(*self.query.sides)
        self._indices = {s.label: index for index, s in enumerate(self.base.statements)}
        Malformed.unless(len(self._indices) == len(stated.statements), "two premises share a label")
        preferences = map(
            self._preference, listed(json.get("preferences", []), list, "preferences")
        )
        self.base = replace(self.base, preferences=tuple(preferences))
        is_known = self.version >= 3 or not self.base.is_steered
        Malformed.unless(is_known, "strengths and preferences need version 3")
        self._atoms = frozenset(self.base.atoms_with(self.query))
        _check_attributes(self.base, self._atoms)
        if expected_base is not None:
            _check_same(self.base, expected_base := expected_base.covering(*self.query.sides))
            self.base = expected_base

    def fields(self, names: str) -> dict[str, Any]:
        """The certificate, if it has just these fields besides those of the header."""
        optional = " preferences" if "preferences" in self.json else ""
        return fields(self.json, f"{_HEADER}{optional} {names}", "a certificate")

    def formula(self, value: object) -> Formula:
        return at(self._formulas, value, "a formula")

    def conditional(self, value: object) -> Conditional:
        sides = typed(value, list, "a conditional")
        Malformed.unless(len(sides) == 2, "a conditional has two sides")
        return Conditional(*map(self.formula, sides))

    def premises(self, value: object) -> list[int]:
        """The indices of the statements with these labels."""
        for label in (labels := listed(value, str, "premises")):
            Malformed.unless(label in self._indices, f"the base has no premise '{label[:80]}'")
        Malformed.unless(len(set(labels)) == len(labels), "a premise is listed twice")
        return [self._indices[label] for label in labels]

    def world(self, value: object) -> World:
        check_time()
        world = frozenset(listed(value, str, "a world"))
        Malformed.unless(world <= self._atoms, "a world has an atom of neither base nor query")
        return world

    def setting(self, entry: dict[str, Any]) -> dict[str, bool]:
        """Values for the atoms that an object lists under `true` and `false`."""
        return {name: key == "true" for key in ("true", "false") for name in self.world(entry[key])}

    def refute(self, formulas: Sequence[Formula], complaint: str) -> None:
        """Reject with the complaint, unless no world makes all the formulas true."""
        refute(formulas, self.refuter, complaint)

    def _node(self, entry: list[Any]) -> Formula:
        check_time()
        op: Any = typed(entry[0] if entry else None, str, "a connective")
        args = () if op == "atom" else tuple(map(self.formula, entry[1:]))
        if op == "atom":
            node = atom(typed(entry[1] if len(entry) == 2 else None, str, "an atom's name"))
            if (comparison := comparison_of(node.name)) is None:
                _name(node.name, "an atom's name")
            elif comparison.relation == "=":
                self._attributes[node] = comparison.attribute
        elif op == "in":
            attributes = set(map(self._attributes.get, args))
            is_set = len(args) > 1 and len(attributes) == 1 and None not in attributes
            Malformed.unless(is_set, "an 'in' formula must list values of one attribute")
            self._attributes[node := compound("or", args, "in")] = self._attributes[args[0]]
        else:
            is_flat = all(part.op != op or part.name for part in args)
            fits = (op in ("and", "or") and args[1:] and is_flat) or _ARITIES.get(op) == len(args)
            Malformed.unless(fits, f"a '{op[:80]}' formula is ill-formed")
            node = xor(*args) if op == "xor" else compound(op, args)
        self._room += _REPEATS * (len(node.name) + len(entry))
        self._lengths[node] = min(
            1 + len(node.name) + sum(map(self._lengths.__getitem__, args)), 2**62
        )
        if op == "in":  # A message that cuts other formulas short still spells this one out.
            self._check_length(node)
        return node

    def _check_length(self, *formulas: Formula) -> None:
        is_short = all(self._lengths[formula] <= self._room for formula in formulas)
        TooLarge.unless(is_short, "a formula repeats its parts so often that it cannot be shown")

    def _preference(self, tiers: list[Any]) -> Preference:
        return Preference(tuple(tuple(self.base.labels(self.premises(tier))) for tier in tiers))

    def _statement(self, entry: dict[str, Any]) -> Statement:
        label = _name(entry.get("label"), "a label")
        if "strict" in entry:
            strict = fields(entry, "label strict", "a strict statement")["strict"]
            return Statement.of_strict(label, self.formula(strict))
        if (kind := "date" if "date" in entry else "number") in entry:
            name = _name(fields(entry, f"label {kind}", "a declaration")[kind], "an attribute")
            return Statement.of_attribute(label, Numeric(name, is_date=kind == "date"))
        if "attribute" in entry:
            given = fields(entry, "label attribute values", "a declaration")["values"]
            values = tuple(_name(value, "a value") for value in typed(given, list, "values"))
            Malformed.unless(len(set(values)) == len(values), "an attribute has a value twice")
            attribute = Categorical(_name(entry["attribute"], "an attribute"), values)
            return Statement.of_attribute(label, attribute)
        entry = {"form": "arrow", "strength": 0} | entry
        entry = fields(entry, "label conditional lower upper form strength", "a premise")
        conditional, form = self.conditional(entry["conditional"]), entry["form"]
        is_rate = form == "rate" and conditional.antecedent is TRUE
        Malformed.unless(is_rate or form in ("arrow", "probability"), "a premise has a wrong form")
        strength = whole(entry["strength"], 0, "a strength")
        statement = Statement(label, conditional, form=form, strength=strength)
        if entry["lower"] is None and entry["upper"] is None:
            return statement
        lower, upper = (number(entry[end], "a probability") for end in ("lower", "upper"))
        Malformed.unless(0 <= lower <= upper <= 1, "a premise's interval must lie within 0 to 1")
        return replace(statement, lower=lower, upper=upper)


def _check_attributes(base: Base, atoms: frozenset[str]) -> None:
    """Confirm that each comparison is one that a declaration gives its meaning."""
    declarations = [statement for statement in base.statements if statement.declares]
    Malformed.unless(len(declarations) == len(base.attributes), "an attribute is declared twice")
    for name, _, value in filter(None, map(comparison_of, atoms)):
        declared = base.attributes.get(name)
        if isinstance(value, str):
            fits = isinstance(declared, Categorical) and value in declared.value_set
        else:
            fits = isinstance(declared, Numeric) and declared.is_date == isinstance(value, Day)
        Malformed.unless(fits, f"no declaration allows a comparison that is made of '{name[:80]}'")


def _name(value: object, what: str) -> str:
    """A name that could be written in a base, and so cannot disguise the claim that is shown."""
    name = typed(value, str, what)
    if not name or '"' in name or printable(name) != name:
        raise Malformed(f"{what} is empty, or holds a quotation mark or a control character")
    return name


def _check_same(found: Base, expected: Base) -> None:
    other = "it is about another base:"
    for ours, theirs in zip(found.statements, expected.statements, strict=False):
        OtherClaim.unless(ours == theirs, f"{other} premise {theirs.label} differs")
    size, wanted = len(found.statements), len(expected.statements)
    OtherClaim.unless(size == wanted, f"{other} {size} premises, not {wanted}")
    is_same = found.preferred_pairs == expected.preferred_pairs
    OtherClaim.unless(is_same, f"{other} its preferences differ")
