"""The cells that may have positive probability, by arc consistency on the junction tree.

On a tree, a cell that agrees with some allowed cell of each neighbour extends to a whole allowed
world. A constraint that no such cell verifies can be met only where its antecedent has probability
0.

See Freuder, "A sufficient condition for backtrack-free search" (Journal of the ACM 29, 1982).
"""

from collections import deque
from collections.abc import Iterable

import numpy as np

from amplia.logic.deadline import check_time
from amplia.probability.maxent.model import Model
from amplia.probability.maxent.tables import reduced, spread


class NoDistribution(Exception):
    """The premises force every world to 0."""


class AllowedCells:
    """A table of allowed cells for each clique. Only cells that must be 0 are ever taken out."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.cells = np.ones(model.size, dtype=np.bool_)
        self.tables = model.tables(self.cells)
        for formula, home in model.certain:
            check_time()
            self.tables[home] &= model.variables.table(formula, model.cliques[home].scope)
        self.propagate(reversed(range(len(model.cliques))))

    def propagate(self, changed: Iterable[int]) -> None:
        """Draw the consequences of changes to these cliques' tables."""
        cliques, queue = self.model.cliques, deque(changed)
        waiting = set(queue)
        while queue:
            check_time()
            waiting.remove(index := queue.popleft())
            clique, table = cliques[index], self.tables[index]
            self._close(index)
            if table.all():
                continue
            if not table.any():
                raise NoDistribution
            edges = [(c, cliques[c].downward, cliques[c].upward) for c in clique.children]
            if clique.parent is not None:
                edges.append((clique.parent, clique.upward, clique.downward))
            for neighbour, here, there in edges:
                other = self.tables[neighbour]
                lost = ~reduced(np.logical_or, table, here.axes).reshape(there.shape)
                if lost.any() and (other & (lost := spread(lost, other))).any():
                    other &= ~lost
                    if neighbour not in waiting:
                        waiting.add(neighbour)
                        queue.append(neighbour)

    def _close(self, index: int) -> None:
        """Take out the antecedents of the clique's constraints that cannot be met otherwise."""
        table, changed = self.tables[index], True
        while changed:
            changed = False
            for number in self.model.cliques[index].constraints:
                check_time()
                constraint = self.model.constraints[number]
                verified, falsified = (mask.any() for mask in constraint.outcomes(table))
                if verified != falsified and (falsified or constraint.is_point):
                    table &= ~constraint.given
                    changed = True
