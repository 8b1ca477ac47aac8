"""System P: preferential entailment, which is also Adams's p-entailment.

Its source is Kraus, Lehmann and Magidor, "Nonmonotonic reasoning, preferential models and
cumulative logics" (1990).

The method is Adams's test by quasi-conjunction. A query follows when some premises between them are
falsified wherever it is, and each of them can be verified outside its antecedent only by falsifying
another. A premise that the rest tolerate there belongs to no such set, and is eliminated. So what
is left contains every such set; if it leaves an exception open, the worlds that eliminated the
others, in their order, are a ranked countermodel.
"""

from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import World
from amplia.logic.solving.ranked_base import RankedBase
from amplia.logic.solving.sat import Model
from amplia.logic.solving.support import Attempt, Oracle, Support, best_sum
from amplia.logic.systems import System
from amplia.logic.systems.z import SystemZ

_QUERY = -1


class SystemP(System):
    character = "cautious"
    description = (
        "Preferential reasoning. Combines rules, and lowers the bound by the uncertainty of each."
        " It assumes nothing."
    )
    order = "w"
    models = "closure"
    bolder = ("z", "w")
    within_z = True

    def entails(self, query: Conditional) -> bool:
        rank, entailed = SystemZ(self.ranked).standing(query)
        if rank is None or not entailed:
            return entailed
        kept = self.ranked.partition.kept(rank)
        return _Elimination(self.ranked, query, kept)(kept, []).suffices

    def sufficiency(self, query: Conditional) -> tuple[list[int], Oracle]:
        kept = SystemZ(self.ranked).kept(query)
        return kept, _Elimination(self.ranked, query, kept)

    def support(self, query: Conditional) -> Support:
        return best_sum(self.ranked.base, *self.sufficiency(query))

    def countermodel(self, query: Conditional) -> list[World] | None:
        """Worlds, most normal first, whose ranking accepts every premise and not the query."""
        partition, solver = self.ranked.partition, self.ranked.encoding.solver
        rank = SystemZ(self.ranked).standing(query).rank
        elimination = _Elimination(self.ranked, query, kept := partition.kept(rank))
        if elimination(kept, []).suffices:
            return None
        below = [world for level in partition.witnesses[:rank] for world, _ in level]
        rest = [world for level in partition.witnesses[rank:] for world, _ in level]
        return [*below, *map(solver.world, elimination.models), *rest]


class _Elimination:
    """Decides one query from any subset of some premises.

    What the solver finds for one subset serves the next, so it is kept. Sets are bit masks.
    """

    def __init__(self, ranked: RankedBase, query: Conditional, premises: list[int]) -> None:
        self._encoding, self._premises = ranked.encoding, premises
        self._statements = ranked.base.statements
        self._exception = self._encoding.solver.literals(query.falsified)
        self._outside = -self._encoding.solver.literal(query.antecedent)
        self.models: list[Model] = []
        self._tolerating: list[tuple[int, int]] = []
        """For each known world outside the antecedent, the premises it verifies and falsifies."""
        self._exceptions: list[int] = []
        """For each known world that falsifies the query, the premises it falsifies."""
        self._reasons: dict[int, list[tuple[int, list[int]]]] = {}
        """For the query and for premises, sets that rule out such a world, as masks and lists."""

    def __call__(self, premises: list[int], others: list[int]) -> Attempt:
        given = _mask(premises)
        while True:
            left, rejected = self._eliminate(given)
            if rejected is not None:
                return Attempt(False, _within(others, rejected))
            if (needed := self._needed(premises, left)) is not None:
                return Attempt(True, needed)

    def _eliminate(self, left: int) -> tuple[int, int | None]:
        """What the known worlds leave, and if they make a countermodel, the premises it rejects."""
        accepted = rejected = 0
        while True:
            before = accepted
            # Worlds that reject nothing new come first, to keep the rejected few.
            for verified, falsified in self._tolerating:
                if not falsified & ~(accepted | rejected):
                    accepted |= verified & ~rejected
            left &= ~accepted
            if accepted != before:
                continue
            final = [each for each in self._exceptions if not each & left]
            usable = final or [f for v, f in self._tolerating if v & left and not f & left]
            if not usable:
                return left, None
            rejected = min((rejected | each & ~accepted for each in usable), key=int.bit_count)
            if final:
                return left, rejected

    def _needed(self, premises: list[int], left: int) -> list[int] | None:
        """Premises among those left that suffice; or None, once another world has been found."""
        encoding, solver = self._encoding, self._encoding.solver
        holding: dict[int, int] = {}
        needed, seen = [_QUERY], set()
        for item in needed:
            reasons = self._reasons.setdefault(item, [])
            reason = next((listed for mask, listed in reasons if not mask & ~left), None)
            if reason is None:
                holding = holding or {-encoding.falsifying[i]: i for i in _within(premises, left)}
                case = (
                    self._exception
                    if item == _QUERY
                    else [self._outside, *encoding.verifying[item]]
                )
                if solver.solve([*case, *holding]):
                    self._keep(solver.model(), item == _QUERY)
                    return None
                reason = [holding[literal] for literal in solver.core() if literal in holding]
                reasons.append((_mask(reason), reason))
            needed += (i for i in reason if i not in seen and not self._statements[i].strict)
            seen.update(reason)
        return sorted(seen)

    def _keep(self, model: Model, is_exception: bool) -> None:
        self.models.append(model)
        falsified = _mask(self._encoding.falsified(model, self._premises))
        if is_exception:
            self._exceptions.append(falsified)
        else:
            verifying = self._encoding.verifying
            verified = _mask([i for i in self._premises if model.issuperset(verifying[i])])
            self._tolerating.append((verified, falsified))


def _mask(indices: list[int]) -> int:
    # Summing shifted bits would take the square of the number of premises.
    bits = bytearray(max(indices, default=0) // 8 + 1)
    for index in indices:
        bits[index >> 3] |= 1 << (index & 7)
    return int.from_bytes(bits, "little")


def _within(indices: list[int], mask: int) -> list[int]:
    digits = f"{mask:b}"[::-1]
    return [index for index in indices if digits.startswith("1", index)]
