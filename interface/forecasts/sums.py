"""How far from 1 the probabilities of a forecast in a table may sum."""

import math

import numpy as np

from amplia.forecasts.options import headings
from amplia.forecasts.source import Entries, ForecastTable
from amplia.probability.scoring import TOLERANCE, ForecastError
from amplia.probability.scoring.validation import Array, checked_forecasts

# A larger gap is hardly due to rounding, however many the categories.
_MOST_BY_ROUNDING = 0.1
_NOISE = 1e-9


def checked_tolerance(source: ForecastTable, entries: Entries, kept: Array) -> float:
    """The tolerance that the `kept` forecasts meet: as given, or what their rounding explains."""
    probabilities, given = entries.probabilities[kept], source.options.tolerance
    gaps = abs(probabilities.sum(axis=1) - 1)
    loose = int((gaps > TOLERANCE + _NOISE).sum())
    tolerance = TOLERANCE if given is None else given
    if given is None and loose:
        tolerance = max(TOLERANCE, _by_rounding(probabilities))
    try:
        checked_forecasts(probabilities, tolerance)
    except ForecastError as error:
        message = error.cause
        if len(entries.columns) > 1:
            message += f"; the categories were taken to be {headings(entries.columns)}"
            message += " (see --categories)"
        if (needed := math.ceil(100 * gaps.max() - _NOISE) / 100) <= 2 * _MOST_BY_ROUNDING:
            message += f"\nto score the forecasts as they stand, add --tolerance {needed:g}"
        row = int(entries.rows[kept[error.row]])
        raise source.table.error(message, row, entries.columns[0].index) from None
    if given is None and loose:
        entries.notes.append(
            f"the sum is off 1 by up to {gaps.max():.2g} in {loose:,} forecast{'s' * (loose > 1)}, "
            "which rounding explains; nothing was rescaled"
        )
    return tolerance


def _by_rounding(probabilities: Array) -> float:
    """Each of n numbers that were rounded to d places is off by at most half of 10^-d."""
    for unit in (0.01, 0.001, 0.0001):
        steps = probabilities / unit
        if abs(steps - np.rint(steps)).max() < 1e-6:
            return min(_MOST_BY_ROUNDING, float(probabilities.shape[1]) * unit / 2)
    return 0
