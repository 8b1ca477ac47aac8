"""Queries against systems."""

from collections.abc import Sequence
from fractions import Fraction

from amplia.api.runner import Activity
from amplia.api.verdicts.answer import Answer
from amplia.logic.language.notation import decimal_text, probability_text
from amplia.render.caveats import WORTHS
from amplia.render.naming import title_of
from amplia.render.report.elements import formula, paragraph
from amplia.render.report.key import system_character
from amplia.render.report.rows import QueryRow
from amplia.render.tables import escape, sentence
from amplia.render.views.answers import VERDICT_WORDS, expectation

_LONGEST_DECIMAL = 7
_ACTIVITIES = {
    "ranks": "Ranking the rules",
    "numbers": "Holding each yes against the numbers",
    "tight": "Finding tight intervals",
    "inherited": "Finding inherited intervals",
    "maxent": "Estimating by maximum entropy",
    "proofs": "Finding proofs",
}


def _tone(answer: Answer) -> str:
    """The class that colours an answer."""
    if answer.refuted:
        return "impossible"
    return "vacuous" if answer.vacuous else answer.worth or VERDICT_WORDS[answer.verdict]


def _parts(answer: Answer) -> dict[str, str]:
    """The verdict, the bound and what they are worth, as far as there are any."""
    worth = "vacuous" if answer.vacuous else answer.worth
    bound = answer.bound
    parts = {
        "word": VERDICT_WORDS[answer.verdict],
        "at-least": "" if bound is None else f"≥\u00a0{probability_text(bound)}",
        "worth": WORTHS[worth].plain if worth else "",
        "flag": "rules conflict" if answer.inconsistent else "",
    }
    if answer.unexpected:
        parts["flag"] = ", ".join(filter(None, [expectation(answer), parts["flag"]]))
    if answer.refuted:
        parts["worth"] = "refuted"
    return {name: text for name, text in parts.items() if text}


def _spans(parts: dict[str, str]) -> str:
    return " ".join(f'<span class="{name}">{escape(text)}</span>' for name, text in parts.items())


def badge(answer: Answer, with_system: bool = True) -> str:
    """The same on one line, in its colour."""
    parts = _parts(answer)
    if with_system:
        parts["word"] = f"{title_of(answer.system)}: {parts['word']}"
    return f'<span class="badge {_tone(answer)}">{_spans(parts)}</span>'


def interval_badge(interval: str, worth: str | None) -> str:
    """An inherited interval and its word, in that word's colour."""
    tone = worth if worth in ("guaranteed", "assumed") else "unknown"
    parts = {"at-least": interval} | ({"worth": worth} if worth else {})
    return f'<span class="badge {tone}">{_spans(parts)}</span>'


def query_html(row: QueryRow) -> str:
    """The query as its proofs spell it; a strict one keeps its arrow."""
    return formula(row.query.strict or row.query.conditional)


def as_written(row: QueryRow) -> str:
    """The query's other spelling, if it has one."""
    written, printed = str(row.query), str(row.query.conditional)
    if row.query.strict:
        return f'<p class="quiet">without exception, so {formula(printed)}</p>'
    if "".join(written.split()) == "".join(printed.split()):
        return ""
    return f'<p class="quiet">written {formula(written)}</p>'


def activity_text(activity: Activity) -> str:
    """What a report is about to do."""
    return _ACTIVITIES.get(activity.kind) or f"Answering in {title_of(activity.kind)}"


def matrix(rows: Sequence[QueryRow], systems: Sequence[str], buttons: bool = False) -> str:
    """The table. Each cell is a link to its proof, or on request a button."""
    heads = "".join(
        f'<th scope="col">{title_of(name)} <small>{system_character(name)}</small></th>'
        for name in systems
    )
    body = "".join(matrix_row(row, buttons) for row in rows)
    return (
        f'<div class="answers"><table class="matrix {"wide" if len(systems) > 4 else "slim"}" '
        f'aria-label="Answers"><thead><tr><th scope="col">query</th>{heads}</tr></thead>'
        f"<tbody>{body}</tbody></table></div>"
    )


def matrix_row(row: QueryRow, buttons: bool) -> str:
    """One row of the table."""
    name = query_html(row) if buttons else f'<a href="#{row.anchor()}">{query_html(row)}</a>'
    notes = "".join(paragraph(sentence(note), "caution") for note in row.query.notes)
    if row.tight and row.tight.lower is None and not row.query.strict:
        notes += paragraph("The rules give its condition probability 0.", "caution")
    cells = "".join(_cell(row, answer, buttons) for answer in row.answers)
    return (
        f'<tr id="row{row.number}" data-query="{escape(str(row.query))}">'
        f'<th scope="row">{name}{as_written(row)}{notes}</th>{cells}</tr>'
    )


def _short(bound: Fraction) -> str:
    """A decimal alone, where that is exact."""
    decimal = decimal_text(bound)
    return decimal if decimal and len(decimal) <= _LONGEST_DECIMAL else probability_text(bound)


def _cell(row: QueryRow, answer: Answer, buttons: bool) -> str:
    title, anchor = title_of(answer.system), row.anchor(answer.system)
    asked = row.query.strict or row.query.conditional
    name = f"{asked} in {title}: {', '.join(_parts(answer).values())}"
    shared = f'id="cell-{anchor}" class="cell" aria-label="{escape(name)}"'
    parts = _parts(answer)
    if answer.bound is not None:
        parts["at-least"] = f"≥\u00a0{_short(answer.bound)}"
    inside = f'<span class="system">{title}</span> {_spans(parts)}'
    control = (
        f'<button type="button" {shared}>{inside}</button>'
        if buttons
        else f'<a href="#{anchor}" {shared}>{inside}</a>'
    )
    return (
        f'<td class="{_tone(answer)}" data-system="{answer.system}" '
        f'data-verdict="{VERDICT_WORDS[answer.verdict]}" '
        f'data-worth="{answer.worth or ""}">{control}</td>'
    )
