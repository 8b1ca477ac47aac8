"""The best premises that give a conclusion classically, with two ways around the general search.

A premise is in every sufficient set if some world falsifies it and the query, and no other
candidate. Changing one atom of such a world often gives one for another premise (model rotation),
so a long chain of rules costs one solver call and not one for each link. Where there are many
ways to the conclusion, a dual ascent most often finds the best one and shows that it is.
"""

from collections.abc import Collection
from functools import partial

from amplia.logic.concurrency import cached
from amplia.logic.deadline import check_time
from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import Formula, TruthTable, World, atoms_of
from amplia.logic.solving.dual_ascent import DualAscent
from amplia.logic.solving.ranked_base import RankedBase
from amplia.logic.solving.support import Effort, Oracle, Support, best_sum, minimal, risks_of

_FEW_PREMISES, _FEW_DEFAULTS = 8, 3


def classical_support(ranked: RankedBase, query: Conditional, candidates: list[int]) -> Support:
    """The candidates that entail the query classically with the best bound. Together they do."""
    return ClassicalSupports(ranked, query.antecedent, candidates).best(query.consequent)


class ClassicalSupports:
    """The same for many conclusions about one case. Use it inside `working`."""

    def __init__(
        self, ranked: RankedBase, case: Formula, candidates: list[int], effort: Effort | None = None
    ) -> None:
        self._ranked, self._base, self._case = ranked, ranked.base, case
        self._candidates, self._effort = candidates, effort

    def best(self, conclusion: Formula) -> Support:
        query, base = Conditional(self._case, conclusion), self._base
        oracle = self._ranked.classical(query)
        core = oracle(self._candidates, []).premises
        if self._are_needed(query, oracle, core, self._candidates):
            return Support.summing(base, core)
        search = partial(best_sum, base, self._candidates, oracle, effort=self._effort)
        if sum(base.statements[index].lower != 1 for index in core) <= _FEW_DEFAULTS:
            return search()
        (certainty, weights), (least, paid) = self._weights, self._ascent.bound(conclusion)
        if not (found := oracle(paid, [])).suffices:
            return search()
        core, weight = found.premises, sum(map(weights.__getitem__, found.premises))
        has_numbers = all(base.statements[index].lower is not None for index in core)
        if weight > least and not (has_numbers and least >= certainty):
            return search(start=core if has_numbers else None)
        needed = [index for index in core if weight == least and weights[index]]
        if not self._are_needed(query, oracle, core, core, needed):
            core = needed + minimal([i for i in core if i not in needed], oracle, needed)
        return Support.summing(base, core)

    @cached
    def _weights(self) -> tuple[int, dict[int, int]]:
        """As `risks_of`, where a premise without a number outweighs all that have one."""
        certainty, risks = risks_of(self._base, self._candidates)
        return certainty, dict.fromkeys(self._candidates, sum(risks.values()) + 1) | risks

    @cached
    def _ascent(self) -> DualAscent:
        return DualAscent(self._ranked, self._case, self._weights[1])

    def _are_needed(
        self,
        query: Conditional,
        oracle: Oracle,
        core: list[int],
        among: list[int],
        known: Collection[int] = (),
    ) -> bool:
        """Whether each premise of the core is in every sufficient set among these."""
        solver, needed = self._ranked.encoding.solver, set(known)
        for premise in core:
            if premise in needed:
                continue
            if oracle([index for index in among if index != premise], []).suffices:
                return False
            needed.add(premise)
            if len(core) > _FEW_PREMISES:
                self._rotate(query, set(among), premise, solver.world(solver.model()), needed)
        return True

    def _rotate(
        self, query: Conditional, among: set[int], premise: int, world: World, needed: set[int]
    ) -> None:
        """Add those that are shown needed near this world, which falsifies only `premise`."""
        base, asked = self._base, set(atoms_of(query.sides))
        stack = [(premise, dict.fromkeys(world, 1))]
        while stack:
            check_time()
            premise, columns = stack.pop()
            for name in atoms_of(base.statements[premise].conditional.sides):
                near = [index for index in base.mentions[name] if index in among]
                if name in asked or needed.issuperset(near):
                    continue
                changed = columns | {name: 1 - columns.get(name, 0)}
                table = TruthTable(changed, 1)
                rules = ((index, base.statements[index].conditional) for index in near)
                broken = [i for i, rule in rules if table[rule.antecedent] > table[rule.consequent]]
                if len(broken) == 1 and broken[0] not in needed:
                    needed.add(broken[0])
                    stack.append((broken[0], changed))
