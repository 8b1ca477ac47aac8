"""The result of one linear program over worlds."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from amplia.logic.language.formula import Formula, World
from amplia.logic.solving.cost_search import CostStep
from amplia.probability.checker.branching import Clause, Leaf
from amplia.probability.checker.constraints import Constraint

Masses = dict[World, Fraction]


class EliminationOrder(NamedTuple):
    """The variables, in an order in which the checker can eliminate them."""

    variables: list[str]


class Branching(NamedTuple):
    """A tree of splits and leaves in the checker's order, and what their numbers refer to."""

    variables: list[Formula]
    clauses: list[Clause]
    tree: list[int | Leaf]


Steps = list[CostStep] | EliminationOrder | Branching


@dataclass(frozen=True)
class Maximum:
    """The greatest probability of a goal. It is 0, with no masses, if the goal cannot hold."""

    value: Fraction
    masses: Masses
    """Masses that attain it. They sum to 1 over the worlds of the antecedent."""
    multipliers: dict[Constraint, Fraction]
    steps: Steps
    """They show that the multiplied constraints and the goal at `value` never sum to over 0."""

    @classmethod
    def certain(cls, masses: Masses) -> "Maximum":
        """The maximum of 1, which no probability exceeds."""
        return cls(Fraction(1), masses, {}, [("cover", [])])
