"""`amplia lint`."""

import typer

from amplia.cli.formats import Formats
from amplia.cli.loading import BaseSource, grouped_options
from amplia.cli.options import Timeout
from amplia.cli.terminal import alarm


@grouped_options
def lint(base: BaseSource, formats: Formats, timeout: Timeout = None) -> None:
    """Find rules that are repeated, redundant or in conflict, and misspelt names.

    The exit status is 1 if there are findings.

    \b
    Example:
      amplia lint examples/library.kb
    """
    from amplia.api.bases import findings

    formats.check(base.path)
    with alarm(timeout):
        found = findings.lint(base.open())
    formats.give(found)
    if found:
        raise typer.Exit(1)
