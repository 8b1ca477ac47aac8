"""Reading the page's base and queries, with each problem at its place."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

import amplia
from amplia import AmpliaError, AmpliaWarning, InputError, KnowledgeBase, Query
from amplia.api.bases.loading import reading_of_text
from amplia.logic.remedies import Remedy
from amplia.web.request import QUERIES, Request, Update

_MOST_BAD_QUERIES = 20
_INCLUDE = re.compile(r'include[^\S\n]+"', re.IGNORECASE)
PAGE_REMEDIES = {
    Remedy.CHOOSE_SYNTAX: "choose “.kb” or “Cape Town” in the menu of syntaxes above the base",
    Remedy.CHOOSE_CAPE_TOWN: "choose “Cape Town” in the menu of syntaxes above the base",
    Remedy.CHOOSE_BLOCK: "type the name of one in the field “Block” above the base",
    Remedy.DESCRIBE_CASE: "use the view “Case”",
    Remedy.NAME_BASE: "tick “Premises must be in the base”",
    Remedy.LIST_ALL: "they are listed as these are settled",
    Remedy.OPEN_FILE: "only the file that amplia serve was started with can include others",
    Remedy.SUPPLY_ROWS: "the workbench reads no tables, so type a number in its place",
    Remedy.WIDEN: "write each as an interval, such as [0.33, 0.34]",
    Remedy.WIDEN_BY: "write each as an interval, widened both ways by {}",
    Remedy.WRITE_CERTIFICATE: "download a proof's “Certificate”, and paste that here",
}
"""What messages advise here, with the page's controls in quotation marks."""


@contextmanager
def collected_notes() -> Iterator[list[str]]:
    """A list that has the block's warnings once the block has ended."""
    notes: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", AmpliaWarning)
        yield notes
    notes += (str(each.message) for each in caught if each.category is AmpliaWarning)


@lru_cache(maxsize=3)
def _read(text: str, name: str, syntax: str, block: str, path: str) -> KnowledgeBase:
    try:
        return KnowledgeBase(reading_of_text(text, block or None, syntax or None, name, path))
    except InputError as error:
        if error.place is None or error.place.source == name:
            raise
        raise InputError(f"{error.place}: {error.message}") from None  # No line of the editor's.


def base_of(request: Request) -> KnowledgeBase:
    """The base. It is kept, with its solvers, for the next job."""
    read = _read.__wrapped__ if _INCLUDE.search(request.base) else _read  # Those files may change.
    return read(request.base, request.name, request.syntax, request.block, request.path)


def reading_notes(request: Request, kb: KnowledgeBase) -> Iterator[Update]:
    """What the base's author should know about how it was read."""
    for note in kb.reading.notes:
        placed = re.match(rf"{re.escape(request.name)}:(\d+):(\d+): (.*)", note, re.DOTALL)
        if placed:
            line, column, message = placed.groups()
            yield {"kind": "note", "line": int(line), "column": int(column), "message": message}
        else:
            yield {"kind": "note", "line": None, "message": note}


def problem(error: AmpliaError) -> Update:
    """An error as the editors show it."""
    found: Update = {"kind": "error", "message": error.message}
    if place := error.place:
        found |= {"source": place.source, "line": place.line, "column": place.column}
    return found


def queries_of(request: Request, kb: KnowledgeBase) -> tuple[list[Query], list[Update]]:
    """The queries that can be asked, and the errors in the others."""
    parsed, problems = _parsed(request.queries)
    if len(parsed) > QUERIES:
        raise InputError(f"the workbench takes {QUERIES} queries at most; `amplia ask` takes more")
    queries = []
    for query in parsed:
        try:
            queries.append(kb.query(query))
        except InputError as error:
            problems.append(problem(error))
    return queries, problems


def _parsed(text: str) -> tuple[list[Query], list[Update]]:
    """A line with an error is left out, so that it does not hide the answers to the rest."""
    lines, problems = text.splitlines(), list[Update]()
    while len(problems) < _MOST_BAD_QUERIES:
        try:
            return amplia.parse_queries("\n".join(lines)), problems
        except InputError as error:
            problems.append(problem(error))
            index = error.place.line - 1 if error.place else len(lines)
            if index >= len(lines) or not lines[index]:
                break
            lines[index] = ""
    return [], problems
