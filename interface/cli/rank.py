"""`amplia rank`."""

from typing import Annotated

import typer

from amplia.api.bases.ranks import Ranks
from amplia.cli.formats import Formats
from amplia.cli.loading import BaseSource, grouped_options
from amplia.cli.options import Timeout
from amplia.cli.terminal import alarm


@grouped_options
def rank(
    base: BaseSource,
    formats: Formats,
    worlds: Annotated[
        bool, typer.Option("--worlds", help="Also show the rank of every world of a small base.")
    ] = False,
    timeout: Timeout = None,
) -> None:
    """Show the z-partition of a base, or a minimal set of premises that conflict.

    \b
    Example:
      amplia rank examples/birds.kb --worlds
    """
    formats.check(base.path)
    with alarm(timeout):
        ranks = Ranks(base.open(), worlds)
    formats.give(ranks)
