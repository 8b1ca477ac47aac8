"""Which forecasts are of one event, and which share an outcome and so are not independent.

Forecasters compare fairly only on the events that all of them forecast.
"""

from itertools import combinations

import numpy as np

from amplia.files.column import Column
from amplia.forecasts.contents import combined, first_repeat
from amplia.forecasts.naming import label_key
from amplia.forecasts.options import option
from amplia.forecasts.source import ForecastTable
from amplia.probability.scoring.validation import Array

_MOST_TRIED, _LONGEST_KEY = 12, 4
_FEWEST_CLUSTERS = 5
# Outcomes that agree within clusters must have had at most this chance to: where the user has named
# the events, and where a column is only suggested.
_RISK, _RISK_OF_ADVICE = 0.2, 0.001


class EventFinder:
    """Tells the events of forecasts, given as arrays with an entry for each."""

    def __init__(
        self, source: ForecastTable, rows: Array, authors: Array, groups: Array, outcomes: Array
    ) -> None:
        self._source, self._rows, self._outcomes = source, rows, outcomes
        self._authors, self._groups = authors, groups
        self._forecasters = len(np.unique(authors))

    def events(self, columns: list[Column]) -> Array:
        """Each forecast's event. A forecaster has one forecast of it, and it has one outcome.

        Where all forecasters make several forecasts of each event, each round counts as one.
        """
        events = self._rounds(self._keys(columns))
        if (fault := self._repeat(events)) is not None:
            message = "this is the forecaster's second forecast of this event"
        elif (fault := self._conflict(events)) is not None:
            message = "this event has another outcome in an earlier row"
        else:
            return events
        if better := self._completed(columns):
            message += f"; to tell them apart, give {option('event', better)}"
        raise self._source.table.error(message, int(self._rows[fault]), columns[0].index)

    def is_common(self, events: Array) -> Array:
        """For each forecast, whether every forecaster has one of its event."""
        shared: Array = np.bincount(events)[events] == self._forecasters
        return shared

    def likely_columns(self) -> tuple[list[Column], Array] | None:
        """Columns that could name the events, with those events."""
        named = [column for column in self._source.free if is_called_event(column)]
        for columns in filter(None, (self._source.cluster, named)):
            events = self._rounds(self._keys(columns))
            if self._fits(events) and self.is_common(events).all():
                return columns, events
        likely = self._completed([]) or list(filter(None, [self.likely_cluster()]))
        events = self._rounds(self._keys(likely))
        return (likely, events) if likely and self._fits(events) else None

    def clustering(self, columns: list[Column], is_yes_no: bool) -> list[Column]:
        """Of the columns that name an event, those that say what is forecast and not when.

        A column is dropped if the outcome stays the same along it, as over days, or if just one of
        its values comes true, as among the candidates of a race.
        """
        columns = list(dict.fromkeys(filter(None, [*columns, self._source.group])))

        def without(*dropped: Column) -> Array:
            return self.clusters([column for column in columns if column not in dropped])

        times = [column for column in columns if self._share_outcomes(without(column), _RISK)]
        few = (each for size in (1, 2) if is_yes_no for each in combinations(columns, size))
        rivals = next((each for each in few if self._exclude_each_other(without(*each))), ())
        return [column for column in columns if column not in (*times, *rivals)] or columns

    def likely_cluster(self) -> Column | None:
        """The coarsest unused column within whose values the outcome never changes."""
        few = [c for c in self._candidates() if len(c.values) >= _FEWEST_CLUSTERS]
        return next(
            (c for c in few if self._share_outcomes(self.clusters([c]), _RISK_OF_ADVICE)), None
        )

    def clusters(self, columns: list[Column]) -> Array:
        """Indices that are equal for the forecasts that agree in these columns."""
        parts = [self._source.identities(column)[0][self._rows] for column in columns]
        return combined(parts or [0 * self._rows])

    def _keys(self, columns: list[Column]) -> Array:
        return combined([self.clusters(columns), self._groups])

    def _rounds(self, events: Array) -> Array:
        """The events, split into rounds if most are forecast several times, by all alike."""
        own = combined([events, self._authors])
        times, most = np.bincount(own)[own], np.zeros(len(events), int)
        np.maximum.at(most, events, times)
        if (times < most[events]).any() or 2 * (most > 1).sum() <= (most > 0).sum():
            return events
        order = np.lexsort((self._outcomes, own))
        rounds = np.empty(len(events), int)
        rounds[order] = np.arange(len(events)) - np.searchsorted(own[order], own[order])
        return combined([events, rounds])

    def _repeat(self, events: Array) -> int | None:
        return first_repeat(events * (self._authors.max() + 1) + self._authors)

    def _conflict(self, events: Array) -> int | None:
        firsts = np.unique(events, return_index=True)[1]
        differs = self._outcomes != self._outcomes[firsts][events]
        return int(differs.argmax()) if differs.any() else None

    def _fits(self, events: Array) -> bool:
        is_sound = self._repeat(events) is None and self._conflict(events) is None
        return is_sound and bool(self.is_common(events).any())

    def _candidates(self) -> list[Column]:
        """The unused columns that name something in every row, those with fewest values first."""
        named = self._source.naming()
        return [c for c in named if self._source.identities(c)[0][self._rows].min() >= 0]

    def _completed(self, given: list[Column]) -> list[Column] | None:
        """These columns and a few more, chosen greedily, that together name the events."""

        def fault(columns: list[Column]) -> tuple[bool, int, int]:
            events = self._keys(columns)
            shared = int(self.is_common(events).sum())
            clashes = 2 * len(events) - len(np.unique(combined([events, self._authors])))
            clashes += len(np.unique(combined([events, self._outcomes]))) - events.max()
            return self._most_forecasters(events) < self._forecasters, clashes, -shared

        columns, candidates = given, self._candidates()[:_MOST_TRIED]
        while not (columns and self._fits(self._keys(columns))):
            options = [[*columns, column] for column in candidates if column not in columns]
            if not options or len(columns) - len(given) == _LONGEST_KEY:
                return None
            columns = min(options, key=fault)
        return columns

    def _most_forecasters(self, events: Array) -> int:
        """The most forecasters that any one event has."""
        firsts = np.unique(combined([events, self._authors]), return_index=True)[1]
        return int(np.bincount(events[firsts]).max())

    def _share_outcomes(self, clusters: Array, risk: float) -> bool:
        repeats = np.bincount(self._authors).max() - (clusters.max() + 1)
        by_chance = ((np.bincount(self._outcomes) / len(clusters)) ** 2).sum()
        firsts = np.unique(clusters, return_index=True)[1]
        # A name may come again in another race, so a tenth of what chance would give may differ.
        differing = (self._outcomes != self._outcomes[firsts][clusters]).sum()
        is_steady = 10 * differing <= (1 - by_chance) * (len(clusters) - len(firsts))
        return bool(repeats > 0 and by_chance**repeats < risk and is_steady)

    def _exclude_each_other(self, clusters: Array) -> bool:
        own = combined([clusters, self._authors])
        sizes, true = np.bincount(own), np.bincount(own, self._outcomes)
        return bool(
            clusters.max() + 1 >= _FEWEST_CLUSTERS
            and sizes.mean() > 1.5
            and (true == 1).mean() > 0.9
        )


def is_called_event(column: Column) -> bool:
    """Whether its heading says that it names the events."""
    return label_key(column.heading) == "event"
