"""Estimates by maximum entropy, and the premises' factors. A base is fitted once."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

from amplia.api.core import BaseCore
from amplia.api.result import TableResult
from amplia.grammar.queries import Query
from amplia.logic.concurrency import Turns
from amplia.logic.errors import InputError, Unsatisfiable
from amplia.logic.language.base import Base, Statement
from amplia.logic.language.formula import Formula
from amplia.logic.reasoner import Reasoner

if TYPE_CHECKING:
    from amplia.probability.maxent.distribution import MaxentDistribution

IMPOSSIBLE = "the premises give the antecedent probability 0"
_MOST_ZEROS = 3


class ForcedZero(NamedTuple):
    """An antecedent of probability 0, and a minimal set of statements that force this."""

    antecedent: Formula
    statements: list[Statement]


@dataclass(frozen=True)
class MaxentEstimate:
    """A query's probability under maximum entropy, or the reason why it has none."""

    value: float | None
    reason: str | None
    ignored: tuple[str, ...]
    """The labels of the defaults without a number, which constrain nothing."""
    zeros: Sequence[ForcedZero] = ()
    """The first few premises' antecedents that the numbers force to probability 0."""


class MaxentFactors(TableResult):
    """Each premise's factor α in the distribution of maximum entropy."""

    _view_name = "maxent:FactorsView"

    def __init__(self, fitted: "MaxentDistribution | InputError") -> None:
        self.failure = fitted if isinstance(fitted, InputError) else None
        """Why the base could not be fitted, if it could not."""
        self.factors = [] if isinstance(fitted, InputError) else fitted.factors()
        self.forces_zeros = not isinstance(fitted, InputError) and fitted.forces_zeros


def maxent_value(kb: BaseCore, query: Query) -> float | None:
    """The estimate; None if the antecedent has probability 0. Any other lack of one is an error."""
    fitted = _fitted(kb)
    if isinstance(fitted, InputError):
        raise copy.copy(fitted)
    return fitted.probability(query.conditional)


def maxent_estimate(kb: BaseCore, query: Query) -> MaxentEstimate:
    """The estimate or the reason, for showing. A base that no distribution meets is an error."""
    ignored = tuple(s.label for s in kb.base.statements if s.lower is None)
    _fitted(kb)
    try:
        value = maxent_value(kb, query)
    except InputError as error:
        return MaxentEstimate(None, error.message, ignored)
    return MaxentEstimate(value, IMPOSSIBLE if value is None else None, ignored, _zeros(kb))


def _zeros(kb: BaseCore) -> list[ForcedZero]:
    slot = _slots[kb.reasoner]
    factors = maxent_factors(kb).factors if slot.zeros is None else []
    if vacuous := {statement.label for statement, role, _ in factors if role == "vacuous"}:
        from amplia.probability.tight.forcing import every_forced

        rules = kb.base.statements
        others = {index for index, rule in enumerate(rules) if rule.label not in vacuous}
        forced = islice(every_forced(kb.base, others), _MOST_ZEROS)
        slot.zeros = [ForcedZero(zero, [rules[i] for i in premises]) for zero, premises in forced]
    slot.zeros = slot.zeros or []
    return slot.zeros


def maxent_factors(kb: BaseCore) -> MaxentFactors:
    """The factors; where the base cannot be fitted there are none, and the text says why."""
    return MaxentFactors(_fitted(kb))


@dataclass
class _Slot:
    turns: Turns = field(default_factory=Turns)
    fitted: "MaxentDistribution | InputError | None" = None
    zeros: list[ForcedZero] | None = None


_slots: WeakKeyDictionary[Reasoner, _Slot] = WeakKeyDictionary()


def _fitted(kb: BaseCore) -> "MaxentDistribution | InputError":
    """The distribution, or why there is none. A fit that is interrupted leaves nothing behind."""
    kb.require_numbers()
    slot = _slots.setdefault(kb.reasoner, _Slot())
    with slot.turns.turn():
        if slot.fitted is None:
            slot.fitted = _fit(kb.base)
    if isinstance(slot.fitted, Unsatisfiable):
        raise copy.copy(slot.fitted)
    return slot.fitted


def _fit(base: Base) -> "MaxentDistribution | InputError":
    from amplia.probability.maxent.distribution import MaxentDistribution
    from amplia.probability.maxent.fitting import NoConvergence
    from amplia.probability.maxent.support import NoDistribution

    try:
        return MaxentDistribution(base)
    except NoDistribution:
        return _conflict(base) or NoConvergence("the fit of maximum entropy failed")
    except NoConvergence as error:
        return _conflict(base) or copy.copy(error)
    except InputError as error:
        return copy.copy(error)


def _conflict(base: Base) -> Unsatisfiable | None:
    """The error with its minimal conflict and certificate, if no distribution meets the base."""
    from amplia.api.probabilities.conflicts import require_satisfiable
    from amplia.probability.tight.search.program import program_of

    try:
        require_satisfiable(program_of(base))
    except Unsatisfiable as error:
        return copy.copy(error)
    return None
