"""The constraints that one search works on, and their rows in a linear program."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from amplia.logic.concurrency import cached
from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import Formula
from amplia.probability.checker.constraints import Constraint
from amplia.probability.checker.states import Scope
from amplia.probability.variables import Variables


class Row(NamedTuple):
    """least * P(antecedent) - P(verified) <= 0. Both ends of a point value make one equality."""

    constraint: Constraint
    opposite: Constraint | None = None

    def entries(self, is_shared: bool) -> tuple[int, int, int, int]:
        """For a world that passes by, verifies and falsifies (signs 0, 1, -1), and for a total.

        If the antecedent's total mass is a variable, one of the two kinds of world needs no entry.
        The row then counts the less probable kind, which keeps the matrix sparse.
        """
        least, scale = self.constraint.least.as_integer_ratio()
        total = 0 if not is_shared else least if 2 * least <= scale else least - scale
        return 0, least - scale - total, least - total, total


@dataclass(frozen=True, eq=False)
class Problem:
    """Constraints on the distributions over some variables."""

    variables: Variables
    scope: Scope
    """The variables of the constraints, and of the attributes that `certain` declares."""
    uncertain: list[Constraint]
    certain: list[Formula]
    strict: list[Formula]
    """The certain formulas other than declarations, which hold in every state of a variable."""

    @cached
    def rows(self) -> list[Row]:
        """The uncertain constraints as rows."""
        rows: list[Row] = []
        for _, group in groupby(self.uncertain, lambda constraint: constraint.premise):
            ends = list(group)
            rows += [Row(*ends)] if sum(end.least for end in ends) == 1 else map(Row, ends)
        return rows

    @property
    def conditionals(self) -> list[Conditional]:
        """Those of the rows."""
        return [row.constraint.conditional for row in self.rows]

    @property
    def equalities(self) -> set[int]:
        """The positions of the rows of point values."""
        return {position for position, row in enumerate(self.rows) if row.opposite}

    def scope_with(self, goal: Conditional) -> Scope:
        """The variables, with those that only the goal has."""
        return tuple(dict.fromkeys((*self.scope, *self.variables.scope(*goal.sides))))

    def multipliers(self, prices: Mapping[int, Fraction]) -> dict[Constraint, Fraction]:
        """The dual values of the rows as multipliers. A negative one is that of an upper end."""
        multipliers = {}
        for position, (constraint, opposite) in enumerate(self.rows):
            if price := prices.get(position):
                end = opposite if opposite and price < 0 else constraint
                multipliers[end] = abs(price) * end.least.denominator
        return multipliers
