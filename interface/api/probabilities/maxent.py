"""Estimates by maximum entropy, and the premises' factors. A base is fitted once."""

import copy
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from amplia.api.core import BaseCore
from amplia.api.result import TableResult
from amplia.grammar.queries import Query
from amplia.logic.concurrency import Turns
from amplia.logic.errors import InputError, Unsatisfiable
from amplia.logic.language.base import Base, Conditional
from amplia.logic.language.formula import TRUE
from amplia.logic.reasoner import Reasoner

if TYPE_CHECKING:
    from amplia.probability.maxent.distribution import MaxentDistribution

MAXENT_HEADER = "maxent estimate"

_MEANING = (
    "A maxent estimate is the probability in the distribution of maximum entropy. It is not a "
    "bound: the premises may allow values on either side."
)
_IMPOSSIBLE = "the premises give the antecedent probability 0"
_MOST_LABELS = 10


@dataclass(frozen=True)
class MaxentEstimate:
    """A query's probability under maximum entropy, or the reason why it has none."""

    value: float | None
    reason: str | None
    ignored: tuple[str, ...]
    """The labels of the defaults without a number, which constrain nothing."""

    @property
    def cell(self) -> str:
        """The value for a column headed `MAXENT_HEADER`."""
        if self.value is None:
            return "none"
        if 0 < self.value < 1e-4:
            return f"~{self.value:.2g}"
        return f"~{self.value:.6f}".rstrip("0").rstrip(".")

    @property
    def text(self) -> str:
        """The value with what it is, or the reason."""
        if self.value is None:
            return f"no estimate: {self.reason}"
        return f"{self.cell} (an estimate by maximum entropy, not a bound)"

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences for the foot of a table."""
        if self.value is None:
            return (f"There is no maxent estimate where {self.reason}.",)
        if not self.ignored:
            return (_MEANING,)
        labels = ", ".join(self.ignored[:_MOST_LABELS])
        if (more := len(self.ignored) - _MOST_LABELS) > 0:
            labels += f" and {more:,} more"
        return _MEANING, f"Defaults without a number do not constrain the estimate: {labels}."

    def to_dict(self) -> dict[str, Any]:
        """What `--maxent` adds to a query's JSON."""
        ignored = list(self.ignored)
        return {"maxent": self.value, "maxent_reason": self.reason, "maxent_ignored": ignored}

    def __str__(self) -> str:
        return self.text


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
    return MaxentEstimate(value, _IMPOSSIBLE if value is None else None, ignored)


def maxent_factors(kb: BaseCore) -> MaxentFactors:
    """The factors; where the base cannot be fitted there are none, and the text says why."""
    return MaxentFactors(_fitted(kb))


@dataclass
class _Slot:
    turns: Turns = field(default_factory=Turns)
    fitted: "MaxentDistribution | InputError | None" = None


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
    from amplia.api.probabilities.bounds import Bounds

    try:
        Bounds(base, Query.of(Conditional(TRUE, TRUE)))
    except Unsatisfiable as error:
        return copy.copy(error)
    return None
