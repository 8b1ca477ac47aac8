"""Widening one contradiction among inequalities to a case: all picks that would give it too.

Most contradictions need only some of the premises that the picks falsify. Where independent
conflicts would still multiply the cases, a rival is instead a repair of a pick: it sets some atoms,
and keeps the pick's side of each conflict that it does not touch. The choice of atoms is a
heuristic. The case that results is sound for any choice, by the count that the kernel repeats.
"""

from collections import Counter
from collections.abc import Collection, Container, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from amplia.logic.checker.classical import Substitution
from amplia.logic.checker.kinds.c_cases import (
    FarkasCase,
    PickSpace,
    Rival,
    Rows,
    outcome_of,
    weights_of,
)
from amplia.logic.deadline import check_time
from amplia.logic.language.base import Base, Conditional
from amplia.logic.language.formula import (
    FALSE,
    TRUE,
    Formula,
    TruthTable,
    World,
    atom,
    atoms_of,
    conj,
)
from amplia.logic.solving.ranked_base import RankedBase
from amplia.logic.solving.repairs import Repairs
from amplia.logic.systems.c.picks import Pick
from amplia.logic.systems.c.rivals import rival_assumptions


def case_of(rows: Rows, picks: Mapping[int, Pick]) -> FarkasCase:
    """The case of rows that contradict each other at these picks. It asks least of late picks."""
    weights = weights_of(rows)
    spare = {p: dict.fromkeys(picks[p].falsified, weights[p]) for p in picks if p in weights}
    excess: Counter[int] = Counter()
    for rival, multiplier in rows:
        for index in rival.falsified:
            excess[index] += multiplier
        if rival.start is not None:
            for index in rival.inherited:
                covered = min(multiplier, spare[rival.start][index])
                spare[rival.start][index] -= covered
                excess[index] += multiplier - covered
    given: dict[int, list[int]] = {pick: [] for pick in spare}
    for pick, amounts in spare.items():
        for index, amount in amounts.items():
            if amount and excess[index] > 0:
                excess[index] -= amount
                given[pick].append(index)
    return FarkasCase(rows, given)


class RepairedCase(NamedTuple):
    """A case whose rivals start from picks, with what that asks of each such pick."""

    case: FarkasCase
    conditions: list[tuple[int, Formula]]


def repaired_case(
    ranked: RankedBase,
    query: Conditional,
    plain: FarkasCase,
    picks: Mapping[int, Pick],
    eager: bool,
) -> RepairedCase | None:
    """The case with repairs for rivals, if `eager` or if that halves the conditions."""
    weights = weights_of(plain.rows)
    counted = {name: pick for name, pick in picks.items() if name in weights}
    rows: Rows = []
    repairs: dict[Rival, _Repair] = {}
    # A rival of 0 comes last: it has to keep falsifying something, so it takes what is left.
    for rival, multiplier in sorted(plain.rows, key=lambda row: row[0].of is None):
        shared = {name: len(pick.falsified & rival.falsified) for name, pick in counted.items()}
        if any(shared.values()):
            start = max(shared, key=shared.__getitem__)
            taken = {i for r, its in repairs.items() if r.start == start for i in its.falsifiable}
            repair = _repair(ranked, query, rival, picks[start].world, taken)
            falsified, old = repair.falsified(), picks[start].falsified
            rival = Rival(
                rival.of, repair.setting, falsified - old, start, falsified & old, rival.same
            )
            repairs[rival] = repair
        rows.append((rival, multiplier))
    given = case_of(rows, picks).given
    wider = _inheriting_more(FarkasCase(rows, given), repairs, ranked.partition.rank_of)
    count = sum(map(len, given.values())) + sum(len(its.at_risk) for its in repairs.values())
    if not repairs or (not eager and 2 * count > sum(map(len, plain.given.values()))):
        return None
    space = PickSpace(ranked.base, query, frozenset(ranked.partition.infinite), [])
    conditions = [
        (rival.start, conj(*space.conditions(rival, Substitution(atom))))
        for rival, _ in wider.rows
        if rival.start is not None
    ]
    return RepairedCase(wider, conditions)


class _Repair:
    """A setting of atoms in a world, which grows."""

    def __init__(self, base: Base, world: World, setting: Mapping[str, bool]) -> None:
        self._base, self._world = base, world
        self.setting: dict[str, bool] = {}
        self._before = [statement.conditional.falsified for statement in base.statements]
        self.falsifiable = dict(enumerate(self._before))
        """The premises that the setting does not satisfy, with what is left to falsify them."""
        self.extend(setting)

    @property
    def at_risk(self) -> set[int]:
        """The premises that the setting may falsify in other worlds than this one."""
        return set(self._mentioning(self.setting)) - self.falsified()

    def falsified(self) -> frozenset[int]:
        """The premises that the repaired world falsifies."""
        table = TruthTable.of_worlds([self._world])
        return frozenset(index for index, rest in self.falsifiable.items() if table[rest])

    def extend(self, setting: Mapping[str, bool]) -> None:
        self.setting.update(setting)
        after = _substitution(setting)
        for index in self._mentioning(setting):
            self.falsifiable[index] = after[self.falsifiable[index]]
            if self.falsifiable[index] is FALSE:
                del self.falsifiable[index]

    def set_pure_atoms(self, names: set[str], unchanging: Container[str] = ()) -> None:
        """Set those of these atoms that satisfy every premise they are still in, repeatedly."""
        waiting = dict.fromkeys(sorted(names))
        while waiting:
            check_time()
            name = waiting.popitem()[0]
            touched = [] if name in self.setting else self._mentioning([name])
            values = [name in self._world] if name in unchanging else [False, True]
            for value in values if touched else ():
                after = _substitution({name: value})
                if all(after[self.falsifiable[index]] is FALSE for index in touched):
                    self.extend({name: value})
                    neighbours = atoms_of(self._before[index] for index in touched)
                    waiting.update(dict.fromkeys(filter(names.__contains__, neighbours)))
                    break

    def _mentioning(self, names: Collection[str]) -> list[int]:
        indices = {index for name in names for index in self._base.mentions.get(name, ())}
        return [index for index in indices if index in self.falsifiable]


def _repair(
    ranked: RankedBase, query: Conditional, rival: Rival, world: World, taken: Collection[int]
) -> _Repair:
    """Turn the world into a rival that is no costlier, and that avoids the `taken` premises."""
    base = ranked.base

    def atoms_in(premises: Iterable[int]) -> set[str]:
        return set(atoms_of(base.statements[index].conditional.falsified for index in premises))

    assumptions = rival_assumptions(
        ranked, ranked.encoding, query, rival.of, rival.falsified, rival.same
    )
    repair = _Repair(base, world, Repairs(ranked).nearest(world, assumptions))
    kept = atoms_in(repair.falsified())

    def contested() -> set[str]:
        return atoms_in(index for index in taken if index in repair.falsifiable) - kept

    if rival.of is None:
        repair.set_pure_atoms(contested())
    else:
        outcome = atoms_of([outcome_of(base, query, rival.of, rival.same)])
        repair.set_pure_atoms(set(base.used_atoms) - kept, unchanging=set(outcome))
    repair.extend({name: name in world for name in contested().difference(repair.setting)})
    return repair


def _inheriting_more(
    case: FarkasCase, repairs: Mapping[Rival, _Repair], finite: Container[int]
) -> FarkasCase:
    """Let each repair inherit all premises that its pick is counted often enough to pay for."""
    weights = weights_of(case.rows)
    given = {(pick, index) for pick, indices in case.given.items() for index in indices}
    load: Counter[tuple[int | None, int]] = Counter()
    for rival, multiplier in case.rows:
        load.update({(rival.start, index): multiplier for index in rival.inherited})
    rows: Rows = []
    for rival, multiplier in case.rows:
        if (start := rival.start) is not None:
            more = {
                index
                for index in repairs[rival].falsifiable.keys() - rival.inherited - rival.falsified
                if index in finite and (start, index) not in given
                if load[start, index] + multiplier <= weights[start]
            }
            load.update({(start, index): multiplier for index in more})
            rival = replace(rival, inherited=rival.inherited | more)
        rows.append((rival, multiplier))
    return FarkasCase(rows, case.given)


def _substitution(setting: Mapping[str, bool]) -> Substitution:
    constants = {True: TRUE, False: FALSE}
    return Substitution(lambda name: constants[setting[name]] if name in setting else atom(name))
