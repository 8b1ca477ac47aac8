"""The derived rules as students type them: what they accept, near misses, and limits."""

import random

import definitions
import pytest
from cases import Case
from typed_lines import cases, derivation

import amplia

O_RULES, P_RULES = "REF LLE RW VCM XOR WAND", "REF LLE RW AND CC CM OR"
# Cited lines, then the conclusion.
IN_BOTH = {
    "SUP": ["a & b => a", "a => true", "a -> b; b -> c; a => c", "!a; a => false"],
    "RW": ["a => b; a => a & b", "a => b; b -> c; a => c", "b -> c; a => b; a & c -> d; a => d"],
    "LLE": ["a => c; a -> b; a & b => c", "a => c; a <-> b; b => c", "a => c; !b; a | b => c"],
    "S": [
        "a & b => c; a => b -> c",
        "b => c; a | b => (b -> c)",
        "b => c; true => b -> c",
        "b => c; b -> a; a => b -> c",
    ],
}
IN_O = {
    "XOR": [
        "a & b => c; a & !b => c; !a => c; a & b | a & !b | !a => c",
        "a => c; b => c; a -> !b; a | b => c",
        "a => false; b => false; a -> !b; a | b => false",
    ]
}
IN_P = {
    "VCM": ["a => b & c; a & b => c", "a => b & c & d; d & a & b => c"],
    "AND": ["a => b; a => c; a => d; a => d & c & b"],
    "OR": ["a => d; b => d; c => d; c | a | b => d"],
}
NEAR_MISSES = [
    ("SUP", "a => b", "a does not imply b, as in the world a & !b"),
    ("SUP", "a -> b; b => a", "even given the strict premises cited"),
    ("SUP", "a => b; a => b | c", "apart from strict premises, this step cites"),
    ("RW", "a => b; c -> b; a => c", "b does not imply c, even given"),
    ("RW", "a => b; b => c; a => c", "apart from strict premises, this step cites"),
    ("RW", "a => b; a => c; a => b & c", "apart from strict premises, this step cites"),
    ("RW", "a => b; b -> c; a & d => c", "RW may change only the consequent"),
    ("LLE", "a => c; b -> a; b => c", "a is not equivalent to b"),
    ("LLE", "a => b; b -> c; a & c => b", "a is not equivalent to a & c"),
    ("LLE", "a => c; a <-> b; b => c | d", "LLE may change only the antecedent"),
    ("S", "b => c; a => b -> c", "b does not imply a"),
    ("S", "a => c; a & b => b -> c", "a is not equivalent to a & b"),
    ("S", "a => b -> c; a & b => c", "the steps do not fit"),
    ("S", "a & b => c; a => c -> b", "the steps do not fit"),
    ("S", "a & b & d => c; a => b -> c", "is not equivalent to a & b"),
    ("S", "a & b => c; a => c", "the steps do not fit"),
    ("VCM", "a => c; a & b => c", "the steps do not fit"),
    ("VCM", "a => b & c; a & b => c | d", "the steps do not fit"),
    ("AND", "a => b; a => c; d => e; a => b & c & e", "the same antecedent"),
    ("AND", "a => b; a => c; a => d; a => b & c & d & e", "rule gives a => b & c & d"),
    ("OR", "a => d; b => d; c => e; a | b | c => d", "the same consequent"),
    ("OR", "a => d; b => d; c => d; a | b | c | e => d", r"rule gives a \| b \| c => d"),
    ("XOR", "a => d; !a & b => d; c => d; a | !a & b | c => d", "two of them can both hold"),
    ("XOR", "a => c; b => c; a -> b; a | b => c", "a and b can both hold, even given"),
    ("CUT", "a => b; b => c; a => c", "the steps do not fit"),
]


@pytest.mark.parametrize(
    ("system", "rule", "case"),
    [(s, *each) for s, own in (("o", IN_O), ("p", IN_P)) for each in cases(IN_BOTH) + cases(own)],
)
def test_accepted_unless_the_papers_rules_are_demanded(system, rule, case):
    assert amplia.check(derivation(rule, case), system=system).system == system
    with pytest.raises(amplia.CheckError, match=rf"step 9 \({rule}\)"):
        amplia.check(derivation(rule, case), rules=O_RULES if system == "o" else P_RULES)


@pytest.mark.parametrize(("rule", "case", "cause"), NEAR_MISSES)
def test_near_misses(rule, case, cause):
    with pytest.raises(amplia.CheckError, match=rf"step 9 \({rule}\): .*{cause}"):
        amplia.check(derivation(rule, case))


@pytest.mark.parametrize(("rule", "case"), cases(IN_P)[2:])
def test_a_rule_of_p_cannot_be_smuggled_into_o(rule, case):
    with pytest.raises(amplia.CheckError, match="the rules allowed are"):
        amplia.check(derivation(rule, case), system="o")
    assert amplia.check(derivation(rule, case)).system == "p"


def test_a_plus_allows_the_wide_form_and_usual_names_are_known():
    wide = derivation("AND", IN_P["AND"][0])
    with pytest.raises(amplia.CheckError, match=r"needs the wide form AND\+"):
        amplia.check(wide, rules="AND")
    assert amplia.check(wide.replace("1, 2, 3", "1-3"), rules="and+").entailed
    assert amplia.check(derivation("Cut", "a => b; a & b => c; a => c"), rules="CUT").entailed


@pytest.mark.parametrize("seed", range(6))
def test_a_step_is_accepted_just_when_its_side_condition_holds(seed):
    case, chance, accepted = Case(seed, 3, 0), random.Random(seed), 0
    for _ in range(60):
        (a, A), (b, B), (c, C), (k, K) = (case.formula(1) for _ in range(4))
        rule, cited, new, sides, failing = chance.choice(
            [
                ("RW", f"{a} => {b}", f"{a} => {c}", (A, C), A & B & ~C),
                ("LLE", f"{a} => {b}", f"{c} => {b}", (C, B), A ^ C),
                ("S", f"{a} => {b}", f"{c} => {a} -> {b}", (C, ~A | B), A & ~C),
            ]
        )
        system = chance.choice("op")
        text = derivation(rule, f"{cited}; {k}; {new}")
        line = amplia.check_lines(text, system=system)[-1]
        assert line.accepted == (not failing & K), text
        if line.accepted:
            accepted += 1
            assert amplia.check(text, system=system).entailed
            model = definitions.Model([(A, B), (case.everywhere & ~K, 0)], case.size)
            assert model.entails("z", sides)
    assert 10 < accepted < 55


def test_a_step_that_needs_a_declaration_is_told_to_cite_it():
    kb = amplia.parse("number age")
    with pytest.raises(amplia.CheckError, match="only if it is cited as a premise"):
        amplia.check("1. age >= 65 => (age >= 18) SUP", kb)
    with pytest.raises(amplia.CheckError) as caught:
        amplia.check("1. age >= 18 => (age >= 65) SUP", kb)
    assert "declaration" not in caught.value.message


def test_ranges_cannot_multiply_a_step():
    with pytest.raises(amplia.CheckError, match="steps again and again"):
        amplia.check("1. a => b PREMISE\n2. a => c PREMISE\n3. a => b & c AND " + "1-2 " * 9)
