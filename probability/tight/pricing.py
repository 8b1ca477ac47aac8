"""Deciding by MaxSAT whether a weighted sum of constraints is positive in some world."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from amplia.logic.base import Conditional
from amplia.logic.formula import Formula, World
from amplia.logic.maxsat import Term, minimise
from amplia.logic.sat import Solver
from amplia.probability.tight.constraints import penalised

Cores = list[list[Term]]
"""Sets of terms of which every world has one. Penalties go by position, two to a summand."""


class Summand(NamedTuple):
    """multiplier * ([verified] - least * [antecedent]), a function of the world."""

    conditional: Conditional
    least: Fraction
    multiplier: Fraction


def best_world(
    summands: Sequence[Summand], certain: Sequence[Formula], margin: Fraction = Fraction(0)
) -> World | Cores:
    """The world with the greatest sum if that exceeds the margin, else cores that show none does.

    Only worlds that make the certain formulas true count.
    """
    weights = [s.multiplier * part for s in summands for part in (1 - s.least, s.least)]
    scale = math.lcm(margin.denominator, *(weight.denominator for weight in weights))
    solver = Solver()
    for formula in certain:
        solver.add([solver.literal(formula)])
    # Equal formulas get a variable each, so that a core says which of them it draws on.
    positions: dict[int, int] = {}
    for position, formula in enumerate(f for s in summands for f in penalised(s.conditional)):
        literal, variable = solver.literal(formula), solver.fresh()
        solver.add([-literal, variable])
        positions[variable] = position
    penalties = [(variable, int(weights[at] * scale)) for variable, at in positions.items()]
    cores: Cores = []
    optimum = minimise(solver, [], penalties, int((sum(weights[::2]) - margin) * scale), cores)
    if optimum:
        return solver.world(optimum.model)
    return [[positions[t] if isinstance(t, int) else t for t in core] for core in cores]
