"""Weighted MaxSAT with a proof: worlds that cost less than a total, or steps that show none does.

Where many worlds tie, with weights many orders of magnitude apart, relaxing cores alone takes very
long. So the search first rules out worlds by covers, and turns to cores, the heaviest terms first,
only as the covers pile up. `checker.cost_bound` confirms the steps.
"""

import math
from collections.abc import Sequence
from typing import Any, Literal

from amplia.logic.checker.cost_bound import Objective, Term
from amplia.logic.language.formula import Formula, World
from amplia.logic.solving.sat import Model, Solver

CostStep = tuple[Literal["cover", "core"], list[Term]]

_COVERS_PER_STRATUM = 300
_MOST_WORLDS = 32
_COVERS_AFTER_SUCCESS = 300


def steps_json(steps: Sequence[CostStep]) -> list[dict[str, Any]]:
    """The steps as a certificate has them."""
    return [
        {kind: [term if isinstance(term, int) else list(term) for term in terms]}
        for kind, terms in steps
    ]


class CostSearch:
    """One search for worlds that make the certain formulas true and cost less than the total."""

    def __init__(
        self,
        penalties: Sequence[tuple[Formula, int]],
        total: int,
        certain: Sequence[Formula],
        cores_first: bool = False,
    ) -> None:
        self._objective = Objective(penalties, total)
        self._covers_per_stratum = 1 if cores_first else _COVERS_PER_STRATUM
        self._solver = solver = Solver()
        solver.require(certain)
        literals = (solver.literal(formula) for formula, _ in penalties)
        self._literals: dict[Term, int] = dict(enumerate(literals))
        self._floor: int | None = None
        self._avoided: dict[int, Term] = {}
        self._covers, self._calls_left = 0, 0.0
        self.steps: list[CostStep] = []
        """If `worlds` finds none, the proof that there is none."""

    def worlds(self) -> list[World]:
        """Some such worlds; none only if there is none."""
        return self.within(math.inf) or []

    def within(self, calls: float) -> list[World] | None:
        """The same, or None after about so many calls of the SAT solver. It can then go on."""
        objective, solver = self._objective, self._solver
        found: list[World] = []
        afterwards = 0
        self._calls_left += calls
        while objective.missing > 0 and len(found) < _MOST_WORLDS:
            if self._calls_left < 1:
                return found or None
            self._calls_left -= 1
            if not solver.solve(self._avoided):
                core = self._minimal_core(self._avoided)
                if found or not core:
                    return found
                self._add_core(core)
                self._calls_left -= len(core)
                self._avoided = self._heavier_than(self._floor or 0)
                continue
            model = solver.model()
            true = self._true_terms(model)
            cover = self._cover(true)
            if cover is None:
                found.append(solver.world(model))
            else:
                self.steps.append(("cover", cover))
            solver.add([-self._literal(term) for term in (true if cover is None else cover)])
            self._covers, afterwards = self._covers + 1, afterwards + bool(found)
            if afterwards > _COVERS_AFTER_SUCCESS:
                break
            if self._covers % self._covers_per_stratum == 0:
                self._lower_floor()
        self.steps.append(("cover", []))
        return found

    def _lower_floor(self) -> None:
        weights, floor = map(self._objective.weight, self._literals), self._floor
        self._floor = max((w for w in weights if floor is None or w <= floor), default=0) // 2
        self._avoided = self._heavier_than(self._floor)

    def _literal(self, term: Term) -> int:
        if term not in self._literals:
            self._literals[term] = self._solver.literal(self._objective.formula(term))
        return self._literals[term]

    def _heavier_than(self, floor: int) -> dict[int, Term]:
        """For each term above the floor, the assumption that it is false; the heaviest first."""
        weight = self._objective.weight
        avoided: dict[int, Term] = {}
        for term in sorted(self._literals, key=weight, reverse=True):
            if weight(term) > floor:
                avoided.setdefault(-self._literals[term], term)
        return avoided

    def _true_terms(self, model: Model) -> list[Term]:
        """They include counts that have no literal yet, so that the weights add up exactly."""
        true = {t for t, literal in self._literals.items() if literal in model}
        for number, core in enumerate(self._objective.cores):
            true.update((number, k) for k in range(2, len(true.intersection(core)) + 1))
        return sorted(filter(self._objective.weight, true), key=self._objective.weight)

    def _cover(self, true: list[Term]) -> list[Term] | None:
        """As few of the true terms, given lightest first, as weigh what is missing."""
        weights = list(map(self._objective.weight, true))
        spare = sum(weights) - self._objective.missing
        if spare < 0:
            return None
        dropped = 0
        while (spare := spare - weights[dropped]) >= 0:
            dropped += 1
        return true[dropped:]

    def _minimal_core(self, avoided: dict[int, Term]) -> list[Term]:
        """Light terms are dropped first, since a core gains only what its lightest term weighs."""
        solver = self._solver
        used = set(solver.core())
        core = [literal for literal in avoided if literal in used]
        for literal in core[::-1]:
            rest = [other for other in core if other != literal]
            if literal in core and not solver.solve(rest):
                used = set(solver.core())
                core = [other for other in rest if other in used]
        return [avoided[literal] for literal in core]

    def _add_core(self, core: list[Term]) -> None:
        objective = self._objective
        self.steps.append(("core", core))
        objective.add_core(core)
        following = [(term[0], term[1] + 1) for term in core if isinstance(term, tuple)]
        for number, count in [*following, (len(objective.cores) - 1, 2)]:
            if count <= len(objective.cores[number]):
                self._literal((number, count))
