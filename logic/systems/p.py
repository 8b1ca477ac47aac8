"""System P.

A query follows when some premises are verified only where it is (unless one of them is falsified),
and one of them is falsified wherever it is. Such sets are closed under union, so the largest is
found by peeling off premises that can be verified elsewhere.
"""

from typing import NamedTuple

from amplia.logic.base import Conditional
from amplia.logic.formula import World
from amplia.logic.sat import Model
from amplia.logic.support import Attempt, Oracle, Support, best_sum
from amplia.logic.systems.system import System
from amplia.logic.systems.z import SystemZ


class Peeling(NamedTuple):
    """The premises that are left, and for a "no" a ranking of models that rejects the query."""

    premises: list[int]
    countermodel: list[Model] | None


class SystemP(System):
    title = "P"
    promise = "guaranteed"

    def entails(self, query: Conditional) -> bool:
        rank, entailed = SystemZ(self.reasoner).standing(query)
        if rank is None or not entailed:
            return entailed
        return self.peel(query, self.reasoner.partition.kept(rank)).countermodel is None

    def relevant(self, query: Conditional) -> list[int]:
        """Every premise that a derivation of this entailed query can use."""
        rank = SystemZ(self.reasoner).standing(query).rank
        return self.peel(query, self.reasoner.partition.kept(rank)).premises

    def support(self, query: Conditional) -> Support:
        return best_sum(self.reasoner.base, self.relevant(query), self._oracle(query))

    def countermodel(self, query: Conditional) -> list[World] | None:
        """Worlds, most normal first, whose ranking accepts every premise and not the query."""
        partition, solver = self.reasoner.partition, self.reasoner.encoding.solver
        rank = SystemZ(self.reasoner).standing(query).rank
        if rank is None or (models := self.peel(query, partition.kept(rank)).countermodel) is None:
            return None
        below = [world for level in partition.witnesses[:rank] for world, _ in level]
        rest = [world for level in partition.witnesses[rank:] for world, _ in level]
        return [*below, *map(solver.world, models), *rest]

    def peel(self, query: Conditional, premises: list[int]) -> Peeling:
        """Decide the query from these premises alone."""
        encoding, statements = self.reasoner.encoding, self.reasoner.base.statements
        solver = encoding.solver
        falsifying = solver.literals(query.falsified)
        verifying = solver.literal(query.verified)
        models: list[Model] = []
        while True:
            holding = encoding.holding(premises)
            if solver.solve(holding + falsifying):
                return Peeling(premises, [*models, solver.model()])
            defaults = [index for index in premises if not statements[index].strict]
            found = encoding.tolerated(defaults, [*holding, -verifying])
            if not found:
                return Peeling(premises, None)
            models += (model for model, _ in found)
            peeled = {index for _, verified in found for index in verified}
            premises = [index for index in premises if index not in peeled]

    def _oracle(self, query: Conditional) -> Oracle:
        encoding = self.reasoner.encoding

        def is_rejected(index: int, ranking: list[Model]) -> bool:
            antecedent = encoding.antecedents[index]
            first = next((model for model in ranking if model.issuperset(antecedent)), None)
            return first is not None and encoding.consequents[index] not in first

        def attempt(premises: list[int], others: list[int]) -> Attempt:
            left, ranking = self.peel(query, premises)
            if ranking is None:
                return Attempt(True, left)
            return Attempt(False, [index for index in others if is_rejected(index, ranking)])

        return attempt
