"""Junction trees, and formulas as tables."""

import random
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest

from amplia.logic.language.attributes import Categorical, Numeric
from amplia.logic.language.base import Base, Conditional, Statement
from amplia.logic.language.formula import (
    FALSE,
    TRUE,
    TruthTable,
    atom,
    conj,
    disj,
    iff,
    implies,
    neg,
)
from amplia.probability.junction import JunctionTree, TooWide
from amplia.probability.variables import Variables, strict_parts


def binary(_):
    return 2


def random_formula(rng, leaves, depth):
    if depth == 0 or rng.random() < 0.15:
        return rng.choice(leaves)
    join = rng.choice([conj, disj, implies, iff, neg])
    return join(*(random_formula(rng, leaves, depth - 1) for _ in range(1 if join is neg else 2)))


def test_cliques_hold_the_scopes_and_have_running_intersections():
    rng = random.Random(0)
    for _ in range(200):
        scopes = [tuple(sorted(rng.sample("abcdefghijkl", rng.randint(0, 3)))) for _ in range(12)]
        tree = JunctionTree.of(scopes, binary, 10**6)
        assert all(set(s) <= set(tree.cliques[h]) for s, h in zip(scopes, tree.homes, strict=True))
        assert tree.cells == sum(2 ** len(clique) for clique in tree.cliques)
        seen = set()
        for clique, parent, shared in zip(tree.cliques, tree.parents, tree.separators, strict=True):
            assert set(clique) & seen == set(shared)
            assert set(shared) <= set(() if parent is None else tree.cliques[parent])
            seen.update(clique)


@pytest.mark.parametrize("parent", [lambda n: n - 1, lambda n: n // 3, lambda _: 0])
def test_chains_taxonomies_and_stars_have_cliques_of_two(parent):
    scopes = [tuple(sorted((f"x{n}", f"x{parent(n)}"))) for n in range(1, 3000)]
    assert JunctionTree.of(scopes, binary, 10**6).cells == 4 * 2999


def test_a_dense_part_is_refused_and_named():
    dense = [f"d{n:02}" for n in range(60)]
    with pytest.raises(TooWide) as caught:
        JunctionTree.of([("a", "d00"), *combinations(dense, 2)], binary, 2**24)
    assert caught.value.variables == tuple(dense)


def test_states_are_the_models_of_the_declarations():
    colour, age = Categorical("colour", ("red", "green", "blue")), Numeric("age")
    leaves = [atom("colour"), colour.has("red"), colour.has("blue")]
    leaves += [age.compared(r, Fraction(x)) for r, x in [(">=", 3), ("=", 5), (">", 9)]]
    rule = Statement("rule", Conditional(TRUE, disj(*leaves)))
    base = Base.of([Statement.of_attribute("c", colour), Statement.of_attribute("a", age), rule])
    variables, rng = Variables(base), random.Random(1)
    scope = variables.scope(*leaves)
    shape = variables.shape(scope)
    worlds = [
        variables.world(dict(zip(scope, s, strict=True))) for s in product(*map(range, shape))
    ]
    declared = conj(*(s.strict for s in base.statements[:2]))
    truth = TruthTable.of_worlds(worlds)
    assert truth[declared] == truth.everywhere
    assert len(set(worlds)) == TruthTable.of_atoms(base.atoms)[declared].bit_count() == 30
    for _ in range(100):
        formula = random_formula(rng, [*leaves, TRUE, FALSE], 3)
        table = np.broadcast_to(variables.table(formula, scope), shape).ravel()
        assert sum(1 << int(k) for k in np.flatnonzero(table)) == truth[formula]


def test_strict_parts_say_what_the_statement_says():
    rng, truth = random.Random(2), TruthTable.of_atoms("abcd")
    a, b, c, d = map(atom, "abcd")
    for _ in range(1000):
        formula = random_formula(rng, [a, b, c, d, TRUE, FALSE], 4)
        assert truth[conj(*strict_parts(formula))] == truth[formula]
    assert list(map(str, strict_parts(implies(a, conj(b, c))))) == ["!a | b", "!a | c"]
