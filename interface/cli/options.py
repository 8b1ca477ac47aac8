"""Arguments and options that several commands take."""

from typing import Annotated

import typer

from amplia.logic.checker.table import DEFAULT_SYSTEMS, SYSTEMS

QueryText = Annotated[str, typer.Argument(metavar="QUERY", help="Such as 'bird => fly'.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON for programs.")]
Timeout = Annotated[
    float | None, typer.Option(metavar="SECONDS", help="Stop after this long, with exit status 3.")
]
QueryTexts = Annotated[
    list[str] | None, typer.Argument(metavar="QUERY", help="Such as 'bird => fly'.")
]
QueryFile = Annotated[
    str | None, typer.Option("--queries", metavar="FILE", help="A file of queries; - for stdin.")
]
Systems = Annotated[
    list[str] | None,
    typer.Option(
        "--system",
        "-s",
        metavar="NAMES",
        help=f"Any of {','.join(SYSTEMS)}, or all.  [default: {','.join(DEFAULT_SYSTEMS)}]",
    ),
]
Output = Annotated[
    str | None, typer.Option("--output", "-o", metavar="FILE", help="Write here, not to stdout.")
]
Maxent = Annotated[bool, typer.Option("--maxent", help="Add the estimate by maximum entropy.")]
Factors = Annotated[
    bool, typer.Option("--factors", help="Add that estimate, and show each premise's factor in it.")
]
CertificateFile = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="Write the evidence for 'amplia check'; - for stdout."),
]
