"""Random damage to certificates."""

import copy

VALUES = [None, True, 0, 1, 2, -1, 10**30, 0.5, [], [0], [0, 2], [[]], {}]
VALUES += ["", "0", "1", "-1", "1/2", "1/0", "and", "or", "not", "x0", "x1"]


def slots(value):
    keys = value if isinstance(value, dict) else range(len(value)) if type(value) is list else ()
    for key in keys:
        yield value, key
        yield from slots(value[key])


def mutated(certificate, chance, words):
    """A copy with one or two parts dropped, or replaced by another part, a word or an odd value."""
    changed = copy.deepcopy(certificate)
    for _ in range(chance.choice([1, 1, 2])):
        places = [*slots(changed.get("evidence"))] * 3 + [*slots(changed)]
        holder, key = chance.choice(places)
        alike = [h[k] for h, k in places if type(h[k]) is type(holder[key])]
        if chance.random() < 0.2:
            del holder[key]
        else:
            pool = chance.choice([VALUES + words, alike, alike])
            holder[key] = copy.deepcopy(chance.choice(pool))
    return changed
