"""The table of commands. Each has a module of its name, which is imported only when needed."""

from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

COMMANDS = {
    "Find what follows": ("ask", "conclude", "closure", "bounds"),
    "See why": ("why", "prove", "check", "rule"),
    "Keep a base": ("rank", "lint", "diff", "convert"),
    "Work with data": ("learn", "evaluate", "score", "study"),
    "Show it to others": ("report", "serve"),
}


class _ByPurpose(TyperGroup):
    """Lists the commands under what a user wants to do."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for purpose, names in COMMANDS.items():
            rows = [
                (name.ljust(width), (self.commands[name].help or "").partition("\n")[0])
                for name in names
                if name in self.commands
            ]
            with formatter.section(purpose):
                formatter.write_dl(rows)


def application(first_argument: str) -> typer.Typer:
    """The command line with the command of this name, or else with all."""
    app = typer.Typer(
        cls=_ByPurpose,
        help="Reason with uncertain conditionals: what follows, how probable it is, and why.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(_options)
    names = [name for group in COMMANDS.values() for name in group]
    for name in [first_argument] if first_argument in names else names:
        command = getattr(import_module(f"amplia.cli.{name}"), name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command()(command)
    return app


def _print_version(is_wanted: bool) -> None:
    if is_wanted:
        from importlib.metadata import version

        print(f"amplia {version('amplia')}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass
