"""Tests of rows: exact binomial ones with Bonferroni's correction, and the likelihood ratio."""

import math
from fractions import Fraction
from typing import Literal

import numpy as np
from scipy.special import rel_entr

from amplia.logic.language.base import Statement
from amplia.probability.learning.confidence import lower_limit
from amplia.probability.learning.observations import Counts
from amplia.probability.scoring.validation import Array

Agreement = Literal["holds", "within chance", "contradicted", "no rows"]

RISK = 0.05
"""The chance that any true statement of a base is called contradicted."""


def agreement(statement: Statement, counts: Counts, statements: int) -> Agreement:
    """One of so many statements is contradicted if chance cannot explain its frequency.

    A default without a number is taken to say that it holds more often than not.
    """
    if (frequency := counts.frequency) is None:
        return "no rows"
    if statement.lower is None or statement.upper is None:
        lower, upper, holds = Fraction(1, 2), Fraction(1), 2 * frequency > 1
    else:
        lower, upper = statement.lower, statement.upper
        holds = lower <= frequency <= upper
    if holds:
        return "holds"
    risk = RISK / statements / (2 if lower > 0 and upper < 1 else 1)
    is_high = lower_limit(counts.verified, counts.falsified, risk) > upper
    is_low = lower_limit(counts.falsified, counts.verified, risk) > 1 - lower
    return "contradicted" if is_high or is_low else "within chance"


def dependence_bits(flags: Array, states: Array, weights: Array) -> float:
    """The log likelihood ratio, in bits, by which the flags of rows depend on their states."""
    table = np.array([np.bincount(states, weights * side) for side in (flags, ~flags)])
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    return float(rel_entr(table, expected).sum()) / math.log(2)
