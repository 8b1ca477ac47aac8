"""Comparing forecasts: skill against the base rate, standard errors and reliability."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from amplia.probability.scoring.validation import Array

_Z_95 = 1.959963984540054


def base_rate_scores(rule: Callable[[Array, int], Array], frequencies: Array) -> Array:
    """For each row of frequencies, the mean penalty of always forecasting just those."""
    means = np.zeros(len(frequencies))
    for outcome in range(frequencies.shape[1]):
        seen = frequencies[:, outcome] > 0
        if seen.any():
            means[seen] += frequencies[seen, outcome] * rule(frequencies[seen], outcome)
    return means


def skill(score: float, reference: float) -> float | None:
    """The skill score, 1 − score / reference. None where the reference cannot be beaten.

    >>> skill(0.125, 0.25)
    0.5
    """
    return 1 - score / reference if reference > 0 else None


def mean_with_error(
    values: Array, weights: Array, clusters: Array | None = None
) -> tuple[float | None, float | None]:
    """The weighted mean and its standard error. An infinite value leaves both undefined.

    With `clusters` that is the cluster-robust error of Liang and Zeger, times √(G / (G − 1)) for G
    clusters. Without them values are independent, and a whole weight counts so many of them.

    >>> mean_with_error(np.array([0.25, 0.5]), np.ones(2))
    (0.375, 0.125)
    >>> mean_with_error(np.array([0.25, 0.25, 0.5, 0.5]), np.ones(4), np.array([0, 0, 1, 1]))
    (0.375, 0.125)
    """
    if not np.isfinite(values).all():
        return None, None
    total = weights.sum()
    mean = float((values * weights).sum() / total)
    if clusters is None and not (weights % 1).any():
        units, squares = total, (weights * (values - mean) ** 2).sum()
    else:
        places = (
            np.arange(len(values))
            if clusters is None
            else np.unique(clusters, return_inverse=True)[1]
        )
        sums = np.bincount(places, weights * (values - mean))
        units, squares = len(sums), (sums**2).sum()
    return mean, float(math.sqrt(squares * units / (units - 1)) / total) if units > 1 else None


class Reliability(NamedTuple):
    """For each bin of probabilities that is not empty: what was forecast and what happened."""

    forecast: Array
    observed: Array
    size: Array
    lower: Array
    upper: Array
    """With `lower`, Wilson's 95% interval for the observed frequency."""


def reliability(
    probabilities: Array, happened: Array, weights: Array, bins: int = 10
) -> Reliability:
    """The points of a reliability diagram, over bins of equal width that include their top."""
    # Rounding keeps 1 - 0.7 in the bin of 0.3.
    places = np.maximum(np.ceil(np.round(probabilities * bins, 9)).astype(int) - 1, 0)
    counts = np.bincount(places, weights)
    filled = counts > 0
    count = counts[filled]
    observed = np.bincount(places, happened * weights)[filled] / count
    spread = _Z_95**2 / count
    centre = (observed + spread / 2) / (1 + spread)
    half = np.sqrt(spread * observed * (1 - observed) + spread**2 / 4) / (1 + spread)
    forecast = np.bincount(places, probabilities * weights)[filled] / count
    return Reliability(forecast, observed, count, centre - half, centre + half)
