"""From a table in any layout to the forecasts that can be scored and compared."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from amplia.files.column import Column
from amplia.files.table import Table, parse_table
from amplia.files.weights import row_weights
from amplia.forecasts.contents import MISSING, TIE
from amplia.forecasts.events import EventFinder, is_called_event
from amplia.forecasts.layouts.choice import read_entries
from amplia.forecasts.options import ReadingOptions, headings, listed, option
from amplia.forecasts.source import Entries, ForecastTable
from amplia.forecasts.sums import checked_tolerance
from amplia.logic.concurrency import cached
from amplia.probability.scoring.validation import Array

_EVERYONE = "all"


@dataclass(frozen=True)
class Forecasts:
    """A forecast in each row of `probabilities`. The other arrays have an index for each."""

    categories: list[str]
    probabilities: Array
    outcomes: Array
    authors: Array
    author_names: list[str]
    groups: Array
    group_names: list[str]
    by: str | None
    """The heading of the column of groups."""
    events: Array | None
    """None if the events are not known. Otherwise every forecaster has the same ones."""
    weights: Array
    """For how many forecasts each stands, or if some weight is fractional, how much it matters."""
    clusters: Array | None
    """Where forecasts are not independent, an index that those of one cluster share."""
    cluster_columns: list[str]
    is_yes_no: bool
    is_ordered: bool
    tolerance: float
    skipped: dict[str, int]
    """How many rows could not be scored, by cause."""
    unshared: int
    """How many rows were left out since not every forecaster has their event."""
    ignored: list[str]
    """The headings of columns that were not used."""
    notes: list[str]

    @cached
    def are_counted(self) -> bool:
        """Whether the weights are counts."""
        return not (self.weights % 1).any()

    def count(self, rows: Array) -> int:
        """How many forecasts these stand for."""
        return int(self.weights[rows].sum()) if self.are_counted else len(self.weights[rows])

    @property
    def forecasters(self) -> list[str]:
        """Each forecast's author, by name."""
        return [self.author_names[author] for author in self.authors.tolist()]


def read_forecasts(text: str, source: str = "<text>", **options: Any) -> Forecasts:
    """Read CSV text, which messages call `source`. The options are those of `score_file`."""
    chosen = ReadingOptions(**options)
    return forecasts_in(parse_table(text, source, chosen.mentioned()), chosen)


def forecasts_in(table: Table, options: ReadingOptions) -> Forecasts:
    """The forecasts of a table, without the rows that are skipped or not shared."""
    if not len(table := table.filled()):
        raise table.error("there are no forecasts below this header")
    source = ForecastTable(table, options)
    entries = read_entries(source)
    weights = _weights(source, entries)
    sizes = entries.sizes * (weights > 0 if (weights % 1).any() else weights)
    authors, names = entries.forecasters or _names(source, source.forecaster, "forecaster", entries)
    groups, group_names = _names(source, source.group, "group", entries)
    labels = [authors, groups, *(_names(source, c, "event", entries)[0] for c in source.event)]
    labels += [_names(source, column, "cluster", entries)[0] for column in source.cluster]
    kept, skipped = _scorable(table, entries, np.min(labels, axis=0), sizes)
    if not len(kept := kept[weights[kept] > 0]):
        raise table.error("no row is left to score: each is skipped or has the weight 0")
    tolerance = checked_tolerance(source, entries, kept)
    if absent := sorted({*range(len(names))} - {*np.unique(authors[kept]).tolist()}):
        lost = ", ".join(names[author] for author in absent)
        entries.notes.append(f"every row was skipped of {lost:.200}")
    finder = EventFinder(
        source, entries.rows[kept], authors[kept], groups[kept], entries.outcomes[kept]
    )
    events = _events(source, entries, finder, kept, len(names) - len(absent))
    cluster_columns, clusters = _clusters(source, entries, finder, events)
    unshared = 0
    if events is not None:
        common = finder.is_common(events)
        if not common.any():
            message = "no event has a forecast by every forecaster, so they cannot be compared"
            raise table.error(message, None, source.event[0].index)
        unshared, kept, events = int(sizes[kept[~common]].sum()), kept[common], events[common]
        clusters = clusters if clusters is None else clusters[common]
        _require_equal(source, weights[kept], events, entries.rows[kept], "forecasts of this event")
    is_ordered = not (options.unordered or entries.is_yes_no)
    if is_ordered and len(entries.categories) > 2 and not listed(options.categories):
        entries.notes.append(
            "RPS and VS take the categories in the order shown: give --categories for another, "
            "or --unordered if they have none"
        )
    return Forecasts(
        entries.categories,
        entries.probabilities[kept],
        entries.outcomes[kept],
        *_renumbered(authors[kept], names),
        *_renumbered(groups[kept], group_names),
        by=None if source.group is None else source.group.heading,
        events=events,
        weights=weights[kept],
        clusters=clusters,
        cluster_columns=[column.heading for column in cluster_columns],
        is_yes_no=entries.is_yes_no,
        is_ordered=is_ordered,
        tolerance=tolerance,
        skipped=skipped,
        unshared=unshared,
        ignored=[column.heading for column in source.free if column not in source.cluster],
        notes=[*filter(None, [entries.reading]), *table.notes, *entries.notes],
    )


def _weights(source: ForecastTable, entries: Entries) -> Array:
    weights = row_weights(source.table, source.counter)
    if entries.owners is not None:
        _require_equal(
            source, weights, entries.owners, np.arange(len(weights)), "rows of this forecast"
        )
    return weights[entries.rows]


def _require_equal(
    source: ForecastTable, weights: Array, keys: Array, rows: Array, what: str
) -> None:
    if source.counter is None:
        return
    _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    if (differs := weights != weights[firsts][places]).any():
        message = f"the {what} must have one weight, and this is another"
        raise source.table.error(message, int(rows[differs.argmax()]), source.counter.index)


def _names(
    source: ForecastTable, column: Column | None, what: str, entries: Entries
) -> tuple[Array, list[str]]:
    if column is None:
        return np.zeros(len(entries.rows), dtype=int), [_EVERYONE]
    indices, names = source.names(column, what)
    return indices[entries.rows], names


def _renumbered(indices: Array, names: list[str]) -> tuple[Array, list[str]]:
    present, indices = np.unique(indices, return_inverse=True)
    return indices, [names[index] for index in present.tolist()]


def _scorable(
    table: Table, entries: Entries, labels: Array, sizes: Array
) -> tuple[Array, dict[str, int]]:
    """The entries that can be scored, and how many rows each cause takes from the rest."""
    faults = {
        "a missing forecast": np.isnan(entries.probabilities).any(axis=1),
        "a missing or pending outcome": entries.outcomes == MISSING,
        "a tie for the outcome": entries.outcomes == TIE,
        "no forecaster, event or group": labels == MISSING,
    }
    sound, skipped = np.ones(len(sizes), dtype=bool), {}
    for cause, has_fault in faults.items():
        if count := int(sizes[sound & has_fault].sum()):
            skipped[cause] = count
        sound &= ~has_fault
    if not sound.any():
        raise table.error(f"no row is left to score: each has {' or '.join(skipped)}")
    return np.flatnonzero(sound), skipped


def _events(
    source: ForecastTable, entries: Entries, finder: EventFinder, kept: Array, forecasters: int
) -> Array | None:
    """The events of the kept entries. Where they are needed and not known, a note says so."""
    if source.event:
        return finder.events(source.event)
    if entries.forecasters:
        return entries.rows[kept]
    if forecasters == 1:
        return None
    advice = "name the column of events with --event"
    if likely := finder.likely_columns():
        columns, events = likely
        common = finder.is_common(events)
        if common.all() and (columns is source.cluster or all(map(is_called_event, columns))):
            source.event = columns
            return events
        advice = f"add {option('event', columns)}"
        if not common.all():
            shared = int(common.sum()) // forecasters
            advice += (
                f" (by {headings(columns)} they share only {shared:,} event{'s' * (shared > 1)})"
            )
    entries.notes.append(
        "the events are not known, so the forecasters may have been scored on different ones, "
        f"and then the ranks mislead. To compare them on common events, {advice}"
    )
    return None


def _clusters(
    source: ForecastTable, entries: Entries, finder: EventFinder, events: Array | None
) -> tuple[list[Column], Array | None]:
    """The clusters that are asked for, or else that the events show. A note offers likely ones."""
    if source.cluster:
        return source.cluster, finder.clusters(source.cluster)
    if events is None:
        return [], None
    if source.event:
        clusters = finder.clusters(columns := finder.clustering(source.event, entries.is_yes_no))
        if clusters.max() < events.max():
            return columns, clusters
    if len(events) > len(np.unique(events)) and (likely := finder.likely_cluster()):
        entries.notes.append(
            f"forecasts with one value of {likely.heading} have one outcome. If they are about one "
            f"thing, the standard errors are too small: add {option('cluster', [likely])}"
        )
    return [], None
