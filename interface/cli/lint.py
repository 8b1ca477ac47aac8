"""`amplia lint`."""

from typing import Annotated

import typer

from amplia.cli.formats import Formats
from amplia.cli.loading import BaseSource, grouped_options
from amplia.cli.options import Timeout
from amplia.cli.terminal import alarm


@grouped_options
def lint(
    base: BaseSource,
    formats: Formats,
    every: Annotated[
        bool, typer.Option("--all", help="List every overlap, and not only the first.")
    ] = False,
    timeout: Timeout = None,
) -> None:
    """Find conflicts, unsettled overlaps, gaps, needless rules and misspelt names.

    The exit status is 1 if there are findings. A comment such as `# accept tie` on a rule's line
    accepts its findings of that kind.

    \b
    Example:
      amplia lint examples/library.kb
    """
    from amplia.api.bases import findings

    formats.check(base.path)
    with alarm(timeout):
        found = findings.lint(base.open(), every)
    formats.give(found)
    if found:
        raise typer.Exit(1)
