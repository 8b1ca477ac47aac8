"""Holding certified results against the plain linear program."""

import json
from collections import Counter

import pytest
from plain_program import is_satisfiable, plain_range

import amplia
from amplia.probability.tight.search import pricing

BRANCHING = [
    (pricing, "_FEW_SUMMANDS", 0),
    (pricing, "_MOST_CELLS", 0),
    (pricing, "_SAT_CALLS_BEFORE_BRANCHING", 0),
    (pricing, "_SAT_CALLS_PER_CASE", 0),
]
"""The settings under which all pricing is by branch and bound."""


def certified_ends(kb, query):
    bounds = kb.bounds(query)
    claim = amplia.check(json.dumps(bounds.certificate()), kb)
    assert (claim.lower, claim.upper) == (bounds.lower, bounds.upper)
    return bounds.lower, bounds.upper


def compare_with_plain_program(cases):
    """Count the kinds of outcome, so that a test can tell that it has met each."""
    seen = Counter()
    for case in cases:
        queries = case.queries(3)
        if not is_satisfiable(case.limits, case.size):
            check_conflict(case, queries[0][0])
            seen["conflict"] += 1
            continue
        for text, query in queries:
            ends = certified_ends(case.kb, text)
            assert ends == plain_range(case.limits, query, case.size), f"{case.text}\n? {text}"
            seen["impossible" if None in ends else "inner" if set(ends) - {0, 1} else "outer"] += 1
    return seen


def check_conflict(case, query):
    with pytest.raises(amplia.Unsatisfiable) as caught:
        case.kb.bounds(query)
    conflict = [case.limits[int(label) - 1] for label in caught.value.conflict]
    assert not is_satisfiable(conflict, case.size)
    for spared in range(len(conflict)):
        assert is_satisfiable(conflict[:spared] + conflict[spared + 1 :], case.size)
    claim = amplia.check(caught.value.certificate(), case.kb)
    assert list(claim.conflict) == caught.value.conflict
