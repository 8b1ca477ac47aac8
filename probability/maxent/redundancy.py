"""Which constraints follow exactly from others, by Gaussian elimination on the junction tree.

Constraints are redundant if some Σ d g is 0 in every allowed world. The part of that sum that lies
below a clique must then be a function of the clique's separator. So each clique passes up a basis
of such functions, and a function that is 0 shows a redundant constraint. The arithmetic is modulo a
large prime.
"""

from typing import NamedTuple

import numpy as np
from flint import nmod_mat
from numpy.typing import NDArray

from amplia.logic.deadline import check_time
from amplia.probability.maxent.family import Family
from amplia.probability.maxent.model import Clique, CliqueConstraint
from amplia.probability.maxent.tables import Floats, reduced
from amplia.probability.variables import Mask

_PRIME = 2**31 - 1
_Integers = NDArray[np.int64]


class _Functions(NamedTuple):
    """Each is one constraint's g plus multiples of others, and has a place on the last axis."""

    constraints: list[int]
    values: _Integers


def independent(family: Family, chosen: Mask, order: Floats) -> Mask:
    """As many of the chosen as can be had without redundancy; those low in `order` first."""
    cliques, kept = family.model.cliques, chosen.copy()
    held: list[list[_Functions]] = [[] for _ in cliques]
    for k in np.flatnonzero(chosen).tolist():
        held[family.constraints[k].home].append(_Functions([k], _residues(family.constraints[k])))
    for clique, allowed in zip(
        cliques[::-1], family.model.tables(family.allowed)[::-1], strict=True
    ):
        if (parts := held.pop()) and (found := _on_separator(clique, allowed, parts, order)):
            constraints, values = found
            redundant = list(_null_space(values, order[constraints]))
            kept[[constraints[k] for k in redundant]] = False
            if clique.parent is not None and len(redundant) < len(constraints):
                values = np.delete(values, redundant, axis=1).reshape(*clique.downward.shape, -1)
                held[clique.parent].append(_Functions([k for k in constraints if kept[k]], values))
    return kept


def _residues(constraint: CliqueConstraint) -> _Integers:
    above, total = constraint.least.as_integer_ratio()
    values = constraint.verified * ((total - above) % _PRIME) + constraint.falsified * (
        -above % _PRIME
    )
    return np.asarray(values, np.int64)[..., None]


def _on_separator(
    clique: Clique, allowed: Mask, parts: list[_Functions], order: Floats
) -> _Functions | None:
    """A basis of the combinations that depend on the separator alone, with a row for each state."""
    constraints = [k for part in parts for k in part.constraints]
    ends = np.cumsum([len(part.constraints) for part in parts])[:-1]
    # Each cell is compared with one allowed cell that has the same state of the separator.
    numbers = np.where(allowed, np.arange(allowed.size).reshape(clique.shape), -1)
    references = reduced(np.maximum, numbers, clique.upward.axes)

    def at(cells: NDArray[np.intp]) -> _Integers:
        places = np.unravel_index(np.maximum(cells, 0), clique.shape)
        tables = (np.broadcast_to(p.values, (*clique.shape, len(p.constraints))) for p in parts)
        return np.hstack([table[places] for table in tables]) * (cells >= 0)[:, None]

    # Equations are added until a random solution of those so far meets them all.
    rng = np.random.default_rng(0)
    equations = np.zeros((0, len(constraints)), np.int64)
    while solutions := _null_space(equations, order[constraints]):
        check_time()
        basis = np.array(list(solutions.values()))
        mixture = np.split(_dot(basis.T, rng.integers(_PRIME, size=len(basis))), ends)
        total = np.zeros(clique.shape, np.int64)
        for part, multiples in zip(parts, mixture, strict=True):
            total += _dot(part.values, multiples)
        total %= _PRIME
        unequal = np.flatnonzero(allowed & (total != total.ravel()[references]))
        if not len(unequal):
            states = at(references.ravel())
            values = np.stack([_dot(states, vector) for vector in basis], axis=1)
            return _Functions([constraints[k] for k in solutions], values)
        cells = rng.choice(unequal, 2 * len(basis))
        others = np.broadcast_to(references, clique.shape).flat[cells]
        equations = np.vstack([equations, (at(cells) - at(others)) % _PRIME])
    return None


def _dot(values: _Integers, vector: _Integers) -> _Integers:
    used = np.flatnonzero(vector)
    return np.asarray((values[..., used] * vector[used] % _PRIME).sum(axis=-1) % _PRIME)


def _null_space(matrix: _Integers, order: Floats) -> dict[int, _Integers]:
    """For each column that earlier ones give, the solution of matrix · x = 0 that shows it."""
    (height, width), columns = matrix.shape, np.argsort(order)
    echelon, rank = nmod_mat(height, width, matrix[:, columns].ravel().tolist(), _PRIME).rref()
    rows = np.array([int(echelon[r, c]) for r in range(rank) for c in range(width)], np.int64)
    rows = rows.reshape(rank, width)
    pivots = columns[(rows != 0).argmax(axis=1)]
    solutions = np.eye(width, dtype=np.int64)
    solutions[np.ix_(columns, pivots)] = -rows.T % _PRIME
    return {k: solutions[k] for k in np.setdiff1d(columns, pivots).tolist()}
