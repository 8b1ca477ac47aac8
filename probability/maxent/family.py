"""The exponential family of a base: p(world) ∝ exp Σ weight · g(world), over the allowed worlds.

A constraint's g is 1 − least where it is verified and −least where it is falsified. The
distribution of maximum entropy is the distribution in which each constraint either holds with
equality or has weight 0; only a point value may have a weight below 0. These weights minimise the
logarithm of the total mass.

Iterative scaling on a junction tree is that of Jiroušek and Přeučil, "On the effective
implementation of the iterative proportional fitting procedure" (Computational Statistics and Data
Analysis 19, 1995).
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from amplia.logic.deadline import check_time
from amplia.probability.maxent.support import AllowedCells
from amplia.probability.maxent.tables import Floats, finite, log_sum, spread


class Family:
    """Arrays have an entry for each constraint that allowed cells both verify and falsify."""

    def __init__(self, support: AllowedCells) -> None:
        self.model, self.allowed = support.model, support.cells
        self.indices: list[int] = []
        """The numbers that these constraints have in the model."""
        self.sides = []
        """The verifying cells of the first constraint, its falsifying cells, and so on."""
        numbers = self.model.tables(np.arange(self.model.size))
        for index, constraint in enumerate(self.model.constraints):
            check_time()
            cells = numbers[constraint.home][constraint.box]
            sides = [cells[mask] for mask in constraint.outcomes(support.tables[constraint.home])]
            if all(map(len, sides)):
                self.indices.append(index)
                self.sides += sides
        self.constraints = [self.model.constraints[index] for index in self.indices]
        self.targets = np.array([constraint.log_odds for constraint in self.constraints])
        self.floors = np.array(
            [-np.inf if constraint.is_point else 0.0 for constraint in self.constraints]
        )
        """The least weight."""
        leasts = [constraint.least for constraint in self.constraints]
        self.gains = np.array([float(g) for least in leasts for g in (1 - least, -least)])
        self.lengths = np.array(list(map(len, self.sides)), dtype=np.intp)
        self.starts = np.concatenate([[0], np.cumsum(self.lengths)])
        self.cells = np.concatenate([np.empty(0, np.intp), *self.sides])
        self.features = self.by_constraint(np.repeat(self.gains, self.lengths)).T
        """g, with a row for each cell and a column for each constraint."""

    def by_constraint(self, values: Floats) -> csr_array:
        """A value for each entry of `cells`, as a matrix with a row for each constraint."""
        shape = len(self.constraints), self.model.size
        return csr_array((values, self.cells.copy(), self.starts[::2].copy()), shape)


class Solution(NamedTuple):
    """What is kept of a fitted distribution."""

    family: Family
    weights: Floats
    conditionals: Floats
    marginals: Floats


class GibbsDistribution:
    """The distribution with these weights, by one pass up the tree and one down."""

    def __init__(self, family: Family, weights: Floats) -> None:
        self.family, self.weights = family, weights
        model = family.model
        self.conditionals: Floats = family.features @ weights
        """For each cell, log P(cell | separator)."""
        self.conditionals[~family.allowed] = -np.inf
        self.log_mass = 0.0
        tables = model.tables(self.conditionals)
        for clique, table in zip(reversed(model.cliques), reversed(tables), strict=True):
            check_time()
            message = log_sum(table, clique.upward.axes)
            table -= spread(finite(message), table)
            self.log_mass += (top := message.max())
            if clique.parent is not None:
                above = tables[clique.parent]
                above += spread((message - top).reshape(clique.downward.shape), above)

        self.marginals = self.conditionals.copy()
        """For each cell, log P(cell)."""
        self.separators: list[Floats] = []
        """For each clique, the logarithms of its separator's marginal, shaped to fit it."""
        tables = model.tables(self.marginals)
        for clique, table in zip(model.cliques, tables, strict=True):
            check_time()
            message = np.zeros(clique.upward.shape)
            if clique.parent is not None:
                message = log_sum(tables[clique.parent], clique.downward.axes)
                message = finite(message).reshape(clique.upward.shape)
                table += spread(message, table)
            self.separators.append(message)

        check_time()
        logs = self.marginals[family.cells]
        tops = np.maximum.reduceat(logs, family.starts[:-1])
        scaled = np.exp(logs - np.repeat(tops, family.lengths))
        sums = np.add.reduceat(scaled, family.starts[:-1])
        self.shares: Floats = scaled / np.repeat(sums, family.lengths)
        """For each entry of the family's `cells`, its probability given its side."""
        self.log_sides: Floats = tops + np.log(sums)
        self.slacks: Floats = self.log_sides[::2] - self.log_sides[1::2] - family.targets
        """By how much each constraint's log-odds exceed its target."""
        residuals = np.minimum(self.slacks, weights - family.floors)
        self.residual = float(np.abs(residuals).max(initial=0))
        """The distance from the optimum's conditions, in log-odds: rare antecedents count fully."""

    def solution(self) -> Solution:
        """Without what only fitting needs."""
        return Solution(self.family, self.weights, self.conditionals, self.marginals)


def iterative_scaling(start: GibbsDistribution) -> Iterator[tuple[Floats, float]]:
    """The weights after each sweep, with the greatest change in it.

    A step gives one constraint the weight that minimises the total mass, which has a closed form. A
    sweep walks round the tree, and passes a message (as in Hugin) along each edge that it takes.
    """
    family, cliques = start.family, start.family.model.cliques
    weights, logs, separators = start.weights.copy(), start.marginals.copy(), list(start.separators)
    tables = family.model.tables(logs)
    held: list[list[int]] = [[] for _ in cliques]
    for k, constraint in enumerate(family.constraints):
        held[constraint.home].append(k)

    def scale(index: int) -> float:
        greatest = 0.0
        for k in held[index]:
            check_time()
            verified, falsified = family.sides[2 * k : 2 * k + 2]
            odds = (log_sum(logs[verified], (0,)) - log_sum(logs[falsified], (0,))).item()
            if step := max(family.targets[k] - odds, family.floors[k] - weights[k]):
                weights[k] += step
                logs[verified] += step * family.gains[2 * k]
                logs[falsified] += step * family.gains[2 * k + 1]
                greatest = max(greatest, abs(step))
        return greatest

    def cross(index: int, upwards: bool) -> None:
        check_time()
        clique = cliques[index]
        if clique.parent is not None:
            ends = [(tables[clique.parent], clique.downward), (tables[index], clique.upward)]
            (source, sent), (target, taken) = reversed(ends) if upwards else ends
            message = finite(log_sum(source, sent.axes)).reshape(clique.upward.shape)
            target += spread((message - separators[index]).reshape(taken.shape), target)
            separators[index] = message

    while True:
        change, path = 0.0, list[int]()
        for index in range(len(cliques) + 1):
            parent = cliques[index].parent if index < len(cliques) else None
            while path and path[-1] != parent:
                if cliques[done := path.pop()].children:
                    change = max(change, scale(done))
                cross(done, upwards=True)
            if index < len(cliques):
                cross(index, upwards=False)
                change = max(change, scale(index))
                path.append(index)
        yield weights.copy(), change
