"""Douven's experiment: which scoring rule tells best how far a forecast misjudges a value.

Hypothesis i of n, counted from 0, says that some chance is i/(n − 1). A value function says what
a thing with that chance is worth, and Δ is how far a forecast's expected value is from the truth.
"""

import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from amplia.logic.errors import InputError
from amplia.probability.scoring import RULES
from amplia.probability.scoring.validation import Array, numbers
from amplia.probability.studies.moments import Moments
from amplia.probability.studies.simulation import Simulation, Task, check_runs, check_whole
from amplia.probability.studies.value import published
from amplia.probability.studies.value.correlated import compare_correlations

ValueFunction = Callable[[float], float]

# Five times what Douven drew: at his 1,000, chance alone can put a mean 0.03 from his.
RUNS = 5000
MOST_HYPOTHESES = 1001
_BATCH_RUNS = 250


def _device(reliability: float) -> float:
    return reliability**4


def _adviser(success: float) -> float:
    return 8 * max(0, success - 0.5) ** 2 if success <= 0.75 else 1 - 8 * (success - 1) ** 2


def _scanner(misses: float) -> float:
    return (math.cos(math.pi * misses) + 1) / 2


def _roulette(bias: float) -> float:
    return math.exp(-(((bias - 0.5) / 0.075) ** 2) / 2)


VALUE_FUNCTIONS: dict[str, ValueFunction] = {
    "r": _device,
    "s": _adviser,
    "t": _scanner,
    "u": _roulette,
}
# The three forecasts of Douven's Figure 1, as his Tables 1 and 2 determine them.
CANDIDATES = {
    "D1": (0, 0.3, 0.3, 0, 0, 0, 0, 0.4, 0, 0, 0),
    "D2": (0, 0.3, 0, 0, 0, 0, 0, 0.4, 0, 0.3, 0),
    "D3": (0, 0, 0, 0, 0, 0, 0.3, 0.4, 0.3, 0, 0),
}


@dataclass(frozen=True)
class Correlation:
    """Of a rule's scores with Δ: the mean and standard deviation over the places of the truth."""

    function: str
    rule: str
    hypotheses: int
    mean: float
    sd: float
    published: str | None


@dataclass(frozen=True)
class RuleComparison:
    """The test of two rules' mean correlations: z is positive if the first is higher."""

    function: str
    hypotheses: int
    first: str
    second: str
    z: float
    p: float
    """Two-sided."""


def values_of(function: ValueFunction, hypotheses: int) -> Array:
    """The value under each hypothesis."""
    values = [function(index / (hypotheses - 1)) for index in range(hypotheses)]
    return numbers(values, "a value function's results").astype(float)


def divergence(forecasts: object, truth: int, values: Array) -> Array:
    """Δ, for one forecast or a row of each."""
    gaps: Array = abs(values[truth] - (np.asarray(forecasts) * values).sum(axis=-1))
    return gaps


def candidate_scores(truth: int) -> dict[str, dict[str, float]]:
    """Each candidate's scores and Δ under r: Table 1 for the truth 7, Table 2 for 6."""
    return {
        name: {
            **{rule: score(forecast, truth) for rule, score in RULES.items()},
            "delta": float(divergence(forecast, truth, values_of(_device, len(forecast)))),
        }
        for name, forecast in CANDIDATES.items()
    }


class ValueStudy(Simulation[int, Moments]):
    """Draws `runs` forecasts, uniformly, for each number of hypotheses."""

    def __init__(
        self,
        functions: Mapping[str, ValueFunction] = VALUE_FUNCTIONS,
        hypotheses: Sequence[int] = published.VALUE_SIZES,
        runs: int = RUNS,
        seed: int = 0,
    ) -> None:
        check_runs(runs, seed, least=4)
        if not isinstance(functions, Mapping) or not functions or not len(hypotheses):
            raise InputError("give value functions in a dict by name, and numbers of hypotheses")
        for size in hypotheses:
            # With two, the Brier and ranked probability scores are one rule.
            check_whole("the number of hypotheses", size, 3, MOST_HYPOTHESES)
        self.functions, self.runs, self.seed = dict(functions), runs, seed
        self._values = {
            int(size): np.array([_scaled_values(name, f, size) for name, f in functions.items()])
            for size in hypotheses
        }
        super().__init__(runs * len(self._values))

    def tasks(self) -> Iterator[Task]:
        for number, start in enumerate(range(0, self.runs, _BATCH_RUNS)):
            runs = min(_BATCH_RUNS, self.runs - start)
            for size, values in self._values.items():
                seed = np.random.SeedSequence(self.seed, spawn_key=(size, number))
                yield Task(size, runs, partial(_observe, seed, runs, values))

    @property
    def sizes(self) -> list[int]:
        """The numbers of hypotheses for which there are results."""
        return list(self.totals)

    def by_truth(self, function: str, hypotheses: int) -> dict[str, Array]:
        """By rule, the correlation of score and Δ for each place of the truth: Figure 3."""
        matrices = self.totals[hypotheses].correlations()
        delta = len(RULES) + list(self.functions).index(function)
        return {rule: matrices[:, index, delta] for index, rule in enumerate(RULES)}

    @property
    def correlations(self) -> list[Correlation]:
        """Table 3."""
        rows = []
        for (name, function), size in itertools.product(self.functions.items(), self.sizes):
            for rule, found in self.by_truth(name, size).items():
                douvens = function is VALUE_FUNCTIONS.get(name)
                printed = published.VALUE_TABLE.get((name, rule, size)) if douvens else None
                mean, sd = float(found.mean()), float(found.std(ddof=1))
                rows.append(Correlation(name, rule, size, mean, sd, printed))
        return rows

    @property
    def comparisons(self) -> list[RuleComparison]:
        """Footnote 12: each pair of rules, with all correlations averaged as in Table 3."""
        rows = []
        for (delta, name), size in itertools.product(
            enumerate(self.functions, len(RULES)), self.sizes
        ):
            moments = self.totals[size]
            mean = moments.correlations().mean(axis=0).tolist()
            for (j, second), (i, first) in itertools.combinations(enumerate(RULES), 2):
                z, p = compare_correlations(
                    mean[i][delta], mean[j][delta], mean[i][j], moments.count
                )
                rows.append(RuleComparison(name, size, first, second, z, p))
        return rows


def _scaled_values(name: str, function: ValueFunction, hypotheses: int) -> Array:
    """Values from 0 to 1, which have the same correlations and cannot overflow."""
    values = values_of(function, hypotheses)
    if values.shape != (hypotheses,) or not np.isfinite(values).all():
        raise InputError(f"the value function {name!r} must give one finite number for each chance")
    values = values / (abs(values).max() or 1)
    if not np.ptp(values):
        raise InputError(
            f"the value function {name!r} is the same under all {hypotheses} hypotheses, "
            "so there is nothing to correlate"
        )
    scaled: Array = (values - values.min()) / np.ptp(values)
    return scaled


def _observe(seed: np.random.SeedSequence, runs: int, values: Array) -> Moments:
    """For each place of the truth, the moments of the four scores and of each function's Δ."""
    hypotheses = values.shape[1]
    forecasts = np.random.default_rng(seed).dirichlet(np.ones(hypotheses), runs)
    observations = [
        [
            *(rule(forecasts, truth) for rule in RULES.values()),
            *(divergence(forecasts, truth, row) for row in values),
        ]
        for truth in range(hypotheses)
    ]
    return Moments.of(np.array(observations))
