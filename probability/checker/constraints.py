"""Premises as linear constraints on the masses of worlds."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

from amplia.logic.language.base import Base, Conditional
from amplia.logic.language.formula import TRUE, Formula, disj, neg, opposite

End = Literal["lower", "upper"]
ENDS: tuple[End, End] = ("lower", "upper")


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


class Summand(NamedTuple):
    """multiplier * ([verified] - least * [antecedent]), a function of the world."""

    conditional: Conditional
    least: Fraction
    multiplier: Fraction

    @property
    def weights(self) -> tuple[Fraction, Fraction]:
        """What it adds where the conditional is verified, and takes where it is falsified."""
        return self.multiplier * (1 - self.least), self.multiplier * self.least


def _ends(base: Base, index: int) -> Iterator[Constraint]:
    statement = base.statements[index]
    if statement.lower is not None and statement.upper is not None:
        yield Constraint(index, "lower", statement.conditional, statement.lower)
        yield Constraint(index, "upper", statement.conditional.contrary, 1 - statement.upper)


def goal_of(query: Conditional, end: End) -> Conditional:
    """The conditional that is most probable at this end of the query's range."""
    return query.contrary if end == "lower" else query


def possibility(antecedent: Formula) -> Conditional:
    """The goal whose greatest probability is 1 if the antecedent is possible, and 0 if not."""
    return Conditional(antecedent, TRUE)


def penalised(conditional: Conditional) -> tuple[Formula, Formula]:
    """Where [verified] - l * [antecedent] falls short of 1 - l: by 1 - l, and by a further l."""
    return neg(conditional.verified), conditional.falsified


def as_penalties(
    terms: Sequence[tuple[Conditional, int, int]],
) -> tuple[list[tuple[Formula, int]], int]:
    """A sum with these weights is positive where the true penalties weigh less than the total."""
    penalties = [
        penalty
        for conditional, *weights in terms
        for penalty in zip(penalised(conditional), weights, strict=True)
    ]
    return penalties, sum(gain for _, gain, _ in terms)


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
