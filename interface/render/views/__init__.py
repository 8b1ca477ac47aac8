"""A view for each kind of result. It describes the result once, for every format."""

import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from amplia.files.text import csv_text
from amplia.logic.errors import printable
from amplia.logic.language.notation import fraction_text, probability_text
from amplia.render.tables import escape, html_table, text_table

Shown = TypeVar("Shown")
Row = TypeVar("Row")


class Grid(NamedTuple):
    """A table as people read it."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    title: str = ""
    right: Sequence[int] = ()
    """The columns that are aligned to the right."""


Section = str | list[str] | Grid
"""A paragraph, some lines that belong together, or a table. An empty one is left out."""


def decimal(number: Fraction | None) -> float | None:
    """A fraction for a spreadsheet."""
    return None if number is None else float(number)


def cell_text(value: object) -> str:
    """A value as people read it. A fraction is a probability."""
    if isinstance(value, Fraction):
        return probability_text(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(_flat(value))


@dataclass(frozen=True)
class TableColumn(Generic[Row]):
    """One column of a table, for programs and for people."""

    key: str | None
    """Its name in records, CSV and JSON. With None, only people see it."""
    value: Callable[[Row], object]
    heading: str | None = ""
    """What people see above it, if that is not the key. With None, only programs get it."""
    text: Callable[[Any], str] = cell_text
    """Spells a value for people."""
    is_optional: bool = False
    """Whether programs get it only where it has a value."""
    is_number: bool = False
    """Whether it is aligned to the right."""

    def within(self, part: Callable[[Any], Row]) -> "TableColumn[Any]":
        """The same column in a table whose rows have such a part."""
        return replace(self, value=lambda row: self.value(part(row)))


class View(Generic[Shown]):
    """Sets one result as text, HTML and LaTeX."""

    line_width: ClassVar[int | None] = None
    """The width at which paragraphs of text are wrapped, if they are."""

    def __init__(self, result: Shown) -> None:
        self.result = result

    def sections(self) -> Iterable[Section]:
        """What people read, in order."""
        raise NotImplementedError

    def json(self) -> Any:
        raise NotImplementedError

    def text(self) -> str:
        return self._text_of(self.sections())

    def html(self) -> str:
        return "".join(map(section_html, self._filled(self.sections())))

    def latex(self, fragment: bool = False) -> str:
        from amplia.render.proofs.blocks import Block, Exposition, ProofTable
        from amplia.render.proofs.latex import as_latex

        blocks: list[Block] = []
        for each in self._filled(self.sections()):
            if isinstance(each, Grid):
                header, *rows = [each.header, *each.rows] if each.header else each.rows
                blocks += [each.title], ProofTable(list(header), [list(row) for row in rows])
            else:
                blocks += ([line] for line in (each if isinstance(each, list) else [each]))
        return as_latex(Exposition([], blocks), fragment=fragment)

    def _text_of(self, sections: Iterable[Section]) -> str:
        return "\n\n".join(map(self._text, self._filled(sections)))

    @staticmethod
    def _filled(sections: Iterable[Section]) -> Iterator[Section]:
        return (s for s in sections if (s.rows if isinstance(s, Grid) else s))

    def _text(self, section: Section) -> str:
        if isinstance(section, Grid):
            table = text_table(section.header, section.rows, section.right)
            return f"{printable(section.title)}\n{table}" if section.title else table
        if isinstance(section, list):
            return "\n".join(map(printable, section))
        if self.line_width:
            return textwrap.fill(printable(section), self.line_width, break_on_hyphens=False)
        return printable(section)


class TableView(View[Shown], Generic[Shown, Row]):
    """Sets a table in every format, from its `columns` and its `rows`.

    Override `sections` to put sentences around `grid`, and `json` to put fields around `objects`.
    """

    def columns(self) -> Sequence[TableColumn[Row]]:
        raise NotImplementedError

    def rows(self) -> Iterable[Row]:
        raise NotImplementedError

    def sections(self) -> Iterable[Section]:
        yield self.grid()

    def grid(self, rows: Iterable[Row] | None = None, title: str = "") -> Grid:
        """All rows, or these, as people read them. Columns that would be empty are left out."""
        listed = list(self.rows() if rows is None else rows)
        shown = [
            (column, cells)
            for column in self.columns()
            if column.heading is not None and any(cells := _texts(column, listed))
        ]
        return Grid(
            [column.heading or column.key or "" for column, _ in shown],
            list(zip(*(cells for _, cells in shown), strict=True)),
            title,
            [position for position, (column, _) in enumerate(shown) if column.is_number],
        )

    def objects(self) -> list[dict[str, Any]]:
        """The rows as JSON objects. A fraction is text, such as "17/20"."""
        columns = [(c.key, c.value, c.is_optional) for c in self.columns() if c.key is not None]
        return [
            {
                key: fraction_text(value) if isinstance(value, Fraction) else value
                for key, value_of, is_optional in columns
                if (value := value_of(row)) is not None or not is_optional
            }
            for row in self.rows()
        ]

    def json(self) -> Any:
        return self.objects()

    def records(self) -> list[dict[str, Any]]:
        """The same objects, with each list joined by commas."""
        return [{key: _flat(value) for key, value in row.items()} for row in self.objects()]

    def cells(self) -> Iterator[list[object]]:
        """The records by columns, with None where a record lacks an optional one."""
        rows = list(self.rows())
        return (_recorded(list(map(c.value, rows))) for c in self.columns() if c.key is not None)

    def csv(self) -> str:
        records = self.records()
        keys = [
            column.key
            for column in self.columns()
            if column.key is not None
            and (not column.is_optional or any(column.key in record for record in records))
        ]
        return csv_text(keys, ([record.get(key) for key in keys] for record in records))


def _texts(column: TableColumn[Row], rows: list[Row]) -> list[str]:
    values = map(column.value, rows)
    if column.text is cell_text:
        return [v if type(v) is str else "" if v is None else cell_text(v) for v in values]
    return ["" if value is None else column.text(value) for value in values]


def _recorded(values: list[object]) -> list[object]:
    if {Fraction, list, tuple}.isdisjoint(map(type, values)):
        return values
    return [fraction_text(v) if type(v) is Fraction else _flat(v) for v in values]


def _flat(value: object) -> object:
    return ", ".join(map(str, value)) if isinstance(value, list | tuple) else value


def section_html(section: Section) -> str:
    """One section in HTML, with all its text escaped."""
    if isinstance(section, Grid):
        title = f"<p><b>{escape(section.title)}</b></p>" if section.title else ""
        return title + html_table(section.header, section.rows, section.right)
    lines = section if isinstance(section, list) else [section]
    return "".join(f"<p>{escape(line)}</p>" for line in lines)
