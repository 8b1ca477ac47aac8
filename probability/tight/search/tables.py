"""Conditionals as tables of signs, to weigh many worlds at once in floating point."""

import math
from collections.abc import Iterable, Sequence
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from amplia.logic.deadline import check_time
from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import TruthTable, World, atoms_of
from amplia.probability.checker.states import Scope
from amplia.probability.tight.search.signs import Floats, Signs, signs_of
from amplia.probability.variables import Variables

Assignments = NDArray[np.int32]
"""Worlds as states: a row for each variable, and a column for each world."""

_MOST_TABULATED_CELLS = 2**14
_SPARE_CELLS = 2**19
"""For all larger tables together. Often the query alone is wide."""
_MOST_EVALUATED_STATES = 50_000


def sign_table(variables: Variables, conditional: Conditional, scope: Scope) -> Signs:
    """The conditional's sign in each cell of the scope."""
    antecedent, consequent = (variables.table(side, scope) for side in conditional.sides)
    signs = np.empty(variables.shape(scope), np.int8)
    signs[...] = antecedent * (2 * consequent.view(np.int8) - 1)
    return signs


class SignTables:
    """Narrow conditionals are looked up, which is far quicker than evaluating them.

    `reduced_costs` has, for each conditional, what it adds where its sign is -1, 0 and 1.
    """

    def __init__(
        self, variables: Variables, scope: Scope, conditionals: Sequence[Conditional]
    ) -> None:
        self._variables, self._scope, self._conditionals = variables, scope, conditionals
        self._numbers = {variable: number for number, variable in enumerate(scope)}
        self.sizes = np.array(variables.shape(scope), np.int32)
        self.axes: list[list[int]] = []
        """The variables of each conditional."""
        self.tabulated: dict[int, Signs] = {}
        self._wide: list[int] = []
        spare = _SPARE_CELLS
        for row, conditional in enumerate(conditionals):
            check_time()
            own = tuple(sorted(variables.scope(*conditional.sides), key=self._numbers.__getitem__))
            self.axes.append([self._numbers[variable] for variable in own])
            cells = math.prod(variables.shape(own))
            if own and cells <= max(_MOST_TABULATED_CELLS, spare):
                spare -= cells if cells > _MOST_TABULATED_CELLS else 0
                self.tabulated[row] = sign_table(variables, conditional, own)
            else:
                self._wide.append(row)
        self._wide_spans: dict[int, dict[str, range]] = {}
        for name in atoms_of(side for row in self._wide for side in conditionals[row].sides):
            spans = self._wide_spans.setdefault(self._numbers[variables.of_atom(name)], {})
            spans[name] = variables.span(name)

    def assignments(self, worlds: Sequence[World]) -> Assignments:
        """The states of worlds in which the declarations hold. Other atoms are ignored."""
        variables, states = self._variables, np.zeros((len(self._scope), len(worlds)), np.int32)
        places = {
            name: (self._numbers[variables.of_atom(name)], variables.span(name).start)
            for name in frozenset().union(*worlds)
            if variables.of_atom(name) in self._numbers
        }
        for column, world in enumerate(worlds):
            # Of the thresholds that a number passes, the highest tells its cell.
            found = dict(sorted(filter(None, map(places.get, world))))
            states[list(found), column] = list(found.values())
        return states

    def world(self, states: Iterable[int]) -> World:
        """The world of one column of states."""
        return self._variables.world(dict(zip(self._scope, states, strict=True)))

    def signs(self, states: Assignments) -> Signs:
        """A row for each conditional, and a column for each world."""
        signs = np.empty((len(self._conditionals), states.shape[1]), np.int8)
        for row, table in self.tabulated.items():
            check_time()
            signs[row] = table[tuple(states[self.axes[row]])]
        atoms = self.wide_atoms(range(len(states)), states)
        signs[self._wide] = self.evaluated(self._wide, atoms, states.shape[1])
        return signs

    def flattened(self) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """The cells of all tables as positions among the costs, and where each table starts."""
        starts = np.zeros(len(self.axes), np.int32)
        entries, start = [np.empty(0, np.int32)], 0
        for row, signs in self.tabulated.items():
            starts[row], start = start, start + signs.size
            entries.append(signs.ravel() + np.int32(3 * row + 1))
        return np.concatenate(entries), starts

    def wide_atoms(self, variables: Iterable[int], states: Assignments) -> dict[str, int]:
        """For each atom of these variables that a wide conditional has, a bit for each world."""
        atoms = {}
        for variable, values in zip(variables, states, strict=True):
            for name, span in self._wide_spans.get(variable, {}).items():
                bits = np.packbits((span.start <= values) & (values < span.stop), bitorder="little")
                atoms[name] = int.from_bytes(bits.tobytes(), "little")
        return atoms

    def evaluated(self, rows: Iterable[int], atoms: dict[str, int], worlds: int) -> Signs:
        """The signs of some wide conditionals, from the bits of their atoms."""
        return signs_of([self._conditionals[row] for row in rows], TruthTable(atoms, worlds))

    @property
    def is_tabulated(self) -> bool:
        """Whether every conditional that has a variable has a table."""
        return not self._wide_spans

    @property
    def can_move(self) -> bool:
        """Whether local search is affordable: a wide conditional is evaluated for each move."""
        moves = int((self.sizes[list(self._wide_spans)] - 1).sum())
        return moves * len(self._scope) <= _MOST_EVALUATED_STATES

    def everywhere(self, reduced_costs: Floats) -> Floats:
        """The sum in every world, less a constant, if all is tabulated.

        By Möbius inversion: a table's differences from state 0 touch few cells of the whole, and
        one pass for each variable adds them all up again.
        """
        total = np.zeros(self.sizes.tolist())
        for row, signs in self.tabulated.items():
            if reduced_costs[row].any():
                axes, table = self.axes[row], reduced_costs[row][signs + 1]
                for axis in range(table.ndim):
                    view = table.swapaxes(0, axis)
                    view[1:] -= view[0]
                total[tuple(slice(None) if v in axes else 0 for v in range(total.ndim))] += table
        for axis in range(total.ndim):
            view = total.swapaxes(0, axis)
            view[1:] += view[0]
        return total.ravel()

    def local_maxima(self, reduced_costs: Floats, count: int) -> Assignments:
        """The best of the worlds that no move improves, which differ more than the very best do."""
        sums, shape = self.everywhere(reduced_costs), self.sizes.tolist()
        is_maximal, stride = np.ones(len(sums), np.bool_), len(sums)
        for size in shape:
            stride //= size
            states = sums.reshape(-1, size, stride)
            is_maximal &= (states >= reduce(np.maximum, states.swapaxes(0, 1))[:, None]).ravel()
        cells = np.flatnonzero(is_maximal)
        return np.array(np.unravel_index(cells[np.argsort(-sums[cells])[:count]], shape), np.int32)
