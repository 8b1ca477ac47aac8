"""Queries against systems, and everything that a system infers."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING, Any

from amplia.api.core import BaseCore
from amplia.api.probabilities.maxent import maxent_estimate
from amplia.api.result import TableResult
from amplia.api.runner import Activity, BaseOpener, Batch, BatchTask
from amplia.api.verdicts.answer import Answer
from amplia.grammar.queries import Query
from amplia.logic.checker.table import CASE_SYSTEM, DEFAULT_SYSTEMS
from amplia.logic.errors import AmpliaError
from amplia.logic.language.base import Base
from amplia.logic.reasoner import Reasoner, system_class
from amplia.logic.reasons.closure import closure
from amplia.probability.refutation import is_contestable

if TYPE_CHECKING:
    from amplia.api.verdicts.estimates import FeasibleEstimate


class Answers(TableResult, list[Answer]):
    """A list of answers that prints as a table, and goes to CSV, LaTeX and pandas."""

    _view_name = "answers:AnswersView"

    def __init__(
        self, answers: Iterable[Answer] = (), stopped_by: BaseException | None = None
    ) -> None:
        super().__init__(answers)
        self.stopped_by = stopped_by
        """The `OutOfTime` or `KeyboardInterrupt` that cut the work short, if any."""

    @property
    def unexpected(self) -> list[Answer]:
        """The answers that differ from what their queries expect."""
        return [answer for answer in self if answer.unexpected]

    def by_query(self) -> list[list[Answer]]:
        """The answers in runs that belong to one query."""
        return [list(group) for _, group in groupby(self, lambda answer: id(answer.query))]


def usual_systems(queries: Iterable[object]) -> Sequence[str]:
    """The systems to ask if none is named. Expectations are about the one that decides cases."""
    is_test = any(isinstance(query, Query) and query.expected is not None for query in queries)
    return [CASE_SYSTEM] if is_test else DEFAULT_SYSTEMS


class AnswerBatch(Batch[Answers]):
    """Asks each query in each system. Extras are any of `tight`, `inherited`, `maxent`."""

    def __init__(
        self,
        base: BaseOpener,
        queries: Iterable[Any],
        systems: Sequence[str],
        extras: Collection[str] = (),
        estimate: "Callable[[Answer], FeasibleEstimate | None] | None" = None,
    ) -> None:
        super().__init__(base)
        self.systems, self._extras, self._estimate = systems, extras, estimate
        listed: Iterable[Any] = [queries] if isinstance(queries, str | Query) else queries
        self._list(map(base.query, listed) if isinstance(base, BaseCore) else listed)

    def _list(self, queries: Iterable[Query]) -> None:
        def unknown(query: Query, system: str) -> Answer:
            is_estimated = self._estimate is not None and system_class(system).is_calibrated
            wanted = [*self._per_query, *["estimate"] * is_estimated]
            return Answer(nobody, query, system, missing=dict.fromkeys(wanted))

        nobody, self.queries = Reasoner(Base(())), list(queries)
        self._rows = [[unknown(query, system) for system in self.systems] for query in self.queries]

    @property
    def _per_query(self) -> list[str]:
        return [kind for kind in ("tight", "inherited", "maxent") if kind in self._extras]

    def row(self, index: int) -> list[Answer]:
        """What is known of one query, system by system."""
        return list(self._rows[index])

    def result(self) -> Answers:
        answers = (answer for row in self._rows for answer in row)
        return Answers(answers, self.stopped_by)

    def steps(self) -> Iterator[Activity]:
        if self.kb is not self._base:
            self._list(map(self.kb.query, self.queries))
        tasks = list(self._tasks())
        for done, task in enumerate(tasks):
            yield Activity(done, len(tasks), task.kind, task.query)
            task.work()

    def _tasks(self) -> Iterator[BatchTask]:
        """The verdicts come first, so that a slow number holds none of them up."""
        indices = range(len(self.queries))
        for index in indices:
            for column, system in enumerate(self.systems):
                yield BatchTask(system, index, partial(self._decide, index, column))
        for kind in ("numbers", *self._per_query, *["estimate"] * bool(self._estimate)):
            yield from (
                BatchTask(kind, index, partial(self._add, kind, index)) for index in indices
            )

    def _decide(self, index: int, column: int) -> None:
        old, reasoner = self._rows[index][column], self.kb.reasoner_asked(self.queries[index])
        answer = Answer.decide(reasoner, old.query, old.system)
        is_due = answer.entailed and is_contestable(reasoner, old.query.conditional)
        is_due &= old.inherited is None
        missing = {**old.missing, **dict.fromkeys(["numbers"] * is_due)}
        new = answer.beside(
            tight=old.tight, inherited=old.inherited, maxent=old.maxent, missing=missing
        )
        self._rows[index][column] = new.settled()

    def _add(self, kind: str, index: int) -> None:
        query, found = self.queries[index], dict[str, object]()
        if kind == "inherited":
            from amplia.api.probabilities.inherited import inherited_or_cause

            interval = inherited_or_cause(self.kb.reasoner_asked(query), query)
            self._rows[index] = [
                each.with_interval(interval).settled() for each in self._rows[index]
            ]
            return
        if kind == "tight":
            from amplia.api.probabilities.bounds import Bounds

            found = {kind: Bounds(self.kb.base, query)}
        elif kind == "maxent":
            found = {kind: maxent_estimate(self.kb, query)}
        for column, answer in enumerate(self._rows[index]):
            if kind in answer.missing:
                if kind == "estimate" and self._estimate:
                    found = {"estimated": self._estimate(answer)}
                missing = {name: why for name, why in answer.missing.items() if name != kind}
                self._rows[index][column] = answer.beside(**found, missing=missing).settled()

    def _give_up(self, kind: str, index: int, cause: AmpliaError) -> None:
        self._rows[index] = [
            each.beside(missing={**each.missing, kind: cause}) if kind in each.missing else each
            for each in self._rows[index]
        ]


class Closure(Answers):
    """All that some systems infer between conjunctions of literals. It prints as a matrix."""

    _view_name = "answers:ClosureView"

    def __init__(self, answers: Iterable[Answer], systems: Sequence[str], finished: int) -> None:
        super().__init__(answers)
        self.systems = systems
        self.finished = systems[:finished]
        """The systems whose list is complete."""


class ClosureBatch(Batch[Closure]):
    """Lists the closure of one system after another."""

    def __init__(self, base: BaseOpener, systems: Sequence[str]) -> None:
        super().__init__(base)
        self._systems, self._answers, self._finished = systems, list[Answer](), 0

    def result(self) -> Closure:
        return Closure(self._answers, self._systems, self._finished)

    def steps(self) -> Iterator[Activity]:
        reasoner = self.kb.reasoner_for()
        for system in self._systems:
            for conditional in closure(reasoner, system):
                yield Activity(len(self._answers), None, system)
                self._answers.append(
                    Answer(reasoner, Query.of(conditional), system, True).settled()
                )
            self._finished += 1
