"""Junction trees, by greedy min-fill elimination.

Eliminating a variable joins its neighbours, and makes a clique of it and them. Hang each such
clique from that of the first of those neighbours to go: then the cliques that hold a variable are
connected (the running intersection property). So tables on the cliques that agree on the separators
are the marginals of one distribution over all worlds.

See Kjærulff, "Triangulation of graphs: algorithms giving small total state space" (Aalborg
University, report R 90-09, 1990).
"""

import heapq
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import networkx as nx

from amplia.logic.deadline import check_time
from amplia.logic.errors import InputError
from amplia.probability.checker.states import Scope

_MOST_NEIGHBOURS = 40
"""No table has room for more, so the fill of a hub, which is quadratic to count, is not needed."""


class TooWide(InputError):
    """The tables of a junction tree would have too many cells."""

    def __init__(self, message: str, variables: Scope = ()) -> None:
        super().__init__(message)
        self.variables = variables
        """Variables that would have to share a table."""


@dataclass(frozen=True)
class JunctionTree:
    """A forest of cliques, numbered depth first: a subtree is a run that starts with its root."""

    cliques: list[Scope]
    parents: list[int | None]
    """None for a root. Different trees share no variable."""
    separators: list[Scope]
    """What each clique shares with its parent."""
    homes: list[int]
    """For each of the given scopes, a clique that holds it."""
    cells: int
    """The total size of the cliques' tables."""

    @classmethod
    def of(
        cls, scopes: Sequence[Scope], states: Callable[[str], int], most_cells: int
    ) -> "JunctionTree":
        """A tree that holds each scope in a clique. Past `most_cells` it raises `TooWide`."""
        budget = _Budget(states, most_cells)
        graph: nx.Graph[str] = nx.Graph()
        for scope in dict.fromkeys(scopes):
            budget.admit(scope)
            graph.add_nodes_from(scope)
            graph.add_edges_from(combinations(scope, 2))

        joined: dict[str, set[str]] = {}
        for variable, neighbours in _min_fill(graph, states):
            budget.admit((variable, *neighbours))
            joined[variable] = neighbours
        position = {variable: index for index, variable in enumerate(joined)}

        # From the last variable back, each one extends its neighbours' clique or starts a new one.
        forest: nx.DiGraph[int] = nx.DiGraph()
        forest.add_node(-1)
        members: list[set[str]] = []
        holder: dict[str, int] = {}
        for variable, neighbours in reversed(joined.items()):
            above = holder[min(neighbours, key=position.__getitem__)] if neighbours else -1
            if neighbours and members[above] == neighbours:
                members[above].add(variable)
                holder[variable] = above
            else:
                holder[variable] = len(members)
                forest.add_edge(above, len(members))
                members.append({variable, *neighbours})
        if not members:
            return cls([()], [None], [()], [0] * len(scopes), 1)

        edges = list(nx.dfs_edges(forest, -1))
        number = {clique: index for index, (_, clique) in enumerate(edges)}
        cliques = [tuple(sorted(members[clique])) for clique in number]
        return cls(
            cliques,
            [number.get(above) for above, _ in edges],
            [tuple(sorted(members[a] & members[b])) if a >= 0 else () for a, b in edges],
            [number[holder[min(s, key=position.__getitem__)]] if s else 0 for s in scopes],
            budget.total(cliques),
        )


@dataclass(frozen=True)
class _Budget:
    states: Callable[[str], int]
    most_cells: int

    def cells(self, variables: Iterable[str]) -> int:
        return math.prod(map(self.states, variables))

    def admit(self, variables: Scope) -> None:
        if self.cells(variables) > self.most_cells:
            raise self._refusal(variables)

    def total(self, cliques: list[Scope]) -> int:
        total = sum(map(self.cells, cliques))
        if total > self.most_cells:
            raise self._refusal(max(cliques, key=self.cells))
        return total

    def _refusal(self, variables: Scope) -> TooWide:
        message = f"a junction tree would need more than {self.most_cells:,} cells"
        return TooWide(message, tuple(sorted(variables)))


def _min_fill(
    graph: "nx.Graph[str]", states: Callable[[str], int]
) -> Iterator[tuple[str, set[str]]]:
    """Each variable in order of elimination, with the neighbours that it has when it goes.

    The heuristics of networkx scan all nodes or all bags at each step, which is quadratic on a
    chain. Here a step rescores only the variables whose neighbourhood it changes.
    """
    around = {variable: set(graph[variable]) for variable in graph}

    def score(variable: str) -> tuple[float, int]:
        near = around[variable]
        if len(near) > _MOST_NEIGHBOURS:
            return math.inf, len(near)
        fill = len(near) * (len(near) - 1) - sum(len(near & around[other]) for other in near)
        return fill, states(variable) * math.prod(map(states, near))

    scores = {variable: score(variable) for variable in graph}
    heap = [(value, variable) for variable, value in scores.items()]
    heapq.heapify(heap)
    while heap:
        value, variable = heapq.heappop(heap)
        if scores.get(variable) != value:
            continue
        check_time()
        del scores[variable]
        neighbours = around.pop(variable)
        yield variable, neighbours
        changed = set(neighbours)
        for other in neighbours:
            around[other].remove(variable)
        for first, second in combinations(neighbours, 2):
            if second not in around[first]:
                changed |= around[first] & around[second]
                around[first].add(second)
                around[second].add(first)
        for other in changed:
            if (value := score(other)) != scores[other]:
                scores[other] = value
                heapq.heappush(heap, (value, other))
