"""`amplia convert`."""

from typing import Annotated

import typer

from amplia.cli.batches import write_out
from amplia.cli.loading import BaseSource, grouped_options
from amplia.cli.options import Output, Timeout
from amplia.cli.terminal import alarm
from amplia.files.output import check_output


@grouped_options
def convert(
    base: BaseSource,
    to: Annotated[str, typer.Option(metavar="SYNTAX", help="kb, cl, klm or tweety.")] = "kb",
    output: Output = None,
    timeout: Timeout = None,
) -> None:
    """Rewrite a base in another syntax, if that can express it.

    \b
    Example:
      amplia convert examples/drowning.kb --to cl -o drowning.cl
    """
    check_output(output, base.path)
    with alarm(timeout):
        text = base.open().convert(to)
    write_out(text, output)
