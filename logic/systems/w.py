"""System W: a world wins where its falsified premises are a proper subset, highest rank first.

It is Komo and Beierle's ("Nonmonotonic reasoning from conditional knowledge bases with system W").

The method is counterexample-guided search for a minimal model. From a world that falsifies the
query, it descends to a world that nothing beats. If that can falsify the query too, the answer is
no. Otherwise a blocking clause rules out all worlds that it beats, and all that the same small
repair would improve. Each round blocks a world, and only those that the antecedent has a better one
for. So when none is left, all its unbeaten worlds verify the query.
"""

from collections.abc import Iterator
from itertools import count

from amplia.logic.language.base import Conditional
from amplia.logic.solving.repairs import Repairs
from amplia.logic.solving.sat import ALWAYS, Model, Solver
from amplia.logic.systems.z import RefinementOfZ

# Most queries are settled in a few rounds, for less than one repair costs.
_ROUNDS_WITHOUT_REPAIRS = 50


class SystemW(RefinementOfZ):
    character = "bolder"
    description = (
        "Like Z, but an exception keeps the other traits of its class: penguins have wings. It "
        "gives no bound."
    )
    order = "w"
    models = "rooted"

    def counterexample(self, query: Conditional, rank: int) -> Model | None:
        solver, repairs = self.ranked.encoding.solver, Repairs(self.ranked)
        normal = self.ranked.keeping(rank) + solver.literals(query.antecedent)
        normal, falsifying = _without_ties(solver, normal, self._falsifying_below(rank))
        falsified, unbeaten = -solver.literal(query.consequent), solver.fresh()
        rounds = count(1)
        while solver.solve([*normal, falsified, unbeaten]):
            candidate = solver.model()
            for level, narrowed, rival in _descent(solver, normal, candidate, falsifying):
                if not solver.solve([*narrowed, falsified]):
                    solver.add([-unbeaten, -_no_better(solver, rival, falsifying[level:])])
                    break
            else:
                return solver.model()
            if next(rounds) > _ROUNDS_WITHOUT_REPAIRS:
                repaired = self._repaired(repairs, query, candidate, rank)
                solver.add([-unbeaten, -repaired])
        return None

    def best(self, assumptions: list[int], rank: int) -> Model:
        solver, falsifying = self.ranked.encoding.solver, self._falsifying_below(rank)
        solver.solve(assumptions)
        model = solver.model()
        for _, _, better in _descent(solver, assumptions, model, falsifying):
            model = better
        return model

    def beats(
        self, solver: Solver, ours: list[int], theirs: list[int], differing: list[int]
    ) -> int:
        wins = -ALWAYS
        for level in self.by_level(differing):
            gains = solver.any_of([wins, *(solver.all_of([theirs[i], -ours[i]]) for i in level)])
            wins = solver.all_of([gains, *(solver.any_of([theirs[i], -ours[i]]) for i in level)])
        return wins

    def _falsifying_below(self, rank: int) -> list[list[int]]:
        """For each lower level, the literals that are true where its premises are falsified."""
        encoding, levels = self.ranked.encoding, self.ranked.partition.levels
        return [[encoding.falsifying[index] for index in level] for level in levels[:rank]]

    def _repaired(self, repairs: Repairs, query: Conditional, beaten: Model, rank: int) -> int:
        """A literal for the worlds that one repair, which suits this world, makes a better one.

        The better world need not verify the query, which keeps the repair local.
        """
        encoding, levels = self.ranked.encoding, self.ranked.partition.levels
        solver = encoding.solver
        rivals = self.ranked.keeping(rank) + solver.literals(query.antecedent)
        for level in reversed(range(rank)):
            holding = encoding.each_holding(levels[level])
            rivals += [held for held in holding if held in beaten]
            mending = solver.any_of(held for held in holding if held not in beaten)
            if solver.solve([*rivals, mending]):
                break
        world = solver.world(beaten)
        setting = repairs.nearest(world, [*rivals, mending])
        solver.solve(solver.pinning(world ^ frozenset(setting)))
        broken = encoding.falsified(beaten, levels[level])
        mended = sorted(set(broken).difference(encoding.falsified(solver.model(), broken)))
        spare = {index for below in levels[:level] for index in below}
        return repairs.works(encoding, setting, query.antecedent, spare, mended[:1])


def _without_ties(
    solver: Solver, assumptions: list[int], falsifying: list[list[int]]
) -> tuple[list[int], list[list[int]]]:
    """Assumptions that all unbeaten models meet, and the lower levels on which they may differ.

    If one model keeps every premise of a level that any can keep, each unbeaten one does.
    """
    for level in reversed(range(len(falsifying))):
        forced = set(solver.implied(assumptions))
        keeping = [-each for each in falsifying[level] if each not in forced]
        while not solver.solve([*assumptions, *keeping]):
            if len(core := set(solver.core()).intersection(keeping)) != 1:
                return assumptions, falsifying[: level + 1]
            keeping = [each for each in keeping if each not in core]
        assumptions = assumptions + keeping
    return assumptions, []


def _descent(
    solver: Solver, assumptions: list[int], model: Model, falsifying: list[list[int]]
) -> Iterator[tuple[int, list[int], Model]]:
    """For each level downward: assumptions that keep to a minimal falsified set, and a model."""
    for level in reversed(range(len(falsifying))):
        model = solver.least(assumptions, model, falsifying[level])
        assumptions = assumptions + [-each for each in falsifying[level] if each not in model]
        yield level, assumptions, model


def _no_better(solver: Solver, rival: Model, falsifying: list[list[int]]) -> int:
    """A literal for the worlds that tie with the rival on these levels, or lose to it."""
    no_better = ALWAYS
    for literals in falsifying:
        more = solver.any_of([no_better, *(each for each in literals if each not in rival)])
        no_better = solver.all_of([more, *(each for each in literals if each in rival)])
    return no_better
