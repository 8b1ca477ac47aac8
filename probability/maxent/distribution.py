"""The distribution of maximum entropy of one base: its probabilities, and its factors."""

import math
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import expit

from amplia.logic import limits
from amplia.logic.errors import InputError
from amplia.logic.language.base import Base, Conditional, Statement
from amplia.logic.language.formula import atom, atoms_of
from amplia.probability.junction import TooWide
from amplia.probability.maxent.fitting import ACCURACY, NoConvergence, fit
from amplia.probability.maxent.model import Model
from amplia.probability.maxent.queries import Inference
from amplia.probability.maxent.support import AllowedCells
from amplia.probability.variables import Variables

Role = Literal["point", "lower", "upper", "slack", "certain", "vacuous", "no number"]
"""Which of a premise's numbers binds, or why none does."""

_MOST_NAMED = 60
_LEAST_WEIGHT = 1e-9


class PremiseFactor(NamedTuple):
    """A world's probability has α^(1 − x) if it verifies the premise, α^−x if it falsifies it."""

    statement: Statement
    role: Role
    log_factor: float | None
    """log α, where x is the number that binds; None for a premise that has no factor."""


class MaxentDistribution:
    """Fitting raises `TooWide`, `NoConvergence` or `NoDistribution` where it cannot be done."""

    def __init__(self, base: Base) -> None:
        self._base = base
        try:
            self._model = Model(base)
        except TooWide as error:
            raise _too_dense("base", error, Variables(base)) from None
        self._support = AllowedCells(self._model)
        self._fit = fit(self._support)
        self._inference = Inference(self._fit.solution)
        self._disturbed = self._fit.disturbed and Inference(self._fit.disturbed)

    def probability(self, query: Conditional) -> float | None:
        """P(consequent | antecedent) to within 1e-6; None if the antecedent has probability 0."""
        variables = self._model.variables
        for name in atoms_of(query.sides):
            if not variables.decides(name):
                raise InputError(
                    f"{atom(name)} cuts one of the cells into which the base's thresholds divide "
                    f"{variables.spell(variables.of_atom(name))}, and nothing says how probability "
                    "is spread inside a cell; use the base's thresholds, or give this one a premise"
                )
        try:
            verified, falsified = self._inference.log_masses(query)
        except TooWide as error:
            raise _too_dense("query", error, variables) from None
        if -math.inf in (verified, falsified):
            return None if verified == falsified else float(verified > falsified)
        value = float(expit(verified - falsified))
        if self._disturbed:
            others = self._disturbed.log_masses(query)
            # A loose mass may be off by any amount, so the antecedent's must be firm.
            is_firm = abs(max(others) - max(verified, falsified)) < 1e-3
            if not is_firm or abs(expit(others[0] - others[1]) - value) > 2 * ACCURACY:
                raise NoConvergence(
                    "the fit of maximum entropy did not converge for this query: its value "
                    "turns on differences between the premises' numbers that are too fine"
                )
        # The last digits are rounding, and would put 0.9 a hair below a premise's 0.9.
        return float(f"{value:.12g}")

    @property
    def forces_zeros(self) -> bool:
        """Whether uncertain premises force worlds to 0 between them."""
        return bool(self._fit.forcing)

    def factors(self) -> list[PremiseFactor]:
        """One for each statement but the declarations."""
        solution, binding = self._fit.solution, dict[int, tuple[Role, float]]()
        for constraint, weight in zip(
            solution.family.constraints, solution.weights.tolist(), strict=True
        ):
            premise, end = constraint.premise, constraint.end
            if constraint.is_point:
                binding[premise] = "point", weight
            elif weight > _LEAST_WEIGHT:
                binding[premise] = end, weight if end == "lower" else -weight
        vacuous = {
            constraint.premise
            for constraint in self._model.constraints
            if not any(map(np.any, constraint.outcomes(self._support.tables[constraint.home])))
        }

        def factor(index: int, statement: Statement) -> PremiseFactor:
            if statement.lower is None:
                return PremiseFactor(statement, "no number", None)
            if statement.lower == 1 or statement.upper == 0:
                return PremiseFactor(statement, "certain", None)
            if index in vacuous:
                return PremiseFactor(statement, "vacuous", None)
            return PremiseFactor(statement, *binding.get(index, ("slack", 0.0)))

        return [factor(i, s) for i, s in enumerate(self._base.statements) if not s.declares]


def _too_dense(what: str, error: TooWide, states: Variables) -> TooWide:
    names = ", ".join(map(states.spell, error.variables[:_MOST_NAMED]))
    if (more := len(error.variables) - _MOST_NAMED) > 0:
        names += f" and {more:,} more"
    return TooWide(
        f"the {what} is too dense for maximum entropy, whose tables may have "
        f"{limits.MAXENT_CELLS:,} cells: it ties together {names}",
        error.variables,
    )
