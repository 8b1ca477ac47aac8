"""The greatest probability of a goal, from a linear program over the cliques of a junction tree.

The variables are the masses of each clique's cells, and neighbours must agree on their separator.
Such tables are exactly the marginals of distributions over worlds, so nothing is lost. Adding up
the dual constraints of a world's cells cancels the separators, so the multipliers bound all worlds.

See Vorob'ev, "Consistent families of measures and their extensions" (Theory of Probability and its
Applications 7, 1962).
"""

import math
from collections import Counter
from fractions import Fraction

import numpy as np

from amplia.logic.deadline import check_time
from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import Formula, World
from amplia.probability.checker.elimination import Gates
from amplia.probability.checker.states import Scope
from amplia.probability.junction import JunctionTree
from amplia.probability.lp.floating import Indices
from amplia.probability.lp.program import Column, LinearProgram
from amplia.probability.lp.refinement import refined
from amplia.probability.tight.search.maximum import Masses, Maximum, coupled
from amplia.probability.tight.search.pricing import Pricing
from amplia.probability.tight.search.problem import Problem
from amplia.probability.tight.search.tables import sign_table

_LEAST_CELLS_PER_ROW, _MOST_CELLS_PER_ROW = 24, 256
_MANY_CELLS = 16


class CliqueProgram:
    """The program for one goal. `TooWide` means that it would not pay."""

    def __init__(self, problem: Problem, goal: Conditional) -> None:
        self._problem, self._goal, self._variables = problem, goal, problem.variables
        self._gates = gates = Gates(problem.variables)
        self._conditionals = list(map(gates.conditional, [*problem.conditionals, goal]))
        required = [*map(gates.formula, problem.strict), *gates.definitions.values()]
        scopes = [self._variables.scope(*conditional.sides) for conditional in self._conditionals]
        scopes += map(self._variables.scope, required)
        # The work here follows the cells, and that of column generation at least the rows squared.
        rows = len(self._conditionals)
        room = rows * min(_MOST_CELLS_PER_ROW, max(_LEAST_CELLS_PER_ROW, rows // 2))
        scopes += [(variable,) for variable in problem.scope]
        self._tree = tree = JunctionTree.of(scopes, self._variables.states, room)
        self.is_small = tree.cells <= _LEAST_CELLS_PER_ROW * rows
        allowed = [np.ones(self._variables.shape(clique), np.bool_) for clique in tree.cliques]
        for formula, home in zip(required, tree.homes[len(self._conditionals) :], strict=False):
            check_time()
            allowed[home] &= self._variables.table(formula, tree.cliques[home])
        self._allowed = allowed
        self._cells = [np.argwhere(mask) for mask in allowed]
        """For each clique, a row of states for each cell that the strict formulas allow."""
        self._starts = np.cumsum([0, *map(len, self._cells)]).tolist()
        self._columns: list[Column] = [{} for _ in range(self._starts[-1])]
        self._size = len(problem.rows)

    def maximum(self) -> Maximum:
        """Solve the program. This may be called once."""
        vertex = refined(self._linear_program())
        masses = self._masses(vertex.values) if vertex.objective else {}
        multipliers = self._problem.multipliers(vertex.prices)
        found = Pricing(self._problem, self._goal).priced(vertex.objective, masses, multipliers)
        if not isinstance(found, Maximum):
            raise ArithmeticError("the program over cliques gave multipliers that a world refutes")
        return found

    def _linear_program(self) -> LinearProgram:
        """The rows of the premises come first, and the mass of the goal's antecedent last."""
        self._add_premises()
        for clique in range(1, len(self._cells)):
            self._add_separator(clique)
        home, last = self._tree.homes[len(self._problem.rows)], self._size
        for column, sign in self._signs(self._conditionals[-1], home):
            column.update({last: 1, last + 1: -1} if sign > 0 else {last: 1})
        equalities = {*self._problem.equalities, *range(len(self._problem.rows), last)}
        return LinearProgram(last + 1, self._columns, equalities)

    def _signs(self, conditional: Conditional, clique: int) -> list[tuple[Column, int]]:
        """The clique's columns in which the antecedent is true, with their signs."""
        check_time()
        table = sign_table(self._variables, conditional, self._tree.cliques[clique])
        signs = enumerate(table[self._allowed[clique]].tolist(), self._starts[clique])
        return [(self._columns[j], sign) for j, sign in signs if sign]

    def _add_premises(self) -> None:
        """An antecedent that has many cells and many premises gets a variable for its total."""
        placed = list(zip(self._conditionals[:-1], self._tree.homes, strict=False))
        uses = Counter((conditional.antecedent, home) for conditional, home in placed)
        totals: dict[tuple[Formula, int], Column] = {}
        for position, (conditional, home) in enumerate(placed):
            key, cells = (conditional.antecedent, home), self._signs(conditional, home)
            if key not in totals and min(uses[key], len(cells)) > _MANY_CELLS:
                totals[key] = {self._size: -1}
                for column, _ in cells:
                    column[self._size] = 1
                self._size += 1
            *entries, total = self._problem.rows[position].entries(key in totals)
            for column, sign in cells:
                if entries[sign]:
                    column[position] = entries[sign]
            if total:
                totals[key][position] = total
        self._columns += totals.values()

    def _add_separator(self, clique: int) -> None:
        """A further root agrees with the clique before it on the total mass."""
        parent, separator = self._tree.parents[clique], self._tree.separators[clique]
        rows: dict[int, int] = {}
        for side, entry in (clique, 1), (clique - 1 if parent is None else parent, -1):
            for j, cell in enumerate(self._projected(side, separator).tolist(), self._starts[side]):
                self._columns[j][rows.setdefault(cell, self._size + len(rows))] = entry
        self._size += len(rows)

    def _projected(self, clique: int, separator: Scope) -> Indices:
        """The separator's cell for each of the clique's."""
        shape = self._variables.shape(separator)
        strides = {variable: math.prod(shape[:i]) for i, variable in enumerate(separator)}
        weights = [strides.get(variable, 0) for variable in self._tree.cliques[clique]]
        return self._cells[clique] @ np.array(weights, np.intp)

    def _masses(self, values: dict[int, Fraction]) -> Masses:
        """Masses of worlds with these marginals."""
        world, marginals = self._variables.world, []
        for number, (clique, cells) in enumerate(zip(self._tree.cliques, self._cells, strict=True)):
            masses: Masses = {}
            shared: set[str] = set()
            for j, cell in enumerate(cells.tolist(), self._starts[number]):
                if j in values:
                    states = dict(zip(clique, cell, strict=True))
                    masses[world(states)] = values[j]
                    shared |= world({name: states[name] for name in self._tree.separators[number]})
            marginals.append((World(shared), masses))
        return coupled(marginals, self._gates.definitions)
