"""Linear programs of so few premises that all their columns can be listed."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

import numpy as np

from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import Formula, TruthTable, World, neg
from amplia.logic.solving.sat import Solver
from amplia.probability.lp.program import Column, LinearProgram
from amplia.probability.lp.simplex import pivoted
from amplia.probability.tight.search.signs import Signs, signs_of, surplus


class WorldColumns(NamedTuple):
    """Worlds, and their signs: a row for each constraint, and a last one for the goal."""

    worlds: list[World]
    signs: Signs

    @classmethod
    def of(
        cls,
        conditionals: Sequence[Conditional],
        goal: Conditional,
        certain: Sequence[Formula],
        most: int | None = None,
    ) -> "WorldColumns":
        """Every world is dominated by one of these that does the same to the goal.

        With `most`, the list is cut short after so many worlds for each sign of the goal.
        """
        solver = Solver()
        solver.require(certain)
        merits = [solver.literal(part) for c in conditionals for part in (c.verified, c.material)]
        worlds = [
            world
            for side in (goal.verified, goal.falsified, neg(goal.antecedent))
            for world in islice(_maximal_worlds(solver, solver.literal(side), merits), most)
        ]
        return cls(worlds, signs_of([*conditionals, goal], TruthTable.of_worlds(worlds)))

    def contrary(self) -> "WorldColumns":
        """The columns for the contrary of the goal."""
        signs = self.signs.copy()
        signs[-1] *= -1
        return WorldColumns(self.worlds, signs)


def _maximal_worlds(solver: Solver, side: int, merits: list[int]) -> Iterator[World]:
    """For each maximal set of merits that can be true with `side`, a world that has it."""
    while solver.solve([side]):
        while True:
            model = solver.model()
            world = solver.world(model)
            solver.add([-side, *(merit for merit in merits if merit not in model)])
            if not solver.solve([side, *(merit for merit in merits if merit in model)]):
                break
        yield world


class OptimalBasis(NamedTuple):
    """An optimal basis, in which the goal's antecedent has the mass 1 if it can."""

    columns: list[int]
    tight: list[int]
    """The constraints whose slack is not basic."""
    masses: dict[int, Fraction]
    value: Fraction | None
    """The goal's greatest probability; None if its antecedent is impossible."""


def optimal_basis(leasts: Sequence[Fraction], signs: Signs) -> OptimalBasis:
    """Solve the program exactly. Among equally good columns the first enters.

    The last row limits the antecedent's mass. That mass counts as a gain too, so that it is 1 even
    if the goal cannot hold.
    """
    last, entered = len(leasts), list[int]()
    surpluses = [np.array([surplus(x, sign) for sign in (0, 1, -1)], object) for x in leasts]

    def best_column(prices: dict[int, int], unit: int) -> Column | None:
        price = prices.get(last, 0)
        gains = np.array([0, 2 * unit - price, unit - price], object)[signs[last]]
        for row, price in prices.items():
            if price and row < last:
                gains += (price * surpluses[row])[signs[row]]
        if not gains.size or gains[best := int(gains.argmax())] <= 0:
            return None
        entered.append(best)
        *premises, goal = signs[:, best].tolist()
        column = {row: -surpluses[row][sign] for row, sign in enumerate(premises) if sign}
        return column | {last: abs(goal), last + 1: -abs(goal) - (goal > 0)}

    vertex = pivoted(LinearProgram(last + 1, [], ()), more=best_column)
    return OptimalBasis(
        sorted(entered[j] for j in vertex.basis.columns),
        [row for row in vertex.basis.tight if row < last],
        {entered[j]: mass for j, mass in vertex.values.items()},
        vertex.objective - 1 if vertex.objective else None,
    )
