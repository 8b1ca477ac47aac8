"""One query's reasons in several systems, as `amplia why` gives them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from amplia.api.result import Result
from amplia.api.runner import Activity, BaseOpener, Batch
from amplia.api.verdicts.answer import Answer
from amplia.api.verdicts.reasons import Reason
from amplia.grammar.queries import Query


class Explained(NamedTuple):
    """An answer, its reason, and on request its first justifications."""

    answer: Answer
    reason: Reason
    justifications: tuple[list[str], ...] | None = None
    is_complete: bool = False
    """Whether there is no further justification."""


class Reasons(Result, list[Explained]):
    """Those of the systems that were asked whose reason has been found."""

    _view_name = "reasons:ReasonsView"

    def __init__(self, found: Iterable[Explained], systems: Sequence[str]) -> None:
        super().__init__(found)
        self.systems = systems


class ReasonBatch(Batch[Reasons]):
    """Explains a query system by system, each with at most so many justifications."""

    def __init__(self, base: BaseOpener, query: Query, systems: Sequence[str], most: int) -> None:
        super().__init__(base)
        self._query, self._systems, self._most = query, systems, most
        self._found: list[Explained] = []

    def result(self) -> Reasons:
        return Reasons(self._found, self._systems)

    def steps(self) -> Iterator[Activity]:
        query, found = self.kb.query(self._query), self._found
        for system in self._systems:
            yield Activity(len(found), len(self._systems), system)
            answer = Answer.decide(self.kb.reasoner_asked(query), query, system).settled()
            found.append(Explained(answer, answer.why(inherited=False), () if self._most else None))
            for labels in answer.justifications() if self._most else ():
                if len(listed := found[-1].justifications or ()) == self._most:
                    break
                found[-1] = found[-1]._replace(justifications=(*listed, labels))
            else:
                found[-1] = found[-1]._replace(is_complete=True)
        cause = None
        for place, each in enumerate(found if self.kb.base.has_numbers else ()):
            yield Activity(len(found), len(self._systems), "inherited")
            answer = (
                each.answer.with_interval(cause) if cause else each.answer.with_quick_interval()
            )
            found[place] = each._replace(answer=answer, reason=each.reason.told_of(answer))
            cause = answer.missing.get("inherited")
