"""Conclusions by rank alone, against their definition."""

import json
from itertools import combinations

import pytest
from by_cases import firmly, priorities, unbeaten, where
from by_subsets import entails_preferentially
from cases import EXAMPLES, InputCase, NestedCase
from commands import run
from definitions import Model

import amplia

CAKE = """base: true => taxed
food: food => !taxed
sweet: sweet => taxed
cake: cake => !taxed
catering: food & eat_in => taxed
cake -> sweet
sweet -> food
"""


@pytest.mark.parametrize("seeds", [range(30), pytest.param(range(200), marks=pytest.mark.slow)])
def test_it_is_what_fails_in_a_world_that_none_firmly_beats(seeds):
    flagged = 0
    steered = (InputCase(-seed, 6, 8, inputs=4).steer() for seed in seeds)
    plain = (each for s in seeds for each in (NestedCase(s, 5, 8), InputCase(s, 6, 8, inputs=4)))
    for case in [*plain, *(case for case in steered if case.ranks)]:
        model, beats = Model(case.premises, case.size, case.ranks), firmly(priorities(case))
        overlaps = (case.joined(a + b) for (a, _), (b, _) in combinations(case.earlier, 2))
        clashes = {each for each in overlaps if len({*map(model.z, model.sets(each[1]))} - {0}) > 1}
        for text, given in sorted(each for each in clashes if all(model.sets(each[1])))[:5]:
            firm, system = unbeaten(model, given, beats), case.random.choice(["z", "w", "w", "lex"])
            for answer in case.kb.conclude(text, system):
                goal = where(case.size, int(answer.conclusion[-1]), answer.conclusion[0] != "!")
                in_p = entails_preferentially(case, range(8), (given, goal))
                expected = bool(firm & ~goal) and not in_p
                asked = case.kb.ask(answer.query, system)
                assert answer.by_rank_alone == asked.by_rank_alone == expected, (case.text, answer)
                assert bool(answer.rank_conflicts) == expected
                flagged += expected
                confirm_advice(case.kb, asked)
    assert flagged > 5


def confirm_advice(kb, answer):
    conflicts = answer.rank_conflicts
    confirmed = kb.add([f"prefer {each.winner} > {each.loser}" for each in conflicts])
    if conflicts and kb.ask(answer.query, "w"):
        again = confirmed.ask(answer.query, answer.system)
        assert confirmed.ranks == kb.ranks and again and not again.by_rank_alone
    for each in conflicts:
        try:
            is_accepted = bool(kb.add(f"prefer {each.loser} > {each.winner}").ranks)
        except amplia.InputError:
            is_accepted = False
        assert is_accepted == each.is_reversible


def test_a_cake_that_is_eaten_in():
    text = run("conclude", "-", "--given", "cake & eat_in", stdin=CAKE).stdout
    firm, doubtful = text.split("These follow by rank alone")
    assert "!taxed" in doubtful and "!taxed" not in firm and "sweet" in firm
    assert "add 'prefer cake > catering'; to reverse it, 'prefer catering > cake'." in doubtful
    for line, conclusion in ("catering > cake", "taxed"), ("cake > catering", "!taxed"):
        (found,) = amplia.parse(f"{CAKE}prefer {line}").conclude("cake & eat_in", about="taxed")
        assert found.conclusion == conclusion and not found.by_rank_alone
    why = json.loads(run("why", "-", "cake & eat_in => !taxed", "--json", stdin=CAKE).stdout)
    assert why["by_rank_alone"] == [["cake", "catering"]] and "by rank alone" in why["why"]


def test_an_unstated_input_can_bring_the_conflict_in():
    kb = amplia.parse(CAKE.replace("catering:", "catering: cake & eat_in & tiny => !taxed\nc:"))
    assert not kb.conclude("cake", about="taxed")[0].by_rank_alone
    assert kb.add("input eat_in").conclude("cake", about="taxed")[0].by_rank_alone


def test_a_count_is_no_priority():
    kb = amplia.parse("a1: a => x\nb1: b => x\nc1: c => !x")
    assert "Only the count of rules settles the conflict of a1" in str(
        kb.conclude("a & b & c", "lex")
    )


def test_many_independent_conflicts_do_not_multiply():
    kb = amplia.parse(CAKE + "\n".join(f"cake => y{i}\neat_in => !y{i}" for i in range(40)))
    found = kb.conclude("cake & eat_in", timeout=60)
    assert sum(each.by_rank_alone for each in found) == 41


def test_output_says_where_a_system_ignores_the_steering():
    kb = amplia.parse(f"{CAKE}prefer catering > cake")
    for answer in kb.ask_all(["cake => sweet"], "all"):
        is_noted = any("ignores the base's preferences" in note for note in answer.notes)
        assert is_noted == (answer.system in ("o", "p", "qc", "c"))
        assert is_noted == ("ignores" in str(kb.conclude("cake", answer.system)))


def test_a_learnt_theory_does_not_depend_on_it():
    kb = amplia.learn(EXAMPLES / "loans.csv", target="returned")
    rules = [rule.conditional.antecedent for rule in kb.statements if not rule.strict]
    found = [kb.conclude([one, other], about="returned") for one, other in combinations(rules, 2)]
    assert any(found) and not any(each.by_rank_alone for case in found for each in case)
