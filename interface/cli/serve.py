"""`amplia serve`."""

import threading
from importlib.util import find_spec
from typing import Annotated

import typer

from amplia.cli.terminal import note
from amplia.grammar.bases import syntax_named
from amplia.logic.errors import InputError

_KILLED_BY_SIGNAL = 128


def serve(
    path: Annotated[
        str | None, typer.Argument(metavar="[KB]", help="A base to open, and to save when asked.")
    ] = None,
    port: Annotated[
        int | None,
        typer.Option(
            min=0, max=65535, metavar="N", help="0 picks a free one.  [default: 8642, if free]"
        ),
    ] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
    block: Annotated[
        str, typer.Option(metavar="NAME", help="Which block to read, if a .cl file has several.")
    ] = "",
    syntax: Annotated[
        str, typer.Option(metavar="NAME", help="kb, cl, klm or tweety, if the content cannot tell.")
    ] = "",
) -> None:
    """Open the workbench in a browser: edit a base, and see what follows and why.

    It is reached from this machine alone, and runs until Ctrl-C.

    \b
    Example:
      amplia serve examples/birds.kb
    """
    if find_spec("tornado") is None:
        raise InputError("the workbench needs the extra web: pip install 'amplia[web]'")
    import asyncio
    import webbrowser

    from amplia.web.document import ServedFile
    from amplia.web.server import USUAL_PORT, run_server

    document = None if path is None else ServedFile(path, syntax and syntax_named(syntax), block)
    if document:
        document.read()

    def announce(address: str) -> None:
        print(address, flush=True)
        note("The workbench is at this address. Ctrl-C stops it.")
        if port is None and f":{USUAL_PORT}/" not in address:
            note(f"Port {USUAL_PORT} is taken. Drafts that the browser kept there stay there.")
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    raise typer.Exit(_KILLED_BY_SIGNAL + asyncio.run(run_server(document, port, announce)))
