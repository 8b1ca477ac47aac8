"""`amplia score`."""

from typing import Annotated, Any

import typer

from amplia.cli.formats import Formats
from amplia.cli.loading import grouped_options
from amplia.cli.options import Timeout
from amplia.cli.tables import Encoding, SheetName, TablePath, Weight
from amplia.cli.terminal import alarm, note, progress


def _column(help_text: str) -> Any:
    return typer.Option(metavar="COLUMN", help=help_text)


def _names(help_text: str) -> Any:
    return typer.Option(metavar="A,B,…", help=help_text)


@grouped_options
def score(
    file: TablePath,
    formats: Formats,
    probability: Annotated[
        str | None, _column("The probability of yes. Several, as A,B, are one for each forecaster.")
    ] = None,
    categories: Annotated[
        str | None, _names("The categories' columns, or in long form their labels, in order.")
    ] = None,
    outcome: Annotated[str | None, _column("What happened, if not in 'outcome'.")] = None,
    outcomes: Annotated[
        str | None, _names("For each column of probabilities, its 0/1 column or its label.")
    ] = None,
    category: Annotated[str | None, _column("In long form, each row's category.")] = None,
    forecaster: Annotated[str | None, _column("Who forecast, if not in 'forecaster'.")] = None,
    event: Annotated[
        str | None, _column("Compare on the common events, which this names; or several, as A,B.")
    ] = None,
    cluster: Annotated[
        str | None,
        _column("Forecasts with one value of this are not independent; or several, as A,B."),
    ] = None,
    weight: Weight = None,
    sheet: SheetName = None,
    encoding: Encoding = None,
    by: Annotated[str | None, _column("Also score within each of its values.")] = None,
    percent: Annotated[bool, typer.Option("--percent", help="Read 70 as 70%.")] = False,
    skip_missing: Annotated[
        bool,
        typer.Option("--skip-missing", help="Skip and count rows with a gap or a tied outcome."),
    ] = False,
    unordered: Annotated[
        bool, typer.Option("--unordered", help="The categories have no order: no RPS or VS.")
    ] = False,
    summed: Annotated[
        bool, typer.Option("--summed", help="Do not divide Brier by n and RPS by n - 1.")
    ] = False,
    tolerance: Annotated[
        float | None,
        typer.Option(
            metavar="T",
            help="How far from 1 a forecast may sum.  [default: 0.01, or what rounding explains]",
        ),
    ] = None,
    plot: Annotated[
        str | None, typer.Option(metavar="FILE", help="Draw a reliability diagram here.")
    ] = None,
    timeout: Timeout = None,
) -> None:
    """Score the forecasts in a table, and compare the forecasters.

    A row has one probability and a yes-or-no outcome, or a probability for each category and the
    one that came true, or one category of a forecast. Where the file needs an option, the message
    gives it.

    \b
    Example:
      amplia score examples/forecasts.csv --event day
    """
    from amplia.forecasts import score_file

    formats.check_with_plot(plot, file)
    with alarm(timeout), progress("Scoring", 100) as advance:
        ranking = score_file(
            file,
            categories=categories,
            probability=probability,
            outcome=outcome,
            outcomes=outcomes,
            category=category,
            forecaster=forecaster,
            event=event,
            cluster=cluster,
            weight=weight,
            sheet=sheet,
            encoding=encoding,
            by=by,
            percent=percent,
            skip_missing=skip_missing,
            unordered=unordered,
            summed=summed,
            tolerance=tolerance,
            progress=advance,
        )
    formats.give(ranking)
    if plot:
        ranking.plot(plot)
    if formats.csv == "-":
        for remark in ranking.remarks():
            note(remark)
