"""Noticing that a table repeats its rows more than independent draws would.

Independent draws give each distinct row a count that is close to Poisson's, so the counts
seldom share a factor. They also give near twins, which differ in one column, along with exact ones.
Copying, joining and oversampling break one or the other.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import bdtrc

from amplia.probability.scoring.validation import Array

_RISK = 0.002
_MOST_COPIES = 100
_FEWEST_ROWS, _LEAST_REPEATS = 30, 1.25
# In a varied column, two rows have one value with at most this chance.
_VARIED = 0.1
# Of the rows that agree in all other columns, this share beyond chance agree in that one too.
_TWIN_SHARE = 0.6


class DistinctRows(NamedTuple):
    """One row for each combination of states, in an order that the table's own does not affect."""

    rows: Array
    weights: Array


def distinct_rows(columns: Sequence[Array], weights: Array) -> DistinctRows:
    """Gather the rows that have the same state in every column."""
    _, rows, places = np.unique(sum(_hashed(columns)), return_index=True, return_inverse=True)
    return DistinctRows(rows, np.bincount(places, weights))


def copies(columns: Sequence[Array], counts: Array) -> float:
    """About how often each observation was copied, or 1. The rows are distinct, and have counts."""
    return _common_factor(counts) or _twin_factor(columns, counts) or 1


def _common_factor(counts: Array) -> float | None:
    """The factor that the counts have more often than chance explains, and most clearly so."""
    sizes, times = np.unique(counts.astype(np.int64), return_counts=True)
    commonest = sizes[np.argsort(-times, kind="stable")[:3]].tolist()
    factors = {*range(2, min(sizes[-1], _MOST_COPIES) + 1), *commonest} - {1}
    # A factor may have been taken from one of the counts, so one count is no evidence.
    chances = {
        k: bdtrc(multiples - 2, len(counts) - 1, _chance_of_a_multiple(k))
        for k in factors
        if (multiples := int(times[sizes % k == 0].sum())) > 2
    }
    if (divisor := int(np.gcd.reduce(sizes))) > 1:
        chances[divisor] = min(chances.get(divisor, 1), float(divisor) ** (1 - len(sizes)))
    best = min(chances, key=lambda k: (chances[k], -k), default=None)
    return best if best and chances[best] < _RISK else None


def _chance_of_a_multiple(factor: int) -> float:
    """At most this, for any Poisson count. It is highest where the mean is the factor itself."""
    return max(1 / factor, 1.15 / math.sqrt(2 * math.pi * factor))


def _twin_factor(columns: Sequence[Array], counts: Array) -> float | None:
    mean = float(counts.mean())
    if len(counts) < _FEWEST_ROWS or not _LEAST_REPEATS <= mean <= _MOST_COPIES:
        return None
    agreeing = [
        _pairs(np.bincount(states + 1, counts)) / _pairs(counts.sum()) for states in columns
    ]
    if min(agreeing) > _VARIED:
        return None
    whole = sum(_hashed(columns))
    for part, by_chance in zip(_hashed(columns), agreeing, strict=True):
        near = _pairs(np.bincount(np.unique(whole - part, return_inverse=True)[1], counts))
        if _pairs(counts) / near < by_chance + _TWIN_SHARE * (1 - by_chance):
            return None
    return mean


def _pairs(counts: Array) -> float:
    return float((counts * (counts - 1)).sum())


def _hashed(columns: Sequence[Array]) -> Iterator[Array]:
    """A random 64-bit number for each state of each column. Two rows' sums hardly ever collide."""
    luck = np.random.default_rng(0)
    for states in columns:
        yield luck.integers(2**64, size=states.max() + 2, dtype=np.uint64)[states]
