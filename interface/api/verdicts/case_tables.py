"""What follows about each row of a table of cases: all of it, or the value of one column."""

from collections.abc import Iterable, Iterator
from functools import cache, partial
from typing import NamedTuple

from amplia.api.data.cases import Cases, subject_named
from amplia.api.data.classification import Predictions, classify
from amplia.api.probabilities.maxent import MaxentEstimate, maxent_estimate
from amplia.api.result import TableResult
from amplia.api.runner import Activity, BaseOpener, Batch
from amplia.api.verdicts.case_batch import with_intervals
from amplia.api.verdicts.conclusions import Conclusions, conclusions_of
from amplia.files.table import TableSource
from amplia.grammar.queries import Query
from amplia.logic.checker.table import system_name
from amplia.logic.language.attributes import Numeric
from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import TRUE, Formula


class CaseConclusions(TableResult, list[Conclusions]):
    """The conclusions about each row in turn. Rows count from 1."""

    _view_name = "case_tables:CaseConclusionsView"

    def __init__(self, rows: Iterable[Conclusions], notes: list[str]) -> None:
        super().__init__(rows)
        self.notes = notes
        """What in the table was left out or not understood."""


class Decision(NamedTuple):
    """One row's value, with the conclusions about its target that decide it."""

    row: int
    value: str | None
    found: Conclusions
    estimate: MaxentEstimate | None


class Decisions(TableResult, list[Decision]):
    """What `conclude --cases --about` shows. Rows count from 1."""

    _view_name = "case_tables:DecisionsView"

    def __init__(self, rows: Iterable[Decision], predictions: Predictions, maxent: bool) -> None:
        super().__init__(rows)
        self.predictions, self.has_estimates = predictions, maxent


class TableBatch(Batch[CaseConclusions | Decisions | None]):
    """Concludes row by row. About an attribute with values or an atom, it gives `Decisions`."""

    def __init__(
        self,
        base: BaseOpener,
        data: TableSource,
        system: str,
        about: str | None,
        maxent: bool,
        inherited: bool = False,
    ) -> None:
        super().__init__(base)
        self._data, self._system, self._about = data, system_name(system), about
        self._maxent, self._inherited = maxent, inherited
        self._read: Cases | Predictions | None = None
        self._concluded: list[Conclusions] = []
        self._decided: list[Decision] = []

    def result(self) -> CaseConclusions | Decisions | None:
        if isinstance(self._read, Predictions):
            return Decisions(self._decided, self._read, self._maxent)
        return None if self._read is None else CaseConclusions(self._concluded, self._read.notes)

    def steps(self) -> Iterator[Activity]:
        kb = self.kb
        about = None if self._about is None else subject_named(kb.base, self._about)
        is_decided = about is not None and not isinstance(kb.base.attributes.get(about), Numeric)

        @cache
        def conclude(given: Formula) -> Conclusions:
            case = Query.of(Conditional(given, TRUE))
            found = conclusions_of(kb, case, self._system, about, self._maxent and not is_decided)
            return with_intervals(found) if self._inherited else found

        if about is None or not is_decided:
            self._read = cases = Cases(kb.base, self._data, [] if about is None else [about])
            for row in range(len(cases)):
                yield Activity(row, len(cases))
                self._concluded.append(conclude(cases.given(row)))
            return
        self._read = predictions = classify(kb, self._data, about, self._system)
        estimate = cache(partial(maxent_estimate, kb))
        for row, value in enumerate(predictions):
            yield Activity(row, len(predictions))
            answer = predictions.answer(row) if self._maxent else None
            found = conclude(predictions.case_of(row))
            if self._inherited and not found.standing:  # Its interval may have refuted it.
                value = None
            self._decided.append(
                Decision(row + 1, value, found, None if answer is None else estimate(answer.query))
            )
