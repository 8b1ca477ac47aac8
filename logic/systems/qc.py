"""System QC (quasi-classical): every premise is read as a material conditional.

The query follows when no world falsifies it and no premise, which is one call of the solver.
"""

from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import World
from amplia.logic.solving.classical_support import classical_support
from amplia.logic.solving.support import Oracle, Support
from amplia.logic.systems import System


class QuasiClassical(System):
    character = "classical"
    description = (
        "Treats every rule as if it had no exceptions. It concludes the most, and takes an "
        "exception for an impossibility. It is here for comparison."
    )
    order = "w"
    models = "closure"
    within_z = extends_z = True
    allows_exceptions = False

    def entails(self, query: Conditional) -> bool:
        solver = self.ranked.encoding.solver
        return not solver.solve(self.ranked.keeping(0) + solver.literals(query.falsified))

    def counter_world(self, query: Conditional) -> World | None:
        """A world that falsifies the query and no premise."""
        solver = self.ranked.encoding.solver
        return None if self.entails(query) else solver.world(solver.model())

    def sufficiency(self, query: Conditional) -> tuple[list[int], Oracle]:
        return list(range(len(self.ranked.base.statements))), self.ranked.classical(query)

    def support(self, query: Conditional) -> Support:
        return classical_support(self.ranked, query, self.sufficiency(query)[0])
