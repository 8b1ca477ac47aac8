"""Checks on what is to be scored. They yield arrays of floats, or of Fractions if given those."""

import math
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from amplia.logic.errors import InputError

Array = NDArray[Any]

# How far from 1 a forecast may sum: enough for 0.33, 0.33, 0.33.
TOLERANCE = 0.01
_BLOCK = 2**14
_FLOAT_SLACK = 1e-9
_SINGLE_PRECISION_SLACK = 1e-5


class ForecastError(InputError):
    """A forecast or its outcome is unusable. `row` and `category` index from 0."""

    def __init__(self, cause: str, row: int, category: int | None = None) -> None:
        where = f"row {row}" if category is None else f"row {row}, category {category}"
        super().__init__(f"{where}: {cause}")
        self.cause, self.row, self.category = cause, row, category

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.cause, self.row, self.category)


def is_exact(array: Array) -> bool:
    """Whether the array holds Fractions."""
    return bool(array.dtype == object)


def fractions(array: Array) -> Array:
    """The array in Fractions. A float counts as the decimal that it prints as."""
    if is_exact(array):
        return array
    exact = [Fraction(repr(number)) for number in array.ravel().tolist()]
    return np.array(exact, dtype=object).reshape(array.shape)


def numbers(values: object, what: str) -> Array:
    """An array of Fractions if the values are Fractions or Decimals, perhaps with integers."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"the rows of {what} differ in length") from None
    if isinstance(values, np.ma.MaskedArray):
        array = np.where(np.ma.getmaskarray(values), np.nan, array)
    if array.dtype.kind in "biuf":
        return array.astype(float, copy=False)
    items = np.asarray(values, dtype=object).ravel().tolist()
    for index, item in enumerate(items):
        if not isinstance(item, Real | Decimal):
            row = f"row {index // math.prod(array.shape[1:])}: " if array.ndim > 1 else ""
            raise InputError(f"{row}{what} must be numbers, not {item!r:.40}")
    if all(isinstance(x, Rational) or (isinstance(x, Decimal) and x.is_finite()) for x in items):
        return np.array([Fraction(item) for item in items], dtype=object).reshape(array.shape)
    return array.astype(float)


def in_one_arithmetic(*pairs: tuple[object, Array]) -> list[Array]:
    """Given values and their arrays: all Fractions if some are and the rest were integers."""
    arrays = [array for _, array in pairs]
    if any(map(is_exact, arrays)) and all(
        is_exact(array) or np.asarray(given).dtype.kind in "biu" for given, array in pairs
    ):
        return [fractions(array) for array in arrays]
    return [array.astype(float, copy=False) for array in arrays]


def blocks(rows: Array) -> Iterator[slice]:
    """Runs of rows that stay in the processor's cache from one step to the next."""
    step = max(1, _BLOCK // rows.shape[1])
    return (slice(start, start + step) for start in range(0, len(rows), step))


def row_sums(rows: Array) -> Array:
    """The same as `sum(axis=1)`, which is several times as slow on short rows."""
    return rows @ np.ones(rows.shape[1], dtype=rows.dtype)


def first_improbable(array: Array) -> tuple[tuple[int, ...], str] | None:
    """The index of the first entry that is no probability, and what is wrong with it."""
    if array.size == 0 or (array.min() >= 0 and array.max() <= 1):
        return None
    index = tuple(np.argwhere(~np.asarray((array >= 0) & (array <= 1)))[0].tolist())
    value = array[index]
    fault = "negative" if value < 0 else "above 1" if value > 1 else "not a number"
    return index, f"the probability {value} is {fault}"


def checked_forecasts(forecast: object, tolerance: float) -> Array:
    """One forecast, or a row for each."""
    if not 0 <= tolerance < 1:
        raise InputError(f"the tolerance must be at least 0 and below 1, not {tolerance}")
    array = numbers(forecast, "probabilities")
    if array.ndim not in (1, 2) or array.shape[-1] < 2:
        raise InputError(
            "a forecast is a probability for each of two or more categories, and several "
            f"forecasts are a row each; this has the shape {array.shape}"
        )
    rows = np.atleast_2d(array)
    single_precision = getattr(forecast, "dtype", None) == np.float32
    allowed = tolerance + (_SINGLE_PRECISION_SLACK if single_precision else _FLOAT_SLACK)
    for block in blocks(rows):
        if fault := first_improbable(rows[block]):
            (row, category), cause = fault
            raise ForecastError(cause, block.start + row, category)
        totals = row_sums(rows[block])
        if max(totals.max() - 1, 1 - totals.min()) > allowed:
            row = int(np.argmax(abs(totals - 1) > allowed))
            raise ForecastError(
                f"the probabilities sum to {float(totals[row]):.10g}, "
                f"which is not within {float(tolerance):g} of 1",
                block.start + row,
            )
    return array


def checked_outcomes(outcome: object, forecasts: Array) -> Array:
    """An index for each forecast. One outcome serves many forecasts, and the other way round."""
    indices = type(outcome) is np.ndarray and outcome.dtype.kind in "iu"
    array = np.asarray(outcome) if indices else numbers(outcome, "outcomes")
    if array.ndim > 1:
        raise InputError(f"outcomes are indices, one a forecast; these have shape {array.shape}")
    if forecasts.ndim == 2 and array.ndim == 1 and len(array) != len(forecasts):
        raise InputError(f"there are {len(forecasts)} forecasts but {len(array)} outcomes")
    flat, last = array.reshape(-1), forecasts.shape[-1] - 1
    if flat.size and not (indices and flat.min() >= 0 and flat.max() <= last):
        valid = np.isin(flat, np.arange(last + 1))
        if not valid.all():
            row = int(np.argmin(valid))
            shown = str(flat[row]).removesuffix(".0")
            raise ForecastError(f"the outcome {shown} is not an index from 0 to {last}", row)
    return array.astype(np.intp, copy=False)


def checked_weights(weights: object, categories: int | None = None) -> Array:
    """A square matrix of finite weights, none negative."""
    array = numbers(weights, "weights")
    side = categories or max(2, len(array) if array.ndim else 0)
    if array.shape != (side, side):
        raise InputError(f"the weights must form a {side} by {side} matrix, not {array.shape}")
    if not (array.min() >= 0 and array.max() < math.inf):
        raise InputError("the weights must be finite and not negative")
    return array
