"""Finding the premises that give a conclusion its best bound.

`minimal` is deletion-based: sufficiency is monotone, so a premise that is needed once stays needed.
`best_sum` uses implicit hitting sets: each failed attempt gives a set that every sufficient set
meets, so the lightest hitting set of these is a lower bound, which rises until it is attained.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from amplia.logic.checker.fields import scaled
from amplia.logic.language.base import Base
from amplia.logic.solving.maxsat import minimise
from amplia.logic.solving.sat import Solver


@dataclass(frozen=True)
class Support:
    """Premises that suffice for a conclusion, none of them idle, and the bound they license."""

    premises: list[int]
    bound: Fraction | None


class Attempt(NamedTuple):
    """The outcome of trying to reach a conclusion from some premises."""

    suffices: bool
    premises: list[int]
    """On success, some that suffice. Otherwise, others of which every sufficient set has one."""


Oracle = Callable[[list[int], list[int]], Attempt]
"""Tries the premises in the first list. On failure it draws the others from the second."""


def minimal(premises: list[int], oracle: Oracle, fixed: Sequence[int] = ()) -> list[int]:
    """Drop premises from a set that suffices together with `fixed`, until each one is needed."""
    needed: list[int] = []
    untried = list(premises)
    stride = max(1, len(untried) // 2)
    while untried:
        # Late premises go first, in strides that grow while dropping succeeds.
        rest = untried[:-stride]
        attempt = oracle([*fixed, *needed, *rest], [])
        if attempt.suffices:
            used = set(attempt.premises)
            untried = [index for index in rest if index in used]
            stride *= 2
        elif min(stride, len(untried)) > 1:
            stride = min(stride, len(untried)) // 2
        else:
            needed.append(untried.pop())
    return sorted(needed)


def best_sum(base: Base, candidates: list[int], oracle: Oracle) -> Support:
    """The sufficient set with the least summed improbability. All candidates together suffice."""
    lowers = {index: base.statements[index].lower for index in candidates}
    risks = {index: 1 - lower for index, lower in lowers.items() if lower is not None}
    first = oracle(list(risks), [])
    if not first.suffices:
        return Support(minimal(oracle(candidates, []).premises, oracle), None)
    scale, wholes = scaled(risks.values())
    weights = dict(zip(risks, wholes, strict=True))
    chosen = minimal(_lightest(weights, first.premises, scale, oracle), oracle)
    return Support(chosen, max(Fraction(0), Fraction(1) - sum(risks[i] for i in chosen)))


def _lightest(weights: Mapping[int, int], best: list[int], cap: int, oracle: Oracle) -> list[int]:
    """Improve on `best` by implicit hitting sets. Weights from `cap` up all count the same."""
    free = [index for index, weight in weights.items() if not weight]
    costly = sorted((index for index, weight in weights.items() if weight), key=weights.__getitem__)
    chosen: list[int] = []
    demands: list[list[int]] = []
    while True:
        attempt = oracle(free + chosen, costly)
        if not attempt.suffices:
            demand = _tightened(attempt.premises, free, costly, oracle)
            demands.append(demand)
            chosen = [*chosen, min(demand, key=weights.__getitem__)]
            continue
        used = sorted((i for i in attempt.premises if weights[i]), key=weights.__getitem__)
        used = minimal(used, oracle, free)
        if (weight := sum(weights[index] for index in used)) < cap:
            best, cap = sorted(free + used), weight
        hitting = _lightest_hitting_set(demands, weights, cap)
        if hitting is None:
            return best
        chosen = hitting


def _tightened(demand: list[int], free: list[int], costly: list[int], oracle: Oracle) -> list[int]:
    """Shrink a set that every sufficient set meets, until no member can be left out."""
    for index in list(demand):
        if index in demand and len(demand) > 1:
            left_out = set(demand) - {index}
            attempt = oracle(free + [i for i in costly if i not in left_out], demand)
            if not attempt.suffices:
                demand = attempt.premises
    return demand


def _lightest_hitting_set(
    demands: list[list[int]], weights: Mapping[int, int], below: int
) -> list[int] | None:
    solver = Solver()
    members = dict.fromkeys(index for demand in demands for index in demand)
    variables = {index: solver.fresh() for index in members}
    for demand in demands:
        solver.add([variables[index] for index in demand])
    optimum = minimise(solver, [], ((variables[i], weights[i]) for i in members), below)
    if optimum is None:
        return None
    return [index for index in members if variables[index] in optimum.model]
