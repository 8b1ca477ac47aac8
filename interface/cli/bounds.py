"""`amplia bounds`."""

from typing import TYPE_CHECKING, Annotated

import typer

from amplia.api.core import BaseCore
from amplia.api.probabilities.maxent import MaxentFactors, maxent_estimate, maxent_factors
from amplia.cli.batches import then_deliver, write_out
from amplia.cli.intervals import (
    CertificateFile,
    QueryRange,
    ranges_csv,
    ranges_text,
    save_certificate,
)
from amplia.cli.loading import BaseSource, gather_queries, takes_base
from amplia.cli.options import AnswersCsv, Factors, Json, Maxent, QueryFile, QueryTexts, Timeout
from amplia.cli.terminal import alarm, note, print_json, progress
from amplia.files.output import check_output
from amplia.grammar.queries import Query
from amplia.logic.errors import InputError, Unsatisfiable
from amplia.logic.limits import SYMBOLIC_PREMISES
from amplia.render.tables import text_table

if TYPE_CHECKING:
    from amplia.api.probabilities.rows import RowBounds


@takes_base
def bounds(
    base: BaseSource,
    texts: QueryTexts = None,
    queries: QueryFile = None,
    coherent: Annotated[
        bool | None,
        typer.Option(
            "--coherent/--tight",
            help="Give the range of coherent extensions, as --rows does, or the tight interval.",
        ),
    ] = None,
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
    as_json: Json = False,
    csv: AnswersCsv = None,
    timeout: Timeout = None,
) -> None:
    """Give the exact range of a query's probability.

    The range is over all distributions that meet the premises and give the query's antecedent a
    positive probability. Defaults without a number constrain nothing.

    \b
    Examples:
      amplia bounds examples/birds.kb 'bird => fly & wings' --symbolic
      amplia bounds examples/ponens.kb 'true => q' --rows examples/ponens.csv \\
        --response conclusion --percent
    """
    for output in (certificate, csv):
        check_output(output, base.path, queries, rows)
    if certificate is not None and certificate == csv:
        raise InputError("--certificate and --csv need different files")
    if rows == "-" and rows in (base.path, queries):
        raise InputError("standard input can hold only one of the base, the queries and the rows")
    asked = gather_queries(texts, queries, base.path, timeout)
    if len(asked) > 1 and (rows, certificate) != (None, None):
        raise InputError(f"{'--certificate' if rows is None else '--rows'} takes one query")
    if rows is not None:
        if symbolic or distributions or maxent or factors or certificate is not None:
            raise InputError(
                "--rows gives no formulas, distributions, estimates or certificate; "
                "for those, write one row's numbers into the base"
            )
        with alarm(timeout):
            kb = base.open()
            table = _by_row(kb, asked[0], rows, response, percent, tolerance, coherent is not False)
        _print_rows(table, as_json, csv)
        return
    if response is not None or percent:
        raise InputError("--response and --percent describe a table; give it with --rows")

    ranges = [QueryRange(query, symbolic, distributions) for query in asked]
    is_batch = queries is not None or len(asked) > 1
    fitted: list[MaxentFactors] = []

    def deliver() -> None:
        if certificate == "-":
            for sentence in ranges[0].to_dict()["notes"]:
                note(f"note: {sentence}")
        if csv is not None:
            write_out(ranges_csv(ranges), csv)
        if "-" in (certificate, csv):
            return
        if as_json:
            more = {"factors": fitted[0].records()} if fitted else {}
            results = [each.to_dict() | more for each in ranges]
            print_json(results if is_batch else results[0])
        else:
            print("\n\n".join([ranges_text(ranges), *map(str, fitted)]))

    # What a batch has found is worth having when time runs out. One query gives all or nothing.
    with then_deliver(timeout, deliver) if is_batch else alarm(timeout):
        kb = base.open()
        widened = _settle(kb, ranges, bool(coherent), tolerance, certificate)
        for each in ranges if maxent or factors else ():
            each.estimate = maxent_estimate(widened, each.query)
        if factors:
            fitted.append(maxent_factors(widened))
    if not is_batch:
        deliver()


def _settle(
    kb: BaseCore, ranges: list[QueryRange], coherent: bool, tolerance: str, certificate: str | None
) -> BaseCore:
    """Find each range. Give the base with its point values widened."""
    from amplia.api.probabilities.bounds import read_tolerance
    from amplia.api.probabilities.coherent import bounds_of
    from amplia.probability.tight.rounding import widened

    wider = widened(kb.base, read_tolerance(tolerance))
    for each in ranges:
        each.query = kb.vocabulary.query(each.query)
    if ranges[0].wants_formulas:
        from amplia.probability.checker.symbolic import Parameters

        Parameters(wider)  # A base that is too large is refused before any work.
    with progress("Bounding", len(ranges) if len(ranges) > 1 else None) as advance:
        for each in ranges:
            try:
                found = bounds_of(kb, each.query, coherent, tolerance)
            except Unsatisfiable as error:
                if certificate is not None:
                    save_certificate(error.certificate(), certificate)
                raise
            if each.wants_formulas and found.lower is not None:
                each.formulas = found.symbolic()
            if certificate is not None:
                save_certificate((each.formulas or found).certificate(), certificate)
            each.bounds = found
            advance(1)
    return kb if wider is kb.base else BaseCore(kb.reading._replace(base=wider))


def _by_row(
    kb: BaseCore,
    query: Query,
    path: str,
    response: str | None,
    percent: bool,
    tolerance: str,
    coherent: bool,
) -> "RowBounds":
    from amplia.api.probabilities.ratings import Ratings
    from amplia.api.probabilities.rows import RowBounds

    query = kb.vocabulary.query(query)
    ratings = Ratings(kb.base, path, response, percent)
    with progress("Bounding", len(ratings.table)) as advance:
        return RowBounds(kb.base, query, ratings, tolerance, coherent, advance)


def _print_rows(table: "RowBounds", as_json: bool, csv: str | None) -> None:
    if csv is not None:
        write_out(table.csv(), csv)
    if csv == "-":
        for line in text_table([], table.summary_rows()).split("\n"):
            note(line)
    elif as_json:
        print_json(table.to_dict())
    else:
        print(table)
