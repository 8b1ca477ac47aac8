"""Facial reduction: the worlds that several constraints force to 0 between them, found exactly.

A constraint says that the mean of g = [verified] − least · [antecedent] is at least 0. If
multipliers λ ≥ 0 make Σ λ g at most 0 in every allowed world, then the worlds where it is below 0
have probability 0. By Farkas's lemma such multipliers exist whenever a world is forced to 0. They
are found by cutting planes: a linear program proposes λ, and max-sum on the junction tree, in
integers, finds the world that refutes it most.

See Borwein and Wolkowicz, "Facial reduction for a cone-convex programming problem" (Journal of the
Australian Mathematical Society A 30, 1981).
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from amplia.logic.checker.fields import scaled
from amplia.logic.deadline import check_time
from amplia.probability.lp.program import Basis, LinearProgram
from amplia.probability.lp.simplex import pivoted
from amplia.probability.maxent.model import CliqueConstraint
from amplia.probability.maxent.support import AllowedCells, NoDistribution
from amplia.probability.maxent.tables import Floats, reduced, spread

FEW_CONSTRAINTS = 8
"""Among so many the search misses nothing. Among more, it sees what floating point sees."""

_SCALE, _TOLERANCE = 2**50, 1e-9
_Tables = dict[int, NDArray[Any]]


def remove_forced(support: AllowedCells, indices: Sequence[int]) -> bool:
    """Take out what these constraints, which are of one tree, force to 0. True if there was any."""
    search, removed = _FaceSearch(support, indices), False
    while search.remove_some():
        removed = True
    return removed


def _integers(greatest: int) -> type:
    return np.int64 if greatest < 2**60 else object


class _FaceSearch:
    def __init__(self, support: AllowedCells, indices: Sequence[int]) -> None:
        self._support, self._cliques = support, support.model.cliques
        self._constraints = [support.model.constraints[index] for index in indices]
        self._subtree = support.model.subtree(constraint.home for constraint in self._constraints)
        self._gains = [
            (constraint.least.denominator - above, -above)
            for constraint in self._constraints
            for above in [constraint.least.numerator]
        ]
        """g in a verifying and in a falsifying world, scaled to integers."""

    def remove_some(self) -> bool:
        """Find multipliers that expose some worlds, and take those out."""
        # The sum over all allowed worlds must be below 0, or nothing would be exposed.
        program = _Multipliers(self._constraints, self._totals())
        while True:
            for multipliers, leeway in program.proposals():
                best, tables = self._maximum(multipliers)
                if best > leeway:
                    break
                if not leeway:
                    self._keep_best(best, tables)
                    return True
            else:
                return False
            if (cut := self._values_at_best(tables)) in program.cuts:
                return False  # Floating point cannot tell that it is violated.
            program.cut(cut)

    def _keep_best(self, best: int, tables: _Tables) -> None:
        if best < 0:
            raise NoDistribution
        for index, table in tables.items():
            self._support.tables[index] &= table == 0
        self._support.propagate(self._subtree)

    def _totals(self) -> list[int]:
        """The sum of each g over the allowed worlds of the subtree, by sum-product."""
        scope = {variable for index in self._subtree for variable in self._cliques[index].scope}
        kind = _integers(math.prod(map(self._support.model.variables.states, scope)))
        counts: _Tables = {
            i: self._support.tables[i].astype(np.int64).astype(kind) for i in self._subtree
        }
        edges = [(i, c, c.parent or 0) for i in self._subtree[1:] for c in [self._cliques[i]]]
        sent: _Tables = {}
        for index, clique, parent in reversed(edges):
            sent[index] = reduced(np.add, counts[index], clique.upward.axes)
            counts[parent] *= spread(sent[index].reshape(clique.downward.shape), counts[parent])
        for index, clique, parent in edges:
            check_time()
            total = reduced(np.add, counts[parent], clique.downward.axes)
            counts[index] *= total.reshape(clique.upward.shape) // np.maximum(sent[index], 1)
        return [
            gain * int(np.sum(counts[constraint.home] * constraint.verified))
            + loss * int(np.sum(counts[constraint.home] * constraint.falsified))
            for constraint, (gain, loss) in zip(self._constraints, self._gains, strict=True)
        ]

    def _maximum(self, multipliers: list[int]) -> tuple[int, _Tables]:
        """The greatest Σ λ g, and how far each cell falls short of the best for its separator."""
        reach = sum(abs(m) * (g - n) for m, (g, n) in zip(multipliers, self._gains, strict=True))
        kind = _integers(reach)
        tables: _Tables = {
            index: np.zeros(self._cliques[index].shape, kind) for index in self._subtree
        }
        for constraint, multiplier, gains in zip(
            self._constraints, multipliers, self._gains, strict=True
        ):
            if multiplier:
                table = tables[constraint.home]
                for mask, gain in zip(
                    (constraint.verified, constraint.falsified), gains, strict=True
                ):
                    np.add(table, np.array(multiplier * gain, kind), out=table, where=mask)
        for index in reversed(self._subtree):
            check_time()
            clique, table = self._cliques[index], tables[index]
            table[~self._support.tables[index]] = -reach - 1
            is_top = index == self._subtree[0]
            best = reduced(
                np.maximum, table, tuple(range(table.ndim)) if is_top else clique.upward.axes
            )
            table -= spread(best, table)
            if not is_top:
                above = tables[clique.parent or 0]
                above += spread(best.reshape(clique.downward.shape), above)
        return int(best.item()), tables

    def _values_at_best(self, tables: _Tables) -> list[int]:
        """Each g in a world that attains the maximum."""
        world: dict[str, int] = {}
        for index in self._subtree:
            scope = self._cliques[index].scope
            options = tables[index][tuple(world.get(variable, slice(None)) for variable in scope)]
            states = np.unravel_index(np.argmax(options), np.shape(options))
            world.update(zip([v for v in scope if v not in world], map(int, states), strict=True))
        values = []
        for constraint, (gain, loss) in zip(self._constraints, self._gains, strict=True):
            clique = self._cliques[constraint.home]
            cell = tuple(world[variable] for variable in clique.scope)
            given, then = (
                np.broadcast_to(m, clique.shape)[cell] for m in (constraint.given, constraint.then)
            )
            values.append((gain if then else loss) if given else 0)
        return values


class _Multipliers:
    """The program for λ: the least Σ |λ| with λ · totals below 0, and λ · cut ≤ 0 for each cut.

    The multiplier of a point value may be negative, so it is the difference of two columns.
    """

    def __init__(self, constraints: Sequence[CliqueConstraint], totals: list[int]) -> None:
        self._scales = [constraint.least.denominator for constraint in constraints]
        _, self._factors = scaled([Fraction(1, scale) for scale in self._scales])
        points = [k for k, constraint in enumerate(constraints) if constraint.is_point]
        self._columns = [*((k, 1) for k in range(len(constraints))), *((k, -1) for k in points)]
        self._totals, self._floating = totals, None
        self.cuts: list[list[int]] = []
        if len(constraints) > FEW_CONSTRAINTS:
            from amplia.probability.lp.floating import FloatingProgram

            self._floating, none = FloatingProgram(np.empty(0), np.empty(0)), np.empty(0, np.intp)
            self._floating.add(-np.ones(len(self._columns)), none, none, np.empty(0))
            self._floating.add_row(self._rough(totals), -1)

    def cut(self, values: list[int]) -> None:
        """Require λ · values ≤ 0."""
        self.cuts.append(values)
        if self._floating:
            self._floating.add_row(self._rough(values), 0)

    def proposals(self) -> Iterator[tuple[list[int], int]]:
        """Multipliers in integers, each with how much of a violation their rounding may explain.

        Among many constraints, HiGHS's solution comes first, since it is quick to refute.
        """
        if floating := self._floating:
            from amplia.probability.lp.refinement import refined

            if not floating.solve(dual=True):
                return
            unit = max(_SCALE, max(self._scales) * 2**40)
            shares = enumerate((floating.values / floating.values.sum()).tolist())
            rough = self._merged({j: Fraction(share) * unit for j, share in shares if share})
            rounded = [round(x / s) if x else 0 for x, s in zip(rough, self._scales, strict=True)]
            yield rounded, int(unit * Fraction(_TOLERANCE))
            columns, tight = floating.basis()
            rows = ((row - 1) % (len(self.cuts) + 1) for row in tight)
            vertex = refined(self._exact(), Basis.of(columns, rows))
        else:
            vertex = pivoted(self._exact())
        if vertex.objective:
            yield scaled(self._merged(vertex.values))[1], 0

    def _exact(self) -> LinearProgram:
        """The same optimum, scaled: the greatest −λ · totals with Σ |λ| at most 1."""
        last = len(self.cuts)
        columns = [
            {row: sign * cut[k] for row, cut in enumerate(self.cuts) if cut[k]}
            | {last: self._scales[k], last + 1: sign * self._totals[k]}
            for k, sign in self._columns
        ]
        return LinearProgram(last + 1, columns, ())

    def _rough(self, values: list[int]) -> Floats:
        row = [value * factor for value, factor in zip(values, self._factors, strict=True)]
        greatest = max(map(abs, row)) or 1
        entries = [entry / greatest for entry in row]
        return np.array([sign * entries[k] for k, sign in self._columns])

    def _merged(self, values: dict[int, Fraction]) -> list[Fraction]:
        merged = [Fraction(0)] * len(self._scales)
        for j, value in values.items():
            k, sign = self._columns[j]
            merged[k] += sign * value
        return merged
