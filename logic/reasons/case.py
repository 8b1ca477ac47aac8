"""Every literal that follows about one case, and those that a tie leaves open.

The worlds of the case that falsify no more than one most normal world are all most normal. So only
the backbone of what that world keeps can follow, and the backbone of what every such world keeps
does follow in W and lex. The few literals in between are put to the system.
"""

from collections.abc import Callable, Collection, Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from amplia.logic.checker.table import SYSTEMS
from amplia.logic.concurrency import cached
from amplia.logic.language.attributes import Categorical
from amplia.logic.language.base import Conditional
from amplia.logic.language.comparisons import subject_of
from amplia.logic.language.formula import (
    FALSE,
    Formula,
    World,
    atom,
    atoms_of,
    conj,
    conjuncts,
    neg,
)
from amplia.logic.reasoner import Reasoner, system_class
from amplia.logic.reasons.conflicts import Conflicts, Tie
from amplia.logic.reasons.justifications import falsified_in, holding, justification, modules_of
from amplia.logic.reasons.modules import CaseModules
from amplia.logic.reasons.subjects import as_written, premises_concluding, subjects
from amplia.logic.reasons.supports import Licensed, Supports, Usable
from amplia.logic.reasons.values import interchangeable, most_telling
from amplia.logic.solving.sat import Solver
from amplia.logic.solving.support import Support
from amplia.logic.systems import WorldOrder
from amplia.logic.systems.z import SystemZ


class Consequence(NamedTuple):
    """What follows, from which premises, and the system that licenses its bound."""

    formula: Formula
    support: Support
    licensor: str
    is_indirect: bool
    """Whether no rule that applies to the case has it in its result."""


def backbone(solver: Solver, assumptions: list[int], among: Iterable[Formula]) -> list[Formula]:
    """The formulas that hold in every model of the assumptions."""
    literals = {solver.literal(formula): formula for formula in among}
    while literals:
        denied, searching = [-literal for literal in literals], solver.fresh()
        solver.add([*denied, -searching])
        solver.prefer(denied)
        model = solver.model() if solver.solve([*assumptions, searching]) else None
        solver.add([-searching])
        if model is None:
            break
        literals = {literal: each for literal, each in literals.items() if literal in model}
    return list(literals.values())


def _by_subject(literals: Iterable[Formula]) -> dict[str, list[Formula]]:
    groups: dict[str, list[Formula]] = {}
    for literal in literals:
        groups.setdefault(subject_of(atoms_of([literal])[0]), []).append(literal)
    return groups


def case_of(reasoner: Reasoner, given: Formula, system: str, about: str | None) -> "Case":
    """One system's view of a case that the base does not rule out. Use it inside `working`."""
    order = system_class(system).order
    if order is None:
        return Case(reasoner, given, system, about)
    return _OrderedCase(reasoner, given, system, about, order)


class Case:
    """Finds what follows by asking the system about each literal."""

    def __init__(self, reasoner: Reasoner, given: Formula, system: str, about: str | None) -> None:
        self._reasoner, self._given, self._system = reasoner, given, system
        asked = [atom(name) for name in reasoner.base.atoms if about in (None, subject_of(name))]
        literals = [literal for each in asked for literal in (each, neg(each))]
        self._alike = interchangeable(reasoner.base, set(atoms_of([given])))
        self._told = self._implied(literals)
        self._literals = [literal for literal in literals if literal not in self._told]

    def consequences(self) -> Iterator[Consequence]:
        """What follows and was not given, subject by subject."""
        reasoner, system = self._reasoner, self._system

        def follows(formula: Formula) -> bool:
            return reasoner.entails(self._asking(formula), system)

        def grounds(formula: Formula) -> Licensed:
            if SYSTEMS[system].promise:
                return system, reasoner.support(self._asking(formula), system)
            return system, Support(justification(reasoner, self._asking(formula), system), None)

        return self._told_briefly(filter(follows, self._literals), follows, grounds)

    def ties(self) -> Iterator[tuple[Formula, Tie]]:
        """Each atom that one way out of a tie settles and another does not, with that tie."""
        return iter(())

    def _told_briefly(
        self,
        following: Iterable[Formula],
        follows: Callable[[Formula], bool],
        grounds: Callable[[Formula], Licensed],
    ) -> Iterator[Consequence]:
        base, concluding = self._reasoner.base, premises_concluding(self._reasoner.base)
        for name, literals in _by_subject(following).items():
            if attribute := base.attributes.get(name):
                literals = most_telling(attribute, literals, self._told, follows)
            about = concluding.get(name, set())
            for formula in literals:
                licensor, support = grounds(formula)
                rules = (as_written(base.statements[index]) for index in about)
                saying = (r for r in rules if attribute or formula in conjuncts(r.consequent))
                is_indirect = about.isdisjoint(support.premises) and not any(
                    self._applies(rule.antecedent) for rule in saying
                )
                yield Consequence(formula, support, licensor, is_indirect)

    def _applies(self, condition: Formula) -> bool:
        return self._reasoner.entails(self._asking(condition), self._system)

    def _implied(self, literals: list[Formula]) -> set[Formula]:
        """Those that the case and the declarations give, without any rule."""
        base = self._reasoner.base
        sole = (
            a for a in base.attributes.values() if isinstance(a, Categorical) and not a.values[1:]
        )
        named, groups = subjects(self._given).union(a.name for a in sole), _by_subject(literals)
        among = [each for name in groups if name in named for each in groups[name]]
        return set(self._backbone([i for i, s in enumerate(base.statements) if s.declares], among))

    def _asking(self, consequent: Formula) -> Conditional:
        return Conditional(self._given, consequent)

    def _backbone(self, premises: Sequence[int], among: Sequence[Formula]) -> list[Formula]:
        encoding = self._reasoner.encoding
        case = encoding.holding(premises) + encoding.solver.literals(self._given)
        found = set(backbone(encoding.solver, case, map(self._standing_for, among)))
        return [each for each in among if self._standing_for(each) in found]

    def _standing_for(self, literal: Formula) -> Formula:
        return self._alike.get(literal, literal)


class _OrderedCase(Case):
    """Finds it from the most normal worlds of a system that infers all that this one does."""

    def __init__(
        self, reasoner: Reasoner, given: Formula, system: str, about: str | None, order: str
    ) -> None:
        super().__init__(reasoner, given, system, about)
        self._order, names = order, atoms_of([given])
        near = modules_of(reasoner).around(names).premises
        local = reasoner.part(near)
        with local.working():
            rank = SystemZ(local).standing(self._asking(FALSE)).rank
            worlds = self._most_normal(local)
        if rank:  # A module may lack some of the whole's levels.
            rank = reasoner.partition.rank_of[near[local.partition.levels[rank - 1][0]]] + 1
        self._kept = set(reasoner.partition.kept(rank))
        self._given_up = [frozenset(near[i] for i in broken) for broken in worlds]
        self._ever_given_up = frozenset().union(*self._given_up)
        self._normal = next(iter(worlds.values()))
        self._modules = CaseModules(reasoner, names, self._normal)

    def consequences(self) -> Iterator[Consequence]:
        traits = system_class(self._system)
        candidates = self._in_z if traits.within_z else dict.fromkeys(self._in_order)
        usable = Usable(self._in_z, self._kept, *self._beyond_doubt())
        supports = Supports(self._modules, self._given, self._system, usable, candidates)
        is_settled = traits.extends_z and (traits.within_z or self._order == self._system)
        following = (f for f in candidates if is_settled or supports.follows(self._standing_for(f)))
        return self._told_briefly(following, supports.follows, supports.best)

    def ties(self) -> Iterator[tuple[Formula, Tie]]:
        seen = set(self._in_order)
        for literal in sorted(self._contested(), key=lambda literal: literal.op):
            if literal not in seen:
                seen.update((literal, neg(literal)))
                broken, (premises, local) = self._somewhere[literal], self._modules.of(literal)
                first = frozenset(i for i, index in enumerate(premises) if index in broken)
                with local.working():
                    tie = Conflicts(local, self._given, self._order).tie(literal, first)
                yield literal, tie

    def _beyond_doubt(self) -> tuple[Container[Formula], Container[int]]:
        """What the defaults give that the system is known to keep, and the other defaults."""
        system, defaults = self._reasoner.system(self._system), self._reasoner.partition.rank_of
        if system.within_z or not isinstance(system, WorldOrder):
            return (), defaults
        undisputed = [index for index in defaults if index not in self._ever_given_up]
        doubtful = defaults.keys() - system.surely_kept(self._given, self._normal, undisputed)
        if doubtful == self._ever_given_up:
            return self._undisputed, doubtful
        among = [f for f in self._somewhere if f in self._undisputed]
        return set(self._backbone(self._without(doubtful), among)), doubtful

    def _contested(self) -> Iterator[Formula]:
        """What each way out of the ties adds, with no more said of an attribute than is needed."""
        known = self._told.union(self._in_order)
        for broken in self._given_up:
            added = (f for f, b in self._somewhere.items() if b is broken and f not in known)
            for name, literals in _by_subject(added).items():
                attribute = self._reasoner.base.attributes.get(name)
                yield from most_telling(attribute, literals, known) if attribute else literals

    def _most_normal(self, local: Reasoner) -> dict[frozenset[int], World]:
        """Most normal worlds that show, for each default, each way that it fares in any."""
        statements = local.base.statements
        worlds: dict[frozenset[int], World] = {}
        common = FALSE
        while (world := local.exception(self._asking(common), self._order)) is not None:
            worlds[falsified_in(local, world)] = world
            never = sorted(local.partition.rank_of.keys() - frozenset().union(*worlds))
            always = sorted(frozenset.intersection(*worlds))
            if not always and len(worlds) == 1:
                break
            falsified = (statements[index].conditional.falsified for index in always)
            common = conj(holding(local.base, never), *falsified)
        return worlds

    def _without(self, broken: Collection[int]) -> list[int]:
        return [i for i in range(len(self._reasoner.base.statements)) if i not in broken]

    @cached
    def _somewhere(self) -> dict[Formula, frozenset[int]]:
        """The literals that the premises kept by a most normal world give, and what it gives up."""
        found: dict[Formula, frozenset[int]] = {}
        for broken in self._given_up:
            rest = [literal for literal in self._literals if literal not in found]
            found |= dict.fromkeys(self._backbone(self._without(broken), rest), broken)
        return found

    @cached
    def _undisputed(self) -> set[Formula]:
        """The literals that the premises kept by every most normal world give."""
        if len(self._given_up) == 1:
            return set(self._somewhere)
        return set(self._backbone(self._without(self._ever_given_up), list(self._somewhere)))

    @cached
    def _in_order(self) -> list[Formula]:
        disputed = [literal for literal in self._somewhere if literal not in self._undisputed]
        for broken in self._given_up:
            disputed = disputed and self._backbone(self._without(broken), disputed)
        asked = dict.fromkeys(map(self._standing_for, disputed))
        won = {f for f in asked if self._modules.of(f)[1].entails(self._asking(f), self._order)}
        return [f for f in self._somewhere if f in self._undisputed or self._standing_for(f) in won]

    @cached
    def _in_z(self) -> dict[Formula, None]:
        return dict.fromkeys(self._backbone(sorted(self._kept), self._in_order))
