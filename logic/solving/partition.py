"""The ranks of a base, by Pearl's tolerance test, with strengths as in Goldszmidt and Pearl's Z+.

A world has rank 0 if it falsifies no premise, and else 1 more than the highest that it falsifies.
The ranks are the least such that each premise has at least its strength plus the rank of the most
normal world that verifies it, and more than each premise to which it is preferred.

Each round finds the premises that the remaining ones tolerate: some world verifies the premise and
falsifies none of them. It removes those that can have the lowest rank, which without strengths and
preferences are all. Those that no round removes have infinite rank.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from amplia.logic.concurrency import cached
from amplia.logic.language.base import Base
from amplia.logic.language.formula import World
from amplia.logic.solving.encoding import Encoding
from amplia.logic.solving.nearby_witnesses import Witness, has_many_values, nearby_witnesses

Witnesses = list[tuple[Witness, list[int]]]


@dataclass(frozen=True)
class Partition:
    """The premises of each finite rank that any has, and those of infinite rank.

    Verdicts depend only on the order of the ranks, so the engines call a level's position its rank.
    Each level is tolerated by those above it, which is all that O, P, QC and c rely on.
    """

    levels: list[list[int]]
    infinite: list[int]
    unspelt_witnesses: list[Witnesses]
    numbers: list[int]
    """The rank of each level as users see it. Strengths leave gaps."""

    @cached
    def witnesses(self) -> list[list[tuple[World, list[int]]]]:
        """For each level, worlds that falsify nothing from it up, with the premises they verify."""
        return [[(world(), met) for world, met in level] for level in self.unspelt_witnesses]

    @cached
    def rank_of(self) -> dict[int, int]:
        """The rank of each premise of finite rank."""
        return {index: rank for rank, level in enumerate(self.levels) for index in level}

    def number_of(self, index: int) -> int | None:
        """A premise's rank as users see it; None is infinite."""
        return self.numbers[self.rank_of[index]] if index in self.rank_of else None

    def world_number(self, rank: int) -> int:
        """The same for a world or an antecedent that has this rank."""
        return self.numbers[rank - 1] + 1 if rank else 0

    def finite_from(self, rank: int) -> list[int]:
        """The premises of this or a higher finite rank."""
        return sorted(index for level in self.levels[rank:] for index in level)

    def kept(self, rank: int | None) -> list[int]:
        """The premises of at least this rank, where None is infinite."""
        return self.infinite if rank is None else sorted(self.finite_from(rank) + self.infinite)

    def among(self, premises: Sequence[int], part: Base) -> "Partition":
        """The same ranks in the part, which is a base of these premises alone."""
        groups: dict[int, dict[Witness, list[int]]] = {}
        for position, index in enumerate(premises):
            if index in self.rank_of:
                level = groups.setdefault(self.rank_of[index], {})
                level.setdefault(self.witness_of[index], []).append(position)
        ranks = sorted(groups)
        return _partition(
            [[(partial(_within, part, w), met) for w, met in groups[r].items()] for r in ranks],
            [position for position, index in enumerate(premises) if index not in self.rank_of],
            [self.numbers[rank] for rank in ranks],
        )

    @cached
    def witness_of(self) -> dict[int, Witness]:
        """The world that verifies each premise of finite rank."""
        return {i: world for level in self.unspelt_witnesses for world, met in level for i in met}


def _within(part: Base, witness: Witness) -> World:
    return witness().intersection(part.atoms)


def _partition(witnesses: list[Witnesses], infinite: list[int], numbers: list[int]) -> Partition:
    levels = [sorted(index for _, met in level for index in met) for level in witnesses]
    return Partition(levels, infinite, witnesses, numbers)


def z_partition(base: Base, encoding: Encoding) -> Partition:
    """Run the z-algorithm. A premise that is preferred to one of infinite rank has it too."""
    remaining = [i for i in range(len(base.statements)) if i not in encoding.unverifiable]
    witnesses: list[Witnesses] = []
    numbers: list[int] = []
    tolerated: dict[int, tuple[int, Witness]] = {}
    """For remaining premises, the least rank that their strength allows, with their witness."""
    waiting = _Waiting(base)
    while True:
        floor = numbers[-1] + 1 if numbers else 0
        # Without a strength, it does not matter how long a waiting premise has been tolerated.
        timely = (i for i in remaining if waiting.is_free(i) or base.statements[i].strength)
        if untested := [index for index in timely if index not in tolerated]:
            keeping = encoding.keeping(len(numbers), remaining.copy)
            for world, verified in _tolerated(base, encoding, untested, remaining, keeping):
                tolerated |= {i: (floor + base.statements[i].strength, world) for i in verified}
        due = {i: max(floor, least) for i, (least, _) in tolerated.items() if waiting.is_free(i)}
        if not due:
            break
        numbers.append(min(due.values()))
        level: dict[Witness, list[int]] = {}
        for index in [index for index, number in due.items() if number == numbers[-1]]:
            level.setdefault(tolerated.pop(index)[1], []).append(index)
            waiting.note_ranked(index)
        witnesses.append(list(level.items()))
        remaining = [index for index in remaining if due.get(index) != numbers[-1]]
    # The hints for verifying many premises at once would lead each query into needless conflicts.
    encoding.solver.prefer(encoding.solver.pinning(frozenset()))
    return _partition(witnesses, sorted([*remaining, *encoding.unverifiable]), numbers)


def _tolerated(
    base: Base, encoding: Encoding, premises: list[int], remaining: list[int], keeping: list[int]
) -> Iterator[tuple[Witness, list[int]]]:
    """Worlds that falsify none of the remaining premises, with those of these that they verify."""
    solver = encoding.solver
    if has_many_values(base) and solver.solve(keeping):
        kept = [*encoding.unverifiable, *remaining]
        near = list(nearby_witnesses(base, solver.world(solver.model()), premises, kept))
        yield from near
        premises = sorted(set(premises).difference(*(met for _, met in near)))
    for model, met in encoding.each_tolerated(premises, keeping):
        yield partial(frozenset, tuple(solver.world(model))), met


class _Waiting:
    """Which premises are preferred to one that has no rank yet."""

    def __init__(self, base: Base) -> None:
        self._awaited: dict[int, list[set[int]]] = {}
        self._holding: dict[int, list[set[int]]] = {}
        for higher, lower in base.preferred_pairs:
            unranked = set(lower)
            for groups, members in (self._awaited, higher), (self._holding, lower):
                for index in members:
                    groups.setdefault(index, []).append(unranked)

    def is_free(self, index: int) -> bool:
        return not any(self._awaited.get(index, ()))

    def note_ranked(self, index: int) -> None:
        for unranked in self._holding.get(index, ()):
            unranked.discard(index)
