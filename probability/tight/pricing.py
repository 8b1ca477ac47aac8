"""Deciding whether a weighted sum of constraints is positive in some world, with a proof if not.

This is weighted MaxSAT. Near the optimum of the linear program many worlds tie, with weights many
orders of magnitude apart, and relaxing cores alone then takes very long. So the search first rules
out worlds by covers, and turns to cores, the heaviest terms first, only as the covers pile up.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from amplia.logic.base import Conditional
from amplia.logic.formula import Formula, World
from amplia.logic.sat import Model, Solver
from amplia.logic.scaling import over_common_denominator
from amplia.probability.tight.constraints import penalised
from amplia.probability.tight.ledger import Ledger, Term

Step = tuple[Literal["cover", "core"], list[Term]]

_COVERS_PER_STRATUM = 300
_MOST_WORLDS = 32
_COVERS_AFTER_SUCCESS = 300


class Summand(NamedTuple):
    """multiplier * ([verified] - least * [antecedent]), a function of the world."""

    conditional: Conditional
    least: Fraction
    multiplier: Fraction


class Pricing:
    """One search for worlds that make the certain formulas true and the sum exceed a margin."""

    def __init__(
        self, summands: Sequence[Summand], certain: Sequence[Formula], margin: Fraction = Fraction()
    ) -> None:
        parts = [s.multiplier * part for s in summands for part in (1 - s.least, s.least)]
        _, (excess, *weights) = over_common_denominator([margin, *parts])
        formulas = [formula for summand in summands for formula in penalised(summand.conditional)]
        total = sum(weights[::2]) - excess
        self._ledger = Ledger(list(zip(formulas, weights, strict=True)), total)
        self._solver = solver = Solver()
        solver.require(certain)
        self._literals: dict[Term, int] = dict(enumerate(map(solver.literal, formulas)))
        self.steps: list[Step] = []
        """If `worlds` finds none, the proof that there is none."""

    def worlds(self) -> list[World]:
        """Some such worlds; none only if there is none."""
        ledger, solver = self._ledger, self._solver
        found: list[World] = []
        floor: int | None = None
        avoided: dict[int, Term] = {}
        covers = afterwards = 0
        while ledger.missing > 0 and len(found) < _MOST_WORLDS:
            if not solver.solve(avoided):
                core = self._minimal_core(avoided)
                if found or not core:
                    return found
                self._add_core(core)
                avoided = self._heavier_than(floor or 0)
                continue
            model = solver.model()
            true = self._true_terms(model)
            cover = self._cover(true)
            if cover is None:
                found.append(solver.world(model))
            else:
                self.steps.append(("cover", cover))
            solver.add([-self._literal(term) for term in (true if cover is None else cover)])
            covers, afterwards = covers + 1, afterwards + bool(found)
            if afterwards > _COVERS_AFTER_SUCCESS:
                break
            if covers % _COVERS_PER_STRATUM == 0:
                weights = map(ledger.weight, self._literals)
                floor = max((w for w in weights if floor is None or w <= floor), default=0) // 2
                avoided = self._heavier_than(floor)
        self.steps.append(("cover", []))
        return found

    def _literal(self, term: Term) -> int:
        if term not in self._literals:
            self._literals[term] = self._solver.literal(self._ledger.formula(term))
        return self._literals[term]

    def _heavier_than(self, floor: int) -> dict[int, Term]:
        """For each term above the floor, the assumption that it is false; the heaviest first."""
        weight = self._ledger.weight
        avoided: dict[int, Term] = {}
        for term in sorted(self._literals, key=weight, reverse=True):
            if weight(term) > floor:
                avoided.setdefault(-self._literals[term], term)
        return avoided

    def _true_terms(self, model: Model) -> list[Term]:
        """They include counts that have no literal yet, so that the weights add up exactly."""
        true = {t for t, literal in self._literals.items() if literal in model}
        for number, core in enumerate(self._ledger.cores):
            true.update((number, k) for k in range(2, len(true.intersection(core)) + 1))
        return sorted(filter(self._ledger.weight, true), key=self._ledger.weight)

    def _cover(self, true: list[Term]) -> list[Term] | None:
        """As few of the true terms, given lightest first, as weigh what is missing."""
        weights = list(map(self._ledger.weight, true))
        spare = sum(weights) - self._ledger.missing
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
        ledger = self._ledger
        self.steps.append(("core", core))
        ledger.add_core(core)
        following = [(term[0], term[1] + 1) for term in core if isinstance(term, tuple)]
        for number, count in [*following, (len(ledger.cores) - 1, 2)]:
            if count <= len(ledger.cores[number]):
                self._literal((number, count))
