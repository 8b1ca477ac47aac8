"""The proofs that the rules keep their bounds are about the checker's rules, and can fail."""

import json

import pytest
import sympy
from commands import run

import amplia
from amplia.api.proofs.soundness import Soundness
from amplia.logic.checker.kinds.derivation import O_RULES, P_RULES
from amplia.probability.proofs.soundness import SCHEMES, keeps_the_minimum


@pytest.mark.parametrize("rule", sorted({*O_RULES, *P_RULES}))
def test_the_scheme_is_the_checkers_rule(rule):
    *premises, conclusion = SCHEMES[rule]
    lines = [f"{number}. {text}  PREMISE" for number, text in enumerate(premises, 1)]
    cited = ", ".join(str(number + 1) for number in range(len(premises)))
    lines.append(f"{len(lines) + 1}. {conclusion}  {rule} {cited}")
    assert amplia.check("\n".join(lines), rules=[rule])


def test_every_rule_of_both_systems_is_proved():
    proved = {(record["system"], record["rule"]) for record in Soundness().records()}
    assert proved == {("O", rule) for rule in O_RULES} | {("P", rule) for rule in P_RULES}


@pytest.mark.parametrize("rule", sorted(set(P_RULES) - set(O_RULES)))
def test_the_proof_of_the_minimum_fails_for_the_other_rules(rule):
    assert keeps_the_minimum(rule) is None


def test_the_margin_of_and_is_the_mass_that_falsifies_both_premises():
    first, *_ = json.loads(run("rule", "--soundness", "and", "--json").stdout)
    masses = sympy.symbols("m100 m101 m110 m111")
    assert first["margin"] == str(masses[0] / sum(masses))


def test_an_unknown_rule_is_refused():
    with pytest.raises(amplia.InputError, match="no primitive rule 'MONOTONY'; choose from REF"):
        Soundness("monotony")
