"""Writing the parts that all certificates share."""

from typing import Any

from amplia.logic.checker.classical import Clauses, is_refutation
from amplia.logic.checker.envelope import Format, check_certificate
from amplia.logic.language.attributes import Categorical
from amplia.logic.language.base import Base, Conditional, Statement
from amplia.logic.language.formula import Formula, World, atoms_of, bottom_up
from amplia.logic.language.notation import number_json
from amplia.logic.solving.refutation import refutation

Json = dict[str, Any]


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

    def unchecked(self, claim: Json) -> Json:
        """The claim in its envelope, with no refutations."""
        name, version, _ = self._format
        title = {"format": name, "version": version, "query": str(self._query)}
        return {**title, **claim, **self._header, "refutations": []}

    def sealed(self, claim: Json) -> Json:
        """The certificate. The checker is run to learn the refutations needed, and must accept."""
        json, refuter = self.unchecked(claim), SolverRefuter()
        check_certificate(json, [self._format], self.base, refuter)
        return json | {"refutations": refuter.refutations}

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
        return sorted(world & self._atoms)

    def _statement(self, statement: Statement) -> Json:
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
        }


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
