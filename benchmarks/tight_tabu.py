"""The baseline's tabu search, for atoms and for conditionals that all have tables."""

import numpy as np

from amplia.probability.tight.search.signs import Floats
from amplia.probability.tight.search.tables import Assignments, SignTables

_TENURE, _PATIENCE = (3, 10), 5


class TabuSearch:
    """Many searches at once. Each step flips the best atom that has not been flipped lately."""

    def __init__(self, tables: SignTables, generator: np.random.Generator) -> None:
        self._generator = generator
        self._entries, self._starts = tables.flattened()
        uses = [
            (row, atom, stride)
            for row, axes in enumerate(tables.axes)
            for atom, stride in zip(axes, tables.tabulated[row].strides, strict=True)
        ]
        self._by_row = np.array(uses, np.int32).T
        self._by_atom = np.array(sorted(uses, key=lambda use: use[1]), np.int32).T
        self._row_runs = np.unique(self._by_row[0], return_index=True)[1]
        self._atom_runs = np.unique(self._by_atom[1], return_index=True)[1]

    def _weighed(self, values: Floats, states: Assignments) -> tuple[Floats, Floats]:
        """The sum in each world, and what each flip adds to it."""
        _, atoms, strides = self._by_row
        offsets = np.add.reduceat(strides[:, None] * states[atoms], self._row_runs)
        parts = values.take(cells := self._starts[:, None] + offsets)
        rows, atoms, strides = self._by_atom
        flipped = values.take(cells[rows] + (1 - 2 * states)[atoms] * strides[:, None])
        return parts.sum(axis=0), np.add.reduceat(flipped - parts[rows], self._atom_runs)

    def best(self, reduced_costs: Floats, starts: Assignments) -> Assignments:
        """The best world seen from each start, until some steps have found few better ones."""
        values, states, best = reduced_costs.take(self._entries), starts.copy(), starts.copy()
        searches = np.arange(states.shape[1])
        records = np.full(len(searches), -np.inf)
        tabu_until = np.zeros(states.shape, int)
        step = last_record = 0
        while step <= last_record + _PATIENCE:
            step += 1
            here, changes = self._weighed(values, states)
            higher = here > records + 1e-12
            records[higher], best[:, higher] = here[higher], states[:, higher]
            if 8 * higher.sum() >= len(searches):
                last_record = step
            changes[(tabu_until > step) & (here + changes <= records + 1e-12)] = -np.inf
            # Ties are many, and go to an atom that is drawn afresh.
            order = self._generator.permutation(len(changes))
            atoms = order[changes[order].argmax(axis=0)]
            states[atoms, searches] ^= 1
            tabu_until[atoms, searches] = step + self._generator.integers(*_TENURE, len(searches))
        return best
