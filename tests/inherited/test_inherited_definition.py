"""Inherited intervals, and what is said about them, against their definition."""

from collections import Counter
from functools import partial
from itertools import count

import pytest
from all_orders import Definition, RandomBase, TiedBase

import amplia
from amplia.probability.inherited import locality, programs
from amplia.probability.inherited.case import Inheritance
from amplia.probability.inherited.certificate import inherited_certificate

SHAPES = {
    "small": partial(RandomBase, atoms=3, rules=5),
    "two-sided": partial(RandomBase, atoms=4, rules=6, two_sided=0.7),
    "sparse": partial(RandomBase, atoms=8, rules=8, two_sided=0.15),
    "attributes": partial(RandomBase, atoms=2, rules=6, attributes=True),
    "tied": partial(TiedBase, atoms=6, rules=7, two_sided=0),
    "tied points": partial(TiedBase, atoms=5, rules=6, two_sided=0.6),
}


def each_way(monkeypatch, shape, seeds):
    """Small bases are also taken the ways that only large ones go."""
    for seed in seeds:
        monkeypatch.setattr(locality, "_SMALL_CORE", 6 * (seed % 2))
        monkeypatch.setattr(programs, "_LONG_FRACTION", 0 if seed % 5 < 2 else 2**200)
        monkeypatch.setattr("amplia.probability.inherited.case._FEW_CHOICES", 4 if seed % 3 else 1)
        yield from compare(seed, shape)


def compare(seed, shape):
    """Gives what the base had to offer, so that a test can tell that it was not idle."""
    for attempt in count():
        base = SHAPES[shape](f"{shape}/{seed}/{attempt}")
        definition, questions = Definition(base, base.case()), base.questions()
        if seed % 6 == 0 or definition.is_admissible(frozenset()):
            break
    kb, given = amplia.parse(base.text), definition.given.text
    queries = [kb.query(f"{given} => {asked.text}").conditional for asked in questions]
    reasoner = kb.reasoner_for(*(side for query in queries for side in query.sides))
    case, about = Inheritance(reasoner, queries[0].antecedent), f"{base.text}\ngiven {given}"
    assert case.is_possible == definition.is_admissible(frozenset()), about
    if not case.is_possible:
        return {"impossible"}
    choices, seen = definition.choices(), set()
    for asked, query in zip(questions, queries, strict=True):
        found, tight = case.interval(query.consequent), definition.under((), asked)
        ends, where = (found.lower, found.upper), f"{about}\nasked {asked.text}"
        assert ends == definition.interval(choices, asked), where
        assert tight[0] <= found.lower <= found.upper <= tight[1], where
        assert (not found.narrowed) == (ends == tight) == (not found.assumed), where
        assert all(any(rule in choice for choice in choices) for rule in found.tied), where
        assert not any(all(rule in each for each in choices) for rule in found.set_aside), where
        if len(choices) == 1:
            assert definition.under(found.assumed, asked) == ends, where
        seen.update(name for name in ("assumed", "tied", "set_aside") if getattr(found, name))
    needed, carried = found.capping
    if len(choices) == 1:
        stated = [r for i, r in enumerate(base.rules) if i in needed]
        assert definition.under(carried, asked, stated=stated)[1] == found.upper, about
    claim = amplia.check(inherited_certificate(found), kb)
    assert (claim.lower, claim.upper) == ends, about
    for rule in found.set_aside:
        rivals = found.rivals(rule)
        stated = tuple(r for i, r in enumerate(base.rules) if i in rivals or not r.is_uncertain)
        together = frozenset({rule, *rivals}.intersection(definition.assumptions))
        assert not definition.is_admissible(together, stated), about
    return seen


def test_intervals_are_those_of_all_worlds_and_orders(monkeypatch):
    seen = Counter(each for shape in SHAPES for each in each_way(monkeypatch, shape, range(4)))
    assert seen["assumed"] and seen["set_aside"] and seen["tied"]


@pytest.mark.slow
@pytest.mark.parametrize("shape", SHAPES)
def test_the_same_on_many_bases(monkeypatch, shape):
    assert Counter(each_way(monkeypatch, shape, range(4, 44)))["set_aside"]
