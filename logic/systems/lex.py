"""Lehmann's lexicographic closure: fewer falsified premises win, highest rank first.

Its source is "Another perspective on default reasoning" (1995).

The method is lexicographic MaxSAT. Each rank's optimum is fixed before the next lower one is
minimised, so the models that remain are exactly the antecedent's best worlds. The order is total:
the query follows when none of them falsifies it.
"""

from amplia.logic.language.base import Conditional
from amplia.logic.solving.maxsat import Optimum, minimise
from amplia.logic.solving.sat import Model
from amplia.logic.systems.z import RefinementOfZ


class Lexicographic(RefinementOfZ):
    character = "very bold"
    description = (
        "Lexicographic closure. Like W, but where rules pull both ways the greater number wins. "
        "It gives no bound."
    )
    order = "lex"
    models = "ranked"
    counts_rules = True

    def counterexample(self, query: Conditional, rank: int) -> Model | None:
        solver = self.ranked.encoding.solver
        normal = self.ranked.keeping(rank) + solver.literals(query.antecedent)
        consequent = solver.literal(query.consequent)
        for level in reversed(range(rank)):
            normal = self._fewest(normal, level).assumptions
            if not solver.solve([*normal, -consequent]):
                return None
        solver.solve([*normal, -consequent])
        return solver.model()

    def best(self, assumptions: list[int], rank: int) -> Model:
        for level in reversed(range(rank)):
            assumptions = self._fewest(assumptions, level).assumptions
        solver = self.ranked.encoding.solver
        solver.solve(assumptions)
        return solver.model()

    def _fewest(self, assumptions: list[int], level: int) -> Optimum:
        encoding = self.ranked.encoding
        penalties = [(encoding.falsifying[i], 1) for i in self.ranked.partition.levels[level]]
        optimum = minimise(encoding.solver, assumptions, penalties)
        assert optimum is not None
        return optimum
