"""Fitting calibrated Z: for each case, the factor that earns the highest total score."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from amplia.probability.calibration import SCORES, Calibration
from amplia.probability.calibration.factors import CASES, SHAPE, Factors
from amplia.probability.scoring.validation import Array
from amplia.probability.studies.entropy.asking import inferred
from amplia.probability.studies.entropy.conclusions import StudyConclusions, calibration_cases
from amplia.probability.studies.entropy.inference import Z
from amplia.probability.studies.entropy.sampling import (
    Purpose,
    RunBatch,
    batches,
    check_reachable,
    draw,
)
from amplia.probability.studies.entropy.settings import Level, Settings
from amplia.probability.studies.simulation import Simulation, Task

FACTORS = np.arange(101) / 100
# A case seen less often than this takes the factor of the coarser class around it.
_LEAST_CONCLUSIONS = 200


class CalibrationFit(Simulation[Level, Array]):
    """Its runs are never those of a study, even under the same seed."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings.runs * len(settings.levels))
        self.settings = settings

    def check(self) -> None:
        check_reachable(self.settings)

    def tasks(self) -> Iterator[Task]:
        for batch in batches(self.settings, Purpose.FITTING, self.settings.levels):
            yield Task(batch.level, batch.runs, partial(_batch_totals, batch))

    @property
    def calibration(self) -> Calibration:
        """The factors for each level and, from all levels together, for an unknown entropy."""
        totals = {**self.totals, None: np.sum(list(self.totals.values()), axis=0)}
        tables = {
            score: {level: best_factors(sums[0], sums[index]) for level, sums in totals.items()}
            for index, score in enumerate(SCORES, 1)
        }
        settings = self.settings
        record = {
            "premises": int(settings.premises),
            "threshold": settings.threshold,
            "entropies": settings.levels,
            "sampler": settings.sampler,
            "runs": int(settings.runs),
            "seed": int(settings.seed),
            **({"queries": int(settings.sample_size)} if settings.sample_size else {}),
        }
        return Calibration(int(settings.atoms), tables, record)


def case_totals(
    conclusions: StudyConclusions, cases: Array, measure: str, size: int = CASES
) -> Array:
    """The sum of a measure, by case and factor. Inferences count as they were seen, unweighted."""
    weight = 1.0 if measure == "inferences" else conclusions.weight
    values = (conclusions.scaled(factor).measure(measure) * weight for factor in FACTORS)
    return np.stack([np.bincount(cases, each, size) for each in values], axis=1)


def best_factors(counts: Array, scores: Array, shape: tuple[int, ...] = SHAPE) -> Factors:
    """From the totals by case and factor, the best factor of each case."""
    chosen = np.full(len(scores), FACTORS[scores.sum(axis=0).argmax()])
    for classes in np.cumprod(shape):
        seen, earned = (t.reshape(classes, -1, len(FACTORS)).sum(axis=1) for t in (counts, scores))
        members = np.arange(len(scores)) // (len(scores) // classes)
        reliable = seen[members, 0] >= _LEAST_CONCLUSIONS
        chosen = np.where(reliable, FACTORS[earned.argmax(axis=1)][members], chosen)
    return tuple(chosen.tolist())


def _batch_totals(batch: RunBatch) -> Array:
    runs = draw(batch)
    inferences = inferred(batch, runs)
    conclusions = StudyConclusions.added(runs, inferences, Z)
    cases = calibration_cases(runs, inferences, conclusions)
    return np.stack([case_totals(conclusions, cases, name) for name in ("inferences", *SCORES)])
