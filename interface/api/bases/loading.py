"""Bases and queries from files and from text."""

import os
import warnings

from amplia.api.knowledge import KnowledgeBase
from amplia.files.includes import including
from amplia.files.output import PathLike
from amplia.files.text import read_text, source_name
from amplia.grammar.bases import Reading, read_base
from amplia.grammar.queries import Query, read_queries
from amplia.grammar.source import Source
from amplia.logic.errors import AmpliaWarning


def _opened(reading: Reading) -> KnowledgeBase:
    for note in reading.notes:
        warnings.warn(note, AmpliaWarning, stacklevel=3)
    return KnowledgeBase(reading)


def _is_named_kb(name: str) -> bool:
    return name.lower().endswith(".kb")


def parse(
    text: str, *, block: str | None = None, syntax: str | None = None, name: str | None = None
) -> KnowledgeBase:
    """Read a base from text.

    `syntax` is kb, cl, klm or tweety, where the content cannot tell it. `block` chooses among the
    blocks of an InfOCF file. With the `name` of the file that held it, the text is read as `load`
    would read that file.

    >>> import amplia
    >>> amplia.parse("bird => fly >= 0.9").summary
    '.kb syntax, 1 default, 0 strict statements'
    """
    return _opened(reading_of_text(text, block, syntax, name, name))


def reading_of_text(
    text: str, block: str | None, syntax: str | None, name: str | None, path: str | None
) -> Reading:
    """How a text is read. It can include only what lies beside the file at `path`, if any."""
    source = including(text, name, path) if name and path else Source.of(text, name or "<text>")
    return read_base(source, block, syntax, _is_named_kb(name) if name else None)


def load(path: PathLike, *, block: str | None = None, syntax: str | None = None) -> KnowledgeBase:
    """Read a base from a file, or from standard input for `-`. The options are those of `parse`.

    >>> import amplia
    >>> amplia.load("examples/birds.kb").atoms
    ('bird', 'fly', 'wings', 'penguin')
    """
    name, text = source_name(path), read_text(path)
    # A stream has no name that its author could have chosen.
    is_stream = (
        path == "-" or name.startswith(("/dev/stdin", "/dev/fd/")) or not os.path.isfile(path)
    )
    source = Source.of(text, name) if is_stream else including(text, name, name)
    is_named_kb = _is_named_kb(name) or (None if is_stream else False)
    return _opened(read_base(source, block, syntax, is_named_kb))


def parse_queries(text: str) -> list[Query]:
    """Read queries from text: one a line, or an InfOCF list.

    >>> import amplia
    >>> [str(query) for query in amplia.parse_queries("bird => fly")]
    ['bird => fly']
    """
    return read_queries(Source.of(text, "<text>"))


def load_queries(path: PathLike) -> list[Query]:
    """Read queries from a file, or from standard input for `-`.

    >>> import amplia
    >>> len(amplia.load_queries("examples/birds.queries"))
    7
    """
    return read_queries(Source.of(read_text(path), source_name(path)))
