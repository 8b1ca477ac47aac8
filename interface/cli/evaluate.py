"""`amplia evaluate`."""

from typing import Annotated

import typer

from amplia.cli.learn import Holdout, Seed, TablePath
from amplia.cli.loading import BaseSource, gather_queries, grouped_options
from amplia.cli.options import AnswersCsv, Json, QueryFile, QueryTexts, Timeout
from amplia.cli.results import check_outputs, give_out
from amplia.cli.terminal import alarm, progress
from amplia.logic.errors import InputError


@grouped_options
def evaluate(
    base: BaseSource,
    data: TablePath,
    texts: QueryTexts = None,
    queries: QueryFile = None,
    system: Annotated[
        list[str] | None,
        typer.Option("--system", "-s", metavar="NAMES", help="[default: o,p,z,qc]"),
    ] = None,
    sample: Annotated[
        int, typer.Option(metavar="N", help="How many queries to draw, if none is given.")
    ] = 300,
    holdout: Holdout = 0,
    refit: Annotated[
        bool,
        typer.Option("--refit", help="Infer from the defaults' frequencies, not their numbers."),
    ] = False,
    maxent: Annotated[bool, typer.Option(help="Add the error of maximum entropy.")] = True,
    seed: Seed = 0,
    as_json: Json = False,
    csv: AnswersCsv = None,
    plot: Annotated[
        str | None, typer.Option(metavar="FILE", help="Draw bounds against frequencies here.")
    ] = None,
    timeout: Timeout = None,
) -> None:
    """Hold a base against a table: each rule, and each system's bounds.

    \b
    Example:
      amplia learn examples/loans.csv -o loans.kb
      amplia evaluate loans.kb examples/loans.csv --plot loans.png
    """
    from amplia.api.data import evaluation
    from amplia.api.data.cases import subjects_of
    from amplia.files.table import read_table

    if [base.path, data, queries].count("-") > 1:
        raise InputError("standard input can hold only one of the base, the table and the queries")
    check_outputs(csv, plot, base.path, data, queries)
    asked = gather_queries(texts, queries, base.path, timeout) if texts or queries else None
    with alarm(timeout):
        kb = base.open()
        with progress("Reading", 100) as advance:
            table = read_table(data, list(subjects_of(kb.base)), advance)
        with progress("Evaluating", 100) as advance:
            result = evaluation.evaluate(
                kb,
                table,
                asked,
                systems=system or evaluation.SYSTEMS_WITH_BOUNDS,
                sample=sample,
                holdout=holdout,
                refit=refit,
                maxent=maxent,
                seed=seed,
                progress=advance,
            )
    give_out(result, csv, plot, as_json)
