"""Newton's method in decimal arithmetic of many digits, for premises that nearly repeat each other.

Such premises say something through their small difference, which floating point loses. Newton's
method is the same in any linear coordinates, so with enough digits it treats that difference like
any other constraint. It minimises the logarithm of the total mass; see `family`.

The active sets are those of Lawson and Hanson, "Solving Least Squares Problems" (1974).
"""

import decimal
import math
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from amplia.logic.deadline import check_time
from amplia.probability.maxent.family import Family, Solution
from amplia.probability.maxent.jacobian import responses
from amplia.probability.maxent.redundancy import independent
from amplia.probability.maxent.tables import Floats
from amplia.probability.variables import Mask

_Decimals = NDArray[Any]

_MOST_STEPS, _MOST_DIGITS = 150, 4000
_MOST_WORK = 60_000_000
"""Products of short numbers in a whole fit: about a minute."""
_ZERO, _SETTLED = Decimal(0), Decimal("1e-12")
_MOST_GROWTH = 100
_MOST_WEIGHT = 10**18
"""No decimal can hold the factor of a much greater weight."""


def refined(
    family: Family, start: Floats, removes_worlds: Callable[[Floats], bool]
) -> Solution | None:
    """The optimum; None if it is out of reach, or once `removes_worlds` acts on a step."""
    count = len(start)
    step_work = count * (3 * family.model.size + len(family.cells) + count**2)
    if 10 * step_work > _MOST_WORK:
        return None
    written = max(math.log10(constraint.least.denominator) for constraint in family.constraints)
    context = decimal.Context(50, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)
    with decimal.localcontext(context) as context:
        point = _Point(family, np.array(list(map(Decimal, start.tolist()))))
        caution, work = 1, 0.0
        for steps in range(1, _MOST_STEPS):
            # The curvature along a difference is about its square, and must stand out of the ridge.
            rarity = -min(point.marginals[family.allowed]).adjusted()
            digits = caution * (60 + 4 * math.ceil(written + rarity))
            work += step_work * max(1, digits / 200) ** 2
            if digits > _MOST_DIGITS or work > _MOST_WORK or max(abs(point.weights)) > _MOST_WEIGHT:
                break
            if digits > context.prec:
                context.prec = digits + 20
                point = _Point(family, point.weights)
            hessian, ridge = point.hessian(), Decimal(10) ** (-2 * context.prec // 3)
            hessian[np.diag_indices(count)] *= 1 + ridge
            if (step := _bounded_step(hessian, point)) is None:
                break
            better = _line_search(point, step)
            if better is None:
                if _is_determined(family, point.weights + step, hessian, ridge):
                    return point.solution()
                caution *= 2
            elif steps % 10 == 0 and removes_worlds((step / max(abs(step))).astype(float)):
                break
            else:
                point = better
    return None


class _Point:
    """The distribution with these weights, by one pass up the tree and one down."""

    def __init__(self, family: Family, weights: _Decimals) -> None:
        self.family, self.weights = family, weights
        model = family.model
        ratios = [constraint.least.as_integer_ratio() for constraint in family.constraints]
        self.gains = np.array([Decimal(n) / d for a, d in ratios for n in (d - a, -a)])
        self.conditionals = np.array([_ZERO, Decimal(1)])[family.allowed.astype(np.intp)]
        for cells, exponent in zip(family.sides, self.gains * weights.repeat(2), strict=True):
            check_time()
            self.conditionals[cells] *= exponent.exp()
        self.mass = Decimal(1)
        tables = model.tables(self.conditionals)
        for clique, table in zip(reversed(model.cliques), reversed(tables), strict=True):
            message = table.sum(clique.upward.axes, keepdims=True)
            table /= np.where(message == 0, 1, message)
            if clique.parent is None:
                self.mass *= np.asarray(message).item()
            else:
                tables[clique.parent] *= message.reshape(clique.downward.shape)

        self.marginals = self.conditionals.copy()
        self.parents: list[_Decimals] = []
        """For each clique but the roots, P(its parent's cell | its separator)."""
        tables = model.tables(self.marginals)
        for clique, table in zip(model.cliques, tables, strict=True):
            if clique.parent is not None:
                message = tables[clique.parent].sum(clique.downward.axes, keepdims=True)
                self.parents.append(tables[clique.parent] / np.where(message == 0, 1, message))
                table *= message.reshape(clique.upward.shape)
        self.sides = np.array([self.marginals[cells].sum() for cells in family.sides])
        self.gradient = (self.sides * self.gains).reshape(-1, 2).sum(axis=1)

    def hessian(self) -> _Decimals:
        """The covariances of the constraints' g."""
        family = self.family
        features = np.full((family.model.size, len(self.weights)), _ZERO)
        for side, cells in enumerate(family.sides):
            features[cells, side // 2] = self.gains[side]
        means = responses(family.model, self.conditionals, iter(self.parents), features)
        means *= self.marginals[:, None]
        sums = np.array([means[cells].sum(axis=0) for cells in family.sides]) * self.gains[:, None]
        return np.asarray(sums[::2] + sums[1::2])

    def solution(self) -> Solution:
        """In floating point, which is enough to answer queries."""
        short = decimal.Context(20, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)
        conditionals, marginals = (
            np.array([float(short.ln(short.plus(p))) for p in table])
            for table in (self.conditionals, self.marginals)
        )
        return Solution(self.family, self.weights.astype(float), conditionals, marginals)


def _line_search(point: _Point, step: _Decimals) -> _Point | None:
    """A point of less mass along the step; None if the whole step changes no probability."""
    allowed, share = point.family.allowed, Decimal(1)
    while True:
        try:
            trial = _Point(point.family, point.weights + share * step)
        except decimal.Overflow:
            share /= 2**20
            continue
        ratios = trial.marginals[allowed] / point.marginals[allowed]
        change = max(abs(ratios - 1))
        if change < _SETTLED:
            return None if share == 1 else trial
        # The mass hardly sees a rare antecedent, which must not leap while the others gain.
        is_near = min(ratios) > 0 and max(trial.sides / point.sides) < _MOST_GROWTH
        if is_near and trial.mass < point.mass:
            return trial
        share /= max(2, max(ratios).adjusted(), -min(ratios).adjusted())


def _bounded_step(hessian: _Decimals, point: _Point) -> _Decimals | None:
    """The optimum of the quadratic model above the floors, by Lawson and Hanson's active sets."""
    has_floor = point.family.floors == 0
    step = np.full(len(hessian), _ZERO)
    free: Mask = ~has_floor | (point.weights > 0)
    for _ in range(5 * len(step) + 5):
        wanted = -point.weights * ~free
        right = -(point.gradient + hessian @ wanted)[free]
        wanted[free] = _solve(hessian[np.ix_(free, free)], right)
        if len(blocked := np.flatnonzero(free & has_floor & (point.weights + wanted < 0))):
            shares = (point.weights + step)[blocked] / (step - wanted)[blocked]
            step += min(shares) * (wanted - step)
            free[blocked[shares.argmin()]] = False
            continue
        step = wanted
        # Rounding must not free a constraint that is met exactly.
        noise = Decimal(10) ** (-5 * decimal.getcontext().prec // 6)
        slopes = np.where(free, 0, (point.gradient + hessian @ step) / hessian.diagonal())
        if min(slopes) >= -noise:
            return step
        free[slopes.argmin()] = True
    return None


def _is_determined(family: Family, weights: _Decimals, hessian: _Decimals, ridge: Decimal) -> bool:
    """Whether the constraints that bind have no flat direction but those of exact redundancy."""
    binding = (family.floors < 0) | (weights > 0)
    kept = independent(family, binding, hessian.diagonal().astype(float))
    pivots = _triangular(hessian[np.ix_(kept, kept)]).diagonal()
    return bool((pivots > 10**10 * ridge * hessian.diagonal()[kept]).all())


def _triangular(rows: _Decimals) -> _Decimals:
    """Gaussian elimination in place. A positive definite matrix needs no pivoting."""
    for k in range(len(rows)):
        check_time()
        rows[k + 1 :, k:] -= np.outer(rows[k + 1 :, k] / rows[k, k], rows[k, k:])
    return rows


def _solve(matrix: _Decimals, right: _Decimals) -> _Decimals:
    rows = _triangular(np.column_stack([matrix, right]))
    found = rows[:, -1]
    for k in reversed(range(len(rows))):
        found[k] /= rows[k, k]
        found[:k] -= rows[:k, k] * found[k]
    return found
