"""Deciding strict preservation by a parametric sweep of the threshold t.

At a sample t, the linear program either breaks the rule, or its basis gives multipliers that are
polynomials in t. The next sample is one where no such piece holds yet. It is a root of no earlier
polynomial, so its basis is new, and there are only finitely many.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from amplia.logic.language.base import Base, Conditional
from amplia.logic.language.formula import Formula, World
from amplia.logic.proofs.record import Json
from amplia.probability.checker.preservation import (
    THRESHOLD,
    THRESHOLD_RING,
    uncovered_threshold,
)
from amplia.probability.tight.formulas.listed import OptimalBasis, WorldColumns, optimal_basis
from amplia.probability.tight.formulas.parametric import (
    Dual,
    ParametricProgram,
    case_text,
    polynomial_json,
)


class Loss(NamedTuple):
    """Masses that give some premises at least the threshold, and the query less."""

    threshold: Fraction
    masses: dict[World, Fraction]


class Sweep:
    """The query under some defaults of a base, in the worlds where `certain` holds."""

    def __init__(
        self,
        base: Base,
        premises: Sequence[int],
        query: Conditional,
        certain: Sequence[Formula],
        most_columns: int | None = None,
    ) -> None:
        """With `most_columns`, a loss may be missed, so only `loss_at` can be used."""
        self._statements = [base.statements[index] for index in premises]
        self._columns = WorldColumns.of(
            [s.conditional for s in self._statements], query.contrary, certain, most_columns
        )

    def loss_at(self, threshold: Fraction) -> Loss | None:
        """What breaks the rule at this threshold, if anything does."""
        return self._loss(self._basis(threshold), threshold)

    def decide(self) -> Loss | list[Json]:
        """What breaks the rule, or the pieces of a certificate that nothing does."""
        leasts = [THRESHOLD] * len(self._statements)
        program = ParametricProgram(THRESHOLD_RING, leasts, self._columns.signs)
        pieces: list[Dual] = []
        while (threshold := uncovered_threshold([each.required for each in pieces])) is not None:
            basis = self._basis(threshold)
            if loss := self._loss(basis, threshold):
                return loss
            best = program.dual(basis, [threshold])
            pieces.append(
                program.bounding(best.multipliers, (1 - THRESHOLD) * best.scale, best.scale)
            )
            if not all(condition.holds_at([threshold]) for condition in pieces[-1].required):
                raise ArithmeticError("the multipliers of a basis fail at its own threshold")
        return list(map(self._json, pieces))

    def _basis(self, threshold: Fraction) -> OptimalBasis:
        return optimal_basis([threshold] * len(self._statements), self._columns.signs)

    def _loss(self, basis: OptimalBasis, threshold: Fraction) -> Loss | None:
        if basis.value is None or basis.value <= 1 - threshold:
            return None
        return Loss(threshold, {self._columns.worlds[j]: mass for j, mass in basis.masses.items()})

    def _json(self, piece: Dual) -> Json:
        return {
            "premises": [self._statements[row].label for row in piece.multipliers],
            "multipliers": list(map(polynomial_json, piece.multipliers.values())),
            "scale": polynomial_json(piece.scale),
            "cases": list(map(case_text, piece.cases)),
        }
