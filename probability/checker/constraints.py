"""Premises as linear constraints on the masses of worlds."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

from amplia.logic.deadline import check_time
from amplia.logic.language.base import Base, Conditional
from amplia.logic.language.formula import TRUE, Formula, disj, neg, opposite

End = Literal["lower", "upper"]
ENDS: tuple[End, End] = ("lower", "upper")
Weighted = tuple[Conditional, int, int]
"""A conditional, what it adds where it is verified, and what it takes where it is falsified."""


@dataclass(frozen=True, eq=False)
class Constraint:
    """One end of a premise's interval, as P(verified) >= `least` * P(antecedent).

    It holds wherever the antecedent has probability 0.
    """

    premise: int
    end: End
    conditional: Conditional
    least: Fraction


class Constraints(NamedTuple):
    """What premises ask of a distribution."""

    uncertain: list[Constraint]
    """Those with `least` strictly between 0 and 1."""
    certain: list[Formula]
    """What must be true in every world that has mass."""

    @classmethod
    def of(cls, base: Base, premises: Iterable[int]) -> "Constraints":
        """The constraints of these premises. A default without a number has none."""
        ends = [end for index in premises for end in _ends(base, index)]
        certain = [end.conditional.material for end in ends if end.least == 1]
        return cls([end for end in ends if 0 < end.least < 1], certain)


def _ends(base: Base, index: int) -> Iterator[Constraint]:
    check_time()
    statement = base.statements[index]
    if statement.lower is not None and statement.upper is not None:
        yield Constraint(index, "lower", statement.conditional, statement.lower)
        yield Constraint(index, "upper", statement.conditional.contrary, 1 - statement.upper)


def possibility(antecedent: Formula) -> Conditional:
    """The goal whose greatest probability is 1 if the antecedent is possible, and 0 if not."""
    return Conditional(antecedent, TRUE)


def as_penalties(terms: Sequence[Weighted]) -> tuple[list[tuple[Formula, int]], int]:
    """The sum of the terms is positive where the true penalties weigh less than the total.

    A term misses its gain where it is not verified, and also takes its loss where it is falsified.
    """
    pairs = (((neg(c.verified), gain), (c.falsified, loss)) for c, gain, loss in terms)
    return [penalty for pair in pairs for penalty in pair], sum(gain for _, gain, _ in terms)


def numbered(base: Base) -> list[int]:
    """The premises that constrain probabilities, the strict ones among them."""
    return [index for index, statement in enumerate(base.statements) if statement.lower is not None]


def assessed(base: Base, premises: Iterable[int]) -> list[int]:
    """Those that are not strict. Strict premises are logic, and hold in every layer."""
    return [index for index in premises if not base.statements[index].strict]


def next_layer_goal(base: Base, premises: Iterable[int], avoided: Formula) -> Conditional:
    """It has probability 1 exactly where an antecedent is possible and `avoided` is not."""
    antecedents = [base.statements[i].conditional.antecedent for i in assessed(base, premises)]
    return Conditional(disj(*dict.fromkeys(antecedents), avoided), opposite(avoided))
