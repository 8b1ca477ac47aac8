"""What a student is told about a typed derivation, and the forms in which one may be typed."""

import pickle
from fractions import Fraction

import pytest
from cases import EXAMPLES

import amplia

BIRDS = amplia.load(EXAMPLES / "birds.kb")
TWO = "1. a => b PREMISE\n2. a => c PREMISE\n"
CASES = "1. a => c >= 0.8 PREMISE\n2. !a => c >= 0.8 PREMISE\n3. a | !a => c >= 0.8 XOR 1, 2\n"


def causes(text, **options):
    return {s.number: s.cause for s in amplia.check_lines(text, **options) if not s.accepted}


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ("a => b & c ADN 1, 2", "there is no rule ADN; the nearest name is AND"),
        ("a => b | c WR 1", "there is no rule WR; the nearest name is RW"),
        ("a => d PREMISES", "there is no rule PREMISES; the nearest name is PREMISE"),
        ("a => b | c RW", "RW needs one earlier step, and this step cites none"),
        ("a => b & c AND", "AND needs two earlier steps or more, and this step cites none"),
        ("a & b => c CM 1", "CM needs two earlier steps, and this step cites one"),
        ("a => a REF 1, 2", "REF needs no earlier step, and this step cites two"),
        ("a => b | c RW 7", "it cites step 7, and no such step is above it"),
        ("a => b & d AND 1, 2", "from the steps cited, the rule gives a => b & c"),
        ("a => b | c >= 0.5 RW 1", "this step claims 1/2 (0.5), and its premises license no bound"),
    ],
)
def test_the_cause_of_a_refusal(step, cause):
    assert causes(f"{TWO}3. {step}") == {3: cause}


@pytest.mark.parametrize("rules", [None, "XOR, LLE, CM, AND"])
def test_a_later_rule_of_p_does_not_spoil_a_bound_of_o(rules):
    wrong = CASES + "4. true => c CM 3"
    assert list(causes(wrong, rules=rules)) == [4]
    with pytest.raises(amplia.CheckError, match=r"step 4 \(CM\)") as caught:
        amplia.check(wrong, rules=rules)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
    claim = amplia.check(CASES + "4. a | !a => c & c AND 3, 3", rules=rules)
    assert (claim.system, claim.bound) == ("p", Fraction(3, 5))
    claim = amplia.check(CASES + "4. a => c AND 1, 1\n5. true => c >= 0.8 LLE 3", rules=rules)
    assert (claim.system, claim.bound) == ("o", Fraction(4, 5))


def test_a_mixture_of_rules_gets_no_bound_that_neither_system_licenses():
    greedy = CASES.replace("0.8 XOR", "0.81 XOR") + "4. a | !a => c AND 3, 3"
    assert "license only 4/5" in causes(greedy)[3] and "rests on step 3" in causes(greedy)[4]
    after = CASES + "4. a | !a => c >= 0.8 AND 3, 3"
    for text in (greedy, after):
        with pytest.raises(amplia.CheckError, match="license only"):
            amplia.check(text)


def test_the_query_is_compared_as_the_steps_are():
    text = TWO + "3. b & a => c CM 1, 2"
    assert amplia.check(text, query="a & b => c").entailed
    with pytest.raises(amplia.CheckError, match="the proof is about b & a => c, and not"):
        amplia.check(text, query="a & c => b")


@pytest.mark.parametrize("kb", [None, BIRDS])
@pytest.mark.parametrize(
    "text",
    [
        "Name: Zoë O'Neil (no. 7)\nExercise 3\nGoal: bird => fly & wings\n\n"
        "1. bird => fly >= 0.9 PREMISE\n2. bird => wings >= 0.95 PREMISE\n"
        "3. bird => fly & wings AND 1, 2",
        "(1) bird => fly >= 0.9 (given)\n(2) bird => wings >= 0.95 (Given)\n"
        "(3) bird => fly & wings AND (1), (2)",
        "[1] bird => fly >= 0.9 [hyp]\n[2] bird => wings >= 0.95 assumption\n"
        "[3] bird => fly & wings [AND [1], [2]]",
        "Step 1: P(fly | bird) >= 0.9 PREMISE\nStep 2: P(wings|bird) in [0.95, 1] PREMISE\n"
        "Step 3: P(fly & wings | bird) >= 0.85 (AND(1,2))",
    ],
)
def test_forms_that_students_type(text, kb):
    claim = amplia.check(text, kb)
    assert (str(claim.query), claim.bound) == ("bird => fly & wings", Fraction(17, 20))


def test_a_probability_is_a_premise_only_if_it_is_a_default():
    assert amplia.check("1. P(fly | bird) >= 0.4 PREMISE", BIRDS).bound == Fraction(9, 10)
    assert causes("1. P(fly | bird) >= 0.4 PREMISE") == {1: "by its numbers, step 1 is no default"}
    assert str(amplia.check("1. P(f | p) = 0.1 PREMISE").query) == "p => !f"
    assert (
        str(amplia.check("1. P => Q (premise)\n2. P (premise)\n3. P => Q RW 1").query) == "P => Q"
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sytem: O\n" + TWO, "write 'system:'"),
        (TWO + "three: a => b & c AND 1, 2", "3:1: a step reads like"),
        ("a => b PREMISE", "a step reads like"),
        ("Name: Ada", "expected numbered steps"),
    ],
)
def test_a_heading_hides_no_step_and_no_setting(text, cause):
    with pytest.raises(amplia.InputError, match=cause):
        amplia.check(text)


def test_a_step_is_never_called_a_line():
    text = (
        "# Exercise\n1. p => f <= 0.1 PREMISE\n2. p => f | x RW 1\n3. p => f RW 2\n3. p => p REF 1"
    )
    marks = amplia.check_lines(text)
    assert [mark.place.line for mark in marks] == [2, 3, 4, 5]
    assert all("step" in mark.cause and "line" not in mark.cause for mark in marks[1:])


@pytest.mark.parametrize("system", ["z", "qc", "w", "lex", "c"])
@pytest.mark.parametrize("query", ["penguin => wings", "bird & red => fly", "fly => bird"])
def test_a_proof_for_people_is_sent_to_json(system, query):
    with pytest.raises(amplia.InputError, match="prove --format json"):
        amplia.check(BIRDS.ask(query, system).proof().text(), BIRDS)
