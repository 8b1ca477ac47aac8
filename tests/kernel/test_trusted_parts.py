"""What the checkers compute, where no whole certificate of the other tests would show a slip."""

from fractions import Fraction
from itertools import product

import pytest
import sympy

import amplia
from amplia.logic import limits
from amplia.logic.checker.classical import Clauses, Substitution, is_refutation
from amplia.logic.checker.cost_bound import check_cost_bound
from amplia.logic.checker.errors import OpenCase, TooLarge
from amplia.logic.checker.kinds.c_cases import QUERY, PickSpace, Rival
from amplia.logic.language.base import Base, Conditional
from amplia.logic.language.formula import TRUE, TruthTable, atom, conj
from amplia.logic.proofs.record import SolverRefuter
from amplia.probability.checker.elimination import Elimination
from amplia.probability.checker.polynomials import Condition, expression_text
from amplia.probability.checker.states import States
from amplia.probability.checker.symbolic import Parameters

RING, X, Y = sympy.ring("x, y", sympy.ZZ)


def test_a_long_clause_propagates_only_its_last_literal():
    long, denials = list(range(1, 101)), [[-literal] for literal in range(1, 101)]
    assert is_refutation(Clauses([long, *denials], 100, {}), [])
    for spared in (0, 50, 99):
        clauses = [long, *denials[:spared], *denials[spared + 1 :]]
        assert not is_refutation(Clauses(clauses, 100, {}), [])


def test_rising_counts_are_charged_once(monkeypatch):
    monkeypatch.setattr(limits, "COUNTED_TERMS", 12)
    penalties = [(atom(name), 1) for name in "abcd"]
    steps = [{"core": [0, 1, 2, 3]}, {"cover": [[0, 2]]}, {"cover": [[0, 3]]}]
    with pytest.raises(OpenCase):
        check_cost_bound(penalties, 2, [], steps, SolverRefuter())
    with pytest.raises(TooLarge):
        check_cost_bound(penalties, 2, [], [*steps, {"cover": [[0, 4]]}], SolverRefuter())


@pytest.mark.parametrize("version", [1, 2])
def test_a_long_query_is_no_forgery(version, monkeypatch):
    """Version 1 cuts the query's text off, so there only its formulas can vouch for its length."""
    monkeypatch.setattr(limits, "SPELT_LENGTH", 0)
    parts = ["(a | b)"] * 400 if version == 2 else ["a"] * 3000
    certificate = amplia.parse("a => b").ask(" & ".join(parts) + " => c").certificate()
    if version == 1:
        certificate |= {"version": 1, "query": certificate["query"][:200] + "... => c"}
    assert not amplia.check(certificate).entailed


@pytest.mark.parametrize("inherited", [frozenset(), frozenset([0])])
def test_a_rival_may_share_its_starts_fault_only_if_it_inherits_it(inherited):
    kb = amplia.parse("a => b")
    space = PickSpace(kb.base, kb.query("c => d").conditional, frozenset(), [QUERY])
    rival = Rival(QUERY, {"d": True}, frozenset(), QUERY, inherited)
    conditions = conj(*space.conditions(rival, Substitution(atom)))
    assert TruthTable.of_worlds([{"a", "c"}])[conditions] == bool(inherited)


@pytest.mark.parametrize(("weight", "fits"), [(1, True), (2**2048, False)], ids=["short", "long"])
def test_cells_with_long_numbers_count_more(weight, fits, monkeypatch):
    monkeypatch.setattr(limits, "ELIMINATION_CELLS", 3)
    arguments = States(Base(())), [(Conditional(TRUE, atom("a")), weight, weight)], ["a"]
    if fits:
        assert Elimination(*arguments).maximum == weight
    else:
        with pytest.raises(TooLarge):
            Elimination(*arguments)


def test_one_condition_implies_another_only_if_it_does_at_every_point():
    polynomials = [X + Y - 1, 2 * X - 1, 4 * X - 2, 3 * X - 1, X - Y, X * Y, RING.zero]
    conditions = [Condition(*each) for each in product(polynomials, [False, True])]
    points = list(product([Fraction(k, 6) for k in range(1, 6)], repeat=2))
    for known, wanted in product(conditions, repeat=2):
        if known.implies(wanted):
            assert all(wanted.holds_at(point) for point in points if known.holds_at(point))
    assert Condition(2 * X - 1, True).implies(Condition(4 * X - 2, True))
    assert Condition(2 * X - 1).implies(Condition(3 * X - 1, True))


def test_a_claim_shows_its_conditions_as_they_are():
    assert expression_text(Condition(X + Y - 1).relation()) == "x + y >= 1"
    assert expression_text((Y - X * Y + 1).as_expr()) == "y + 1 - x*y"
    [in_order] = Parameters(amplia.parse("a => b [0.2, 0.4]").base).given
    assert expression_text(in_order.relation()) == "x_upper >= x_lower"
