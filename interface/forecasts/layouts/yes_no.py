"""One probability and a yes-or-no outcome in each row, or one probability for each forecaster."""

import numpy as np

from amplia.files.column import Column
from amplia.forecasts.contents import MISSING, is_mostly_yes_or_no, is_pending, yes_or_no
from amplia.forecasts.layouts.wide import labels_of
from amplia.forecasts.naming import label_key, stem, yes_no_key
from amplia.forecasts.options import option
from amplia.forecasts.source import Entries, ForecastTable
from amplia.logic.errors import InputError
from amplia.probability.scoring.validation import Array


def read(
    source: ForecastTable, columns: list[Column], outcome: Column, labels: list[str]
) -> Entries:
    """`labels` may have the outcome whose probability is given."""
    if len(labels) > 1:
        raise InputError("with one probability, --outcomes is the one label that it is for")
    if len(columns) > 1 and source.forecaster is not None:
        message = "this column names the forecasters, so --probability can name only one column"
        raise source.table.error(message, None, source.forecaster.index)
    label = labels[0] if labels else _label_in_heading(columns[0], outcome)
    categories, outcomes = _outcomes(source, outcome, label)
    source.require_decided(outcomes, outcome)
    given = source.probabilities(columns)
    # A row is skipped for all its forecasters, so that they keep the same events.
    given[np.isnan(given).any(axis=1)] = np.nan
    count, width = given.shape
    authors = np.tile(np.arange(width), count)
    subject = f"the column {columns[0].heading}" if width == 1 else "each forecaster's column"
    entries = Entries(
        categories,
        np.column_stack([1 - given.ravel(), given.ravel()]),
        np.repeat(outcomes, width),
        np.repeat(np.arange(count), width),
        columns,
        f"{subject} is the probability that {outcome.heading} is {categories[1]}",
        is_yes_no=True,
    )
    if width > 1:
        entries.forecasters = authors, [column.heading for column in columns]
        entries.sizes = (authors == 0).astype(int)
    if source.options.percent and 0 < np.nan_to_num(given).max() <= 0.01:
        entries.notes.append("as percentages, no probability is above 1%")
    return entries


def _label_in_heading(column: Column, outcome: Column) -> str | None:
    """As in `p_rain` beside rain and dry, or in `proba_0`."""
    carried = stem(column.heading)
    if is_mostly_yes_or_no(outcome):
        return "no" if carried in ("0", "no", "false") else None
    return next((x for x in labels_of(outcome) if label_key(x) == label_key(carried)), None)


def _outcomes(source: ForecastTable, column: Column, label: str | None) -> tuple[list[str], Array]:
    seen = labels_of(column)
    if is_mostly_yes_or_no(column) and (label is None or yes_no_key(label) in ("0", "1")):
        answers = source.answers(column)
        if label is None or yes_or_no(label):
            return ["no", "yes"], answers
        return ["yes", "no"], np.where(answers < 0, answers, 1 - answers)
    if label is None:
        if len(seen) == 2:
            choices = (f"if it is of {x!r:.60}, add {option('outcomes', [x])}" for x in seen)
            message = "the outcomes are not yes and no, so say what the probability is of:\n"
            raise column.error(message + "\n".join(choices), column.values.index(seen[0]))
        return ["no", "yes"], source.answers(column)
    others = [x for x in seen if label_key(x) != label_key(label)]
    if len(others) == len(seen) > 1:
        raise InputError(f"no outcome is {label!r:.60}; they are {', '.join(seen):.200}")
    categories = [others[0] if others else f"not {label}", label]
    indices = {label_key(name): index for index, name in enumerate(categories)}

    def index_of(cell: str) -> int | None:
        return indices.get(label_key(cell), MISSING if is_pending(cell) else None)

    hint = f"a third beside {categories[0]!r:.60} and {label!r:.60}, and one probability covers two"
    return categories, source.outcomes(column, index_of, hint)
