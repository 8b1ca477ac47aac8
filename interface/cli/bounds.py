"""`amplia bounds`."""

from functools import partial
from itertools import combinations
from typing import TYPE_CHECKING, Annotated, Any

import typer

from amplia.api.probabilities.maxent import MaxentFactors
from amplia.cli.batches import run_batch, save_certificate, write_out
from amplia.cli.formats import Formats
from amplia.cli.loading import BaseSource, gather_queries, grouped_options
from amplia.cli.options import (
    CertificateFile,
    Factors,
    Maxent,
    QueryFile,
    QueryTexts,
    Timeout,
)
from amplia.cli.tables import Encoding, SheetName
from amplia.cli.terminal import note
from amplia.files.output import check_output
from amplia.logic.errors import InputError
from amplia.logic.limits import SYMBOLIC_PREMISES
from amplia.render.tables import text_table

if TYPE_CHECKING:
    from amplia.api.probabilities.ranges import Ranges
    from amplia.api.probabilities.rows import RowBounds


@grouped_options
def bounds(
    base: BaseSource,
    formats: Formats,
    texts: QueryTexts = None,
    queries: QueryFile = None,
    coherent: Annotated[
        bool | None,
        typer.Option(
            "--coherent/--tight",
            help="Give the range of coherent extensions, as --rows does, or the tight interval.",
        ),
    ] = None,
    inherited: Annotated[
        bool,
        typer.Option("--inherited", help="Give the range if the rules hold of this case too."),
    ] = False,
    tolerance: Annotated[
        str, typer.Option(metavar="P", help="Widen point values both ways, as by 0.005 or 0.5%.")
    ] = "0",
    symbolic: Annotated[
        bool,
        typer.Option(
            "--symbolic",
            help=f"Also give each end as a formula, for up to {SYMBOLIC_PREMISES} premises.",
        ),
    ] = False,
    distributions: Annotated[
        bool, typer.Option("--distributions", help="Also show a distribution for each end.")
    ] = False,
    maxent: Maxent = False,
    factors: Factors = False,
    rows: Annotated[
        str | None,
        typer.Option(metavar="CSV", help="Fill each [$column] from every row of this table."),
    ] = None,
    response: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="With --rows, hold this column against the interval."),
    ] = None,
    percent: Annotated[
        bool, typer.Option("--percent", help="With --rows, the table has percentages.")
    ] = False,
    certificate: CertificateFile = None,
    lean: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="Write a proof of the interval for Lean 4; - for stdout."
        ),
    ] = None,
    sheet: SheetName = None,
    encoding: Encoding = None,
    timeout: Timeout = None,
) -> None:
    """Give the exact range of a query's probability.

    The range is over all distributions that meet the premises and give the query's antecedent a
    positive probability. Defaults without a number constrain nothing.

    \b
    Examples:
      amplia bounds examples/birds.kb 'bird => fly & wings' --symbolic
      amplia bounds examples/birds.kb 'penguin => wings' --inherited
      amplia bounds examples/ponens.kb 'true => q' --rows examples/ponens.csv \\
        --response conclusion --percent
    """
    formats.check(base.path, queries, rows)
    named = {"--certificate": certificate, "--lean": lean, "--csv": formats.csv}
    outputs = {option: path for option, path in named.items() if path is not None}
    for path in (certificate, lean):
        check_output(path, base.path, queries, rows)
    for one, other in combinations(outputs, 2):
        if outputs[one] == outputs[other]:
            raise InputError(f"{one} and {other} need different files")
    if lean is not None and (coherent or symbolic or rows is not None):
        raise InputError(
            "--lean proves one tight or inherited interval, "
            "so it does not go with --coherent, --symbolic or --rows"
        )
    if rows == "-" and rows in (base.path, queries):
        raise InputError("standard input can hold only one of the base, the queries and the rows")
    asked = gather_queries(texts, queries, base.path, timeout)
    for option, path in {"--rows": rows, "--certificate": certificate, "--lean": lean}.items():
        if len(asked) > 1 and path is not None:
            raise InputError(f"{option} takes one query")
    if inherited and (coherent is not None or symbolic or rows is not None):
        raise InputError("--inherited goes with none of --coherent, --tight, --symbolic and --rows")
    if rows is not None:
        if symbolic or distributions or maxent or factors or certificate is not None:
            raise InputError(
                "--rows gives no formulas, distributions, estimates or certificate; "
                "for those, write one row's numbers into the base"
            )
        from amplia.api.probabilities.rows import RowBatch
        from amplia.files.table import TableFile

        is_coherent = coherent is not False
        file = TableFile(rows, sheet, encoding)
        table = RowBatch(base.open, asked[0], file, response, percent, tolerance, is_coherent)
        run_batch(table, "Bounding", timeout, lambda found, _: _give_rows(found, formats))
        return
    if response is not None or percent:
        raise InputError("--response and --percent describe a table; give it with --rows")

    from amplia.api.probabilities.ranges import RangeBatch

    wanted = {"symbolic": symbolic, "distributions": distributions, "maxent": maxent or factors}
    extras = [name for name, is_wanted in wanted.items() if is_wanted]
    extras += ["inherited"] * inherited + ["list"] * (queries is not None or len(asked) > 1)
    keep = None if (certificate, lean) == (None, None) else partial(_keep, certificate, lean)

    def give(found: "Ranges", fitted: MaxentFactors | None) -> None:
        if batch.stopped_by and "list" not in extras:
            return  # What a batch has found is worth having. One query gives all or nothing.
        if "-" not in (certificate, lean):
            formats.give(found, fitted)
            return
        for sentence in found[0].bounds.notes if found[0].bounds else ():
            note(f"note: {sentence}")
        if formats.csv is not None:
            found.to_csv(formats.csv)

    batch = RangeBatch(base.open, asked, bool(coherent), tolerance, extras, keep)
    run_batch(batch, "Bounding", timeout, give, factors)


def _keep(certificate: str | None, lean: str | None, evidence: dict[str, Any]) -> None:
    if certificate is not None:
        save_certificate(evidence, certificate)
    if lean is not None and evidence["claim"] != "conflict":  # That has an error of its own.
        from amplia.render.lean import as_lean

        write_out(as_lean(evidence), lean)


def _give_rows(table: "RowBounds", formats: Formats) -> None:
    formats.give(table)
    if formats.csv == "-":
        for line in text_table([], table._view.summary().rows).split("\n"):
            note(line)
