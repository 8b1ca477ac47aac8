"""Simultaneous confidence limits: Clopper and Pearson's, with a weighted Bonferroni correction.

Every rule that could be written about the columns gets a share of the risk before any row is seen,
and the shares sum to at most 1. So the limits hold together, however the rules were then chosen.
Short rules get more. So do round thresholds, and since every decimal number and day has its share,
a threshold may be chosen from the data. The rows must be drawn independently, and a categorical
attribute must have no values but those declared.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from fractions import Fraction

from scipy.special import betaincinv

from amplia.logic.language.attributes import Numeric
from amplia.logic.language.notation import decimal_text
from amplia.probability.learning.features import Box, Feature, Mask
from amplia.probability.learning.observations import Counts


@dataclass(frozen=True)
class LowerBounds:
    """Gives a rule its confidence limit or, without a `confidence`, its frequency."""

    columns: int
    """How many columns the features were chosen from."""
    confidence: float | None
    copies: float = 1
    """How many rows count as one observation."""

    def of(
        self, given: Sequence[tuple[Feature, Mask]], result: tuple[Feature, Mask], counts: Counts
    ) -> Fraction:
        """A limit counts every row that may falsify the rule, so missing cells cannot raise it."""
        if self.confidence is None:
            frequency = counts.frequency or Fraction(0)
            return frequency if isinstance(counts.verified, int) else _rounded_down(frequency)
        risk = (1 - self.confidence) * self.share(given, result)
        against = counts.falsified + counts.unknown
        return _rounded_down(
            lower_limit(counts.verified / self.copies, against / self.copies, risk)
        )

    def share(self, given: Sequence[tuple[Feature, Mask]], result: tuple[Feature, Mask]) -> float:
        """The rule's share of the risk. Each order of its conditions would have had one."""
        shares = [_condition_share(*condition) / self.columns for condition in (*given, result)]
        return _count_share(len(given) + 1) * math.factorial(len(given)) * math.prod(shares)


def _rounded_down(bound: float | Fraction) -> Fraction:
    scale = 10 ** (3 if 0.01 < bound < 0.999 else 5)
    return Fraction(math.floor(bound * scale), scale)


def conditions_of(box: Box, features: Sequence[Feature]) -> list[tuple[Feature, Mask]]:
    """A conjunction as `LowerBounds` takes it."""
    return [(features[index], mask) for index, mask in box]


def lower_limit(hits: float, misses: float, risk: float) -> float:
    """The probability below which so many hits would have had a chance of less than `risk`."""
    limit = float(betaincinv(hits, misses + 1, risk)) if hits else 0
    return limit if 0 < limit < 1 else 0


def _count_share(count: int) -> float:
    """Shares for 1, 2, 3 and so on, which sum to 1."""
    return 1 / (count * (count + 1))


def _condition_share(feature: Feature, mask: Mask) -> float:
    if feature.is_ordered:
        ends = [end for end in feature.thresholds(mask) if end is not None]
        is_date = isinstance(feature.attribute, Numeric) and feature.attribute.is_date
        shares = [1 / date.max.toordinal() if is_date else threshold_share(end) for end in ends]
        return math.prod(shares) / 3  # From, below, or between.
    inside = mask.bit_count()
    fewer = min(inside, feature.size - inside)
    return _count_share(fewer) / 2 / math.comb(feature.size, inside)


def threshold_share(threshold: Fraction) -> float:
    """A decimal's share, by its sign, its order of magnitude and its significant digits."""
    if not threshold:
        return 1 / 4
    whole, _, decimals = (decimal_text(abs(threshold)) or "").partition(".")
    significant = (whole + decimals).lstrip("0")
    order = len(significant) - len(decimals) - 1
    digits = len(significant.rstrip("0"))
    return _count_share(abs(order) + 1) / 4 * _count_share(digits) / 9 * 10.0 ** (1 - digits)
