"""Jobs about the base as a whole, and about its queries."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from amplia import Report
from amplia.render.report.matrix import badge, matrix, matrix_row
from amplia.render.report.overview import overview
from amplia.render.report.rules import rules_html
from amplia.render.report.views import QueryRow
from amplia.web.reading import base_of, queries_of, reading_notes
from amplia.web.request import Request, Update

_SUGGESTED_QUERIES = 4


def review(request: Request) -> Iterator[Update]:
    """How the base was read, and then what lint finds."""
    kb, problems = base_of(request), list(reading_notes(request))
    yield {"summary": kb.summary, "syntax": kb.syntax, "problems": problems}
    yield {"activity": "Looking for flaws in the rules"}
    findings = [{"kind": f.kind, "line": f.line, "message": f.reason} for f in kb.lint()]
    yield {"problems": problems + findings}


def suggest(request: Request) -> Iterator[Update]:
    """Queries to begin with: the first defaults."""
    defaults = (s.as_default for s in base_of(request).statements if not s.strict)
    first = islice(filter(None, defaults), _SUGGESTED_QUERIES)
    yield {"queries": "".join(f"{each.conditional}\n" for each in first)}


def ranks(request: Request) -> Iterator[Update]:
    """The rules by rank."""
    kb = base_of(request)
    yield {"activity": "Ranking the rules"}
    yield {"html": rules_html(kb.statements, kb.rank())}


def answers(request: Request) -> Iterator[Update]:
    """The empty table, and then each row again whenever more is known of it."""
    kb = base_of(request)
    queries, problems = queries_of(request, kb)
    places = [place for place in range(len(queries)) if place not in request.finished_rows]
    report = Report(kb, [queries[place] for place in places], request.systems)
    rows = list(map(report.row, range(len(places))))
    yield {"html": matrix(rows, report.systems, buttons=True) if rows else "", "problems": problems}

    def news(index: int | None) -> Update:
        update: Update = {"warnings": report.warnings_html()}
        if index is not None:
            update["row"] = _row_update(replace(report.row(index), number=places[index] + 1))
        return update

    latest = None
    for step in report.steps(proofs=False, patient=True):
        yield news(latest) | {"activity": step.text, "done": step.done, "total": step.total}
        latest = step.query
    yield news(latest)


def _row_update(row: QueryRow) -> Update:
    unknown = [answer.system for answer in row.answers if answer.verdict == "unknown"]
    return {
        "id": row.number - 1,
        "html": matrix_row(row, buttons=True),
        "overview": overview(row),
        "badges": {answer.system: badge(answer) for answer in row.answers},
        "pending": unknown + [kind for kind in row.missing if getattr(row, kind) is None],
    }
