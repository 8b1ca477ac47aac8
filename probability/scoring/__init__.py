"""Scores for probability forecasts (penalties) and for inferred lower bounds (rewards)."""

from amplia.probability.scoring.inferences import acg, eu, spir
from amplia.probability.scoring.propriety import Lie, better_lie, expected_score, find_lie
from amplia.probability.scoring.rules import RULES, brier, douven_weights, log_score, rps, vs
from amplia.probability.scoring.validation import TOLERANCE, ForecastError

__all__ = [
    "RULES",
    "TOLERANCE",
    "ForecastError",
    "Lie",
    "acg",
    "better_lie",
    "brier",
    "douven_weights",
    "eu",
    "expected_score",
    "find_lie",
    "log_score",
    "rps",
    "spir",
    "vs",
]
