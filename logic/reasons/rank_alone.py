"""Conclusions that rest on rank alone, and the preferences that would settle them.

Ranks also order rules that have nothing to do with each other. A world firmly beats another if each
rule that only it falsifies gives way to one that only the other falsifies, and that prevails over
it. A conclusion rests on rank alone if it fails in a world of the case that none firmly beats,
unless P derives it: then no ranks could change it. This is the order of Geffner and Pearl's
conditional entailment, with priorities that are given.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from amplia.logic.concurrency import cached
from amplia.logic.language.base import Conditional, Preference
from amplia.logic.language.formula import (
    FALSE,
    Formula,
    TruthTable,
    World,
    atom,
    atoms_of,
    conj,
    neg,
)
from amplia.logic.reasoner import Reasoner, system_class
from amplia.logic.reasons.circumscription import Circumscription, Contest, RefiningSolver, WorldTerm
from amplia.logic.reasons.justifications import falsified_in, given_up, modules_of, near
from amplia.logic.reasons.priorities import priorities_of
from amplia.logic.solving.unmet_preferences import can_be_met
from amplia.logic.systems.p import SystemP
from amplia.logic.systems.w import SystemW
from amplia.logic.systems.z import RankOrder, SystemZ

_MOST_CONFLICTS = 10


class RankConflict(NamedTuple):
    """Two defaults, by label, of which one prevails with no priority over the other."""

    winner: str
    loser: str
    is_by_count: bool
    """Whether the two have one rank, and lex decides by the number of rules on each side."""
    is_reversible: bool
    """Whether the base would be accepted with the loser preferred to the winner."""


def doubtful(
    reasoner: Reasoner,
    case: Formula,
    formulas: Sequence[Formula],
    system: str,
    fixed: Collection[str] = (),
) -> list[Formula]:
    """Of conclusions that hold for each setting of the fixed atoms, those by rank alone."""
    if not formulas or _is_plainly_firm(reasoner, case, conj(*formulas), system, fixed):
        return []
    search = _FirmWorlds(reasoner, case, formulas, fixed)
    left = list(formulas)
    while left and (failing := search.failing(left)[1]):
        left = [formula for formula in left if formula not in failing]
    return [formula for formula in formulas if formula not in left]


def rank_conflicts(
    reasoner: Reasoner, query: Conditional, system: str, fixed: Collection[str] = ()
) -> list[RankConflict]:
    """The conflicts by whose ranks alone a conclusion follows.

    With a preference for each it is firm, unless the list was cut at ten or a count decides.
    """
    case, goal = query.sides
    if _is_plainly_firm(reasoner, case, goal, system, fixed):
        return []
    search, found = _FirmWorlds(reasoner, case, [goal], fixed), list[RankConflict]()
    while len(found) < _MOST_CONFLICTS and (world := search.failing([goal])[0]) is not None:
        if new := search.conflicts(world, goal, SystemW.name):
            found += new
        else:  # A count decides, and a preference would change the ranks.
            return found + search.conflicts(world, goal, system)
    return found


def can_prefer(reasoner: Reasoner, higher: Sequence[str], lower: Sequence[str]) -> bool:
    """Whether the base would be accepted with this preference too."""
    whole = reasoner.whole
    base = replace(
        whole.base, preferences=(*whole.base.preferences, Preference((tuple(higher), tuple(lower))))
    )
    rules = (base.by_label[label] for label in base.in_preferences if label in base.by_label)
    names = atoms_of(side for rule in rules for side in rule.conditional.sides)
    module = modules_of(whole).around(names).premises
    return can_be_met(replace(base, statements=tuple(base.statements[index] for index in module)))


def _is_plainly_firm(
    reasoner: Reasoner, case: Formula, goal: Formula, system: str, fixed: Collection[str]
) -> bool:
    """Whether one most normal world firmly beats all that lack the goal. Most often one does."""
    traits = system_class(system)
    if not issubclass(traits, RankOrder):
        return True
    if not reasoner.partition.levels[1:] and not traits.counts_rules:
        return True
    if fixed:
        return False
    with reasoner.working():
        if not SystemZ(reasoner).standing(Conditional(case, goal)).rank:
            return True
        lost = given_up(reasoner, Conditional(case, neg(goal)), traits.order or system)
        if lost is None:
            return False
        encoding, labels = reasoner.encoding, [rule.label for rule in reasoner.base.statements]
        solver, priorities = encoding.solver, priorities_of(reasoner)
        rivals = reasoner.possible() + solver.literals(Conditional(case, goal).falsified)
        kept = {index: encoding.each_holding([index]) for index in lost}
        while solver.solve([*rivals, solver.any_of(map(solver.all_of, kept.values()))]):
            model = solver.model()
            others = [
                i
                for i in encoding.falsified(model, list(reasoner.partition.rank_of))
                if i not in lost
            ]
            for index in (i for i in lost if model.issuperset(kept[i])):
                victors = (i for i in others if priorities.prevails(labels[i], labels[index]))
                if (victor := next(victors, None)) is None:
                    return False
                kept[index] += encoding.each_holding([victor])
        return True


class _FirmWorlds:
    """The worlds of a case that none firmly beats, within the module of some formulas."""

    def __init__(
        self, reasoner: Reasoner, case: Formula, formulas: Sequence[Formula], fixed: Collection[str]
    ) -> None:
        self._names = [*atoms_of([case, *formulas]), *fixed]
        self._local = near(reasoner, self._names)
        self._case, self._fixed, self._priorities = case, fixed, priorities_of(reasoner)
        self._labels = [rule.label for rule in self._local.base.statements]
        self._granted: set[tuple[int, int]] = set()

    @cached
    def _search(self) -> tuple[RefiningSolver, Circumscription, WorldTerm]:
        solver, order = RefiningSolver(), SystemW(self._local)
        fixed = {name: solver.fresh() for name in self._fixed}
        worlds = Circumscription(solver, order, fixed, self._case, self._names, self._prevails)
        return solver, worlds, worlds.normal_world()

    def _prevails(self, winner: int, loser: int) -> bool:
        labels = self._labels
        return (winner, loser) in self._granted or self._priorities.prevails(
            labels[winner], labels[loser]
        )

    def failing(self, formulas: Sequence[Formula]) -> tuple[World | None, set[Formula]]:
        """Such a world in which some of the formulas fail that P does not derive, with those."""
        local, case = self._local, self._case
        with local.working():  # Most often the best world that lacks one of them will do.
            world = local.exception(
                Conditional(conj(case, neg(conj(*formulas))), FALSE), SystemW.name
            )
            if world is None:
                return None, set()
            better = Contest.of(SystemW(local)).better(world, self._fixed, case, self._prevails)
        if better is None and (found := self._beyond_p(world, formulas)):
            return world, found
        solver, worlds, term = self._search
        worlds.forget_unbeaten()
        asked = {formula: -term.literal(formula) for formula in formulas}
        with solver.checking(worlds.check):
            while solver.solve([solver.any_of(asked.values())]):
                world = term.world(model := solver.model())
                false = [formula for formula, literal in asked.items() if literal in model]
                if found := self._beyond_p(world, false):
                    return world, found
                elsewhere = -solver.all_of(term.pinning(world, self._fixed))
                asked |= {formula: solver.all_of([asked[formula], elsewhere]) for formula in false}
        return None, set()

    def _beyond_p(self, world: World, formulas: Sequence[Formula]) -> set[Formula]:
        """Those that a world lacks, and that P does not derive from its case and fixed atoms."""
        table, fixed = TruthTable.of_worlds([world]), map(atom, self._fixed)
        case = conj(self._case, *(each if table[each] else neg(each) for each in fixed))
        queries = (Conditional(case, formula) for formula in formulas if not table[formula])
        return {q.consequent for q in queries if not self._local.entails(q, SystemP.name)}

    def conflicts(self, world: World, goal: Formula, system: str) -> list[RankConflict]:
        """What a world without the goal loses by. From now on those winners prevail."""
        order, rank_of = self._local.system(system), self._local.partition.rank_of
        assert isinstance(order, RankOrder)
        with self._local.working():
            better = Contest.of(order).better(
                world, self._fixed, conj(self._case, goal), None, True
            )
        if better is None:
            return []
        theirs, ours = (falsified_in(self._local, each) for each in (world, better))
        mended = sorted(theirs - ours, key=lambda index: (-rank_of[index], index))
        losers = [j for j in sorted(ours - theirs) if not any(self._prevails(i, j) for i in mended)]
        self._granted.update((mended[0], loser) for loser in losers)
        winner, labels = mended[0], self._labels
        return [
            RankConflict(
                labels[winner],
                labels[loser],
                rank_of[winner] == rank_of[loser],
                can_prefer(self._local, [labels[loser]], [labels[winner]]),
            )
            for loser in losers
        ]
