"""The restricted master problem: the linear program over the worlds found so far.

Its variables are the mass of the goal's antecedent, which is at most 1, and the masses of worlds.
The rows are the problem's, one that adds up the antecedent's mass, and one that limits it.
"""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import World
from amplia.probability.lp.floating import TOLERANCE, FloatingProgram
from amplia.probability.lp.program import Basis
from amplia.probability.tight.search.problem import Problem
from amplia.probability.tight.search.signs import Floats, Signs

# With this much leeway in each constraint, the optimal multipliers are those with the least sum.
# They involve few premises, which keeps MaxSAT easy and certificates short.
_LEEWAY = 1e-7
_FIRST_PENALTY, _PENALTY_FACTOR, _LAST_PENALTY = 64, 32, 10**6
_COLUMNS_PER_ROW = 4


class FloatingMaster:
    """The program in HiGHS.

    If it is elastic, the antecedent's mass is 1 at first, and a row may be broken at a penalty.
    That bounds the dual values, which would swing widely while no solution is known.
    """

    def __init__(self, problem: Problem, goal: Conditional, is_elastic: bool) -> None:
        rows, count = problem.rows, len(problem.rows)
        entries = np.array(
            [
                [entry / row.constraint.least.denominator for entry in row.entries(is_shared)]
                for row in rows
                for is_shared in [row.constraint.conditional.antecedent is goal.antecedent]
            ]
        )
        self._entries = np.vstack([entries[:, :3], [0, 1, 1]])
        """By row and sign."""
        self._is_equality = np.array([row.opposite is not None for row in rows])
        lower = np.append(np.where(self._is_equality, -_LEEWAY, -np.inf), [0, -np.inf])
        upper = np.append(np.full(count, _LEEWAY), [0, 1])
        self._program = program = FloatingProgram(lower, upper)
        self._add(np.zeros(1), np.append(entries[:, 3], [-1, 1])[None])
        self._penalty = _FIRST_PENALTY if is_elastic else 0
        self._breaches = np.array([*range(count), *problem.equalities] if is_elastic else [], int)
        if is_elastic:
            numbers = np.arange(len(self._breaches))
            gains = np.full(len(numbers), -self._penalty, float)
            program.add(gains, numbers, self._breaches, np.where(numbers < count, -1.0, 1.0))
            program.set_row_limits(count + 1, 1, 1)
        self._first = 1 + len(self._breaches)
        self._pruned_at = -np.inf
        self.worlds: list[World] = []
        self.signs: Signs = np.empty((count + 1, 0), np.int8)
        """A row for each of the problem's and last for the goal, and a column for each world."""

    def _add(self, gains: Floats, matrix: Floats) -> None:
        columns, rows = np.nonzero(matrix)
        self._program.add(gains, columns, rows, matrix[columns, rows])

    def add(self, worlds: Sequence[World], signs: Signs) -> None:
        """Add a column for each world."""
        self.worlds += worlds
        self.signs = np.hstack([self.signs, signs])
        self._add(1.0 * (signs[-1] > 0), np.take_along_axis(self._entries, signs, axis=1).T)

    def solve(self) -> bool:
        """Whether HiGHS found an optimum that further worlds might improve."""
        program = self._program
        # The primal method goes on well from a basis, but the dual one is quicker from nothing.
        return program.solve(dual=not len(program.values)) and program.objective < 1 - TOLERANCE

    def prune(self) -> None:
        """Drop the least promising worlds. Doing so only after progress keeps the search finite."""
        program, room = self._program, _COLUMNS_PER_ROW * len(self.signs) + 100
        if len(self.worlds) > room and program.objective > self._pruned_at + TOLERANCE:
            self._pruned_at = program.objective
            costs = program.costs[self._first :]
            kept = costs <= max(TOLERANCE, np.partition(costs, room * 2 // 3)[room * 2 // 3])
            program.remove(self._first + np.flatnonzero(~kept))
            self.worlds, self.signs = list(compress(self.worlds, kept)), self.signs[:, kept]

    def tighten(self) -> bool:
        """Take a step from the elastic program towards the true one, if they still differ."""
        program = self._program
        if not self._penalty or program.values[1 : self._first].max() < TOLERANCE:
            return False
        self._penalty *= _PENALTY_FACTOR
        if program.objective < 0 or self._penalty > _LAST_PENALTY:
            self._penalty = 0
            program.set_row_limits(len(self.signs), -np.inf, 1)
            program.set_limits(np.zeros(self._first), np.append(np.inf, 0.0 * self._breaches))
        program.set_gains(np.append(0, np.full(len(self._breaches), -self._penalty, float)))
        self._pruned_at = -np.inf
        return True

    def blamed(self) -> list[int]:
        """If the objective is negative, the rows that have a price: they seem to force 0."""
        is_priced = np.abs(self._program.prices[:-2]) > TOLERANCE
        return np.flatnonzero(is_priced).tolist() if self._program.objective < 0 else []

    def reduced_costs(self) -> Floats:
        """What each row and the goal add to a world's reduced cost, by the signs -1, 0 and 1."""
        reduced_costs: Floats = -self._program.prices[:-1, None] * self._entries[:, [-1, 0, 1]]
        reduced_costs[-1, -1] += 1
        return reduced_costs

    def tie_breaks(self) -> Floats:
        """The same for a price on every inequality, as a world that serves them stays useful."""
        prices = np.abs(self._program.prices[:-1]).mean() * np.append(~self._is_equality, 0)
        reduced_costs: Floats = -prices[:, None] * self._entries[:, [-1, 0, 1]]
        return reduced_costs

    def support(self) -> list[World]:
        """The worlds that have mass."""
        return list(compress(self.worlds, self._program.values[self._first :] > 0))

    def basis(self) -> Basis:
        """Column 0 is the antecedent's mass, and the worlds follow. A breach counts as a slack."""
        columns, tight = self._program.basis()
        loose = {int(self._breaches[j - 1]) for j in columns if 0 < j < self._first}
        kept = (j - self._first + 1 if j else 0 for j in columns if not 0 < j < self._first)
        return Basis.of(kept, (row for row in tight if row not in loose))
