"""Means and covariances that can be gathered batch by batch."""

from dataclasses import dataclass

import numpy as np

from amplia.probability.scoring.validation import Array


@dataclass(frozen=True)
class Moments:
    """A summary of observations of several variables. Leading axes hold separate experiments."""

    count: int
    mean: Array
    scatter: Array
    """The sums of products of deviations from the mean."""

    @classmethod
    def of(cls, values: Array) -> "Moments":
        """Summarise an array whose last two axes are the variables and the observations."""
        mean = values.mean(axis=-1)
        deviations = values - mean[..., None]
        # Unlike a matrix product, einsum adds in the same order on any number of threads.
        return cls(values.shape[-1], mean, np.einsum("...in,...jn->...ij", deviations, deviations))

    def __add__(self, other: "Moments") -> "Moments":
        count = self.count + other.count
        shift = other.mean - self.mean
        between = shift[..., :, None] * shift[..., None, :] * (self.count * other.count / count)
        mean = self.mean + shift * (other.count / count)
        return Moments(count, mean, self.scatter + other.scatter + between)

    def average(self, variable: int) -> tuple[float, float]:
        """A variable's mean and its standard error."""
        return float(self.mean[variable]), self._error(self.scatter[variable, variable])

    def ratio(self, above: int, below: int) -> tuple[float, float]:
        """The ratio of two means and its standard error, by the delta method."""
        ratio, scatter = self.mean[above] / self.mean[below], self.scatter
        residual = (
            scatter[above, above]
            - 2 * ratio * scatter[above, below]
            + ratio**2 * scatter[below, below]
        )
        return float(ratio), self._error(residual / self.mean[below] ** 2)

    def correlations(self) -> Array:
        """Pearson's coefficient for each pair of variables."""
        spread = np.sqrt(np.diagonal(self.scatter, axis1=-2, axis2=-1))
        matrix: Array = self.scatter / (spread[..., :, None] * spread[..., None, :])
        return matrix

    def _error(self, scatter: float) -> float:
        return float(np.sqrt(max(0.0, scatter) / (self.count - 1) / self.count))
