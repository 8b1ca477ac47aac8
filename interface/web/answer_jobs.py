"""Jobs about a case, and about one answer."""

import time
from collections.abc import Iterator
from functools import partial

from amplia import Answer, InputError
from amplia.api.verdicts.case_batch import SLOW, CaseBatch
from amplia.api.verdicts.conclusions import conclude
from amplia.render.report.case import case_html
from amplia.render.report.elements import paragraph
from amplia.render.report.matrix import activity_text, badge
from amplia.render.report.reason import reason_html
from amplia.render.tables import escape
from amplia.web.case_form import fields_of, given_of, why_not_query
from amplia.web.reading import base_of, queries_of
from amplia.web.request import Request, Update

_REFRESH_SECONDS = 2.0


def case(request: Request) -> Iterator[Update]:
    """What can be set, what follows from what is set, and what a tie leaves open."""
    kb = base_of(request)
    yield {"fields": fields_of(kb), "activity": "Drawing conclusions"}
    given, shown = given_of(request, kb), None
    inferring = partial(conclude, given=given, system=request.system, closed=request.closed)
    batch = CaseBatch(kb, inferring, inherited=True, patient=True)
    for step in batch.steps():
        if step.kind == SLOW or (shown and time.monotonic() > shown + _REFRESH_SECONDS):
            progress = {"activity": activity_text(step._replace(kind="inherited"))}
            yield _case_update(batch) | progress | {"done": step.done, "total": step.total}
            shown = time.monotonic()
    yield _case_update(batch)


def _case_update(batch: CaseBatch) -> Update:
    found = batch.result()
    assert found is not None
    return {"html": case_html(found), "open": [each.literal for each in found.open]}


def answer_of(request: Request) -> Answer:
    """The answer that was opened, with all that its cell goes by."""
    return _as_in_cell(request, _opened(request))


def _opened(request: Request) -> Answer:
    """The page names a conclusion or a query as it is shown."""
    kb = base_of(request)
    if request.why_not:
        return kb.ask(why_not_query(request, kb), request.system)
    if request.conclusion:
        given = given_of(request, kb)
        found = kb.conclude(given, request.system, closed=request.closed, inherited=False)
        for each in found.standing:
            if escape(each.conclusion) == escape(request.conclusion):
                return each.licensed  # So that its badge, its reason and its certificate agree.
        raise InputError(f"{request.conclusion} no longer follows")
    for query in queries_of(request, kb)[0]:
        if escape(str(query)) == escape(request.query):
            return kb.ask(query, request.system)
    raise InputError(f"{request.query} is no longer among the queries")


def _as_in_cell(request: Request, answer: Answer) -> Answer:
    """The interval may be slow, so it is found again only if the cell goes by it."""
    if request.query and (answer.worth or "") != request.worth:
        answer = answer.beside(tight=base_of(request).bounds(answer.query))
        return answer if (answer.worth or "") == request.worth else answer.with_interval()
    return answer


def explain(request: Request) -> Iterator[Update]:
    """An answer's reason with the lines of its rules, and then its proof."""
    yield {"activity": "Finding the reason"}
    answer = _opened(request)
    reason = answer.why(inherited=False)
    notes = "".join(paragraph(note, "caution") for note in answer.notes if request.why_not)
    roles = {
        "used": reason.used,
        "overridden": [*reason.overridden, *reason.set_aside],
        "tied": reason.tied,
    }
    yield {
        "badge": badge(answer),
        "reason": notes + reason_html(answer, reason),
        "lit": _lines(request, roles),
        "activity": "Finding the proof",
    }
    proof = _as_in_cell(request, answer).proof()
    roles["used"] = [*reason.used, *proof.premises]
    yield {
        "steps": proof.html("table", request.expand),
        "tree": None if proof.graph is None else proof.html("tree", request.expand),
        "certified": proof.certified,
        "entailed": answer.entailed,
        "lit": _lines(request, roles),
    }
    # An answer in the table has its interval in the chart.
    if not request.query and (answer := answer.with_quick_interval()).inherited:
        yield {"with_interval": notes + reason_html(answer, reason.told_of(answer))}


def _lines(request: Request, roles: dict[str, list[str]]) -> list[tuple[int, str]]:
    role_of = {label: role for role, labels in roles.items() for label in labels}
    statements = (rule for rule in base_of(request).statements if not rule.file)
    return [(s.line, role_of[s.label]) for s in statements if s.line and s.label in role_of]
