"""HiGHS, the floating-point solver of linear programs. Its results are hints.

See Huangfu and Hall, "Parallelizing the dual revised simplex method" (Mathematical Programming
Computation 10, 2018).
"""

import threading
from collections.abc import Collection
from typing import Any

import highspy
import numpy as np
from numpy.typing import NDArray

from amplia.logic.deadline import awaited, check_time, seconds_left
from amplia.logic.errors import OutOfTime
from amplia.probability.lp.program import Basis

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Checkpoint = highspy.HighsBasis

# Python sees the time limit and Ctrl-C only between calls, so a call may do only this much work.
_ENTRIES_PER_CALL = 5 * 10**7
_MOST_PIVOTS_PER_ROW = 100
_DUAL_SIMPLEX, _PRIMAL_SIMPLEX = 1, 4
_SOLVED = highspy.HighsModelStatus.kOptimal, highspy.HighsModelStatus.kObjectiveBound
TOLERANCE = 1e-9


class FloatingProgram:
    """Maximises gains.x, with limits on each entry of x and of A.x."""

    def __init__(self, lower: Floats, upper: Floats) -> None:
        self._highs = highs = highspy.Highs()  # type: ignore[no-untyped-call]
        highs.setOptionValue("output_flag", False)
        highs.setOptionValue("presolve", "off")
        highs.setOptionValue("primal_feasibility_tolerance", TOLERANCE / 10)
        highs.setOptionValue("dual_feasibility_tolerance", TOLERANCE / 10)
        count = len(lower)
        highs.addRows(count, lower, upper, 0, np.zeros(count, np.int32), _int32([]), np.empty(0))
        self._runs_long = False
        self.objective = 0.0
        self.prices: Floats = np.zeros(count)
        """The dual value of each row."""
        self.values: Floats = np.empty(0)
        self.costs: Floats = np.empty(0)
        """The reduced costs: how fast each column would lower the objective."""

    def add(self, gains: Floats, columns: Indices, rows: Indices, entries: Floats) -> None:
        """Add variables that are at least 0, with their entries in order of the columns."""
        count = len(gains)
        limits = np.zeros(count), np.full(count, np.inf)
        starts = _int32(np.searchsorted(columns, np.arange(count)))
        self._highs.addCols(count, -gains, *limits, len(rows), starts, _int32(rows), entries)

    def add_row(self, entries: Floats, upper: float) -> None:
        """Add a row, with an entry for each column and no lower limit."""
        columns = np.flatnonzero(entries)
        self._highs.addRow(-np.inf, upper, len(columns), _int32(columns), entries[columns])
        self.prices = np.append(self.prices, 0.0)

    def remove(self, columns: Indices) -> None:
        """Remove columns, given in rising order. The later ones move up."""
        self._highs.deleteCols(len(columns), _int32(columns))

    def set_gains(self, gains: Floats) -> None:
        """Change the gains of the first columns."""
        self._highs.changeColsCost(len(gains), _int32(range(len(gains))), -gains)

    def set_limits(self, lower: Floats, upper: Floats) -> None:
        """Change the limits of the first columns."""
        self._highs.changeColsBounds(len(lower), _int32(range(len(lower))), lower, upper)

    def set_row_limits(self, row: int, lower: float, upper: float) -> None:
        """Change the limits of one row."""
        self._highs.changeRowBounds(row, lower, upper)

    def set_cutoff(self, objective: float) -> None:
        """Let the dual method stop, as if at the optimum, once its prices show less than this."""
        self._highs.setOptionValue("objective_bound", -objective)

    def leave_gains_unperturbed(self) -> None:
        """For short runs of the dual method, which lose more by the cleaning up than they save."""
        self._highs.setOptionValue("dual_simplex_cost_perturbation_multiplier", 0.0)

    def checkpoint(self) -> Checkpoint:
        """The basis, in the form that is quickest to go back to."""
        return self._highs.getBasis()

    def resume(self, checkpoint: Checkpoint) -> None:
        """Begin the next solution there."""
        self._highs.setBasis(checkpoint)

    def start_from(self, columns: Collection[int]) -> None:
        """Begin the next solution with these as the basis, and every row tight."""
        basis, status = highspy.HighsBasis(), highspy.HighsBasisStatus
        count = self._highs.getNumCol()
        basis.col_status = [status.kBasic if j in columns else status.kLower for j in range(count)]
        basis.row_status = [status.kLower] * len(self.prices)
        self._highs.setBasis(basis)

    def solve(self, dual: bool = False) -> bool:
        """Whether HiGHS found an optimum. If it did not, the attributes keep the last one."""
        highs, most = self._highs, _MOST_PIVOTS_PER_ROW * len(self.prices)
        highs.setOptionValue("simplex_strategy", _DUAL_SIMPLEX if dual else _PRIMAL_SIMPLEX)
        check_time()
        # HiGHS can go seconds without calling back, but it watches its clock, which sums all runs.
        highs.setOptionValue("time_limit", highs.getRunTime() + seconds_left())
        if not self._runs_long:
            pivots = min(most, _ENTRIES_PER_CALL // (highs.getNumNz() + 1))
            highs.setOptionValue("simplex_iteration_limit", pivots)
            highs.run()
            self._runs_long = highs.getModelStatus() == highspy.HighsModelStatus.kIterationLimit
        if self._runs_long:
            highs.setOptionValue("simplex_iteration_limit", most)
            awaited(self._run, may_outlive=False)
        if highs.getModelStatus() == highspy.HighsModelStatus.kTimeLimit:
            raise OutOfTime
        if highs.getModelStatus() not in _SOLVED:
            return False
        solution = highs.getSolution()
        self.objective = -highs.getObjectiveValue()
        self.prices = -np.array(solution.row_dual)
        self.values, self.costs = np.array(solution.col_value), np.array(solution.col_dual)
        return True

    def _run(self, abandoned: threading.Event) -> None:
        """A long run, in a thread. Many short runs would lose their edge weights."""

        def poll(event: Any) -> None:
            event.interrupt(abandoned.is_set())

        self._highs.cbSimplexInterrupt.subscribe(poll)
        # Helpers that HiGHS starts could deadlock on Windows when their thread ends.
        self._highs.setOptionValue("threads", 1)
        self._highs.run()
        self._highs.cbSimplexInterrupt.unsubscribe(poll)
        self._highs.setOptionValue("threads", 0)

    def basis(self) -> Basis:
        """Where HiGHS stands; the slacks alone, if it has no basis."""
        basis, basic = self._highs.getBasis(), highspy.HighsBasisStatus.kBasic
        columns = [j for j, status in enumerate(basis.col_status) if status == basic]
        tight = [row for row, status in enumerate(basis.row_status) if status != basic]
        return Basis.of(columns, tight) if len(columns) == len(tight) else Basis((), ())


def _int32(numbers: Collection[int] | Indices) -> NDArray[np.int32]:
    return np.array(numbers, np.int32)
