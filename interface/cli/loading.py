"""Opening a command's base and queries."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Annotated, Any

import typer

from amplia.api.bases import building
from amplia.api.bases.loading import load, load_queries
from amplia.api.knowledge import KnowledgeBase
from amplia.cli.formats import Formats
from amplia.cli.terminal import alarm, note
from amplia.files.text import source_name
from amplia.grammar.printers import label_text, preference_text, statement_text
from amplia.grammar.queries import Query, read_query
from amplia.grammar.source import Source
from amplia.logic.errors import InputError

_Path = Annotated[
    str, typer.Argument(metavar="KB", help="The base, in any supported syntax; - for stdin.")
]


@dataclass(frozen=True)
class BaseSource:
    """A base as the command line names it. Each field after the path is an option."""

    path: str
    block: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Which block to read, if a .cl file has several."),
    ] = None
    syntax: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="kb, cl, klm or tweety, if the content cannot tell."),
    ] = None
    add: Annotated[
        list[str] | None,
        typer.Option(metavar="STATEMENT", help="What if the base had this too? May be repeated."),
    ] = None
    without: Annotated[
        list[str] | None,
        typer.Option(metavar="LABEL", help="What if it lacked this statement? May be repeated."),
    ] = None

    def open(self) -> KnowledgeBase:
        """Load the base, and say how it was read."""
        kb = load(self.path, block=self.block, syntax=self.syntax)
        name = source_name(self.path)
        if self.without:
            labels = [label for given in self.without for label in _labels_in(given, kb)]
            kb = KnowledgeBase(building.without(kb.reading, labels))
            name += f" without {', '.join(labels)}"
        if self.add:
            _refuse_redirected(self.add, "statement")
            old, kb = kb.base, KnowledgeBase(building.added(kb.reading, self.add))
            rules = kb.statements[len(old.statements) :]
            new = [f"{label_text(rule.label)}: {statement_text(rule)}" for rule in rules]
            new += map(preference_text, kb.base.preferences[len(old.preferences) :])
            new += (f"input {name}" for name in kb.base.inputs[len(old.inputs) :])
            name += f" with ({'; '.join(new)})"
        note(f"{name}: {kb.summary}")
        return kb


def _labels_in(given: str, kb: KnowledgeBase) -> list[str]:
    return [given] if given in kb.base.by_label else [label.strip() for label in given.split(",")]


def _refuse_redirected(texts: list[str], what: str) -> None:
    if any(text.endswith("=") for text in texts):
        raise InputError(
            f"put each {what} in single quotes; the shell took its > for a redirection"
        )


def grouped_options(command: Callable[..., None]) -> Callable[..., None]:
    """Offer the command's `base: BaseSource` and `formats: Formats` as options, field by field.

    The base's path is the argument KB, unless the parameter is annotated as something else.
    """
    own = dict(inspect.signature(command).parameters)
    formats = list(inspect.signature(Formats).parameters.values()) if "formats" in own else []
    reading = list(inspect.signature(BaseSource).parameters.values())[1:] if "base" in own else []
    offered = [
        parameter.replace(annotation=_Path) if parameter.annotation is BaseSource else parameter
        for name, parameter in own.items()
        if name != "formats"
    ]

    @wraps(command)
    def run(**given: Any) -> None:
        if formats:
            given["formats"] = Formats(*(given.pop(each.name) for each in formats))
        if reading:
            path, options = given["base"], [given.pop(each.name) for each in reading]
            given["base"] = None if path is None else BaseSource(path, *options)
        command(**given)

    parameters = [*offered, *formats, *reading]
    vars(run)["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def gather_queries(
    texts: list[str] | None, file: str | None, base_file: str, timeout: float | None
) -> list[Query]:
    """The queries on the command line, then those in the file."""
    if file == base_file == "-":
        raise InputError("standard input can hold the base or the queries, but not both")
    _refuse_redirected(texts or [], "query")
    # However short the limit, the queries get a moment, so that they can be listed as unknown.
    with alarm(timeout and max(timeout, 1)):
        queries = [read_query(Source.of(text, "<query>")) for text in texts or []]
        queries += load_queries(file) if file is not None else []
    if not queries:
        raise InputError("there is no query; give one such as 'bird => fly', or --queries FILE")
    return queries
