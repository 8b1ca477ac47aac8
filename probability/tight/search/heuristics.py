"""Heuristic pricing: worlds that seem to improve the master problem. No result depends on them."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from amplia.logic.concurrency import cached
from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import TRUE, World
from amplia.probability.lp.floating import TOLERANCE
from amplia.probability.tight.search.master import FloatingMaster
from amplia.probability.tight.search.problem import Problem
from amplia.probability.tight.search.signs import Floats
from amplia.probability.tight.search.tables import Assignments, SignTables
from amplia.probability.variables import strict_parts

if TYPE_CHECKING:
    from amplia.probability.tight.search.annealing import Annealing

_MOST_LISTED_WORLDS = 2**18
_LEAST_SEARCHES, _MOST_SEARCHES = 16, 128
_TIE_BREAK = 1e-2
_MANY_PRICES = 24
_ATTEMPTS, _HARD_ATTEMPTS = 2, 4
_FIRST_SWEEPS = 4
_COOLING, _DESCENT = 1 / 30, (1e-6, 1e-6)
"""The temperature of the last of these sweeps, and of further ones, as shares of the first."""


class Heuristics:
    """Adds worlds to one master problem."""

    def __init__(self, problem: Problem, goal: Conditional, master: FloatingMaster) -> None:
        parts = (part for formula in problem.strict for part in strict_parts(formula))
        self._strict = [Conditional(TRUE, part) for part in parts]
        conditionals = [*problem.conditionals, goal, *self._strict]
        self._tables = SignTables(problem.variables, problem.scope_with(goal), conditionals)
        self._master = master
        self._generator = np.random.default_rng(0)
        self._known: dict[World, Assignments] = {}
        self._fruitless: Floats = np.array(np.inf)

    def add_random(self, count: int) -> None:
        """Add those of so many random worlds that the strict formulas allow."""
        self._admit(self._random_worlds(count))

    def add_improving(self) -> bool:
        """Whether worlds were found that have a positive reduced cost at the latest prices."""
        reduced_costs = self._master.reduced_costs()
        # Exact pricing also finds worlds that gain too little to move the prices.
        if np.abs(reduced_costs - self._fruitless).max() < TOLERANCE:
            return False
        if any(self._admit(proposed, reduced_costs) for proposed in self._proposals(reduced_costs)):
            return True
        self._fruitless = reduced_costs
        return False

    def _proposals(self, reduced_costs: Floats) -> Iterator[Assignments]:
        """From ever dearer searches. Every other one also breaks ties."""
        tables, master = self._tables, self._master
        count = min(_MOST_SEARCHES, max(_LEAST_SEARCHES, len(reduced_costs) // 2))
        tie_broken = self._with_strict(reduced_costs + _TIE_BREAK * master.tie_breaks())
        plain = self._with_strict(reduced_costs)
        if tables.is_tabulated and math.prod(tables.sizes.tolist()) <= _MOST_LISTED_WORLDS:
            yield tables.local_maxima(tie_broken, count)
            yield tables.local_maxima(plain, count)
        elif tables.can_move:
            support = self._states(master.support() or master.worlds)
            # With many prices, exact pricing is slow, and better worlds lie far from known ones.
            is_hard = np.count_nonzero(reduced_costs.any(axis=1)) > _MANY_PRICES
            for attempt in range(_HARD_ATTEMPTS if is_hard else _ATTEMPTS):
                aim = plain if attempt % 2 else tie_broken
                sweeps = _FIRST_SWEEPS << attempt if is_hard or attempt else 0
                starts = (
                    self._crossed(support, 2 * count) if sweeps else self._drawn(support, count)
                )
                temperatures = self._temperatures(
                    aim[: len(reduced_costs)], starts.shape[1], sweeps
                )
                yield self._annealing.annealed(aim, starts, temperatures)

    @cached
    def _annealing(self) -> "Annealing":
        from amplia.probability.tight.search.annealing import Annealing

        return Annealing(self._tables, self._generator)

    def _temperatures(self, reduced_costs: Floats, count: int, sweeps: int) -> Floats:
        """The costs span many orders of magnitude, so each search starts just above one."""
        steps = np.abs(np.diff(reduced_costs))
        least = np.where(steps > TOLERANCE * steps.max(), steps, np.inf).min(axis=1)
        heat = self._generator.choice(least[least < np.inf], count)
        heat *= 10 ** self._generator.random(count)
        return np.outer([*np.geomspace(1, _COOLING, sweeps), *_DESCENT], heat)

    def _states(self, worlds: list[World]) -> Assignments:
        """Most of the support stays from one round to the next, and is not read again."""
        new = [world for world in worlds if world not in self._known]
        self._known.update(zip(new, self._tables.assignments(new).T, strict=True))
        self._known = {world: self._known[world] for world in worlds}
        return np.array(list(self._known.values())).T

    def _drawn(self, states: Assignments, count: int) -> Assignments:
        return states.take(np.resize(self._generator.permutation(states.shape[1]), count), axis=1)

    def _crossed(self, states: Assignments, count: int) -> Assignments:
        """Half are uniform crossovers: each variable takes its state from one of two worlds."""
        first, second = self._drawn(states, count), self._drawn(states, count)
        shares = np.where(self._generator.random(count) < 0.5, 0.5, 0)
        return np.where(self._generator.random(first.shape) < shares, second, first)

    def _with_strict(self, reduced_costs: Floats) -> Floats:
        """A search may cross a world that breaks a strict formula, but it never stays there."""
        return np.vstack(
            [reduced_costs, *[[-2 * np.abs(reduced_costs).sum(), 0, 0]] * len(self._strict)]
        )

    def _random_worlds(self, count: int) -> Assignments:
        sizes = self._tables.sizes[:, None]
        return self._generator.integers(sizes, size=(len(sizes), count), dtype=np.int32)

    def _admit(self, states: Assignments, reduced_costs: Floats | None = None) -> bool:
        """Add the worlds that are allowed, new, and if prices are given, improving."""
        master = self._master
        signs, strict = np.split(self._tables.signs(states), [len(master.signs)])
        is_wanted = (strict > 0).all(axis=0)
        if reduced_costs is not None:
            gains = np.take_along_axis(reduced_costs, signs + 1, axis=1).sum(axis=0)
            is_wanted &= gains > TOLERANCE * np.abs(reduced_costs).max()
        novel = {signs[:, j].tobytes(): j for j in np.flatnonzero(is_wanted).tolist()}
        for column in master.signs.T if novel else ():
            novel.pop(column.tobytes(), None)
        if chosen := list(novel.values()):
            if reduced_costs is not None:
                master.prune()
            worlds = list(map(self._tables.world, states[:, chosen].T.tolist()))
            master.add(worlds, signs[:, chosen])
        return bool(chosen)
