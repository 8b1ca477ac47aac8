"""Worlds for people: an attribute appears once, with its value or its range."""

from bisect import bisect_left
from collections.abc import Iterator

from amplia.logic.language.attributes import Numeric
from amplia.logic.language.base import Base, Conditional
from amplia.logic.language.comparisons import Comparison, comparison_of
from amplia.logic.language.formula import Formula, World, atom, conj, neg

_MOST_NAMES_IN_FULL = 12


class WorldSpelling:
    """Spells the worlds of a base that covers the query. Among many atoms it omits false ones."""

    def __init__(self, base: Base, query: Conditional) -> None:
        self._attributes = base.attributes
        self._atoms: dict[tuple[str, bool], list[str]] = {}  # Of each attribute or plain atom.
        for name in base.atoms_with(query):
            comparison = comparison_of(name)
            key = (comparison.attribute, True) if comparison else (name, False)
            self._atoms.setdefault(key, []).append(name)
        self.in_full = len(self._atoms) <= _MOST_NAMES_IN_FULL
        self.heading = "world" if self.in_full else "true atoms"

    def formula(self, world: World) -> Formula:
        """The world as a conjunction."""
        return conj(*self._literals(world))

    def text(self, world: World) -> str:
        """The same for a table's cell."""
        if self.in_full:
            return str(self.formula(world))
        return ", ".join(map(str, self._literals(world))) or "(none)"

    def by_subject(self, world: World) -> Iterator[tuple[list[str], list[Formula]]]:
        """For each attribute or plain atom, its atoms and the literals that tell its state."""
        for (name, is_attribute), atoms in self._atoms.items():
            if is_attribute and isinstance(number := self._attributes.get(name), Numeric):
                yield atoms, _cell(number, world)
            else:
                yield (
                    atoms,
                    [atom(each) for each in atoms if each in world] or [neg(atom(atoms[0]))],
                )

    def _literals(self, world: World) -> list[Formula]:
        return [
            literal
            for atoms, literals in self.by_subject(world)
            if self.in_full or not world.isdisjoint(atoms) or comparison_of(atoms[0])
            for literal in literals
        ]


def _cell(number: Numeric, world: World) -> list[Formula]:
    """The highest threshold that the number passes, and the lowest that it does not."""

    def cut(position: int) -> Comparison:
        value, relation = number.cuts[position]
        return Comparison(number.name, relation, value)

    positions = range(len(number.cuts))
    state = bisect_left(positions, True, key=lambda position: cut(position).name not in world)
    passed, missed = (
        list(map(cut, some)) for some in (positions[:state][-1:], positions[state:][:1])
    )
    if passed and missed and passed[0].value == missed[0].value:
        return [atom(passed[0]._replace(relation="=").name)]
    return [*(atom(each.name) for each in passed), *(neg(atom(each.name)) for each in missed)]
