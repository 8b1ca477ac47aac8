"""Arguments and options that several commands take."""

from typing import Annotated

import typer

BaseFile = Annotated[
    str, typer.Argument(metavar="KB", help="The base, in any supported syntax; - for stdin.")
]
QueryText = Annotated[str, typer.Argument(metavar="QUERY", help="Such as 'bird => fly'.")]
Block = Annotated[
    str | None, typer.Option(metavar="NAME", help="Which block to read, if a .cl file has several.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON for programs.")]
Timeout = Annotated[
    float | None, typer.Option(metavar="SECONDS", help="Stop after this long, with exit status 3.")
]
