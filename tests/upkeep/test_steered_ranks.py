"""Ranks and verdicts under strengths and preferences, against their definition."""

import re
from itertools import combinations, pairwise

import pytest
from cases import Case, NestedCase, steered_cases
from commands import run
from definitions import Model, steered_ranks

import amplia

NIXON = "dove: quaker => pacifist{}\nhawk: republican => !pacifist{}\n"
BIRDS = "flight: bird => fly{}\nkind: penguin => bird\ngrounded: penguin => !fly\n"


@pytest.mark.parametrize("seeds", [range(150), pytest.param(range(1000), marks=pytest.mark.slow)])
def test_ranks_are_the_least_that_fit_and_refusals_name_a_minimal_clash(seeds):
    refused = 0
    for case in (kind(seed, 4, 6).steer() for seed in seeds for kind in (Case, NestedCase)):
        if case.ranks:
            assert list(case.kb.ranks.values()) == case.ranks, case.text
            continue
        with pytest.raises(amplia.InputError) as refusal:
            amplia.parse(case.text)
        assert case.text.split("\n")[refusal.value.place.line - 1].startswith("prefer")
        if named := [int(n) - 1 for n in re.findall(r"\n  (\d+): ", refusal.value.message)]:
            refused += 1
            assert ranks_among(case, named) is None
            assert all(ranks_among(case, [i for i in named if i != n]) is not None for n in named)
    assert refused > 10


def queries(case):
    """Cases that must break some rule, each with what a rule concludes."""
    instances = (case.joined(one + other) for (one, _), (other, _) in combinations(case.earlier, 2))
    model = Model(case.premises, case.size, case.ranks)
    exceptional = [each for each in instances if model.sets(each[1]) and all(model.sets(each[1]))]
    return [(each, case.random.choice(case.earlier)[1]) for each in exceptional[::-1][:8]]


def ranks_among(case, chosen):
    pairs = [tuple(map(chosen.index, pair)) for pair in case.preferred if {*pair} <= {*chosen}]
    strengths = [case.strengths[index] for index in chosen]
    return steered_ranks([case.premises[index] for index in chosen], case.size, strengths, pairs)


@pytest.mark.parametrize("seeds", [range(50), pytest.param(range(400), marks=pytest.mark.slow)])
def test_z_w_and_lex_follow_the_ranks_and_the_others_ignore_them(seeds):
    changed = 0
    for case in steered_cases(seeds, atoms=5, premises=8):
        model = Model(case.premises, case.size, case.ranks)
        for round_, ((left, given), (right, goal)) in enumerate(queries(case)):
            answers = case.kb.ask_all([f"{left} => {right}"], "all")
            for answer in answers:
                plain = case.plain.ask(answer.query, answer.system)
                if answer.system in ("z", "w", "lex"):
                    assert answer.entailed == model.entails(answer.system, (given, goal))
                    changed += answer.entailed != plain.entailed
                else:
                    assert (answer.entailed, answer.bound) == (plain.entailed, plain.bound)
                if round_ == 0 and answer.proof().certified:
                    assert amplia.check(answer.certificate(), case.kb).entailed == answer.entailed
                assert round_ or answer.proof().certified or answer.system == "o"
            verdicts = {answer.system: answer.entailed for answer in answers}
            for chain in (["o", "p", "z", "w", "lex", "qc"], ["p", "c", "w"]):
                assert all(verdicts[weak] <= verdicts[strong] for weak, strong in pairwise(chain))
    assert changed > 3


@pytest.mark.parametrize(
    "text",
    [NIXON.format(" strength 2", " strength 1"), NIXON.format("", "") + "prefer dove > hawk"],
)
def test_nixon_is_settled(text):
    kb, query = amplia.parse(text), "quaker & republican => pacifist"
    assert [a.system for a in kb.ask_all([query], "all") if a] == ["z", "qc", "w", "lex"]
    assert kb.ask(query, "w").why().overridden == {"hawk": ["dove"]}


def test_strengths_leave_gaps_which_every_view_shows():
    kb = amplia.parse(BIRDS.format(" strength 5"))
    assert kb.ranks == {"flight": 5, "kind": 6, "grounded": 6}
    assert kb.rank().json()["numbers"] == [5, 6] and re.search(r"6 +grounded", str(kb.rank()))
    assert {each.rank for each in kb.rank(worlds=True).worlds} == {0, 6, 7}
    assert "It has rank 6" in str(kb.ask("penguin => !fly", "z").proof())
    assert amplia.parse(BIRDS.format(f" strength {10**30}")).ranks["kind"] == 10**30 + 1


def test_a_module_keeps_the_ranks_that_rules_outside_it_give():
    kb = amplia.parse(NIXON.format("", "") + "far: a => b strength 3\nprefer dove > far")
    assert kb.ask("quaker & republican => pacifist", "w").why().used == ["dove"]
    assert [each.conclusion for each in kb.conclude("quaker & republican")] == ["pacifist"]
    kb = amplia.parse("far & away => b\nq => p >= 0.99 strength 1\nr => !p >= 0.9 strength 2")
    (found,) = kb.add("q => !p | s >= 0.999").conclude("q & r & !s", "z", about="p")
    assert found.premises == kb.ask(found.query, "z").premises == ["3"]


def test_a_preference_against_specificity_is_refused_with_the_rules():
    done = run("ask", "-", "bird => fly", stdin=BIRDS.format("") + "prefer flight > grounded")
    assert done.returncode == 2 and "<stdin>:4:8: flight cannot be preferred to grou" in done.stderr
    assert "contradicts specificity" in done.stderr and "kind: penguin => bird" in done.stderr
    with pytest.raises(amplia.InputError, match="rules out every case that no is about"):
        amplia.parse("yes: a => x\nno: a => !x\nprefer yes > no")


def test_lint_keeps_a_rule_that_steers():
    text = "a => b\na => b strength 2\nc: a & d => b\nd: a & d => b\ne => !b\nprefer d > 5"
    assert not {"2", "d"} & {f.label for f in amplia.parse(text).lint() if f.kind != "tie"}
