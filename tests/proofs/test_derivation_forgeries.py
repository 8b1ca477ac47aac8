"""For each guard of the derivation kernel, a certificate that only it rejects."""

import pytest

import amplia
from amplia.logic.checker.verdicts import VERDICT_FORMAT
from amplia.logic.proofs.record import Record


def certificate(premises, *steps, system="p", query=None, **evidence):
    """Steps are `conditional: RULE cited`. Bounds are null, unless a step has other fields."""
    base = amplia.parse(premises.replace("; ", "\n")).base
    steps = [(step, {}) if isinstance(step, str) else step for step in steps]
    said = [amplia.parse_queries(text.split(":")[0])[0].conditional for text, _ in steps]
    asked = amplia.parse_queries(query)[0].conditional if query else said[-1]
    record, entries = Record(VERDICT_FORMAT, base, asked), []
    for (text, fields), conclusion in zip(steps, said, strict=True):
        rule, *cited = text.split(":")[1].split()
        source = {"label": cited[0]} if rule == "PREMISE" else {"inputs": list(map(int, cited))}
        entry = {"rule": rule, **source, "conclusion": record.conditional(conclusion)}
        entries.append({**entry, "bound": None, **fields})
    evidence = {"kind": "derivation", "steps": entries, **evidence}
    claim = {"system": system, "verdict": "entailed", "bound": entries[-1]["bound"]}
    return record.unchecked({**claim, "evidence": evidence})


def one_step(rule, case):
    *cited, conclusion = case.split("; ")
    premises = [f"{text}: PREMISE {number}" for number, text in enumerate(cited, 1)]
    last = f"{conclusion}: {rule} {' '.join(str(n + 1) for n in range(len(cited)))}"
    system = "o" if rule in ("VCM", "XOR", "WAND") else "p"
    last = last if cited else (last, {"bound": "1"})
    return certificate("; ".join(cited), *premises, last, system=system)


@pytest.mark.parametrize(
    ("rule", "case", "cause"),
    [
        ("REF", "a => b", "the two sides differ"),
        ("LLE", "a => b; a => c", "LLE may change only the antecedent"),
        ("LLE", "a => b; c => b", "a is not equivalent to c"),
        ("RW", "a => b; c => b", "RW may change only the consequent"),
        ("RW", "a => b; a => c", "b does not imply c"),
        ("RW", "a => b; a => a & b", "b does not imply a & b"),
        ("VCM", "a => c; a & b => c", "the steps do not fit"),
        ("OR", "a => c; b => d; a | b => c", "must have the same consequent"),
        ("OR", "a => c; b => c; a & b => c", r"the rule gives a \| b => c"),
        ("XOR", "a => c; !a => c; b => c", "the rule gives"),
        ("XOR", "a => c; b => c; a | b => c", "a and b can both hold"),
        ("AND", "a => b; d => c; a => b & c", "must have the same antecedent"),
        ("AND", "a => b; a => c; a => b & d", "the rule gives a => b & c"),
        ("AND", "a => b; a => c; a => d; a => b & c & d", r"AND needs 2 .* has 3"),
        ("WAND", "a => b; a => c; a => b & c", "the steps do not fit"),
        ("CC", "a => b; b => c; a => c", "the steps do not fit"),
        ("CM", "a => b; d => c; a & b => c", "the steps do not fit"),
        ("S", "a & b => c; a => b -> c", "the rules allowed are REF, LLE, RW, AND"),
    ],
)
def test_a_wrong_use_of_a_rule(rule, case, cause):
    with pytest.raises(amplia.CheckError, match=rf"step \d \({rule}\): .*{cause}"):
        amplia.check(one_step(rule, case))


STATED = "a => b: PREMISE 1"
JOINED = ("a => b; a => c", STATED, "a => c: PREMISE 2", "a => b & c: AND 1 2")
CERTAIN = {"bound": "1"}
FORGERIES = {
    "the last step is not the query": lambda: certificate("a => b", STATED, query="b => a"),
    "premise is a => b$": lambda: certificate("a => b", "b => a: PREMISE 1"),
    "premise is a => c$": lambda: certificate("a => c", "a => b: PREMISE 1"),
    "rules out something else": lambda: certificate("!a", ("b => false: PREMISE 1", CERTAIN)),
    "the base has no premise '2'": lambda: certificate("a => b", "a => b: PREMISE 2"),
    "premise 1 is no default": lambda: certificate("a => b [0.5]", STATED),
    "premise 1 is the default a => !b": lambda: certificate("a => b [0.1]", STATED),
    "only earlier steps": lambda: certificate("a => b", "b => a: RW 1"),
    "license another bound": lambda: certificate(
        "a => b >= 0.9", (STATED, CERTAIN), ("a => b | c: RW 1", {"bound": "9/10"})
    ),
    "license only 9/10": lambda: certificate(
        "a => b >= 0.9", (STATED, {"bound": "9/10", "at_least": "19/20"})
    ),
    "license no bound": lambda: certificate("a => b", (STATED, {"at_least": "1/2"})),
    "the rules allowed are REF, LLE, RW, VCM": lambda: certificate(*JOINED, system="o"),
    "the rules allowed are CM$": lambda: certificate(*JOINED, rules=["CM"]),
    "a rule is allowed that O lacks": lambda: certificate(*JOINED, system="o", rules=["AND"]),
    "neither O nor P has": lambda: certificate(*JOINED, rules=["AND", "premise"]),
    "a derivation must have exactly": lambda: certificate(*JOINED, remark="unchecked"),
    "a premise's step must have exactly": lambda: certificate("a => b", (STATED, {"inputs": []})),
    "a step must have exactly": lambda: certificate(
        "a => b", STATED, ("a => b | c: RW 1", {"label": "1"})
    ),
}


@pytest.mark.parametrize("cause", FORGERIES)
def test_other_forgeries(cause):
    with pytest.raises(amplia.CheckError, match=cause):
        amplia.check(FORGERIES[cause]())


def test_the_same_means_make_a_true_certificate():
    assert amplia.check(certificate(*JOINED)).entailed
    assert amplia.check(certificate(*JOINED, rules=["AND", "VCM"])).system == "p"
