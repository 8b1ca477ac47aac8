"""`amplia conclude`."""

import sys
from functools import partial
from typing import Annotated

import typer

from amplia.api.runner import Activity
from amplia.cli.batches import run_batch
from amplia.cli.formats import Formats
from amplia.cli.loading import BaseSource, grouped_options
from amplia.cli.options import Factors, Maxent, Timeout
from amplia.cli.tables import Encoding, SheetName
from amplia.cli.terminal import note
from amplia.logic.checker.table import CASE_SYSTEM, SYSTEMS, system_name
from amplia.logic.errors import InputError


@grouped_options
def conclude(
    base: BaseSource,
    formats: Formats,
    given: Annotated[
        list[str] | None,
        typer.Option(metavar="FORMULA", help="What is known of the case, such as 'bird & red'."),
    ] = None,
    cases: Annotated[
        str | None, typer.Option(metavar="CSV", help="A table with a case a row; - for stdin.")
    ] = None,
    about: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Conclude only this attribute or atom.")
    ] = None,
    ids: Annotated[
        list[str] | None,
        typer.Option("--id", metavar="COLUMN", help="Copy this column of the cases to the output."),
    ] = None,
    expect: Annotated[
        bool,
        typer.Option("--expect", help="Exit with 1 where the table's own value does not follow."),
    ] = False,
    system: Annotated[
        str, typer.Option("--system", "-s", metavar="NAME", help=f"One of {','.join(SYSTEMS)}.")
    ] = CASE_SYSTEM,
    closed: Annotated[
        bool, typer.Option("--closed", help="Take the inputs that a case does not state as false.")
    ] = False,
    inherited: Annotated[
        bool | None,
        typer.Option(
            "--inherited/--no-inherited",
            help="Give each conclusion its inherited interval, as --given does by default.",
        ),
    ] = None,
    maxent: Maxent = False,
    factors: Factors = False,
    sheet: SheetName = None,
    encoding: Encoding = None,
    timeout: Timeout = None,
) -> None:
    """List all that follows about a case, with the rules behind it, and what stays open.

    \b
    Example:
      amplia conclude examples/library.kb --given 'rare & museum'
    """
    if (not given) == (cases is None):
        raise InputError("give either one case, with --given FORMULA, or a table, with --cases CSV")
    if cases is None and (ids or expect):
        raise InputError(f"{'--id' if ids else '--expect'} goes with --cases")
    if expect and about is None:
        raise InputError("--expect needs --about, to name the column with the expected values")
    if cases == base.path == "-":
        raise InputError("standard input can hold the base or the cases, but not both")
    formats.check(base.path, cases)
    system, maxent = system_name(system), maxent or factors
    if cases is not None:
        from amplia.api.verdicts.case_tables import TableBatch
        from amplia.api.verdicts.decisions import CaseOptions
        from amplia.cli.case_tables import give_table
        from amplia.files.table import TableFile

        options = CaseOptions(system, closed, bool(inherited), maxent, expect)
        batch = TableBatch(base.open, TableFile(cases, sheet, encoding), about, options, ids or ())
        give_table(batch, formats, timeout, factors)
        return
    from amplia.api.verdicts import conclusions
    from amplia.api.verdicts.case_batch import SLOW, CaseBatch

    def preview(activity: Activity) -> None:
        if activity.kind == SLOW and sys.stderr.isatty() and (found := one.result()) is not None:
            note(found._view.preview())

    inferring = partial(
        conclusions.conclude, given=given, system=system, about=about, maxent=maxent, closed=closed
    )
    one = CaseBatch(base.open, inferring, inherited is not False, patient=timeout is not None)
    run_batch(one, "Concluding", timeout, formats.give, factors, preview)
    if one.has_given_up:
        note("note: some intervals took too long and are unknown; --timeout allows them longer")
