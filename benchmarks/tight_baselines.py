"""Tight bounds in floating point, with no proof: what the exact search is measured against."""

import time

import highspy
import numpy as np
from tight_tabu import TabuSearch

import amplia
from amplia.logic.language.formula import TruthTable
from amplia.probability.tight.search.signs import Floats, signs_of
from amplia.probability.tight.search.tables import Assignments, SignTables
from amplia.probability.variables import Variables

_WORLDS_PER_ROW, _SEARCHES = 4, 128
_PENALTY, _TOLERANCE = 100.0, 1e-7
_PRIMAL_SIMPLEX = 4


def _solver(lower: Floats, upper: Floats) -> highspy.Highs:
    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    for limits in zip(lower, upper, strict=True):
        highs.addRow(*limits, 0, np.empty(0, np.int32), np.empty(0))
    return highs


def _add(highs: highspy.Highs, costs: Floats, columns: Floats) -> None:
    count, (numbers, rows) = len(columns), np.nonzero(columns)
    starts = np.searchsorted(numbers, np.arange(count)).astype(np.int32)
    limits, entries = (np.zeros(count), np.full(count, np.inf)), columns[numbers, rows]
    highs.addCols(count, costs, *limits, len(rows), starts, rows.astype(np.int32), entries)


def over_all_worlds(
    kb: amplia.KnowledgeBase, query: str, limit: float
) -> tuple[float, tuple[float, ...] | None]:
    """For lower bounds: the time of HiGHS's two runs, and the ends unless the time ran out."""
    conditional = kb.query(query).conditional
    table = TruthTable.of_atoms(kb.base.atoms_with(conditional))
    signs = signs_of([*(s.conditional for s in kb.statements), conditional], table).T
    lowers = np.array([float(s.lower) for s in kb.statements])
    columns = np.where(signs, (signs > 0) - np.append(lowers, 0), 0)
    columns[:, -1] = signs[:, -1] != 0
    seconds, ends = 0.0, []
    for sense in (1.0, -1.0):
        highs = _solver(np.append(0 * lowers, 1), np.append(lowers + np.inf, 1))
        highs.setOptionValue("time_limit", max(0.0, limit - seconds))
        _add(highs, sense * (signs[:, -1] > 0), columns)
        start = time.perf_counter()
        highs.run()
        seconds += time.perf_counter() - start
        if highs.getModelStatus() == highspy.HighsModelStatus.kTimeLimit:
            return min(seconds, limit), None
        if highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            break
        ends.append(sense * highs.getObjectiveValue())
    return seconds, tuple(ends)


def by_column_generation(
    kb: amplia.KnowledgeBase, query: str, limit: float
) -> tuple[float, ...] | None:
    """Both ends, for point values where all antecedents are `true`; None if the time runs out.

    A premise is one equality. The search starts from four random worlds a row, adds the results of
    128 tabu searches a round, and stops when they find nothing.
    """
    conditionals = [*(s.conditional for s in kb.statements), kb.query(query).conditional]
    variables, generator = Variables(kb.base), np.random.default_rng(0)
    scope = variables.scope(*(c.consequent for c in conditionals))
    tables, size = SignTables(variables, scope, conditionals), len(conditionals)
    sides = np.array([*(float(s.lower) for s in kb.statements), 1])
    highs = _solver(sides, sides)
    highs.setOptionValue("simplex_strategy", _PRIMAL_SIMPLEX)
    highs.setOptionValue("time_limit", limit)
    _add(highs, np.full(2 * size, _PENALTY), np.vstack([np.eye(size), -np.eye(size)]))

    def columns_of(states: Assignments) -> tuple[Floats, Floats]:
        holds = 1.0 * (tables.signs(states) > 0)
        return holds[-1], np.vstack([holds[:-1], np.ones(states.shape[1])]).T

    pool = generator.integers(2, size=(len(scope), _WORLDS_PER_ROW * size), dtype=np.int32)
    _add(highs, *columns_of(pool))
    ends, tabu = [], TabuSearch(tables, generator)
    for sense in (1.0, -1.0):
        numbers = np.arange(pool.shape[1], dtype=np.int32) + 2 * size
        highs.changeColsCost(len(numbers), numbers, sense * columns_of(pool)[0])
        while True:
            highs.run()
            if highs.getModelStatus() == highspy.HighsModelStatus.kTimeLimit:
                return None
            solution = highs.getSolution()
            prices, masses = np.array(solution.row_dual), np.array(solution.col_value)[2 * size :]
            reduced_costs = np.outer(np.append(prices[:-1], -sense), [0, 0, 1])
            starts = pool[:, generator.choice(np.flatnonzero(masses > 0), _SEARCHES)]
            found = np.unique(tabu.best(reduced_costs, starts), axis=1)
            holds, columns = columns_of(found)
            if not (improves := columns @ prices - sense * holds > _TOLERANCE).any():
                break
            _add(highs, sense * holds[improves], columns[improves])
            pool = np.hstack([pool, found[:, improves]])
        ends.append(sense * highs.getObjectiveValue())
    return tuple(ends)
