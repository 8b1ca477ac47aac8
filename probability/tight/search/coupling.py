"""Joining distributions that agree on the variables they share, by the north-west corner rule.

Among the worlds with the same shared atoms, the two sides are laid along one line, and each
stretch becomes a world. So both keep their marginals, and the numbers of worlds add up where a
product would multiply them.
"""

from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction

from amplia.logic.checker.fields import scaled
from amplia.logic.deadline import check_time
from amplia.logic.language.formula import World
from amplia.probability.tight.search.maximum import Masses

Marginal = tuple[World, Mapping[World, Fraction]]
"""Atoms that decide the variables which are shared with earlier marginals, and the masses."""


def coupled(marginals: Iterable[Marginal], hidden: Collection[str] = ()) -> Masses:
    """Masses with all these marginals, whose totals are equal. The hidden atoms are left out."""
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
    gone = set(hidden)
    return {frozenset(w - gone): Fraction(x, scale) for w, x in zip(worlds, weights, strict=True)}
