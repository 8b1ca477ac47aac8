"""A result names the premises that force an antecedent to 0."""

import json

import pytest
from commands import run
from tight.plain_program import NumberedCase, is_satisfiable, plain_range

import amplia

COLOURS = """\
r: bird => red [0.33]
g: bird => green [0.33]
b: bird => blue [0.33]
idle: bird => fly >= 0.9
some: red | green | blue
"""


@pytest.mark.parametrize(
    ("query", "ends"), [("true => bird", (0, 0)), ("bird => fly", (None,) * 2)]
)
def test_rounded_numbers_force_an_antecedent_to_0(query, ends):
    found = amplia.parse(COLOURS).bounds(query)
    assert (found.lower, found.upper) == ends
    assert found.forced == {"bird": ["r", "g", "b", "some"]}
    (note,) = found.notes
    assert note.startswith("premises r, g, b, some force bird to probability 0")
    assert note in repr(found) and note in found._repr_html_()
    assert found.json()["notes"] == [note]


def test_the_cause_is_found_in_a_large_base():
    chain = "".join(f"x{n + 1} => x{n} >= 0.9\n" for n in range(60))
    found = amplia.parse(f"{chain}x60 -> bird\n{COLOURS}").bounds("true => x30 & bird")
    assert found.upper == 0 and found.forced["bird"] == ["r", "g", "b", "some"]


def test_a_contradiction_needs_no_premise():
    found = amplia.parse("a => b >= 0.9").bounds("a & !a => b")
    assert found.notes == ["the antecedent a & !a is a contradiction"]


def test_an_unknown_atom_is_noted_once():
    done = run("bounds", "-", "brid => fly", "--json", stdin="bird => fly >= 0.9")
    assert "no atom 'brid'" in json.loads(done.stdout)["notes"][0]
    assert (done.stdout + done.stderr).count("no atom") == 1


def test_what_is_named_is_forced_minimal_and_all_that_there_is():
    named = 0
    for seed in range(70):
        case = NumberedCase(seed, atoms=3, premises=4)
        if not is_satisfiable(case.limits, case.size):
            continue

        def is_forced(antecedent, premises, case=case):
            limits = [case.limits[index] for index in premises]
            return plain_range(limits, (antecedent, 0), case.size)[0] is None

        found = case.kb.bounds("true => x0 & x1 & x2")
        antecedents = {
            str(statement.conditional.antecedent): limit[0]
            for statement, limit in zip(case.kb.statements, case.limits, strict=True)
            if statement.lower is not None and not statement.strict
        }
        forced = {text for text, worlds in antecedents.items() if is_forced(worlds, range(4))}
        assert set(found.forced) <= forced and len(found.forced) == min(3, len(forced))
        for text, labels in found.forced.items():
            premises = {int(label) - 1 for label in labels}
            assert is_forced(antecedents[text], premises)
            assert not any(is_forced(antecedents[text], premises - {i}) for i in premises)
            named += bool(premises)
    assert named >= 10
