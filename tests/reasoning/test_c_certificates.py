"""The evidence for c: that it is found, what it shows, and a forgery for each guard."""

import copy
import json
import random

import pytest
from cases import Case, consistent_cases
from definitions import Model
from mutations import mutated

import amplia
from amplia.logic import limits
from amplia.logic.checker.classical import Substitution
from amplia.logic.language.formula import FALSE, TRUE, TruthTable, atom

PENGUINS = "b => f\nb => w\np => b\np => !f\nx -> b"
NO, YES = "p => f", "p => w"


def certificate(base, query, kind):
    found = json.loads(json.dumps(amplia.parse(base).ask(query, "c").certificate()))
    assert found["evidence"]["kind"] == kind
    return found


def rejected(forgery, message):
    with pytest.raises(amplia.CheckError, match=message):
        amplia.check(forgery)


def changed(original, path, value):
    forgery = copy.deepcopy(original)
    holder = forgery["evidence"]
    *steps, last = [int(key) if key.isdigit() else key for key in path.split(".")]
    for step in steps:
        holder = holder[step]
    holder[last] = value
    return forgery


@pytest.fixture(scope="module")
def no():
    """Penalties 1, 1, 2, 2. The worlds verify 1 and 2, verify 3 and 4, and falsify the query."""
    found = certificate(PENGUINS, NO, "c-penalties")
    found["evidence"] |= {
        "worlds": [["b", "f", "w"], ["b", "p", "w"], ["b", "f", "p", "w"]],
        "premises": [
            {"label": str(k + 1), "penalty": str(k // 2 + 1), "world": k // 2, "steps": None}
            for k in range(4)
        ],
        "world": 1,
        "steps": [{"core": [0, 2, 3]}, {"cover": []}],
    }
    assert not amplia.check(found).entailed
    return found


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("remark", "", "evidence for c must have exactly"),
        ("premises.0.remark", "", "premises must have exactly"),
        ("premises.3.label", "5", "those of the premises of finite rank"),
        ("premises.0.penalty", "-1", "whole number"),
        ("premises.0.penalty", "3/2", "whole number"),
        ("premises.2.penalty", "1", "penalty alone does not accept premise 3"),
        ("premises.2.world", 0, "does not verify premise 3"),
        ("premises.2.world", -2, "does not exist"),
        ("premises.2.world", 3, "does not exist"),
        ("premises.2.steps", [], "leave a case open"),
        ("worlds.2", ["x"], "a world falsifies premise 5"),
        ("world", 2, "does not falsify the query"),
        ("steps", [], "leave a case open"),
        ("ranks", [], "a premise has a lower rank"),
    ],
)
def test_forged_penalties_are_rejected(no, path, value, message):
    rejected(changed(no, path, value), message)


def test_penalties_must_not_make_the_query_cheaper_to_verify(no):
    forgery = certificate(PENGUINS, "p => !f", "derivation")
    forgery |= {"verdict": "not-entailed", "evidence": no["evidence"] | {"world": 2}}
    rejected(forgery | {"refutations": []}, "a cover is too light")


def rival(of, true="", falsifies="", start=None, false="", inherits="", same=False):
    lists = {"true": true, "false": false, "falsifies": falsifies, "inherits": inherits}
    return {"of": of, "same": same, "start": start} | {
        key: list(text) for key, text in lists.items()
    }


def case(rivals, *given):
    return {
        "rows": [{"rival": position, "multiplier": "1"} for position in rivals],
        "given": [{"pick": pick, "falsifies": list(labels)} for pick, labels in given],
    }


@pytest.fixture(scope="module")
def yes():
    """The first case has repairs of the query's pick; the others have fixed worlds."""
    found = certificate(PENGUINS, YES, "c-cases")
    found["evidence"] |= {
        "picks": ["3"],
        "rivals": [
            rival(0, "w", start=0, inherits="14"),
            rival(None, "f", start=0, false="p", inherits="2"),
            rival(0, "bpw", "1"),
            rival(0, "bfpw", "4"),
            rival(1, "p", "3"),
        ],
        "cases": [case([0, 1]), case([2, 4], (0, "3"), (1, "1")), case([3, 4], (0, "3"), (1, "4"))],
    }
    assert amplia.check(found).entailed
    return found


OPEN, NO_CONTRADICTION = "fall under no case", "do not contradict"


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("remark", "", "evidence for c must have exactly"),
        ("rivals.0.remark", "", "rivals must have exactly"),
        ("cases.0.remark", "", "cases must have exactly"),
        ("cases.0.rows.0.remark", "", "rows must have exactly"),
        ("cases.1.given.0.remark", "", "given must have exactly"),
        ("ranks", [], "a premise has a lower rank"),
        ("picks", ["3", "5"], "infinite rank has no cheapest world"),
        ("rivals.0.of", -2, "does not exist"),
        ("rivals.0.start", 2, "does not exist"),
        ("cases.0.rows.0.rival", -5, "does not exist"),
        ("cases.0.rows.1.multiplier", "0", "at least 1"),
        ("cases.0.rows.1.multiplier", "-1", "whole number"),
        ("cases.0", case([0]), "no strict inequality"),
        ("cases.0", case([]), "no strict inequality"),
        ("cases.0.rows.1.multiplier", "2", NO_CONTRADICTION),
        ("rivals.0.inherits", ["1", "2", "4"], NO_CONTRADICTION),
        ("rivals.0.falsifies", ["1"], NO_CONTRADICTION),
        ("cases.1.given.1.falsifies", [], NO_CONTRADICTION),
        ("cases.0", case([0, 1, 4], (0, "3")), OPEN),
        ("cases", [], OPEN),
        ("cases.2", case([0, 1]), OPEN),
        ("rivals.0.inherits", ["1"], OPEN),
        ("rivals.1.true", ["f", "w"], OPEN),  # It falsifies no premise.
        ("rivals.2.true", ["b", "f", "w"], OPEN),  # It does not verify the query.
        ("rivals.2.falsifies", [], OPEN),
        ("rivals.2.same", True, OPEN),
        ("rivals.2.same", 0, "same must be a JSON bool"),
        ("rivals.4.same", True, "no strict inequality"),
        ("rivals.4.true", ["p", "x"], OPEN),  # It is impossible.
    ],
)
def test_forged_cases_are_rejected(yes, path, value, message):
    rejected(changed(yes, path, value), message)


def test_a_rival_inherits_only_what_its_pick_falsifies(yes):
    forgery = changed(yes, "rivals.4", rival(1, "p", start=1, false="bfwx", inherits="3"))
    rejected(forgery, OPEN)


def test_a_yes_past_the_limit_is_refused_and_not_offered(yes, monkeypatch):
    monkeypatch.setattr(limits, "CASE_TERMS", 10)
    rejected(yes, "exceed the limit")
    proof = amplia.parse(PENGUINS).ask(YES, "c").proof()
    assert not proof.certified and "Not certified" in proof.text()


@pytest.mark.parametrize("seed", range(6))
def test_damaged_evidence_never_confirms_a_wrong_verdict(seed):
    (base,) = consistent_cases([seed], atoms=4, premises=5)
    model, chance = Model(base.premises, base.size), random.Random(seed)
    representations = model.c_representations(most=7)
    truths = {text: model.accepts(representations, q).all() for text, q in base.queries(40)}
    honest = {text: base.kb.ask(text, "c").certificate() for text in truths}
    sources = [each for each in honest.values() if each["evidence"]["kind"].startswith("c-")]
    assert sources
    for _ in range(100):
        source = chance.choice(sources)
        verdict = source["verdict"]
        wrong = [text for text, truth in truths.items() if truth != (verdict == "entailed")]
        evidence = mutated({"evidence": source["evidence"]}, chance, []).get("evidence")
        with pytest.raises(amplia.CheckError):
            amplia.check(honest[chance.choice(wrong)] | {"verdict": verdict, "evidence": evidence})


@pytest.mark.parametrize("seed", range(10))
def test_substitution_agrees_with_the_truth_table(seed):
    chance = Case(seed, atoms=4, premises=0)
    table = TruthTable.of_atoms(names := [f"x{i}" for i in range(4)])
    for _ in range(20):
        formula = chance.kb.query(f"true => {chance.formula(3)[0]}").conditional.consequent
        values = {name: chance.random.choice([TRUE, FALSE, atom(name)]) for name in names}
        expected = TruthTable({name: table[value] for name, value in values.items()}, 16)
        assert table[Substitution(values.get)[formula]] == expected[formula]


def test_a_query_that_only_w_infers_is_rejected_by_penalties_that_lean_on_other_premises():
    found = []
    for base in consistent_cases(range(12), atoms=5, premises=8):
        for text, _ in base.queries(30):
            if base.kb.ask(text, "w") and not (answer := base.kb.ask(text, "c")):
                assert not amplia.check(answer.certificate(), base.kb).entailed
                found += (item["steps"] for item in answer.certificate()["evidence"]["premises"])
    assert any(found)


@pytest.mark.parametrize("extra", ["", "\nu => v\nu => !v", "\nnumber age\nage > 3 -> b"])
def test_both_verdicts_are_certified_beside_premises_of_infinite_rank(extra):
    kb = amplia.parse(PENGUINS + extra)
    for query, entailed in [(YES, True), (NO, False)]:
        assert amplia.check(kb.ask(query, "c").certificate(), kb).entailed == entailed


def test_the_proofs_show_the_penalties_and_the_inequalities():
    kb = amplia.parse(PENGUINS)
    no, yes = (" ".join(kb.ask(query, "c").proof().text().split()) for query in (NO, YES))
    assert "4 p => !f 2 1 2 or more" in no and "It gives up 1, and so costs 1." in no
    assert "p(2) > 0" in yes and "V(3) gives up 4" in yes
    for query in (NO, YES):
        proof = kb.ask(query, "c").proof()
        assert len(proof.text(expand=True)) > len(proof.text())
        assert all("penalt" in text for text in (proof.latex(), proof.html()))
