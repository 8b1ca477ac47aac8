"""Expected scores, and whether a verisimilitude-sensitive rule pays for lying."""

from dataclasses import dataclass
from fractions import Fraction
from functools import partial

import numpy as np

from amplia.logic.errors import InputError
from amplia.probability.scoring.rules import Rule, Score, douven_weights, vs
from amplia.probability.scoring.validation import (
    TOLERANCE,
    Array,
    checked_forecasts,
    checked_weights,
    fractions,
    in_one_arithmetic,
)


@dataclass(frozen=True)
class Lie:
    """A report that someone who holds `belief` expects to score better than the belief itself."""

    belief: tuple[Fraction, ...]
    report: tuple[Fraction, ...]
    expected_if_honest: Fraction
    expected_if_lying: Fraction


def expected_score(rule: Rule, forecast: object, belief: object = None) -> Score:
    """The penalty that `forecast` can expect if outcomes follow `belief`, by default itself.

    >>> from amplia.probability.scoring import brier
    >>> expected_score(brier, [Fraction(1, 2), Fraction(1, 2)])
    Fraction(1, 4)
    """
    belief = forecast if belief is None else belief
    reported, believed = _single(forecast), _single(belief)
    if len(reported) != len(believed):
        raise InputError(
            f"the forecast has {len(reported)} categories and the belief {len(believed)}"
        )
    reported, believed = in_one_arithmetic((forecast, reported), (belief, believed))
    # An outcome held impossible adds nothing, even where its penalty is infinite.
    possible = np.flatnonzero(believed)
    return sum((believed[possible] * rule(reported, possible)).tolist())


def better_lie(belief: object, weights: object = None) -> Lie | None:
    """The report with the best expected VS score, found exactly; None if honesty is as good.

    The belief is first scaled to sum to exactly 1. `weights` are as for `vs`.

    >>> better_lie([Fraction(1, 3)] * 3).report
    (Fraction(4, 15), Fraction(7, 15), Fraction(4, 15))
    """
    believed = fractions(_single(belief))
    believed = believed / believed.sum()
    if weights is None:
        weights = douven_weights(len(believed))
    matrix = fractions(checked_weights(weights, len(believed)))
    report = _cheapest_report(matrix @ believed, matrix.diagonal() * believed)
    honest, lying = (
        expected_score(partial(vs, weights=matrix), forecast, believed)
        for forecast in (believed, report)
    )
    return Lie(tuple(believed), tuple(report), honest, lying) if lying < honest else None


def find_lie(weights: object) -> Lie | None:
    """A belief at which the VS rule with these weights pays for lying; None if it is proper.

    >>> find_lie([[1, 1, 1], [1, 1, 1], [1, 1, 1]]) is None
    True
    """
    matrix = fractions(checked_weights(weights))
    size = len(matrix)
    # Honesty is best at a belief b without zeros only if b_i Σ_j b_j (ω_ij − ω_ii) is the same for
    # every i. If that holds at the even belief and at each that doubles one category, it holds
    # at all beliefs.
    for doubled in (None, *range(size)):
        shares = [2 if category == doubled else 1 for category in range(size)]
        if lie := better_lie([Fraction(share, sum(shares)) for share in shares], matrix):
            return lie
    return None


def _single(forecast: object) -> Array:
    array = checked_forecasts(forecast, TOLERANCE)
    if array.ndim != 1:
        raise InputError("give one forecast here, not rows of them")
    return array


def _cheapest_report(curvature: Array, pull: Array) -> Array:
    """The distribution q that minimises Σ curvature_i q_i² − 2 pull_i q_i.

    At the optimum q_i = max(0, pull_i + shift) / curvature_i, for the shift that makes q sum to 1.
    """
    report = np.full(len(pull), Fraction(0), dtype=object)
    costless, used = np.flatnonzero(curvature == 0), np.flatnonzero(curvature)
    wanted = pull[used] / curvature[used]
    if len(costless) and wanted.sum() <= 1:
        report[used] = wanted
        report[costless[0]] = 1 - report.sum()
        return report
    while True:
        shift = (1 - (pull[used] / curvature[used]).sum()) / (1 / curvature[used]).sum()
        shares = (pull[used] + shift) / curvature[used]
        if shares.min() >= 0:
            report[used] = shares
            return report
        used = used[shares > 0]
