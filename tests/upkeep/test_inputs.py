"""Inputs, closed cases and assumed facts, against a listing of the ways a case can turn out."""

import json
from functools import partial

import pytest
from by_cases import completions, unbeaten, where
from cases import InputCase
from commands import run
from definitions import Model

import amplia

FOOD = "true => taxed\nfood & !eat_in => !taxed\n"


@pytest.mark.parametrize("seeds", [range(60), pytest.param(range(450), marks=pytest.mark.slow)])
def test_a_conclusion_holds_however_the_inputs_turn_out(seeds):
    withheld = 0
    for case in (InputCase(seed, 6, 7).steer() for seed in seeds):
        if not case.ranks:
            continue
        kb, model = case.kb.add("input x0, x1, x2"), Model(case.premises, case.size, case.ranks)
        for system in "z", "w", "lex":
            text, given = case.formula(case.random.randrange(2))
            beats = partial(model.beats, system)
            normal = {
                values: best
                for values, mask in completions(case.size, range(3))
                if (best := unbeaten(model, given & mask, beats))
            }
            found, usual = kb.conclude(text, system), case.kb.conclude(text, system)
            for answer in usual:
                goal = where(case.size, int(answer.conclusion[-1]), answer.conclusion[0] != "!")
                holds = not any(best & ~goal for best in normal.values())
                assert holds == (answer.conclusion in [each.conclusion for each in found])
                assert holds != bool(kb.ask(answer.query, system).depends_on)
            withheld += len(found.withheld)
            if normal:
                confirm_dependence(case, normal, [int(name[1]) for name in found.depends_on])
    assert withheld > 10


def confirm_dependence(case, normal, named):
    atoms = [int(name[1]) for name in case.kb.atoms if name > "x2"]
    outcomes = {
        values: [bool(best & where(case.size, atom, v)) for atom in atoms for v in (False, True)]
        for values, best in normal.items()
    }
    differences = {
        frozenset(i for i in range(3) if one[i] != other[i])
        for one in outcomes
        for other in outcomes
        if outcomes[one] != outcomes[other]
    }
    assert all(each.intersection(named) for each in differences), case.text
    assert set(named) <= set().union(*differences)
    if len(normal) == 8:
        assert set(named) == {min(each) for each in differences if len(each) == 1}


def test_the_three_ways_to_treat_what_is_not_stated():
    def conclude(base, *more):
        return run("conclude", "-", "--given", "food", "--about", "taxed", *more, stdin=base).stdout

    assert "Assumed for taxed, and not stated: eat_in." in conclude(FOOD)
    assert "ask about the unstated input eat_in" in conclude(f"{FOOD}input eat_in")
    found = json.loads(conclude(f"{FOOD}input eat_in", "--json"))
    assert (found["conclusions"], found["withheld"]) == ([], ["taxed"])
    assert found["depends_on"] == ["eat_in"]
    for base in FOOD, f"{FOOD}input eat_in":
        (found,) = amplia.parse(base).conclude("food", closed=True)
        assert found.conclusion == "!taxed" and not found.assumed_facts
    assert "Given food, with the other inputs false, W" in conclude(FOOD, "--closed")


def test_closing_leaves_what_must_hold_and_what_is_no_boolean():
    kb = amplia.parse(
        "input a, b, c, d, e, age\nnumber age\na -> b\na -> c | d\nb => x\ne => !x\nage > 3 => y"
    )
    found = kb.conclude("a", closed=True)
    assert str(found.given) == "a & !e" and found.depends_on == ["age"]
    assert [each.conclusion for each in found] == ["b", "x"]
    assert kb.conclude("a & !b", closed=True).impossible


def test_only_inputs_that_matter_to_the_question_are_asked_for():
    kb = amplia.parse(
        "size in {s, m, l}\nrate in {low, high}\ninput size, kids, red\n"
        "true => rate = high\nkids & size != l => rate = low\nred => loud"
    )
    assert kb.conclude("kids", about="rate").depends_on == ["size"]
    assert kb.conclude("size = l", about="rate").depends_on == []
    assert kb.conclude("size = s").depends_on == ["kids", "red"]
    assert "depends on the unstated input kids" in str(kb.ask("size = s => rate = high", "w"))


def test_many_inputs_are_not_listed_setting_by_setting():
    names = [f"i{k}" for k in range(60)]
    rules = [f"{name} & odd => !fine" for name in names]
    kb = amplia.KnowledgeBase([f"input odd, {', '.join(names)}", "true => fine", *rules])
    assert [each.conclusion for each in kb.conclude("!odd", timeout=60)] == ["fine"]
    assert kb.conclude("odd", timeout=60).depends_on == names


def test_a_conclusion_fails_without_each_fact_that_it_assumed():
    count = 0
    for case in (InputCase(seed, 6, 7) for seed in range(80)):
        text, _ = case.literal()
        for answer in case.kb.conclude(text):
            for fact in answer.assumed_facts:
                count += 1
                assert not case.kb.ask(f"{text} & !({fact}) => {answer.conclusion}", "w")
    assert count > 10
