"""Maximum entropy in many runs at once, over lists of worlds.

The method is that of `amplia.probability.maxent`: iterative scaling with damped Newton steps on the
premises' log-odds. As for the systems, a premise's number is a lower limit. The hidden distribution
meets the premises and has no zero, so no world is forced to 0.
"""

from itertools import cycle, islice

import numpy as np

from amplia.logic.deadline import check_time
from amplia.logic.errors import AmpliaError
from amplia.probability.scoring.validation import Array
from amplia.probability.studies.entropy.language import Language

_TOLERANCE = 1e-10
_MOST_ROUNDS, _ACTIVE_SET_ROUNDS = 2000, 6
_DAMPINGS = (1.0, 0.1, 10.0, 0.02)


def estimates(language: Language, premises: Array, probabilities: Array) -> Array:
    """The probability of each conditional of the language, a row for each run."""
    sides = np.stack(language.sides(premises), axis=2).astype(float)
    # A number may have been rounded to 1.
    leasts = np.minimum(probabilities, 1 - 1e-12)
    runs = _Runs(sides, leasts, np.zeros(leasts.shape))
    masses, open_runs = np.empty((len(premises), 2**language.atoms)), np.arange(len(premises))
    for damping in islice(cycle(_DAMPINGS), _MOST_ROUNDS):
        check_time()
        runs = runs.scaled().improved(damping)
        masses[open_runs] = runs.masses
        going = runs.residual > _TOLERANCE + 1e-14 * runs.weights.max(axis=1)
        if not going.any():
            found: Array = np.minimum(language.probabilities(masses)[0], 1)
            return found
        open_runs = open_runs[going]
        runs = _Runs(runs.sides[going], runs.leasts[going], runs.weights[going])
    raise AmpliaError("the fit of maximum entropy did not converge in a run of the study")


class _Runs:
    """The axes are runs, premises, the verifying and the falsifying side, and worlds."""

    def __init__(self, sides: Array, leasts: Array, weights: Array) -> None:
        self.sides, self.leasts, self.weights = sides, leasts, weights
        self.features = sides[:, :, 0] - leasts[..., None] * (sides[:, :, 0] + sides[:, :, 1])
        self.targets = np.log(leasts / (1 - leasts))
        logs = np.einsum("rk,rkw->rw", weights, self.features)
        top = logs.max(axis=1, keepdims=True)
        self.masses = np.exp(np.maximum(logs - top, -700))
        self.log_mass = np.log(self.masses.sum(axis=1)) + top[:, 0]
        self.totals = np.einsum("rksw,rw->rks", sides, self.masses)
        self.slacks = np.log(self.totals[..., 0] / self.totals[..., 1]) - self.targets
        self.residual = np.abs(np.minimum(self.slacks, weights)).max(axis=1)

    def scaled(self) -> "_Runs":
        """After one sweep."""
        weights, masses = self.weights.copy(), self.masses.copy()
        for k in range(weights.shape[1]):
            verified, falsified = np.einsum("rsw,rw->sr", self.sides[:, k], masses)
            step = np.maximum(self.targets[:, k] - np.log(verified / falsified), -weights[:, k])
            weights[:, k] += step
            masses *= np.exp(step[:, None] * self.features[:, k])
        return _Runs(self.sides, self.leasts, weights)

    def improved(self, damping: float) -> "_Runs":
        """After a Newton step, in the runs where it gains."""
        shares = self.sides * (self.masses[:, None, None] / self.totals[..., None])
        jacobian = np.einsum("rkw,rjw->rkj", shares[:, :, 0] - shares[:, :, 1], self.features)
        binding = self.slacks < self.weights
        ridge = (damping * self.residual / (1 + self.weights.max(axis=1) / 100))[:, None] + 1e-13
        for _ in range(_ACTIVE_SET_ROUNDS):
            diagonal = np.where(binding, ridge, 1)[..., None] * np.eye(binding.shape[1])
            wanted = -np.where(binding, self.slacks, self.weights)[..., None]
            step = np.linalg.solve(jacobian * binding[..., None] + diagonal, wanted)[..., 0]
            slacks = self.slacks + np.einsum("rkj,rj->rk", jacobian, step) + ridge * step
            binding, before = slacks < self.weights + step, binding
            if (binding == before).all():
                break
        trial = _Runs(self.sides, self.leasts, np.maximum(self.weights + step, 0))
        gain = self.log_mass - trial.log_mass
        blur = 1e-14 * (1 + self.weights.max(axis=1))
        better = (gain > blur) | ((gain > -blur) & (trial.residual < self.residual))
        weights = np.where(better[:, None], trial.weights, self.weights)
        return _Runs(self.sides, self.leasts, weights)
