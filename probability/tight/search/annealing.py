"""Finding worlds with a great weighted sum by simulated annealing, from many starts at once.

Variables that share no conditional do not affect each other's moves, so they move together.

See Kirkpatrick, Gelatt and Vecchi, "Optimization by simulated annealing" (Science 220, 1983).
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from amplia.logic.deadline import check_time
from amplia.probability.tight.search.signs import Floats
from amplia.probability.tight.search.tables import Assignments, SignTables

_Singles = NDArray[np.float32]

_MOST_IN_GROUP = 16
"""The sums over a group are a dense product of matrices."""
_RELUCTANCE = np.float32(0.1)
"""In temperatures. Without it, a move that changes nothing would be made in every sweep."""


class _Uses(NamedTuple):
    """The conditionals that a group's variables have, each with its variable's place there."""

    rows: NDArray[np.int32]
    places: NDArray[np.int32]
    strides: NDArray[np.int32]
    sums: _Singles
    """A row for each place, with 1 for its conditionals."""

    @classmethod
    def of(cls, uses: Sequence[list[tuple[int, int]]]) -> "_Uses":
        triples = [(row, place, stride) for place, own in enumerate(uses) for row, stride in own]
        rows, places, strides = np.array(triples, np.int32).reshape(-1, 3).T
        sums = (places == np.arange(len(uses))[:, None]).astype(np.float32)
        return cls(rows, places, strides[:, None], sums)

    def among(self, counts: NDArray[np.bool_]) -> "_Uses":
        kept = counts[self.rows]
        return _Uses(self.rows[kept], self.places[kept], self.strides[kept], self.sums[:, kept])


class _Group(NamedTuple):
    """Variables with as many states each, of which no two are in one conditional."""

    variables: list[int]
    size: int
    tabulated: _Uses
    wide: _Uses


class Annealing:
    """The search over one set of conditionals, whose reduced costs may change."""

    def __init__(self, tables: SignTables, generator: np.random.Generator) -> None:
        self._tables, self._generator = tables, generator
        self._groups = list(_groups(tables))
        self._entries, self._starts = tables.flattened()

    def annealed(
        self, reduced_costs: Floats, starts: Assignments, temperatures: Iterable[Floats]
    ) -> Assignments:
        """Where each start gets in one sweep over the variables for each row of temperatures."""
        tables, states, counts = (
            self._tables,
            starts.copy(),
            np.count_nonzero(reduced_costs, axis=1) > 0,
        )
        values = reduced_costs.astype(np.float32).take(self._entries)
        cells = np.repeat(self._starts[:, None], states.shape[1], axis=1)
        atoms, groups = tables.wide_atoms(range(len(states)), states), []
        for variables, size, *uses in self._groups:
            tabulated, wide = (each.among(counts) for each in uses)
            cells[tabulated.rows] += states[variables][tabulated.places] * tabulated.strides
            if len(tabulated.rows) or len(wide.rows):
                groups.append(_Group(variables, size, tabulated, wide))
        for temperature in temperatures:
            heat = temperature.astype(np.float32)
            for variables, size, (rows, places, strides, sums), wide in groups:
                check_time()
                before, here = states[variables], cells[rows]
                after: Assignments = before + np.arange(1, size, dtype=np.int32)[:, None, None]
                after -= (after >= size) * np.int32(size)
                there = here + (after - before).take(places, axis=1) * strides
                changes = sums @ (values.take(there, mode="wrap") - values.take(here, mode="wrap"))
                if len(wide.rows):
                    trials = [atoms, *(atoms | tables.wide_atoms(variables, x) for x in after)]
                    signs = np.array([tables.evaluated(wide.rows, x, len(heat)) for x in trials])
                    found = reduced_costs[wide.rows[:, None], signs + 1]
                    changes += wide.sums @ (found[1:] - found[0])
                noise = self._generator.standard_exponential(changes.shape, np.float32)
                changes += heat * (noise - _RELUCTANCE)
                best = changes.max(axis=0)
                moves = (((changes == best) * after).max(axis=0) - before) * (best > 0)
                states[variables] = before + moves
                cells[rows] = here + moves.take(places, axis=0) * strides
                if len(wide.rows):
                    atoms |= tables.wide_atoms(variables, states[variables])
        return states


def _groups(tables: SignTables) -> Iterator[_Group]:
    graph = nx.Graph()
    tabulated, wide = (defaultdict[int, list[tuple[int, int]]](list) for _ in range(2))
    for row, axes in enumerate(tables.axes):
        check_time()
        graph.add_nodes_from(axes)
        graph.add_edges_from(combinations(axes, 2))
        signs = tables.tabulated.get(row)
        for place, variable in enumerate(axes):
            if signs is None:
                wide[variable].append((row, 0))
            else:
                tabulated[variable].append((row, signs.strides[place]))
    classes = defaultdict[tuple[int, int], list[int]](list)
    for variable, colour in nx.greedy_color(graph).items():
        classes[colour, int(tables.sizes[variable])].append(variable)
    for (_, size), members in classes.items():
        for first in range(0, len(members) if size > 1 else 0, _MOST_IN_GROUP):
            variables = members[first : first + _MOST_IN_GROUP]
            uses = (
                _Uses.of([kind[variable] for variable in variables]) for kind in (tabulated, wide)
            )
            yield _Group(variables, size, *uses)
