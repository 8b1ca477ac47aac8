"""`amplia why`."""

from typing import Annotated

import typer

from amplia.api.verdicts.explained import ReasonBatch, Reasons
from amplia.cli.batches import run_batch
from amplia.cli.loading import BaseSource, gather_queries, grouped_options
from amplia.cli.options import Json, QueryText, Timeout
from amplia.cli.terminal import print_json
from amplia.logic.checker.table import CASE_SYSTEM, SYSTEMS, system_names
from amplia.logic.errors import InputError

_DEFAULT_LIMIT = 20


@grouped_options
def why(
    base: BaseSource,
    text: QueryText,
    system: Annotated[
        str,
        typer.Option(
            "--system", "-s", metavar="NAMES", help=f"Any of {','.join(SYSTEMS)}, or all."
        ),
    ] = CASE_SYSTEM,
    every: Annotated[
        bool, typer.Option("--all", help="Also list each minimal set of rules that suffices.")
    ] = False,
    limit: Annotated[
        int | None,
        typer.Option(metavar="N", help=f"List at most so many.  [default: {_DEFAULT_LIMIT}]"),
    ] = None,
    as_json: Json = False,
    timeout: Timeout = None,
) -> None:
    """Say in the base's own words why a query follows, or why not.

    \b
    Example:
      amplia why examples/birds.kb 'penguin => wings' --system z
    """
    if limit is not None and limit < 1:
        raise InputError(f"--limit must be at least 1, not {limit}")
    systems, most = system_names(system), limit or _DEFAULT_LIMIT * every
    (query,) = gather_queries([text], None, base.path, timeout)

    def give(found: Reasons, factors: object) -> None:
        if found:
            print_json(found.json()) if as_json else print(found)

    run_batch(ReasonBatch(base.open, query, systems, most), "Explaining", timeout, give)
