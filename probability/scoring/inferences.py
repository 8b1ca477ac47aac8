"""Scores for an inferred lower bound r on a true probability p. Higher is better.

They take numbers or arrays, and are exact on Fractions. The formulas follow Thorn and Schurz,
"Ampliative inference under varied entropy levels", section 2.
"""

from fractions import Fraction

import numpy as np

from amplia.logic.errors import InputError
from amplia.probability.scoring.rules import Score
from amplia.probability.scoring.validation import (
    Array,
    first_improbable,
    in_one_arithmetic,
    numbers,
)


def acg(bound: object, truth: object) -> Score:
    """The advantage compared to guessing, 1/3 − |r − p|.

    >>> acg(Fraction(9, 10), 1)
    Fraction(7, 30)
    """
    r, p = _checked(bound=bound, truth=truth)
    guessing = np.array(Fraction(1, 3), dtype=r.dtype)
    return _plain(guessing - abs(r - p))


def spir(bound: object, truth: object) -> Score:
    """The subtle-price-is-right score: r where r ≤ p, and p − r where the bound is too high.

    >>> spir(Fraction(9, 10), Fraction(1, 2))
    Fraction(-2, 5)
    """
    r, p = _checked(bound=bound, truth=truth)
    return _plain(np.where(r <= p, r, p - r))


def eu(bound: object, truth: object, antecedent: object) -> Score:
    """The expected utility of betting by the bound, (p² − (p − r)²) · P(antecedent) / 2.

    >>> eu(Fraction(1, 2), 1, Fraction(1, 2))
    Fraction(3, 16)
    """
    r, p, chance = _checked(bound=bound, truth=truth, antecedent=antecedent)
    return _plain(r * (2 * p - r) * chance / 2)


def _checked(**given: object) -> list[Array]:
    arrays = [numbers(values, "probabilities") for values in given.values()]
    for name, array in zip(given, arrays, strict=True):
        if fault := first_improbable(array):
            row = f", row {fault[0][0]}" if fault[0] else ""
            raise InputError(f"{name}{row}: {fault[1]}")
    try:
        np.broadcast_shapes(*(array.shape for array in arrays))
    except ValueError:
        shapes = ", ".join(f"{name} {np.shape(a)}" for name, a in zip(given, arrays, strict=True))
        raise InputError(f"the shapes do not match: {shapes}") from None
    return in_one_arithmetic(*zip(given.values(), arrays, strict=True))


def _plain(scores: object) -> Score:
    array = np.asarray(scores)
    return array if array.ndim else array.item()
