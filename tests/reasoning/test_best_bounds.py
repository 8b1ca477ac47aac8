"""The best bound where there are many ways to a conclusion."""

import random
from fractions import Fraction

import networkx
import pytest
from cases import Case, NestedCase
from definitions import Model, best_bound, falsified_by, worlds_in

import amplia
from amplia.logic.solving import classical_support, support
from amplia.logic.solving.dual_ascent import DualAscent
from amplia.logic.solving.support import risks_of


def grid(side, seed, spelling="w{}", declaration="", more=""):
    """A shuffled base, and its rules as a graph whose weights are their improbabilities."""
    lot, graph = random.Random(seed), networkx.DiGraph()
    for cell in range(side * side):
        for other in [cell + 1] * bool((cell + 1) % side) + [cell + side]:
            if other < side * side:
                graph.add_edge(cell, other, weight=Fraction(lot.randint(1, 30), 1000))
    lines = [more, *map(declaration.format, graph)]
    lines += (
        f"{spelling.format(a)} => {spelling.format(b)} >= {1 - risk}"
        for a, b, risk in graph.edges(data="weight")
    )
    return amplia.parse("\n".join(lot.sample(lines, len(lines)))), graph


@pytest.mark.parametrize(
    "wording", [("w{}",), ("!w{}",), ("w{} = wet", "w{} in {{dry, damp, wet}}")]
)
@pytest.mark.slow
def test_each_bound_in_a_grid_is_that_of_a_shortest_path(wording):
    (kb, graph), spell = grid(8, 0, *wording), wording[0].format
    lengths = networkx.single_source_dijkstra_path_length(graph, 0)
    found = kb.conclude(spell(0))
    assert {a.conclusion: a.bound for a in found} == {
        spell(cell): 1 - length for cell, length in lengths.items() if cell
    }
    answer = kb.ask(f"{spell(0)} => {spell(63)}", "z")
    assert (answer.bound, len(answer.premises)) == (1 - lengths[63], 14)
    assert all(each.support.is_best for each in (*found, answer))
    assert next(kb.ask(answer.query, "w").justifications()) == answer.premises


@pytest.mark.parametrize("kind", [Case, NestedCase])
def test_an_ascent_never_overstates_and_leaves_the_best_bound_as_it_is(kind, monkeypatch):
    monkeypatch.setattr(classical_support, "_FEW_DEFAULTS", -1)
    attained = 0
    for case in (kind(seed, atoms=4, premises=8) for seed in range(25)):
        model, reasoner = Model(case.premises, case.size), case.kb.reasoner
        for text, (c, d) in case.queries(10):
            if not (answer := case.kb.ask(text, "z")):
                continue
            broken = [falsified_by(case.premises, w) for w in worlds_in(c & ~d, case.size)]

            def suffices(chosen, broken=broken):
                return all(each.intersection(chosen) for each in broken)

            assert answer.bound == best_bound(case.lowers, model.kept(c), suffices, False)
            used = set(answer.support.premises)
            assert suffices(used) and not any(suffices(used - {idle}) for idle in used)
            if answer.bound:
                certainty, risks = risks_of(reasoner.base, model.kept(c))
                antecedent, consequent = answer.query.conditional.sides
                with reasoner.working():
                    least, _ = DualAscent(reasoner, antecedent, risks).bound(consequent)
                assert least <= certainty * (1 - answer.bound)
                attained += 0 < least == certainty * (1 - answer.bound)
    assert attained > 5


def test_a_bound_whose_search_was_given_up_says_so(monkeypatch):
    query = "w0 => w13 & w7"
    best = grid(4, 1)[0].ask(query, "z").settled()
    monkeypatch.setattr(support, "_FIRST_STEPS", 0)
    monkeypatch.setattr(support, "_ADDED_STEPS", 2)
    kb = grid(4, 1, more="w13 & w7 => flood >= 0.99")[0]
    answer = kb.ask(query, "z")
    assert answer.bound <= best.bound and answer.proof().certified and not best.notes
    assert "may not be the best" in answer.notes[0]
    assert "may not be the best" in str(kb.conclude("w0", about="flood"))
