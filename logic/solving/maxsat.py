"""Weighted MaxSAT on an incremental solver, by relaxing cores (the OLL algorithm).

OLL is from Morgado, Dodaro and Marques-Silva, "Core-guided MaxSAT with soft cardinality
constraints" (2014).

Every model makes one literal of a core true. So the core's least weight is certain, and is charged
again only for each further true literal, which a totalizer counts. This leaves each model's cost as
it was; a model that avoids all remaining weights is therefore optimal.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from amplia.logic.solving.sat import ALWAYS, Model, Solver

_LARGEST_CORE_TO_SHRINK = 30


@dataclass(frozen=True)
class Optimum:
    """The least cost, and a model that has it."""

    cost: int
    model: Model
    assumptions: list[int]
    """Assumptions that admit the optimal worlds and no others."""


class _Totalizer:
    """Counts true literals in unary, as far as is asked for. See `minisat` on PySAT's own."""

    def __init__(self, solver: Solver, literals: list[int]) -> None:
        self._solver, self.size = solver, len(literals)
        half = self.size // 2
        self._halves = [_Totalizer(solver, p) for p in (literals[:half], literals[half:]) if half]
        self._counts = [ALWAYS] if half else [ALWAYS, *literals]

    def at_least(self, count: int) -> int:
        """A literal that is true when so many are, from none up to all."""
        while (total := len(self._counts)) <= count:
            left, right = self._halves
            reached = self._solver.fresh()
            for share in range(max(0, total - right.size), min(total, left.size) + 1):
                self._solver.add([-left.at_least(share), -right.at_least(total - share), reached])
            self._counts.append(reached)
        return self._counts[count]


class _Counter:
    """A relaxed core, with the number of true literals that have been paid for."""

    def __init__(self, solver: Solver, literals: list[int], weight: int) -> None:
        self.weight = weight
        self._totalizer = _Totalizer(solver, literals)
        self._allowed = 0

    def next_excess(self) -> int | None:
        """Allow one more true literal, and give a literal that is true when there are yet more."""
        self._allowed += 1
        if self._allowed >= self._totalizer.size:
            return None
        return self._totalizer.at_least(self._allowed + 1)


def minimise(
    solver: Solver,
    assumptions: Sequence[int],
    penalties: Iterable[tuple[int, int]],
    below: int | None = None,
) -> Optimum | None:
    """Minimise the summed weights of the true literals among `penalties`, (literal, weight) pairs.

    Weights are not negative. The result is None if no model meets the assumptions, or if none
    costs less than `below`.
    """
    weights: dict[int, int] = {}
    for literal, weight in penalties:
        if weight and literal != -ALWAYS:
            weights[literal] = weights.get(literal, 0) + weight
    counters: dict[int, _Counter] = {}
    cost = 0
    # Heavy penalties come first: a core that mixes heavy and light ones gains only the light.
    floor = max(weights.values(), default=0) // 2
    relaxed: list[_Counter] = []
    cores: list[tuple[list[int], int]] = []
    while below is None or cost < below:
        avoided = [-literal for literal, weight in weights.items() if weight > floor]
        if not solver.solve([*assumptions, *avoided]):
            core = _shrunk_core(solver, assumptions, set(avoided))
            if not core:
                return None
            least = min(weights[literal] for literal in core)
            cost += least
            for literal in core:
                weights[literal] -= least
                if literal in counters:
                    relaxed.append(counters.pop(literal))
            if len(core) > 1:
                cores.append((core, least))
        elif relaxed or cores:
            # Relaxing waits until no disjoint core is left, which keeps the cores small.
            relaxed += [_Counter(solver, core, least) for core, least in cores]
            for counter in relaxed:
                if (excess := counter.next_excess()) is not None:
                    weights[excess], counters[excess] = counter.weight, counter
            relaxed, cores = [], []
        elif lighter := [weight for weight in weights.values() if 0 < weight <= floor]:
            floor = max(lighter) // 2
        else:
            return Optimum(cost, solver.model(), [*assumptions, *avoided])
    return None


def _shrunk_core(solver: Solver, assumptions: Sequence[int], avoided: set[int]) -> list[int]:
    core = [literal for literal in solver.core() if literal in avoided]
    if 1 < len(core) <= _LARGEST_CORE_TO_SHRINK:
        for literal in list(core):
            rest = [other for other in core if other != literal]
            if solver.plainly_refutes([*assumptions, *rest]):
                core = rest
    return [-literal for literal in core]
