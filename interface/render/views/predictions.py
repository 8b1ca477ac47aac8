"""The value of one column for each row of a table.

Many rows share an outcome, so CSV, JSON and text set each outcome once.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from itertools import compress, repeat
from operator import add, itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from amplia.api.probabilities.maxent import MaxentEstimate
from amplia.api.verdicts.conclusions import Conclusion
from amplia.api.verdicts.decisions import Decision
from amplia.api.verdicts.predictions import MISSING, DecidedChunk, Predictions
from amplia.files.text import csv_cells, csv_lines
from amplia.logic.language.notation import KB
from amplia.render.caveats import forcing_note, inheritance_note, interval_text, search_note
from amplia.render.naming import title_of
from amplia.render.steering import ignoring_note, some
from amplia.render.tables import counted, padded, sentence, text_table
from amplia.render.views import Section, TableColumn, TableView, decimal
from amplia.render.views.answers import probability_cell
from amplia.render.views.case_tables import (
    ChunkedView,
    RowName,
    name_columns,
    nested_json,
    row_names,
)
from amplia.render.views.conclusions import (
    bound_legend,
    bound_status,
    interval_end,
    labels_text,
    open_text,
    status_text,
)
from amplia.render.views.inherited import interval_legend
from amplia.render.views.maxent import MAXENT_HEADER, estimate_cell, estimate_notes

if TYPE_CHECKING:
    from amplia.api.probabilities.inherited import InheritedBounds

_ESTIMATE = "estimate: how probably the value is right, by the rows that its rule was learnt from."
_STALE = "the rules were changed after they were learnt, so their counts give no estimates"
_STATUSES = {"impossible": "impossible case", "clash": "arrows clash", "nothing": "nothing follows"}


class RowOutcome(NamedTuple):
    """All that is said of a row, other than which it is."""

    decision: Decision
    value: str | None
    probability: float | None
    expected: str | None
    agrees: bool | None


class PredictionsView(ChunkedView[Predictions, tuple[RowName, RowOutcome]]):
    def columns(self) -> list[TableColumn[tuple[RowName, RowOutcome]]]:
        own = self._outcome_columns()
        names = (column.within(itemgetter(0)) for column in name_columns(self.result.cases, own))
        return [*names, *(column.within(itemgetter(1)) for column in own)]

    def rows(self) -> Iterator[tuple[RowName, RowOutcome]]:
        for chunk in self.result.chunks:
            outcomes = map(RowOutcome._make, self._outcomes(chunk))
            yield from zip(row_names(chunk.cases, len(chunk.values)), outcomes, strict=True)

    def sections(self) -> Iterator[Section]:
        expects = self.result.decider.options.expects
        yield self.grid(row for row in self.rows() if not expects or row[1].agrees is False)
        yield [*self.summary(), *self.legend()]

    def json_frame(self) -> dict[str, Any]:
        found = self.result
        start = {"about": found.target, "system": found.system, "cases": []}
        return start | {"accuracy": found.accuracy, "notes": self.notes()}

    def json(self) -> dict[str, Any]:
        return self.json_frame() | {"cases": self.objects()}

    def has_failed(self) -> bool:
        counts = self.result.counts
        return self.result.decider.options.expects and counts["agreeing"] < counts["stated"]

    def csv_rows(self) -> str:
        lines: list[str] = []
        for chunk in self.result.chunks:
            tails = self._set(self._outcomes(chunk), lambda table: csv_lines(table.cells()))
            ids = (csv_cells(list(column)) for column in chunk.cases.ids)
            lines += map(",".join, zip(_numbers(chunk), *ids, tails, strict=False))
        return "".join(lines)

    def json_rows(self) -> list[str]:
        names, rows = name_columns(self.result.cases, self._outcome_columns()), []
        keys = [f"\n      {json.dumps(column.key)}: " for column in names]
        for chunk in self.result.chunks:
            texts = self._set(self._outcomes(chunk), lambda t: list(map(nested_json, t.objects())))
            for name, text in zip(row_names(chunk.cases, len(chunk.values)), texts, strict=True):
                fields = map(add, keys, (str(name.number), *map(json.dumps, name.ids)))
                rows.append(text.replace("{", "{" + ",".join(fields) + ",", 1))
        return rows

    def text_rows(self) -> str:
        return "\n\n".join(filter(None, map(self._chunk_text, self.result.chunks)))

    def notes(self) -> list[str]:
        found, target, counts = self.result, KB.spell(self.result.target), self.result.counts

        def rows(cause: str) -> str:
            return counted(counts[cause], "row")

        notes = {
            "nothing": f"no value of {target} follows in {rows('nothing')}",
            "open": f"rules tie in {rows('open')}, so that no value of {target} follows",
            "depending": f"the value of {target} depends on unstated inputs in {rows('depending')}",
            "impossible": f"the base rules out {rows('impossible')} as impossible",
            "clash": f"in {rows('clash')} the arrows of some rules clash, though not their numbers",
            "refuted": f"in {rows('refuted')} the base's numbers refute the value of {target} that "
            f"{title_of(found.system)} infers, so it is withheld",
            "by rank alone": f"in {rows('by rank alone')} the value follows by rank alone; "
            "conclude such a case on its own to see the preference that would settle it",
            "assuming": f"in {rows('assuming')} the value assumes a fact that the row leaves out",
        }
        return [
            *found.cases.notes,
            *(note for cause, note in notes.items() if counts[cause]),
            *[_STALE] * found.has_stale_counts,
        ]

    def summary(self) -> list[str]:
        found, counts = self.result, self.result.counts
        rows = counted(counts["stated"], "row")
        agreement = (
            f"Of the {rows} in which the table states a value, {counts['agreeing']:,} agree."
        )
        is_stated = bool(counts["stated"]) or found.decider.options.expects
        ignoring = ignoring_note(found.decider.kb.base, found.system)
        return [*[agreement] * is_stated, *map(sentence, self.notes()), *filter(None, [ignoring])]

    def legend(self) -> list[str]:
        found = self.result
        decisions = {
            outcome[0]: None for chunk in found.chunks for outcome in self._shown(chunk)[1]
        }
        answers = [each.answer for each in decisions if each.answer is not None]
        estimates = [each.maxent for each in decisions if each.maxent]
        words = bound_legend({each.worth for each in decisions}, found.system)
        if found.decider.options.inherited and found.decider.kb.base.has_numbers:
            words = interval_legend(filter(None, (each.inherited for each in answers)))
        lines = [
            *[_ESTIMATE] * (found.has_probabilities and any(d.state >= 0 for d in decisions)),
            *(sentence(forcing_note(zero)) for each in estimates for zero in each.zeros),
            *estimate_notes(estimates),
            *map(inheritance_note, answers),
            *(search_note([each.conclusion]) for each in answers if not each.support.is_best),
            *words,
        ]
        return list(dict.fromkeys(filter(None, lines)))

    def _outcomes(self, chunk: DecidedChunk) -> Iterator[tuple[Any, ...]]:
        """The fields of each row's outcome."""
        expected: Iterable[str | None] = repeat(None)
        agrees: Iterable[bool | None] = repeat(None)
        if self.result.decider.options.expects:
            is_stated = (chunk.stated != MISSING).tolist()
            cells = zip(chunk.cases.columns[self.result.target], is_stated, strict=False)
            expected = (cell if has_one else None for cell, has_one in cells)
            is_right = chunk.agreeing().tolist()
            agrees = (
                r if has_one else None for r, has_one in zip(is_right, is_stated, strict=True)
            )
        return zip(
            chunk.decisions, chunk.values, chunk.probabilities, expected, agrees, strict=False
        )

    def _set(
        self, outcomes: Iterable[tuple[Any, ...]], set_all: "Callable[[_Outcomes], list[str]]"
    ) -> Iterator[str]:
        """The text of each outcome, from that of each distinct one."""
        listed = list(outcomes)
        distinct = list(map(RowOutcome._make, dict.fromkeys(listed)))
        texts = set_all(_Outcomes(self._outcome_columns(), distinct))
        return map(dict[object, str](zip(distinct, texts, strict=True)).__getitem__, listed)

    def _shown(self, chunk: DecidedChunk) -> tuple[list[bool], list[tuple[Any, ...]]]:
        """Which rows people read, and their outcomes. Of a test, they read what fails."""
        outcomes = list(self._outcomes(chunk))
        if not self.result.decider.options.expects:
            return [True] * len(outcomes), outcomes
        is_shown = [each[-1] is False for each in outcomes]
        return is_shown, list(compress(outcomes, is_shown))

    def _chunk_text(self, chunk: DecidedChunk) -> str:
        is_shown, outcomes = self._shown(chunk)
        if not outcomes:
            return ""
        heading: list[str] = []

        def set_all(table: _Outcomes) -> list[str]:
            first, *lines = text_table(*table.grid()[:2]).split("\n")
            heading.append(first)
            return lines

        lines = list(self._set(outcomes, set_all))
        names = [["row", *compress(_numbers(chunk), is_shown)]]
        names += ([c.heading, *compress(c, is_shown)] for c in chunk.cases.ids)
        return "\n".join(map("  ".join, zip(*map(padded, names), heading + lines, strict=True)))

    def _outcome_columns(self) -> list[TableColumn[RowOutcome]]:
        found = self.result
        options, notes = found.decider.options, "; ".join(found.cases.row_notes)
        has_intervals = options.inherited and found.decider.kb.base.has_numbers

        def of_decision(
            key: str | None, value: Callable[[Decision], object], heading: str | None = None
        ) -> TableColumn[RowOutcome]:
            return TableColumn(key, lambda outcome: value(outcome.decision), heading)

        def of_answer(
            key: str | None, value: Callable[[Conclusion], object], heading: str | None = None
        ) -> TableColumn[RowOutcome]:
            return of_decision(
                key, lambda d: None if d.answer is None else value(d.answer), heading
            )

        def of_interval(
            key: str, value: "Callable[[InheritedBounds], object]"
        ) -> TableColumn[RowOutcome]:
            return of_answer(key, lambda answer: answer.inherited and value(answer.inherited))

        def of_maxent(
            key: str, value: Callable[[MaxentEstimate], object]
        ) -> TableColumn[RowOutcome]:
            return of_decision(key, lambda decision: decision.maxent and value(decision.maxent))

        expectations: list[TableColumn[RowOutcome]] = [
            TableColumn("expected", lambda outcome: outcome.expected),
            TableColumn("agrees", lambda outcome: outcome.agrees, None),
        ]
        ends = [
            of_answer("lower", lambda answer: interval_end(answer, "lower")),
            of_answer("upper", lambda answer: interval_end(answer, "upper")),
        ]
        intervals = [
            of_answer(None, probability_cell, "probability"),
            of_interval("interval", lambda interval: interval.worth),
            of_interval("assumed", lambda interval: interval.assumed),
        ]
        estimate: TableColumn[RowOutcome] = TableColumn(
            "estimate", lambda outcome: outcome.probability, text=_estimate_text
        )
        maxent = [
            of_maxent("maxent", lambda each: each.value),
            of_maxent("maxent_reason", lambda each: each.reason),
            of_maxent("maxent_ignored", lambda each: each.ignored),
            of_decision(None, lambda d: d.maxent and estimate_cell(d.maxent), MAXENT_HEADER),
        ]
        return [
            TableColumn("value", lambda outcome: outcome.value, found.target),
            *expectations * options.expects,
            of_decision("verdict", lambda d: d.verdict),
            of_decision("bound", lambda d: d.bound, None if has_intervals else "bound"),
            of_decision("decimal", lambda d: decimal(d.bound)),
            of_decision("guaranteed", lambda d: d.worth in ("guaranteed", "vacuous")),
            of_decision("bound_from", lambda d: d.bound_from),
            of_decision("premises", lambda d: list(d.premises)),
            of_decision("notes", lambda d: _with_own_note(notes, d)),
            *maxent[:3] * options.maxent,
            of_decision("by_rank_alone", lambda d: d.by_rank_alone),
            of_decision("assumed_facts", lambda d: list(d.assumed_facts)),
            *[of_decision("depends_on", lambda d: list(d.depends_on))]
            * bool(found.decider.kb.base.inputs),
            *ends * (has_intervals or found.decider.is_contestable),
            *intervals * has_intervals,
            *[estimate] * found.has_probabilities,
            of_decision(None, lambda d: _status(d, found.system), "status"),
            *maxent[3:] * options.maxent,
            of_decision(None, _rules, "rules"),
            of_decision(
                None, lambda d: some(d.assumed_facts) if d.assumed_facts else None, "assuming"
            ),
        ]


class _Outcomes(TableView[list[RowOutcome], RowOutcome]):
    """Some distinct outcomes, as a table of their own."""

    def __init__(self, columns: list[TableColumn[RowOutcome]], outcomes: list[RowOutcome]) -> None:
        super().__init__(outcomes)
        self._columns = columns

    def columns(self) -> list[TableColumn[RowOutcome]]:
        return self._columns

    def rows(self) -> list[RowOutcome]:
        return self.result


def _numbers(chunk: DecidedChunk) -> Iterator[str]:
    start = chunk.cases.table.start + 1
    return map(str, range(start, start + len(chunk.values)))


def _with_own_note(notes: str, decision: Decision) -> str:
    own = None if decision.answer is None else inheritance_note(decision.answer)
    return "; ".join(filter(None, [notes, own]))


def _status(decision: Decision, system: str) -> str:
    answer = decision.answer
    if answer is not None and answer.refuted and (numbers := answer.numbers):
        return f"{answer.conclusion} refuted: {interval_text(numbers.lower, numbers.upper)}"
    if decision.verdict == "entailed":
        status = bound_status(decision.worth, decision.bound_from, system)
        status = status if answer is None else status_text(answer)
        return ", ".join(filter(None, [status, "by rank alone" * decision.by_rank_alone]))
    if decision.depends_on:
        return f"depends on {some(list(map(KB.spell, decision.depends_on)))}"
    if decision.partial:
        return "only " + ", ".join(each.conclusion for each in decision.partial)
    return _STATUSES.get(decision.verdict, decision.verdict)


def _rules(decision: Decision) -> str:
    if decision.tie:
        return open_text(decision.tie)
    partial = (label for each in decision.partial for label in each.premises)
    return labels_text(decision.premises or list(dict.fromkeys(partial)))


def _estimate_text(estimate: float) -> str:
    return ">0.999" if estimate > 0.999 else f"{estimate:.3f}"
