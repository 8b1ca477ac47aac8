"""Giving out a table as text, JSON, CSV or LaTeX."""

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

import typer

from amplia.cli.options import Json
from amplia.cli.terminal import print_json
from amplia.files.output import check_output
from amplia.logic.errors import InputError

if TYPE_CHECKING:
    from amplia.api.result import TableResult


@dataclass(frozen=True)
class Formats:
    """The options of every command whose result is a table."""

    as_json: Json = False
    csv: Annotated[
        str | None, typer.Option("--csv", metavar="FILE", help="Also write CSV here; - for stdout.")
    ] = None
    latex: Annotated[bool, typer.Option("--latex", help="Print a LaTeX document.")] = False

    def check(self, *inputs: str | None) -> None:
        """Refuse, before any work is done, what could not be given out."""
        if self.latex and (self.as_json or self.csv == "-"):
            raise InputError("standard output can hold only one format; leave out --latex")
        check_output(self.csv, *inputs)

    def check_with_plot(self, plot: str | None, *inputs: str | None) -> None:
        """The same, for a command that can also draw its result."""
        from amplia.render.views.plots import blank_figure, image_format

        self.check(*inputs)
        check_output(plot, *inputs)
        if plot:
            image_format(plot)
            blank_figure()
            if self.csv and os.path.realpath(self.csv) == os.path.realpath(plot):
                raise InputError(f"{plot}: the CSV and the plot need a file each")

    def give(self, result: "TableResult", factors: "TableResult | None" = None) -> None:
        """Write the CSV, and print the result unless the CSV takes its place."""
        if self.csv is not None:
            result.to_csv(self.csv)
        if self.csv == "-":
            return
        if self.as_json:
            print_json(
                _with_factors(result.json(), factors.records()) if factors else result.json()
            )
        elif self.latex:
            print(result.latex(), end="")
        else:
            print(f"{result}\n\n{factors}" if factors else result)


def _with_factors(json: Any, factors: object) -> Any:
    more = {"factors": factors}
    return [each | more for each in json] if isinstance(json, list) else json | more
