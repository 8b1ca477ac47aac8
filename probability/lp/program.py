"""Linear programs in integers: maximise c.x where x >= 0 and A.x <= (0, ..., 0, 1)."""

from collections.abc import Collection, Iterable
from fractions import Fraction
from typing import NamedTuple

Column = dict[int, int]
"""The entries of A that are not 0, by row. The entry in the row after the last is -c."""


class Basis(NamedTuple):
    """The basic columns, and as many rows whose slack is not basic."""

    columns: tuple[int, ...]
    tight: tuple[int, ...]

    @classmethod
    def of(cls, columns: Iterable[int], tight: Iterable[int]) -> "Basis":
        """In rising order, so that equal bases compare equal."""
        return cls(tuple(sorted(columns)), tuple(sorted(tight)))


class Vertex(NamedTuple):
    """An optimum, with its entries of x and its dual values that are not 0."""

    objective: Fraction
    values: dict[int, Fraction]
    prices: dict[int, Fraction]
    basis: Basis = Basis((), ())
    """Given by `pivoted`, for a program without equalities."""


class LinearProgram(NamedTuple):
    """A program whose objective is bounded. x = 0 is always feasible."""

    size: int
    """The number of rows."""
    columns: list[Column]
    equalities: Collection[int]
    """The rows, other than the last, that must be exactly 0."""
