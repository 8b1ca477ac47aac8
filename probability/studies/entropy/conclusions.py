"""Groups of conclusions, each with the bound that it states and the truth that it is held to."""

from dataclasses import dataclass, replace

import numpy as np

from amplia.probability.calibration.factors import case_of
from amplia.probability.scoring import acg, eu, spir
from amplia.probability.scoring.validation import Array
from amplia.probability.studies.entropy.inference import Inferences, Z
from amplia.probability.studies.entropy.sampling import Runs

# A bound often equals the truth, and rounding must not make that an error.
_ROUNDING = 1e-13


@dataclass(frozen=True)
class StudyConclusions:
    """Arrays with an entry for each conclusion."""

    run: Array
    conditional: Array
    bound: Array
    truth: Array
    antecedent_probability: Array
    weight: Array | float = 1.0
    """How many conclusions it stands for, where the queries are a sample."""

    @classmethod
    def drawn(
        cls,
        runs: Runs,
        asked: Inferences,
        bounds: Array,
        chosen: Array,
        rounding: float = _ROUNDING,
    ) -> "StudyConclusions":
        """The conclusions where `chosen` is true. Both arrays are runs by queries."""
        places = np.nonzero(chosen)
        run, conditional = in_language = places[0], asked.queries[places]
        bound, truth = bounds[places], runs.truth[in_language]
        truth = np.where(abs(bound - truth) < rounding, bound, truth)
        chance = runs.antecedent_probability[in_language]
        return cls(run, conditional, bound, truth, chance, asked.weights[places])

    @classmethod
    def added(cls, runs: Runs, inferences: Inferences, system: str) -> "StudyConclusions":
        """What one of the paper's systems is the first to infer, with the bounds it licenses."""
        return cls.drawn(runs, inferences, inferences.bounds[system], inferences.added(system))

    def scaled(self, factors: Array | float) -> "StudyConclusions":
        """The same conclusions with lower bounds."""
        return replace(self, bound=self.bound * factors)

    def measure(self, name: str) -> Array:
        """What each conclusion adds to a count, to the distance from the truth, or to a score."""
        values: Array
        if name == "inferences":
            values = np.ones(len(self.run))
        elif name == "errors":
            values = self.bound > self.truth
        elif name == "distance":
            values = abs(self.bound - self.truth)
        elif name == "eu":
            values = eu(self.bound, self.truth, self.antecedent_probability)
        else:
            values = {"acg": acg, "spir": spir}[name](self.bound, self.truth)
        return values


def calibration_cases(runs: Runs, inferences: Inferences, conclusions: StudyConclusions) -> Array:
    """The case of each conclusion that Z adds to P."""
    language, run, conditional = runs.language, conclusions.run, conclusions.conditional
    subsets = inferences.z_premises[inferences.added(Z)]
    used = subsets[:, None] >> np.arange(runs.premises.shape[1]) & 1 == 1
    apart = language.are_apart(runs.premises[run], conditional[:, None])
    cases: Array = case_of(
        ~(used & apart).any(axis=1),
        conclusions.bound,
        language.consequent_size[conditional],
        language.antecedent_size[conditional],
    )
    return cases
