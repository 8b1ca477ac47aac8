"""`amplia convert`."""

from typing import Annotated

import typer

from amplia.cli.batches import write_out
from amplia.cli.loading import open_base
from amplia.cli.options import BaseFile, Block, Output, Timeout
from amplia.cli.terminal import alarm
from amplia.files import check_output


def convert(
    base: BaseFile,
    to: Annotated[str, typer.Option(metavar="SYNTAX", help="kb, cl, klm or tweety.")] = "kb",
    output: Output = None,
    block: Block = None,
    timeout: Timeout = None,
) -> None:
    """Rewrite a base in another syntax, if that can express it.

    \b
    Example:
      amplia convert examples/drowning.kb --to cl -o drowning.cl
    """
    check_output(output, base)
    with alarm(timeout):
        text = open_base(base, block).convert(to)
    write_out(text, output)
