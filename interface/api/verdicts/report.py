"""Queries against systems, with their intervals, estimates and proofs, found step by step."""

import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from amplia.api.bases.ranks import Ranks
from amplia.api.core import BaseCore
from amplia.api.result import Result
from amplia.api.runner import FIRST_SLICE_SECONDS, Activity, BatchTask, RoundRobin
from amplia.api.verdicts.answers import AnswerBatch, Answers
from amplia.grammar.queries import Query
from amplia.logic.checker.table import DEFAULT_SYSTEMS, system_names
from amplia.logic.deadline import time_limit
from amplia.logic.errors import InputError, OutOfTime
from amplia.logic.language.base import Base

_PATIENCE_SECONDS, _SECONDS_PER_INTERVAL = 30.0, 3.0


class Exhibit(NamedTuple):
    """An answer's reason, its proof as HTML, and whether the checker has confirmed the proof."""

    reason: str
    proof: str
    certified: bool


@dataclass(frozen=True, eq=False, repr=False)
class ReportPage(Result):
    """As much as a report has found."""

    _view_name = "report:ReportView"

    title: str
    base: Base
    systems: list[str]
    ranks: Ranks | None
    answers: Answers
    exhibits: Mapping[tuple[int, str], Exhibit | InputError]
    """By the index of the query and the system. An error says why there is no proof."""
    is_complete: bool


class Report(AnswerBatch):
    """What the report and the workbench show. Slow steps let the others pass.

    Unless it is `patient`, it gives up on slow numbers after 30 seconds in all.

    >>> import amplia
    >>> report = amplia.Report(amplia.parse("bird => fly >= 0.9"), ["bird => fly"], "p")
    >>> [activity.kind for activity in report.steps()]
    ['ranks', 'p', 'numbers', 'tight', 'inherited', 'maxent', 'proofs']
    >>> report.html()[:15]
    '<!DOCTYPE html>'
    """

    def __init__(
        self,
        kb: BaseCore,
        queries: Iterable[str | Query],
        systems: str | Iterable[str] = DEFAULT_SYSTEMS,
        title: str = "Report",
        *,
        proofs: bool = True,
        patient: bool = False,
    ) -> None:
        kb.require_numbers()
        # Without a single number, the estimate would be 1/2 whatever the defaults say.
        extras = ["tight", *["inherited", "maxent"] * kb.base.has_numbers]
        super().__init__(kb, queries, system_names(systems), extras)
        if not self.systems:
            raise InputError("choose at least one system")
        self._title, self._with_proofs = title, proofs
        self._patience = None if patient else _PATIENCE_SECONDS
        self._waited: dict[int, float] = {}
        """For each query, the time that its inherited interval has taken in vain."""
        self._turns = RoundRobin([*self.systems, "numbers", *self._per_query, "proofs"])
        self._exhibits: dict[tuple[int, str], Exhibit | InputError] = {}
        self._unexplained: set[tuple[int, int]] = set()
        self._ranks: Ranks | None = None
        self._is_complete = False

    def steps(self) -> Iterator[Activity]:
        """Do the work, and say before each step what it is."""
        tasks = list(self._tasks())
        total = len(tasks) + self._with_proofs * len(self.queries) * len(self.systems)
        yield Activity(0, total, "ranks")
        self._ranks = Ranks(self.kb)
        for task in tasks:
            self._turns.add(task)
        yield from self._turns.steps(total)
        self._is_complete = True

    def page(self) -> ReportPage:
        """What has been found so far."""
        found = self._ranks, self.result(), dict(self._exhibits), self._is_complete
        return ReportPage(self._title, self.kb.base, list(self.systems), *found)

    def html(self) -> str:
        """The same as one page that needs no script and no network."""
        return str(self.page()._view.page())

    @property
    def has_given_up(self) -> bool:
        """Whether some number is unknown because it took too long."""
        causes = (cause for answer in self.result() for cause in answer.missing.values())
        return any(isinstance(cause, OutOfTime) for cause in causes)

    def _decide(self, index: int, column: int) -> None:
        super()._decide(index, column)
        if "numbers" in self._rows[index][column].missing:  # That task may have come and gone.
            self._turns.add(BatchTask("numbers", index, partial(self._add, "numbers", index)))
        self._explain_later(index, column)

    def _add(self, kind: str, index: int) -> None:
        start, patience, before = time.monotonic(), self._patience, self.row(index)
        if patience is not None and kind == "inherited":
            patience = min(patience, _SECONDS_PER_INTERVAL - self._waited.get(index, 0))
        try:
            with time_limit(None if patience is None else max(patience, FIRST_SLICE_SECONDS)):
                super()._add(kind, index)
        except OutOfTime as error:
            if patience is None or self._patience is None:
                raise
            self._patience -= (spent := time.monotonic() - start)
            if kind == "inherited":
                self._waited[index] = self._waited.get(index, 0) + spent
            if patience > spent:
                raise
            self._give_up(kind, index, error)
        except InputError as error:
            self._give_up(kind, index, error)
        for column, (old, new) in enumerate(zip(before, self._rows[index], strict=True)):
            # A proof says what its bound is worth, which an interval may change.
            if kind != "maxent" and new is not old and new.verdict != "unknown":
                self._explain_later(index, column)

    def _explain_later(self, index: int, column: int) -> None:
        self._exhibits.pop((index, self.systems[column]), None)
        if self._with_proofs and (index, column) not in self._unexplained:
            self._unexplained.add((index, column))
            self._turns.add(BatchTask("proofs", index, partial(self._explain, index, column)))

    def _explain(self, index: int, column: int) -> None:
        answer = self._rows[index][column]
        try:
            proof = answer.proof()
            reason = answer.why(inherited=False)  # The chart has the interval.
            exhibit: Exhibit | InputError = Exhibit(reason, proof.html(), proof.certified)
        except InputError as error:
            exhibit = error
        self._exhibits[index, answer.system] = exhibit
        self._unexplained.discard((index, column))
