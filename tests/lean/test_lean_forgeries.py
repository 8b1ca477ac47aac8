"""Lean rejects a file whose claim has been changed, and its definitions say what amplia's do."""

import random
import re
from datetime import date, timedelta
from fractions import Fraction
from itertools import combinations_with_replacement

import pytest
from cases import EXAMPLES
from lean_runs import PRELUDE, complaints, needs_lean, run_lean
from lean_samples import SEARCHES, settings

import amplia
from amplia.logic.language.comparisons import Day
from amplia.render.lean.terms import rational

pytestmark = [needs_lean, pytest.mark.slow]

BIRDS = amplia.load(EXAMPLES / "birds.kb")
NIXON = "dove: quaker => pacifist{}\nhawk: republican => !pacifist\n{}"
AGES = amplia.parse(
    "number age\ndate sold\nage >= 65 => retired >= 0.8\nsold >= 2021-01-01 -> taxed"
)
HUES = amplia.parse("hue in {red, green}\nhue = red => x >= 0.9\nhue = green => x >= 0.8")
WEAKER = ("«fly») (9/10) 1", "«fly») (89/100) 1")


def proof(kb, query, system):
    return kb.ask(query, system).proof().lean()


def forgeries():
    """Each file, with changes to its claim. Every one of them makes the claim false."""
    yield (
        proof(BIRDS, "bird => fly & wings", "p"),
        ("(17/20)", "(851/1000)"),
        WEAKER,
        ("«bird» ⇒ «wings»", "«bird» ⇒ ~«wings»"),
        (".arrow («bird» ⇒ «fly») (9/10) 1", ".plain («bird» ⇒ «fly»)"),
        ("SystemP base", "SystemO base"),
    )
    yield proof(BIRDS, "bird => fly | red", "o"), (") (9/10)\n", ") (91/100)\n"), WEAKER
    yield proof(BIRDS, "bird => fly & wings", "o"), ("«bird» ⇒ «wings»", "«bird» ⇒ «fly» ⋀ «wings»")
    yield proof(BIRDS, "penguin => wings", "p"), ("«bird» ⇒ «wings»", "«penguin» ⇒ «wings»")
    yield (
        proof(BIRDS, "bird & red => fly", "z"),
        (") (9/10)\n", ") (91/100)\n"),
        ("[(«bird» ⇒ «fly»)]", "[]"),
        (".arrow («bird» ⇒ «fly»)", ".arrow («bird» ⇒ ~«fly»)"),
    )
    yield proof(BIRDS, "penguin => wings", "z"), ("«penguin» ⇒ ~«fly»", "«penguin» ⇒ «fly»")
    yield proof(BIRDS, "penguin => wings", "qc"), ("«penguin» ⇒ «bird»", "«bird» ⇒ «bird»")
    yield proof(BIRDS, "fly => bird", "qc"), ("«penguin» ⇒ «bird»", "«fly» ⇒ «bird»")
    both = "quaker & republican => pacifist"
    yield proof(amplia.parse(NIXON.format(" strength 1", "")), both, "z"), ("(0, 1)", "(0, 0)")
    yield (
        proof(amplia.parse(NIXON.format("", "prefer dove > hawk")), both, "z"),
        ("([0], [1])", "([1], [0])"),
        ("{preferences := [([0], [1])]}", "{}"),
    )
    yield proof(amplia.parse(NIXON.format("", "")), both, "z"), ("{}", "{strengths := [(0, 1)]}")
    yield proof(AGES, "age = 70 => retired", "z"), ("«age» 70", "«age» 64")
    yield (
        proof(AGES, "sold > 2020-12-31 => taxed", "o"),
        (".whole 0", ".rational 1"),
        ("2020 12 31", "2020 12 30"),
    )
    yield HUES.bounds("true => x").lean(), (".strict («hue = red» ⋁ «hue = green»)", ".strict ⊤")
    yield amplia.parse("a => b [1]\na => b [0]").bounds("a => c").lean(), (" 0 0,", " 0 1,")
    for changes in SEARCHES.values():
        with settings(changes):
            text = BIRDS.bounds("bird => !penguin").lean()
        # Without penguins that are birds, the distributions still fit, and only the ceiling fails.
        unkind = ("«bird») (99/100) 1", "«bird») 0 1")
        yield text, ("(881/980)", "(882/980)"), ("(881/980)", "(880/980)"), WEAKER, unkind
    text = BIRDS.bounds("penguin => wings", inherited=True).lean()
    yield text, ("(1881/2000)", "(19/20)"), ("[choice1]", "[[]]")


def test_a_changed_claim_is_rejected():
    texts, changes = [], []
    for text, *own in forgeries():
        start, end = text.index("namespace Amplia"), text.index("end Amplia")
        for old, new in [("", ""), *own]:
            assert old in text[start:end], (old, text[start:end])
            texts.append(text[:start] + text[start:end].replace(old, new) + text[end:])
            changes.append((old, new))
    for (old, new), objections in zip(changes, complaints(texts), strict=True):
        assert bool(objections) == bool(old), (old, new, objections)
        # A forgery that Lean could not even read would show nothing.
        assert all(re.search("`decide`|mismatch", each) for each in objections[:1]), objections


def test_the_definitions_read_numbers_and_dates_as_the_language_does():
    checks = []
    numbers = map(Fraction, ["0", "0.3", "0.5", "0.7", "1"])
    for lower, upper in combinations_with_replacement(numbers, 2):
        limits = f"{rational(lower)} {rational(upper)}"
        forms = {
            f"arrow (A ⇒ B) {limits}": f"a => b [{lower}, {upper}]",
            f"probability (A ⇒ B) {limits}": f"P(b | a) in [{lower}, {upper}]",
            f"rate B {limits}": f"P(b) in [{lower}, {upper}]",
        }
        for term, text in forms.items():
            [statement] = amplia.parse(text).statements
            read = {"default": "some (A ⇒ B)", "contrary": "some (A ⇒ ~B)", "no default": "none"}
            checks.append(f"(Statement.{term}).default = {read[statement.reading]}")
    chance = random.Random(0)
    days = [date.min + timedelta(chance.randrange(3_652_058)) for _ in range(40)]
    days += [date(year, 3, 1) - timedelta(n) for year in (1, 1900, 2000, 2024) for n in (0, 1)]
    checks += [f"{rational(Day(day.toordinal()))} = {day.toordinal()}" for day in days]
    lines = [
        PRELUDE[: PRELUDE.index("/-! # 3.")],
        "def A := Formula.atom 0",
        "def B := Formula.atom 1",
    ]
    done = run_lean("\n".join([*lines, *(f"example : {c} := by decide +kernel" for c in checks)]))
    assert (done.returncode, done.stdout) == (0, "")
