"""Finding the premises that give a conclusion its best bound.

`minimal` is deletion-based: sufficiency is monotone, so a premise that is needed once stays needed.
`best_sum` uses implicit hitting sets: each failed attempt gives a set that every sufficient set
meets, so the lightest hitting set of these is a lower bound, which rises until it is attained.
The problem is NP-hard, so after a fixed amount of work it settles for the best set found.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from amplia.logic.checker.fields import scaled
from amplia.logic.language.base import Base
from amplia.logic.solving.maxsat import minimise
from amplia.logic.solving.sat import Solver

_FIRST_STEPS, _ADDED_STEPS, _PROPAGATIONS_PER_STEP = 12_000, 30, 2_000
_QUICK_DEMANDS = 4


@dataclass(frozen=True)
class Support:
    """Premises that suffice for a conclusion, none of them idle, and the bound they license."""

    premises: list[int]
    bound: Fraction | None
    is_best: bool = True
    """False if the search was given up, so that other premises may license a better bound."""

    @classmethod
    def summing(cls, base: Base, premises: Iterable[int], is_best: bool = True) -> "Support":
        """The support whose bound loses the improbability of each premise."""
        chosen = sorted(premises)
        certainty, risks = risks_of(base, chosen)
        bound = Fraction(max(0, certainty - sum(risks.values())), certainty)
        return cls(chosen, bound if len(risks) == len(chosen) else None, is_best)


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


def risks_of(base: Base, premises: Iterable[int]) -> tuple[int, dict[int, int]]:
    """A whole number for certainty, and how far each premise with a number falls short of it."""
    lowers = {i: lower for i in premises if (lower := base.statements[i].lower) is not None}
    certainty, wholes = scaled(lowers.values())
    return certainty, {i: certainty - whole for i, whole in zip(lowers, wholes, strict=True)}


class Effort:
    """The steps that a search for the best bound may take, each about one call of a solver.

    Searches can share it. Each adds a few steps, and may then take half of what is left.
    """

    def __init__(self) -> None:
        self._left, self._spared = 2 * _FIRST_STEPS, 0

    def begin(self) -> None:
        self._left += _ADDED_STEPS
        self._spared = self._left // 2

    def spend(self, steps: int) -> None:
        if self._left - steps < self._spared:
            raise _GivenUp
        self._left -= steps


class _GivenUp(Exception):
    """The effort is spent."""


class _SpendingSolver(Solver):
    def __init__(self, effort: Effort) -> None:
        super().__init__()
        self._effort = effort

    def _budgets(self) -> Iterator[int]:
        steps = 1
        while True:
            self._effort.spend(steps)
            yield steps * _PROPAGATIONS_PER_STEP
            steps *= 2


def best_sum(
    base: Base,
    candidates: list[int],
    oracle: Oracle,
    start: list[int] | None = None,
    effort: Effort | None = None,
) -> Support:
    """The sufficient set with the least summed improbability. All candidates together suffice.

    `start` is a sufficient set of premises with numbers, to improve on.
    """
    certainty, risks = risks_of(base, candidates)
    first = oracle(list(risks), []) if start is None else Attempt(True, start)
    if not first.suffices:
        return Support(minimal(oracle(candidates, []).premises, oracle), None)
    chosen, is_best = None, True
    cap = min(certainty, _weight(first.premises, risks) + 1)
    try:
        for lighter in _lighter_sets(risks, cap, oracle, effort or Effort()):
            chosen = lighter
    except _GivenUp:
        is_best = False
    chosen = minimal(first.premises, oracle) if chosen is None else chosen
    return Support.summing(base, chosen, is_best)


def sum_reaching(
    base: Base, candidates: list[int], oracle: Oracle, bound: Fraction, effort: Effort
) -> Support | None:
    """A support with at least this bound, if the search finds one. All candidates have numbers."""
    certainty, risks = risks_of(base, candidates)
    with suppress(_GivenUp):
        for found in _lighter_sets(risks, int((1 - bound) * certainty) + 1, oracle, effort):
            return Support.summing(base, found)
    return None


def _lighter_sets(
    weights: Mapping[int, int], cap: int, oracle: Oracle, effort: Effort
) -> Iterator[list[int]]:
    """Minimal sets that weigh less than `cap`, each lighter than the last, down to the lightest.

    Each demand is charged to what is left of its members' weights, and no sufficient set weighs
    less than all the charges. That most often ends the search before any hitting set is needed.
    """
    free = [index for index, weight in weights.items() if not weight]
    costly = sorted((index for index, weight in weights.items() if weight), key=weights.__getitem__)
    chosen: list[int] | None = []
    demands: list[list[int]] = []
    left, charged, is_hard = dict(weights), 0, False
    effort.begin()
    while chosen is not None and charged < cap:
        attempt = oracle(free + chosen, costly)
        if not attempt.suffices:
            # A premise that is needed anyway costs no effort: a long chain leaves no choice.
            effort.spend(len(demand := attempt.premises) - 1)
            if is_hard or len(demands) >= _QUICK_DEMANDS:
                demand = _tightened(demand, free, costly, oracle)
            demands.append(demand)
            chosen = [*chosen, cheapest := min(demand, key=left.__getitem__)]
            charged += (charge := left[cheapest])
            left |= {index: left[index] - charge for index in demand}
            continue
        used = sorted((i for i in attempt.premises if weights[i]), key=weights.__getitem__)
        used = used if _weight(used, weights) == charged else minimal(used, oracle, free)
        if (weight := _weight(used, weights)) < cap:
            cap, core = weight, attempt.premises
            core = core if weight == _weight(core, weights) else oracle(free + used, []).premises
            yield sorted(used + minimal([i for i in core if not weights[i]], oracle, used))
        if is_hard := charged < cap:
            chosen = _lightest_hitting_set(demands, weights, cap, effort)


def _weight(premises: Iterable[int], weights: Mapping[int, int]) -> int:
    return sum(map(weights.__getitem__, premises))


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
    demands: list[list[int]], weights: Mapping[int, int], below: int, effort: Effort
) -> list[int] | None:
    needed = {demand[0] for demand in demands if len(demand) == 1}
    demands = [demand for demand in demands if needed.isdisjoint(demand)]
    below -= _weight(needed, weights)
    solver = _SpendingSolver(effort)
    members = dict.fromkeys(index for demand in demands for index in demand)
    variables = {index: solver.fresh() for index in members}
    for demand in demands:
        solver.add([variables[index] for index in demand])
    optimum = minimise(solver, [], ((variables[i], weights[i]) for i in members), below)
    if optimum is None:
        return None
    return [*sorted(needed), *(index for index in members if variables[index] in optimum.model)]
