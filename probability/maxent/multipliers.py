"""Linear programs that propose Farkas multipliers λ, one for each limit.

Both keep λ · totals ≤ −1 and λ · cut ≤ 0 for each cut so far, with λ ≥ 0 except for point values.
Whatever they propose is tested exactly by the caller.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from amplia.logic.checker.fields import scaled
from amplia.logic.deadline import check_time
from amplia.logic.solving.inequalities import Inequalities
from amplia.probability.maxent.model import Limit

_SCALE, _TOLERANCE = 2**50, 1e-9


class Proposal(NamedTuple):
    """Multipliers, scaled to integers."""

    multipliers: list[int]
    leeway: int
    """How much of a violation their rounding may explain; 0 if they are exact."""


class ExactProgram:
    """The simplex method in fractions. It misses nothing, but is slow past a dozen limits."""

    def __init__(self, limits: Sequence[Limit], totals: list[int]) -> None:
        self._limits, self._program = limits, Inequalities()
        self._is_feasible = True
        self.cut(totals, 1)

    def cut(self, values: list[int], margin: int = 0) -> None:
        """Require λ · values ≤ −margin. The multiplier of a point is a difference of two."""
        row = {2 * k: -value for k, value in enumerate(values) if value}
        row |= {2 * k + 1: v for k, v in enumerate(values) if v and self._limits[k].is_point}
        self._is_feasible = self._program.require(row, margin) is None

    def proposals(self) -> Iterator[Proposal]:
        """A solution, if there is one."""
        if self._is_feasible:
            value = self._program.value
            solution = [value(2 * k) - value(2 * k + 1) for k in range(len(self._limits))]
            yield Proposal(scaled(solution)[1], 0)


class GuidedProgram:
    """HiGHS finds the vertex of least Σ |λ|, and FLINT solves its equations exactly."""

    def __init__(self, limits: Sequence[Limit], totals: list[int]) -> None:
        import highspy

        self._limits = limits
        self._scales = [limit.constraint.least.denominator for limit in limits]
        self._optimal = highspy.HighsModelStatus.kOptimal
        self._basic = highspy.HighsBasisStatus.kBasic
        self._highs = highs = highspy.Highs()  # type: ignore[no-untyped-call]
        highs.setOptionValue("output_flag", False)
        highs.setOptionValue("presolve", "off")
        highs.setOptionValue("primal_feasibility_tolerance", _TOLERANCE / 10)
        for limit in limits:
            for most in (np.inf, np.inf if limit.is_point else 0):
                highs.addCol(1, 0, most, 0, np.empty(0, np.int32), np.empty(0))
        self._rows: list[list[int]] = []
        self.cut(totals, 1)

    def cut(self, values: list[int], margin: int = 0) -> None:
        """Require λ · values ≤ 0, or below 0 if there is a margin."""
        self._rows.append(values)
        row = list(map(Fraction, values, self._scales))
        greatest = max(map(abs, row)) or 1
        entries = np.outer([float(entry / greatest) for entry in row], [1, -1]).ravel()
        columns = np.flatnonzero(entries).astype(np.int32)
        self._highs.addRow(-np.inf, -margin, len(columns), columns, entries[columns])

    def proposals(self) -> Iterator[Proposal]:
        """A solution in floating point, which is quick to test, and then the same exactly."""
        from flint import fmpz_mat

        check_time()
        self._highs.run()
        if self._highs.getModelStatus() != self._optimal:
            return
        rough = np.reshape(self._highs.getSolution().col_value, (-1, 2)) @ [1, -1]
        unit = max(_SCALE, max(self._scales) * 2**40)
        shares = map(Fraction, (rough / np.abs(rough).sum()).tolist())
        rounded = [round(s * unit / scale) for s, scale in zip(shares, self._scales, strict=True)]
        yield Proposal(rounded, int(unit * Fraction(_TOLERANCE)))

        basis = self._highs.getBasis()
        used = [k // 2 for k, status in enumerate(basis.col_status) if status == self._basic]
        tight = [k for k, status in enumerate(basis.row_status) if status != self._basic]
        matrix = fmpz_mat([[self._rows[row][k] for k in used] for row in tight])
        try:
            vertex = matrix.solve(fmpz_mat([[-int(row == 0)] for row in tight])).entries()
        except ZeroDivisionError:
            return
        _, wholes = scaled([Fraction(int(x.p), int(x.q)) for x in vertex])
        exact = dict(zip(used, wholes, strict=True))
        if 0 in tight and all(m >= 0 or self._limits[k].is_point for k, m in exact.items()):
            yield Proposal([exact.get(k, 0) for k in range(len(self._limits))], 0)
