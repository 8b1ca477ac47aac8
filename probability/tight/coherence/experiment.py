"""One query's interval for many sets of numbers, such as an experiment's participants give."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import sympy
from sympy.polys.rings import PolyElement, PolyRing

from amplia.logic.language.base import Base, Conditional
from amplia.logic.language.formula import FALSE, Formula, TruthTable, opposite
from amplia.probability.checker.constraints import assessed, next_layer_goal, possibility
from amplia.probability.tight.coherence.layers import zero_layers
from amplia.probability.tight.formulas.listed import WorldColumns
from amplia.probability.tight.formulas.reuse import Point, ReusedProgram
from amplia.probability.tight.rounding import around, widened
from amplia.probability.tight.search.program import Interval, Program

_ALWAYS_LISTED, _MOST_LISTED, _MOST_COLUMNS = 8, 12, 3_000


class Range(NamedTuple):
    """Whether some numbers are coherent, and if so the ends for a possible antecedent."""

    coherent: bool
    lower: Fraction | None = None
    upper: Fraction | None = None


class Experiment:
    """A base whose placeholders are filled again and again. Its strict premises have a model."""

    def __init__(self, base: Base, query: Conditional, tolerance: Fraction, coherent: bool) -> None:
        self._base, self._query = widened(base, tolerance), query
        self._tolerance, self._coherent = tolerance, coherent
        statements = base.statements
        self._open = [index for index, s in enumerate(statements) if s.column is not None]
        self._premises = [i for i, s in enumerate(statements) if s.column or s.lower is not None]
        is_small = _has_few_columns(base, self._premises, query)
        self._listed = _ListedExperiment(self._base, query, bool(tolerance)) if is_small else None

    def range_for(self, numbers: Sequence[Fraction]) -> Range:
        """The result with these numbers for the placeholders, in their order."""
        intervals = [around(number, self._tolerance) for number in numbers]
        if self._listed:
            return self._listed.range_for(intervals, self._coherent)
        statements = list(self._base.statements)
        for index, (lower, upper) in zip(self._open, intervals, strict=True):
            statements[index] = replace(statements[index], lower=lower, upper=upper, column=None)
        base = Base(tuple(statements))
        left = zero_layers(base, self._premises, self._query.antecedent).left
        if assessed(base, zero_layers(base, left).left):
            return Range(False)
        found = Program(base, left if self._coherent else self._premises).interval(self._query)
        if not isinstance(found, Interval):
            return Range(True)
        return Range(True, found.bound("lower"), found.bound("upper"))


def _has_few_columns(base: Base, premises: list[int], query: Conditional) -> bool:
    """Each premise may triple the columns, but premises that share atoms seldom do."""
    conditionals = [base.statements[index].conditional for index in assessed(base, premises)]
    if not _ALWAYS_LISTED < len(conditionals) <= _MOST_LISTED:
        return len(conditionals) <= _MOST_LISTED
    both = [*conditionals, *(each.contrary for each in conditionals)]
    certain = [statement.strict for statement in base.statements if statement.strict]
    return len(WorldColumns.of(both, query, certain, _MOST_COLUMNS).worlds) < _MOST_COLUMNS


class _ListedExperiment:
    """The same steps, for few premises, with programs that are set up once and then reused."""

    def __init__(self, base: Base, query: Conditional, is_widened: bool) -> None:
        self._base, self._query, self._is_widened = base, query, is_widened
        self._certain = [statement.strict for statement in base.statements if statement.strict]
        open_ = [(i, s) for i, s in enumerate(base.statements) if s.column is not None]
        fixed = [
            (i, s) for i, s in enumerate(base.statements) if not s.strict and s.lower is not None
        ]
        self._premises = tuple(index for index, _ in (*open_, *fixed))
        self._ring = PolyRing([f"p{n}" for n in range(2 * len(self._premises))], sympy.ZZ)
        symbols = iter(self._ring.gens)
        self._fixed: list[Fraction] = []
        self._constraints: dict[int, list[tuple[Conditional, PolyElement]]] = {}
        for index, statement in (*open_, *fixed):
            limits = [end for end in (statement.lower, statement.upper) if end is not None]
            self._fixed += dict.fromkeys(limits)
            lower = next(symbols)
            upper = next(symbols) if len(set(limits)) == 2 or (is_widened and not limits) else lower
            ends = self._constraints[index] = []
            if statement.lower != 0:
                ends.append((statement.conditional, lower))
            if statement.upper != 1:
                ends.append((statement.conditional.contrary, 1 - upper))
        self._padding = [Fraction(0) for _ in symbols]
        self._layers: dict[tuple[object, ...], tuple[ReusedProgram, list[set[int]]]] = {}
        self._ends: dict[tuple[int, ...], list[ReusedProgram]] = {}

    def range_for(self, intervals: list[tuple[Fraction, Fraction]], coherent: bool) -> Range:
        given = [end for ends in intervals for end in ends[: 1 + self._is_widened]]
        point = Point([*given, *self._fixed, *self._padding])
        left = self._left(self._premises, self._query.antecedent, point)
        if self._left(left, FALSE, point):
            return Range(False)
        possible, lower, upper = self._end_programs(left if coherent else self._premises)
        if not possible.support(point):
            return Range(True)
        return Range(True, 1 - lower.maximum(point), upper.maximum(point))

    def _left(self, premises: tuple[int, ...], avoided: Formula, point: Point) -> tuple[int, ...]:
        """The premises that no layer reaches."""
        while premises:
            program, reached = self._layer_program(premises, avoided)
            if not (columns := program.support(point)):
                break
            done = set().union(*(reached[column] for column in columns))
            premises = tuple(index for index in premises if index not in done)
        return premises

    def _layer_program(
        self, premises: tuple[int, ...], avoided: Formula
    ) -> tuple[ReusedProgram, list[set[int]]]:
        """The program for one more layer, and the premises that each of its columns reaches."""
        if (premises, avoided) not in self._layers:
            columns = self._columns(premises, next_layer_goal(self._base, premises, FALSE), avoided)
            table = TruthTable.of_worlds(columns.worlds)
            worlds = {i: table[self._base.statements[i].conditional.antecedent] for i in premises}
            reached = [
                {i for i in premises if worlds[i] >> j & 1} for j in range(len(columns.worlds))
            ]
            self._layers[premises, avoided] = self._program(premises, columns), reached
        return self._layers[premises, avoided]

    def _end_programs(self, premises: tuple[int, ...]) -> list[ReusedProgram]:
        """The programs for the antecedent's possibility, for the lower end and for the upper."""
        if premises not in self._ends:
            possible = self._columns(premises, possibility(self._query.antecedent))
            upper = self._columns(premises, self._query)
            listed = possible, upper.contrary(), upper
            self._ends[premises] = [self._program(premises, columns) for columns in listed]
        return self._ends[premises]

    def _columns(
        self, premises: tuple[int, ...], goal: Conditional, avoided: Formula = FALSE
    ) -> WorldColumns:
        conditionals = [each for index in premises for each, _ in self._constraints[index]]
        return WorldColumns.of(conditionals, goal, [*self._certain, opposite(avoided)])

    def _program(self, premises: tuple[int, ...], columns: WorldColumns) -> ReusedProgram:
        leasts = [least for index in premises for _, least in self._constraints[index]]
        return ReusedProgram(self._ring, leasts, columns.signs)
