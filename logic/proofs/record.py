"""Writing the parts that all certificates share."""

import json
from typing import Any

from amplia.logic import limits
from amplia.logic.checker.classical import Clauses, is_refutation
from amplia.logic.checker.envelope import Format, check_certificate
from amplia.logic.checker.errors import TooLarge
from amplia.logic.deadline import check_time
from amplia.logic.errors import InputError
from amplia.logic.language.attributes import Categorical
from amplia.logic.language.base import Base, Conditional, Statement
from amplia.logic.language.formula import Formula, World, atoms_of, bottom_up
from amplia.logic.language.notation import number_json
from amplia.logic.solving.refutation import refutation

Json = dict[str, Any]

_PREMISE_FIELDS_OF_2 = {
    *("label", "conditional", "lower", "upper", "form"),
    *("strict", "attribute", "values", "number"),
}
_LINE_BREAKS = 32
_PAST_A_LIMIT = "the certificate would be past a limit of amplia check, so there is none"


class Record:
    """Builds a certificate. Its table of formulas grows as evidence refers to them."""

    def __init__(self, stored_as: Format, base: Base, query: Conditional) -> None:
        self._format, self.base, self._query = stored_as, base, query
        self._indices: dict[Formula, int] = {}
        self._formulas: list[list[str | int]] = []
        # A certificate leaves out the atoms that a signature lists and nothing uses.
        self._atoms = frozenset([*base.used_atoms, *atoms_of(query.sides)])
        self._header: Json = {
            "conditional": self.conditional(query),
            "base": list(map(self._statement, base.statements)),
            "formulas": self._formulas,
        }
        if base.preferred_pairs:
            self._header["preferences"] = [list(map(base.labels, p)) for p in base.preferred_pairs]

    def unchecked(self, claim: Json) -> Json:
        """The claim in its envelope, with no refutations. It has the least version that will do."""
        is_new = any(entry.keys() - _PREMISE_FIELDS_OF_2 for entry in self._header["base"])
        version = self._format.version if is_new or "preferences" in self._header else 2
        title = {"format": self._format.name, "version": version, "query": str(self._query)}
        return {**title, **claim, **self._header, "refutations": []}

    def sealed(self, claim: Json, is_stored: bool = True) -> Json:
        """The certificate. The checker is run to learn the refutations needed, and must accept.

        One that `amplia check` would refuse for a limit is an `InputError`. The limit on the size
        of a file does not bind evidence that is only confirmed before it is shown.
        """
        certificate, refuter = self.unchecked(claim), SolverRefuter()
        header = len(json.dumps(self.unchecked({}))) if is_stored else 0
        room = _room_after(claim, limits.CERTIFICATE_BYTES - header) if is_stored else 0
        try:
            check_certificate(certificate, [self._format], self.base, refuter)
        except TooLarge as error:
            raise InputError(f"{_PAST_A_LIMIT}: {error.message}") from None
        if is_stored:
            _room_after(refuter.refutations, room)
        return certificate | {"refutations": refuter.refutations}

    def formula(self, formula: Formula) -> int:
        """The formula's index in the table."""
        for node in bottom_up(formula, self._indices):
            args = node.args[0].args if (node.op, node.name) == ("not", "xor") else node.args
            parts = [self._indices[part] for part in args]
            self._indices[node] = len(self._formulas)
            entry: list[str | int] = [node.name or node.op, *parts]
            self._formulas.append(["atom", node.name] if node.op == "atom" else entry)
        return self._indices[formula]

    def conditional(self, conditional: Conditional) -> list[int]:
        """The indices of the antecedent and the consequent."""
        return list(map(self.formula, conditional.sides))

    def world(self, world: World) -> list[str]:
        """The true atoms, without those that earlier queries left in the solver."""
        check_time()
        return sorted(world & self._atoms)

    def _statement(self, statement: Statement) -> Json:
        check_time()
        if isinstance(attribute := statement.declares, Categorical):
            values = list(attribute.values)
            return {"label": statement.label, "attribute": attribute.name, "values": values}
        if attribute:
            return {"label": statement.label, attribute.kind: attribute.name}
        if statement.strict:
            return {"label": statement.label, "strict": self.formula(statement.strict)}
        return {
            "label": statement.label,
            "conditional": self.conditional(statement.conditional),
            "lower": number_json(statement.lower),
            "upper": number_json(statement.upper),
            **({} if statement.form == "arrow" else {"form": statement.form}),
            **({"strength": statement.strength} if statement.strength else {}),
        }


def _room_after(value: object, room: int) -> int:
    """The bytes that are left after the value as JSON text, with a line for each field."""
    pending, room = [value], room - _LINE_BREAKS
    while pending and room >= 0:
        check_time()  # `dumps` cannot be stopped, so it gets only the innermost lists.
        if isinstance(item := pending.pop(), dict):
            room -= len(json.dumps(list(item))) + 2 * len(item)
            pending += item.values()
        elif isinstance(item, list) and item and isinstance(item[-1], dict | list):
            room -= 2 * len(item)
            pending += item
        else:
            room -= len(json.dumps(item))
    if room < 0:
        raise InputError(f"{_PAST_A_LIMIT}: a file may have {limits.CERTIFICATE_BYTES >> 20} MiB")
    return room


class SolverRefuter:
    """Gives the checker a refutation, or a model, for each large question, and keeps them."""

    def __init__(self) -> None:
        self.refutations: list[list[list[int]]] = []

    def __call__(self, problem: Clauses) -> list[list[int]] | World:
        # What propagation settles needs no solver, which a mere checker may not have.
        outcome = [] if is_refutation(problem, []) else refutation(problem.clauses, problem.size)
        if isinstance(outcome, frozenset):
            return frozenset(name for name, number in problem.atoms.items() if number in outcome)
        self.refutations.append(outcome)
        return outcome
