"""What follows about one case."""

from amplia.api.verdicts.conclusions import Conclusion, Conclusions
from amplia.render.naming import title_of
from amplia.render.proofs.markup import isolated
from amplia.render.report.elements import formula, paragraph, rule_name, table
from amplia.render.report.matrix import badge
from amplia.render.tables import escape
from amplia.render.views.conclusions import ConclusionsView, rules_text, status_text


def case_html(case: Conclusions) -> str:
    """The conclusions, each a button; then what the numbers refute, and what stays open."""
    view = ConclusionsView(case)
    parts = [paragraph(view.headline(), "gist"), *(paragraph(n, "caution") for n in view.notes())]
    (_, firm), (doubt, doubtful), (detour, indirect) = view.groups()
    parts.append(_table(firm, "Conclusions"))
    if doubtful:
        parts += paragraph(doubt, "caution"), _table(doubtful, "Conclusions by rank alone")
        parts += map(paragraph, view.rank_conflicts())
    if indirect:
        parts += paragraph(detour), _table(indirect, "Indirect conclusions")
    if (refuted := view.refuted()).rows:
        parts += paragraph(refuted.title, "caution"), table(refuted, "evidence refuted")
    parts += (paragraph(tie, "caution") for tie in (*view.ties(), *view.unstated()))
    return "".join(parts)


def _table(conclusions: list[Conclusion], name: str) -> str:
    if not conclusions:
        return ""
    head = "".join(f'<th scope="col">{title}</th>' for title in ("conclusion", "follows", "rules"))
    return (
        f'<table class="conclusions" aria-label="{name}"><thead><tr>{head}</tr></thead>'
        f"<tbody>{''.join(map(_row, conclusions))}</tbody></table>"
    )


def _row(each: Conclusion) -> str:
    by = "" if each.refuted_bound is None else f" <small>{escape(status_text(each))}</small>"
    if each.licensor != each.system:
        by = f" <small>bound of {title_of(each.licensor)}</small>"
    rules = isolated(rules_text(each, rule_name))
    return (
        f'<tr><th scope="row"><button type="button" data-conclusion="{escape(each.conclusion)}">'
        f"{formula(each.conclusion)}</button></th><td>"
        f"{badge(each, with_system=False)}{by}</td><td>{rules}</td></tr>"
    )
