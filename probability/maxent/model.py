"""A base laid out on a junction tree: the cliques, and the constraints that each of them holds."""

import heapq
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from amplia.logic import limits
from amplia.logic.deadline import check_time
from amplia.logic.language.base import Base
from amplia.probability.checker.constraints import Constraint, Constraints
from amplia.probability.checker.states import Scope
from amplia.probability.junction import JunctionTree
from amplia.probability.maxent.tables import Projection
from amplia.probability.variables import Mask, Variables, strict_parts

_LEAF_CELLS = 2**12


@dataclass
class Clique:
    """A node of the tree. The tables of all cliques are stretches of one flat array."""

    scope: Scope
    shape: tuple[int, ...]
    cells: slice
    parent: int | None
    root: int
    depth: int
    separator: Scope
    upward: Projection
    """Of this clique on the separator."""
    downward: Projection
    """Of the parent on the separator."""
    children: list[int] = field(default_factory=list)
    constraints: list[int] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class CliqueConstraint(Constraint):
    """A constraint at its clique. The two ends of a point value are one of these."""

    is_point: bool
    home: int
    given: Mask
    then: Mask
    box: tuple[slice, ...]
    """A part of the clique's table outside which the antecedent is false."""

    def outcomes(self, allowed: Mask) -> tuple[Mask, Mask]:
        """The allowed cells of the box that verify it, and those that falsify it."""
        given, then = self.given, self.then
        if self.box:
            given, then = (np.broadcast_to(mask, allowed.shape)[self.box] for mask in (given, then))
        return (cases := allowed[self.box] & given) & then, cases & ~then

    @property
    def verified(self) -> Mask:
        """Made on each use, since the two sides apart take far less memory."""
        return self.given & self.then

    @property
    def falsified(self) -> Mask:
        """Where the antecedent is true and the consequent false."""
        return self.given & ~self.then

    @property
    def log_odds(self) -> float:
        """The least that log P(verified) − log P(falsified) may be."""
        above, total = self.least.as_integer_ratio()
        odds = Fraction(above, total - above)
        if 1e-300 < odds < 1e300:
            return math.log(odds)
        return math.log(odds.numerator) - math.log(odds.denominator)


class Model:
    """It raises `TooWide` before any table is made. Cliques are numbered depth first."""

    def __init__(self, base: Base) -> None:
        self.variables = variables = Variables(base)
        statements = base.statements
        uncertain, certain = Constraints.of(
            base, (index for index, statement in enumerate(statements) if not statement.declares)
        )
        points = {index for index, s in enumerate(statements) if s.lower == s.upper}
        uncertain = [c for c in uncertain if c.end == "lower" or c.premise not in points]
        parts = [part for formula in certain for part in strict_parts(formula)]
        scopes = [variables.scope(*c.conditional.sides) for c in uncertain]
        tree = JunctionTree.of(
            scopes + list(map(variables.scope, parts)), variables.states, limits.MAXENT_CELLS
        )

        self.cliques: list[Clique] = []
        self.constraints: list[CliqueConstraint] = []
        self.tops: dict[str, int] = {}
        """For each variable, the highest clique that holds it."""
        self.size = 0
        held: list[list[tuple[Constraint, Scope]]] = [[] for _ in tree.cliques]
        for constraint, scope, home in zip(uncertain, scopes, tree.homes, strict=False):
            held[home].append((constraint, scope))
        numbers: list[int] = []
        for scope, parent, constraints in zip(tree.cliques, tree.parents, held, strict=True):
            check_time()
            numbers.append(number := self._add(scope, None if parent is None else numbers[parent]))
            for leaf, members in self._groups(scope, constraints):
                home = number if leaf == scope else self._add(leaf, number)
                for constraint in members:
                    self._place(constraint, constraint.premise in points, home)
        homes = (numbers[home] for home in tree.homes[len(scopes) :])
        self.certain = list(zip(parts, homes, strict=True))
        """What must be true, each part with its clique."""

    def tables(self, flat: NDArray[Any]) -> list[NDArray[Any]]:
        """Each clique's view of an array whose first axis has all cells."""
        return [flat[c.cells].reshape(c.shape + flat.shape[1:]) for c in self.cliques]

    def subtree(self, cliques: Iterable[int]) -> list[int]:
        """The least connected set that has these cliques, which are of one tree; top first."""
        found = set(cliques)
        frontier = sorted(-index for index in found)
        while len(frontier) > 1:
            parent = self.cliques[-heapq.heappop(frontier)].parent
            if parent is not None and parent not in found:
                found.add(parent)
                heapq.heappush(frontier, -parent)
        return sorted(found)

    def _groups(
        self, scope: Scope, constraints: list[tuple[Constraint, Scope]]
    ) -> Iterator[tuple[Scope, list[Constraint]]]:
        """A large clique's constraints go to small leaves, so that few sums pass over all of it."""
        if self._cells(scope) <= 4 * _LEAF_CELLS:
            yield scope, [constraint for constraint, _ in constraints]
            return
        while constraints:
            leaf = set(constraints[0][1])
            while wider := [{*leaf, *s} for _, s in constraints if not leaf.issuperset(s)]:
                if self._cells(narrowest := min(wider, key=self._cells)) > _LEAF_CELLS:
                    break
                leaf = narrowest
            yield tuple(sorted(leaf)), [c for c, s in constraints if leaf.issuperset(s)]
            constraints = [(c, s) for c, s in constraints if not leaf.issuperset(s)]

    def _cells(self, scope: Iterable[str]) -> int:
        return math.prod(map(self.variables.states, scope))

    def _add(self, scope: Scope, parent: int | None) -> int:
        index, variables = len(self.cliques), self.variables
        above, root, depth = Scope(), index, 0
        if parent is not None:
            clique = self.cliques[parent]
            above, root, depth = clique.scope, clique.root, clique.depth + 1
            clique.children.append(index)
        separator = tuple(variable for variable in scope if variable in above)
        cells = slice(self.size, self.size + self._cells(scope))
        up, down = (Projection.of(side, separator, variables) for side in (scope, above))
        self.cliques.append(
            Clique(scope, variables.shape(scope), cells, parent, root, depth, separator, up, down)
        )
        self.size = cells.stop
        for variable in scope:
            self.tops.setdefault(variable, index)
        return index

    def _place(self, constraint: Constraint, is_point: bool, home: int) -> None:
        check_time()
        clique = self.cliques[home]
        given, then = (self.variables.table(s, clique.scope) for s in constraint.conditional.sides)
        clique.constraints.append(len(self.constraints))
        # On an attribute with many values, an antecedent is often true in only a sliver of a table.
        box = _box(given) if self._cells(clique.scope) > _LEAF_CELLS and given.any() else ()
        own = constraint.premise, constraint.end, constraint.conditional, constraint.least
        self.constraints.append(CliqueConstraint(*own, is_point, home, given, then, box))


def _box(mask: Mask) -> tuple[slice, ...]:
    """The least box around the true cells. An axis of length 1 stands for all its states."""
    box = [slice(None)] * mask.ndim
    for axis in np.flatnonzero(np.array(mask.shape) > 1):
        states = np.flatnonzero(
            mask.any(tuple(other for other in range(mask.ndim) if other != axis))
        )
        box[axis] = slice(states[0], states[-1] + 1)
    return tuple(box)
