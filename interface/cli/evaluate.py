"""`amplia evaluate`."""

from typing import Annotated

import typer

from amplia.cli.formats import Formats
from amplia.cli.loading import BaseSource, gather_queries, grouped_options
from amplia.cli.options import QueryFile, QueryTexts, Timeout
from amplia.cli.tables import Encoding, Holdout, Seed, SheetName, TablePath, Weight, open_table
from amplia.cli.terminal import alarm, progress
from amplia.logic.errors import InputError


@grouped_options
def evaluate(
    base: BaseSource,
    data: TablePath,
    formats: Formats,
    texts: QueryTexts = None,
    queries: QueryFile = None,
    target: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Test the predictions of this. [default: as learnt]"),
    ] = None,
    system: Annotated[
        list[str] | None,
        typer.Option("--system", "-s", metavar="NAMES", help="[default: o,p,z,qc]"),
    ] = None,
    sample: Annotated[
        int, typer.Option(metavar="N", help="How many queries to draw, if none is given.")
    ] = 300,
    weight: Weight = None,
    sheet: SheetName = None,
    encoding: Encoding = None,
    holdout: Holdout = 0,
    refit: Annotated[
        bool,
        typer.Option("--refit", help="Infer from the defaults' frequencies, not their numbers."),
    ] = False,
    maxent: Annotated[bool, typer.Option(help="Add the error of maximum entropy.")] = True,
    inherited: Annotated[bool, typer.Option(help="Score the inherited intervals too.")] = True,
    seed: Seed = 0,
    plot: Annotated[
        str | None, typer.Option(metavar="FILE", help="Draw bounds against frequencies here.")
    ] = None,
    timeout: Timeout = None,
) -> None:
    """Hold a base against a table: its predictions, each rule, and each system's bounds.

    \b
    Example:
      amplia learn examples/loans.csv --target returned --holdout 0.3 -o loans.kb
      amplia evaluate loans.kb examples/loans.csv --holdout 0.3
    """
    from amplia.api.data import evaluation
    from amplia.api.data.cases import subjects_of

    if [base.path, data, queries].count("-") > 1:
        raise InputError("standard input can hold only one of the base, the table and the queries")
    formats.check_with_plot(plot, base.path, data, queries)
    asked = gather_queries(texts, queries, base.path, timeout) if texts or queries else None
    with alarm(timeout):
        kb = base.open()
        table = open_table(data, sheet, encoding, list(subjects_of(kb.base)))
        with progress("Evaluating", 100) as advance:
            result = evaluation.evaluate(
                kb,
                table,
                asked,
                systems=system or evaluation.SYSTEMS_WITH_BOUNDS,
                target=target,
                weight=weight,
                sample=sample,
                holdout=holdout,
                refit=refit,
                maxent=maxent,
                inherited=inherited,
                seed=seed,
                progress=advance,
            )
    formats.give(result)
    if plot:
        result.plot(plot)
