"""An experiment, one participant a row, with each row's interval."""

import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import Any

from amplia.api.probabilities.rows import RowBounds
from amplia.logic.language.notation import number_json
from amplia.render.caveats import tolerance_note
from amplia.render.tables import counted
from amplia.render.views import Grid, Section, TableColumn, TableView, decimal

_Row = dict[str, Any]
_MOST_ROWS_SHOWN = 30
_NEGATIVE = re.compile(r"-[0-9]+(\.[0-9]+)?")


def _rounded(end: float) -> str:
    rounded = f"{end:.4g}"
    return rounded if Fraction(rounded) == Fraction(str(end)) else f"~{rounded}"


class RowBoundsView(TableView[RowBounds, _Row]):
    def columns(self) -> list[TableColumn[_Row]]:
        def given(heading: str) -> TableColumn[_Row]:
            def cell(row: _Row) -> object:
                # A negative number must not be taken for a spreadsheet's formula, and escaped.
                text = row[heading]
                return (
                    Decimal(text) if isinstance(text, str) and _NEGATIVE.fullmatch(text) else text
                )

            return TableColumn(heading, cell, "" if heading in self.result.telling else None, str)

        notes = "; ".join(self.notes()) or None
        return [
            *map(given, self.result.headings),
            TableColumn("lower", lambda row: decimal(row["lower"]), text=_rounded),
            TableColumn("upper", lambda row: decimal(row["upper"]), text=_rounded),
            TableColumn("inside", lambda row: row["inside"]),
            TableColumn("coherent", lambda row: row["coherent"]),
            TableColumn("problem", lambda row: row["problem"]),
            TableColumn("lower_exact", lambda row: row["lower"], None),
            TableColumn("upper_exact", lambda row: row["upper"], None),
            TableColumn("bounds_notes", lambda row: notes, None, is_optional=True),
        ]

    def rows(self) -> list[_Row]:
        return self.result

    def notes(self) -> list[str]:
        table = self.result
        notes = [*table.query.notes, *table.table_notes]
        notes += [tolerance_note(table.margin)] if table.margin else []
        if table.ignored:
            notes.append(f"without a number, these constrain nothing: {', '.join(table.ignored)}")
        return notes

    def sections(self) -> Iterator[Section]:
        grid = self.grid(self.result[:_MOST_ROWS_SHOWN])
        if (hidden := len(self.result) - _MOST_ROWS_SHOWN) > 0:
            more = [f"({hidden:,} more)", *("" for _ in grid.header[1:])]
            grid = grid._replace(rows=[*grid.rows, more])
        yield from (grid, self.summary())

    def summary(self) -> Grid:
        """The counts and the notes."""
        table, counts = self.result, self.result.summary()
        kinds = (f"{counts[kind]:,} {kind}" for kind in ("coherent", "incoherent", "incomplete"))
        rows = [
            ["query", str(table.query)],
            ["interval", table.interval],
            ["rows", f"{len(table):,}: {', '.join(kinds)}"],
        ]
        if counts["judged"]:
            judged = f"{counts['inside']:,} of {counted(counts['judged'], 'response')}"
            chance = f"{counts['share_by_chance']:.1%} (the mean width of those intervals)"
            rows.append(["inside", f"{counts['share_inside']:.1%} ({judged} with an interval)"])
            rows.append(["by chance", chance])
        return Grid([], rows + [["note", note] for note in self.notes()])

    def json(self) -> dict[str, Any]:
        table = self.result
        return {
            "query": str(table.query),
            "interval": table.interval,
            "summary": table.summary(),
            "notes": self.notes(),
            "rows": [r | {end: number_json(r[end]) for end in ("lower", "upper")} for r in table],
        }
