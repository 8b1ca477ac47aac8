"""Premises that are connected by their variables, with what queries about them share.

Constraints that the z-algorithm ranks, if it may use only worlds outside a goal's antecedent, can
be met by enough mass on those worlds. Such mass leaves the goal's probability as it is, so these
constraints are set aside, and the mass is added afterwards.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from fractions import Fraction
from itertools import compress
from typing import NamedTuple

from amplia.logic.checker.fields import scaled
from amplia.logic.concurrency import cached
from amplia.logic.deadline import check_time
from amplia.logic.language.base import Base, Conditional, Statement
from amplia.logic.language.formula import TRUE, Formula, TruthTable, World, atoms_of, neg
from amplia.logic.solving.encoding import Encoding
from amplia.probability.checker.constraints import Constraints, possibility
from amplia.probability.tight.rounding import wrong_sums
from amplia.probability.tight.search.columns import ColumnGeneration, OutOfRounds
from amplia.probability.tight.search.leaves import LeafTable, extended, leaf_tables
from amplia.probability.tight.search.maximum import Masses, Maximum
from amplia.probability.tight.search.problem import Problem
from amplia.probability.tight.search.signs import signs_of, surplus
from amplia.probability.variables import Variables

_LEAST_ROWS_FOR_CLIQUES = 16
_MANY_ROWS = _ROWS_FOR_LEAVES = 64
_ROUNDS_BEFORE_CLIQUES = 50


class _Tolerating(NamedTuple):
    """A world outside the antecedent, and the constraints that enough mass on it satisfies."""

    world: World
    constraints: list[int]


class Component:
    """It is safe in any thread: only finished results are kept, and solvers are on loan."""

    def __init__(self, base: Base, premises: Sequence[int], variables: Variables) -> None:
        uncertain, certain = Constraints.of(base, premises)
        rules = [index for index in premises if not base.statements[index].declares]
        strict = Constraints.of(base, rules).certain if len(rules) < len(premises) else certain
        sides = [side for index in premises for side in base.statements[index].conditional.sides]
        self._base, self._premises, self._variables = base, premises, variables
        self._pruned: Component | None = None
        self._atoms = frozenset(atoms_of(sides))
        self.problem = Problem(variables, variables.scope(*sides), uncertain, certain, strict)
        self._support: list[World] = []
        self._idle: list[Encoding] = []
        self._latest: tuple[Formula, Problem, list[_Tolerating]] = TRUE, self.problem, []

    @cached
    def feasibility(self) -> Maximum:
        """A maximum of 1 with a distribution that meets the premises, or of 0 if there is none."""
        return self._search(possibility(TRUE), [])

    def maximum(self, goal: Conditional, known: list[World]) -> Maximum:
        """The search starts from the `known` worlds, and leaves its own there."""
        return self.feasibility if goal == possibility(TRUE) else self._search(goal, known)

    def _search(self, goal: Conditional, known: list[World]) -> Maximum:
        if len(self.problem.rows) >= _LEAST_ROWS_FOR_CLIQUES and self._clashing:
            return _solved(self._clashing, goal, [])
        if len(self.problem.rows) >= _ROWS_FOR_LEAVES and (idle := self._idle_tables(goal)):
            found = self._without(idle).maximum(goal, known)
            found = replace(found, near=found.near and extended(found.near, idle, self._variables))
        else:
            found = self._search_all(goal, known)
        if not self._is_attained(found, goal):
            raise ArithmeticError("the linear program gave a result against its evidence")
        return found

    def _idle_tables(self, goal: Conditional) -> list[LeafTable]:
        needed, idle = set(self._variables.scope(*goal.sides)), []
        for table in self._tables:
            if table.variable in needed:
                needed.update(table.parents)
            else:
                idle.append(table)
        return idle

    @cached
    def _tables(self) -> list[LeafTable]:
        return leaf_tables(self._base, self._premises, self._variables)

    def _without(self, tables: list[LeafTable]) -> "Component":
        """Both ends of a query, and often the next query, need the same premises."""
        gone = {index for table in tables for index in table.premises}
        kept = [index for index in self._premises if index not in gone]
        if (pruned := self._pruned) is None or pruned._premises != kept:
            self._pruned = pruned = Component(self._base, kept, self._variables)
        return pruned

    def _search_all(self, goal: Conditional, known: list[World]) -> Maximum:
        rest, tolerating = self._reduced(goal.antecedent)
        # A distribution from an earlier query saves the search for a first one.
        if not known and len(rest.rows) >= _MANY_ROWS:
            known += self._support
        found = _solved(rest, goal, known)
        if found.masses and tolerating:
            found = replace(found, near=self._completed(found.masses, tolerating))
        if len(found.masses) >= _MANY_ROWS:
            self._support = [world & self._atoms for world in found.masses]
        return found

    @cached
    def _clashing(self) -> Problem | None:
        """A few constraints that no distribution meets, if a wrong sum leads to any.

        A wrong sum rules its antecedent out. A constraint that can then no longer be verified must
        not be falsified either, which may rule out more. This is far quicker than the program.
        """
        problem, statements = self.problem, self._base.statements
        sums = wrong_sums(self._base, self._premises, problem.variables)
        if not (blamed := {index for each in sums for index in each.premises}):
            return None
        encoding = Encoding(Base(tuple(Statement("", c.conditional) for c in problem.uncertain)))
        solver, live = encoding.solver, list(range(len(problem.uncertain)))
        solver.require(problem.certain)
        solver.require(neg(statements[index].conditional.antecedent) for index in blamed)
        while solver.solve():
            verified = encoding.verifiable(live, [])
            unverified = (position for position in live if position not in verified)
            if not (dead := [k for k in unverified if solver.solve([encoding.falsifying[k]])]):
                return None
            blamed.update(problem.uncertain[position].premise for position in dead)
            solver.require(problem.uncertain[position].conditional.material for position in dead)
            live = sorted(verified)
        return replace(problem, uncertain=[c for c in problem.uncertain if c.premise in blamed])

    def _reduced(self, antecedent: Formula) -> tuple[Problem, list[_Tolerating]]:
        """The problem without what can be set aside. Queries often repeat the latest antecedent."""
        if antecedent is TRUE:
            return self.problem, []
        if (latest := self._latest)[0] is antecedent:
            return latest[1:]
        uncertain, atoms = self.problem.uncertain, self._atoms.union(atoms_of([antecedent]))
        left, tolerating = list(range(len(uncertain))), []
        with self._encoding() as encoding:
            solver = encoding.solver
            outside = -solver.literal(antecedent)
            while found := encoding.tolerated(left, [outside, *encoding.holding(left)]):
                # The solver also knows the atoms of earlier queries.
                tolerating += [
                    _Tolerating(solver.world(model) & atoms, met) for model, met in found
                ]
                done = {index for _, met in found for index in met}
                left = [index for index in left if index not in done]
        rest = replace(self.problem, uncertain=[uncertain[index] for index in left])
        self._latest = antecedent, rest, tolerating
        return rest, tolerating

    @contextmanager
    def _encoding(self) -> Iterator[Encoding]:
        """The constraints in a solver, on loan. One that is cut short or cluttered is dropped."""
        try:
            encoding = self._idle.pop()
        except IndexError:
            defaults = (Statement("", c.conditional) for c in self.problem.uncertain)
            encoding = Encoding(Base(tuple(defaults)))
            encoding.solver.require(self.problem.certain)
        yield encoding
        if not encoding.is_cluttered:
            self._idle.append(encoding)

    def _completed(self, found: Masses, tolerating: list[_Tolerating]) -> Masses:
        """The masses, with just enough added outside the antecedent to meet every constraint."""
        uncertain = self.problem.uncertain
        leasts = [constraint.least for constraint in uncertain]
        table = TruthTable.of_worlds([*found, *(world for world, _ in tolerating)])
        signs = signs_of([constraint.conditional for constraint in uncertain], table)
        masses: Masses = {}
        balances = {row: Fraction(0) for _, met in tolerating for row in met}

        def place(world: World, column: int, mass: Fraction) -> None:
            check_time()
            masses[world] = masses.get(world, 0) + mass
            for row in signs[:, column].nonzero()[0].tolist():
                if row in balances:
                    balances[row] += mass * surplus(leasts[row], int(signs[row, column]))

        for column, (world, mass) in enumerate(found.items()):
            place(world, column, mass)
        # Such a world falsifies only constraints that were set aside before its own.
        for column, (world, met) in reversed(list(enumerate(tolerating, len(found)))):
            if (needed := max(-balances.pop(row) / surplus(leasts[row], 1) for row in met)) > 0:
                place(world, column, needed)
        return masses

    def _is_attained(self, maximum: Maximum, goal: Conditional) -> bool:
        """Pricing has tested the multipliers; with this, no result rests on the linear program."""
        if not maximum.masses:
            return not maximum.value
        scale, weights = scaled(maximum.masses.values())
        table, uncertain = TruthTable.of_worlds(maximum.masses), self.problem.uncertain
        signs = signs_of([*(constraint.conditional for constraint in uncertain), goal], table)
        *premises, attained = (
            (verified := sum(compress(weights, holds)), verified + sum(compress(weights, fails)))
            for holds, fails in zip((signs > 0).tolist(), (signs < 0).tolist(), strict=True)
        )
        pairs = zip(uncertain, premises, strict=True)
        return (
            min(weights) > 0
            and all(table[formula] == table.everywhere for formula in self.problem.certain)
            and all(verified >= c.least * possible for c, (verified, possible) in pairs)
            and attained[1] == scale
            and attained[0] == maximum.value * scale
        )


def _solved(problem: Problem, goal: Conditional, known: list[World]) -> Maximum:
    """Where few premises decide an end, column generation beats all but the smallest cliques."""
    cliques = None
    if len(problem.rows) >= _LEAST_ROWS_FOR_CLIQUES:
        from amplia.probability.junction import TooWide
        from amplia.probability.tight.search.cliques import CliqueProgram

        with suppress(TooWide):
            cliques = CliqueProgram(problem, goal)
    if cliques and cliques.is_small:
        return cliques.maximum()
    search = ColumnGeneration(problem, goal, _ROUNDS_BEFORE_CLIQUES if cliques else math.inf)
    try:
        found = search.maximum(known)
    except OutOfRounds:
        assert cliques
        return cliques.maximum()
    known[:] = sorted(search.worlds or known, key=lambda world: world not in found.masses)
    return found
