"""Writing the parts that all certificates share."""

from typing import Any

from amplia.logic.base import Base, Conditional, Statement
from amplia.logic.checker.classical import Clauses
from amplia.logic.checker.document import query_text
from amplia.logic.formula import Formula, World, atoms_of, bottom_up
from amplia.logic.notation import number_json
from amplia.logic.sat import Solver

Json = dict[str, Any]


class Record:
    """Builds the header of a certificate. `json` grows as formulas are added."""

    def __init__(self, format_name: str, version: int, base: Base, query: Conditional) -> None:
        self._indices: dict[Formula, int] = {}
        self._formulas: list[list[str | int]] = []
        # A certificate leaves out the atoms that a signature lists and nothing uses.
        self._atoms = frozenset([*base.used_atoms, *atoms_of(query.sides)])
        self.json: Json = {
            "format": format_name,
            "version": version,
            "query": query_text(query),
            "conditional": self.conditional(query),
            "base": list(map(self._statement, base.statements)),
            "formulas": self._formulas,
        }

    def formula(self, formula: Formula) -> int:
        """The formula's index in the table."""
        for node in bottom_up(formula, self._indices):
            parts = [self._indices[part] for part in node.args]
            self._indices[node] = len(self._formulas)
            self._formulas.append([node.op, node.name] if node.op == "atom" else [node.op, *parts])
        return self._indices[formula]

    def conditional(self, conditional: Conditional) -> list[int]:
        """The indices of the antecedent and the consequent."""
        return list(map(self.formula, conditional.sides))

    def world(self, world: World) -> list[str]:
        """The true atoms, without those that earlier queries left in the solver."""
        return sorted(world & self._atoms)

    def _statement(self, statement: Statement) -> Json:
        if statement.strict:
            return {"label": statement.label, "strict": self.formula(statement.strict)}
        return {
            "label": statement.label,
            "conditional": self.conditional(statement.conditional),
            "lower": number_json(statement.lower),
            "upper": number_json(statement.upper),
        }


class SolverRefuter:
    """Gives the checker a refutation, or a model, for each large question, and keeps them."""

    def __init__(self) -> None:
        self.refutations: list[list[list[int]]] = []

    def __call__(self, problem: Clauses) -> list[list[int]] | World:
        # The solver that writes proofs can be seconds late to stop, so it gets only what the other
        # has managed.
        for with_proof in (False, True):
            solver = Solver(with_proof)
            solver.variables, solver.atoms = problem.size, problem.atoms
            for clause in problem.clauses:
                solver.add(clause)
            if solver.solve():
                return solver.world(solver.model())
        lines = (line.split()[:-1] for line in solver.proof() if not line.startswith("d"))
        self.refutations.append([list(map(int, literals)) for literals in lines if literals])
        return self.refutations[-1]
