"""An experiment, one participant a row, with each row's interval."""

from collections import Counter
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cache
from statistics import fmean
from typing import Any

from amplia.api.probabilities.bounds import Tolerance, read_tolerance
from amplia.api.probabilities.coherent import require_possible
from amplia.api.probabilities.ratings import ADDED_COLUMNS, Rated, Ratings
from amplia.api.result import TableResult
from amplia.api.runner import Activity, BaseOpener, Batch
from amplia.files.table import TableSource
from amplia.grammar.queries import Query
from amplia.logic.deadline import check_time
from amplia.probability.tight.coherence.experiment import Experiment, Range


class RowBounds(TableResult, list[dict[str, Any]]):
    """The rows, each with `lower`, `upper`, `inside`, `coherent` and `problem` added.

    The ends are exact, and in the table's own unit. What a row leaves open is None.
    """

    _view_name = "rows:RowBoundsView"

    def __init__(self, rows: Iterable[dict[str, Any]], batch: "RowBatch") -> None:
        super().__init__(rows)
        self.query, self.margin, ratings = batch.query, batch.margin, batch.ratings
        self.interval = "coherent" if batch.coherent else "tight"
        self.headings, self.telling, self.unit = ratings.headings, ratings.telling, ratings.unit
        self.table_notes = ratings.notes
        statements = batch.kb.base.statements
        self.ignored = [s.label for s in statements if s.lower is None and s.column is None]

    @property
    def notes(self) -> list[str]:
        """What a reader must know, in sentences."""
        return list(self._view.notes())

    def summary(self) -> dict[str, Any]:
        """Counts of rows, and among those with an interval and a response, two shares.

        The share by chance is that for uniform responses, which is the intervals' mean width.
        """
        coherence = Counter(row["coherent"] for row in self)
        judged = [row for row in self if row["inside"] is not None]
        widths = [float(row["upper"] - row["lower"]) / self.unit for row in judged]
        inside = sum(row["inside"] for row in judged)
        return {
            "rows": len(self),
            "coherent": coherence[True],
            "incoherent": coherence[False],
            "incomplete": coherence[None],
            "judged": len(judged),
            "inside": inside,
            "share_inside": inside / len(judged) if judged else None,
            "share_by_chance": fmean(widths) if judged else None,
        }


class RowBatch(Batch[RowBounds | None]):
    """Fills the base's placeholders from each row, and holds its response against the interval."""

    def __init__(
        self,
        base: BaseOpener,
        query: Query,
        rows: TableSource,
        response: str | None,
        percent: bool,
        tolerance: Tolerance,
        coherent: bool,
    ) -> None:
        super().__init__(base)
        self.query, self.margin, self.coherent = query, read_tolerance(tolerance), coherent
        self._table, self._done = (rows, response, percent), list[dict[str, Any]]()

    def result(self) -> RowBounds | None:
        """All rows or nothing, since the summary of some would mislead."""
        return None if self.stopped_by else RowBounds(self._done, self)

    def steps(self) -> Iterator[Activity]:
        self.query = self.kb.vocabulary.query(self.query)
        self.ratings = ratings = Ratings(self.kb.base, *self._table)
        query = self.query.conditional
        base = self.kb.base.covering(*query.sides)
        require_possible(base)
        range_for = cache(Experiment(base, query, self.margin, self.coherent).range_for)
        for row in range(size := len(ratings.table)):
            check_time()
            yield Activity(row, size)
            rated = ratings.rated(row)
            found = None if rated.numbers is None else range_for(rated.numbers)
            self._done.append(ratings.cells(row) | _added(rated, found, Fraction(ratings.unit)))


def _added(rated: Rated, found: Range | None, unit: Fraction) -> dict[str, Any]:
    added: dict[str, Any] = dict.fromkeys(ADDED_COLUMNS) | {"problem": rated.problem}
    if found is None:
        return added
    added["coherent"] = found.coherent
    if found.lower is None or found.upper is None:
        impossible = "the query's antecedent has probability 0"
        added["problem"] = impossible if found.coherent else "the premises are incoherent"
        return added
    if rated.response is not None:
        added["inside"] = found.lower <= rated.response <= found.upper
    return added | {"lower": found.lower * unit, "upper": found.upper * unit}
