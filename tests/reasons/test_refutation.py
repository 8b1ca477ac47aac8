"""No conclusion or bound stands that the base's own numbers refute."""

import csv
import io
import json
import random
from fractions import Fraction

import pytest
from cases import ROOT, Case
from commands import run

import amplia
from amplia.probability.refutation import check_numbers

TEST = "P(disease) = 0.001\nP(positive | disease) = 0.99\nP(positive | !disease) = 0.05"
PUMP = "corroded -> pump\nP(fails | pump) <= 0.05\nP(fails | corroded) in [0.4, 0.7]"
COIN = "coin => heads >= 0.4\ncoin => !heads >= 0.4"
TRIAGE = ROOT.parent / "shared" / "data" / "triage.kb"


def upper_end(kb, query):
    try:
        return kb.bounds(query).upper
    except amplia.Unsatisfiable:
        return None


@pytest.mark.parametrize("seed", range(16))
def test_what_stands_is_allowed_and_what_is_withheld_is_refuted(seed):
    case = Case(seed, premises=0)
    limits = [">= 0.9", ">= 0.7", "<= 0.2", "[0.6]", "[0.3, 0.7]", "[0.1]"][: 6 if seed % 4 else 3]
    rules = (f"{case.formula(1)[0]} => {case.formula(0)[0]}" for _ in range(4))
    kb = amplia.parse("\n".join(f"{rule} {case.random.choice(limits)}" for rule in rules))
    for given, _ in (case.formula(1) for _ in range(3)):
        found = kb.conclude(given)
        for each in found:
            upper = upper_end(kb, each.query)
            assert upper is None or (upper > Fraction(1, 2) and (each.bound or 0) <= upper)
        for each in found.refuted:
            assert each.numbers.upper <= Fraction(1, 2) and kb.ask(each.query, "w").refuted
            others = set(kb.base.by_label).difference(each.numbers.premises)
            assert kb.without(others).bounds(each.query).upper <= Fraction(1, 2)


def test_a_rare_disease_is_withheld_in_every_format():
    kb = amplia.parse(TEST)
    found = kb.conclude("positive")
    assert not found and [each.conclusion for each in found.refuted] == ["disease"]
    for text in repr(found), found._repr_html_(), found.csv(), json.dumps(found.json()):
        assert "11/566" in text and "refute" in text
    assert [(r["verdict"], r["bound"], r["premises"]) for r in found.records()] == [
        ("refuted", None, "1, 2, 3")
    ]
    predictions = kb.classify({"positive": [1, 0]}, "disease")
    assert predictions == [None, "no"] and list(predictions.refuted) == [0]
    assert "refute" in predictions.notes[0]


@pytest.mark.parametrize("system", ["z", "qc", "w", "lex"])
def test_a_refuted_yes_keeps_its_verdict_and_says_so(system):
    kb = amplia.parse(TEST)
    answers = kb.ask_all("positive => disease", system)
    (answer,) = answers
    assert answer.entailed and answer.refuted and not answer.guaranteed
    texts = repr(answer), repr(answers), answers.csv(), answer.why(), answer.proof().text()
    for text in (*texts, json.dumps(answers.json()), kb.report(["positive => disease"], system)):
        assert "refute" in text and "11/566" in text


def test_a_refuted_bound_is_withheld_and_its_conclusion_stays():
    found = amplia.parse(PUMP).conclude("corroded", about="fails")
    assert [(each.conclusion, each.bound) for each in found] == [("!fails", None)]
    assert "3/10 (0.3) to 3/5 (0.6), and by rule 3 no higher" in repr(found)


def test_the_command_withholds_a_rows_value(tmp_path):
    (base := tmp_path / "test.kb").write_text(TEST)
    options = "--cases", "-", "--about", "disease", "--csv", "-"
    done = run("conclude", base, *options, stdin="positive\nyes\n")
    (row,) = csv.DictReader(io.StringIO(done.stdout))
    assert (row["value"], row["verdict"], row["upper"]) == ("", "refuted", "11/566")


def test_an_ordinary_base_needs_no_linear_program():
    kb = amplia.parse("a => b >= 0.9\na & c => b <= 0.1\nc -> d\nP(x) = 0.3")
    assert check_numbers(kb.reasoner, kb.query("a & c => !b").conditional) is None
    assert check_numbers(kb.reasoner, kb.query("a & x => b").conditional) is not None


def test_arrows_that_clash_are_told_from_numbers_that_do():
    kb = amplia.parse(COIN)
    found = kb.conclude("coin")
    assert not found and not found.impossible and "impossible" not in repr(found)
    for text in repr(found), repr(kb.lint()), repr(kb.ask("coin => heads")):
        assert "2/5 (0.4) to 3/5 (0.6)" in text and "write P(heads | coin) >= 0.4" in text
    assert "clash" in kb.classify({"coin": [1]}, "heads").notes[0]
    assert amplia.parse(COIN.replace("0.4", "0.6")).conclude("coin").impossible


def test_a_yes_of_o_from_numbers_that_clash_is_vacuous():
    kb = amplia.parse("one: bird => fly >= 0.9\ntwo: bird => !fly >= 0.9")
    queries = ["bird => fly", "bird => !fly"]
    assert [(a.vacuous, a.worth) for a in kb.ask_all(queries, "o")] == [(True, "vacuous")] * 2
    top = kb.report(queries, "o").partition("<h2>")[0]
    assert "These rules clash, and so rule out bird" in top and top.count("<dd>") == 2


def test_an_estimate_says_which_antecedent_has_probability_0():
    kb = amplia.parse("P(b | a) = 0.9\nP(b | a) = 0.2\nP(c | a) = 0.1")
    (note,) = kb.bounds("true => c").notes
    for found in kb.ask_all("true => c", "z", maxent=True), kb.conclude("c", maxent=True):
        assert note[1:] in repr(found) and note[1:] in found.csv()


@pytest.mark.skipif(not TRIAGE.exists(), reason="the triage base is absent")
def test_the_triage_base():
    kb = amplia.load(TRIAGE)
    assert not next(a for a in kb.conclude("chest_pain") if a.conclusion == "conscious").indirect
    kb = kb.add("chest_pain & elderly => aspirin [0.6]")
    (aspirin,) = kb.conclude("chest_pain & elderly", about="aspirin")
    assert aspirin.bound in (None, Fraction(3, 5)) and aspirin.numbers.upper == Fraction(3, 5)


def test_what_the_numbers_make_certain_assumes_no_fact():
    text = "usual: a => b >= {}\nodd: a & c => !b >= 0.7"
    for lower, assumed in ("0.9", ["!c"]), ("1", []):
        (found,) = amplia.parse(text.format(lower)).conclude("a", about="b")
        assert found.assumed_facts == assumed


@pytest.mark.parametrize("seed", range(12))
def test_defaults_that_clash_say_nothing_against_a_possible_case(seed):
    lot = random.Random(seed)
    literals = ["a", "!a", "b", "!b", "c", "!c", "d", "!d"]
    rules = [
        (" & ".join(lot.sample(literals, lot.randint(1, 2))), lot.choice("abcd")) for _ in "abcd"
    ]
    lines = [f"{a} => {b} >= {lot.choice([0.3, 0.9])}" for a, b in rules]
    kb = amplia.parse("\n".join([*lines, "{} => !{} >= 0.4".format(*rules[0])]))
    for case in (" & ".join(lot.sample(literals, 2)) for _ in range(6)):
        found = kb.conclude(case, inherited=False)
        assert all(each.numbers is None and kb.bounds(each.query).upper == 1 for each in found)
        if check := found.arrow_clash and found.arrow_clash.check:
            tight = kb.bounds(str(check.query))
            assert (check.lower, check.upper) == (tight.lower, tight.upper)
        elif found.impossible and found.ruled_out_by:
            assert kb.bounds(f"{case} => a").upper is None
