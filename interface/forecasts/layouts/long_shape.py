"""Recognising long form, which has a row for each category of each forecast.

Such rows also read as yes-or-no forecasts, which score otherwise. They are known by their sums:
the rows of one event have different categories, one outcome, and probabilities that add up to 1.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from amplia.files.column import Column
from amplia.forecasts import contents
from amplia.forecasts.layouts.wide import ABOUT_ONE, labels_of
from amplia.forecasts.naming import label_key
from amplia.forecasts.options import listed, option
from amplia.forecasts.source import ForecastTable
from amplia.logic import limits
from amplia.probability.scoring.validation import Array

_SAMPLED_EVENTS = 9
# So much of the sample must look like long form. Faults in the rest are then reported as such.
_LEAST_SHARE, _LEAST_SHARE_OF_PAIRS = 0.4, 0.7
_KEY_COLUMNS, _LONGEST_KEY = 8, 3


class LongShape(NamedTuple):
    """The column of categories, and the columns that together name an event."""

    category: Column
    event: list[Column]


def lists_labels(
    source: ForecastTable, labels: list[str], enough: int | None = None
) -> list[Column]:
    """The free columns among whose cells are `enough` of these labels, by default most."""
    wanted = set(map(label_key, labels))
    few = (c for c in source.free if len(c.values) <= limits.TABLE_COLUMNS)
    least = enough or len(wanted) // 2 + 1
    return [c for c in few if len(wanted.intersection(map(label_key, c.values))) >= least]


def find_shape(source: ForecastTable, probability: Column, outcome: Column) -> LongShape | None:
    """The shape, if the table is in long form."""
    values = contents.numbers(probability, source.scale)
    values /= 100 if (values > 1).mean() > 0.5 else 1
    told = _told_categories(source)
    if told and told[0] in source.event:
        return None  # Then each category is an event of its own.
    listing = lists_labels(source, labels_of(outcome))
    answers = source.answers(outcome) if contents.is_mostly_yes_or_no(outcome) else None
    candidates = told or (listing if answers is None else _likely_categories(source, values))
    found: dict[bytes, LongShape] = {}
    for event in _keys(source) if candidates else ():
        events = _sampled_events(source, event)
        share = _share_that_fit(events, values, answers, may_repeat=bool(listing))
        for shape in (
            LongShape(c, event) for c in candidates if c not in event and share >= _LEAST_SHARE
        ):
            codes = source.identities(shape.category)[0]
            is_signed = bool(told) or answers is None or _is_called_category(shape.category)
            if codes.tobytes() in found or not _each_once(events, codes):
                continue
            if is_signed or _sums_suffice(source, shape, events, share):
                found[codes.tobytes()] = shape
    shapes = [s for s in found.values() if _is_called_category(s.category)] or [*found.values()]
    if len(shapes) > 1:
        choices = "\n".join(f"add {option('category', shape.category)}" for shape in shapes)
        raise source.table.error(f"several columns could name each row's category:\n{choices}")
    if shapes:
        return shapes[0]
    if not told and (answers is not None or not listing or len(labels_of(listing[0])) <= 2):
        return None
    if not source.event:
        raise source.table.error(
            "with a row for each category, the probabilities of one event must sum to 1; "
            "name the columns that tell the events apart with --event"
        )
    return LongShape(candidates[0], source.event)


def _each_once(events: list[Array], codes: Array) -> bool:
    return 2 * sum(len({*codes[rows].tolist()}) == len(rows) for rows in events) >= len(events)


def _sums_suffice(
    source: ForecastTable, shape: LongShape, events: list[Array], share: float
) -> bool:
    """With no other sign of long form, it takes several events that share their categories."""
    codes, names = source.identities(shape.category)
    sizes = list(map(len, events))
    # Two yes-or-no forecasts sum to 1 by chance too often.
    if all(len(c.values) == 1 for c in shape.event) or (
        share < _LEAST_SHARE_OF_PAIRS and max(sizes) == 2
    ):
        return False
    if len(names) in sizes:
        return True
    if len(np.unique(codes[np.concatenate(events)])) == sum(sizes):
        return False
    raise source.table.error(
        f"the rows of an event sum to 1, but the events differ in their {shape.category.heading}: "
        f"{', '.join(names):.200}\nto score each row as a yes-or-no forecast, add "
        f"{option('event', [*shape.event, shape.category])}\n"
        f"if these are the categories, add {option('category', shape.category)}",
        None,
        shape.category.index,
    )


def _told_categories(source: ForecastTable) -> list[Column]:
    """The columns that the options allow as that of the categories."""
    if source.options.category is not None:
        return [source.table.column(source.options.category)]
    return lists_labels(source, listed(source.options.categories), enough=2)


def _is_called_category(column: Column) -> bool:
    return label_key(column.heading) == "category"


def _likely_categories(source: ForecastTable, values: Array) -> list[Column]:
    """With n categories in each forecast, the mean probability is 1/n. Misspellings add to n."""
    known = values[np.isfinite(values)]
    few = (c for c in source.free if 1 < len(c.values) <= limits.TABLE_COLUMNS and len(known))
    return [c for c in few if 0.6 < known.mean() * len(source.identities(c)[1]) < 2]


def _keys(source: ForecastTable) -> Iterator[list[Column]]:
    """The sets of columns that might name an event, the smallest first."""
    if source.event:
        yield source.event
        return
    repeating = [c for c in source.free if len(c.values) < len(c)]
    yield from ([column] for column in repeating)
    varying = [column for column in repeating if len(column.values) > 1][:_KEY_COLUMNS]
    for size in range(2, _LONGEST_KEY + 1):
        yield from map(list, combinations(varying, size))
    yield []


def _sampled_events(source: ForecastTable, event: list[Column]) -> list[Array]:
    """The rows of a few forecasts, from all over the table."""
    columns = [c for c in (*event, source.forecaster, source.group) if c is not None]
    count = len(source.table)
    parts = [source.identities(column)[0] for column in columns] or [np.zeros(count)]
    found = {}
    for row in np.linspace(0, count - 1, _SAMPLED_EVENTS).astype(int):
        rows = np.flatnonzero(parts[0] == parts[0][row])
        for part in parts[1:]:
            rows = rows[part[rows] == part[row]]
        found[rows[0]] = rows
    return list(found.values())


def _share_that_fit(
    events: list[Array], values: Array, answers: Array | None, may_repeat: bool
) -> float:
    """The share of rows whose event sums to 1 and has one outcome. The rest may be faults.

    `may_repeat` allows for categories that are themselves called yes and no, or 1 and 0.
    """

    def has_one_outcome(said: Array) -> bool:
        return bool((said == 1).sum() == 1 or (may_repeat and said.min() == said.max()))

    judged = [
        rows
        for rows in events
        if not np.isnan(values[rows]).any() and (answers is None or answers[rows].max() >= 0)
    ]
    fitting = sum(
        len(rows)
        for rows in judged
        if len(rows) > 1
        and abs(values[rows].sum() - 1) <= ABOUT_ONE
        and (answers is None or has_one_outcome(answers[rows]))
    )
    return fitting / sum(map(len, judged)) if judged else 0
