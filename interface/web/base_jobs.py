"""Jobs about the base as a whole, and about its queries."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from amplia import InputError, Report
from amplia.api.bases.findings import Finding
from amplia.render.report.elements import paragraph, table
from amplia.render.report.matrix import activity_text, badge, matrix, matrix_row
from amplia.render.report.overview import overview
from amplia.render.report.rows import QueryRow
from amplia.render.report.rules import rules_html, warnings_html
from amplia.render.views.changes import ChangesView
from amplia.render.views.findings import FindingsView
from amplia.web.reading import base_of, queries_of, reading_notes
from amplia.web.request import Request, Update

_SUGGESTED_QUERIES = 4


def review(request: Request) -> Iterator[Update]:
    """How the base was read, and then what lint finds."""
    kb = base_of(request)
    problems = list(reading_notes(request, kb))
    yield {"summary": kb.summary, "syntax": kb.syntax, "problems": problems}
    yield {"activity": "Looking for flaws in the rules"}
    findings = kb.lint()
    problems += map(_problem, findings)
    if more := FindingsView(findings).more():
        problems.append({"kind": "note", "line": None, "message": more})
    yield {"problems": problems}


def _problem(finding: Finding) -> Update:
    if finding.file:
        message = f"{finding.file}, line {finding.line}: {finding.reason}"
        return {"kind": finding.kind, "line": None, "message": message}
    return {"kind": finding.kind, "line": finding.line, "message": finding.reason}


def diff(request: Request) -> Iterator[Update]:
    """How the base's cases differ from those of an earlier text."""
    new = base_of(request)
    try:
        old = base_of(replace(request, base=request.earlier))
    except InputError as error:
        line = f", line {error.place.line}" if error.place else ""
        raise InputError(f"the earlier text{line}: {error.message}") from None
    yield {"activity": "Comparing all cases"}
    view = ChangesView(old.diff(new, request.about.strip() or None))
    grid = table(view.grid(), "evidence") if view.result else ""
    yield {"html": paragraph(view.headline(), "gist") + grid + paragraph(view.scope(), "quiet")}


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
    asked = [queries[place] for place in places]
    report = Report(kb, asked, request.systems, proofs=False, patient=True)
    rows = [QueryRow(index + 1, report.row(index)) for index in range(len(places))]
    yield {"html": matrix(rows, report.systems, buttons=True) if rows else "", "problems": problems}

    def news(index: int | None) -> Update:
        update: Update = {"warnings": warnings_html(report.page())}
        if index is not None:
            update["row"] = _row_update(QueryRow(places[index] + 1, report.row(index)))
        return update

    latest = None
    for step in report.steps():
        yield news(latest) | {
            "activity": activity_text(step),
            "done": step.done,
            "total": step.total,
        }
        latest = step.query
    yield news(latest)


def _row_update(row: QueryRow) -> Update:
    unknown = [answer.system for answer in row.answers if answer.verdict == "unknown"]
    return {
        "id": row.number - 1,
        "html": matrix_row(row, buttons=True),
        "overview": overview(row),
        "badges": {answer.system: badge(answer) for answer in row.answers},
        "pending": unknown + list(row.missing),
    }
