"""What follows about each row of a table of cases."""

from collections.abc import Iterator
from operator import itemgetter
from typing import Any

from amplia.api.data.classification import Predictions
from amplia.api.verdicts.case_tables import CaseConclusions, Decision, Decisions
from amplia.logic.language.notation import KB
from amplia.render.caveats import forcing_note, interval_text
from amplia.render.naming import title_of
from amplia.render.tables import counted, sentence
from amplia.render.views import Section, TableColumn, TableView, View
from amplia.render.views.conclusions import (
    CaseRow,
    ConclusionsView,
    has_estimates,
    open_text,
    outcome_columns,
    outcomes,
    rules_text,
    shared_legend,
    status_text,
    verdict_columns,
)
from amplia.render.views.maxent import MAXENT_HEADER, estimate_cell, estimate_notes

_ESTIMATE = "estimate: how probably the value is right, by the rows that its rule was learnt from."
_STALE = "the rules were changed after they were learnt, so their counts give no estimates"
_STATUSES = {"impossible": "impossible case", "clash": "arrows clash", "nothing": "nothing follows"}


def _of_outcome(column: TableColumn[CaseRow]) -> TableColumn[tuple[Any, CaseRow]]:
    return column.within(itemgetter(1))


class CaseConclusionsView(TableView[CaseConclusions, tuple[int, CaseRow]]):
    def columns(self) -> list[TableColumn[tuple[int, CaseRow]]]:
        own = outcome_columns(has_estimates(self.result), list(map(sentence, self.result.notes)))
        return [TableColumn("row", lambda row: row[0]), *map(_of_outcome, own)]

    def rows(self) -> Iterator[tuple[int, CaseRow]]:
        return ((row, each) for row, case in enumerate(self.result, 1) for each in outcomes(case))

    def sections(self) -> Iterator[Section]:
        for row, view in enumerate(map(ConclusionsView, self.result), 1):
            yield from (f"Row {row}. {view.headline()}", *view.body())
        footnotes = [*map(sentence, self.result.notes), *shared_legend(self.result)]
        yield footnotes or ("" if self.result else "no cases")

    def json(self) -> dict[str, Any]:
        cases = [{"row": row, **case.json()} for row, case in enumerate(self.result, 1)]
        return {"cases": cases, "notes": self.result.notes}


def _outcome(decision: Decision) -> CaseRow:
    """The one outcome that stands for a row."""
    case, every = decision.found, outcomes(decision.found)
    if decision.value is not None or not (case.standing or case.refuted or case.open):
        return every[0]
    if case.refuted:
        return every[len(case.standing)]
    tied = dict.fromkeys(label for each in case.open for label in each.tie.rules)
    return CaseRow(case, "open" if case.open else "nothing", list(tied))


def _status(row: CaseRow) -> str:
    if row.answer is not None and row.answer.refuted and (numbers := row.answer.numbers):
        return f"{row.answer.conclusion} refuted: {interval_text(numbers.lower, numbers.upper)}"
    if row.answer is not None:
        return status_text(row.answer)
    if row.verdict == "nothing" and row.case.standing:
        return "only " + ", ".join(each.conclusion for each in row.case.standing)
    return _STATUSES.get(row.verdict, row.verdict)


def _rules(row: CaseRow) -> object:
    if row.verdict == "open":
        return open_text(row.case.open[0].tie)
    if row.verdict == "nothing":
        return list(dict.fromkeys(label for each in row.case.standing for label in each.premises))
    return rules_text(row.answer) if row.verdict == "entailed" and row.answer else row.premises


def _estimate_text(estimate: float) -> str:
    return ">0.999" if estimate > 0.999 else f"{estimate:.3f}"


class DecisionsView(TableView[Decisions, tuple[Decision, CaseRow]]):
    def columns(self) -> list[TableColumn[tuple[Decision, CaseRow]]]:
        predictions = self.result.predictions
        notes = "; ".join(predictions.cases.notes)
        estimates: list[TableColumn[tuple[Decision, CaseRow]]] = [
            TableColumn("maxent", lambda r: r[0].estimate and r[0].estimate.value, None),
            TableColumn("maxent_reason", lambda r: r[0].estimate and r[0].estimate.reason, None),
            TableColumn("maxent_ignored", lambda r: r[0].estimate and r[0].estimate.ignored, None),
            TableColumn(None, lambda r: r[0].estimate, MAXENT_HEADER, estimate_cell),
        ]
        probability: list[TableColumn[tuple[Decision, CaseRow]]] = [
            TableColumn(
                "estimate", lambda r: predictions.probabilities[r[0].row - 1], text=_estimate_text
            )
        ]
        return [
            TableColumn("row", lambda row: row[0].row),
            TableColumn("value", lambda row: row[0].value, predictions.target),
            *map(_of_outcome, verdict_columns(lambda row: notes)),
            *probability * any(predictions.probabilities),
            TableColumn(None, lambda row: _status(row[1]), "status"),
            *estimates * self.result.has_estimates,
            TableColumn(None, lambda row: _rules(row[1]), "rules"),
        ]

    def rows(self) -> Iterator[tuple[Decision, CaseRow]]:
        return ((decision, _outcome(decision)) for decision in self.result)

    def sections(self) -> Iterator[Section]:
        decisions, predictions = self.result, self.result.predictions
        stated = [r for r in map(predictions.is_right, range(len(decisions))) if r is not None]
        rows = counted(len(stated), "row")
        agreement = f"Of the {rows} in which the table states a value, {sum(stated):,} agree."
        zeros = (zero for each in decisions if each.estimate for zero in each.estimate.zeros)
        yield self.grid()
        yield [
            *[agreement] * bool(stated),
            *[_ESTIMATE] * any(predictions.probabilities),
            *map(sentence, predictions.notes),
            *dict.fromkeys(sentence(forcing_note(zero)) for zero in zeros),
            *estimate_notes(each.estimate for each in decisions),
            *shared_legend(each.found for each in decisions),
        ]

    def json(self) -> dict[str, Any]:
        predictions = self.result.predictions
        return {
            "about": predictions.target,
            "system": predictions.system,
            "cases": self.objects(),
            "accuracy": predictions.accuracy,
            "notes": predictions.notes,
        }


class PredictionNotes(View[Predictions]):
    def notes(self) -> list[str]:
        found, target = self.result, KB.spell(self.result.target)
        counts = found.undecided | {"refuted": len(found.refuted)}
        rows = {cause: counted(count, "row") for cause, count in counts.items()}
        notes = {
            "nothing": f"no value of {target} follows in {rows['nothing']}",
            "impossible": f"the base rules out {rows['impossible']} as impossible",
            "clash": f"in {rows['clash']} the arrows of some rules clash, though not their numbers",
            "refuted": f"in {rows['refuted']} the base's numbers refute the value of {target} that "
            f"{title_of(found.system)} infers, so it is withheld",
        }
        undecided = (note for cause, note in notes.items() if counts[cause])
        return [*found.cases.notes, *undecided, *[_STALE] * found.has_stale_counts]
