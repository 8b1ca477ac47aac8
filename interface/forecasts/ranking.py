"""Each forecaster's mean penalties, ranks and skill, and the differences between forecasters."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import combinations, pairwise

import numpy as np

from amplia.api.result import PlottedResult
from amplia.forecasts.reader import Forecasts
from amplia.logic.deadline import check_time
from amplia.logic.errors import InputError
from amplia.probability.scoring import RULES
from amplia.probability.scoring.comparison import base_rate_scores, mean_with_error, skill
from amplia.probability.scoring.rules import Rule
from amplia.probability.scoring.validation import Array

# Means that differ by less than this share differ only by rounding.
_TIE = 1e-12
# With more forecasters, each is set against the best alone.
_MOST_IN_ALL_PAIRS = 6


@dataclass(frozen=True)
class PairedDifference:
    """By rule, the mean of a forecaster's penalty less that of one who is listed above."""

    against: str
    means: dict[str, float | None]
    standard_errors: dict[str, float | None]


@dataclass(frozen=True)
class ForecasterScores:
    """One forecaster's results, by rule. Tied forecasters share the better rank."""

    forecaster: str
    forecasts: int
    means: dict[str, float]
    skills: dict[str, float | None]
    infinite: int
    """How many forecasts gave 0 to what happened, each making the log score infinite."""
    errors: dict[str, float | None]
    """Where there are clusters, the standard error of each mean."""
    ranks: dict[str, int] = field(default_factory=dict)
    differences: list[PairedDifference] = field(default_factory=list)
    """Empty for the best, and where the events are not known."""


class Ranking(PlottedResult):
    """`standings` has the forecasters, best first by RPS, or by Brier where RPS does not apply.

    With groups, `groups` has the standings within each, and the records are those. `plot` draws a
    reliability diagram.
    """

    _view_name = "ranking:RankingView"

    def __init__(
        self, forecasts: Forecasts, *, summed: bool = False, weights: object = None
    ) -> None:
        self.forecasts, self.categories, self.is_summed = forecasts, forecasts.categories, summed
        self.skipped = sum(forecasts.skipped.values())
        """How many rows could not be scored."""
        scorer = Scorer(forecasts, summed, weights)
        self.rules = list(scorer.rules)
        self.standings = scorer.standings(np.zeros_like(forecasts.groups))[0]
        within = [] if forecasts.by is None else scorer.standings(forecasts.groups)
        self.groups = dict(zip(forecasts.group_names, within, strict=False))

    def remarks(self) -> list[str]:
        """What a reader of the ranking should know.

        >>> from amplia.forecasts import score_file
        >>> score_file({"prob": [0.75, 0.25], "outcome": [1, 0]}).remarks()
        ['The column prob is the probability that outcome is yes.']
        """
        return list(self._view.remarks())


class Scorer:
    """Scores every forecast once, under the rules that apply."""

    def __init__(self, forecasts: Forecasts, summed: bool, weights: object) -> None:
        if weights is not None and not forecasts.is_ordered:
            raise InputError("weights are for VS, which needs categories with an order")
        options: dict[str, dict[str, object]] = {
            "brier": {"summed": summed},
            "rps": {"summed": summed},
            "vs": {"weights": weights},
        }
        self.rules: dict[str, Rule] = {
            name: partial(RULES[name], tolerance=forecasts.tolerance, **options.get(name, {}))
            for name in (RULES if forecasts.is_ordered else ("brier", "log"))
        }
        self._leading = "rps" if forecasts.is_ordered else "brier"
        self._forecasts = forecasts
        self._penalties = {
            name: rule(forecasts.probabilities, forecasts.outcomes)
            for name, rule in self.rules.items()
        }

    def standings(self, groups: Array) -> list[list[ForecasterScores]]:
        """For each group, its forecasters from the best down. `groups` has each forecast's."""
        forecasts = self._forecasts
        cells = groups * len(forecasts.author_names) + forecasts.authors
        # Sorted by event, the forecasts of any two in a group pair up.
        order = np.lexsort((cells,) if forecasts.events is None else (forecasts.events, cells))
        starts = np.flatnonzero(np.diff(cells[order], prepend=-1)).tolist()
        runs = [order[start:end] for start, end in pairwise([*starts, len(order)])]
        members: list[list[tuple[ForecasterScores, Array]]] = [[] for _ in range(groups.max() + 1)]
        for rows, scores in zip(runs, self._scores(runs), strict=True):
            members[groups[rows[0]]].append((scores, rows))
        return list(map(self._ranked, members))

    def _scores(self, runs: list[Array]) -> Iterator[ForecasterScores]:
        forecasts, size = self._forecasts, len(self._forecasts.categories)
        totals = np.array(
            [np.bincount(forecasts.outcomes[r], forecasts.weights[r], size) for r in runs]
        )
        frequencies = totals / totals.sum(axis=1, keepdims=True)
        references = {n: base_rate_scores(r, frequencies).tolist() for n, r in self.rules.items()}
        for index, rows in enumerate(runs):
            check_time()
            own = {name: penalties[rows] for name, penalties in self._penalties.items()}
            weights = forecasts.weights[rows]
            total = float(weights.sum())
            means = {n: math.fsum((p * weights).tolist()) / total for n, p in own.items()}
            clustered = {} if forecasts.clusters is None else own
            yield ForecasterScores(
                forecasts.author_names[forecasts.authors[rows[0]]],
                forecasts.count(rows),
                means,
                {name: skill(mean, references[name][index]) for name, mean in means.items()},
                forecasts.count(rows[np.isinf(own["log"])]),
                {name: self._mean(penalties, rows)[1] for name, penalties in clustered.items()},
            )

    def _ranked(self, members: list[tuple[ForecasterScores, Array]]) -> list[ForecasterScores]:
        for rule in self.rules:
            ordered = sorted(scores.means[rule] for scores, _ in members)
            for scores, _ in members:
                scores.ranks[rule] = 1 + bisect_left(ordered, scores.means[rule] * (1 - _TIE))
        members.sort(key=lambda member: (member[0].ranks[self._leading], member[0].forecaster))
        if self._forecasts.events is not None:
            pairs = [(members[0], other) for other in members[1:]]
            if len(members) <= _MOST_IN_ALL_PAIRS:
                pairs += combinations(members[1:], 2)
            for (better, better_rows), (worse, rows) in pairs:
                worse.differences.append(self._difference(rows, better_rows, better.forecaster))
        return [scores for scores, _ in members]

    def _mean(self, values: Array, rows: Array) -> tuple[float | None, float | None]:
        weights, clusters = self._forecasts.weights, self._forecasts.clusters
        return mean_with_error(values, weights[rows], None if clusters is None else clusters[rows])

    def _difference(self, rows: Array, other_rows: Array, other: str) -> PairedDifference:
        check_time()
        with np.errstate(invalid="ignore"):
            found = {
                n: self._mean(p[rows] - p[other_rows], rows) for n, p in self._penalties.items()
            }
        return PairedDifference(
            other,
            {rule: mean for rule, (mean, _) in found.items()},
            {rule: error for rule, (_, error) in found.items()},
        )
