"""A calibrated estimate for one query."""

from dataclasses import dataclass
from fractions import Fraction

from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import atoms_of
from amplia.logic.reasoner import Reasoner
from amplia.logic.systems.p import SystemP
from amplia.logic.systems.z import SystemZ
from amplia.probability.calibration.factors import Calibration, case_of, default_calibration


@dataclass(frozen=True)
class Estimate:
    """Z's bound, lowered by the factor that scored best on like conclusions in simulations.

    The true probability may lie on either side of it.
    """

    bound: Fraction
    factor: float
    score: str
    entropy: float | None
    """The fitted level that was used; None for an unknown entropy."""

    @property
    def value(self) -> float:
        """The estimate."""
        return float(self.bound) * self.factor


def estimate(
    reasoner: Reasoner,
    query: Conditional,
    *,
    score: str = "spir",
    entropy: float | None = None,
    calibration: Calibration | None = None,
) -> Estimate | None:
    """The estimate for a conclusion that Z draws, with a bound, and P does not; otherwise None.

    `score` is what the estimate should do well by: "acg", "spir" or "eu". `entropy` is in bits on
    the calibration's scale, from 0 to 4 for the default one; None means that it is unknown.
    """
    level, factors = (calibration or default_calibration()).table(score, entropy)
    if not reasoner.entails(query, SystemZ.name) or reasoner.entails(query, SystemP.name):
        return None
    support = reasoner.support(query, SystemZ.name)
    if support.bound is None:
        return None
    case = conclusion_case(reasoner, query, support.premises, support.bound)
    return Estimate(support.bound, factors[case], score, level)


def conclusion_case(
    reasoner: Reasoner, query: Conditional, premises: list[int], bound: Fraction
) -> int:
    """The case of a conclusion that Z draws from these premises, with this bound."""
    case: int = case_of(
        _is_direct(reasoner, query, premises),
        float(bound),
        len(atoms_of([query.consequent])),
        len(atoms_of([query.antecedent])),
    )
    return case


def _is_direct(reasoner: Reasoner, query: Conditional, premises: list[int]) -> bool:
    statements = reasoner.base.statements
    strict = [index for index, statement in enumerate(statements) if statement.strict]
    with reasoner.working():
        solver = reasoner.encoding.solver
        given = reasoner.encoding.each_holding(strict) + solver.literals(query.verified)
        return all(
            solver.solve(given + solver.literals(statements[index].conditional.verified))
            for index in premises
            if not statements[index].strict
        )
