"""The result of one linear program over worlds, and joining distributions into one."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

from amplia.logic.checker.fields import scaled
from amplia.logic.concurrency import cached
from amplia.logic.deadline import check_time
from amplia.logic.language.formula import Formula, World
from amplia.logic.solving.cost_search import CostStep
from amplia.probability.checker.branching import Clause, Leaf
from amplia.probability.checker.constraints import Constraint

Masses = dict[World, Fraction]


class EliminationOrder(NamedTuple):
    """The variables, in an order in which the checker can eliminate them."""

    variables: list[str]


class Branching(NamedTuple):
    """A tree of splits and leaves in the checker's order, and what their numbers refer to."""

    variables: list[Formula]
    clauses: list[Clause]
    tree: list[int | Leaf]


Steps = list[CostStep] | EliminationOrder | Branching


@dataclass(frozen=True)
class Maximum:
    """The greatest probability of a goal. It is 0, with no masses, if the goal cannot hold."""

    value: Fraction
    near: Masses
    """Masses that attain it, over the variables that premises link to the goal."""
    multipliers: dict[Constraint, Fraction]
    steps: Steps
    """They show that the multiplied constraints and the goal at `value` never sum to over 0."""
    apart: Sequence[Masses] = ()
    """A distribution for each other component."""

    @cached
    def masses(self) -> Masses:
        """Masses that attain it and meet all premises. Those of the antecedent sum to 1."""
        if not (self.near and self.apart):
            return self.near
        total = sum(self.near.values())
        shares = {world: mass / total for world, mass in self.near.items()}
        return {world: share * total for world, share in joined([shares, *self.apart]).items()}

    @classmethod
    def certain(cls, masses: Masses) -> "Maximum":
        """The maximum of 1, which no probability exceeds."""
        return cls(Fraction(1), masses, {}, [("cover", [])])


Marginal = tuple[World, Mapping[World, Fraction]]
"""Atoms that decide the variables which are shared with earlier marginals, and the masses."""


def coupled(marginals: Iterable[Marginal], hidden: Collection[str] = ()) -> Masses:
    """Masses with all these marginals, whose totals are equal. The hidden atoms are left out.

    This is the north-west corner rule. Among the worlds with the same shared atoms, the two sides
    are laid along one line, and each stretch becomes a world. So both keep their marginals, and the
    numbers of worlds add up where a product would multiply them.
    """
    marginals = list(marginals)
    scale, numbers = scaled([x for _, m in marginals for x in m.values()])
    amounts = iter(numbers)
    worlds: list[set[str]] = [set()]
    weights = [sum(numbers[: len(marginals[0][1])])]
    for shared, masses in marginals:
        check_time()
        waiting: dict[World, list[tuple[World, int]]] = {}
        for world in masses:
            waiting.setdefault(world & shared, []).append((world, next(amounts)))
        # A world that is split leaves its remainder at the end of the list, still to be extended.
        for position, atoms in enumerate(worlds):
            stack = waiting[shared & atoms]
            extension, amount = stack.pop()
            if amount < weights[position]:
                worlds.append(atoms.copy())
                weights.append(weights[position] - amount)
                weights[position] = amount
            elif amount > weights[position]:
                stack.append((extension, amount - weights[position]))
            atoms.update(extension)
    for atoms in worlds if hidden else ():
        atoms.difference_update(hidden)
    return {frozenset(w): Fraction(x, scale) for w, x in zip(worlds, weights, strict=True)}


def joined(distributions: Sequence[Masses]) -> Masses:
    """A distribution with few worlds whose marginals are these, which share no variable."""
    by_size: dict[int, list[Masses]] = {}
    for distribution in distributions:
        by_size.setdefault(len(distribution), []).append(distribution)
    parts = (part for size, alike in by_size.items() for part in _packed(alike, size))
    return coupled((World(), part) for part in parts)


def _packed(distributions: list[Masses], size: int) -> list[Masses]:
    """Distributions with so many worlds each, as one if that saves worlds.

    Over a common denominator, cut 1 into pieces that each take 1/size of what is left, rounded up.
    Some world of each distribution still lacks that much, and gets the piece. So the pieces serve
    all distributions at once, and their number grows only with the digits of the denominator.
    """
    scale, numbers = scaled([mass for each in distributions for mass in each.values()])
    rows = [numbers[start : start + size] for start in range(0, len(numbers), size)]
    stretches = len({end for row in rows for end in accumulate(row)})
    pieces, left = list[int](), scale
    while left and 2 * len(pieces) < stretches:
        pieces.append(-(-left // size))
        left -= pieces[-1]
    if left:
        return distributions
    worlds = [set[str]() for _ in pieces]
    for distribution, lacking in zip(distributions, rows, strict=True):
        check_time()
        options = list(distribution)
        for piece, world in zip(pieces, worlds, strict=True):
            chosen = lacking.index(max(lacking))
            lacking[chosen] -= piece
            world |= options[chosen]
    masses: Masses = {}
    for piece, atoms in zip(pieces, map(frozenset, worlds), strict=True):
        masses[atoms] = masses.get(atoms, 0) + Fraction(piece, scale)
    return [masses]
