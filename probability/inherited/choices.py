"""The outcomes of keeping assumptions greedily, in any order that respects the order of the rules.

These are Brewka's preferred subtheories for a partial order, given the conflicts. Most conflicts
have a weakest member, which gives way. A SAT solver lists the outcomes of the others, the ties: an
assumption is left out only if the rest of some conflict is kept, and could come before it.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import islice

from amplia.logic.deadline import check_time
from amplia.logic.groups import connected
from amplia.logic.solving.sat import Solver

Rules = frozenset[int]
"""Assumptions, by the positions of their rules in the base."""
Precedes = Callable[[int, int], bool]


def weakest(conflict: Rules, precedes: Precedes) -> list[int]:
    """The members that can come last, and so give way."""
    return [a for a in sorted(conflict) if not any(a != b and precedes(a, b) for b in conflict)]


class Choices:
    """The choices that some conflicts leave, each given by the assumptions that it leaves out."""

    def __init__(self, conflicts: Iterable[Rules], precedes: Precedes, limit: int) -> None:
        self._precedes, self.limit = precedes, limit
        self.dropped: dict[int, Rules] = {}
        """What every choice leaves out, each with a conflict of which it keeps the rest."""
        live = {each: weakest(each, precedes) for each in sorted(conflicts, key=len)}
        while True:
            check_time()
            self.tied = frozenset(rule for last in live.values() for rule in last)
            """Those on which choices may differ. All that are neither tied nor dropped are kept."""
            settled = [each for each in live if len(each & self.tied) == 1]
            if not settled:
                break
            self.dropped |= {min(each & self.tied): each for each in reversed(settled)}
            live = {c: last for c, last in live.items() if self.dropped.keys().isdisjoint(c)}
        self.ties = live
        """The conflicts that are still open, each with the members that can give way."""
        groups = connected(live, self.tied.intersection)
        self._groups = {r: group for group in groups for each in group for r in each & self.tied}
        self._known: dict[Rules, list[Rules]] = {frozenset(): [frozenset()]}

    def conflict_of(self, rule: int) -> Rules:
        """A conflict in which the rule gives way, under all choices or under some."""
        return self.dropped.get(rule) or next(c for c, last in self.ties.items() if rule in last)

    def among(self, tied: Rules) -> list[Rules]:
        """The ways in which choices leave out some of these; past the limit, just one more."""
        if tied not in self._known:
            found = islice(self._outcomes(tied), self.limit + 1)
            self._known[tied] = sorted(found, key=sorted)
        return self._known[tied]

    def _outcomes(self, tied: Rules) -> Iterator[Rules]:
        groups = {self._groups[rule][0]: self._groups[rule] for rule in sorted(tied)}
        ties = [conflict for group in groups.values() for conflict in group]
        solver = Solver()
        kept = {rule: solver.fresh() for rule in sorted(self.tied & frozenset().union(*ties))}
        rivals: dict[int, list[Rules]] = {rule: [] for rule in kept}
        for conflict in ties:
            solver.add([-kept[rule] for rule in conflict & self.tied])
            for rule in self.ties[conflict]:
                rivals[rule].append((conflict & self.tied) - {rule})

        def require_first(rules: Collection[int]) -> None:
            """If all these are left out, the first of them gives way to rivals that precede all."""
            early = (
                solver.all_of(kept[other] for other in others)
                for rule in rules
                for others in rivals[rule]
                if not any(self._precedes(each, other) for each in rules for other in others)
            )
            solver.add([*(kept[rule] for rule in rules), *early])

        earlier = {b: {a for a in kept if a != b and self._precedes(a, b)} for b in kept}
        for rule in kept:
            require_first([rule])
        while solver.solve():
            model = solver.model()
            left_out = frozenset(rule for rule in kept if kept[rule] not in model)
            if stuck := _unexplained(left_out, rivals, earlier):
                require_first(stuck)
            else:
                yield left_out & tied
                solver.add([kept[rule] if rule in left_out else -kept[rule] for rule in tied])


def _unexplained(
    left_out: Rules, rivals: dict[int, list[Rules]], earlier: dict[int, set[int]]
) -> Rules:
    """Go through the rules in an order that gives this outcome. Give those at which it stops.

    Rules that only wait for these are not among them: they cannot be the first to give way.
    """
    done: set[int] = set()
    while ready := [
        rule
        for rule in earlier.keys() - done
        if earlier[rule] <= done
        and (rule not in left_out or any(others <= done - left_out for others in rivals[rule]))
    ]:
        done.update(ready)
    return frozenset(rule for rule in left_out - done if earlier[rule] <= done)
