from fractions import Fraction

import numpy as np
import pytest
from study_helpers import base_text, inferred_runs, plain_distributions

import amplia
from amplia.probability.studies.entropy.asking import added_verdicts, further_systems, inferred
from amplia.probability.studies.entropy.conclusions import StudyConclusions
from amplia.probability.studies.entropy.inference import CHAIN, infer
from amplia.probability.studies.entropy.language import language
from amplia.probability.studies.entropy.sampling import Purpose, RunBatch, Runs, draw
from amplia.probability.studies.entropy.settings import Settings

pytestmark = pytest.mark.filterwarnings("ignore:the base has no atom")

# A low threshold brings premises of high and of infinite rank, and inconsistent bases.
SETTINGS = [
    {"atoms": 3, "premises": 3},
    {"atoms": 3, "premises": 6, "threshold": 0.6},
    {"atoms": 3, "premises": 6, "threshold": 0.2, "level": 2.5},
    {"atoms": 4, "premises": 3},
    {"atoms": 6, "premises": 5, "threshold": 0.7, "level": 3.0},
]


def some_queries(inferences, run):
    """All queries of a small language; otherwise some of those inferred, and some others."""
    everything = np.arange(inferences.queries.shape[1])
    rng = np.random.default_rng(run)
    pools = [everything[inferences.entailed(system)[run]] for system in ("p", "qc")]
    return {int(q) for pool in (*pools, everything) for q in rng.permutation(pool)[:72]}


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
def test_verdicts_and_bounds_are_those_of_ask(settings):
    runs, inferences = inferred_runs(8, **settings)
    for run in range(8):
        kb = amplia.parse(base_text(runs, run))
        for query in some_queries(inferences, run):
            for system, bounds in inferences.bounds.items():
                answer = kb.ask(str(runs.language.conditional(query)), system=system)
                expected = float(answer.bound) if answer.entailed else np.nan
                assert bounds[run, query] == pytest.approx(expected, abs=1e-14, nan_ok=True)


@pytest.mark.parametrize("settings", SETTINGS[:4], ids=str)
def test_further_systems_count_what_ask_infers(settings):
    runs, inferences = inferred_runs(5, **settings)
    added = added_verdicts(runs, inferences, ["w", "lex", "c"])
    for run in range(5):
        kb = amplia.parse(base_text(runs, run))
        for query in some_queries(inferences, run):
            text = str(runs.language.conditional(query))
            for system, weaker in further_systems().items():
                stronger, weak = (kb.ask(text, system=name).entailed for name in (system, weaker))
                assert added[system][run, query] == (stronger and not weak)


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
def test_a_sample_has_the_verdicts_bounds_and_counts_of_the_whole_language(settings):
    settings = dict(settings)
    level = settings.pop("level", 1.0)
    batch = RunBatch(Settings(**settings, queries=40), Purpose.JUDGING, level, 0, 6)
    runs = draw(batch)
    sample, whole = (
        inferred(batch, runs),
        infer(runs.language, runs.premises, runs.premise_probabilities),
    )
    assert [len(set(row)) for row in sample.queries] == [40] * 6
    for system in CHAIN:
        added = np.take_along_axis(whole.added(system), sample.queries, axis=1)
        bounds = np.take_along_axis(whole.bounds[system], sample.queries, axis=1)
        assert (sample.added(system) == added).all()
        assert sample.bounds[system][added] == pytest.approx(bounds[added], abs=1e-14)
        if system != "o":
            counted = (sample.entailed(system) * sample.weights).sum(axis=1)
            assert counted == pytest.approx(whole.entailed(system).sum(axis=1))
    assert sample.weights.sum(axis=1) == pytest.approx([len(runs.language)] * 6)


def test_the_largest_settings_have_the_verdicts_and_bounds_of_ask():
    batch = RunBatch(Settings(atoms=8, premises=20, queries=24), Purpose.JUDGING, 5.0, 0, 2)
    runs = draw(batch)
    sample = inferred(batch, runs)
    for run in range(2):
        kb = amplia.parse(base_text(runs, run))
        for column, query in enumerate(map(runs.language.conditional, sample.queries[run])):
            answers = [kb.ask(str(query), system) for system in CHAIN]
            assert list(map(bool, answers)) == [sample.entailed(s)[run, column] for s in CHAIN]
            if first := next(filter(None, answers), None):
                assert sample.bounds[first.system][run, column] == float(first.bound)


def test_errors_are_those_of_exact_arithmetic():
    rng, conditionals = np.random.default_rng(0), language(4)
    distributions = plain_distributions(rng, 4, 30)
    exact, _ = conditionals.probabilities(np.vectorize(Fraction, [object])(distributions))
    truth, antecedents = conditionals.probabilities(distributions)
    # The last premise is improbable, so that 1 − (1 − p) is rounded.
    premises = np.argsort(truth)[:, [-1, -8, 250]]
    runs = Runs(conditionals, truth, antecedents, premises, None)
    inferences = infer(conditionals, premises, runs.premise_probabilities)
    found = StudyConclusions.drawn(
        runs, inferences, inferences.bounds["z"], inferences.entailed("z")
    )
    margins = [
        exact[run, query]
        - 1
        + sum(1 - exact[run, p] for i, p in enumerate(premises[run]) if used >> i & 1)
        for run, query, used in zip(
            found.run,
            found.conditional,
            inferences.z_premises[found.run, found.conditional],
            strict=True,
        )
    ]
    assert margins.count(0) >= 30
    assert found.measure("errors").tolist() == [margin < 0 for margin in margins]
