"""Whether a query is always at least as probable as the least probable premise."""

from copy import deepcopy
from dataclasses import replace
from fractions import Fraction
from typing import Any

from amplia.api.core import BaseCore
from amplia.api.result import Result
from amplia.api.verdicts.answer import Answer
from amplia.grammar.queries import Query
from amplia.logic import limits
from amplia.logic.checker.kinds.distribution import Distribution, check_loss
from amplia.logic.deadline import time_limit
from amplia.logic.errors import InputError
from amplia.logic.language.base import Base, Conditional
from amplia.logic.language.formula import FALSE, World
from amplia.logic.systems.o import SystemO
from amplia.probability.proofs.distribution import CounterDistribution
from amplia.probability.tight.certificate import sealed
from amplia.probability.tight.formulas.preservation import PreservationSearch
from amplia.probability.tight.search.program import Interval, distribution_of, program_of

_THRESHOLDS = [Fraction(n, 100) for n in (90, 50, 99, 75, 25, 10, 1)]


class PreservationUnknown(InputError):
    """Preservation could be neither shown nor refuted."""


class Preservation(Result):
    """Strict preservation: for every t, defaults of at least t give the query at least t.

    The defaults' own numbers play no part. All other statements keep theirs.
    """

    _view_name = "rules:PreservationView"

    def __init__(self, kb: BaseCore, query: Query) -> None:
        self.query, asked = query, query.conditional
        self._reasoner = reasoner = kb.reasoner_for(*asked.sides)
        self.base = reasoner.stated
        self.fixed = [s for s in self.base.statements if s.reading == "no default"]
        """The statements that are neither defaults nor strict."""
        search = PreservationSearch(reasoner.base, asked)
        cases, pieces = search.decide()
        self._pieces = self._derived(search) if cases is None and pieces is None else pieces
        self.loss = None if cases is None else self._loss(cases)
        self.holds = cases is None
        """Whether the query preserves the least premise."""
        impossible = Conditional(asked.antecedent, FALSE)
        self.vacuous = self.holds and reasoner.entails(impossible, SystemO.name)

    def _derived(self, search: PreservationSearch) -> list[dict[str, Any]] | None:
        """Among many premises, what O derives still preserves, and may rest on a few of them."""
        reasoner, query = self._reasoner, self.query.conditional
        if not reasoner.entails(query, SystemO.name):
            raise PreservationUnknown(
                f"preservation is decided for up to {limits.PRESERVATION_PREMISES} defaults that "
                f"bear on the query, and {len(search.core)} do"
            )
        used = [i for i in reasoner.support(query, SystemO.name).premises if i in search.core]
        found = search.sweep(used) if len(used) <= limits.PRESERVATION_PREMISES else None
        return found if isinstance(found, list) else None

    def _loss(self, cases: list[tuple[World, Fraction]]) -> CounterDistribution:
        """A distribution that breaks the rule. The sweep's knows nothing of `fixed`."""
        defaults, query = self._reasoner.base, self.query.conditional
        loss = CounterDistribution.of(defaults, query, cases)
        chance = Distribution(loss.cases).probability
        if all((s.lower or 0) <= chance(s.conditional) <= (s.upper or 0) for s in self.fixed):
            return loss
        for least in _THRESHOLDS:
            raised = (
                s if s.strict else replace(s, lower=least, upper=Fraction(1))
                for s in defaults.statements
            )
            found = program_of(Base((*raised, *self.fixed))).interval(query)
            if isinstance(found, Interval) and found.bound("lower") < least:
                cases = distribution_of(found.maxima["lower"])
                return CounterDistribution(cases, *check_loss(defaults, query, Distribution(cases)))
        labels = ", ".join(statement.label for statement in self.fixed)
        raise PreservationUnknown(
            f"the defaults alone do not preserve it, but with the numbers of {labels} it held at "
            "each threshold that was tried"
        )

    @property
    def distribution(self) -> list[tuple[World, Fraction]] | None:
        """Worlds and their probabilities, the greatest first, that break the rule, if any do."""
        return list(self.loss.cases) if self.loss else None

    @property
    def notes(self) -> list[str]:
        """What a reader must know, in sentences."""
        return list(self._view.notes())

    def certificate(self, *, timeout: float | None = None) -> dict[str, Any]:
        """The evidence as a self-contained, JSON-ready dict. It has passed `amplia.check`.

        For a rule that needs more defaults than the limit, it is the derivation in O.

        >>> import amplia
        >>> amplia.parse("a => b").preserves("a => b | c").certificate()["claim"]
        'preserves'
        """
        query = self.query.conditional
        with time_limit(timeout):
            if self.loss:
                return sealed(self.base, query, "not-preserves", self.loss.fields())
            if self._pieces is None:
                return Answer.decide(self._reasoner, self.query, SystemO.name).certificate()
            return sealed(self.base, query, "preserves", {"pieces": deepcopy(self._pieces)})

    def __bool__(self) -> bool:
        return self.holds
