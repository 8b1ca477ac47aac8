"""The column that says how many observations each row of a table stands for."""

import math
import shlex
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from amplia.files.cells import ratio, word_key
from amplia.files.column import Column
from amplia.files.table import Table
from amplia.logic import limits

NO_WEIGHT = "none"
"""In place of a column's name, this says that each row counts once."""

_COUNT_WORDS = {"count", "counts", "cnt", "freq", "frequency", "tally", "n_obs", "nobs"}
_WEAK_WORDS = {"n", "num", "number", "total", "times", "cases", "weight", "weights", "wt", "w"}


def weight_column(table: Table, name: object, unused: Iterable[Column]) -> Column | None:
    """The column of this name. Without a name, ask about an `unused` one that looks like counts."""
    if name is not None:
        is_none = str(name).lower() == NO_WEIGHT and table.find(NO_WEIGHT) is None
        return None if is_none else table.column(str(name))
    for column in unused:
        if _looks_like_counts(table, column):
            raise table.error(
                f"is {column.heading!r:.60} the number of times that each row was seen?\n"
                f"if it is, add --weight {shlex.quote(column.heading)}\n"
                f"if each row counts once, add --weight {NO_WEIGHT}",
                None,
                column.index,
            )
    return None


def row_weights(table: Table, column: Column | None, whole: bool = False) -> NDArray[np.float64]:
    """Each row's weight, which is 1 without a column. If `whole`, the weights must be counts."""
    if column is None:
        return np.ones(len(table))
    for code, number in enumerate(column.floats):
        if number is None or not 0 <= number < math.inf or (whole and not number.is_integer()):
            kind = "a count, such as 0 or 12" if whole else "a weight, which is a number from 0 up"
            cause = f"{column.values[code]!r:.60} is not" if column.values[code] else "this lacks"
            raise column.error(f"{cause} {kind}", code)
    weights = np.array(column.floats, float)[column.codes]
    if not 0 < weights.sum() <= limits.TOTAL_WEIGHT:
        fault = (
            f"sum to over the limit of {limits.TOTAL_WEIGHT:,}" if weights.any() else "are all zero"
        )
        raise table.error(f"the weights {fault}", None, column.index)
    return weights


def _looks_like_counts(table: Table, column: Column) -> bool:
    """Counts are whole numbers beside rows that never repeat, and often fill a grid.

    The more plainly the heading says so, the less of the grid is needed.
    """
    others = [other for other in table.columns if other is not column and other.heading]
    name, grid = word_key(column.heading), math.prod(len(other.values) for other in others)
    if name in _WEAK_WORDS or name.startswith(("n_", "num_", "number_")):
        is_likely = grid <= 4 * len(table)
    else:
        is_last = column is table.columns[-1] and len(others) > 1 and len(column.values) > 2
        is_likely = name in _COUNT_WORDS or (is_last and 3 * grid <= 4 * len(table))
    if not is_likely or not 1 < len(table) <= grid or column.values == ["1"]:
        return False
    numbers = (ratio(cell) for cell in column.values)
    if not all(pair and pair[0] >= 0 == pair[0] % pair[1] for pair in numbers):
        return False
    return len(set(zip(*(other.codes for other in others), strict=True))) == len(table)
