"""Forgeries that one guard alone stops, beside those of `test_tight_certificates`."""

import copy
import random
from itertools import product

import pytest
from cases import EXAMPLES, Case

import amplia
from amplia.logic import limits
from amplia.logic.language.base import Base
from amplia.logic.language.formula import TruthTable
from amplia.probability.checker.elimination import Elimination, narrow_sum
from amplia.probability.checker.states import States

NAMES = [f"f{i}" for i in range(14)]
RULES = "\n".join(f"a => {name} >= 0.99" for name in NAMES)
SOURCES = {
    "covers": (amplia.load(EXAMPLES / "cut.kb"), "a => c"),
    "elimination": (amplia.parse(f"{RULES}\nf0 -> g"), f"a => g & {' & '.join(NAMES[1:])}"),
    "impossible": (amplia.parse("a => b >= 0.6\na => !b >= 0.5"), "a => c"),
    "conflict": (amplia.parse("true => a >= 0.6\ntrue => !a >= 0.5"), "a => c"),
}


@pytest.fixture(scope="module")
def genuine():
    found = {}
    for name, (kb, query) in SOURCES.items():
        try:
            found[name] = kb.bounds(query).certificate()
        except amplia.Unsatisfiable as error:
            found[name] = error.certificate()
        amplia.check(found[name], kb)
    return found


def order(change):
    return lambda c: c["lower"].update(steps=[{"eliminate": change(_order(c))}])


def _order(certificate):
    return certificate["lower"]["steps"][0]["eliminate"]


def asking_about_a(certificate):
    [position] = (i for i, node in enumerate(certificate["formulas"]) if node == ["atom", "a"])
    certificate["conditional"][1], certificate["query"] = position, "true => a"


@pytest.mark.parametrize(
    ("source", "forge", "cause"),
    [
        ("covers", lambda c: c.update(note=1), "a certificate must have exactly the fields"),
        ("covers", lambda c: c["lower"]["multipliers"][0].update(x=1), "multipliers must have"),
        ("covers", lambda c: c["lower"].update(steps=[{"cover": [[0]]}]), "a term is a position"),
        ("elimination", order(lambda o: o + o[:1]), "a variable is eliminated twice"),
        ("elimination", order(lambda o: [v for v in o if v != "a"]), "is not eliminated"),
        ("elimination", order(lambda o: [v for v in o if v != '"0']), "is not eliminated"),
        ("elimination", order(lambda o: [*o, 1]), "an order must be a JSON str"),
        ("elimination", lambda c: c["lower"]["steps"][0].update(cover=[]), "an elimination must"),
        ("elimination", lambda c: c["lower"]["multipliers"].pop(), "a world has a positive sum"),
        ("elimination", lambda c: c["base"].pop(), "a world has a positive sum"),
        ("impossible", lambda c: c.update(note=1), "a certificate must have exactly the fields"),
        ("impossible", lambda c: c["distribution"][0].update(world=["a"]), "does not meet premise"),
        ("impossible", lambda c: c.update(multipliers=[], steps=[{"cover": []}]), "too light"),
        ("conflict", lambda c: c.update(note=1), "a certificate must have exactly the fields"),
        ("conflict", asking_about_a, "the query must be true => true"),
        ("conflict", lambda c: c["distributions"].reverse(), "does not meet premise"),
        ("conflict", lambda c: c.update(multipliers=[], steps=[{"cover": []}]), "too light"),
    ],
)
def test_a_forgery_is_rejected_with_its_cause(genuine, source, forge, cause):
    forge(certificate := copy.deepcopy(genuine[source]))
    with pytest.raises(amplia.CheckError, match=cause):
        amplia.check(certificate)


def test_an_elimination_past_the_limit_is_refused(genuine, monkeypatch):
    monkeypatch.setattr(limits, "ELIMINATION_CELLS", 100)
    with pytest.raises(amplia.CheckError, match="more cells than the limit allows"):
        amplia.check(genuine["elimination"])


def test_elimination_in_any_order_finds_the_greatest_sum():
    states = States(Base(()))
    for seed, size in product(range(15), [4, 8]):
        chance, statements = random.Random(seed), Case(seed, size, premises=6).kb.statements
        strict = [s.conditional.material for s in statements if s.strict]
        terms = [(s.conditional, chance.randrange(9), chance.randrange(9)) for s in statements]
        table = TruthTable.of_atoms(f"x{index}" for index in range(size))
        sums = [
            sum(
                g * (table[c.verified] >> w & 1) - x * (table[c.falsified] >> w & 1)
                for c, g, x in terms
            )
            for w in range(2**size)
            if all(table[formula] >> w & 1 for formula in strict)
        ]
        narrow = narrow_sum(states, terms, strict)
        variables = list(states.scope(*(side for c, _, _ in narrow for side in c.sides)))
        chance.shuffle(variables)
        maximum = Elimination(states, narrow, variables).maximum
        assert maximum == max(sums) if sums else maximum < 0
