"""Mined rules, and the coverage of their confidence limits."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest

import amplia
from amplia.api.data.cases import Cases
from amplia.api.data.observed import observe
from amplia.files.table import read_table
from amplia.logic.language.attributes import Categorical
from amplia.probability.learning.confidence import LowerBounds, lower_limit, threshold_share
from amplia.probability.learning.features import Feature
from amplia.probability.learning.observations import Tally


def animals(size, lot):
    bird, chance = lot.random(size) < 0.5, lot.random(size)
    penguin = bird & (lot.random(size) < 0.1)
    return {
        "bird": bird,
        "penguin": penguin,
        "red": lot.random(size) < 0.4,
        "fly": np.where(bird & ~penguin, chance < 0.98, chance < 0.02),
        "weight": (lot.random(size) * 30 + 25 * ~bird).round(),
    }


def test_strong_rules_and_their_exceptions_are_found_and_no_idle_ones():
    kb = amplia.learn(animals(3000, np.random.default_rng(0)))
    assert kb.ask("bird = True => fly = True", "p").bound > 0.8
    assert kb.ask("bird = True & penguin = True => fly = False", "z")
    assert kb.ask("bird = True & red = True => fly = True", "z")
    assert "exception to" in str(kb)
    for rule in (statement for statement in kb.statements if not statement.strict):
        assert "red" not in rule.text and kb.ranks[rule.label] is not None
        for system in "op":
            assert (kb.without(rule.label).ask(rule.text, system).bound or 0) < rule.lower


def test_independent_columns_give_no_rules():
    lot = np.random.default_rng(0)
    kb = amplia.learn({f"c{n}": lot.integers(0, 2 + n % 3, 200) for n in range(25)})
    assert all(statement.strict for statement in kb.statements) and "No rule" in str(kb)


def test_frequencies_are_the_tables_own():
    table = animals(300, np.random.default_rng(1))
    kb = amplia.learn(table, frequencies=True)
    found = kb.evaluate(table, []).rules
    assert found and all(rule["lower"] == rule["frequency"] for rule in found)


@pytest.mark.parametrize(("hits", "misses", "risk"), [(9, 1, 0.05), (40, 0, 1e-9), (3, 50, 1e-30)])
def test_the_limit_leaves_exactly_the_risk_in_the_binomial_tail(hits, misses, risk):
    p, size = lower_limit(hits, misses, risk), hits + misses
    tail = sum(math.comb(size, k) * p**k * (1 - p) ** (size - k) for k in range(hits, size + 1))
    assert tail == pytest.approx(risk, rel=1e-6, abs=0)


def test_the_shares_of_the_risk_sum_to_at_most_one():
    decimals = {n * Fraction(10) ** e for n in range(-999, 1000) for e in range(-6, 5)}
    assert 0.7 < sum(map(threshold_share, decimals)) <= 1
    features = [Feature(Categorical(str(n), tuple("abcd"[:n])), np.zeros(1)) for n in (2, 3, 4)]
    conditions = [(feature, mask) for feature in features for mask in range(1, feature.anything)]
    share = LowerBounds(len(features), 0.95).share
    givens = (given for size in range(3) for given in itertools.combinations(conditions, size))
    assert 0.1 < sum(share(given, result) for given in givens for result in conditions) <= 1


def all_hold(kb, population):
    observed = observe(Cases(kb.base, population))
    rules = [statement for statement in kb.statements if not statement.strict]
    assert rules
    return all(
        observed.counts(r.conditional, Tally(np.ones(observed.size))).frequency >= r.lower
        for r in rules
    )


@pytest.mark.parametrize("target", [pytest.param(None, marks=pytest.mark.slow), "fly"])
def test_all_limits_hold_together_as_often_as_stated(target):
    """The gaps hide just the birds that do not fly, which would flatter a count of known cells."""
    lot = np.random.default_rng(2)
    columns = animals(3000, lot)
    population = read_table(columns)
    held = {False: 0, True: 0}
    for run in range(40):
        rows = lot.integers(0, 3000, 400)
        sample = {name: cells[rows] for name, cells in columns.items()}
        hidden = sample["bird"] & ~sample["fly"] & (run % 2 == 0)
        sample["bird"] = np.where(hidden, None, sample["bird"])
        for frequencies in (False, True) if run < 10 else (False,):
            kb = amplia.learn(sample, target, confidence=0.9, frequencies=frequencies)
            held[frequencies] += all_hold(kb, population)
    assert held[False] >= 0.9 * 40 and held[True] < 5
