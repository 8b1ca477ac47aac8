"""Priorities, firm worlds and the outcomes of complete cases, by brute force."""

from itertools import product

from by_subsets import entails_preferentially
from definitions import Model, worlds_in


def transitive(pairs, size):
    pairs = set(pairs)
    for middle, start, end in product(range(size), repeat=3):
        if (start, middle) in pairs and (middle, end) in pairs:
            pairs.add((start, end))
    return pairs


def priorities(case):
    """The pairs whose first has a higher rank, and is stronger, preferred or more specific."""
    size, ranks = len(case.premises), Model(case.premises, case.size, case.ranks).ranks
    defaults = [i for i in range(size) if "=>" in case.text.split("\n")[i]]
    leads = transitive(
        (
            (i, j)
            for i, j in product(defaults, repeat=2)
            if entails_preferentially(case, range(size), (case.premises[i][0], case.premises[j][0]))
        ),
        size,
    )
    specific = {(i, j) for i, j in leads if (j, i) not in leads}
    strengths = getattr(case, "strengths", [0] * size)
    pairs = transitive([*specific, *getattr(case, "preferred", ())], size)
    pairs |= {(i, j) for i, j in product(defaults, repeat=2) if strengths[i] > strengths[j]}
    return {(i, j) for i, j in pairs if None not in (ranks[i], ranks[j]) and ranks[i] > ranks[j]}


def unbeaten(model, mask, beats):
    """The possible worlds in a set that no other in it beats, as a set."""
    worlds = {w: model.falsified[w] for w in worlds_in(mask, model.size) if w in model.falsified}
    sets = set(worlds.values())
    best = {own for own in sets if not any(beats(other, own) for other in sets)}
    return sum(1 << world for world, own in worlds.items() if own in best)


def firmly(pairs):
    def beats(one, other):
        return one != other and all(any((i, j) in pairs for i in other - one) for j in one - other)

    return beats


def where(size, atom, value=True):
    return sum(1 << world for world in range(size) if world >> atom & 1 == value)


def completions(size, atoms):
    """For each setting of these atoms, its values and its worlds."""
    for values in product([False, True], repeat=len(atoms)):
        mask = (1 << size) - 1
        for atom, value in zip(atoms, values, strict=True):
            mask &= where(size, atom, value)
        yield values, mask
