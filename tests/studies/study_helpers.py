"""Plain readings of the entropy study's definitions, for the tests to compare with."""

import subprocess
import sys
from fractions import Fraction

import numpy as np

from amplia.probability.studies.inference import infer
from amplia.probability.studies.sampling import Batch, Purpose, draw
from amplia.probability.studies.settings import Settings

STUDY = [sys.executable, "-c", "from amplia.cli import main; main()", "study"]


def run_study(*arguments):
    return subprocess.run([*STUDY, *map(str, arguments)], capture_output=True, encoding="utf-8")


def plain_distributions(rng, atoms, count):
    """The paper's draw: every probability of the chain rule, uniformly."""
    worlds = np.ones((count, 1))
    for _ in range(atoms):
        true = rng.random(worlds.shape)
        worlds = np.stack([worlds * (1 - true), worlds * true], axis=2).reshape(count, -1)
    return worlds


def inferred_runs(count, level=1.0, **settings):
    runs = draw(Batch(Settings(**settings), Purpose.JUDGING, level, 0, count))
    return runs, infer(runs.language, runs.premises, runs.premise_probabilities)


def base_text(runs, run):
    """A run's premises in the `.kb` language."""
    return "\n".join(
        f"{runs.language.conditional(index)} >= {Fraction(runs.truth[run, index])}"
        for index in runs.premises[run]
    )
