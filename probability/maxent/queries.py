"""The probability of any conditional in a fitted distribution, by variable elimination.

The joint distribution of a subtree is the marginal of its top clique times the other cliques'
conditionals, so only the subtree that joins the query's variables takes part. Stretches of a long
path are multiplied out once and kept (binary lifting).

See Lauritzen and Spiegelhalter, "Local computations with probabilities on graphical structures and
their application to expert systems" (Journal of the Royal Statistical Society B 50, 1988).
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np

from amplia.logic import limits
from amplia.logic.deadline import check_time
from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import Formula, atom, compound, iff, subformulas
from amplia.probability.checker.states import Scope
from amplia.probability.junction import JunctionTree
from amplia.probability.maxent.family import Solution
from amplia.probability.maxent.tables import Floats, Projection, log_sum, spread

_NARROW_VARIABLES = 4
_LIFTED_CELLS = 2**12


class Potential(NamedTuple):
    """Logarithms over a scope. An axis of length 1 is constant."""

    scope: Scope
    table: Floats


class Inference:
    """Answers queries. Threads may share it: a race only computes a stretch twice."""

    def __init__(self, solution: Solution) -> None:
        self._model = model = solution.family.model
        self._variables, self._cliques = model.variables, model.cliques
        self._conditionals = model.tables(solution.conditionals)
        self._marginals = model.tables(solution.marginals)
        self._stretches: dict[tuple[int, int], tuple[int, Potential] | None] = {}

    def log_masses(self, query: Conditional) -> tuple[float, float]:
        """log P(verified) and log P(falsified), but for one constant. It may raise `TooWide`."""
        variables = self._variables
        scope = variables.scope(*query.sides)
        potentials = self._joint(scope)
        sides, definitions = query.sides, list[Formula]()
        if not any(set(scope) <= set(potential.scope) for potential in potentials):
            sides = self._narrowed(query, definitions)
        potentials += [self._indicator(formula) for formula in (*definitions, sides[0])]
        consequent = self._indicator(sides[1])
        contrary = Potential(consequent.scope, np.where(consequent.table == 0, -np.inf, 0))
        scopes = [potential.scope for potential in (*potentials, consequent)]
        tree = JunctionTree.of(scopes, variables.states, limits.MAXENT_CELLS)
        verified, falsified = (self._total(tree, [*potentials, p]) for p in (consequent, contrary))
        return verified, falsified

    def _joint(self, scope: Scope) -> list[Potential]:
        """Potentials whose product has the marginal of these variables."""
        trees = defaultdict(set)
        for top in (self._model.tops[v] for v in scope if v in self._model.tops):
            trees[self._cliques[top].root].add(top)
        potentials = [potential for tops in trees.values() for potential in self._subtree(tops)]
        uses = Counter(v for used in (scope, *(p.scope for p in potentials)) for v in used)
        return [self._summed(p, tuple(v for v in p.scope if uses[v] > 1)) for p in potentials]

    def _subtree(self, tops: set[int]) -> Iterator[Potential]:
        frontier = sorted(-index for index in tops)
        while len(frontier) > 1:
            index = -heappop(frontier)
            yield Potential(self._cliques[index].scope, self._conditionals[index])
            while found := self._longest_stretch(index, -frontier[0]):
                index, potential = found
                yield potential
            if (parent := self._cliques[index].parent or 0) not in tops:
                tops.add(parent)
                heappush(frontier, -parent)
        yield Potential(self._cliques[-frontier[0]].scope, self._marginals[-frontier[0]])

    def _longest_stretch(self, index: int, other: int) -> tuple[int, Potential] | None:
        """Up from a clique, short of the ancestors of `other`, which comes earlier."""
        longest, steps = None, 1
        while (depth := self._cliques[index].depth) > steps and depth % steps == 0:
            found = self._stretch(index, steps)
            if found is None or found[0] <= other:
                break
            longest, steps = found, 2 * steps
        return longest

    def _stretch(self, index: int, steps: int) -> tuple[int, Potential] | None:
        """The ancestor so many steps up, and log P(this separator | its separator), if small."""
        if (index, steps) in self._stretches:
            return self._stretches[index, steps]
        check_time()
        if steps == 1:
            top = self._cliques[index].parent or 0
            parts = [Potential(self._cliques[top].scope, self._conditionals[top])]
        elif (lower := self._stretch(index, steps // 2)) and (
            upper := self._stretch(lower[0], steps // 2)
        ):
            top, parts = upper[0], [lower[1], upper[1]]
        else:
            return None
        scope, found = tuple(sorted({v for part in parts for v in part.scope})), None
        if math.prod(self._variables.shape(scope)) <= _LIFTED_CELLS:
            ends = tuple(sorted({*self._cliques[index].separator, *self._cliques[top].separator}))
            found = top, self._summed(self._product(parts, scope), ends)
        self._stretches[index, steps] = found
        return found

    def _narrowed(self, query: Conditional, definitions: list[Formula]) -> tuple[Formula, Formula]:
        """The sides in few variables, through new atoms for their parts (Tseitin's transformation).

        Parts are joined in the order of the tree, so that each new atom spans little of it.
        """

        def place(formula: Formula) -> int:
            return max((self._model.tops.get(v, 0) for v in scope(formula)), default=0)

        def short(formula: Formula) -> Formula:
            if len(scope(formula)) < _NARROW_VARIABLES:
                return formula
            definitions.append(iff(name := atom(f'"{len(definitions)}'), formula))
            return name

        scope = self._variables.scope
        narrow: dict[Formula, Formula] = {}
        for node in subformulas(query.sides):
            check_time()
            parts = [narrow[part] for part in node.args]
            if node.op in ("and", "or"):
                joined, *others = sorted(parts, key=place)
                for part in others:
                    joined = short(compound(node.op, (joined, part)))
                narrow[node] = joined
            else:
                narrow[node] = short(compound(node.op, tuple(parts), node.name))
        return narrow[query.antecedent], narrow[query.consequent]

    def _indicator(self, formula: Formula) -> Potential:
        scope = self._variables.scope(formula)
        return Potential(scope, np.where(self._variables.table(formula, scope), 0, -np.inf))

    def _total(self, tree: JunctionTree, potentials: Sequence[Potential]) -> float:
        """The logarithm of the sum of the product of the potentials, which the tree holds."""
        held: list[list[Potential]] = [[] for _ in tree.cliques]
        for potential, home in zip(potentials, tree.homes, strict=True):
            held[home].append(potential)
        total = 0.0
        for index in reversed(range(len(held))):
            check_time()
            product = self._product(held.pop(), tree.cliques[index])
            message = self._summed(product, tree.separators[index])
            if (parent := tree.parents[index]) is None:
                total += float(message.table)
            else:
                held[parent].append(message)
        return total

    def _product(self, parts: Sequence[Potential], scope: Scope) -> Potential:
        table = np.zeros(self._variables.shape(scope))
        for part in parts:
            lengths = dict(zip(part.scope, part.table.shape, strict=True))
            table += spread(part.table.reshape([lengths.get(v, 1) for v in scope]), table)
        return Potential(scope, table)

    def _summed(self, potential: Potential, kept: Scope) -> Potential:
        axes = Projection.of(potential.scope, kept, self._variables).axes
        return Potential(kept, log_sum(potential.table, axes).reshape(self._variables.shape(kept)))
