"""Rules that follow from the others in O or P, with a bound at least as good.

Neither system derives a rule if some world falsifies it and no other rule of its rank or above.
Such a world usually lies close to one that is known. It is sought by unit propagation, and then by
lazy clause generation: a small solver is shown only the rules that its proposals break, and if
those grow many, the base's own solver decides. Only a rule for which there is no such world goes
to O and P, within its module.
"""

import math
from collections import ChainMap, Counter
from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from amplia.logic.language.base import Base, Statement
from amplia.logic.language.formula import TRUE, Formula, TruthTable, atoms_of, conjuncts
from amplia.logic.reasoner import Reasoner
from amplia.logic.reasons.modules import Modules
from amplia.logic.solving.nearby_witnesses import Witness
from amplia.logic.solving.sat import Solver
from amplia.logic.solving.support import Support
from amplia.logic.systems.o import SystemO
from amplia.logic.systems.p import SystemP

_Columns = dict[str, int]
"""A world, as the columns of a truth table of one row."""
_Literal = tuple[str, int]
_PROPAGATION_BUDGET = 600
_LEAST_BUDGET, _PREMISES_PER_STEP = 100, 20
"""Looking at one atom of a rule takes as long as the whole solver does for so many premises."""


class Redundancy(NamedTuple):
    """A premise, and the others that give it."""

    premise: int
    support: Support


def redundancies(reasoner: Reasoner, flawed: Collection[int]) -> Iterator[Redundancy]:
    """Premises of a consistent base that can all go at once. The flawed ones take no part."""
    search = _NearbyWorlds(reasoner, flawed)
    statements, modules = reasoner.base.statements, Modules(reasoner.base)
    for index in reversed(range(len(statements))):
        rule = statements[index]
        if (
            index in flawed
            or not _may_be_redundant(reasoner.base, rule)
            or search.can_fail_alone(index)
        ):
            continue
        near = modules.around(atoms_of(rule.conditional.sides)).premises
        others = tuple(i for i in near if search.counts_against(index, i))
        if support := _support(Reasoner(Base(tuple(statements[i] for i in others))), rule):
            search.dropped.add(index)
            yield Redundancy(index, Support([others[i] for i in support.premises], support.bound))


def _may_be_redundant(base: Base, rule: Statement) -> bool:
    # O and P bound a probability from below only, and do not see what steers the ranks.
    is_steered = rule.strength or rule.label in base.in_preferences
    return not (rule.declares or is_steered) and rule.upper in (None, 1)


def _support(others: Reasoner, rule: Statement) -> Support | None:
    for system in (SystemP.name, SystemO.name):
        if not others.entails(rule.conditional, system):
            break
        support = others.support(rule.conditional, system)
        if rule.lower is None or (support.bound is not None and support.bound >= rule.lower):
            return support
    return None


def _columns_of(witness: Witness) -> _Columns:
    return dict.fromkeys(witness(), 1)


def _literals(formula: Formula) -> list[_Literal] | None:
    parts = [
        (p.args[0], 0) if p.op == "not" else (p, 1) for p in conjuncts(formula) if p is not TRUE
    ]
    is_plain = all(part.op == "atom" for part, _ in parts)
    return [(part.name, value) for part, value in parts] if is_plain else None


class _NearbyWorlds:
    def __init__(self, reasoner: Reasoner, flawed: Collection[int]) -> None:
        self._base, partition = reasoner.base, reasoner.partition
        self._reasoner, self._rank_of = reasoner, partition.rank_of
        self._sizes = Counter(index for rules in self._base.mentions.values() for index in rules)
        self._rivals: dict[tuple[bool, int | None], list[int]] = {}
        self.dropped = set(flawed)
        self._witness_of, self._columns = partition.witness_of, lru_cache(8)(_columns_of)
        self._clauses = [_literals(s.conditional.falsified) for s in self._base.statements]
        """For each premise, the literals that together falsify it, if it has that form."""
        self._at_risk: dict[_Literal, list[int]] = {}
        for name, rules in self._base.mentions.items():
            for literal in (name, 0), (name, 1):
                risked = (i for i in rules if literal in (self._clauses[i] or [literal]))
                self._at_risk[literal] = list(risked)
        self._cost = cache(lambda change: sum(map(self._sizes.__getitem__, self._at_risk[change])))
        with reasoner.working():
            solver = reasoner.encoding.solver
            solver.prefer(solver.pinning(frozenset()))
            solver.solve(reasoner.keeping(0))
            self._plain = dict.fromkeys(solver.world(solver.model()), 1)

    def counts_against(self, premise: int, other: int) -> bool:
        """Whether a derivation of the premise could use the other."""
        is_there = other != premise and other not in self.dropped
        return is_there and self._is_high_enough(premise, other)

    def _is_high_enough(self, premise: int, other: int) -> bool:
        if self._base.statements[premise].strict:
            return self._base.statements[other].strict is not None
        return self._rank_of.get(other, math.inf) >= self._rank_of.get(premise, math.inf)

    def can_fail_alone(self, premise: int) -> bool:
        """Whether some world falsifies the premise, and none that counts against it."""
        for search in self._propagated, self._near:
            for start in self._starts(premise):
                if (outcome := search(start, premise)) is not None:
                    return outcome
        return self._anywhere(premise)

    def _starts(self, premise: int) -> Iterator[_Columns]:
        """Worlds that falsify none of the premises that count against this one."""
        yield self._plain
        if premise in self._witness_of:
            yield self._columns(self._witness_of[premise])

    def _propagated(self, start: _Columns, premise: int) -> bool | None:
        """True if one is found by mending each broken rule in the only way left; else None."""
        if (falsifying := self._clauses[premise]) is None:
            return None
        clauses, forced, budget = self._clauses, dict(falsifying), _PROPAGATION_BUDGET
        changes = [(name, value) for name, value in falsifying if value != (name in start)]
        doubtful: set[int] = set()
        for change in changes:
            if (budget := budget - self._cost(change)) < 0:
                return None
            for index in self._at_risk[change]:
                if not self.counts_against(premise, index):
                    continue
                free = []
                for name, value in clauses[index] or ():
                    if name not in forced and value == (name in start):
                        free.append((name, 1 - value))
                    elif forced.get(name) != value:
                        break
                else:
                    if len(free) == 1:
                        forced.update(free)
                        changes += free
                    else:
                        doubtful.add(index)
        table, statements = TruthTable(ChainMap(forced, start), 1), self._base.statements
        is_broken = any(table[statements[index].conditional.falsified] for index in doubtful)
        return None if is_broken or not table[statements[premise].conditional.falsified] else True

    def _near(self, start: _Columns, premise: int) -> bool | None:
        """The same, from a world that falsifies none of them; None if that is no quicker."""
        statements, mentions, solver = self._base.statements, self._base.mentions, Solver()
        solver.require([statements[premise].conditional.falsified])
        budget = _LEAST_BUDGET + len(statements) // _PREMISES_PER_STEP
        while True:
            solver.prefer(solver.pinning(frozenset(n for n in solver.atoms if n in start)))
            if not solver.solve():
                return False
            world = solver.world(solver.model())
            changed = {n: int(n in world) for n in solver.atoms if (n in world) != (n in start)}
            touched = {i for name in changed for i in mentions[name]} - {premise}
            budget -= sum(map(self._sizes.__getitem__, touched))
            if budget < 0:
                return None
            table = TruthTable(ChainMap(changed, start), 1)
            rules = (
                statements[i].conditional
                for i in sorted(touched)
                if self.counts_against(premise, i)
            )
            if not (
                broken := [r.material for r in rules if table[r.antecedent] > table[r.consequent]]
            ):
                return True
            solver.require(broken)

    def _anywhere(self, premise: int) -> bool:
        rule = self._base.statements[premise]
        kind = bool(rule.strict), self._rank_of.get(premise)
        if kind not in self._rivals:
            everything = range(len(self._base.statements))
            self._rivals[kind] = [i for i in everything if self._is_high_enough(premise, i)]
        others = [i for i in self._rivals[kind] if i != premise and i not in self.dropped]
        with self._reasoner.working():
            return not self._reasoner.classical(rule.conditional)(others, []).suffices
