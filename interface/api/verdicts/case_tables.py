"""What follows about each row of a table of cases: all of it, or the value of one column."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain, takewhile
from typing import Any, NamedTuple, TypeVar

from amplia.api.core import BaseCore
from amplia.api.data.cases import Cases, subject_named
from amplia.api.result import TableResult
from amplia.api.runner import Activity, BaseOpener, Batch
from amplia.api.verdicts.conclusions import Conclusions
from amplia.api.verdicts.decisions import CaseOptions, Decider, Decision
from amplia.api.verdicts.predictions import Predictions, Target
from amplia.files.table import TableSource
from amplia.logic.language.attributes import Numeric
from amplia.logic.language.notation import KB
from amplia.probability.refutation import contestable_atoms
from amplia.probability.scoring.validation import Array

_Found = TypeVar("_Found")
_CELLS_TO_DECIDE, _CELLS_TO_CONCLUDE, _MOST_REMEMBERED = 2**18, 2**9, 2**8


class ConcludedChunk(NamedTuple):
    """The first rows of a chunk of cases, or all, with what follows in each."""

    cases: Cases
    conclusions: list[Conclusions]


class CaseConclusions(TableResult, list[Conclusions]):
    """The conclusions about each row in turn. Rows count from 1."""

    _view_name = "case_tables:CaseConclusionsView"

    def __init__(
        self, kb: BaseCore, chunks: Sequence[ConcludedChunk], options: CaseOptions
    ) -> None:
        super().__init__(chain.from_iterable(chunk.conclusions for chunk in chunks))
        self.chunks, self.options = chunks, options
        self.has_inputs = bool(kb.base.inputs)
        self.is_contestable = bool(contestable_atoms(kb.reasoner))
        """Whether the base's numbers might speak against a conclusion."""
        self.notes = chunks[-1].cases.notes
        """What in the table was left out or not understood."""
        self._kb = kb

    def after(self, earlier: Sequence["CaseConclusions"]) -> "CaseConclusions":
        """One result for the rows of earlier runs and these."""
        chunks = [chunk for part in (*earlier, self) for chunk in part.chunks]
        return CaseConclusions(self._kb, chunks, self.options)


class TableBatch(Batch[CaseConclusions | Predictions | None]):
    """Each `run` concludes about one more chunk of a table, and gives the rows that it finished.

    About an attribute with values or an atom, they are `Predictions`. The last run has no rows.
    """

    def __init__(
        self,
        base: BaseOpener,
        data: TableSource,
        about: str | None,
        options: CaseOptions,
        ids: str | Sequence[str] = (),
        needs_values: bool = False,
    ) -> None:
        super().__init__(base)
        self._data, self._about, self._options = data, about, options
        self._needs_values = needs_values or options.expects
        self._ids = [ids] if isinstance(ids, str) else list(map(str, ids))
        self._result: Callable[[], CaseConclusions | Predictions | None] = lambda: None
        self._work = self._all_steps()
        self.is_done = False

    def result(self) -> CaseConclusions | Predictions | None:
        return self._result()

    def steps(self) -> Iterator[Activity]:
        return filter(None, takewhile(lambda step: step is not None, self._work))

    def whole(self) -> Any:
        """All runs, as one result. It raises if one is cut short."""
        parts: list[Any] = []
        while not self.is_done:
            parts.append(self.finish())
        return parts[-1].after(parts[:-1])

    def _all_steps(self) -> Iterator[Activity | None]:
        """None ends a run."""
        base = self.kb.base
        about = None if self._about is None else subject_named(base, self._about)
        is_number = isinstance(base.attributes.get(about or ""), Numeric)
        if about is None or (is_number and not self._needs_values):
            yield from self._concluding(about)
        else:
            yield from self._deciding(about)
        self.is_done = True

    def _chunks(self, about: str | None, cells: int) -> Iterator[Cases]:
        without = [] if about is None else [about]
        return Cases.in_chunks(self.kb.base, self._data, without, self._ids, cells)

    def _concluding(self, about: str | None) -> Iterator[Activity | None]:
        conclude = lru_cache(_MOST_REMEMBERED)(partial(self._options.conclusions, self.kb))

        def result(cases: Cases, found: list[Conclusions]) -> CaseConclusions:
            return CaseConclusions(self.kb, [ConcludedChunk(cases, _taken(found))], self._options)

        for cases in self._chunks(about, _CELLS_TO_CONCLUDE):
            found: list[Conclusions] = []
            self._result = partial(result, cases, found)
            for row in range(len(cases)):
                yield Activity(row, len(cases))
                found.append(conclude(cases.given(row), about).settled())
            yield None

    def _deciding(self, about: str) -> Iterator[Activity | None]:
        decider, counts = Decider(self.kb, about, self._options), Counter[str]()
        target = Target(decider)

        def result(cases: Cases, found: list[Decision], sets: Array) -> Predictions:
            chunk = target.chunk(cases, _taken(found), sets)
            counts.update(chunk.counts())
            return Predictions(target, [chunk], counts.copy())

        # With intervals, each row keeps all its conclusions until it is given out.
        cells = _CELLS_TO_CONCLUDE if self._options.inherited else _CELLS_TO_DECIDE
        for cases in self._chunks(about, cells):
            if self._options.expects and about not in cases.columns:
                raise cases.table.error(f"no column has the values expected of {KB.spell(about)}")
            found: list[Decision] = []
            firsts, sets = decider.distinct(cases)
            self._result = partial(result, cases, found, sets)
            yield from (
                Activity(len(found), len(firsts)) for _ in decider.decide(cases, firsts, found)
            )
            yield None


def _taken(found: list[_Found]) -> list[_Found]:
    """The items, which leave the list: no row is given out twice."""
    taken, found[:] = found[:], []
    return taken


def classify(
    kb: BaseCore,
    data: TableSource,
    target: str,
    options: CaseOptions = CaseOptions(),  # noqa: B008
    ids: str | Sequence[str] = (),
) -> Predictions:
    """What follows about `target` in each row, from the row's other columns."""
    batch = TableBatch(kb, data, str(target), options, ids, needs_values=True)
    predictions: Predictions = batch.whole()
    return predictions
