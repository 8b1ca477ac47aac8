"""System W: a world wins where its falsified premises are a proper subset, highest rank first."""

from collections.abc import Iterator

from amplia.logic.base import Conditional
from amplia.logic.sat import ALWAYS, Model
from amplia.logic.systems.preference import RefinementOfZ, least_falsified


class SystemW(RefinementOfZ):
    title = "W"

    def counterexample(self, query: Conditional, rank: int) -> Model | None:
        solver = self.reasoner.encoding.solver
        normal = self.reasoner.keeping(rank) + solver.literals(query.antecedent)
        falsified = -solver.literal(query.consequent)
        unbeaten = solver.fresh()
        while solver.solve([*normal, falsified, unbeaten]):
            candidate = solver.model()
            chain: list[list[int]] = []
            for narrowed, least in self._descend(normal, candidate, rank):
                chain.append(least)
                if not solver.solve([*narrowed, falsified]):
                    break
            else:
                return solver.model() if chain else candidate
            # The worlds that falsify just these premises all verify the query.
            solver.add([-unbeaten, -self._no_better_than(chain, rank)])
        return None

    def best(self, assumptions: list[int], rank: int) -> Model:
        solver = self.reasoner.encoding.solver
        solver.solve(assumptions)
        narrowed = [assumptions, *(n for n, _ in self._descend(assumptions, solver.model(), rank))]
        solver.solve(narrowed[-1])
        return solver.model()

    def _descend(
        self, assumptions: list[int], model: Model, rank: int
    ) -> Iterator[tuple[list[int], list[int]]]:
        """Level by level downward: a minimal set to falsify, and assumptions that keep to it."""
        encoding = self.reasoner.encoding
        for level in reversed(self.reasoner.partition.levels[:rank]):
            model, least = least_falsified(encoding, assumptions, model, level)
            assumptions = assumptions + encoding.each_holding([i for i in level if i not in least])
            yield assumptions, least

    def _no_better_than(self, chain: list[list[int]], rank: int) -> int:
        """A literal for the worlds that tie with or lose to these sets on the top levels."""
        encoding, levels = self.reasoner.encoding, self.reasoner.partition.levels
        solver, falsifying = encoding.solver, encoding.falsifying
        no_better = ALWAYS
        for level, least in zip(levels[rank - len(chain) : rank], reversed(chain), strict=True):
            if no_better != ALWAYS:
                more = [falsifying[index] for index in level if index not in least]
                no_better = solver.any_of([no_better, *more])
            no_better = solver.all_of([no_better, *(falsifying[index] for index in least)])
        return no_better
