"""Exact feasibility of linear inequalities over unknowns that are not negative.

The method is the dual simplex with Bland's rule, which cannot cycle. A row whose value is negative
and that no variable can raise is a sum of inequalities that contradicts itself; its coefficients
are their Farkas multipliers.

See Bland, "New finite pivoting rules for the simplex method" (Mathematics of Operations Research 2,
1977).
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from amplia.logic.deadline import check_time


class _Row(NamedTuple):
    """`scale` times a basic variable is `constant` plus the terms. The scale is positive."""

    scale: int
    constant: int
    terms: dict[int, int]


@dataclass
class Inequalities:
    """A simplex tableau that takes rows one at a time. Unknowns are numbered from 0.

    Row k has the slack variable -k - 1. Rows are replaced and never changed, so copies share them.
    """

    _rows: dict[int, _Row] = field(default_factory=dict)

    def copy(self) -> "Inequalities":
        """An independent system with the same rows."""
        return Inequalities(dict(self._rows))

    def solution(self) -> tuple[dict[int, int], int]:
        """The unknowns that are not 0, times a common denominator, and that denominator."""
        rows = {name: row for name, row in self._rows.items() if name >= 0 and row.constant}
        unit = math.lcm(*(row.scale // math.gcd(row.scale, row.constant) for row in rows.values()))
        return {name: row.constant * unit // row.scale for name, row in rows.items()}, unit

    def require(self, coefficients: Mapping[int, int], least: int) -> dict[int, int] | None:
        """Require that the weighted sum be at least `least`.

        If that cannot be, the result has positive multipliers, by the number of the row, under
        which rows add up to a contradiction.
        """
        row = _Row(1, -least, dict(coefficients))
        for name in coefficients:
            if name in self._rows:
                row = _substituted(row, name, self._rows[name])
        self._rows[-len(self._rows) - 1] = row
        while negative := [name for name, row in self._rows.items() if row.constant < 0]:
            check_time()
            leaving = min(negative)
            scale, _, terms = self._rows[leaving]
            rising = [name for name, factor in terms.items() if factor > 0]
            if not rising:
                factors = {**terms, leaving: -scale}
                return {-name - 1: -factor for name, factor in factors.items() if name < 0}
            self._pivot(leaving, min(rising))
        return None

    def _pivot(self, leaving: int, entering: int) -> None:
        scale, constant, terms = self._rows.pop(leaving)
        solved = {name: -factor for name, factor in terms.items() if name != entering}
        definition = _Row(terms[entering], -constant, {**solved, leaving: scale})
        for name, row in self._rows.items():
            if entering in row.terms:
                self._rows[name] = _substituted(row, entering, definition)
        self._rows[entering] = definition


def _substituted(row: _Row, name: int, definition: _Row) -> _Row:
    factor, times = row.terms[name], definition.scale
    terms = {other: c * times for other, c in row.terms.items()} if times > 1 else dict(row.terms)
    del terms[name]
    for other, coefficient in definition.terms.items():
        if total := terms.get(other, 0) + factor * coefficient:
            terms[other] = total
        else:
            del terms[other]
    scale, constant = row.scale * times, row.constant * times + factor * definition.constant
    if scale > 1 and (common := math.gcd(scale, constant, *terms.values())) > 1:
        return _Row(scale // common, constant // common, {k: c // common for k, c in terms.items()})
    return _Row(scale, constant, terms)
