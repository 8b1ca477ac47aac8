"""The linear relaxation of weighted MaxSAT: each formula may be true to a degree from 0 to 1."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array

from amplia.logic.language.formula import Formula, TruthTable, World
from amplia.probability.checker.branching import ClauseBounds, Leaf
from amplia.probability.lp.equations import solve_exactly
from amplia.probability.lp.floating import TOLERANCE, Checkpoint, FloatingProgram, Indices
from amplia.probability.tight.search.clauses import ClauseTable
from amplia.probability.tight.search.signs import Floats

Penalties = Sequence[tuple[Formula, int]]

_SCALE = 1_000
"""The total in HiGHS, whose tolerances are absolute."""
_HEAVIEST = 1_000
"""In totals: what it costs to break the certain formulas, and the most that a penalty counts."""
_MARGIN = 1e-3
"""In totals. A leaf with more to spare is slower to find, and outlasts more changes of weights."""
_ROUNDING_SHARE = 1 / 4
_MOST_REFINEMENTS = 20
_NEARLY_WHOLE, _NEARLY_TIGHT = 1e-6, 0.01
_STAKE_SHARE = 0.1


class Shortfall(NamedTuple):
    """An optimum that costs less than the total. The gap and the prices are shares of the total."""

    gap: float
    values: Floats
    prices: Floats

    def is_fractional(self, variables: Indices) -> NDArray[np.bool_]:
        """For each variable, whether it lies clearly between 0 and 1."""
        return np.abs(self.values[variables] - 0.5) < 0.5 - _NEARLY_WHOLE


class Relaxation:
    """The program in HiGHS. Breaking the certain formulas has a cost, so it is always feasible.

    A row is a clause. Column 0 is how far those formulas are broken, and the variables follow.
    """

    def __init__(
        self,
        table: ClauseTable,
        penalties: Penalties,
        total: int,
        certain: Sequence[Formula],
        cores: Iterable[int],
    ) -> None:
        self._penalties, self._total, self._certain = penalties, total, certain
        weights, stakes = Counter[int](), Counter(dict.fromkeys(cores, 0))
        for formula, weight in penalties:
            if weight := min(weight, _HEAVIEST * total):
                weights[table.number(formula)] += weight
                stakes.update(dict.fromkeys(table.detecting(formula), weight))
        required = {position for formula in certain for position in table.asserting(formula)}
        stakes.update(dict.fromkeys(required, total))
        self._bounds = ClauseBounds(table.clauses, weights, total)
        self._variables, self._positions = table.variables, sorted(stakes)
        self._present = frozenset(stakes)
        self._stakes = np.array([stakes[position] / total for position in self._positions])
        """For each row, what the penalties weigh that it belongs to."""
        self._costs = [_HEAVIEST * total, *(weights[n + 1] for n in range(len(table.variables)))]
        self._rows = [
            {abs(literal): 1 if literal > 0 else -1 for literal in table.clauses[position]}
            | ({0: 1} if position in required else {})
            for position in self._positions
        ]
        entries = [(a, i, j) for i, row in enumerate(self._rows) for j, a in row.items()]
        signs, *places = np.array(entries, int).reshape(-1, 3).T
        self._matrix = matrix = csc_array((1.0 * signs, places), (len(stakes), len(self._costs)))
        self._asserted, self._denied = (matrix > 0).T * 1.0, (matrix < 0).T * 1.0
        self._sides = 1 - self._denied.sum(axis=0)
        self._lengths, uses = np.array(list(map(len, self._rows))), np.diff(matrix.indptr)
        self.program = FloatingProgram(self._sides, np.full(len(stakes), np.inf))
        self.program.leave_gains_unperturbed()
        columns = np.repeat(np.arange(len(uses)), uses)
        self.program.add(np.zeros(len(uses)), columns, matrix.indices, matrix.data)
        self._aim(self._costs, total, 1 + _MARGIN)
        self.atoms = np.flatnonzero([0, *(each.op == "atom" for each in table.variables)] * uses)
        """The variables that are atoms and occur in a clause."""

    def _aim(self, costs: Sequence[int], unit: int, cutoff: float = math.inf) -> None:
        self.program.set_gains(np.array([-_SCALE * cost / unit for cost in costs]))
        self.program.set_cutoff(-_SCALE * cutoff)

    def reused(self, leaf: Leaf | None, path: Sequence[int]) -> Leaf | None:
        """A leaf from other weights, without the clauses that have gone, if it closes the path."""
        if leaf and not self._present.issuperset(leaf.clauses):
            kept = [position in self._present for position in leaf.clauses]
            clauses, numerators = (list(compress(part, kept)) for part in leaf[:2])
            leaf = Leaf(clauses, numerators, leaf.denominator)
        return leaf if leaf and self._bounds.margin(leaf, path) >= 0 else None

    def solved(self, path: Sequence[int], start: Checkpoint | None) -> Leaf | Shortfall | None:
        """Multipliers that close the path, or else its optimum; None if HiGHS finds neither."""
        program, literals = self.program, np.array(path, int)
        lower, upper = np.zeros(len(self._costs)), np.ones(len(self._costs))
        lower[literals[literals > 0]], upper[-literals[literals < 0]], upper[0] = 1, 0, np.inf
        program.set_limits(lower, upper)
        if start is not None:
            program.resume(start)
        if not program.solve(dual=True):
            return None
        gap, prices = 1 + program.objective / _SCALE, np.maximum(-program.prices / _SCALE, 0)
        if gap > TOLERANCE:
            return Shortfall(gap, program.values.clip(0, 1), prices)
        if gap < -TOLERANCE and (leaf := self.reused(self._rounded(prices, -gap), path)):
            return leaf
        outcome = self._refined(path)
        self._aim(self._costs, self._total, 1 + _MARGIN)
        return outcome

    def _rounded(self, prices: Floats, margin: float) -> Leaf:
        """The prices, with as few digits as the margin allows."""
        rows = np.flatnonzero(prices)
        denominator = math.ceil((1 + self._lengths[rows].sum()) / (_ROUNDING_SHARE * margin))
        numerators = map(round, (prices[rows] * denominator).tolist())
        return self._leaf(zip(rows.tolist(), numerators, strict=True), denominator)

    def _leaf(self, numerators: Iterable[tuple[int, int]], denominator: int) -> Leaf:
        kept = {self._positions[row]: value for row, value in numerators if value > 0}
        return Leaf(list(kept), list(kept.values()), denominator)

    def _refined(self, path: Sequence[int]) -> Leaf | Shortfall | None:
        """The same in exact arithmetic, which it takes where worlds reach the total exactly.

        If the basis falls short by less than HiGHS can see, the shortfall becomes the unit. Prices
        and reduced costs far above it are cut down, and what is cut off a price is held back.
        """
        program, total, costs, held = self.program, self._total, self._costs, Counter[int]()
        for _ in range(_MOST_REFINEMENTS):
            try:
                found, scale = self._basic_prices(costs)
            except ZeroDivisionError:
                break
            exact = {row: held[row] * scale + found.get(row, 0) for row in sorted({*held, *found})}
            if leaf := self.reused(self._leaf(exact.items(), scale * total), path):
                return leaf
            prices = Counter({row: price // scale for row, price in exact.items() if price > 0})
            whole = self._leaf(prices.items(), total)
            if (margin := self._bounds.margin(whole, path)) >= 0:
                return whole
            unit = -margin // total
            most = _HEAVIEST * unit
            held = Counter({row: price - most for row, price in prices.items() if price > most})
            reduced = [a - b for a, b in zip(self._costs, self._combined(prices), strict=True)]
            reduced = [max(-most, min(most, cost)) for cost in reduced]
            costs = [a + b for a, b in zip(reduced, self._combined(prices - held), strict=True)]
            self._aim(costs, unit)
            if not program.solve(dual=True):
                break
            least = sum(price * int(self._sides[row]) for row, price in (prices - held).items())
            least += sum(
                cost for j, cost in enumerate(reduced) if j in path or (cost < 0 and -j not in path)
            )
            gap = (least + unit) / unit + program.objective / _SCALE
            if gap > _NEARLY_WHOLE:
                share = unit / total
                shown = np.maximum(-program.prices / _SCALE, 0) * share
                return Shortfall(gap * share, program.values.clip(0, 1), shown)
        return None

    def _basic_prices(self, costs: Sequence[int]) -> tuple[dict[int, int], int]:
        columns, tight = self.program.basis()
        equations: dict[int, dict[int, int]] = {column: {} for column in columns}
        for row in tight:
            for column in self._rows[row].keys() & equations.keys():
                equations[column][row] = self._rows[row][column]
        return solve_exactly(list(equations.values()), [costs[column] for column in columns])

    def _combined(self, prices: Counter[int]) -> list[int]:
        """The sum of the rows, each times its price."""
        sums = [0] * len(self._costs)
        for row, price in prices.items():
            for column, sign in self._rows[row].items():
                sums[column] += sign * price
        return sums

    def cheap_world(self, solution: Shortfall) -> World | None:
        """The solution, if it is a world that is allowed and costs less than the total."""
        if solution.is_fractional(self.atoms).any():
            return None
        true = self.atoms[solution.values[self.atoms] > 0.5].tolist()
        world = frozenset(self._variables[number - 1].name for number in true)
        table = TruthTable.of_worlds([world])
        cost = sum(weight for formula, weight in self._penalties if table[formula])
        is_allowed = all(table[formula] for formula in self._certain)
        return world if is_allowed and cost < self._total else None

    def losses(self, solution: Shortfall) -> Floats:
        """For each variable, a guess at what it costs to make it false, times that for true.

        A clause without a price counts too if it is tight: heavy penalties may hide a conflict.
        """
        gap, values, prices = solution
        is_tight = self._matrix @ values - self._sides < _NEARLY_TIGHT
        pressures = prices + _STAKE_SHARE * np.minimum(self._stakes, gap) * is_tight
        losses: Floats = (self._asserted @ pressures) * (self._denied @ pressures)
        return losses * values * (1 - values)
