"""For each guard on formulas, coherence and preservation, a forgery that it alone stops."""

import copy
import random
import re
from functools import cache

import pytest
from cases import EXAMPLES
from mutations import mutated

import amplia
from amplia.logic import limits

ONE, X, Y = [[1]], [[1, "x"]], [[1, "y"]]
CAUTIOUS = "a => b [0.9]\na => c [0.8]\nd -> a\nvague: c => d"
CLASHING = "p => q [0.9]\np => !q [0.9]\nvague: p => r\nstrict: r | !r"


def conflict(text):
    with pytest.raises(amplia.Unsatisfiable) as caught:
        amplia.parse(text).bounds("true => true", coherent=True)
    return caught.value


SOURCES = {
    "symbolic": lambda: amplia.parse(CAUTIOUS).bounds("a & b => c").symbolic(),
    "layered": lambda: (
        amplia.parse("a => b [1]\nc => d [0.8]\na & !b => e [0.5]\nc -> !a")
        .bounds("a => b", coherent=True)
        .symbolic()
    ),
    "coherent": lambda: amplia.parse("true => q [1]\np => r [0.5]").bounds("p => q", coherent=True),
    "free": lambda: amplia.parse("true => q [1]").bounds("p => q", coherent=True),
    "incoherent": lambda: conflict(CLASHING),
    "preserves": lambda: amplia.parse(
        (EXAMPLES / "incomplete.kb").read_text() + "half: a => b [0.5]"
    ).preserves("a | b | c | d | e | f => a | b | c"),
    "loss": lambda: amplia.parse("a => b\na => c").preserves("a => b & c"),
    "no of O": lambda: amplia.parse("a => b\na => c").ask("a => b & c", "o"),
}


@cache
def genuine(source):
    return SOURCES[source]().certificate()


def forged(source, changes):
    """A copy with the value at each path replaced, or changed by a function."""
    certificate = copy.deepcopy(genuine(source))
    for path, value in changes.items():
        *steps, last = (int(step) if step.isdigit() else step for step in path.split("/"))
        holder = certificate
        for step in steps:
            holder = holder[step]
        holder[last] = value(holder[last]) if callable(value) else value
    return certificate


def negated(polynomial):
    return [[-coefficient, *symbols] for coefficient, *symbols in polynomial]


def plus(*terms):
    return lambda listed: [*listed, *terms]


def worlds(*cases):
    return [{"world": world.split(), "probability": p} for world, p in cases]


def premise(number):
    return {"label": f"more{number}", "conditional": [0, 0], "lower": "1/2", "upper": "1"}


def mass(world, polynomial=ONE):
    return {"world": world.split(), "mass": polynomial}


FORGERIES = [
    # Polynomials
    ("symbolic", {"lower/numerator": plus(*[[0]] * limits.POLYNOMIAL_TERMS)}, "too many terms"),
    ("symbolic", {"lower/numerator": plus([2**70], [-(2**70)])}, "a coefficient is too large"),
    ("symbolic", {"lower/numerator": plus([0, *"x" * 65])}, "a term's degree is too high"),
    ("symbolic", {"lower/numerator": plus([0, "__import__('os')"])}, "an unknown symbol"),
    ("symbolic", {"lower/masses": plus(mass("", [[1, "x", "x"]]))}, "a higher power of a symbol"),
    # Formulas
    ("symbolic", {"base": plus(*map(premise, range(7)))}, "too many uncertain premises"),
    (
        "symbolic",
        {"lower/conditions": plus({"polynomial": [[-1]], "strict": False})},
        "lower end: the base's numbers fail a condition",
    ),
    ("symbolic", {"upper/conditions": []}, "upper end: the conditions do not show that each mass"),
    ("symbolic", {"lower/masses": []}, "do not show that the antecedent's mass is positive"),
    ("symbolic", {"lower/masses": plus(mass("d"))}, "a world falsifies a certain premise"),
    ("symbolic", {"lower/masses": plus(mass("a"))}, "do not show that the masses meet premise 1"),
    ("symbolic", {"lower/numerator": [], "lower/denominator": []}, "the denominator is positive"),
    ("symbolic", {"lower/numerator": Y}, "the masses attain another formula"),
    (
        "symbolic",
        {"lower/dual": {"multipliers": [], "ceiling": [], "scale": [], "cases": ["+"]}},
        "do not show that the scale is positive",
    ),
    (
        "symbolic",
        {"lower/dual": {"multipliers": [], "ceiling": ONE, "scale": ONE, "cases": ["+"]}},
        "the multipliers prove another formula",
    ),
    ("symbolic", {"lower/dual/multipliers/0/premise": "vague"}, "belongs to no uncertain limit"),
    ("symbolic", {"lower/dual/multipliers/0/multiplier": negated}, "each multiplier is at least 0"),
    ("symbolic", {"lower/dual/multipliers/0/multiplier": []}, "bound the goal in each case"),
    ("symbolic", {"lower/dual/cases": plus("++")}, "a case needs one of +, 0 and -"),
    ("symbolic", {"lower/dual/cases": plus("++x")}, "a case needs one of +, 0 and -"),
    ("symbolic", {"lower/dual/cases": lambda cases: cases[1:]}, "the cases leave a world out"),
    ("layered", {"lower/layers": plus([mass("a b", [])])}, "an early layer has a world of the"),
    ("layered", {"lower/layers": []}, "the cases leave a world out"),
    ("layered", {"lower/coherence": []}, "the layers do not show coherence"),
    (
        "layered",
        {"lower/closure": {"multipliers": [], "ceiling": ONE, "scale": ONE, "cases": ["+"]}},
        "the closure's ceiling is below 1",
    ),
    (
        "layered",
        {"lower/closure": {"multipliers": [], "ceiling": [[-1]], "scale": ONE, "cases": ["0"]}},
        "the closure's ceiling is not negative",
    ),
    # Coherence
    ("coherent", {"layers/0": worlds(("p q r", "1/2"), ("p q", "1/2"))}, "an early layer has"),
    ("coherent", {"coherence": []}, "the layers leave an antecedent at 0"),
    ("coherent", {"closure/bound": "1"}, "the closure's bound must be at least 0, and below 1"),
    ("coherent", {"closure/bound": "-1"}, "the closure's bound must be at least 0, and below 1"),
    (
        "coherent",
        {"layers": [], "coherence": [worlds(("p q r", "1/2"), ("p q", "1/2"))]},
        "the steps leave a case open",
    ),
    ("free", {"closure": {"bound": "0"}}, "the layers leave no premise for a closure"),
    ("free", {"lower": None, "upper": None}, "the antecedent is possible"),
    ("free", {"lower/bound": "1/2"}, "lower end: the distribution attains another value"),
    (
        "incoherent",
        {"query": "p => p", "formulas": plus(["atom", "p"]), "conditional": [1, 1]},
        "the query must be true => true",
    ),
    ("incoherent", {"premises": plus("vague"), "coherence": plus([])}, "premise has no number"),
    ("incoherent", {"premises": ["strict"], "coherence": [[]]}, "a premise that is not strict"),
    ("incoherent", {"coherence": plus([])}, "each premise needs evidence"),
    ("incoherent", {"multipliers": [], "steps": []}, "the steps leave a case open"),
    ("incoherent", {"coherence/0": []}, "the rest need a layer"),
    ("incoherent", {"coherence/0": [worlds(("", "1"))]}, "the layers leave an antecedent at 0"),
    # Preservation
    ("preserves", {"pieces": []}, "no piece proves the rule at the threshold 9/10"),
    ("preserves", {"pieces/0/premises/0": "half"}, "by its numbers, premise half is no default"),
    ("preserves", {"pieces/0/multipliers": plus(ONE)}, "each premise needs one multiplier"),
    ("preserves", {"pieces/0/multipliers/0": []}, "no piece proves the rule"),
    ("preserves", {"pieces/0/cases": lambda cases: cases[1:]}, "the cases leave a world out"),
    ("preserves", {"pieces/0/multipliers": [[]] * 3, "pieces/0/scale": []}, "no piece proves"),
    ("loss", {"distribution": worlds(("a b c", "1"))}, "the query has probability 1"),
    ("loss", {"distribution": worlds(("a b c", "1/2"), ("a b", "1/2"))}, "premise 2 is no more"),
    ("loss", {"distribution": plus(*worlds(("", "0")))}, "a world's probability is not positive"),
    ("loss", {"distribution": plus(*worlds(("", "1")))}, "a distribution does not sum to 1"),
    ("loss", {"distribution": worlds(*[("", "1/5001")] * 5001)}, "has too many worlds"),
    ("no of O", {"evidence/distribution": worlds(("a", "1"))}, "premise 1 is no more probable"),
    ("no of O", {"system": "p"}, "cannot settle this verdict in this system"),
]


@pytest.mark.parametrize(("source", "changes", "message"), FORGERIES)
def test_a_forgery_is_rejected_with_its_cause(source, changes, message):
    with pytest.raises(amplia.CheckError, match=re.escape(message)):
        amplia.check(forged(source, changes))


def test_denominators_cannot_grow_without_limit():
    cases = worlds(*(("", f"1/{digit}{'0' * 60_000}1") for digit in "37"))
    with pytest.raises(amplia.CheckError, match="a common denominator has too many digits"):
        amplia.check(forged("loss", {"distribution": cases}))


def scaled_piece(factor):
    """The genuine piece times a polynomial in t. It is a proof only where that is positive."""
    piece = copy.deepcopy(genuine("preserves")["pieces"][0])

    def times(polynomial):
        return [[a[0] * b[0], *a[1:], *b[1:]] for a in polynomial for b in factor]

    return piece | {
        "multipliers": list(map(times, piece["multipliers"])),
        "scale": times(piece["scale"]),
    }


def test_pieces_may_meet_at_an_irrational_threshold_but_leave_no_gap():
    above, below = [[2, "t", "t"], [-1]], [[-2, "t", "t"], [1]]
    assert amplia.check(forged("preserves", {"pieces": [scaled_piece(above), scaled_piece(below)]}))
    nearly = [[-(10**12), "t"], [707_106_781_186]]  # The root of 1/2 is 0.7071067811865...
    with pytest.raises(amplia.CheckError, match="no piece proves the rule at the threshold"):
        amplia.check(forged("preserves", {"pieces": [scaled_piece(above), scaled_piece(nearly)]}))


@pytest.mark.parametrize("source", SOURCES)
def test_damage_is_rejected_or_changes_nothing_that_is_claimed(source):
    chance, claim = random.Random(0), amplia.check(genuine(source))
    for _ in range(60):
        try:
            found = amplia.check(mutated(genuine(source), chance, ["x", "y", "t", "+", "-0+"]))
        except amplia.CheckError:
            continue
        if (found.base, found.query) == (claim.base, claim.query):
            for name in ("lower", "upper", "holds", "entailed"):
                assert getattr(found, name, None) == getattr(claim, name, None)


def test_numbers_that_would_take_too_long_in_a_formula_are_refused():
    long = f"{10**600 - 1}/{10**600}"
    certificate = forged("symbolic", {"base/0/lower": long, "base/0/upper": long})
    with pytest.raises(amplia.CheckError, match="too many digits for formulas"):
        amplia.check(certificate)


def test_roots_that_nearly_coincide_are_told_apart():
    mignotte = [[1, *"t" * 16], [-(2**61), "t", "t"], [2**32, "t"], [-2]]
    with pytest.raises(amplia.CheckError, match="no piece proves the rule"):
        amplia.check(forged("preserves", {"pieces/0/scale": mignotte}))
