"""Whether a query is always at least as probable as the least probable premise."""

from copy import deepcopy
from fractions import Fraction
from typing import Any

from amplia.api.core import BaseCore
from amplia.api.verdicts.answer import Answer
from amplia.grammar.queries import Query
from amplia.logic import limits
from amplia.logic.deadline import time_limit
from amplia.logic.errors import InputError
from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import FALSE, World
from amplia.logic.language.notation import number_json, probability_text
from amplia.probability.proofs.distribution import CounterDistribution
from amplia.probability.tight.certificate import sealed
from amplia.probability.tight.formulas.preservation import PreservationSearch
from amplia.render.distributions import distribution_table
from amplia.render.tables import html_table, text_table


class Preservation:
    """Strict preservation: for every t, defaults of at least t give the query at least t.

    The defaults' own numbers play no part, and strict premises stay certain.
    """

    def __init__(self, kb: BaseCore, query: Query) -> None:
        self.query = query
        self.notes = list(query.notes)
        """What a reader must know, in sentences."""
        self._reasoner = reasoner = kb.reasoner_for(*query.conditional.sides)
        search = PreservationSearch(reasoner.base, query.conditional)
        cases, self._pieces = search.decide()
        self.holds = cases is None
        """Whether the query preserves the least premise."""
        if cases is None and self._pieces is None:
            self._pieces = self._derived(search)
        self._loss = cases and CounterDistribution.of(reasoner.base, query.conditional, cases)
        if unused := [s.label for s in kb.base.statements if s.reading == "no default"]:
            self.notes.append(
                f"by their numbers these are no defaults, and play no part: {', '.join(unused)}"
            )
        if self.holds and reasoner.entails(Conditional(query.conditional.antecedent, FALSE), "o"):
            self.notes.append("this is vacuous: the premises rule the antecedent out")

    def _derived(self, search: PreservationSearch) -> list[dict[str, Any]] | None:
        """Among many premises, what O derives still preserves, and may rest on a few of them."""
        reasoner, query = self._reasoner, self.query.conditional
        if not reasoner.entails(query, "o"):
            raise InputError(
                f"preservation is decided for up to {limits.PRESERVATION_PREMISES} defaults that "
                f"bear on the query, and {len(search.core)} do"
            )
        used = [i for i in reasoner.support(query, "o").premises if i in search.core]
        found = search.sweep(used) if len(used) <= limits.PRESERVATION_PREMISES else None
        return found if isinstance(found, list) else None

    @property
    def distribution(self) -> list[tuple[World, Fraction]] | None:
        """Worlds and their probabilities, the greatest first, that break the rule, if any do."""
        return list(self._loss.cases) if self._loss else None

    def certificate(self, *, timeout: float | None = None) -> dict[str, Any]:
        """The evidence as a self-contained, JSON-ready dict. It has passed `amplia.check`.

        For a rule that needs more defaults than the limit, it is the derivation in O.
        """
        base, query = self._reasoner.stated, self.query.conditional
        with time_limit(timeout):
            if self._loss:
                return sealed(base, query, "not-preserves", self._loss.fields())
            if self._pieces is None:
                return Answer.decide(self._reasoner, self.query, "o").certificate()
            return sealed(base, query, "preserves", {"pieces": deepcopy(self._pieces)})

    def to_dict(self) -> dict[str, Any]:
        """The result, with the distribution that breaks the rule."""
        result: dict[str, Any] = {"query": str(self.query), "holds": self.holds}
        if loss := self._loss:
            result["threshold"] = number_json(loss.threshold)
            result["probability"] = number_json(loss.probability)
            result |= loss.fields()
        return result | {"notes": list(self.notes)}

    @property
    def verdict(self) -> str:
        """Yes or no, and what that means."""
        if not self._loss:
            return "yes: for every t, premises of at least t give it at least t"
        least, reached = map(probability_text, (self._loss.threshold, self._loss.probability))
        return f"no: premises of at least {least} can give it {reached}"

    def distribution_table(self) -> tuple[list[str], list[list[str]]]:
        """The distribution as a header and rows."""
        cases = self.distribution or []
        return distribution_table(self._reasoner.stated, self.query.conditional, cases)

    def _rows(self) -> list[list[str]]:
        notes = (["note", note] for note in self.notes)
        return [["query", str(self.query)], ["preserves", self.verdict], *notes]

    def __bool__(self) -> bool:
        return self.holds

    def __repr__(self) -> str:
        loss = f"\n\n{text_table(*self.distribution_table())}" if self._loss else ""
        return text_table([], self._rows()) + loss

    def _repr_html_(self) -> str:
        loss = html_table(*self.distribution_table()) if self._loss else ""
        return html_table([], self._rows()) + loss
