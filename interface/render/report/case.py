"""What follows about one case."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from amplia.api.verdicts.conclusions import Conclusion, Conclusions
from amplia.render.naming import title_of
from amplia.render.proofs.markup import isolated
from amplia.render.report.elements import formula, paragraph, rule_name, table
from amplia.render.report.matrix import badge, interval_badge
from amplia.render.tables import escape
from amplia.render.views.answers import probability_cell
from amplia.render.views.conclusions import (
    OTHERS,
    ConclusionsView,
    rules_text,
    shows_interval,
    status_text,
)
from amplia.render.views.inherited import range_text

if TYPE_CHECKING:
    from amplia.api.probabilities.inherited import InheritedBounds


def case_html(case: Conclusions) -> str:
    """The conclusions, each a button; then what the numbers refute, and what stays open."""
    view = ConclusionsView(case)
    parts = [paragraph(view.headline(), "gist"), *(paragraph(n, "caution") for n in view.notes())]
    (_, firm), (doubt, doubtful), (detour, indirect) = view.groups()
    parts.append(_conclusions(firm, "Conclusions"))
    if doubtful:
        parts += paragraph(doubt, "caution"), _conclusions(doubtful, "Conclusions by rank alone")
        parts += map(paragraph, view.rank_conflicts())
    if indirect:
        parts += paragraph(detour), _conclusions(indirect, "Indirect conclusions")
    if (refuted := view.refuted()).rows:
        parts += paragraph(refuted.title, "caution"), table(refuted, "evidence refuted")
    if case.others:
        parts += (
            paragraph(OTHERS),
            _table("Other probabilities", ("event", "probability"), map(_other_row, case.others)),
        )
    parts += (paragraph(tie, "caution") for tie in (*view.ties(), *view.unstated()))
    parts += (
        paragraph(line, "quiet") for line in view.legend() if case.reasoner.stated.has_numbers
    )
    return "".join(parts)


def _conclusions(conclusions: list[Conclusion], name: str) -> str:
    middle = "probability" if any(map(shows_interval, conclusions)) else "follows"
    return _table(name, ("conclusion", middle, "rules"), map(_row, conclusions))


def _table(name: str, titles: Iterable[str], rows: Iterable[str]) -> str:
    if not (body := "".join(rows)):
        return ""
    head = "".join(f'<th scope="col">{title}</th>' for title in titles)
    return (
        f'<table class="conclusions" aria-label="{name}"><thead><tr>{head}</tr></thead>'
        f"<tbody>{body}</tbody></table>"
    )


def _other_row(found: "InheritedBounds") -> str:
    event = formula(found.query.conditional.consequent)
    interval = interval_badge(range_text(found), found.worth)
    return f'<tr><th scope="row">{event}</th><td>{interval}</td></tr>'


def _worth(each: Conclusion) -> str:
    if shows_interval(each):
        return interval_badge(probability_cell(each) or "none", status_text(each))
    by = "" if each.refuted_bound is None else f" <small>{escape(status_text(each))}</small>"
    if each.licensor != each.system:
        by = f" <small>bound of {title_of(each.licensor)}</small>"
    return badge(each, with_system=False) + by


def _row(each: Conclusion) -> str:
    rules = isolated(rules_text(each, rule_name))
    return (
        f'<tr><th scope="row"><button type="button" data-conclusion="{escape(each.conclusion)}">'
        f"{formula(each.conclusion)}</button></th><td>{_worth(each)}</td><td>{rules}</td></tr>"
    )
