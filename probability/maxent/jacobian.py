"""How the constraints' log-odds respond to their weights, and linear systems in that matrix J.

A change d of the weights changes log P(cell) by y = E[Σ d g | cell] − E[Σ d g], and a constraint's
log-odds by E[y | verified] − E[y | falsified]. Only conditional expectations occur, so J is as
accurate for a rare antecedent as for a common one. y comes from linear messages on the tree.

GMRES is from Saad and Schultz (SIAM Journal on Scientific and Statistical Computing 7, 1986).
"""

import math
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, SuperLU, gmres, splu

from amplia.logic.deadline import awaited, check_time
from amplia.probability.maxent.family import GibbsDistribution
from amplia.probability.maxent.model import Model
from amplia.probability.maxent.tables import Floats, finite, reduced, spread
from amplia.probability.variables import Mask

Solver = Callable[[Mask, float, Floats], tuple[Floats, Floats]]
"""From `binding`, a ridge μ and b: d and J d, where (J + μ) d = b on binding rows, else d = b."""

_SPARSE_COST = 100
"""Of an entry of the sparse system, against a cell of one column of J."""
_SPARSE_ENTRIES, _NARROW_CELLS = 4_000_000, 2**14
_DENSE_CONSTRAINTS, _DENSE_WORK = 1000, 300_000_000
_MOST_WRITTEN_OUT = 3000
"""Constraints for which J is still written out, if GMRES stalls."""
_QUICK_ENTRIES = 100_000

T = TypeVar("T")
_BATCH_CELLS = 2**22
_KRYLOV_STEPS, _LEAST_LOCAL_RIDGE = 200, 1e-8


def solver_at(distribution: GibbsDistribution) -> Solver:
    """The cheapest way to solve systems in J. It raises `LinAlgError` where it fails."""
    model, count = distribution.family.model, len(distribution.weights)
    entries = model.size + sum(separator.size**2 for separator in distribution.separators)
    is_writable = count <= _DENSE_CONSTRAINTS and count * model.size <= _DENSE_WORK
    if is_writable and count * model.size <= _SPARSE_COST * entries:
        return dense_solver(distribution)
    if (
        entries <= _SPARSE_ENTRIES
        and max(math.prod(c.shape) for c in model.cliques) <= _NARROW_CELLS
    ):
        return sparse_solver(distribution)
    if is_writable:
        return dense_solver(distribution)
    return krylov_solver(distribution)


def dense_solver(distribution: GibbsDistribution) -> Solver:
    """Writes J out, a batch of columns at a time: for few constraints."""
    features, count = distribution.family.features, len(distribution.weights)
    width, contrasts = (
        max(1, _BATCH_CELLS // distribution.family.model.size),
        _contrasts(distribution),
    )
    batches = (features[:, k : k + width].toarray(order="C") for k in range(0, count, width))
    jacobian = np.hstack([contrasts @ _responses(distribution, batch) for batch in batches])

    def solve(binding: Mask, ridge: float, wanted: Floats) -> tuple[Floats, Floats]:
        matrix = jacobian * binding[:, None] + np.diag(np.where(binding, ridge, 1))
        step = np.linalg.solve(matrix, wanted).astype(np.float64)
        return step, jacobian @ step

    return solve


def krylov_solver(distribution: GibbsDistribution) -> Solver:
    """GMRES, which needs only products with J: for wide cliques. A singular J may stall it.

    J without the messages is sparse, and its inverse is the preconditioner.
    """
    features, contrasts = distribution.family.features, _contrasts(distribution)
    written_out = cache(partial(dense_solver, distribution))
    check_time()
    local = contrasts @ features

    def times(step: Floats) -> Floats:
        return np.ravel(contrasts @ _responses(distribution, features @ step[:, None]))

    def solve(binding: Mask, ridge: float, wanted: Floats) -> tuple[Floats, Floats]:
        matrix = LinearOperator(
            (len(wanted),) * 2, lambda d: np.where(binding, times(d) + ridge * d, d), dtype=float
        )
        rough = sparse.diags_array(binding.astype(float)) @ local
        rough += sparse.diags_array(np.where(binding, max(ridge, _LEAST_LOCAL_RIDGE), 1))

        def iterated(factors: SuperLU) -> tuple[Floats, int]:
            inverse = LinearOperator(matrix.shape, factors.solve, dtype=float)
            system = matrix @ inverse
            found, failed = gmres(system, wanted, rtol=1e-4, restart=_KRYLOV_STEPS, maxiter=1)
            return inverse @ found, failed

        step, failed = _with_factors(rough, iterated)
        if not failed:
            return step, times(step)
        if len(wanted) > _MOST_WRITTEN_OUT:
            raise np.linalg.LinAlgError
        return written_out()(binding, ridge, wanted)

    return solve


def sparse_solver(distribution: GibbsDistribution) -> Solver:
    """One sparse system in d, y and the messages, of linear size: for narrow cliques.

    Each separator state has a message up and one down. y is the sum of Σ d g and the messages that
    reach its cell, and given the state, y has the sum of the two as its mean on either side.
    """
    family, model = distribution.family, distribution.family.model
    numbers = model.tables(np.arange(model.size))
    logs = finite(np.concatenate([separator.ravel() for separator in distribution.separators]))
    cells, messages, start = [], [], 0
    for clique, table, separator in zip(
        model.cliques, numbers, distribution.separators, strict=True
    ):
        states = np.arange(start, start := start + separator.size)
        ends = [(table, clique.upward.shape, 0)]
        if clique.parent is not None:
            ends.append((numbers[clique.parent], clique.downward.shape, len(logs)))
        for end, shape, offset in ends:
            cells.append(end.ravel())
            messages.append((0 * end + states.reshape(shape)).ravel() + offset)
    cell, message = np.concatenate(cells), np.concatenate(messages)
    shape = 2 * len(logs), model.size
    given = np.exp(distribution.marginals[cell] - logs[message % len(logs)])
    means = sparse.csr_array((given, (message, cell)), shape)
    reach = sparse.csr_array((np.ones(len(cell)), (message, cell)), shape).T
    # The messages of a state without mass are pinned to 0.
    both = sparse.diags_array((logs > finite(np.array(-np.inf))).astype(float))
    sums = sparse.eye_array(shape[0]) + sparse.block_array([[None, both], [both, None]])
    contrasts = _contrasts(distribution)

    def solve(binding: Mask, ridge: float, wanted: Floats) -> tuple[Floats, Floats]:
        check_time()
        rows = sparse.diags_array(binding.astype(float)) @ contrasts
        matrix = sparse.block_array(
            [
                [-sparse.eye_array(model.size), reach, family.features],
                [means, -sums, None],
                [rows, None, sparse.diags_array(np.where(binding, ridge, 1))],
            ],
            format="csr",
        )
        # A hub's rows are long. Scaled down, they are the last to be pivots, and cause no fill.
        scales = sparse.diags_array(1 / np.diff(matrix.indptr))
        right = scales @ np.concatenate([np.zeros(sum(shape)), wanted])
        found = _with_factors(scales @ matrix, lambda factors: factors.solve(right))
        return found[sum(shape) :], contrasts @ found[: model.size]

    return solve


def _with_factors(matrix: sparse.sparray, use: Callable[[SuperLU], T]) -> T:
    """The factors must not leave the thread that made them: SciPy frees them in no other."""

    def work(_: object = None) -> T:
        return use(splu(matrix.tocsc()))

    try:
        return work() if matrix.nnz < _QUICK_ENTRIES else awaited(work)
    except RuntimeError as error:
        raise np.linalg.LinAlgError from error


def _contrasts(distribution: GibbsDistribution) -> sparse.csr_array:
    """The matrix that takes y to E[y | verified] − E[y | falsified]."""
    family = distribution.family
    return family.by_constraint(
        distribution.shares * np.repeat(np.copysign(1, family.gains), family.lengths)
    )


def _responses(distribution: GibbsDistribution, changes: Floats) -> Floats:
    model = distribution.family.model
    marginals = model.tables(distribution.marginals)
    parents = (
        np.exp(above - spread(separator.reshape(clique.downward.shape), above))
        for clique, separator in zip(model.cliques, distribution.separators, strict=True)
        if clique.parent is not None
        for above in [marginals[clique.parent]]
    )
    return responses(model, np.exp(distribution.conditionals), parents, changes)


def responses(
    model: Model, conditionals: NDArray[Any], parents: Iterator[NDArray[Any]], changes: NDArray[Any]
) -> NDArray[Any]:
    """From Σ d g in each cell to y, in place, for each column.

    It takes P(cell | separator), and for each clique but the roots P(parent's cell | separator).
    """
    tables, shares = model.tables(changes), model.tables(conditionals[:, None])
    for index in reversed(range(len(tables))):
        check_time()
        clique, table = model.cliques[index], tables[index]
        mean = reduced(np.add, table * shares[index], clique.upward.axes)
        table -= spread(mean, table)
        if clique.parent is not None:
            above = tables[clique.parent]
            above += spread(mean.reshape(*clique.downward.shape, -1), above)
    for clique, table in zip(model.cliques, tables, strict=True):
        check_time()
        if clique.parent is not None:
            weighted = tables[clique.parent] * next(parents)[..., None]
            mean = reduced(np.add, weighted, clique.downward.axes)
            table += spread(mean.reshape(*clique.upward.shape, -1), table)
    return changes
