"""The report: one page that needs no script and no network."""

from importlib.resources import files

from amplia.api.verdicts.answer import Answer
from amplia.api.verdicts.report import ReportPage
from amplia.logic.errors import InputError
from amplia.render.proofs.markup import isolated
from amplia.render.report.elements import paragraph
from amplia.render.report.key import key
from amplia.render.report.matrix import as_written, badge, matrix, query_html
from amplia.render.report.overview import overview
from amplia.render.report.reason import reason_html
from amplia.render.report.rows import QueryRow
from amplia.render.report.rules import rules_html, warning, warnings_html
from amplia.render.tables import escape

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_INTRODUCTION = (
    "The rules at the end of this page say what is normally so, and may have exceptions. Each row "
    "asks whether something follows from them. Each column is a system of reasoning: a cautious "
    "one says yes less often, and a bold one assumes more. Every answer links to its proof."
)
_CHARTS = (
    "In each chart, the tight interval holds every probability that the rules' numbers allow: a "
    "wide one means that they say little. The estimate is the value if nothing is assumed beyond "
    "those numbers, and is no guarantee. A world is one way that things could be, and a premise "
    "is a rule."
)


_STOPPED = "The work was stopped, so parts are missing. What is marked unknown is not a no."


def stylesheet() -> str:
    """The styles of every fragment."""
    return (files("amplia.render.report") / "style.css").read_text(encoding="utf-8")


def page_html(page: ReportPage) -> str:
    """The whole page."""
    title, systems, answers = page.title, page.systems, page.answers
    size = len(systems)
    rows = [
        QueryRow(n, answers[(n - 1) * size : n * size]) for n in range(1, len(answers) // size + 1)
    ]
    parts = [
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(title)}</title><style>\n{stylesheet()}</style></head>",
        f'<body><main class="report"><h1>{isolated(title)}</h1>',
        paragraph(_INTRODUCTION, "lead"),
        warnings_html(page) + ("" if page.is_complete else warning(_STOPPED)),
        f"<h2>What follows</h2>{matrix(rows, systems)}",
        f"<h2>How to read it</h2>{key(answers, systems)}",
        f"<h2>Each query, with its proofs</h2>{paragraph(_CHARTS, 'lead')}",
        *(_section(row, page) for row in rows),
        f"<h2>The rules</h2>{rules_html(page.base.statements, page.ranks)}",
        "</main></body></html>\n",
    ]
    return "\n".join(parts)


def _section(row: QueryRow, page: ReportPage) -> str:
    proofs = "".join(_proof(row, answer, page) for answer in row.answers)
    return (
        f'<section class="query" id="{row.anchor()}"><h3>{query_html(row)}</h3>{as_written(row)}'
        f'{overview(row)}{proofs}<a class="back" href="#row{row.number}">Back to the table</a>'
        "</section>"
    )


def _proof(row: QueryRow, answer: Answer, page: ReportPage) -> str:
    anchor = row.anchor(answer.system)
    told, is_certified = paragraph("The work was stopped before this was found."), False
    if isinstance(exhibit := page.exhibits.get((row.number - 1, answer.system)), InputError):
        told = paragraph(f"There is no proof: {exhibit.message}.")
    elif exhibit:
        told = f"<h4>Why</h4>{reason_html(answer, exhibit.reason)}<h4>Proof</h4>{exhibit.proof}"
        is_certified = exhibit.certified
    remark = "" if is_certified or answer.verdict == "unknown" else " <small>not certified</small>"
    # A browser unfolds `details` when a link leads to something inside.
    return (
        f"<details><summary>{badge(answer)}{remark}</summary>"
        f'<div class="unfolded" id="{anchor}">{told}'
        f'<a class="back" href="#cell-{anchor}">Back to this answer</a></div></details>'
    )
