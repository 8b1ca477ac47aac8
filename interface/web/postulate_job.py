"""Deciding a postulate in every system."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import TypeVar

import amplia
from amplia import InputError
from amplia.api.proofs.postulates import PostulateVerdict, PostulateVerdicts
from amplia.render.views.postulates import VerdictsView
from amplia.web.request import Request, Update

T = TypeVar("T")


def postulate(request: Request) -> Iterator[Update]:
    """The verdicts, and each argument or counterexample. The first update has the menu."""
    yield {"activity": "Deciding the postulate", "standard": _standard()}
    if not request.gives.strip():
        yield {"parts": []}
        return
    premises = _read("Premises", request.premises, lambda text: amplia.parse(text, syntax="kb"))
    unless = _read("Unless", request.unless, amplia.parse_queries)
    conclusions = _read("Conclusion", request.gives, amplia.parse_queries)
    if len(conclusions) != 1:
        raise InputError("a postulate has one conclusion")
    verdicts = amplia.postulate(premises, conclusions[0], unless, "all")
    assert isinstance(verdicts, PostulateVerdicts)
    parts = VerdictsView(verdicts).html_parts()
    yield {"parts": [{"html": html, "work": _work(alike)} for html, alike in parts]}


def _read(field: str, text: str, parse: Callable[[str], T]) -> T:
    try:
        return parse(text)
    except InputError as error:
        line = f", line {error.place.line}" if error.place else ""
        raise InputError(f"“{field}”{line}: {error.message}") from None


def _work(alike: list[PostulateVerdict]) -> Update | None:
    """A counterexample as the page opens it, with the queries and the systems that show it."""
    if not alike or alike[0].holds:
        return None
    return {
        "name": "counterexample.kb",
        "base": alike[0].counterexample(),
        "queries": "".join(f"{answer.query}\n" for answer in alike[0].answers),
        "systems": [verdict.system for verdict in alike],
    }


@cache
def _standard() -> dict[str, dict[str, str]]:
    return {
        row["postulate"]: {
            "premises": "\n".join(row["premises"]),
            "unless": "\n".join(row["unless"]),
            "gives": row["conclusion"],
        }
        for row in amplia.postulate_table().json()
    }
