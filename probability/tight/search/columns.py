"""The greatest probability of a goal, by column generation.

A linear program over some worlds is optimal over all of them once no world has a positive reduced
cost. HiGHS and heuristics choose the worlds, and exact arithmetic and exact pricing decide. Each
world that exact pricing finds is new to the exact program and stays in it, so the search ends.

See Jaumard, Hansen and Poggi de Aragão, "Column generation methods for probabilistic logic" (ORSA
Journal on Computing 3, 1991).
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import compress

import numpy as np

from amplia.logic.deadline import check_time
from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import TruthTable, World
from amplia.probability.lp.program import Column, LinearProgram, Vertex
from amplia.probability.lp.refinement import refined
from amplia.probability.lp.simplex import pivoted
from amplia.probability.tight.search.heuristics import Heuristics
from amplia.probability.tight.search.master import FloatingMaster
from amplia.probability.tight.search.maximum import Maximum
from amplia.probability.tight.search.pricing import Pricing
from amplia.probability.tight.search.problem import Problem
from amplia.probability.tight.search.signs import Signs, signs_of

_FEW_ROWS = 10
"""Up to here, exact pivots and exact pricing alone are quickest."""
_FEW_ROWS_AMONG_STRICT = 30
"""The same where strict formulas far outnumber the rows, and so get in the way of local search."""
_RANDOM_WORLDS_PER_ROW = 8


class OutOfRounds(Exception):
    """The search has used the rounds that it was allowed."""


class ColumnGeneration:
    """The search for one goal."""

    def __init__(self, problem: Problem, goal: Conditional, rounds: float = math.inf) -> None:
        self._problem, self._goal, self._rounds = problem, goal, rounds
        self._conditionals = [*problem.conditionals, goal]
        self._entries = [
            row.entries(row.constraint.conditional.antecedent is goal.antecedent)
            for row in problem.rows
        ]
        self._pricing = Pricing(problem, goal)
        self.worlds: list[World] = []
        """Those of the last exact program."""

    def maximum(self, starts: Sequence[World]) -> Maximum:
        """Search from these worlds, the likeliest first. The certain formulas are true in them."""
        found = self._priced(Vertex(Fraction(0), {}, {}))
        if isinstance(found, Maximum):
            return found
        rows, is_hemmed_in = len(self._entries), len(self._problem.strict) > 2 * len(self._entries)
        if rows > (_FEW_ROWS_AMONG_STRICT if is_hemmed_in else _FEW_ROWS):
            return self._with_hints(starts, found)
        self.worlds = list(starts)
        while not isinstance(found, Maximum):
            self.worlds += found
            found = self._priced(pivoted(self._program(self._signs(self.worlds))))
        return found

    def _with_hints(self, starts: Sequence[World], found: list[World]) -> Maximum:
        problem, kept = self._problem, list[World]()
        two_sided = len(problem.uncertain) - len({c.premise for c in problem.uncertain})
        master = FloatingMaster(problem, self._goal, is_elastic=two_sided > 0)
        heuristics = Heuristics(problem, self._goal, master)
        # From nothing, HiGHS is far quicker on few worlds, and it goes on well from their basis.
        first, rest = starts[: len(master.signs)], starts[len(master.signs) :]
        master.add(first, self._signs(first))
        if rest:
            master.solve()
            master.add(rest, self._signs(rest))
        if two_sided and not starts:
            heuristics.add_random(_RANDOM_WORLDS_PER_ROW * two_sided)
        while True:
            kept += found
            master.add(found, self._signs(found))
            if zero := self._explore(master, heuristics):
                return zero
            present = set(master.worlds)
            pruned = [world for world in kept if world not in present]
            self.worlds = master.worlds + pruned
            program = self._program(np.hstack([master.signs, self._signs(pruned)]))
            if isinstance(outcome := self._priced(refined(program, master.basis())), Maximum):
                return outcome
            found = outcome

    def _priced(self, vertex: Vertex) -> Maximum | list[World]:
        masses = {self.worlds[j - 1]: mass for j, mass in vertex.values.items() if j}
        multipliers = self._problem.multipliers(vertex.prices)
        return self._pricing.priced(vertex.objective, masses, multipliers)

    def _signs(self, worlds: Sequence[World]) -> Signs:
        return signs_of(self._conditionals, TruthTable.of_worlds(worlds))

    def _program(self, signs: Signs) -> LinearProgram:
        """The master problem over these worlds in integers."""
        entries, count = self._entries, len(self._entries)
        total = {row: entry for row, (*_, entry) in enumerate(entries) if entry}
        columns: list[Column] = [total | {count: -1, count + 1: 1}]
        by_sign = np.array([entry[:3] for entry in entries] + [(0, 1, 1)], object)
        dense = np.take_along_axis(by_sign, signs, axis=1).T.tolist()
        for column, goal in zip(dense, signs[-1], strict=True):
            check_time()
            columns.append(dict(compress(enumerate(column), column)))
            if goal > 0:
                columns[-1][count + 2] = -1
        return LinearProgram(count + 2, columns, {*self._problem.equalities, count})

    def _explore(self, master: FloatingMaster, heuristics: Heuristics) -> Maximum | None:
        """Add worlds until the heuristics find none, or a few rows prove that the maximum is 0."""
        while master.solve():
            self._rounds -= 1
            if self._rounds < 0:
                raise OutOfRounds
            if heuristics.add_improving():
                continue
            if zero := self._zero_under(master.blamed()):
                return zero
            if not master.tighten():
                break
        return None

    def _zero_under(self, positions: list[int]) -> Maximum | None:
        """The maximum under these rows alone, if they are few and it is 0."""
        rows = self._problem.rows
        if not 0 < len(positions) <= len(rows) // 2:
            return None
        ends = [end for position in positions for end in rows[position] if end]
        found = ColumnGeneration(replace(self._problem, uncertain=ends), self._goal).maximum([])
        return None if found.value else found
