"""The ends of a tight or coherent interval as formulas, with the evidence for them."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeVar

import numpy as np
from sympy.polys.rings import PolyElement

from amplia.logic.language.base import Base, Conditional
from amplia.logic.language.formula import FALSE, Formula, TruthTable, World, opposite
from amplia.logic.proofs.record import Json
from amplia.probability.checker.constraints import (
    Constraints,
    End,
    assessed,
    next_layer_goal,
    numbered,
)
from amplia.probability.checker.polynomials import Condition, evident_sign, factors, value_at
from amplia.probability.checker.symbolic import Parameters, SymbolicEnd
from amplia.probability.tight.coherence.layers import tolerating_worlds
from amplia.probability.tight.formulas.listed import OptimalBasis, WorldColumns, optimal_basis
from amplia.probability.tight.formulas.parametric import (
    Dual,
    ParametricProgram,
    Primal,
    case_text,
    coprime,
    polynomial_json,
)

_TRIALS = 6
_NUDGE_BITS = 80
T = TypeVar("T")
_Masses = dict[World, PolyElement]
_Reading = Callable[[ParametricProgram, OptimalBasis], tuple[T, list[Condition]] | None]
"""Takes what is wanted from a basis, with its requirements, if the basis has it."""


class _Layers(NamedTuple):
    masses: list[_Masses]
    left: list[int]
    conditions: list[Condition]


class FormulaSearch:
    """Finds the formulas for one query, whose antecedent is possible at the base's numbers."""

    def __init__(self, base: Base, query: Conditional, coherent: bool = False) -> None:
        self.parameters = Parameters(base)
        self._base, self._point, self._coherent = base, self.parameters.point, coherent
        self._premises = numbered(base)
        self._shared: Json = {}
        self._conditions: list[Condition] = []
        if coherent:
            layers = self._layers(self._premises, query.antecedent)
            self._premises = layers.left
            goal = next_layer_goal(base, layers.left, query.antecedent)
            closure, conditions = self._simplest(
                layers.left, self._columns(layers.left, goal), self._closure
            )
            self._conditions = [*layers.conditions, *conditions]
            self._shared = {
                "layers": list(map(_masses_json, layers.masses)),
                "closure": self._dual_json(closure, layers.left),
            }
        self._upper = self._columns(self._premises, query)

    def end(self, end: End) -> tuple[SymbolicEnd, Json]:
        """The formula, and its part of a certificate."""
        columns = self._upper.contrary() if end == "lower" else self._upper
        (primal, dual), conditions = self._simplest(self._premises, columns, self._optimum)
        masses = {columns.worlds[column]: mass for column, mass in primal.masses.items()}
        evidence = {"masses": _masses_json(masses), "dual": self._dual_json(dual, self._premises)}
        if self._coherent:
            left, reaching = self._passed(masses, self._premises)
            later = self._layers(left, FALSE)
            evidence |= {**self._shared, "coherence": list(map(_masses_json, later.masses))}
            conditions = self._shown([*conditions, *self._conditions, *reaching, *later.conditions])
        numerator, denominator = coprime([primal.attained, primal.total])
        if value_at(denominator, self._point) < 0:
            numerator, denominator = -numerator, -denominator
        numerator = denominator - numerator if end == "lower" else numerator
        stated = {
            "numerator": polynomial_json(numerator),
            "denominator": polynomial_json(denominator),
            "conditions": [
                {"polynomial": polynomial_json(c.polynomial), "strict": c.is_strict}
                for c in conditions
            ],
        }
        return SymbolicEnd.of(numerator, denominator, conditions), stated | evidence

    def _optimum(
        self, program: ParametricProgram, basis: OptimalBasis
    ) -> tuple[tuple[Primal, Dual], list[Condition]] | None:
        if basis.value is None:
            return None
        primal, dual = program.both(basis, self._point)
        return (primal, dual), [*primal.required, *dual.required]

    def _closure(
        self, program: ParametricProgram, basis: OptimalBasis
    ) -> tuple[Dual, list[Condition]]:
        dual = program.dual(basis, self._point)
        within = Condition(dual.ceiling), Condition(dual.scale - dual.ceiling, True)
        return dual, [*dual.required, *within]

    def _layer(
        self, program: ParametricProgram, basis: OptimalBasis
    ) -> tuple[Primal, list[Condition]] | None:
        if basis.value is None:
            return None
        primal = program.primal(basis, self._point)
        return primal, primal.required

    def _layers(self, premises: list[int], avoided: Formula) -> _Layers:
        """As `zero_layers`, with the conditions under which they stay layers."""
        base, layers = self._base, []
        conditions: list[Condition] = []
        while True:
            worlds, premises = tolerating_worlds(base, premises, avoided)
            layers += [{world: self.parameters.ring.one} for world in worlds]
            columns = self._columns(premises, next_layer_goal(base, premises, FALSE), avoided)
            leasts = [c.least for c in Constraints.of(base, premises).uncertain]
            if not assessed(base, premises) or optimal_basis(leasts, columns.signs).value is None:
                return _Layers(layers, premises, conditions)
            primal, needed = self._simplest(premises, columns, self._layer)
            layers.append({columns.worlds[column]: m for column, m in primal.masses.items()})
            premises, reaching = self._passed(layers[-1], premises)
            conditions += [*needed, *reaching]

    def _passed(self, masses: _Masses, premises: list[int]) -> tuple[list[int], list[Condition]]:
        """The premises that a layer leaves, and that the others' antecedents have mass in it."""
        table, left, reaching = TruthTable.of_worlds(masses), [], []
        for index in premises:
            worlds = table[self._base.statements[index].conditional.antecedent]
            parts = (mass for bit, mass in enumerate(masses.values()) if worlds >> bit & 1)
            condition = Condition(sum(parts, self.parameters.ring.zero), True)
            if condition.holds_at(self._point):
                reaching.append(condition)
            else:
                left.append(index)
        return left, reaching

    def _columns(
        self, premises: list[int], goal: Conditional, avoided: Formula = FALSE
    ) -> WorldColumns:
        uncertain, certain = Constraints.of(self._base, premises)
        return WorldColumns.of(
            [c.conditional for c in uncertain], goal, [*certain, opposite(avoided)]
        )

    def _simplest(
        self, premises: list[int], columns: WorldColumns, read: _Reading[T]
    ) -> tuple[T, list[Condition]]:
        """Of what several optimal bases give, that with the shortest conditions."""
        leasts = list(map(self.parameters.least, Constraints.of(self._base, premises).uncertain))
        program = ParametricProgram(self.parameters.ring, leasts, columns.signs)
        options: list[tuple[T, list[Condition]]] = []
        for trial, basis in enumerate(self._bases(leasts, columns)):
            if trial == _TRIALS and options:
                break
            found = read(program, basis)
            if found and all(condition.holds_at(self._point) for condition in found[1]):
                options.append((found[0], self._shown(found[1])))
                if not options[-1][1]:
                    break
        return min(options, key=lambda option: sum(len(c.polynomial) for c in option[1]))

    def _bases(
        self, leasts: Sequence[PolyElement], columns: WorldColumns
    ) -> Iterator[OptimalBasis]:
        """Bases that are optimal just beside the given numbers, and last one for these.

        Where numbers coincide, a basis that is optimal only there gives a formula only for there.
        """
        generator, signs = random.Random(0), columns.signs
        for trial in range(_TRIALS + 1):
            point = [_nudged(x, generator) if trial < _TRIALS else x for x in self._point]
            # Among equal worlds the first enters, and one that touches few premises is simplest.
            ties = [generator.random() for _ in columns.worlds]
            order = np.lexsort((ties, np.count_nonzero(signs, axis=0) * (trial % 2)))
            basis = optimal_basis([value_at(least, point) for least in leasts], signs[:, order])
            yield basis._replace(columns=order[basis.columns].tolist(), masses={})

    def _shown(self, required: list[Condition]) -> list[Condition]:
        return [c for c in simplified(required, self._point) if c not in self.parameters.given]

    def _dual_json(self, dual: Dual, premises: list[int]) -> Json:
        uncertain = Constraints.of(self._base, premises).uncertain
        return {
            "multipliers": [
                {
                    "premise": self._base.statements[uncertain[row].premise].label,
                    "end": uncertain[row].end,
                    "multiplier": polynomial_json(multiplier),
                }
                for row, multiplier in dual.multipliers.items()
            ],
            "ceiling": polynomial_json(dual.ceiling),
            "scale": polynomial_json(dual.scale),
            "cases": list(map(case_text, dual.cases)),
        }


def _masses_json(masses: _Masses) -> list[Json]:
    return [{"world": sorted(world), "mass": polynomial_json(m)} for world, m in masses.items()]


def _nudged(value: Fraction, generator: random.Random) -> Fraction:
    step = Fraction(generator.randint(-(2**20), 2**20), 2**_NUDGE_BITS)
    return value + step * value * (1 - value)


def simplified(required: Iterable[Condition], point: Sequence[Fraction]) -> list[Condition]:
    """Conditions that hold at the point, and imply the required ones for symbols in (0, 1)."""
    parts = [part for condition in required for part in _split(condition, point)]
    kept: list[Condition] = []
    for part in sorted(dict.fromkeys(parts), key=lambda part: len(part.polynomial)):
        if not any(other.implies(part) for other in kept):
            kept = [*(other for other in kept if not part.implies(other)), part]
    return kept


def _split(condition: Condition, point: Sequence[Fraction]) -> list[Condition]:
    """That each factor whose sign can change keeps the sign that it has at the point."""
    if not condition.polynomial or evident_sign(condition.polynomial) > 0:
        return []
    sign, found = factors(condition.polynomial)
    parts = []
    for factor in sorted(found, key=lambda factor: value_at(factor, point) == 0):
        value = value_at(factor, point)
        # A factor that is 0 there comes last, and takes the sign that makes the product positive.
        direction = 1 if (value or sign) > 0 else -1
        sign *= direction
        if not evident_sign(factor):
            parts.append(Condition(direction * factor, condition.is_strict))
    return parts
