"""Each rule on cases that it must accept, and on near misses."""

import pytest
from cases import EXAMPLES
from typed_lines import cases, derivation

import amplia

# Cited conditionals, then the conclusion.
ACCEPTED = {
    "REF": ["a => a", "a & b => b & a"],
    "LLE": ["a -> b => c; !a | b => c", "a & (a | b) => c; a => c"],
    "RW": ["a => b; a => b | c", "a => false; a => b", "a => b & (b -> c); a => c"],
    "VCM": ["a => b & c; a & b => c", "a => b & c & d; d & a & b => c", "true => b & c; b => c"],
    "XOR": ["a & b => c; !a => c; a & b | !a => c", "a => c; !a => c; !a | a => c"],
    "WAND": [
        "a => b; a & !c => false; a => b & c",
        "a & c => false; a => b; a => !c & b",
        "a => b; a & !(c & d) => false; a => b & c & d",
        "a => b; a & c & d => false; a => b & !(c & d)",
    ],
    "AND": ["a => b; a => c; a => b & c", "a & d => b; d & a => c | b; a & d => (b | c) & b"],
    "CC": ["a => b; a & b => c; a => c", "b => c; true => b; true => c"],
    "CM": ["a => b; a => c; a & b => c", "a => b; a => c; c & a => b"],
    "OR": ["a => c; b => c; a | b => c", "a | d => c; b => c; b | d | a => c"],
}
REJECTED = {
    "REF": ["a => b", "a & b => a", "a => a | b", "a => b; a => a"],
    "LLE": [
        "a => c; a & b => c",
        "a => c; a | b => c",
        "a => c; a => c | d",
        "a -> b => c; b -> a => c",
    ],
    "RW": [
        "a => b | c; a => b",
        "a => b; a & c => b",
        "a => b; a => c & b",
        "a => b; a => b; a => b",
    ],
    "VCM": [
        "a => c; a & b => c",
        "a => b | c; a & b => c",
        "a => b & c; b => c",
        "a => b & c; a & b => c & d",
        "a => b & c; a & b & d => c",
    ],
    "XOR": [
        "a => c; b => c; a | b => c",
        "a => c; !a => d; a | !a => c",
        "a => c; !a => c; a & !a => c",
    ],
    "WAND": [
        "a => b; a => c; a => b & c",
        "a => b; a & c => false; a => b & c",
        "a => b; d & !c => false; a => b & c",
        "a => b; a & d & !c => false; a => b & c",
        "a => b; a & !c => false; a => b & c & d",
        "a => b; a & !c => false; a & d => b & c",
    ],
    "AND": ["a => b; d => c; a => b & c", "a => b; a => c; a => b & c & d", "a => b; a => b & c"],
    "CC": ["a => b; b => c; a => c", "a => b; a & d => c; a => c", "a => b; a & b => c; b => c"],
    "CM": ["a => b; d => c; a & b => c", "a => b; a => c; a & d => c", "a => b; a => c; b => c"],
    "OR": [
        "a => c; b => c; a & b => c",
        "a => c; b => d; a | b => c",
        "a => c; b => c; a | b | d => c",
    ],
}


@pytest.mark.parametrize(("rule", "case"), cases(ACCEPTED))
def test_accepted(rule, case):
    assert str(amplia.check(derivation(rule, case)).query) == case.split("; ")[-1]


@pytest.mark.parametrize(("rule", "case"), cases(REJECTED))
def test_rejected_with_step_and_rule(rule, case):
    with pytest.raises(amplia.CheckError, match=rf"step 9 \({rule}\): \w"):
        amplia.check(derivation(rule, case))


@pytest.mark.parametrize("padding", ["", "".join(f" & x{i}" for i in range(30))])
def test_a_failed_side_condition_names_a_world(padding):
    with pytest.raises(amplia.CheckError, match=r"does not imply b, as in the world !b & c"):
        amplia.check(derivation("RW", f"a => (b | c){padding}; a => b"))
    assert amplia.check(derivation("RW", f"a => b{padding}; a => b | c")).entailed


@pytest.mark.parametrize(
    ("header", "options"),
    [
        ("system: O\n", {}),
        ("", {"system": "o"}),
        ("System: P\n", {"system": "o"}),
        ("rules: CM, RW\n", {}),
        ("", {"rules": ["vcm"]}),
    ],
)
def test_and_is_rejected_where_it_is_not_allowed(header, options):
    with pytest.raises(
        amplia.CheckError, match=r"\(AND\): AND is not allowed here; the rules allowed are"
    ):
        amplia.check(header + derivation("AND", "a => b; a => c; a => b & c"), **options)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1. a => b RW 2\n2. a => b RW 1", "cites step 2, and no such step is above"),
        ("1. a => b RW 1", "cannot cite itself"),
        ("1. a => a REF\n1. b => b REF", "has the same number"),
        ("1. a => a MAGIC", "there is no rule MAGIC; the rules are REF"),
        ("1. bird => wings PREMISE flight", "premise is bird => fly"),
        ("1. bird => fly PREMISE absent", "no premise 'absent'"),
        ("1. fly => bird PREMISE", "no such premise"),
        ("1. bird => fly >= 0.91 PREMISE", r"only 9/10 \(0.9\)"),
        ("1. bird -> fly PREMISE flight", "premise is"),
        (
            "1. bird => fly PREMISE\n2. bird => wings PREMISE\n"
            "3. bird => fly & wings >= 0.9 AND 1 2",
            "only 17/20",
        ),
        ("not entailed: bird => fly\nrank 0: bird & wings", "rejects premise flight"),
        (
            "not entailed: bird => fly\nrank 0: bird & wings & fly\nrank 1: bird",
            "accepts the query",
        ),
    ],
)
def test_other_mistakes(text, cause):
    with pytest.raises(amplia.CheckError, match=cause):
        amplia.check(text, amplia.load(EXAMPLES / "birds.kb"))


def test_a_derivation_as_people_type_it():
    kb = amplia.parse("r1.2: bird => fly >= 0.9\npenguin -> bird\nbird => wings >= 0.95")
    text = (
        "\ufeff# Exercise 3\r\n\r\n1) bird ⇒ fly ≥ 90 % (premise r1.2)\r\n"
        "2: bird => wings [Premise 3]\r\n"
        "3\tbird => wings and fly >= 0,8 and 2,1\r\n4. !(penguin -> bird) => false PREMISE 2\r\n"
        "5. penguin -> bird PREMISE\r\n6. bird => fly & wings & fly  AND 3, 1\r\n"
    )
    assert str(amplia.check(text, kb).bound) == "17/20"


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("derivations/*")), ids=lambda path: path.stem)
def test_the_example_derivations_need_their_rules(path):
    assert amplia.check(path.read_text()).entailed
    with pytest.raises(amplia.CheckError):
        amplia.check(path.read_text(), rules="REF,LLE,RW")
