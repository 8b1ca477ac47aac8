"""Lower bounds on the weight of any premises that give a conclusion, by dual ascent.

A world of the case in which the conclusion fails falsifies a member of every sufficient set. So
let time pass in one such world after another, and charge it to each premise that the present world
falsifies. While no premise is charged more than its weight, every sufficient set weighs at least
the time that has passed.

The first world has as little as it can of what the premises force. Once a premise has been charged
in full, the world changes so as to keep it. Where each rule has one condition, that is Dijkstra's
algorithm: the bound is exact, and the premises that were charged in full attain it.
"""

from collections.abc import Iterable, Mapping
from heapq import heappop, heappush

from amplia.logic.deadline import check_time
from amplia.logic.language.formula import Formula, TruthTable, World, atoms_of, opposite
from amplia.logic.solving.ranked_base import RankedBase
from amplia.logic.solving.repairs import Repairs

_CASE = -1
_MOST_ATOMS_TO_SPARE = 16


class DualAscent:
    """One ascent, for every conclusion that these weighted premises give about the case."""

    def __init__(self, ranked: RankedBase, case: Formula, weights: Mapping[int, int]) -> None:
        statements, self._mentions = ranked.base.statements, ranked.base.mentions
        self._falsified = {index: statements[index].conditional.falsified for index in weights}
        self._falsified[_CASE] = opposite(case)
        self._left = {**weights, _CASE: 0}
        """What each premise can still be charged, as of when it was last kept."""
        self._due: dict[int, int] = {}
        self._queue: list[tuple[int, int]] = []
        self._now = 0
        self._paid_at = {index: 0 for index, weight in weights.items() if not weight}
        self._changed_at: dict[str, int] = {}
        self._first, last = _ends(ranked, case, weights) or (frozenset(), None)
        self._world = dict.fromkeys(self._first, 1)
        if last is not None:
            self._ascend(set(self._first ^ last))

    def bound(self, conclusion: Formula) -> tuple[int, list[int]]:
        """The least that a sufficient set can weigh, and the premises paid for until then."""
        names, changed_at = atoms_of([conclusion]), self._changed_at
        world = {name: int(name in self._first) for name in names}
        total = since = until = 0
        for time, name in sorted((changed_at[name], name) for name in names if name in changed_at):
            if not TruthTable(world, 1)[conclusion]:
                total, until = total + time - since, time
            world[name], since = 1 - world[name], time
        return total, [index for index, time in self._paid_at.items() if time <= until]

    def _ascend(self, changeable: set[str]) -> None:
        self._review(self._falsified)
        while self._queue:
            check_time()
            time, index = heappop(self._queue)
            if self._due.get(index) != time:
                continue
            self._now = time
            if index != _CASE:
                self._paid_at.setdefault(index, time)
            changed = self._keep(self._falsified[index], changeable)
            changeable.difference_update(changed)
            self._changed_at |= dict.fromkeys(changed, time)
            self._review({_CASE, *(i for name in changed for i in self._mentions.get(name, ()))})

    def _keep(self, falsified: Formula, changeable: set[str]) -> list[str]:
        """Give some atoms the values of the last world, which keeps every premise."""
        world, names = self._world, [name for name in atoms_of([falsified]) if name in changeable]
        world |= {name: 1 - world.get(name, 0) for name in names}
        for name in list(names) if 1 < len(names) <= _MOST_ATOMS_TO_SPARE else ():
            world[name] ^= 1
            if TruthTable(world, 1)[falsified]:
                world[name] ^= 1
            else:
                names.remove(name)
        return names

    def _review(self, premises: Iterable[int]) -> None:
        """Start or stop charging these premises."""
        table, due = TruthTable(self._world, 1), self._due
        for index in filter(self._falsified.__contains__, premises):
            if not table[self._falsified[index]]:
                if index in due:
                    self._left[index] = due.pop(index) - self._now
            elif index not in due:
                due[index] = self._now + self._left[index]
                heappush(self._queue, (due[index], index))


def _ends(
    ranked: RankedBase, case: Formula, weights: Mapping[int, int]
) -> tuple[World, World] | None:
    """A world that keeps the premises without weight, and one that keeps all; None if none does."""
    encoding, solver = ranked.encoding, ranked.encoding.solver
    given = solver.literals(case)
    everything = given + encoding.each_holding(list(weights))
    if not solver.solve(everything):
        return None
    last, implied = solver.world(solver.model()), set(map(abs, solver.implied(everything)))
    contrary = last ^ {name for name, variable in solver.atoms.items() if variable in implied}
    free = encoding.each_holding([index for index, weight in weights.items() if not weight])
    return contrary ^ frozenset(Repairs(ranked).nearest(contrary, given + free)), last
