"""Pricing: deciding whether a weighted sum of constraints is positive in some world.

Weighted MaxSAT on a SAT solver is quick where few worlds come close, so it starts. Bucket
elimination takes a time that the junction tree tells beforehand, and takes over after about that
time. Where the tree is too wide, branch and bound and the SAT solver take turns.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from amplia.logic import limits
from amplia.logic.checker.errors import TooLarge
from amplia.logic.checker.fields import scaled
from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import World
from amplia.logic.solving.cost_search import CostSearch
from amplia.probability.checker.constraints import Constraint, Weighted, as_penalties
from amplia.probability.checker.elimination import Elimination, narrow_sum
from amplia.probability.tight.search.maximum import EliminationOrder, Masses, Maximum, Steps
from amplia.probability.tight.search.problem import Problem

if TYPE_CHECKING:
    from amplia.probability.tight.search.branching import BranchAndBound

_FEW_SUMMANDS = 12
_CELLS_PER_SAT_CALL = 200
_MOST_CELLS = limits.ELIMINATION_CELLS // 16
_SAT_CALLS_BEFORE_BRANCHING = 1_000
_SAT_CALLS_PER_CASE = 1 / 4


class Pricing:
    """The searches for one goal. Each is for worlds that are allowed and make the sum positive."""

    def __init__(self, problem: Problem, goal: Conditional) -> None:
        self._problem, self._goal = problem, goal
        self._branch_and_bound: BranchAndBound | None = None
        self._steps: Steps = []
        """If the latest search found no world, the proof that there is none."""

    def priced(
        self, value: Fraction, masses: Masses, multipliers: dict[Constraint, Fraction]
    ) -> Maximum | list[World]:
        """The maximum, if the multipliers prove it to be `value`; otherwise worlds against them."""
        if value == 1:
            return Maximum.certain(masses)
        summands = [(c.conditional, c.least, m) for c, m in multipliers.items()]
        conditionals, leasts, factors = zip(
            *summands, (self._goal, value, Fraction(1)), strict=True
        )
        pairs = zip(leasts, factors, strict=True)
        _, weights = scaled([w for least, m in pairs for w in (m * (1 - least), m * least)])
        found = self._worlds(list(zip(conditionals, weights[::2], weights[1::2], strict=True)))
        return found or Maximum(value, masses if value else {}, multipliers, self._steps)

    def _worlds(self, terms: Sequence[Weighted]) -> list[World]:
        """Some such worlds; none only if there is none."""
        if len(terms) <= _FEW_SUMMANDS:
            return self._cost_search(terms).worlds()
        found = None if self._branch_and_bound else self._if_narrow(terms)
        return self._in_turns(terms) if found is None else found

    def _cost_search(self, terms: Sequence[Weighted]) -> CostSearch:
        search = CostSearch(*as_penalties(terms), self._problem.certain)
        self._steps = search.steps
        return search

    def _in_turns(self, terms: Sequence[Weighted]) -> list[World]:
        search = self._cost_search(terms)
        if not self._branch_and_bound:
            if (found := search.within(_SAT_CALLS_BEFORE_BRANCHING)) is not None:
                return found
            from amplia.probability.tight.search.branching import BranchAndBound

            self._branch_and_bound = BranchAndBound(self._problem.certain)
        for outcome in self._branch_and_bound.search(*as_penalties(terms)):
            if isinstance(outcome, list):
                return outcome
            if outcome is not None:
                self._steps = outcome
                return []
            if (found := search.within(_SAT_CALLS_PER_CASE)) is not None:
                return found
        return search.worlds()

    def _if_narrow(self, terms: Sequence[Weighted]) -> list[World] | None:
        from amplia.probability.junction import JunctionTree, TooWide

        variables = self._problem.variables
        narrow = narrow_sum(variables, terms, self._problem.strict)
        scopes = [variables.scope(*conditional.sides) for conditional, _, _ in narrow]
        try:
            tree = JunctionTree.of(scopes, variables.states, _MOST_CELLS)
        except TooWide:
            return None
        cells = tree.cells + sum(math.prod(variables.shape(scope)) for scope in scopes) // 8
        calls = cells // _CELLS_PER_SAT_CALL
        if calls > len(narrow) and (found := self._cost_search(terms).within(calls)) is not None:
            return found
        order = [
            variable
            for clique, separator in zip(tree.cliques[::-1], tree.separators[::-1], strict=True)
            for variable in clique
            if variable not in separator
        ]
        return self._eliminated(narrow, order)

    def _eliminated(self, terms: list[Weighted], order: list[str]) -> list[World] | None:
        variables = self._problem.variables
        try:
            elimination = Elimination(variables, terms, order)
        except TooLarge:
            return None
        if elimination.maximum <= 0:
            self._steps = EliminationOrder(order)
            return []
        # Back from the last variable, each takes its best state given those that are set.
        best: dict[str, int] = {}
        for (variable, *others), values in reversed(elimination.sums):
            cell = 0
            for other in others:
                cell = cell * variables.states(other) + best[other]
            options = values[cell :: len(values) // variables.states(variable)]
            best[variable] = options.index(max(options))
        scope = self._problem.scope_with(self._goal)
        return [variables.world({variable: best.get(variable, 0) for variable in scope})]
