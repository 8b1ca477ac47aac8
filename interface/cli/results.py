"""Giving out a result that can be text, JSON, CSV and a plot."""

from typing import TYPE_CHECKING

from amplia.cli.formats import Formats
from amplia.cli.terminal import print_json

if TYPE_CHECKING:
    from amplia.studies.result import StudyResult


def check_outputs(csv: str | None, plot: str | None, *inputs: str | None) -> None:
    """Refuse, before any work is done, what could not be written."""
    Formats(csv=csv).check_with_plot(plot, *inputs)


def give_out(result: "StudyResult", csv: str | None, plot: str | None, as_json: bool) -> None:
    """Print the result, unless the CSV takes its place, and write the files."""
    if csv != "-":
        if as_json:
            print_json(result.json())
        else:
            print(result)
    if csv:
        result.to_csv(csv)
    if plot:
        result.plot(plot)
