"""Sums over the axes of tables. Probabilities are kept as logarithms, so that none underflows."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from amplia.probability.checker.states import Scope, States

Floats = NDArray[np.float64]
Axes = tuple[int, ...]

_FLOOR = -1e300
_FEW_CELLS = 256
# numpy is slow where its innermost loop is short, so the last few axes are treated as one.
_INNER_AXES = 7


class Projection(NamedTuple):
    """How a table over some of a scope's variables lines up with a table over all of them."""

    axes: Axes
    """Those of the other variables."""
    shape: tuple[int, ...]
    """With length 1 on those axes."""

    @classmethod
    def of(cls, scope: Scope, part: Scope, states: States) -> "Projection":
        """The projection of `scope` on `part`."""
        axes = tuple(axis for axis, variable in enumerate(scope) if variable not in part)
        return cls(axes, tuple(states.states(v) if v in part else 1 for v in scope))


def finite(logs: Floats) -> Floats:
    """The logarithms with a number for that of 0, so that subtracting them gives no NaN."""
    return np.maximum(logs, _FLOOR)


def spread(small: NDArray[Any], table: NDArray[Any]) -> NDArray[Any]:
    """`small`, laid out so that it broadcasts quickly against `table`."""
    if table.size <= _FEW_CELLS:
        return small
    return np.broadcast_to(small, small.shape[:-_INNER_AXES] + table.shape[-_INNER_AXES:]).copy()


def reduced(operation: np.ufunc, table: NDArray[Any], axes: Axes) -> NDArray[Any]:
    """The table reduced along these axes, which keep length 1."""
    if table.size > _FEW_CELLS and (outer := [a for a in axes if a < table.ndim - _INNER_AXES]):
        table = operation.reduce(table, tuple(outer), keepdims=True)
    return np.asarray(operation.reduce(table, axes, keepdims=True))


def log_sum(table: Floats, axes: Axes) -> Floats:
    """The logarithm of the sum of the exponentials along these axes, which keep length 1."""
    if table.size <= _FEW_CELLS:
        return np.asarray(np.logaddexp.reduce(table, axes, keepdims=True))
    top = finite(reduced(np.maximum, table, axes))
    scaled = table - spread(top, table)
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(reduced(np.add, np.exp(scaled, out=scaled), axes)) + top)
