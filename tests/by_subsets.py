"""Justifications, most normal worlds and arguments by brute force. Nothing here imports amplia."""

from itertools import combinations

import numpy as np
from definitions import Model, closure, worlds_in


def subsets(items):
    return (set(s) for size in range(len(items) + 1) for s in combinations(items, size))


def entails_classically(case, chosen, query):
    exceptions = query[0] & ~query[1]
    for index in chosen:
        exceptions &= ~(case.premises[index][0] & ~case.premises[index][1])
    return not exceptions


def most_normal(case, system, antecedent):
    """The sets of premises that the most normal worlds of the antecedent falsify."""
    model = Model(case.premises, case.size, case.ranks)
    sets = list(set(model.sets(antecedent)))
    if system != "c" or not sets:
        return [one for one in sets if not any(model.beats(system, two, one) for two in sets)]
    penalties = model.c_representations(6)
    costs = np.array([penalties[:, sorted(broken)].sum(axis=1) for broken in sets])
    return [
        broken for broken, row in zip(sets, costs, strict=True) if any(row == costs.min(axis=0))
    ]


def entails_preferentially(case, chosen, query):
    """Adams' test: with the contrary added, the antecedent is impossible."""
    premises = [*(case.premises[index] for index in chosen), (query[0], ~query[1])]
    return not Model(premises, case.size).sets(query[0])


def justifications(case, system, query):
    """The minimal sufficient sets of an entailed query, as sets of labels."""
    everything = range(len(case.premises))
    normal = most_normal(case, system, query[0]) if system in ("w", "lex", "c") else []

    def suffices(chosen):
        if system == "o":
            return query[1] in closure([case.premises[i] for i in chosen], case.size, "o")[query[0]]
        if system == "p":
            return entails_preferentially(case, chosen, query)
        return all(entails_classically(case, chosen - set(b), query) for b in normal or [()])

    if system not in ("o", "p", "qc") and not normal:
        everything = Model(case.premises, case.size, case.ranks).kept(query[0])
    found = []
    for chosen in subsets(everything):
        if not any(smaller <= chosen for smaller in found) and suffices(chosen):
            found.append(chosen)
    return {frozenset(str(index + 1) for index in chosen) for chosen in found}


def has_argument(case, query):
    """Whether premises that some possible world of the antecedent keeps give the consequent."""
    model, everything = Model(case.premises, case.size, case.ranks), set(range(len(case.premises)))
    kept = (
        everything - model.falsified[w]
        for w in worlds_in(query[0], case.size)
        if w in model.falsified
    )
    return any(entails_classically(case, chosen, query) for chosen in kept)


def indices(labels):
    return {int(label) - 1 for label in labels}
