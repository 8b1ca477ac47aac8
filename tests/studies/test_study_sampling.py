import itertools
from collections import Counter

import numpy as np
import pytest
from study_helpers import plain_distributions

from amplia.logic.errors import AmpliaError
from amplia.logic.language.formula import TruthTable, atoms_of
from amplia.probability.studies.entropy.distributions import (
    _least_path_probability,
    entropy,
    propose,
)
from amplia.probability.studies.entropy.language import ATOM_NAMES, language
from amplia.probability.studies.entropy.sampling import Purpose, RunBatch, check_reachable, draw
from amplia.probability.studies.entropy.settings import Settings
from amplia.probability.studies.moments import Moments


def kolmogorov_smirnov(first, second):
    """Scaled so that samples of one distribution exceed 2.2 about once in 10,000 times."""
    points = np.concatenate([first, second])
    below = [np.searchsorted(np.sort(s), points, "right") / len(s) for s in (first, second)]
    return abs(below[0] - below[1]).max() * np.sqrt(len(first) * len(second) / len(points))


@pytest.mark.parametrize(
    ("atoms", "level"), [(3, 0.5), (3, 0.9), (3, 1.0), (3, 2.6), (4, 1.0), (4, 3.5), (4, None)]
)
def test_the_fast_sampler_has_the_distribution_of_plain_rejection(atoms, level):
    rng = np.random.default_rng(1)
    plain = []
    while sum(map(len, plain)) < 1000:
        drawn = plain_distributions(rng, atoms, 50_000)
        bits = -(drawn * np.log2(drawn)).sum(axis=1)
        plain.append(drawn if level is None else drawn[abs(bits - level) <= 0.05])
    fast = []
    while sum(map(len, fast)) < 5000:
        fast.append(propose(rng, atoms, level, 20_000))

    def aspects(rows):
        halves = rows.reshape(len(rows), 2, -1).sum(axis=2)
        return [*rows.T, *np.sort(rows).T, entropy(rows), halves.min(axis=1)]

    pairs = zip(aspects(np.concatenate(plain)), aspects(np.concatenate(fast)), strict=True)
    assert max(itertools.starmap(kolmogorov_smirnov, pairs)) < 2.2


@pytest.mark.parametrize("atoms", [1, 2, 4])
def test_the_proposals_leave_out_no_distribution(atoms):
    # Samples cannot show that a rare corner is missing, so the floor is tested on each draw.
    for worlds in plain_distributions(np.random.default_rng(2), atoms, 200):
        path = worlds
        while len(path) > 1:
            path = max(np.split(path, 2), key=sum)
        assert path[0] >= _least_path_probability(entropy(worlds))


@pytest.mark.parametrize(("atoms", "size"), [(3, 72), (4, 464), (5, 2640), (6, 14168)])
def test_the_language_matches_its_formulas(atoms, size):
    conditionals = language(atoms)
    assert len(conditionals) == size
    assert len(set(zip(conditionals.verifying, conditionals.falsifying, strict=True))) == size
    table = TruthTable.of_atoms(reversed(ATOM_NAMES[:atoms]))
    distribution = plain_distributions(np.random.default_rng(0), atoms, 1)
    truth, antecedents = conditionals.probabilities(distribution)

    def chance(formula):
        return sum(p for world, p in enumerate(distribution[0]) if table[formula] >> world & 1)

    for index in range(0, size, 1 + size // 200):
        conditional = conditionals.conditional(index)
        assert conditionals.verifying[index] == table[conditional.verified]
        assert conditionals.falsifying[index] == table[conditional.falsified]
        assert conditionals.consequent_size[index] == len(atoms_of([conditional.consequent]))
        assert antecedents[0, index] == pytest.approx(chance(conditional.antecedent))
        assert truth[0, index] * antecedents[0, index] == pytest.approx(
            chance(conditional.verified)
        )


@pytest.mark.parametrize(
    ("sampler", "weights"),
    [("reconstructed", {2: 40, 3: 10, 4: 1}), ("uniform", {2: 1, 3: 1, 4: 1})],
)
def test_premises_are_drawn_by_their_weights(sampler, weights):
    runs = draw(RunBatch(Settings(premises=1, sampler=sampler), Purpose.JUDGING, 2.0, 0, 4000))
    literals = runs.language.antecedent_size + runs.language.consequent_size
    odds = (runs.truth >= 0.9) * np.array([weights[count] for count in literals])
    chances = (odds / odds.sum(axis=1, keepdims=True)).sum(axis=0)
    drawn = Counter(literals[runs.premises[:, 0]])
    for count in weights:
        expected = chances[literals == count].sum()
        assert abs(drawn[count] - expected) < 4 * expected**0.5


def test_premises_are_distinct_and_probable_where_few_are_eligible():
    runs = draw(RunBatch(Settings(premises=6, threshold=0.95), Purpose.JUDGING, 3.5, 0, 100))
    assert runs.premise_probabilities.min() >= 0.95
    assert [len(set(row)) for row in runs.premises] == [6] * 100


def test_fitting_and_judging_share_no_run():
    judged, fitted = (
        set(draw(RunBatch(Settings(), purpose, 2.0, 0, 50)).truth[:, 0])
        for purpose in (Purpose.JUDGING, Purpose.FITTING)
    )
    assert len(judged | fitted) == 100


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"entropies": [4.0]}, "cannot reach entropy 4.0 .* within 0.05 bits"),
        ({"entropies": [3.5], "threshold": 0.999999}, "cannot reach .* lower the entropy"),
        ({"entropies": [4.5]}, "from 0 to 4 bits"),
        ({"entropies": [float("nan")]}, "from 0 to 4 bits"),
        ({"atoms": 9}, "atoms must be"),
        ({"premises": 21}, "premises must be"),
        ({"queries": 3}, "queries must be"),
        ({"premises": 0}, "premises must be"),
        ({"runs": 1}, "runs must be"),
        ({"runs": 2.5}, "runs must be"),
        ({"seed": -1}, "seed must be"),
        ({"threshold": 1}, "threshold"),
        ({"sampler": "even"}, "reconstructed or uniform"),
    ],
)
def test_impossible_settings(settings, cause):
    with pytest.raises(AmpliaError, match=cause):
        check_reachable(Settings(**settings))


def test_moments_of_batches_are_those_of_the_whole():
    data = np.random.default_rng(0).random((3, 50)).cumsum(axis=0)
    moments = Moments.of(data[:, :1]) + Moments.of(data[:, 1:20]) + Moments.of(data[:, 20:])
    assert moments.average(1) == pytest.approx((data[1].mean(), data[1].std(ddof=1) / 50**0.5))
    assert np.allclose(moments.correlations(), np.corrcoef(data))
    ratio = data[0].sum() / data[2].sum()
    error = (data[0] - ratio * data[2]).std(ddof=1) / data[2].mean() / 50**0.5
    assert moments.ratio(0, 2) == pytest.approx((ratio, error))
