"""The revised simplex method in integers, for programs with few rows.

Pivots are free of fractions, after Edmonds, "Systems of distinct representatives and linear
algebra" (Journal of Research of the National Bureau of Standards 71B, 1967).
"""

import random
from collections.abc import Callable, Collection, Iterable
from fractions import Fraction

from amplia.logic.deadline import check_time
from amplia.probability.lp.program import Basis, Column, LinearProgram, Vertex

MoreColumns = Callable[[dict[int, int], int], Column | None]
"""From the dual values times a denominator, and that denominator: an improving column, if any."""


def pivoted(
    program: LinearProgram, start: Basis | None = None, more: MoreColumns | None = None
) -> Vertex:
    """The optimum, by exact pivots. This always ends, but is slow for many rows.

    With `more`, a program without equalities gains columns, which are numbered as they come.
    """
    (size, given, equalities), (first, tight) = program, start or Basis((), ())
    # An equality is its row and a mirror image of it. The last row stays last.
    extra, last = len(equalities), size - 1
    mirrors = {row: last + position for position, row in enumerate(equalities)}
    order = list(dict.fromkeys([*first, *range(len(given))]))
    columns = [
        {row if row < last else row + extra: entry for row, entry in column.items()}
        | {mirrors[row]: -entry for row, entry in column.items() if row in mirrors}
        for column in map(given.__getitem__, order)
    ]
    moved = [row if row < last else row + extra for row in tight]
    simplex = Simplex(size + extra, columns[: len(first)], moved)
    simplex.columns += columns[len(first) :]
    simplex.optimise()
    while more and (column := more(simplex.prices(), simplex.denominator)):
        order.append(len(order))
        simplex.columns.append(column)
        simplex.optimise()
    duals = simplex.prices()
    prices = {row: duals.get(row, 0) - duals.get(mirrors.get(row, -1), 0) for row in range(last)}
    return Vertex(
        simplex.objective,
        {order[j]: value for j, value in simplex.solution().items()},
        {row: Fraction(price, simplex.denominator) for row, price in prices.items() if price},
        Basis.of((order[j] for j in simplex.basic if j >= 0), duals),
    )


class Simplex:
    """A basis with its inverse, in integers over one denominator.

    Variable j >= 0 belongs to column j, and variable -1 - i is the slack of row i. x = 0 is always
    feasible, and the objective must be bounded.
    """

    def __init__(
        self, size: int, columns: Iterable[Column] = (), tight: Collection[int] = ()
    ) -> None:
        """Start with as many of the columns as possible in place of the slacks of `tight` rows."""
        self._size = size
        self.columns = list(columns)
        self.basic = [~row for row in range(size)]
        self.denominator = 1
        # Only the inverse's columns for tight rows are kept; the others are unit vectors.
        self._inverse: dict[int, list[int]] = {}
        self._values = [0] * (size - 1) + [1, 0]
        self._nudges = [0] * (size + 1)
        for variable in range(len(self.columns)):
            direction = self._direction(variable)
            for row in tight:
                if direction[row] and self.basic[row] < 0:
                    self._pivot(variable, row, direction)
                    break
        # Each value gains a random infinitesimal, so that no pivot is degenerate and none cycles.
        # Only multiples of the denominator keep the divisions of later pivots exact.
        generator = random.Random(0)
        self._nudges = [(generator.getrandbits(64) + 1) * self.denominator for _ in range(size + 1)]

    @property
    def objective(self) -> Fraction:
        """c.x at the current basis."""
        return Fraction(self._values[-1], self.denominator)

    def solution(self) -> dict[int, Fraction]:
        """The entries of x that are not 0."""
        pairs = zip(self.basic, self._values, strict=False)
        return {j: Fraction(value, self.denominator) for j, value in pairs if j >= 0 and value}

    def prices(self) -> dict[int, int]:
        """The dual value of each tight row, times the denominator."""
        return {row: column[-1] for row, column in self._inverse.items()}

    def optimise(self) -> None:
        """Reach the optimum over the present columns."""
        while True:
            # While a basic variable is negative, raising it takes the place of the objective.
            goal = next((row for row in range(self._size) if self._is_negative(row)), self._size)
            entering = self._entering(goal)
            if entering is None:
                if goal < self._size:
                    raise ArithmeticError("the simplex method found no way back to a solution")
                return
            direction = self._direction(entering)
            self._pivot(entering, self._leaving(goal, direction), direction)

    def _is_negative(self, row: int) -> bool:
        return (self._values[row], self._nudges[row]) < (0, 0)

    def _entering(self, goal: int) -> int | None:
        prices = {row: column[goal] for row, column in self._inverse.items() if column[goal]}
        if prices and min(prices.values()) < 0:
            return ~min(prices, key=prices.__getitem__)
        if goal == self._size:
            prices[goal] = self.denominator
        elif self.basic[goal] < 0:
            prices[~self.basic[goal]] = self.denominator
        costs = [
            sum(price * column[row] for row, price in prices.items() if row in column)
            for column in self.columns
        ]
        return costs.index(min(costs)) if min(costs, default=0) < 0 else None

    def _leaving(self, goal: int, direction: list[int]) -> int:
        values, nudges = self._values, self._nudges
        rows = [row for row in range(self._size) if direction[row] > 0]
        rows = [row for row in rows if not self._is_negative(row)] + [goal] * (goal < self._size)
        best = rows[0]
        for row in rows[1:]:
            ours, theirs = abs(direction[row]), abs(direction[best])
            sign = -1 if row == goal else 1
            step = sign * values[row] * theirs, sign * nudges[row] * theirs
            if step < (values[best] * ours, nudges[best] * ours):
                best = row
        return best

    def _direction(self, variable: int) -> list[int]:
        """How fast the basic variables and the objective fall as this variable rises."""
        if variable < 0:
            return self._inverse[~variable]
        column = {row: entry * self.denominator for row, entry in self.columns[variable].items()}
        direction = [column.get(~basic, 0) for basic in self.basic] + [column.get(self._size, 0)]
        for row, entry in self.columns[variable].items():
            if row in self._inverse:
                pairs = zip(direction, self._inverse[row], strict=True)
                direction = [total + entry * part for total, part in pairs]
        return direction

    def _pivot(self, entering: int, row: int, direction: list[int]) -> None:
        check_time()
        sign = 1 if direction[row] > 0 else -1
        pivot, old = abs(direction[row]), self.denominator

        def updated(vector: list[int]) -> list[int]:
            lead = sign * vector[row]
            pairs = zip(vector, direction, strict=True)
            vector = [(pivot * entry - lead * step) // old for entry, step in pairs]
            vector[row] = lead
            return vector

        if entering < 0:
            del self._inverse[~entering]
        if self.basic[row] < 0:
            self._inverse[~self.basic[row]] = [old * (i == row) for i in range(self._size + 1)]
        self._inverse = {tight: updated(column) for tight, column in self._inverse.items()}
        self._values, self._nudges = updated(self._values), updated(self._nudges)
        self.basic[row], self.denominator = entering, pivot
