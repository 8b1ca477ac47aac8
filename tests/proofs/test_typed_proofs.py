"""Typed proofs as a whole: readings, attributes, short names, countermodels and marking."""

import json
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
from cases import EXAMPLES

import amplia

RELEASED = (Path(__file__).parent / "released-proofs.jsonl").read_text("utf-8").splitlines()
READINGS = "bird => fly >= 0.9\nflightless: penguin => fly [0, 0.1]\ncoin: toss => heads [0.5]"
ATTRIBUTES = """
colour in {red, green, blue}
number age
bird => colour = red >= 0.9
age >= 65 => retired >= 0.8
retired -> age > 1
legs in {2, 4}
dog => legs = 4
"""


@pytest.mark.parametrize("number", range(len(RELEASED)))
def test_what_the_last_release_printed_still_checks(number):
    stored = json.loads(RELEASED[number])
    claim = amplia.check(stored["text"], amplia.parse(stored["base"]))
    assert str(claim) == stored["claim"]
    if claim.entailed:
        assert str(amplia.check(stored["text"])) == stored["claim"]


@pytest.mark.parametrize(
    ("text", "has_base", "cause"),
    [
        ("1. penguin => fly PREMISE flightless", True, "is the default penguin => !fly"),
        ("1. penguin => fly PREMISE", True, "is the default penguin => !fly"),
        ("1. toss => heads PREMISE", True, "by its numbers, premise coin is no default"),
        ("1. toss => heads [0.5] PREMISE", False, "by its numbers, step 1 is no default"),
        ("1. p => f <= 0.1 PREMISE\n2. p => f | x RW 1", False, "is the default p => !f"),
        ("1. bird => fly [0.9, 0.95] PREMISE", True, "lowers the base's upper limit of 1"),
        ("1. penguin => fly <= 0.05 PREMISE", True, "license only 9/10"),
    ],
)
def test_a_premise_cannot_be_used_against_its_numbers(text, has_base, cause):
    with pytest.raises(amplia.CheckError, match=cause):
        amplia.check(text, amplia.parse(READINGS) if has_base else None)


@pytest.mark.parametrize("line", ["penguin => !fly >= 0.9", "penguin => fly <= 0.1"])
def test_a_premise_is_the_default_that_its_numbers_make_it(line):
    kb, text = amplia.parse(READINGS), f"1. {line} PREMISE\n2. penguin => !fly | bird RW 1"
    assert amplia.check(text).bound == amplia.check(text, kb).bound == Fraction(9, 10)
    assert "is the default penguin => !fly" in kb.ask("penguin => !fly").proof().text()


@pytest.mark.parametrize("system", ["o", "p"])
@pytest.mark.parametrize(
    ("query", "line"),
    [
        ("bird => colour != blue", "colour in {red, green, blue}"),
        ("bird => colour in {red, blue}", "bird => colour = red"),
        ("age >= 65 => retired & (age > 17)", "number age"),
        ("retired => (age != 0)", "retired -> (age > 1)"),
        ("dog => legs != 2", "legs in {2, 4}"),
    ],
)
def test_proofs_about_attributes_check_with_and_without_their_base(query, line, system):
    kb = amplia.parse(ATTRIBUTES)
    answer = kb.ask(query, system)
    assert f".  {line}  " in answer.proof().text()
    for text in (answer.proof().text(), answer.proof().text(expand=True)):
        assert amplia.check(text, kb).query == answer.query.conditional
        assert amplia.check(text).bound == answer.bound


def test_a_line_may_bring_a_threshold_of_its_own():
    text = (
        "1. number age PREMISE\n2. age > 70 => (age > 68) SUP 1\n3. age > 70 => (age > 9) RW 2, 1"
    )
    assert amplia.check(text, amplia.parse(ATTRIBUTES)).bound == 1
    with pytest.raises(amplia.CheckError, match="step 3"):
        amplia.check(text.replace("> 9", "> 90"), amplia.parse(ATTRIBUTES))
    with pytest.raises(amplia.CheckError, match="no such premise"):
        amplia.check("1. colour in {red, green} PREMISE", amplia.parse(ATTRIBUTES))


@pytest.mark.parametrize(
    ("query", "system"),
    [("age > 70 => retired", "p"), ("true => colour = red", "o"), ("x => a & b", "o")],
)
def test_countermodels_check(query, system):
    kb = amplia.parse(ATTRIBUTES + "x => a\nx => b")
    claim = amplia.check(kb.ask(query, system).proof().text(), kb)
    assert (claim.system, claim.entailed) == (system, False)


def test_a_distribution_refutes_o_alone_and_unknown_rules_are_errors():
    kb = amplia.parse("a => b\na => c")
    text = "not entailed: a => b & c\nprobability 0.5: a & b\nprobability 1/2: a & c"
    assert amplia.check(text, kb).system == "o"
    with pytest.raises(amplia.CheckError, match="cannot settle"):
        amplia.check(text, kb, system="p")
    with pytest.raises(amplia.InputError, match="no rule NONSENSE"):
        amplia.check(kb.ask("b => a").proof().text(), kb, rules="nonsense")


def test_short_names_and_lines_that_go_on():
    text = "D := a\n  | b\n1. D => c PREMISE\n2. D\n   => c\n   | d  RW 1"
    assert str(amplia.check(text).query) == "a | b => c | d"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("fly := true\n1. bird => fly SUP", "the name fly is in use"),
        ("1. x => x REF\nx := true", "the name x is in use"),
        ("D := a\nD := b\n1. D => D REF", "the name D is in use"),
        ("A0 := a & b\n" + "".join(f"A{i + 1} := A{i} & A{i}\n" for i in range(60)), "the limit"),
        ("1. a => a REF\n2. a => a <= 0.1 RW 1", "only a default that is a premise"),
        ("1. a => a AND 3-1", "expected the number of a step"),
    ],
)
def test_what_cannot_be_read(text, cause):
    with pytest.raises(amplia.InputError, match=cause):
        amplia.check(text, amplia.load(EXAMPLES / "birds.kb"))


def test_marking_goes_on_after_a_refused_line():
    lines = amplia.check_lines(
        "# Exercise\n"
        "1. bird => fly PREMISE\n2. bird => wings RW 1\n3. bird => fly & wings AND 1, 2\n"
        "4. bird => fly | red >= 0.95 RW 1\n5. true => bird -> fly S 1\n6. a => a AND 1-999999999",
        amplia.load(EXAMPLES / "birds.kb"),
    )
    assert [(line.number, line.place.line, line.accepted) for line in lines[:2]] == [
        (1, 2, True),
        (2, 3, False),
    ]
    assert [line.cause for line in lines[2:5]] == [
        "it rests on step 2, which is refused",
        "this step claims 19/20 (0.95), and its premises license only 9/10 (0.9)",
        None,
    ]
    assert lines[4].bound == Fraction(9, 10) and not lines[5].accepted


def test_checking_needs_no_solver():
    wide = " & ".join(f"x{i}" for i in range(30))
    text = f"1. {wide} => b & c PREMISE\n2. c -> d PREMISE\n3. {wide} & b => c VCM 1\n"
    text += "4. a => c PREMISE\n5. a => d RW 4, 2\n6. true => a -> d S 5"
    program = (
        "import sys; sys.modules.update(pysat=None, highspy=None, numpy=None); import amplia; "
        "print(amplia.check(sys.argv[1], system='p'))"
    )
    run = subprocess.run([sys.executable, "-c", program, text], capture_output=True, text=True)
    assert (run.stdout, run.stderr) == ("true => a -> d follows in system P\n", "")
