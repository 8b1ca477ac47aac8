"""Choosing the constraints on which to try facial reduction. A poor choice only costs time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import networkx as nx
import numpy as np

from amplia.probability.maxent.faces import remove_forced
from amplia.probability.maxent.family import Family
from amplia.probability.maxent.support import AllowedCells
from amplia.probability.maxent.tables import Floats

MOST_SUSPECTS = 300


class ZeroSearch:
    """Hands the constraints whose weights still move to the exact search, in small groups first."""

    def __init__(self, support: AllowedCells, family: Family) -> None:
        self.family, self._support = family, support
        self.forcing: set[int] = set()
        self._cleared: set[tuple[int, ...]] = set()

    def run(self, step: Floats, least: float, most: int) -> bool:
        """Whether worlds were taken out, by groups of at most `most` constraints."""
        moves = np.abs(step)
        if moves.max() <= least:
            return False
        for share in (0.2, 1e-2, 1e-5, 0.0):
            suspects = [
                self.family.indices[k] for k in np.flatnonzero(moves >= share * moves.max())
            ]
            for groups in self._groupings(suspects):
                for group in map(tuple, groups):
                    if 1 < len(group) <= min(most, MOST_SUSPECTS) and group not in self._cleared:
                        self._cleared.add(group)
                        if remove_forced(self._support, group):
                            self.forcing.update(group)
                if self.forcing:
                    return True
        return False

    def _groupings(self, suspects: list[int]) -> Iterator[Iterable[list[int]]]:
        """By clique, by shared variables, and by tree."""
        model = self.family.model
        by_clique, by_tree = defaultdict(list), defaultdict(list)
        graph: nx.Graph[int | str] = nx.Graph()
        for index in suspects:
            constraint = model.constraints[index]
            by_clique[constraint.home].append(index)
            by_tree[model.cliques[constraint.home].root].append(index)
            scope = model.variables.scope(*constraint.conditional.sides)
            graph.add_edges_from((index, variable) for variable in scope)
        yield by_clique.values()
        parts = nx.connected_components(graph)
        yield (sorted(node for node in part if isinstance(node, int)) for part in parts)
        yield by_tree.values()
