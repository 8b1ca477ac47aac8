"""Reading long form: a row for each category of each forecast."""

import numpy as np

from amplia.files.column import Column
from amplia.forecasts import contents
from amplia.forecasts.contents import MISSING, TIE, combined, first_repeat
from amplia.forecasts.layouts.long_shape import LongShape
from amplia.forecasts.layouts.wide import ABOUT_ONE
from amplia.forecasts.naming import label_key
from amplia.forecasts.options import headings, listed, option
from amplia.forecasts.source import Entries, ForecastTable
from amplia.logic import limits
from amplia.logic.errors import InputError
from amplia.probability.scoring.validation import Array


def read(source: ForecastTable, probability: Column, outcome: Column, shape: LongShape) -> Entries:
    """Gather each forecast's rows. A category that has no row has the probability 0."""
    source.event = shape.event
    category = source.use([shape.category])[0]
    categories, places = _categories(source, category)
    roles = [c for c in (source.forecaster, source.group, *shape.event) if c is not None]
    keys = combined([source.identities(c)[0] for c in roles] or [np.zeros(len(places), int)])
    _, starts, keys = np.unique(keys, return_index=True, return_inverse=True)
    starts, keys = np.sort(starts), np.argsort(np.argsort(starts))[keys]
    if len(starts) * len(categories) > limits.TABLE_BYTES // 8:
        raise source.table.error("the events must share their categories", None, category.index)
    is_named = np.all([places >= 0, *(source.identities(c)[0] >= 0 for c in roles)], axis=0)
    named = np.flatnonzero(is_named)
    if (repeat := first_repeat(keys[named] * len(categories) + places[named])) is not None:
        message = "this category comes twice in one forecast; see --event and --forecaster"
        for column in source.naming():
            names = source.identities(column)[0]
            known = is_named & (names >= 0)
            if first_repeat(combined([keys[known], names[known]])) is None:
                event = option("event", [*shape.event, category, column])
                message += (
                    f"\nif each row is a yes-or-no forecast of its {column.heading}, add {event}"
                )
                break
        raise source.table.error(message, int(named[repeat]), category.index)
    outcomes = _outcomes(source, outcome, categories, places, keys, starts)
    probabilities = np.zeros((len(starts), len(categories)))
    probabilities[keys[named], places[named]] = source.probabilities([probability])[named, 0]
    sizes = np.bincount(keys)
    short = np.bincount(keys[named], minlength=len(starts)) < len(categories)
    if (short := short & (probabilities.sum(axis=1) < 1 - ABOUT_ONE)).any():
        cause = "this forecast lacks the row of a category"
        source.may_skip(cause, int(starts[short.argmax()]), category)
        probabilities[short] = np.nan
    _require_order(source, category, categories, places[named], keys[named])
    reading = f"a forecast has a row for each value of {category.heading}"
    if shape.event:
        reading += f", and {headings(shape.event)} names its event"
    return Entries(
        categories,
        probabilities,
        outcomes,
        starts,
        [probability],
        reading,
        owners=keys,
        sizes=sizes,
    )


def _categories(source: ForecastTable, column: Column) -> tuple[list[str], Array]:
    """The categories in their order, and each row's place in it."""
    places, names = source.names(column, "category")
    if not 2 <= len(names) <= limits.TABLE_COLUMNS:
        message = f"there must be from 2 to {limits.TABLE_COLUMNS:,} categories"
        raise source.table.error(message, None, column.index)
    if not (given := listed(source.options.categories)):
        return names, places
    indices = {label_key(name): index for index, name in enumerate(given)}
    if len(indices) < len(given):
        raise InputError("a category is named twice in --categories")
    if absent := [name for name in names if label_key(name) not in indices]:
        message = f"{absent[0]!r:.60} is not among --categories"
        raise column.error(message, column.values.index(absent[0]))
    return given, np.array([*(indices[label_key(name)] for name in names), MISSING])[places]


def _require_order(
    source: ForecastTable, column: Column, categories: list[str], places: Array, keys: Array
) -> None:
    """The order of the rows is that of the categories only if all forecasts agree on it."""
    if source.options.unordered or listed(source.options.categories) or len(categories) == 2:
        return
    order = np.argsort(keys, kind="stable")
    if ((np.diff(keys[order]) == 0) & (np.diff(places[order]) < 0)).any():
        raise source.table.error(
            "the forecasts list the categories in different orders, and RPS and VS need one\n"
            "if they have no order, add --unordered\n"
            f"otherwise put them in order in {option('categories', categories)}",
            None,
            column.index,
        )


def _outcomes(
    source: ForecastTable,
    column: Column,
    categories: list[str],
    places: Array,
    keys: Array,
    starts: Array,
) -> Array:
    """A row says whether its category came true, or which did."""
    indices = {label_key(name): index for index, name in enumerate(categories)}

    def index_of(cell: str) -> int | None:
        return indices.get(label_key(cell), MISSING if contents.is_pending(cell) else None)

    answers = source.answers(column) if contents.is_mostly_yes_or_no(column) else None
    if answers is not None and None not in map(index_of, column.values):
        # The categories are called yes and no too. A label is the same throughout its forecast.
        answers = None if (answers == answers[starts][keys]).all() else answers
    if answers is not None:
        said = np.where(answers == 1, places, np.where(answers == TIE, TIE, MISSING))
    else:
        hint = f"not a category; the categories are {', '.join(categories):.200}"
        said = source.outcomes(column, index_of, hint)
    rows = np.flatnonzero(said != MISSING)
    firsts = rows[np.unique(keys[rows], return_index=True)[1]]
    outcomes, deciding = np.full(len(starts), MISSING), starts.copy()
    outcomes[keys[firsts]], deciding[keys[firsts]] = said[firsts], firsts
    if (differs := said[rows] != outcomes[keys[rows]]).any():
        message = "this is a second outcome for one event"
        raise source.table.error(message, int(rows[differs.argmax()]), column.index)
    source.require_decided(outcomes, column, deciding)
    return outcomes
