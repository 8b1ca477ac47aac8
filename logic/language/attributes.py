"""Attributes, and the strict formula that a declaration stands for."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from amplia.logic.concurrency import cached
from amplia.logic.language.comparisons import Comparison, Day, Relation
from amplia.logic.language.formula import FALSE, Formula, atom, compound, conj, iff, implies, neg


@dataclass(frozen=True)
class Categorical:
    """An attribute that has exactly one of these values, which are distinct."""

    name: str
    values: tuple[str, ...]

    @cached
    def value_set(self) -> frozenset[str]:
        """The values, for looking one up."""
        return frozenset(self.values)

    @cached
    def states(self) -> dict[str, range]:
        """For each of its atoms, the states in which that is true: the position of its value."""
        return {self.has(value).name: range(i, i + 1) for i, value in enumerate(self.values)}

    def has(self, value: str) -> Formula:
        """`name = value`."""
        return atom(Comparison(self.name, "=", value).name)

    def among(self, values: Sequence[str]) -> Formula:
        """`name in {values}`."""
        return any_of(list(map(self.has, values)))

    @property
    def constraint(self) -> Formula:
        """Exactly one value: groups of values are paired off, so that the size stays linear."""
        groups, exclusions = list(map(self.has, self.values)), []
        while len(groups) > 1:
            pairs = [groups[start : start + 2] for start in range(0, len(groups), 2)]
            exclusions += [neg(conj(*pair)) for pair in pairs if len(pair) == 2]
            groups = list(map(any_of, pairs))
        return conj(any_of(groups), *exclusions)


def any_of(parts: Sequence[Formula]) -> Formula:
    """`name in {…}`, from the atoms of the values."""
    if len(parts) > 1:
        return compound("or", tuple(parts), "in")
    return parts[0] if parts else FALSE


Cut = tuple[Fraction, Relation]
"""A threshold, which a number passes if it stands in this relation to it: >= or >."""


@dataclass(frozen=True)
class Numeric:
    """A real number or a whole day, with the comparisons that are made of it."""

    name: str
    comparisons: frozenset[Comparison] = frozenset()
    is_date: bool = False

    @property
    def kind(self) -> str:
        """The word that declares it."""
        return "date" if self.is_date else "number"

    def compared(self, relation: Relation, value: Fraction) -> Formula:
        """`name >= value`, `name > value` or `name = value`."""
        return atom(Comparison(self.name, relation, self._constant(value)).name)

    def _constant(self, value: str | Fraction) -> Fraction:
        return Day(value) if self.is_date else Fraction(value)

    @cached
    def cuts(self) -> list[Cut]:
        """The thresholds in rising order. The cells lie between them."""
        cuts: set[Cut] = set()
        for _, relation, value in self.comparisons:
            sides: list[Relation] = [">=", ">"] if relation == "=" else [relation]
            cuts.update((self._constant(value), side) for side in sides)
        return sorted(cuts, key=lambda cut: (cut[0], cut[1] == ">"))

    @cached
    def states(self) -> dict[str, range]:
        """For each of its atoms, the states in which that is true: so many cuts are passed."""
        passed, end = {cut: i for i, cut in enumerate(self.cuts, 1)}, len(self.cuts) + 1
        found = {self.compared(r, x).name: range(state, end) for (x, r), state in passed.items()}
        for x in sorted(Fraction(c.value) for c in self.comparisons if c.relation == "="):
            found[self.compared("=", x).name] = range(passed[x, ">="], passed[x, ">"])
        return found

    @cached
    def cells(self) -> dict[Cut, int]:
        """For each threshold the first cell that passes it, counting only cells that have values.

        Only dates have empty cells: no day lies after 2020-12-31 and before 2021-01-01.
        """
        starts = [cut[0] + (cut[1] == ">") if self.is_date else cut for cut in self.cuts]
        cells = {start: cell for cell, start in enumerate(dict.fromkeys(starts), 1)}
        return {cut: cells[start] for cut, start in zip(self.cuts, starts, strict=True)}

    @property
    def constraint(self) -> Formula:
        """Passing a threshold implies passing the one below. There is one model for each cell."""
        passed = [(self.compared(r, value), cell) for (value, r), cell in self.cells.items()]
        points = sorted(Fraction(c.value) for c in self.comparisons if c.relation == "=")
        return conj(
            *(
                (iff if above == below else implies)(higher, lower)
                for (lower, below), (higher, above) in pairwise(passed)
            ),
            *(
                iff(self.compared("=", x), conj(self.compared(">=", x), neg(self.compared(">", x))))
                for x in points
            ),
        )


Attribute = Categorical | Numeric
