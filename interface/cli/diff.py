"""`amplia diff`."""

from typing import Annotated

import typer

from amplia.cli.batches import run_batch
from amplia.cli.formats import Formats
from amplia.cli.loading import BaseSource, grouped_options
from amplia.cli.options import Timeout
from amplia.logic.errors import InputError


@grouped_options
def diff(
    old: Annotated[str, typer.Argument(metavar="OLD", help="The base before; - for stdin.")],
    base: Annotated[
        BaseSource,
        typer.Argument(
            metavar="NEW", parser=str, help="The base after; --add and --without change it."
        ),
    ],
    formats: Formats,
    about: Annotated[
        str | None, typer.Option(metavar="NAME", help="Compare only this attribute or atom.")
    ] = None,
    timeout: Timeout = None,
) -> None:
    """Show a smallest case for each way in which a change alters what follows.

    All cases are searched, in system W. The exit status is 1 if any changes.

    \b
    Example:
      amplia diff examples/birds.kb examples/birds.kb --add 'prefer grounded > flight'
    """
    from amplia.api.bases.changes import DiffBatch

    if old == base.path == "-":
        raise InputError("standard input can hold one of the bases, but not both")
    formats.check(old, base.path)
    batch = DiffBatch(BaseSource(old, base.block, base.syntax).open, base.open, about)
    run_batch(batch, "Comparing", timeout, formats.give)
    if batch.result():
        raise typer.Exit(1)
