"""The formulas of `--symbolic`: the known ones, and any at other points within its conditions."""

import random
from collections import Counter

import pytest
import sympy
from formulas.points import holds, limits_at, moved
from sympy import Max, Min, Rational
from sympy.abc import x, y
from tight.plain_program import NUMBERS, PlantedCase, is_satisfiable, plain_range

import amplia

RULES = {
    "and": ("a => b", "a => c", "a => b & c", Max(0, x + y - 1), Min(x, y), "7/10 4/5"),
    "cut": ("a => b", "a & b => c", "a => c", x * y, x * y + 1 - x, "18/25 41/50"),
    "cautious monotony": (
        *("a => b", "a => c", "a & b => c"),
        *(Max(0, (x + y - 1) / x), Min(1, y / x), "7/9 8/9"),
    ),
    "or": (
        *("a => c", "b => c", "a | b => c"),
        *(x * y / (x + y - x * y), (x + y - 2 * x * y) / (1 - x * y), "36/49 13/14"),
    ),
    "modus ponens": ("a => b", "true => a", "true => b", x * y, x * y + 1 - y, "18/25 23/25"),
    "modus tollens": (
        *("a => b", "true => !b", "true => !a"),
        *(Max((1 - x - y) / (1 - x), (x + y - 1) / x), sympy.S.One, "7/9 1"),
    ),
}
GRID = [{x: Rational(i, 6), y: Rational(j, 6)} for i in range(1, 6) for j in range(1, 6)]


def rule_bounds(name, first, second):
    one, two, query, *_ = RULES[name]
    return amplia.parse(f"{one} [{first}]\n{two} [{second}]").bounds(query)


@pytest.mark.parametrize("name", RULES)
def test_the_known_rules_in_numbers(name):
    bounds = rule_bounds(name, "9/10", "4/5")
    claim = amplia.check(bounds.certificate())
    assert f"{bounds.lower} {bounds.upper}" == f"{claim.lower} {claim.upper}" == RULES[name][-1]


@pytest.mark.parametrize("name", RULES)
def test_the_known_rules_as_formulas_with_every_branch(name):
    points = [("9/10", "4/5"), ("4/5", "9/10"), ("1/5", "3/10"), ("1/2", "1/2")]
    found = [rule_bounds(name, *point).symbolic() for point in points]
    for side, known in zip(("lower", "upper"), RULES[name][3:5], strict=True):
        ends = [getattr(formulas, side) for formulas in found]
        branches = known.args if isinstance(known, Max | Min) else [known]
        assert {sympy.cancel(end.formula) for end in ends} == set(map(sympy.cancel, branches))
        # The conditions are no narrower than they must be, and no wider.
        for end in ends:
            for point in GRID:
                assert holds(end, point) == (end.formula.xreplace(point) == known.xreplace(point))


@pytest.mark.parametrize(("atoms", "premises", "bases"), [(2, 2, 25), (2, 3, 20), (3, 4, 12)])
def test_a_formula_holds_wherever_its_conditions_do(atoms, premises, bases):
    seen, chance = Counter(), random.Random(0)
    for seed in range(bases):
        case = PlantedCase(seed, atoms, premises, NUMBERS if seed % 2 else [0, 1, 1, 2])
        text, query = case.conditional()
        if not is_satisfiable(case.limits, case.size) or case.kb.bounds(text).lower is None:
            continue
        formulas = case.kb.bounds(text).symbolic()
        ends = formulas.lower, formulas.upper
        assert amplia.check(formulas.certificate(), case.kb).formulas == ends
        assert all(holds(end, formulas.values) for end in ends)
        for point in [formulas.values, *(moved(formulas.values, chance) for _ in range(6))]:
            limits = limits_at(case, formulas, point)
            if any(lower > upper for *_, lower, upper in limits):
                continue
            for end, value in zip(ends, plain_range(limits, query, case.size), strict=True):
                if holds(end, point):
                    assert end.formula.xreplace(point) == value, f"{case.text}\n? {text} {point}"
                seen[holds(end, point), bool(end.conditions)] += 1
    assert seen[True, True] >= 10 and seen[False, True] >= 3


def test_an_interval_has_a_symbol_for_each_limit():
    kb = amplia.parse("a => b [0.7, 0.9]\na & b => c [0, 0.8]\nc -> d")
    found = kb.bounds("a => c").symbolic().json()
    symbols = [(s["symbol"], s["premise"], s["role"], s["value"]) for s in found["symbols"]]
    assert symbols == [
        ("x_lower", "1", "lower", "7/10"),
        ("x_upper", "1", "upper", "9/10"),
        ("y", "2", "upper", "4/5"),
    ]
    assert found["upper"] == {"formula": "x_lower*y + 1 - x_lower", "conditions": []}


def test_a_condition_that_another_implies_is_left_out():
    kb = amplia.parse("b => f >= 0.9\np => b >= 0.99\np => !f >= 0.99")
    assert kb.bounds("b => !p").symbolic().json()["lower"] == {
        "formula": "(x*y + z - 1)/(y + z - 1)",
        "conditions": ["x*y + z >= 1"],
    }


def test_numbers_that_meet_only_where_they_coincide():
    end = amplia.parse("a => b [0.5]\na => b [0.5]").bounds("a => b").symbolic().lower
    assert end.formula in (x, y)
    assert all(holds(end, point) == (point[x] == point[y]) for point in GRID)


def test_a_base_without_an_uncertain_number():
    formulas = amplia.parse("a -> b\na => c").bounds("a => b").symbolic()
    assert (formulas.lower.formula, formulas.upper.formula, formulas.values) == (1, 1, {})
    assert "the lower end is 1" in str(amplia.check(formulas.certificate()))


def test_eight_premises_and_no_more():
    lines = [f"a => b{index} >= 0.9{index}" for index in range(9)]
    query = "a => " + " & ".join(f"b{index}" for index in range(8))
    formulas = amplia.parse("\n".join(lines[:8])).bounds(query).symbolic()
    assert formulas.lower.formula == sum(formulas.values) - 7
    with pytest.raises(amplia.InputError, match="up to 8 premises"):
        amplia.parse("\n".join(lines)).bounds(query).symbolic()
