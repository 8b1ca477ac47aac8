"""What a column holds: probabilities, yes or no, or names."""

from collections.abc import Sequence

import numpy as np

from amplia.files.cells import is_missing, name_key, ratio, truth
from amplia.files.column import Column
from amplia.forecasts.naming import label_key
from amplia.probability.scoring.validation import Array

MISSING, TIE = -1, -2
"""In place of the index of an outcome, or of a name."""

_PENDING = {"pending", "tbd", "tba", "open", "unresolved", "unknown", "none", "missing"}
_PENDING |= {"void", "cancelled", "canceled", "postponed", "-", "–", "—", "."}
_TIES = {"tie", "draw", "push"}
_SAMPLE_ROWS = 1_000
_MOST_SPELLINGS = 50


def is_pending(cell: str) -> bool:
    """Whether the cell is missing, or says that there is nothing yet."""
    return is_missing(cell) or name_key(cell) in _PENDING


def yes_or_no(cell: str) -> int | None:
    """1, 0, MISSING or TIE; None for anything else."""
    if (answer := truth(label_key(cell))) is not None:
        return int(answer)
    if is_pending(cell):
        return MISSING
    number = ratio(cell)
    return TIE if name_key(cell) in _TIES or (number and 2 * number[0] == number[1]) else None


def holds_yes_or_no(column: Column) -> bool:
    """Whether the column has a yes or a no, and otherwise only ties and gaps."""
    if len(column.values) > _MOST_SPELLINGS:
        return False
    answers = set(map(yes_or_no, column.values))
    return None not in answers and not answers.isdisjoint({0, 1})


def is_mostly_yes_or_no(column: Column) -> bool:
    """Whether the column was meant to hold yes or no, though some cell may be wrong."""
    if len(column.values) > _MOST_SPELLINGS:
        return False
    answers = [yes_or_no(cell) for cell in _sample(column)]
    return answers.count(0) + answers.count(1) > answers.count(None) or holds_yes_or_no(column)


def holds_probabilities(column: Column, scale: int = 1) -> bool:
    """Whether most filled cells are numbers from 0 to `scale`."""
    cells = _sample(column)
    numbers = (ratio(cell, "," if "," in cell else ".") for cell in cells)
    return 2 * sum(1 for n in numbers if n and 0 <= n[0] <= scale * n[1]) > len(cells)


def _sample(column: Column) -> list[str]:
    codes = column.codes[:: 1 + len(column) // _SAMPLE_ROWS]
    cells = [cell for code in codes if not is_pending(cell := column.values[code])]
    return cells or [cell for cell in column.values[:_SAMPLE_ROWS] if not is_pending(cell)]


def by_row(column: Column, of_values: Sequence[object] | Array) -> Array:
    """Spread over the rows what is known of each distinct cell."""
    return np.take(np.asarray(of_values), column.codes)


def numbers(column: Column, scale: int = 1) -> Array:
    """Each row's number over `scale`, or NaN. A cell like 70% has its own scale."""
    values = np.array(column.floats, dtype=float)
    if scale != 1:
        values[["%" not in cell and "％" not in cell for cell in column.values]] /= scale
    return by_row(column, values)


def identities(column: Column) -> tuple[Array, list[str]]:
    """For each row the index of its name, and the names as they are first spelled."""
    indices: dict[str, int] = {"": MISSING}
    names: list[str] = []
    found = []
    for cell in column.values:
        found.append(indices.setdefault(name_key(cell), len(names)))
        if found[-1] == len(names):
            names.append(cell)
    return by_row(column, found), names


def combined(parts: Sequence[Array]) -> Array:
    """Indices from 0 that are equal in two rows just where all the parts are."""
    keys = np.zeros(len(parts[0]), dtype=np.int64)
    for part in parts:
        keys = keys * (int(part.max()) - MISSING + 1) + (part - MISSING)
        keys = np.unique(keys, return_inverse=True)[1]
    return keys


def first_repeat(keys: Array) -> int | None:
    """The first index whose key came before."""
    is_repeat = np.ones(len(keys), dtype=bool)
    is_repeat[np.unique(keys, return_index=True)[1]] = False
    return int(is_repeat.argmax()) if is_repeat.any() else None
