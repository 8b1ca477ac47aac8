"""Opening a command's base and queries."""

from amplia.cli.terminal import alarm, note
from amplia.files import source_name
from amplia.grammar.parser import Source
from amplia.grammar.queries import Query, read_query
from amplia.knowledge import KnowledgeBase, load, load_queries
from amplia.logic.errors import InputError


def open_base(path: str, block: str | None) -> KnowledgeBase:
    """Load a base, and say how it was read."""
    kb = load(path, block=block)
    note(f"{source_name(path)}: {kb.summary}")
    return kb


def gather_queries(
    texts: list[str] | None, file: str | None, base_file: str, timeout: float | None
) -> list[Query]:
    """The queries on the command line, then those in the file."""
    if file == base_file == "-":
        raise InputError("standard input can hold the base or the queries, but not both")
    if any(text.endswith("=") for text in texts or []):
        raise InputError("put each query in single quotes; the shell took its > for a redirection")
    # However short the limit, the queries get a moment, so that they can be listed as unknown.
    with alarm(timeout and max(timeout, 1)):
        queries = [read_query(Source.of(text, "<query>")) for text in texts or []]
        queries += load_queries(file) if file is not None else []
    if not queries:
        raise InputError("there is no query; give one such as 'bird => fly', or --queries FILE")
    return queries
