"""Sums that miss 1, unrelated premises and idle tables: none of them needs a large program."""

import random
from fractions import Fraction

import pytest
from cases import INFOCF
from comparisons import certified_ends

import amplia
from amplia.probability.tight.rounding import wrong_sums
from amplia.probability.tight.search import cliques, component
from amplia.probability.tight.search.maximum import joined
from amplia.probability.tight.search.program import program_of
from amplia.probability.variables import Variables

HUES = "hue in {red, green, blue}\nnumber age\n"


def sums_in(text):
    base = amplia.parse(HUES + text).base
    found = wrong_sums(base, range(len(base.statements)), Variables(base))
    return [(str(each.total), each.tolerance and str(each.tolerance)) for each in found]


def row(given, *numbers):
    hues = zip(["red", "green", "blue"], numbers, strict=False)
    return "".join(f"P(hue = {hue} | {given}) = {number}\n" for hue, number in hues)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (row("a", 0.333, 0.333, 0.333), [("999/1000", "1/2000")]),
        (row("a", 0.67, 0.34, 0), [("101/100", "1/200")]),
        (row("a", 0.6, 0.6), [("6/5", None)]),
        (row("a", 0.333, 0.333), []),
        (row("a", 0.2, 0.3, 0.5) + row("b", 0.5, 0.3, 0.2), []),
        ("P(b | a) = 0.33\nP(!b | a) = 0.66", [("99/100", "1/200")]),
        (
            "P(age < 9) = 0.33\nP(age >= 9 & age < 20) = 0.33\nP(age >= 20) = 0.33",
            [("99/100", "1/200")],
        ),
        ("P(age < 9) = 0.6\nP(age < 20) = 0.7", []),
        ("a => b >= 0.6\na => !b >= 0.6", [("6/5", None)]),
    ],
)
def test_which_sums_are_wrong(text, expected):
    assert sums_in(text) == expected


def outcome(kb, query):
    program_of.cache_clear()
    try:
        return certified_ends(kb, query)
    except amplia.Unsatisfiable as error:
        return bool(amplia.check(error.certificate(), kb).conflict)


def test_following_a_wrong_sum_changes_no_answer(monkeypatch):
    chance, seen = random.Random(0), []
    rows = [(0.333, 0.333, 0.333), (0.5, 0.3, 0.2), (0.5, 0.5, 0), (0.67, 0.34, 0)]
    rules = ["P(a | b) = 0.1", "P(a | !b) = 0.2", "P(b | hue = red) = 0.5", "b -> a", "P(b) >= 0.1"]
    for _ in range(25):
        text = "".join(row(given, *chance.choice(rows)) for given in ("a & b", "a & !b", "!a"))
        kb = amplia.parse(HUES + text + "\n".join(chance.sample(rules, 2)))
        seen.append(outcome(kb, "b => hue = red"))
        with monkeypatch.context() as patch:
            patch.setattr(component, "_LEAST_ROWS_FOR_CLIQUES", 0)
            assert outcome(kb, "b => hue = red") == seen[-1]
    assert 5 <= seen.count(True) <= 20


def test_the_conflict_in_a_published_network_needs_no_large_program(monkeypatch):
    if not (path := INFOCF.parent / "networks" / "alarm.kb").exists():
        pytest.skip("the networks are absent")
    solve = cliques.CliqueProgram.maximum

    def small_only(self):
        assert len(self._problem.rows) < 100
        return solve(self)

    monkeypatch.setattr(cliques.CliqueProgram, "maximum", small_only)
    assert outcome(amplia.load(path), "P(BP = LOW)") is True


@pytest.mark.parametrize("seed", range(12))
def test_joined_distributions_keep_their_marginals(seed):
    chance, parts = random.Random(seed), []
    for number in range(150):
        total = chance.choice([1000, 1000, 8, 7 + seed % 3 * number])
        cuts = [0, *sorted(chance.sample(range(1, total), chance.randint(0, 2))), total]
        worlds = [frozenset(), frozenset([f"a{number}"]), frozenset([f"a{number}", f"b{number}"])]
        parts.append(
            {worlds[k]: Fraction(cuts[k + 1] - cuts[k], total) for k in range(len(cuts) - 1)}
        )
    joint = joined(parts)
    assert min(joint.values()) > 0 and len(joint) <= sum(map(len, parts))
    for number, part in enumerate(parts):
        own = {f"a{number}", f"b{number}"}
        assert {w: sum(p for v, p in joint.items() if v & own == w) for w in part} == part


def test_unrelated_rates_share_a_few_worlds():
    kb = amplia.parse("\n".join(f"P(x{i}) = {i + 1}/301" for i in range(300)))
    assert certified_ends(kb, "x0 => x1") == (0, 1)
    assert len(kb.bounds("x0 => x1").distribution("upper")) < 20


def test_a_wrong_sum_is_named_with_a_tolerance_that_mends_it():
    thirds = amplia.parse(HUES + row("a", 0.333, 0.333, 0.333))
    said = "3, 4, 5 cover all cases, but their numbers add up to 0.999"
    assert said in thirds.bounds("P(a)").notes[0] and said in str(thirds.lint())
    with pytest.raises(amplia.Unsatisfiable, match=f"{said}\\n.*--tolerance 0.0005$"):
        thirds.add("P(a) = 0.5").bounds("P(a)")
    assert thirds.add("P(a) = 0.5").bounds("P(a)", tolerance=0.0005).lower == Fraction("0.4995")


def test_setting_idle_tables_aside_changes_no_answer(monkeypatch):
    chance, extensions = random.Random(0), []
    rows = [(0.5, 0.3, 0.2), (0.5, 0.5, 0), (0.2, 0.1), (0.6, 0.6)]
    rules = [
        "P(a) = 0.3",
        "P(b | a) in [0.2, 0.4]",
        "P(!b | !a) >= 0.7",
        "P(b | c) = 0.5",
        "c -> a",
    ]
    rules += ["P(age < 5 | hue = red) = 0.4", "P(age > 9 | hue = red) <= 0.3", "P(c | !b) = 1"]
    rules += ["P(d | hue != red) = 0.25", "P(d | hue = red & a) = 0.5", "P(d | d) = 0.5"]
    extended = component.extended
    monkeypatch.setattr(component, "extended", lambda *a: extensions.append(1) or extended(*a))
    for _ in range(40):
        givens = chance.sample(["a & b", "a & !b", "!a", "b"], 2)
        text = "".join(row(given, *chance.choice(rows)) for given in givens)
        kb = amplia.parse(HUES + text + "\n".join(chance.sample(rules, 5)))
        query = chance.choice(["a => b", "true => b", "b => a", "hue = red => a", "true => d"])
        expected = outcome(kb, query)
        with monkeypatch.context() as patch:
            patch.setattr(component, "_ROWS_FOR_LEAVES", 0)
            assert outcome(kb, query) == expected
    assert len(extensions) > 30
