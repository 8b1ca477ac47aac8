import doctest
import math
import pickle
from decimal import Decimal
from fractions import Fraction as F

import numpy as np
import pandas
import pytest
import scoringrules
from hypothesis import given, settings
from hypothesis import strategies as st

from amplia.logic.errors import AmpliaError
from amplia.probability import scoring
from amplia.probability.scoring import (
    RULES,
    ForecastError,
    acg,
    brier,
    douven_weights,
    eu,
    log_score,
    rps,
    spir,
    vs,
)

every_rule = pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
shares = st.lists(st.integers(0, 9), min_size=2, max_size=60).filter(any)


@pytest.mark.parametrize("module", [scoring.rules, scoring.inferences, scoring.propriety])
def test_the_examples_in_docstrings(module):
    outcome = doctest.testmod(module)
    assert outcome.attempted and not outcome.failed


@settings(derandomize=True, deadline=None, max_examples=60)
@given(shares, st.integers(0, 1000))
def test_rules_follow_their_formulas_exactly_and_in_floats(parts, pick):
    p = [F(part, sum(parts)) for part in parts]
    n, j = len(p), pick % len(p)
    squares = [((i == j) - p[i]) ** 2 for i in range(n)]
    ranked = sum(((k >= j) - sum(p[: k + 1])) ** 2 for k in range(n))
    weighted = sum(abs(i - j) * squares[i] for i in range(n)) / sum(abs(i - j) for i in range(n))
    for rule, options, expected in [
        (brier, {}, sum(squares) / n),
        (brier, {"summed": True}, sum(squares)),
        (rps, {}, ranked / (n - 1)),
        (rps, {"summed": True}, ranked),
        (vs, {}, weighted),
        (vs, {"weights": douven_weights(n)}, weighted),
    ]:
        exact = rule(p, j, **options)
        assert type(exact) is F and exact == expected
        assert rule(list(map(float, p)), j, **options) == pytest.approx(expected, abs=1e-13)
    surprise = -math.log(p[j]) if p[j] else math.inf
    assert [log_score(p, j), log_score(list(map(float, p)), j)] == pytest.approx([surprise] * 2)


def test_douvens_roulette_example():
    left, right = ([0.45 if i in (3, other) else 0.1 / 9 for i in range(11)] for other in (2, 4))
    assert [f"{rps(p, 3):.4f}" for p in (left, right)] == ["0.0241", "0.0280"]
    assert [f"{vs(p, 3):.3f}" for p in (left, right)] == ["0.006", "0.006"]


def test_douvens_footnote_8():
    assert rps([F(1, 2), 0, F(1, 2), 0], 1) == F(1, 6)
    assert rps([F(1), 0, 0, 0], 1) == F(1, 3)


@pytest.mark.parametrize("n", [2, 5, 60])
def test_agreement_with_scoringrules(n):
    rng = np.random.default_rng(n)
    p, j = rng.dirichlet(np.ones(n), 20_000), rng.integers(n, size=20_000)
    assert np.allclose(rps(p, j), scoringrules.rps_score(j + 1, p) / (n - 1), rtol=0, atol=1e-13)
    theirs = scoringrules.brier_score(np.eye(n)[j], p).mean(axis=1)
    assert np.allclose(brier(p, j), theirs, rtol=0, atol=1e-13)


def test_weights_have_a_column_for_each_truth():
    weights = [[0, 5], [3, 0]]
    assert vs([F(1, 4), F(3, 4)], [0, 1], weights).tolist() == [3 * F(9, 16), 5 * F(1, 16)]
    assert isinstance(vs([F(1, 4), F(3, 4)], 0, np.array(weights) / 2), float)


@every_rule
def test_shapes_and_containers(rule):
    rows = [[0.2, 0.5, 0.3], [0.6, 0.3, 0.1]]
    one_by_one = [rule(rows[0], 1), rule(rows[1], 2)]
    assert type(one_by_one[0]) is float
    for forecasts in (rows, np.asfortranarray(rows), pandas.DataFrame(rows)):
        assert rule(forecasts, pandas.Series([1, 2])) == pytest.approx(one_by_one)
    assert rule(rows, 1)[0] == pytest.approx(one_by_one[0])
    assert rule(rows[1], [0, 2])[1] == pytest.approx(one_by_one[1])
    assert rule(np.empty((0, 3)), []).shape == (0,)


@every_rule
def test_scoring_leaves_its_arguments_alone(rule):
    forecasts = np.array([[0.25, 0.75]])
    rule(forecasts, [1])
    assert forecasts.tolist() == [[0.25, 0.75]]


def test_the_log_score_at_its_extremes():
    assert str(log_score([1.0, 0.0], 0)) == "0.0"
    assert log_score([1.0, 0.0], 1) == math.inf
    tiny = F(1, 10**400)
    assert log_score([tiny, 1 - tiny], 0) == pytest.approx(400 * math.log(10))


def test_decimals_are_exact():
    assert brier([Decimal("0.1"), Decimal("0.9")], 1) == F(1, 100)


@every_rule
@pytest.mark.parametrize(
    ("forecast", "outcome", "cause"),
    [
        ([0.5, 0.5], 2, "outcome 2 is not an index from 0 to 1"),
        ([0.5, 0.5], -1, "outcome -1"),
        ([0.5, 0.5], 0.5, "outcome 0.5"),
        ([0.5, 0.5], math.nan, "outcome nan"),
        ([math.nan, 0.5], 0, "not a number"),
        ([0.5, -0.001], 0, "negative"),
        ([math.inf, 0], 0, "above 1"),
        ([0.5, 0.48], 0, "sum to 0.98"),
        ([0.5, 0.52], 0, "sum to 1.02"),
    ],
)
def test_a_fault_names_its_row(rule, forecast, outcome, cause):
    good = 20_000
    with pytest.raises(ForecastError, match=f"row {good}.*{cause}") as raised:
        rule(np.array([[1, 0]] * good + [forecast]), np.array([0] * good + [outcome]))
    assert pickle.loads(pickle.dumps(raised.value)).row == good


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([1], 0), "two or more"),
        ((0.5, 0), "two or more"),
        (([[0.5, 0.5], [1]], 0), "differ in length"),
        (([[0.5, 0.5], [1, None]], 0), "row 1: probabilities must be numbers"),
        ((["0.5", "0.5"], 0), "must be numbers"),
        (([0.5, 0.5], "rain"), "must be numbers"),
        (([0.5, 0.5], 10**30), "not an index"),
        (([[0.5, 0.5]], [0, 1]), "1 forecasts but 2 outcomes"),
        (([[0.5, 0.5]], [[0, 1]]), "one a forecast"),
        ((np.ma.array([0.5, 0.5], mask=[0, 1]), 0), "not a number"),
        (([F(1, 2), F(1, 3)], 0), "sum to 0.83"),
        (([0.5, 0.5], 0, [[1, 1]]), "2 by 2"),
        (([0.5, 0.5], 0, [[1, 1], [-1, 1]]), "not negative"),
        (([0.5, 0.5], 0, [[1, 1], [math.nan, 1]]), "finite"),
    ],
)
def test_unusable_arguments(arguments, cause):
    with pytest.raises(AmpliaError, match=cause):
        vs(*arguments)


def test_rounded_forecasts_are_scored_as_they_stand():
    assert brier([0.33] * 3, 0, summed=True) == pytest.approx(0.67**2 + 2 * 0.33**2)
    with pytest.raises(ForecastError):
        brier([0.33] * 3, 0, tolerance=0.001)
    with pytest.raises(AmpliaError, match="tolerance"):
        brier([0.5, 0.5], 0, tolerance=math.nan)


def test_scores_of_bounds():
    r, high, low = F(9, 10), F(19, 20), F(1, 2)
    assert acg(r, [high, low]).tolist() == [F(1, 3) - F(1, 20), F(1, 3) - F(2, 5)]
    assert spir(r, [high, r, low]).tolist() == [r, r, F(-2, 5)]
    assert eu(r, low, F(1, 5)) == (low**2 - (low - r) ** 2) * F(1, 5) / 2
    assert acg(0.9, 0.5) == pytest.approx(1 / 3 - 0.4)
    with pytest.raises(AmpliaError, match=r"truth, row 1: .* above 1"):
        spir(0.5, [0.5, 1.5])
    with pytest.raises(AmpliaError, match="shapes"):
        eu([0.1, 0.2], [0.1, 0.2, 0.3], 1)


def test_eu_is_the_mean_gain_of_the_bets_that_the_bound_accepts():
    prices = (np.arange(100_000) + 0.5) / 100_000
    assert eu(0.8, 0.6, 0.3) == pytest.approx(np.mean((prices < 0.8) * 0.3 * (0.6 - prices)))
