"""The seven systems read straight from their definitions, over explicit sets of worlds.

Nothing here imports amplia. A set of worlds is a bit mask, and a conditional is a pair of them.
"""

from fractions import Fraction
from itertools import combinations, product
from math import inf

import numpy as np


def defaults_of(statements, size):
    """The defaults and their bounds, for arrows given as (pair, lower limit, upper limit)."""
    half, premises, lowers = Fraction(1, 2), [], []
    for (a, b), lower, upper in statements:
        if lower is None or lower > half or upper == 1:
            premises.append((a, b))
            lowers.append(lower)
        elif upper < half:
            premises.append((a, ((1 << size) - 1) ^ b))
            lowers.append(1 - upper)
    return premises, lowers


def closure(premises, size, system):
    """For each antecedent, the consequents that the rules of O or P derive."""
    sets = range(1 << size)
    derived = {a: {a} for a in sets}  # REF; LLE is built into sets of worlds.
    for a, b in premises:
        derived[a].add(b)
    while True:
        new = set()
        for a in sets:
            for b in derived[a]:
                new.update((a, b | c) for c in sets)  # RW
                if system == "o":
                    new.update((a & (b | x), b | c) for x in sets for c in sets if not x & c)  # VCM
                    new.update((a, b & c) for c in sets if 0 in derived[a & ~c])  # WAND
                    new.update((a | x, b) for x in sets if not a & x and b in derived[x])  # XOR
                else:
                    new.update((a, b & c) for c in derived[a])  # AND
                    new.update((a, c) for c in derived[a & b])  # CC
                    new.update((a & b, c) for c in derived[a])  # CM
                    new.update((a | x, b) for x in sets if b in derived[x])  # OR
        if all(b in derived[a] for a, b in new):
            return derived
        for a, b in new:
            derived[a].add(b)


def falsified_by(premises, world):
    return frozenset(i for i, (a, b) in enumerate(premises) if (a & ~b) >> world & 1)


def worlds_in(mask, size):
    return [world for world in range(size) if mask >> world & 1]


def z_ranks(premises, size):
    """The rank of each premise; None is infinite."""
    ranks, left, rank = {}, set(range(len(premises))), 0
    while True:
        normal = [w for w in range(size) if not falsified_by(premises, w) & left]
        level = {i for i in left if any((premises[i][0] & premises[i][1]) >> w & 1 for w in normal)}
        if not level:
            return [ranks.get(i) for i in range(len(premises))]
        ranks |= dict.fromkeys(level, rank)
        left -= level
        rank += 1


def steered_ranks(premises, size, strengths, preferred):
    """The least ranks under strengths and (higher, lower) pairs, by raising them until they fit.

    None if a premise would have to rank above one of infinite rank.
    """
    broken = [falsified_by(premises, world) for world in range(size)]
    ranks, ceiling = [0] * len(premises), sum(strengths) + len(premises)
    while True:
        worlds = [max((ranks[i] + 1 for i in each), default=0) for each in broken]
        raised = [
            max(
                [
                    strengths[i] + min((worlds[w] for w in worlds_in(a & b, size)), default=inf),
                    *(ranks[lower] + 1 for higher, lower in preferred if higher == i),
                ]
            )
            for i, (a, b) in enumerate(premises)
        ]
        if (raised := [rank if rank <= ceiling else inf for rank in raised]) == ranks:
            is_met = all(ranks[lower] < inf for _, lower in preferred)
            return [None if rank == inf else rank for rank in ranks] if is_met else None
        ranks = raised


class Model:
    """The worlds of a base that falsify no premise of infinite rank."""

    def __init__(self, premises, size, ranks=None):
        self.premises, self.size, self.ranks = premises, size, ranks or z_ranks(premises, size)
        everywhere = {world: falsified_by(premises, world) for world in range(size)}
        self.falsified = {
            world: broken
            for world, broken in everywhere.items()
            if all(self.ranks[i] is not None for i in broken)
        }

    def sets(self, mask):
        return [self.falsified[w] for w in worlds_in(mask, self.size) if w in self.falsified]

    def z(self, broken):
        return max((self.ranks[i] + 1 for i in broken), default=0)

    def by_level(self, broken):
        return [{i for i in broken if self.ranks[i] == k} for k in sorted({*self.ranks} - {None})][
            ::-1
        ]

    def beats(self, system, one, two):
        if system == "z":
            return self.z(one) < self.z(two)
        if system == "lex":
            return list(map(len, self.by_level(one))) < list(map(len, self.by_level(two)))
        pairs = zip(self.by_level(one), self.by_level(two), strict=True)
        return next((ours < theirs for ours, theirs in pairs if ours != theirs), False)

    def entails(self, system, query):
        c, d = query
        if system == "qc":
            return all(falsified_by(self.premises, w) for w in worlds_in(c & ~d, self.size))
        verifying, falsifying = self.sets(c & d), self.sets(c & ~d)
        return all(any(self.beats(system, v, f) for v in verifying) for f in falsifying)

    def kept(self, antecedent):
        rank = min(map(self.z, self.sets(antecedent)), default=inf)
        return [i for i, own in enumerate(self.ranks) if own is None or own >= rank]

    def accepts(self, penalties, conditional):
        """For each row of penalties, whether its ranking accepts the conditional."""
        a, b = conditional

        def least(mask):
            costs = [penalties[:, sorted(broken)].sum(axis=1) for broken in set(self.sets(mask))]
            return np.min([np.full(len(penalties), np.inf), *costs], axis=0)

        return (least(a & b) < least(a & ~b)) | np.isinf(least(a))

    def c_representations(self, most):
        """All penalties up to `most` that accept the base."""
        choices = [range(1 if rank is None else most + 1) for rank in self.ranks]
        penalties = np.array(list(product(*choices)), dtype=np.int16)
        for premise in self.premises:
            penalties = penalties[self.accepts(penalties, premise)]
        return penalties


def best_bound(lowers, candidates, suffices, by_minimum):
    """The best bound over all sufficient sets of numbered premises, or None."""
    numbered = [i for i in candidates if lowers[i] is not None]
    subsets = (s for size in range(len(numbered) + 1) for s in combinations(numbered, size))
    return max((bound_of(lowers, s, by_minimum) for s in subsets if suffices(s)), default=None)


def bound_of(lowers, subset, by_minimum):
    if by_minimum:
        return min((lowers[i] for i in subset), default=Fraction(1))
    return max(Fraction(0), 1 - sum(1 - lowers[i] for i in subset))
