import itertools
import math
import random
from fractions import Fraction as F

import numpy as np
import pytest

from amplia.logic.errors import AmpliaError
from amplia.probability.scoring import (
    better_lie,
    brier,
    douven_weights,
    expected_score,
    find_lie,
    log_score,
    rps,
    vs,
)


def grid(steps, size=3):
    parts = itertools.product(range(steps + 1), repeat=size)
    return [[F(part, steps) for part in point] for point in parts if sum(point) == steps]


def expectation(report, belief, weights):
    pairs = itertools.product(range(len(belief)), repeat=2)
    return sum(belief[j] * weights[i][j] * ((i == j) - report[i]) ** 2 for i, j in pairs)


@pytest.mark.parametrize("rule", [brier, log_score, rps])
def test_proper_rules_expect_least_of_the_belief_itself(rule):
    for belief, report in itertools.permutations(grid(3), 2):
        assert expected_score(rule, belief) < expected_score(rule, report, belief)


def test_an_impossible_outcome_adds_nothing():
    assert expected_score(log_score, [0.5, 0.5, 0]) == pytest.approx(math.log(2))
    assert expected_score(log_score, [1, 0], [0.5, 0.5]) == math.inf
    with pytest.raises(AmpliaError, match="2 categories and the belief 3"):
        expected_score(vs, [1, 0], [1, 0, 0])


@pytest.mark.parametrize("seed", range(40))
def test_no_report_beats_the_best_lie(seed):
    rng = random.Random(seed)
    weights = [[rng.choice([0, 0, 1, 2, 9]) for _ in range(3)] for _ in range(3)]
    belief = rng.choice(grid(4))
    lie = better_lie(belief, weights)
    best = expectation(lie.report if lie else belief, belief, weights)
    assert best <= min(expectation(report, belief, weights) for report in grid(12))
    if lie:
        assert sum(lie.report) == 1 and min(lie.report) >= 0
        assert best == lie.expected_if_lying < lie.expected_if_honest
        assert lie.expected_if_honest == expectation(belief, belief, weights)


def test_floats_count_as_the_decimals_that_they_show():
    assert better_lie([0.1, 0.2, 0.7]).belief == (F(1, 10), F(1, 5), F(7, 10))


def test_find_lie_tells_proper_weights_from_improper_ones():
    assert find_lie(douven_weights(5))
    assert find_lie([[1] * 3, [2] * 3, [5] * 3]) is None
    # With two categories, Douven's weights give half of the summed Brier score.
    assert find_lie(douven_weights(2)) is None
    # These are honest at the even belief, and nowhere near it.
    symmetric = 1 - np.eye(3, dtype=int)
    assert better_lie([F(1, 3)] * 3, symmetric) is None and find_lie(symmetric)
