"""Locality-based modules: the part of a base that can matter to some atoms.

Fix a reference world. A module is a set of atoms with the premises that might be falsified while
all other atoms keep their reference values, and it holds every atom of those premises. Resetting
the other atoms then changes nothing inside the module and falsifies nothing outside it. So a query
over its atoms has the same verdict, bound and justifications in the module as in the whole base,
in every system, and the module's premises keep their ranks.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from amplia.logic.deadline import check_time
from amplia.logic.language.base import Base
from amplia.logic.language.formula import Formula, TruthTable, World, atoms_of, conjuncts
from amplia.logic.reasoner import Reasoner

_PREMISES_PER_ATOM = 16


class Module(NamedTuple):
    """Some atoms, and the premises that can matter to them."""

    atoms: frozenset[str]
    premises: tuple[int, ...]
    watching: Mapping[str, list[int]]
    """For atoms outside, the premises to look at again if they come in."""


class Modules:
    """The modules of one base around one reference world."""

    def __init__(self, base: Base, reference: World = frozenset()) -> None:
        self._base = base
        table, mentions = TruthTable.of_worlds([reference]), base.mentions
        self._needs: list[list[list[str]]] = []
        """For each premise, sets of atoms of which one each must change to falsify it."""
        self._watching: dict[str, list[int]] = {}
        for index, statement in enumerate(base.statements):
            check_time()
            unmet = (part for part in conjuncts(statement.conditional.falsified) if not table[part])
            needs = [[part.name] if part.op == "atom" else atoms_of([part]) for part in unmet]
            needs.sort(key=lambda names: sum(len(mentions[name]) for name in names))
            self._needs.append(needs)
            for name in needs[0] if needs else ():
                self._watching.setdefault(name, []).append(index)
        self._atoms: dict[int, list[str]] = {}

    def around(self, names: Iterable[str], start: Module | None = None) -> Module:
        """The least module that has these atoms, and all of another module."""
        atoms, premises = set(start.atoms if start else ()), set(start.premises if start else ())
        inherited = start.watching if start else {}
        watching: dict[str, list[int]] = {}
        due = [] if start else [index for index, needs in enumerate(self._needs) if not needs]

        def admit(name: str) -> None:
            if name not in atoms:
                atoms.add(name)
                for watchers in (self._watching, inherited, watching):
                    due.extend(watchers.get(name, ()))

        for name in names:
            admit(name)
        while due:
            index = due.pop()
            if index in premises:
                continue
            unmet = next(filter(atoms.isdisjoint, self._needs[index]), None)
            if unmet is None:
                premises.add(index)
                for name in self._atoms_of(index):
                    admit(name)
            for name in unmet or ():
                watching.setdefault(name, []).append(index)
        for name in inherited.keys() - atoms:
            watching[name] = inherited[name] + watching.get(name, [])
        return Module(frozenset(atoms), tuple(sorted(premises)), watching)

    def _atoms_of(self, index: int) -> list[str]:
        if index not in self._atoms:
            self._atoms[index] = atoms_of(self._base.statements[index].conditional.sides)
        return self._atoms[index]


class CaseModules:
    """Reasoners for what is asked about one case, around one of its most normal worlds."""

    def __init__(self, reasoner: Reasoner, case: Iterable[str], reference: World) -> None:
        self.whole = reasoner
        self._modules = Modules(reasoner.base, reference)
        self._core = self._modules.around(case)
        self._latest: tuple[Module, Reasoner] | None = None
        self._positions = {name: position for position, name in enumerate(reasoner.base.atoms)}

    def of(self, formula: Formula) -> tuple[tuple[int, ...], Reasoner]:
        """A module with the formula's atoms. A large one takes in more, so as to serve again."""
        names = atoms_of([formula])
        if self._latest is None or not self._latest[0].atoms.issuperset(names):
            module = self._modules.around(names, self._core)
            start = self._positions[names[0]]
            end = start + len(module.premises) // _PREMISES_PER_ATOM
            module = self._modules.around(self.whole.base.atoms[start:end], module)
            self._latest = module, self.whole.part(module.premises)
        return self._latest[0].premises, self._latest[1]
