"""Premises that every cheapest world of a case keeps, shown by two local changes and no search.

First, change any world that verifies a premise so that it falsifies that one and no other anew.
The premise is accepted, so its penalty exceeds the sum of those that the change mends. Second,
change any world of the case that falsifies the premise so that it keeps it, and newly falsifies
only those. The world gets cheaper, whatever the penalties are. Where either change is not found,
nothing is claimed.
"""

from collections import ChainMap
from collections.abc import Collection, Iterable, MutableMapping
from typing import NamedTuple

from amplia.logic.checker.classical import Substitution
from amplia.logic.deadline import check_time
from amplia.logic.language.formula import FALSE, TRUE, Formula, World, atom, atoms_of, conjuncts
from amplia.logic.solving.ranked_base import RankedBase

_MOST_TOUCHED = 200
_Values = MutableMapping[str, bool]


class _Exchange(NamedTuple):
    """What a change does in each world of some kind."""

    mended: set[int]
    at_risk: set[int]


def surely_kept(
    ranked: RankedBase, case: Formula, normal: World, premises: Iterable[int]
) -> set[int]:
    """Those of the defaults that are shown to be kept. `normal` is a most normal world in W."""
    exchanges = _Exchanges(ranked)
    return {index for index in premises if exchanges.is_kept(index, case, normal)}


class _Exchanges:
    def __init__(self, ranked: RankedBase) -> None:
        self._base, self._finite = ranked.base, ranked.partition.rank_of
        self._solver = solver = ranked.encoding.solver
        self._possible = ranked.possible()
        self._falsified = [statement.conditional.falsified for statement in self._base.statements]
        solver.prefer(solver.pinning(frozenset()))
        self._plain = solver.world(solver.model()) if solver.solve(ranked.keeping(0)) else None
        self._names = {variable: name for name, variable in solver.atoms.items()}

    def is_kept(self, index: int, case: Formula, normal: World) -> bool:
        check_time()
        known, frozen = self._known(case, self._falsified[index]), set(atoms_of([case]))
        if known is None:
            return True
        if (outweighed := self._outweighed(index)) is None:
            return False
        for part in conjuncts(self._falsified[index]):
            start = _denying(part, known, frozen, normal)
            found = start and self._exchange(start, known, frozen, normal)
            if found and index in found.mended and found.at_risk <= outweighed:
                return True
        return False

    def _outweighed(self, index: int) -> set[int] | None:
        """Premises whose penalties add up to less than this one's."""
        rule = self._base.statements[index].conditional
        known, frozen = self._known(rule.verified), set(atoms_of([rule.antecedent]))
        for name, value in filter(None, map(_literal, conjuncts(rule.consequent))):
            if known is not None and self._plain is not None and name not in frozen:
                found = self._exchange({name: not value}, known, frozen, self._plain, index)
                if found and not found.at_risk:
                    return found.mended
        return None

    def _known(self, *formulas: Formula) -> dict[str, bool] | None:
        """Values that all possible worlds of the formulas have; None if plainly there is none."""
        assumed = self._possible + [each for f in formulas for each in self._solver.literals(f)]
        if self._solver.plainly_refutes(assumed):
            return None
        literals = (*assumed, *self._solver.implied(assumed))
        return {self._names[abs(each)]: each > 0 for each in literals if abs(each) in self._names}

    def _exchange(
        self,
        start: _Values,
        known: dict[str, bool],
        frozen: Collection[str],
        guide: World,
        spared: int | None = None,
    ) -> _Exchange | None:
        """Extend a change with values from the guide, so that it breaks as little as it can."""
        changed = dict(start)
        after, names, touched = ChainMap(changed, known), list(changed), set[int]()
        for name in names:
            for index in self._base.mentions[name] if changed[name] != known.get(name) else ():
                touched.add(index)
                falsified = self._falsified[index]
                if index == spared or _truth(falsified, after) is False or _truth(falsified, known):
                    continue
                more = (_denying(p, after, frozen, guide, changed) for p in conjuncts(falsified))
                changed |= (found := next(filter(None, more), {}))
                names += found
            if len(touched) > _MOST_TOUCHED:
                return None
        truths = {i: (_truth(f := self._falsified[i], known), _truth(f, after)) for i in touched}
        at_risk = {i for i, (old, new) in truths.items() if not old and new is not False}
        mended = {i for i, (old, new) in truths.items() if old and new is False}
        return _Exchange(mended, at_risk - {spared}) if self._finite.keys() >= at_risk else None


def _denying(
    part: Formula,
    values: _Values,
    frozen: Collection[str],
    guide: World,
    set_: Collection[str] = (),
) -> dict[str, bool]:
    """The guide's values for the atoms that may still change, if they make the part false."""
    found = {n: n in guide for n in atoms_of([part]) if n not in frozen and n not in set_}
    return found if found and _truth(part, ChainMap(found, values)) is False else {}


def _literal(formula: Formula) -> tuple[str, bool] | None:
    inner = formula.args[0] if formula.op == "not" else formula
    return (inner.name, inner is formula) if inner.op == "atom" else None


def _truth(formula: Formula, values: _Values) -> bool | None:
    """The formula's value where only some atoms are known; None if that does not show."""

    def value_of(name: str) -> Formula:
        return atom(name) if name not in values else TRUE if values[name] else FALSE

    found: bool | None = True
    for part in conjuncts(formula):
        if literal := _literal(part):
            value = values.get(literal[0])
            holds = None if value is None else value == literal[1]
        else:
            holds = {TRUE: True, FALSE: False}.get(Substitution(value_of)[part])
        if holds is False:
            return False
        found = found and holds
    return found
