"""The value of one column for each row of a table."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from amplia.api.data.cases import UNKNOWN, Cases, value_states
from amplia.api.data.estimates import RuleCounts, learnt_target
from amplia.api.result import TableResult
from amplia.api.verdicts.answer import Answer
from amplia.api.verdicts.decisions import Decider, Decision
from amplia.files.cells import is_missing, truth
from amplia.grammar.queries import Query
from amplia.logic.concurrency import cached
from amplia.logic.language.attributes import Categorical
from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import Formula
from amplia.probability.scoring.validation import Array

MISSING = -2
"""In place of a value's position, where the table's own cell is missing."""


class DecidedChunk(NamedTuple):
    """The first rows of a chunk of cases, or all, with what follows in each."""

    cases: Cases
    decisions: list[Decision]
    values: list[str | None]
    found: Array
    """The position of each row's value, or `UNKNOWN`."""
    stated: Array
    """The same for the table's own cell, or `MISSING`."""
    probabilities: list[float | None]

    def agreeing(self) -> Array:
        """For each row, whether the value that follows is the one that it states."""
        flags: Array = (self.stated == self.found) & (self.found != UNKNOWN)
        return flags

    def counts(self) -> Counter[str]:
        """How many rows have each verdict and each mark."""
        counts = Counter(
            stated=int((self.stated != MISSING).sum()),
            agreeing=int(self.agreeing().sum()),
        )
        for each, rows in Counter(self.decisions).items():
            counts["depending" if each.depends_on else each.verdict] += rows
            counts["by rank alone"] += rows * each.by_rank_alone
            counts["assuming"] += rows * bool(each.assumed_facts)
        return counts


class Target:
    """The column to be decided: how the table spells its values, and what it states of it."""

    def __init__(self, decider: Decider) -> None:
        self.decider, base = decider, decider.kb.base
        attribute = base.attributes.get(decider.target)
        self._attribute = attribute if isinstance(attribute, Categorical) else None
        self._spellings: dict[int, str] = {}
        self.learnt = RuleCounts.of(base, decider.target)

    def chunk(self, cases: Cases, distinct: list[Decision], sets: Array) -> DecidedChunk:
        """The rows up to the first whose set has no decision yet."""
        sets = sets[: np.argmax(np.append(sets, len(distinct)) >= len(distinct))]
        found = np.array([each.state for each in distinct], int)[sets]
        stated = self._stated(cases)[: len(sets)]
        names = self._attribute.values if self._attribute else ("no", "yes")
        spellings = [*(self._spellings.get(*each) for each in enumerate(names)), None]
        probabilities: list[float | None] = [None] * len(sets)
        if self.learnt:
            estimates = self.learnt.probabilities(cases)[np.arange(len(sets)), found]
            pairs = zip(found.tolist(), estimates.tolist(), strict=True)
            probabilities = [None if state == UNKNOWN else each for state, each in pairs]
        decisions = list(map(distinct.__getitem__, sets.tolist()))
        values = list(map(spellings.__getitem__, found.tolist()))
        return DecidedChunk(cases, decisions, values, found, stated, probabilities)

    def _stated(self, cases: Cases) -> Array:
        """The most usual spelling of a value is kept, from the first chunk that has any."""
        if (column := cases.columns.get(self.decider.target)) is None:
            return np.full(len(cases), MISSING)
        if self._attribute:
            states = value_states(self._attribute, column)
        else:
            states = [UNKNOWN if (value := truth(c)) is None else int(value) for c in column.values]
        counts = np.bincount(column.codes, minlength=len(states))
        for code in np.argsort(-counts, kind="stable").tolist():
            self._spellings.setdefault(states[code], column.values[code])
        pairs = zip(states, column.values, strict=True)
        known = [MISSING if s == UNKNOWN and is_missing(cell) else s for s, cell in pairs]
        stated: Array = np.array(known, int)[column.codes]
        return stated


class Predictions(TableResult, list[str | None]):
    """For each row the target's value as the table spells it, or None if no value follows.

    It prints as that list. Its `records` have each row's verdict, rules and bound too.
    """

    _view_name = "predictions:PredictionsView"

    def __init__(
        self, decided: Target, chunks: Sequence[DecidedChunk], counts: Counter[str]
    ) -> None:
        super().__init__(chain.from_iterable(chunk.values for chunk in chunks))
        self._decided, self.decider, self.chunks = decided, decided.decider, chunks
        self.target, self.system = self.decider.target, self.decider.options.system
        self.has_probabilities = decided.learnt is not None
        self.counts = counts
        """The rows of each verdict and mark, in the whole table as far as it has been decided."""

    __repr__ = list.__repr__

    @property
    def notes(self) -> list[str]:
        """What was not read, and how many rows have no value or a doubtful one."""
        return list(self._view.notes())

    @property
    def cases(self) -> Cases:
        """The table's last chunk, which is all of a table that came from Python."""
        return self.chunks[-1].cases

    @property
    def probabilities(self) -> list[float | None]:
        """For each row, an estimate of the probability that its prediction is right.

        It comes from the rows that the deciding rule was learnt from, and is None in other bases.

        >>> import amplia
        >>> kb = amplia.learn({"x": "ab" * 48, "k": "uv" * 48}, "k")
        >>> [round(each, 2) for each in kb.classify({"x": "a"}, "k").probabilities]
        [0.96]
        """
        return [each for chunk in self.chunks for each in chunk.probabilities]

    @property
    def has_stale_counts(self) -> bool:
        """Whether the base was learnt for this target, and its rules were changed afterwards."""
        return learnt_target(self.decider.kb.base) == self.target and not self.has_probabilities

    @property
    def accuracy(self) -> float | None:
        """The share that is right, of the rows that state the target. Undecided counts as wrong."""
        return self.counts["agreeing"] / self.counts["stated"] if self.counts["stated"] else None

    @property
    def by_rank_alone(self) -> list[int]:
        """The rows, from 0, whose value follows by rank alone."""
        return [row for row, each in enumerate(self._decisions()) if each.by_rank_alone]

    @property
    def differing(self) -> list[int]:
        """The rows, from 0, in which the table states a value that does not follow."""
        return [row for row in range(len(self)) if self.is_right(row) is False]

    @cached
    def refuted(self) -> dict[int, Answer]:
        """By row, from 0: a value that the system infers, and the base's numbers refute."""
        return {
            row: each.answer
            if self.decider.options.inherited
            else self._asked(row, each.answer.found.formula)
            for row, each in enumerate(self._decisions())
            if each.verdict == "refuted" and each.answer is not None
        }

    def answer(self, row: int) -> Answer | None:
        """The answer behind a row's prediction, with its reason and its certificate.

        >>> import amplia
        >>> predictions = amplia.parse("bird => fly").classify({"bird": ["yes"]}, "fly")
        >>> str(predictions.answer(0).query)
        'bird => fly'
        """
        chunk, place = self._place(row)
        state = chunk.decisions[place].state
        return None if state == UNKNOWN else self._asked(row, self.decider.choices[state])

    def is_right(self, row: int) -> bool | None:
        """Whether the table's own cell has the predicted value; None if the cell is missing.

        >>> import amplia
        >>> amplia.parse("bird => fly").classify({"bird": [1], "fly": [0]}, "fly").is_right(0)
        False
        """
        chunk, place = self._place(row)
        stated = chunk.stated[place]
        return None if stated == MISSING else bool(stated == chunk.found[place] != UNKNOWN)

    def after(self, earlier: Sequence["Predictions"]) -> "Predictions":
        """One result for the rows of earlier runs and these."""
        chunks = [chunk for part in (*earlier, self) for chunk in part.chunks if chunk.values]
        return Predictions(self._decided, chunks or self.chunks, self.counts)

    def _decisions(self) -> Iterator[Decision]:
        return chain.from_iterable(chunk.decisions for chunk in self.chunks)

    def _place(self, row: int) -> tuple[DecidedChunk, int]:
        row = range(len(self))[row] + self.chunks[0].cases.table.start
        after = bisect_right(self.chunks, row, key=lambda chunk: chunk.cases.table.start)
        return self.chunks[after - 1], row - self.chunks[after - 1].cases.table.start

    def _asked(self, row: int, value: Formula) -> Answer:
        chunk, place = self._place(row)
        given = self.decider.case_of(chunk.cases, place)
        query = Query.of(Conditional(given, value))
        return Answer.decide(self.decider.kb.reasoner_for(given), query, self.system)

    def __reduce__(self) -> tuple[object, ...]:
        return list, (list(self),)  # The solver cannot be copied.
