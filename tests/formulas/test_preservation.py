"""Strict preservation, against linear programs and between O and P."""

import json
import random
from collections import Counter
from fractions import Fraction

import pytest
from cases import EXAMPLES, Case, CellCase
from commands import run
from tight.plain_program import plain_range

import amplia
from amplia.api.proofs.conjecture import Conjecture
from amplia.logic import limits

GRID = [Fraction(1, 50), Fraction(1, 3), Fraction(3, 5), Fraction(49, 50)]


def test_incomplete_kb_preserves_what_o_does_not_derive():
    kb = amplia.load(EXAMPLES / "incomplete.kb")
    (query,) = amplia.load_queries(EXAMPLES / "incomplete.queries")
    found = kb.preserves(query)
    assert found.holds and not kb.ask(query, "o") and not kb.ask(query, "o").proof().certified
    assert found.certificate()["claim"] == "preserves"
    assert "for every t from 0 to 1" in str(amplia.check(found.certificate(), kb))


def likely_query(case):
    """Random queries seldom follow, so this one is the quasi-conjunction of some premises."""
    chosen = case.random.sample(case.kb.statements, case.random.choice([1, 2, 2, 3]))
    some, falsified = 0, 0
    for statement in chosen:
        a, b = case.premises[int(statement.label) - 1]
        some, falsified = some | a, falsified | a & ~b
    antecedent = " | ".join(f"({s.conditional.antecedent})" for s in chosen)
    consequent = " & ".join(f"({s.conditional.material})" for s in chosen)
    text, worlds = case.formula()
    if case.random.random() < 0.5:
        return f"{antecedent} => {consequent}", (some, case.everywhere ^ falsified)
    return f"{antecedent} => {consequent} | {text}", (some, case.everywhere ^ falsified | worlds)


def check_case(case, text, query, seen):
    found, in_o, in_p = case.kb.preserves(text), case.kb.ask(text, "o"), case.kb.ask(text, "p")
    assert in_o.entailed <= found.holds <= in_p.entailed
    claim = amplia.check(found.certificate(), case.kb)
    assert claim.holds == found.holds

    def holds_at(t):
        pairs = zip(case.premises, case.kb.statements, strict=True)
        floors = [(a, b, 1 if statement.strict else t, 1) for (a, b), statement in pairs]
        lower, _ = plain_range(floors, query, case.size)
        return lower is None or lower >= t

    assert all(map(holds_at, GRID)) if found else not holds_at(claim.threshold)
    if in_p and not found:
        assert in_o.certificate()["evidence"]["kind"] == "distribution"
    seen[in_o.entailed, found.holds, in_p.entailed] += 1


def test_preservation_lies_between_o_and_p_and_agrees_with_linear_programs():
    seen = Counter()
    for seed in range(50):
        case = Case(seed, 3, 3) if seed % 2 else CellCase(seed, 5, 3)
        check_case(case, *(likely_query(case) if seed % 5 else case.conditional()), seen)
    assert min(seen[True, True, True], seen[False, False, True], seen[False, False, False]) >= 4


def test_a_rule_that_holds_only_at_high_thresholds_is_broken():
    # From t = 1/2 up the premises rule out a; below that they allow anything about c.
    found = amplia.parse("a => b\na => !b").preserves("a => c")
    assert not found.holds and amplia.check(found.certificate()).threshold <= Fraction(1, 2)


def test_the_numbers_decide_only_what_is_a_default():
    kb = amplia.parse("a => b [0.1]\nhalf: a => c [0.5]")
    assert kb.preserves("a => !b").holds and not kb.preserves("a => c").holds
    assert "half" in kb.preserves("a => c").notes[0]


def test_a_distribution_that_breaks_a_rule_meets_the_statements_that_are_no_defaults():
    rule = Conjecture(amplia.parse("a => b\na => c [0.5]"), "a & c => b")
    assert "at least 9/10 (0.9) and the other premises can give it 4/5 (0.8)" in repr(rule)
    seen = Counter()
    for seed in range(40):
        case = Case(seed, 3, 2)
        (fixed, (a, b)), (query, _) = case.conditional(), case.conditional()
        kb = case.kb.add(f"{fixed} [0.4, 0.6]")
        try:
            found = kb.preserves(query)
        except amplia.InputError as refusal:
            assert "held at each threshold" in refusal.message
            continue
        if not found:
            masses = [(1 << case.world_number(world), p) for world, p in found.distribution]
            given, both = (sum(p for bit, p in masses if bit & side) for side in (a, a & b))
            assert given * Fraction(2, 5) <= both <= given * Fraction(3, 5)
            assert not amplia.check(found.certificate(), kb).holds
        seen[found.holds] += 1
    assert seen[False] > 10 and seen[True] > 3


def wide(count):
    return amplia.parse("\n".join(f"a => b{n}" for n in range(count)))


@pytest.mark.parametrize("count", [limits.PRESERVATION_PREMISES, 40])
def test_a_long_conjunction_is_broken_at_any_size(count):
    kb, query = wide(count), "a => " + " & ".join(f"b{n}" for n in range(count))
    assert not amplia.check(kb.preserves(query).certificate(), kb).holds
    assert "does not follow in system O" in str(amplia.check(kb.ask(query, "o").certificate(), kb))


def test_or_over_many_overlapping_cases_is_broken():
    kb = amplia.parse("\n".join(f"a{n} => b" for n in range(30)))
    answer = kb.ask(" | ".join(f"a{n}" for n in range(30)) + " => b", "o")
    assert not amplia.check(answer.certificate(), kb).entailed


@pytest.mark.parametrize(("count", "field"), [(8, "pieces"), (20, "evidence")])
def test_many_exclusive_cases_preserve(count, field):
    cases = [" & ".join([*(f"!x{k}" for k in range(n)), f"x{n}"]) for n in range(count)]
    kb = amplia.parse("\n".join(f"{case} => y" for case in cases))
    found = kb.preserves(" | ".join(cases) + " => y")
    assert found.holds and field in found.certificate() and amplia.check(found.certificate(), kb)


def test_past_the_limit_exceptions_that_one_world_makes_up_for_are_found():
    # Each exception breaks a premise that fits the query, so no single world starts the search.
    unfit = [f"a => c{n}" for n in range(limits.PRESERVATION_PREMISES)]
    kb = amplia.parse(
        "\n".join(["a & p => b", "a & q => b", "a & !b -> p | q", "a => p | q", *unfit])
    )
    query = "a => b"
    assert kb.ask(query, "p") and not amplia.check(kb.preserves(query).certificate(), kb).holds


def test_past_the_limit_an_open_question_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "PRESERVATION_PREMISES", 2)
    kb = amplia.load(EXAMPLES / "incomplete.kb")
    with pytest.raises(
        amplia.InputError, match="up to 2 defaults that bear on the query, and 3 do"
    ):
        kb.preserves("a | b | c | d | e | f => a | b | c")


def test_a_rule_on_the_command_line(tmp_path):
    path = tmp_path / "rule.json"
    done = run("rule", "a => b", "a => c", "--gives", "a & b => c", "--json", "--certificate", path)
    found = json.loads(done.stdout)
    assert (found["o"]["derives"], found["p"]["derives"]) == (False, True)
    assert (found["preserves"]["threshold"], found["preserves"]["probability"]) == ("9/10", "8/9")
    assert found["lower"] == [
        {"formula": "(x + y - 1)/x", "conditions": ["x + y >= 1"]},
        {"formula": "0", "conditions": ["x + y <= 1"]},
    ]
    assert amplia.check(found["p"]["proof"]) and not amplia.check(path.read_text()).holds


@pytest.mark.parametrize(
    ("premises", "conclusion", "shown"),
    [
        ("a => b", "a & c => b", ["not entailed", "no premise mentions c", "breaks the rule"]),
        ("a => c\n!a => c", "true => c", ["system: O", "yes: for every t", "if y >= x"]),
        ("a => b [0.9]\na & b => c [0.8]", "a => c", ["x*y", "probability of 2"]),
        ("a -> false", "a => b", ["vacuous", "there is no formula"]),
        ("a => b\na => !b", "a => c", ["derivable, but vacuously", "may leave numbers out"]),
        ("a => b\nP(a) >= 0.9", "true => b", ["x*y", "so O and P ignore them: 2"]),
        (
            "number n\nn in {2, 4} => car >= 0.9",
            "n = 2 | n = 4 => car",
            ["O  ", "yes: for every t"],
        ),
        (
            "number n\nn in {2, 4} => car >= 0.9",
            "n = 2 => car",
            ["breaks the rule", "n = 2 & !car"],
        ),
        ("a => b\nP(a) = 1", "true => b", ["not decided", "held at each threshold"]),
        ("", "a => a", ["yes: for every t", "REF"]),
    ],
)
def test_what_a_reader_of_a_rule_sees(premises, conclusion, shown):
    text = repr(Conjecture(amplia.parse(premises), conclusion))
    assert [part for part in shown if part not in text] == []


@pytest.mark.parametrize(
    ("premises", "conclusion", "count"),
    [
        ("\n".join(f"a => b{n}" for n in range(6)), "a => b0 & b1 & b2 & b3 & b4 & b5", 2),
        ("a => b\nb => a\na => c", "b => c", 2),
        ("a & b => c\na & !b => c\n!a => c", "true => c", 3),
        ("a => b [0.9]\na => c [0.8]", "a & b => c", None),
    ],
)
def test_complete_branches_give_the_lower_end_everywhere(premises, conclusion, count):
    rule, chance = Conjecture(amplia.parse(premises), conclusion), random.Random(0)
    assert rule.json()["lower_is_complete"] and count in (None, len(rule.branches.ends))
    for _ in range(12):
        point = {p.symbol: Fraction(chance.randrange(1, 10), 10) for p in rule.parameters}
        lines = (
            f"{line.split(' [')[0]} {f'[{x}]' if '[' in line else f'>= {x}'}"
            for line, x in zip(premises.split("\n"), point.values(), strict=True)
        )
        lower = amplia.parse("\n".join(lines)).bounds(conclusion).lower
        applying = [e for e in rule.branches.ends if all(c.subs(point) for c in e.conditions)]
        assert {end.formula.subs(point) == lower for end in applying} == {True}


@pytest.mark.parametrize("query", ["a => !b", "true => a"])
def test_a_claim_names_the_premises_that_it_reads_otherwise(query):
    kb = amplia.parse("rare: a => b <= 0.1\nrate: P(a) >= 0.9")
    claim = str(amplia.check(kb.preserves(query).certificate(), kb))
    assert "rare is the default a => !b" in claim and "rate is no default" in claim
