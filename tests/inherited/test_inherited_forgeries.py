"""Certificates of inherited intervals: what they say, and a forgery for each guard."""

import copy

import pytest
from test_inherited_values import BIRDS, CHAIN, CLASSES, inherited

import amplia
from amplia.logic import limits
from amplia.probability.inherited.certificate import inherited_certificate

SOURCES = {
    "birds": (f"{BIRDS}\nsure: bird -> animal\nbare: bird => sings", "penguin => wings"),
    "tie": (CLASSES, "q & r => p"),
    "effect": (CHAIN, "a & c => b"),
    "tight": (CHAIN, "a => b"),
}


@pytest.fixture(scope="module")
def genuine():
    return {
        name: inherited_certificate(inherited(amplia.parse(text), query))
        for name, (text, query) in SOURCES.items()
    }


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("birds", "with rule wings carried over to this case, its probability ranges from exactly"),
        ("tie", "with rule 2, or with rule 3 carried over to this case"),
        ("tight", "with no rule carried over"),
    ],
)
def test_the_claim_names_what_it_assumes(genuine, source, said):
    assert said in str(amplia.check(genuine[source]))


def assuming(*labels):
    return lambda certificate: certificate["choices"][0].update(assumed=list(labels))


@pytest.mark.parametrize(
    ("source", "forge", "cause"),
    [
        ("birds", lambda c: c.update(lower="1"), "must have exactly the fields"),
        ("birds", lambda c: c["choices"][0].update(context=0), "must have exactly the fields"),
        ("birds", lambda c: c.update(choices=[]), "there must be a choice"),
        ("birds", lambda c: c.update(choices=c["choices"] * 300), "too many choices"),
        ("birds", assuming("wings", "sure"), "only an uncertain rule"),
        ("birds", assuming("wings", "bare"), "only an uncertain rule"),
        ("birds", assuming("wings", "other"), "the base has no premise"),
        ("birds", assuming(), "belongs to no uncertain limit"),
        ("birds", assuming("wings", "flight"), "does not meet premise"),
        ("tie", lambda c: c["choices"][1]["upper"].update(bound="1"), "choice 2: upper end"),
    ],
)
def test_a_forgery_is_rejected(genuine, source, forge, cause):
    assert limits.INHERITED_CHOICES < 300
    forge(certificate := copy.deepcopy(genuine[source]))
    with pytest.raises(amplia.CheckError, match=cause):
        amplia.check(certificate)


@pytest.mark.parametrize(("link", "lower"), [("b & e -> c", 0), ("b & e <-> c & e", 0.9)])
def test_of_strict_statements_only_an_arrow_leads_to_an_effect(link, lower):
    kb = amplia.parse(f"a => b >= 0.9\n{link}")
    assert (
        float(amplia.check(inherited_certificate(inherited(kb, "a & c => b")), kb).lower) == lower
    )


def test_no_forger_can_carry_a_rule_over_to_its_own_effect(genuine, monkeypatch):
    kb = amplia.parse("t1: P(t | d) = 0.9\nrate: P(d) = 0.5\nP(t | !d) = 0.9")
    with monkeypatch.context() as patch:
        for module in ("inherited.premises", "checker.inherited"):
            patch.setattr(
                f"amplia.probability.{module}.contexts",
                lambda base, case: {0: amplia.logic.language.formula.TRUE, 1: case, 2: case},
            )
        forged = inherited_certificate(inherited(kb, "t & red => d"))
    assert forged["choices"][0]["assumed"] == ["rate"]
    with pytest.raises(amplia.CheckError):
        amplia.check(forged)
