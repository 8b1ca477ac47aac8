"""A column of probabilities for each category. The outcome is a label, or a 1 among zeros.

A column that an outcome names is a category. Another column of probabilities is one if the rows
need it to sum to 1, and is none if it breaks most of their sums. Otherwise it may or may not be
one. That is never guessed, since even a column of zeros changes the scores.
"""

import numpy as np

from amplia.files.cells import looks_numeric, name_key
from amplia.files.column import Column
from amplia.forecasts.contents import (
    MISSING,
    TIE,
    is_mostly_yes_or_no,
    is_pending,
    numbers,
    yes_or_no,
)
from amplia.forecasts.naming import families, label_key, partners, stem, yes_no_key
from amplia.forecasts.options import headings, option
from amplia.forecasts.source import Entries, ForecastTable
from amplia.logic import limits
from amplia.logic.errors import InputError
from amplia.probability.scoring.validation import Array

ABOUT_ONE = 0.05
"""So near to 1, a sum suggests that its terms are one forecast."""
_NOISE = 1e-9


def labels_of(column: Column) -> list[str]:
    """The distinct outcomes, as far as a table could have columns for them."""
    cells = [cell for cell in column.values[: 2 * limits.TABLE_COLUMNS] if not is_pending(cell)]
    first = {label_key(cell): cell for cell in reversed(cells)}
    return [cell for cell in cells if first[label_key(cell)] is cell]


def named_by(source: ForecastTable, outcome: Column) -> list[dict[Column, str]]:
    """The sets of columns that the outcomes could be naming."""
    exact = set(map(name_key, outcome.values))
    columns = {*source.probable(100), *(c for c in source.free if name_key(c.heading) in exact)}
    return _families(outcome, [column for column in source.free if column in columns])


def _families(outcome: Column, columns: list[Column]) -> list[dict[Column, str]]:
    cells = outcome.values[: 2 * limits.TABLE_COLUMNS]
    return families(cells, columns, yes_no=is_mostly_yes_or_no(outcome))


def read_labelled(
    source: ForecastTable, columns: list[Column], outcome: Column, labels: list[str]
) -> Entries:
    """`columns` and their `labels` are found if they are not given."""
    columns = columns or _labelled_columns(source, outcome)
    _require_two(source, columns)
    if labels and not len(labels) == len(set(map(label_key, labels))) == len(columns):
        raise InputError(f"--outcomes needs a label of its own for each of {headings(columns)}")
    exact = {name_key(name): i for i, name in enumerate(labels or [c.heading for c in columns])}
    if labels:
        key, carried = label_key, list(map(label_key, labels))
    else:
        key = yes_no_key if is_mostly_yes_or_no(outcome) else label_key
        family = next(iter(_families(outcome, columns)), {})
        carried = [family.get(column) or key(column.heading) for column in columns]
    loose = {label: index for index, label in enumerate(carried) if carried.count(label) == 1}

    def index_of(cell: str) -> int | None:
        found = exact.get(name_key(cell), loose.get(key(cell)))
        undecided = yes_or_no(cell)
        return undecided if found is None and undecided in (MISSING, TIE) else found

    hint = f"not a category; the categories are {', '.join(labels) or headings(columns)}"
    if not labels and all(index_of(label) is None for label in labels_of(outcome)):
        hint += _labels_to_add(columns, labels_of(outcome))
    outcomes = source.outcomes(outcome, index_of, hint)
    source.require_decided(outcomes, outcome)
    reading = f"the outcomes {', '.join(labels)} stand for the categories in turn" if labels else ""
    return _entries(source, columns, outcomes, reading)


def _labelled_columns(source: ForecastTable, outcome: Column) -> list[Column]:
    named = named_by(source, outcome)
    if len(named) > 1:
        choices = "\n".join(f"add {option('categories', family)}" for family in named[:5])
        raise source.table.error(f"several sets of columns could be the categories:\n{choices}")
    return _category_columns(source, list(named[0]) if named else [])


def _labels_to_add(columns: list[Column], labels: list[str]) -> str:
    """Outcomes may be numbered, or be the categories' initials."""
    ordered = [stem(column.heading)[:1].upper() for column in columns]
    if all(map(looks_numeric, labels)):
        first = 0 if any(label_key(x) == "0" for x in labels) else 1
        ordered = [str(first + index) for index in range(len(columns))]
    if len(set(ordered)) == len(columns) and {*map(label_key, labels)} <= {
        *map(label_key, ordered)
    }:
        return f"; if they are called {', '.join(ordered)} here, add {option('outcomes', ordered)}"
    return "; if they are called otherwise here, list those labels in their order with --outcomes"


def read_flagged(source: ForecastTable, columns: list[Column], flags: list[Column]) -> Entries:
    """Where `columns` or `flags` are not given, they are paired by their headings."""
    if flags:
        source.use(flags)
        columns = _columns_for(source, columns, flags)
    else:
        pairs = partners(columns or source.probable(100), source.flags)
        flags = source.use(pairs.values())
        columns = columns or _category_columns(source, list(pairs))
        if unpaired := [column for column in columns if column not in pairs]:
            message = "no column says whether this came true; name one for each with --outcomes"
            raise source.table.error(message, None, unpaired[0].index)
    answers = np.column_stack([source.answers(flag) for flag in flags])
    marked = answers == 1
    if (several := marked.sum(axis=1) > 1).any():
        row = int(several.argmax())
        second = flags[np.flatnonzero(marked[row])[1]]
        raise source.table.error(
            "a second outcome is marked in this row; to score one column alone, add "
            f"{option('probability', columns[0])} {option('outcome', flags[0])}",
            row,
            second.index,
        )
    outcomes = np.where(marked.any(axis=1), marked.argmax(axis=1), MISSING)
    outcomes[(answers == TIE).any(axis=1)] = TIE
    source.require_decided(outcomes, flags[answers[(outcomes < 0).argmax()].argmin()])
    return _entries(source, columns, outcomes, f"the outcomes are marked in {headings(flags)}")


def _columns_for(source: ForecastTable, given: list[Column], flags: list[Column]) -> list[Column]:
    owners = {flag: c for c, flag in partners(given or source.probable(100), flags).items()}
    by_name = [owners[flag] for flag in flags] if len(owners) == len(flags) else []
    columns = given or source.use(by_name) or _category_columns(source, [])
    if len(columns) != len(flags):
        raise InputError(
            f"--outcomes names {len(flags)} columns, and the probabilities are in "
            f"{headings(columns) or 'none'}; name as many with --categories"
        )
    if by_name and columns != by_name:
        ordered = sorted(flags, key=lambda flag: columns.index(owners[flag]))
        raise InputError(
            "by their names, the outcomes are not in the order of the categories; "
            f"give {option('outcomes', ordered)}"
        )
    return columns


def are_exclusive(source: ForecastTable, flags: list[Column]) -> bool:
    """Whether no row has a yes in two of the columns."""
    return bool(np.sum([source.answers(flag) == 1 for flag in flags], axis=0).max() <= 1)


def _require_two(source: ForecastTable, columns: list[Column]) -> None:
    if len(columns) < 2:
        raise source.table.error(
            "two or more columns must hold probabilities, unless the outcomes are yes and no"
        )


def _entries(
    source: ForecastTable, columns: list[Column], outcomes: Array, reading: str
) -> Entries:
    categories = [column.heading for column in columns]
    probabilities = source.probabilities(columns)
    return Entries(categories, probabilities, outcomes, np.arange(len(outcomes)), columns, reading)


def _category_columns(source: ForecastTable, named: list[Column]) -> list[Column]:
    """From left to right, the `named` columns and the others that are categories."""
    scale = 100 if _are_percentages(source, named) else source.scale
    candidates = [column for column in source.probable(scale) if column not in named]
    chosen, doubtful = _sort_out(source, named, candidates, scale) if candidates else (named, [])
    if len(chosen) < 2:
        chosen, doubtful = [*named, *candidates], []
    chosen = _in_order(chosen)
    if doubtful:
        raise source.table.error(
            f"the column {doubtful[0].heading!r:.60} may or may not be a category: no outcome "
            "names it, and the probabilities sum to 1 without it\n"
            f"if it is none, add {option('categories', chosen)}\n"
            f"if it is one, add {option('categories', _in_order([*chosen, doubtful[0]]))}",
            None,
            doubtful[0].index,
        )
    # This refuses two columns of one name.
    return source.use(source.table.column(column.heading) for column in chosen)


def _in_order(columns: list[Column]) -> list[Column]:
    return sorted(columns, key=lambda column: column.index)


def _are_percentages(source: ForecastTable, named: list[Column]) -> bool:
    """If so, the categories are still found, so that the message can be about `--percent`."""
    if not named:
        return not source.graded()
    return any((numbers(column) > 1).mean() > 0.5 for column in named)


def _sort_out(
    source: ForecastTable, named: list[Column], candidates: list[Column], scale: int
) -> tuple[list[Column], list[Column]]:
    """The categories, and the columns in doubt."""
    sums = sum((numbers(c, scale) for c in named), np.zeros(len(source.table)))
    complete = np.isfinite(sums)
    gaps = sums[complete] - 1
    terms = {c: np.nan_to_num(numbers(c, scale)[complete]).clip(-2, 2) for c in candidates}
    chosen = list(named)
    for column in sorted(candidates, key=lambda c: (c in source.flags, _distance(gaps + terms[c]))):
        if _distance(gaps + terms[column]) < _distance(gaps) - _NOISE:
            chosen.append(column)
            gaps = gaps + terms[column]

    def fits(gaps: Array) -> bool:
        near = abs(gaps) <= max(ABOUT_ONE, source.options.tolerance or 0)
        return 2 * near.sum() >= len(gaps) > 0

    return chosen, [c for c in candidates if c not in chosen and fits(gaps + terms[c])]


def _distance(gaps: Array) -> float:
    return float(abs(gaps).sum())
