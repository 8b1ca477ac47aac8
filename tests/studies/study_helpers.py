"""Plain readings of the entropy study's definitions, for the tests to compare with."""

from fractions import Fraction

import numpy as np
from commands import AMPLIA, run

from amplia.probability.studies.entropy.inference import infer
from amplia.probability.studies.entropy.sampling import Purpose, RunBatch, draw
from amplia.probability.studies.entropy.settings import Settings

STUDY = [*AMPLIA, "study"]


def run_study(*arguments, **options):
    return run("study", *arguments, **options)


def plain_distributions(rng, atoms, count):
    """The paper's draw: every probability of the chain rule, uniformly."""
    worlds = np.ones((count, 1))
    for _ in range(atoms):
        true = rng.random(worlds.shape)
        worlds = np.stack([worlds * (1 - true), worlds * true], axis=2).reshape(count, -1)
    return worlds


def inferred_runs(count, level=1.0, **settings):
    runs = draw(RunBatch(Settings(**settings), Purpose.JUDGING, level, 0, count))
    return runs, infer(runs.language, runs.premises, runs.premise_probabilities)


def base_text(runs, number):
    """A run's premises in the `.kb` language."""
    return "\n".join(
        f"{runs.language.conditional(index)} >= {Fraction(runs.truth[number, index])}"
        for index in runs.premises[number]
    )
