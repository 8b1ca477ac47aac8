"""Scoring a table of forecasts, and comparing the forecasters."""

import os

from amplia.files.output import PathLike, check_output
from amplia.files.sheet import Progress
from amplia.files.table import TableSource, read_table, with_options
from amplia.forecasts.options import Names, ReadingOptions
from amplia.forecasts.ranking import Ranking
from amplia.forecasts.reader import Forecasts, forecasts_in, read_forecasts

__all__ = ["Forecasts", "Ranking", "read_forecasts", "score_file"]


def score_file(
    path: TableSource,
    *,
    categories: Names = None,
    probability: Names = None,
    outcome: str | None = None,
    outcomes: Names = None,
    category: str | None = None,
    forecaster: str | None = None,
    event: Names = None,
    cluster: Names = None,
    weight: str | None = None,
    by: str | None = None,
    percent: bool = False,
    skip_missing: bool = False,
    unordered: bool = False,
    summed: bool = False,
    weights: object = None,
    tolerance: float | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    plot: PathLike | None = None,
    progress: Progress | None = None,
) -> Ranking:
    """Score the forecasts in a file or a DataFrame, and rank the forecasters.

    The options are those of `amplia score`; several names go in a list. `weight` names a column
    of counts, while `weights` are those of `vs`. `progress` is told by how many percent the work on
    a file has advanced.

    >>> ranking = score_file({"prob": [0.75, 0.25], "outcome": ["yes", "no"]})
    >>> ranking.standings[0].means["brier"]
    0.0625
    """
    options = ReadingOptions(
        categories=categories,
        probability=probability,
        outcome=outcome,
        outcomes=outcomes,
        category=category,
        forecaster=forecaster,
        event=event,
        cluster=cluster,
        weight=weight,
        by=by,
        percent=percent,
        skip_missing=skip_missing,
        unordered=unordered,
        tolerance=tolerance,
    )
    check_output(plot, path if isinstance(path, str | os.PathLike) else None)
    report = progress or (lambda percent: None)
    table = read_table(with_options(path, sheet, encoding), options.mentioned(), _halved(report))
    forecasts = forecasts_in(table, options)
    report(40)
    ranking = Ranking(forecasts, summed=summed, weights=weights)
    report(10)
    if plot is not None:
        ranking.plot(plot)
    return ranking


def _halved(progress: Progress) -> Progress:
    """Reading the text is about half of the work."""
    done = 0

    def advance(percent: int) -> None:
        nonlocal done
        progress((done + percent) // 2 - done // 2)
        done += percent

    return advance
