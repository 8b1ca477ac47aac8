"""Fitting the weights: iterative scaling while it gains quickly, then damped Newton steps.

Weights that keep growing show that some worlds are forced to 0. That is only a hint: `faces` proves
it exactly before a world is taken out, and the fit starts again.

A small residual does not prove a small error. So the end of a fit is one more Newton step, aimed at
targets that are disturbed by as much as rounding may have done. Where that step changes no
probability, finite weights meet the constraints, so that no allowed world is forced to 0. The step
leaves out exactly redundant constraints. If it is long even so, some constraints nearly repeat
others, the optimum may lie far off, and only the fit in many digits can tell.

The damping is that of Marquardt, "An algorithm for least-squares estimation of nonlinear
parameters" (Journal of the SIAM 11, 1963).
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import numpy as np

from amplia.logic.errors import InputError
from amplia.probability.maxent.faces import FEW_CONSTRAINTS
from amplia.probability.maxent.family import Family, GibbsDistribution, Solution, iterative_scaling
from amplia.probability.maxent.jacobian import Solver, solver_at
from amplia.probability.maxent.precise import refined
from amplia.probability.maxent.redundancy import independent
from amplia.probability.maxent.support import AllowedCells
from amplia.probability.maxent.suspects import MOST_SUSPECTS, ZeroSearch
from amplia.probability.maxent.tables import Floats, finite

ACCURACY = 1e-7
"""In the logarithm of any cell's probability."""
MOST_STEPS = 200
_EPSILON = float(np.finfo(float).eps)
_LEAST_RIDGE, _FIRM, _LOOSE, _FAR = 10 * _EPSILON, 1e-6, 1e-3, 100
_NEARLY_MET, _WORTH_KEEPING = 1e-8, 1e-3
_CHOICES, _CORRECTIONS = 3, 10
_MANY_CELLS = 2**20
_LEAST_DAMPING, _FIRST_DAMPING, _MOST_DAMPING = 0.01, 0.1, 100.0
# The exact search slows down quickly with the constraints that it is given, so it starts with few.
_STEPS_PER_SEARCH, _SUSPECTS_PER_STEP = 3, 4


class NoConvergence(InputError):
    """The distribution of maximum entropy was not found to the accuracy that is promised."""


class Fit(NamedTuple):
    """The result."""

    solution: Solution
    disturbed: Solution | None
    """If rounding matters in some cells, one that meets the constraints as well as the first."""
    forcing: set[int]
    """Constraints of the model among which some force worlds to 0 together."""


def fit(support: AllowedCells) -> Fit:
    """The distribution of maximum entropy. The support loses the worlds that are forced to 0."""
    forcing: set[int] = set()
    weights = np.zeros(len(support.model.constraints))
    while True:
        search = ZeroSearch(support, family := Family(support))
        distribution = _descended(GibbsDistribution(family, weights[family.indices]), search)
        if not search.forcing and (found := _confirmed(distribution, search)):
            return Fit(*found, forcing)
        if not search.forcing:
            raise NoConvergence(
                "the fit of maximum entropy did not converge; premises that nearly repeat or "
                "contradict each other cause this, so try leaving out those that the others give"
            )
        forcing |= search.forcing
        # Weights that were growing make for strange factors, so they are kept only in a long fit.
        is_kept = (
            len(family.constraints) > FEW_CONSTRAINTS and distribution.residual < _WORTH_KEEPING
        )
        weights[family.indices] = distribution.weights if is_kept else 0


def _descended(distribution: GibbsDistribution, search: ZeroSearch) -> GibbsDistribution:
    """The best distribution in floating point. It ends early if the search takes worlds out."""
    if not distribution.family.constraints:
        return distribution
    for count, improved in enumerate(islice(_descent(distribution), MOST_STEPS), 1):
        step, distribution = improved.weights - distribution.weights, improved
        if count % _STEPS_PER_SEARCH == 0 and search.run(step, 0.05, count * _SUSPECTS_PER_STEP):
            break
    return distribution


def _confirmed(
    distribution: GibbsDistribution, search: ZeroSearch
) -> tuple[Solution, Solution | None] | None:
    """The optimum and, if it is in doubt, a disturbed one. None if neither can be had yet."""
    if not distribution.family.constraints:
        return distribution.solution(), None
    step = _disturbance(distribution) if distribution.residual <= _NEARLY_MET else None
    disturbed = (
        None
        if step is None
        else GibbsDistribution(distribution.family, distribution.weights + step)
    )
    if disturbed and _gap(distribution, disturbed) <= ACCURACY:
        return distribution.solution(), None

    def removes_worlds(moves: Floats) -> bool:
        return search.run(moves, 0, MOST_SUSPECTS)

    is_far = disturbed is None or _gap(distribution, disturbed) > _LOOSE
    if is_far and removes_worlds(np.abs(distribution.weights) + 1 if step is None else step):
        return None
    # Floating point may have strayed so far that it is better to start afresh.
    for weights in (distribution.weights, np.zeros_like(distribution.weights)):
        if solution := refined(distribution.family, weights, removes_worlds):
            return solution, None
        if search.forcing:
            return None
    if disturbed is None or np.abs(disturbed.weights - distribution.weights).max() > _FAR:
        return None
    return distribution.solution(), disturbed.solution()


def _rounding(distribution: GibbsDistribution) -> float:
    """About how far rounding moves a constraint's log-odds."""
    return _EPSILON * float(
        8 + np.abs(distribution.weights).max() + np.abs(distribution.log_sides).max()
    )


def _blur(distribution: GibbsDistribution) -> float:
    """How far it may move them at worst."""
    return 30 * _rounding(distribution) * math.sqrt(len(distribution.weights))


def _descent(distribution: GibbsDistribution) -> Iterator[GibbsDistribution]:
    """Better and better distributions, until rounding hides the gain."""
    yield (distribution := _scaled(distribution))
    damping = _FIRST_DAMPING
    while distribution.residual > 3 * _rounding(distribution):
        solve, better = solver_at(distribution), None
        # A step is at most about residual / ridge, and large weights may take large steps.
        ridge = distribution.residual / (1 + np.abs(distribution.weights).max() / 100)
        while better is None and damping <= _MOST_DAMPING:
            better = _newton(distribution, solve, damping * ridge + _LEAST_RIDGE)
            if better is None and distribution.residual <= _blur(distribution):
                return
            damping = max(damping / 10, _LEAST_DAMPING) if better else damping * 10
        if better is None:
            if distribution.residual <= _NEARLY_MET:
                return
            better, damping = _scaled(distribution), 1.0
        yield better
        if _blur(better) >= better.residual > 0.9 * distribution.residual:
            return
        distribution = better


def _scaled(distribution: GibbsDistribution) -> GibbsDistribution:
    """Sweep for as long as each sweep gains much."""
    # On large tables a Newton step costs as much as dozens of sweeps.
    rate = 0.97 if distribution.family.model.size > _MANY_CELLS else 0.5
    before, sweeps = np.inf, iterative_scaling(distribution)
    while True:
        weights, change = next(sweeps)
        if not 100 * _EPSILON < change < before * rate:
            return GibbsDistribution(distribution.family, weights)
        before = change


def _newton(
    distribution: GibbsDistribution, solve: Solver, ridge: float
) -> GibbsDistribution | None:
    """A Levenberg-Marquardt step, if it gains. In a curved valley it takes some corrections."""
    trial = distribution
    for count in range(_CORRECTIONS):
        before = trial.residual
        try:
            trial = GibbsDistribution(distribution.family, _next_weights(trial, solve, ridge))
        except np.linalg.LinAlgError:
            break
        # The total mass does not see rare antecedents, so where it is level the residual decides.
        gain = distribution.log_mass - trial.log_mass
        is_level = abs(gain) <= 50 * (
            _rounding(distribution) + _EPSILON * abs(distribution.log_mass)
        )
        if trial.residual < distribution.residual if is_level else gain > 0:
            return trial
        if distribution.residual <= _blur(distribution) or trial.residual > (
            before / 2 if count > 1 else 1
        ):
            break
    return None


def _next_weights(distribution: GibbsDistribution, solve: Solver, ridge: float) -> Floats:
    """The optimum of the linear model. The constraints that bind are found as an active set."""
    room = distribution.weights - distribution.family.floors
    binding = distribution.slacks < room
    for _ in range(10):
        step, change = solve(binding, ridge, -np.where(binding, distribution.slacks, room))
        if not np.isfinite(step).all():
            raise np.linalg.LinAlgError
        binding, before = distribution.slacks + change + ridge * step < room + step, binding
        if (binding == before).all():
            break
    return np.asarray(np.maximum(distribution.weights + step, distribution.family.floors))


def _disturbance(distribution: GibbsDistribution) -> Floats | None:
    """The Newton step if the targets are moved at random by the size of rounding.

    None if rounding alone makes it long, so that floating point cannot see where the optimum is.
    """
    solve, rng = solver_at(distribution), np.random.default_rng(0)
    chosen = binding = distribution.slacks <= max(_blur(distribution), distribution.residual)
    shifts = _rounding(distribution) * rng.standard_normal(len(binding))
    log_masses = np.logaddexp(distribution.log_sides[::2], distribution.log_sides[1::2])

    def step_to(changes: Floats) -> Floats:
        return solve(chosen, _LEAST_RIDGE, np.where(chosen, changes, 0))[0]

    for attempt in range(_CHOICES + 1):
        if attempt:
            # Any choice that is firm will do. Rare antecedents are hard to infer, so they stay.
            order = log_masses + 2 * rng.standard_normal(len(binding))
            chosen = independent(distribution.family, binding, order)
        with suppress(np.linalg.LinAlgError):
            step = step_to(shifts - distribution.slacks)
            if np.abs(step).max() < _FIRM or (attempt and np.abs(step_to(shifts)).max() < _LOOSE):
                return step
        if attempt and (chosen == binding).all():
            break
    return None


def _gap(first: GibbsDistribution, second: GibbsDistribution) -> float:
    """The greatest difference in the logarithm of a cell's probability."""
    return float(np.abs(finite(first.marginals) - finite(second.marginals)).max())
