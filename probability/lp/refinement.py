"""The exact optimum of a linear program, by iterative refinement of a floating-point basis.

The basis is solved exactly. If its values and its reduced costs all have the right sign, it is
optimal. If not, the program is shifted to that solution and magnified until the worst error is 1,
and HiGHS solves that, which brings errors of any size within its reach. See Gleixner, Steffy and
Wolter, "Iterative refinement for linear programming" (INFORMS Journal on Computing 28, 2016).
"""

from collections.abc import Iterable, Mapping
from fractions import Fraction

import numpy as np

from amplia.logic.concurrency import cached
from amplia.logic.deadline import check_time
from amplia.probability.lp.equations import solve_exactly
from amplia.probability.lp.floating import FloatingProgram, Floats
from amplia.probability.lp.program import Basis, LinearProgram, Vertex
from amplia.probability.lp.simplex import pivoted

_LARGEST = 10**6
"""Magnified numbers are cut off here."""
_ROUNDS_PER_ROW = 2


def refined(program: LinearProgram, basis: Basis | None = None) -> Vertex:
    """The optimum. Where HiGHS makes no progress, exact pivots do."""
    corrector = _Corrector(program)
    basis = basis or corrector.corrected(BasicSolution(program, Basis((), ())))
    seen: set[Basis] = set()
    while basis not in seen and len(seen) < _ROUNDS_PER_ROW * program.size:
        seen.add(basis)
        try:
            solution = BasicSolution(program, basis)
        except ZeroDivisionError:
            break
        if not solution.infeasible and not solution.improving:
            return solution.vertex()
        basis = corrector.corrected(solution)
        if basis in seen and not solution.infeasible:
            basis = solution.after_pivot()
    return pivoted(program, basis)


class BasicSolution:
    """The variables are the columns and then the slacks. `ZeroDivisionError` means no basis."""

    def __init__(self, program: LinearProgram, basis: Basis) -> None:
        self._program, self.basis = program, basis
        size, columns, equalities = program
        self._rows: dict[int, dict[int, int]] = {row: {} for row in basis.tight}
        square = [{i: a for i, a in columns[j].items() if i in self._rows} for j in basis.columns]
        for j, column in zip(basis.columns, square, strict=True):
            for row, entry in column.items():
                self._rows[row][j] = entry
        check_time()
        self.basic = {
            *basis.columns,
            *(len(columns) + i for i in range(size) if i not in self._rows),
        }
        self.fixed = {len(columns) + row for row in equalities}
        """The slacks that must be 0."""
        self.values, self.value_scale = self._solved({size - 1: 1})
        """Each variable times a common denominator, and that denominator."""
        gains = [-columns[j].get(size, 0) for j in basis.columns]
        prices, self.cost_scale = solve_exactly(square, gains)
        check_time()
        duals = [*(prices.get(row, 0) for row in range(size)), self.cost_scale]
        self.costs = [sum(duals[i] * a for i, a in column.items()) for column in columns]
        self.costs += duals[:-1]
        """The reduced costs: how fast each variable would lower the objective."""
        self.infeasible = [j for j, x in enumerate(self.values) if x < 0 or (x and j in self.fixed)]
        self.improving = [
            j for j, cost in enumerate(self.costs) if cost < 0 and j not in self.fixed
        ]

    def _solved(self, sides: Mapping[int, int]) -> tuple[list[int], int]:
        """The basic variables that make the rows add up to these sides."""
        size, columns, _ = self._program
        rows = self._rows
        found, scale = solve_exactly(list(rows.values()), [sides.get(row, 0) for row in rows])
        slacks = [sides.get(row, 0) * scale for row in range(size + 1)]
        for j, value in found.items():
            for row, entry in columns[j].items() if value else ():
                slacks[row] -= entry * value
        return [found.get(j, 0) for j in range(len(columns))] + slacks[:-1], scale

    def vertex(self) -> Vertex:
        """The solution, which must be optimal."""
        count = len(self._program.columns)
        values, prices = enumerate(self.values[:count]), enumerate(self.costs[count:-1])
        return Vertex(
            Fraction(self.costs[-1], self.cost_scale),
            {j: Fraction(value, self.value_scale) for j, value in values if value},
            {row: Fraction(price, self.cost_scale) for row, price in prices if price},
        )

    def after_pivot(self) -> Basis:
        """The basis after one step of the simplex method, from a feasible solution."""
        size, columns, _ = self._program
        count, entering = len(columns), min(self.improving, key=self.costs.__getitem__)
        falls, _ = self._solved(columns[entering] if entering < count else {entering - count: 1})
        limiting = [j for j, fall in enumerate(falls) if fall > 0 or (fall and j in self.fixed)]
        leaving = min(limiting, key=lambda j: (Fraction(self.values[j], falls[j]), -abs(falls[j])))
        basic = (self.basic - {leaving}) | {entering}
        tight = (row for row in range(size) if count + row not in basic)
        return Basis.of((j for j in basic if j < count), tight)


class _Corrector:
    """The program in HiGHS. The slacks are columns there, since they too get gains."""

    def __init__(self, program: LinearProgram) -> None:
        self._program = program

    @cached
    def _units(self) -> list[int]:
        """1 for a column. For a slack, the greatest entry of its row, which is divided by it."""
        units = [1] * (self._program.size + 1)
        for column in self._program.columns:
            for row, entry in column.items():
                units[row] = max(units[row], abs(entry))
        return [1] * len(self._program.columns) + units[:-1]

    @cached
    def _floating(self) -> FloatingProgram:
        size, columns, _ = self._program
        units = self._units[len(columns) :]
        entries = [
            (j, row, entry / units[row])
            for j, column in enumerate(columns)
            for row, entry in column.items()
            if row < size
        ]
        entries += [(len(columns) + row, row, 1.0) for row in range(size)]
        numbers, rows, values = map(np.array, zip(*entries, strict=True))
        floating = FloatingProgram(np.zeros(size), np.zeros(size))
        floating.add(np.zeros(len(columns) + size), numbers, rows, values)
        return floating

    def corrected(self, solution: BasicSolution) -> Basis:
        """Where HiGHS gets in the magnified program."""
        floating, units, fixed = self._floating, self._units, list(solution.fixed)
        check_time()
        values, costs = solution.values, solution.costs
        errors = (Fraction(abs(values[j]), units[j]) for j in solution.infeasible)
        top, bottom = max(errors, default=solution.value_scale).as_integer_ratio()
        lower = -_ratios((x * bottom, top * unit) for x, unit in zip(values, units, strict=True))
        upper = np.full(len(lower), np.inf)
        upper[fixed] = lower[fixed]
        floating.set_limits(lower, upper)
        check_time()
        worst = max((-costs[j] * units[j] for j in solution.improving), default=solution.cost_scale)
        gains = -_ratios((cost * unit, worst) for cost, unit in zip(costs, units, strict=True))
        gains[fixed] = 0
        floating.set_gains(gains)
        floating.start_from(solution.basic)
        floating.solve(dual=bool(solution.infeasible) or not solution.basis.columns)
        basic, rows = floating.basis()
        count = len(self._program.columns)
        loose = {j - count for j in basic}
        found = Basis.of((j for j in basic if j < count), (i for i in rows if i not in loose))
        return found if basic else solution.basis


def _ratios(pairs: Iterable[tuple[int, int]]) -> Floats:
    return np.array(
        [a / b if abs(a) < _LARGEST * b else _LARGEST if a > 0 else -_LARGEST for a, b in pairs],
        float,
    )
