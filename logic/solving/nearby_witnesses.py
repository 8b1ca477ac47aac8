"""Worlds that verify the rules about an attribute with many values, found without a solver.

Such rules exclude each other, so a solver would need a whole model for each. Instead each rule
gets a copy of one normal world, with just the values changed that the rule names. All the copies
are then tested at once, in one truth table.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate
from operator import or_

from amplia.logic.deadline import check_time
from amplia.logic.language.attributes import Categorical
from amplia.logic.language.base import Base
from amplia.logic.language.formula import Formula, TruthTable, World, conjuncts, opposite

Witness = Callable[[], World]
"""A world, which is spelt out only when it is needed."""

_MANY_VALUES = 100
_Changes = dict[str, int]
"""A new state for some attributes, and 0 or 1 for some plain atoms."""


def has_many_values(base: Base) -> bool:
    """Whether some attribute has so many values or thresholds that this is worth trying."""
    return any(
        len(each.values if isinstance(each, Categorical) else each.comparisons) > _MANY_VALUES
        for each in base.attributes.values()
    )


def nearby_witnesses(
    base: Base, normal: World, premises: Sequence[int], kept: Iterable[int]
) -> Iterator[tuple[Witness, list[int]]]:
    """Worlds that falsify none of the `kept` premises, each with premises that it verifies."""
    copies, statements = _Copies(base, normal), base.statements
    changes = [copies.changes_for(statements[index].conditional.verified) for index in premises]
    table = TruthTable(copies.columns(changes), len(changes))
    usable = table.everywhere
    for index in kept:
        check_time()
        usable &= ~table[statements[index].conditional.falsified]
    verifying: dict[int, list[int]] = {}
    for index in premises:
        if found := usable & table[statements[index].conditional.verified]:
            verifying.setdefault((found & -found).bit_length() - 1, []).append(index)
    return ((partial(copies.world, changes[copy]), met) for copy, met in verifying.items())


class _Copies:
    """Copies of one world, with the states of some attributes and plain atoms changed."""

    def __init__(self, base: Base, normal: World) -> None:
        self._atoms = {name: each.states for name, each in base.attributes.items()}
        self._owner = {atom: name for name, atoms in self._atoms.items() for atom in atoms}
        self._atoms |= {a: {a: range(1, 2)} for a in base.used_atoms if a not in self._owner}
        self._normal = {
            name: max((states.start for atom, states in atoms.items() if atom in normal), default=0)
            for name, atoms in self._atoms.items()
        }
        self._counts = {
            name: max((states.stop for states in atoms.values()), default=1)
            for name, atoms in self._atoms.items()
        }

    def changes_for(self, formula: Formula) -> _Changes:
        """A guess at what makes the formula true, which goes by its literals alone."""
        wanted: dict[str, range] = {}
        for part in conjuncts(formula):
            part = part.args[0] if part.op == "or" else part
            if (atom := opposite(part) if part.op == "not" else part).op == "atom":
                name = self._owner.get(atom.name, atom.name)
                states, old = self._atoms[name][atom.name], wanted.get(name)
                if atom is not part:
                    states = range(states.start) or range(states.stop, self._counts[name])
                old = states if old is None else old
                wanted[name] = range(max(states.start, old.start), min(states.stop, old.stop))
        return {n: s.start for n, s in wanted.items() if s and self._normal[n] not in s}

    def columns(self, changes: list[_Changes]) -> dict[str, int]:
        """For each atom, the copies in which it is true."""
        having = {name: [0] * count for name, count in self._counts.items()}
        for name, state in self._normal.items():
            having[name][state] = (1 << len(changes)) - 1
        for copy, changed in enumerate(changes):
            for name, state in changed.items():
                having[name][state] ^= 1 << copy
                having[name][self._normal[name]] ^= 1 << copy
        below = {name: [0, *accumulate(copies, or_)] for name, copies in having.items()}
        return {
            atom: below[name][states.stop] ^ below[name][states.start]
            for name, atoms in self._atoms.items()
            for atom, states in atoms.items()
        }

    def world(self, changes: _Changes) -> World:
        """The atoms that are true in one copy."""
        return frozenset(
            atom
            for name, state in (self._normal | changes).items()
            for atom, states in self._atoms[name].items()
            if state in states
        )
