"""What follows about each row of a table of cases."""

import json
import textwrap
from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from amplia.api.data.cases import Cases
from amplia.api.verdicts.case_tables import CaseConclusions
from amplia.api.verdicts.conclusions import Conclusions
from amplia.files.column import Column
from amplia.files.text import csv_lines
from amplia.render.tables import sentence
from amplia.render.views import Row, Section, Shown, TableColumn, TableView
from amplia.render.views.conclusions import (
    CaseRow,
    ConclusionsView,
    outcome_columns,
    outcomes,
    shared_legend,
)


class RowName(NamedTuple):
    """How a row is known: by its number, from 1, and by the cells that are copied from it."""

    number: int
    ids: Sequence[object]


class ChunkedView(TableView[Shown, Row]):
    """A table that can also be set chunk by chunk. Its columns do not depend on its rows."""

    def text_rows(self) -> str:
        """What people read of these rows, without the foot."""
        raise NotImplementedError

    def summary(self) -> list[str]:
        """Sentences on the whole table, as far as it has been read."""
        raise NotImplementedError

    def legend(self) -> list[str]:
        """What the words in these rows mean."""
        raise NotImplementedError

    def json_frame(self) -> dict[str, Any]:
        """The JSON of the whole table, with no `cases`."""
        raise NotImplementedError

    def json_rows(self) -> list[str]:
        """The text of each of the `cases`, with the line break and indentation before it."""
        return [nested_json(each) for each in self.json()["cases"]]

    def has_failed(self) -> bool:
        """Whether a value that was expected does not follow."""
        return False

    def csv_header(self) -> str:
        return csv_lines([column.key] for column in self.columns() if column.key is not None)[0]

    def csv_rows(self) -> str:
        return "".join(csv_lines(self.cells()))

    def csv(self) -> str:
        return self.csv_header() + self.csv_rows()


def nested_json(case: dict[str, Any]) -> str:
    return textwrap.indent(f"\n{json.dumps(case, indent=2)}", " " * 4)


def row_names(cases: Cases, count: int) -> Iterator[RowName]:
    """The names of the first rows of a chunk."""
    columns = list(map(copied_cells, cases.ids))
    start = cases.table.start + 1
    return (RowName(start + row, [cells[row] for cells in columns]) for row in range(count))


def copied_cells(column: Column) -> list[object]:
    """Its cells as text; or in a table from Python, as the whole numbers that they were."""
    cells = [n if type(n := column.objects.get(text)) is int else text for text in column.values]
    return list(map(cells.__getitem__, column.codes))


def name_columns(cases: Cases, others: Sequence[TableColumn[Any]]) -> list[TableColumn[RowName]]:
    """The columns that tell which row it is. A copied one takes no key that the others have."""
    taken = {"row", *(column.key for column in others)}

    def copied(place: int, heading: str) -> TableColumn[RowName]:
        key = f"input_{heading}" if heading in taken else heading
        return TableColumn(key, lambda name: name.ids[place])

    ids = (copied(place, column.heading) for place, column in enumerate(cases.ids))
    return [TableColumn("row", lambda name: name.number), *ids]


class CaseConclusionsView(ChunkedView[CaseConclusions, tuple[RowName, CaseRow]]):
    def columns(self) -> list[TableColumn[tuple[RowName, CaseRow]]]:
        result, cases = self.result, self.result.chunks[-1].cases
        options = result.options
        wanted = {"depends_on": result.has_inputs}
        wanted |= dict.fromkeys(("lower", "upper"), options.inherited or result.is_contestable)
        own = [
            column
            for column in outcome_columns(options.maxent, list(map(sentence, cases.row_notes)))
            if not column.is_optional or wanted.get(column.key or "", options.inherited)
        ]
        names = (column.within(itemgetter(0)) for column in name_columns(cases, own))
        return [*names, *(column.within(itemgetter(1)) for column in own)]

    def rows(self) -> Iterator[tuple[RowName, CaseRow]]:
        return ((name, each) for name, case in self._named() for each in outcomes(case))

    def sections(self) -> Iterator[Section]:
        yield from self._cases()
        yield [*self.summary(), *self.legend()] or ("" if self.result else "no cases")

    def text_rows(self) -> str:
        return self._text_of(self._cases())

    def summary(self) -> list[str]:
        return list(map(sentence, self.result.notes))

    def legend(self) -> list[str]:
        return shared_legend(self.result)

    def json_frame(self) -> dict[str, Any]:
        return {"cases": [], "notes": self.result.notes}

    def json(self) -> dict[str, Any]:
        cases = [(name, case.json()) for name, case in self._named()]
        taken = [TableColumn(key, id) for key in (cases[0][1] if cases else ())]
        names = name_columns(self.result.chunks[-1].cases, taken)
        named = [{c.key: c.value(name) for c in names} | case for name, case in cases]
        return self.json_frame() | {"cases": named}

    def _named(self) -> Iterator[tuple[RowName, Conclusions]]:
        for cases, found in self.result.chunks:
            yield from zip(row_names(cases, len(found)), found, strict=True)

    def _cases(self) -> Iterator[Section]:
        for name, case in self._named():
            view, ids = ConclusionsView(case), ", ".join(map(str, name.ids))
            yield f"Row {name.number}{ids and f' ({ids})'}. {view.headline()}"
            yield from view.body()
