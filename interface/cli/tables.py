"""The options of every command that reads a table."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from amplia.cli.terminal import progress

if TYPE_CHECKING:
    from amplia.files.table import Table

TablePath = Annotated[
    str, typer.Argument(metavar="TABLE", help="A CSV, workbook or Parquet file; - for stdin.")
]
SheetName = Annotated[
    str | None, typer.Option("--sheet", metavar="NAME", help="The sheet, in a workbook.")
]
Encoding = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="A CSV file's encoding, if it is not UTF-8: windows-1252, …"),
]
Weight = Annotated[
    str | None,
    typer.Option(metavar="COLUMN", help="How often each row was seen; none if each counts once."),
]
Holdout = Annotated[
    float, typer.Option(metavar="SHARE", help="Set this share of the rows aside, such as 0.3.")
]
Seed = Annotated[int, typer.Option(metavar="N", help="Decides what is drawn by lot.")]


def open_table(
    path: str, sheet: str | None, encoding: str | None, expected: Sequence[str] = ()
) -> "Table":
    """Read the table, and show the progress."""
    from amplia.files.table import TableFile, read_table

    with progress("Reading", 100) as advance:
        return read_table(TableFile(path, sheet, encoding), expected, advance)
