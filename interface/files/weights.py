"""The column that says how many observations each row of a table stands for."""

import math
import shlex
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from amplia.files.cells import word_key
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

    The plainer the heading says so, the less of the grid is needed.
    """
    name, others = (
        word_key(column.heading),
        [c for c in table.columns if c is not column and c.heading],
    )
    cells = math.prod(len(other.values) for other in others)
    if name in _COUNT_WORDS or name.startswith(("count_of", "number_of_rows")):
        is_likely = True
    elif name in _WEAK_WORDS or name.startswith(("n_", "num_", "number_")):
        is_likely = cells <= 4 * len(table)
    else:
        is_last = column is table.columns[-1]
        is_likely = (
            is_last and len(others) > 1 and 3 * cells <= 4 * len(table) and len(column.values) > 2
        )
    if not is_likely or not 1 < len(table) <= cells or column.values == ["1"]:
        return False
    if not all(
        cell.replace(",", "").replace(" ", "").removesuffix(".0").isdecimal()
        for cell in column.values
    ):
        return False
    return len(set(zip(*(other.codes for other in others), strict=True))) == len(table)
