"""The intervals of several queries, as `amplia bounds` gives them."""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from amplia.api.core import BaseCore
from amplia.api.probabilities.bounds import Bounds, Tolerance, read_tolerance
from amplia.api.probabilities.coherent import bounds_of
from amplia.api.probabilities.maxent import MaxentEstimate, maxent_estimate
from amplia.api.result import TableResult
from amplia.api.runner import Activity, BaseOpener, Batch
from amplia.grammar.queries import Query
from amplia.logic.concurrency import cached
from amplia.logic.errors import Unsatisfiable
from amplia.probability.tight.rounding import widened

if TYPE_CHECKING:
    from amplia.api.probabilities.symbolic import SymbolicBounds


class QueryRange(NamedTuple):
    """One query, with what has been found for it. Without `bounds` it is unknown."""

    query: Query
    bounds: Bounds | None = None
    formulas: "SymbolicBounds | None" = None
    estimate: MaxentEstimate | None = None


class Ranges(TableResult, list[QueryRange]):
    """The extras are those asked for: `inherited`, `symbolic`, `distributions`, `maxent`, `list`.

    Without `list`, JSON gives the one query's object and not an array.
    """

    _view_name = "bounds:RangesView"

    def __init__(self, ranges: Iterable[QueryRange], extras: Collection[str] = ()) -> None:
        super().__init__(ranges)
        self.extras = extras


class RangeBatch(Batch[Ranges]):
    """Finds each interval, and hands each certificate to `keep`, that of a conflict too."""

    def __init__(
        self,
        base: BaseOpener,
        queries: Iterable[Query],
        coherent: bool,
        tolerance: Tolerance,
        extras: Collection[str],
        keep: Callable[[dict[str, Any]], None] | None = None,
    ) -> None:
        super().__init__(base)
        self._ranges = list(map(QueryRange, queries))
        self._coherent, self._tolerance, self._extras, self._keep = (
            coherent,
            tolerance,
            extras,
            keep,
        )

    @property
    def fitted(self) -> BaseCore:
        return self._widened

    @cached
    def _widened(self) -> BaseCore:
        wider = widened(self.kb.base, read_tolerance(self._tolerance))
        return self.kb if wider is self.kb.base else BaseCore(self.kb.reading._replace(base=wider))

    def result(self) -> Ranges:
        return Ranges(self._ranges, self._extras)

    def steps(self) -> Iterator[Activity]:
        ranges = self._ranges
        ranges[:] = [QueryRange(self.kb.vocabulary.query(each.query)) for each in ranges]
        if "symbolic" in self._extras:
            from amplia.probability.checker.symbolic import Parameters

            Parameters(self.fitted.base)  # A base that is too large is refused before any work.
        for index, each in enumerate(ranges):
            yield Activity(index, len(ranges), "tight", index)
            ranges[index] = self._bounded(each.query)
        for index, each in enumerate(ranges if "maxent" in self._extras else ()):
            yield Activity(index, len(ranges), "maxent", index)
            ranges[index] = each._replace(estimate=maxent_estimate(self.fitted, each.query))

    def _bounded(self, query: Query) -> QueryRange:
        try:
            is_inherited = "inherited" in self._extras
            found = bounds_of(self.kb, query, self._coherent, self._tolerance, is_inherited)
            _ = getattr(found, "set_aside_by", None)  # It is shown, so the time limit binds it.
        except Unsatisfiable as error:
            if self._keep:
                self._keep(error.certificate())
            raise
        has_formulas = "symbolic" in self._extras and found.lower is not None
        formulas = found.symbolic() if has_formulas else None
        if self._keep:
            self._keep((formulas or found).certificate())
        return QueryRange(query, found, formulas)
