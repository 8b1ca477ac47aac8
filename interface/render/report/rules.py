"""The base itself: its rules by rank, and what is wrong with it as a whole."""

from collections.abc import Iterable

from amplia.api.bases.ranks import Ranks
from amplia.api.verdicts.report import ReportPage
from amplia.grammar.printers import label_text, statement_text
from amplia.logic.errors import Unsatisfiable
from amplia.logic.language.base import Statement
from amplia.logic.language.formula import FALSE
from amplia.logic.language.notation import brief
from amplia.render.report.elements import paragraph, rule_list, table
from amplia.render.views import Grid
from amplia.render.views.ranks import RanksView

_RANKS = (
    "Rules of rank 0 describe what is normal. A higher rank marks an exception, which wins over "
    "the ranks below it. Rank inf admits no exception."
)
_INCONSISTENT = (
    "The base is inconsistent: the rules below conflict. Every system but O says yes "
    "to anything, so do not rely on such a yes."
)
_UNSATISFIABLE = "There are no tight intervals or estimates: no probabilities meet these rules."


def _rows(statements: Iterable[Statement]) -> list[tuple[str, str]]:
    return [(label_text(each.label), statement_text(each)) for each in statements]


def rules_html(statements: Iterable[Statement], ranks: Ranks | None) -> str:
    """Every statement, with its rank if the base has ranks and they are known."""
    if ranks is None or ranks.conflict:
        why = "The ranks are unknown." if ranks is None else "An inconsistent base has no ranks."
        grid = Grid(["label", "statement"], _rows(statements))
        return paragraph(why) + table(grid, "base")
    view = RanksView(ranks)
    steering = "".join(map(paragraph, view.steering()))
    return paragraph(f"{view.headline()} {_RANKS}") + table(view.grid(), "base") + steering


def warnings_html(page: ReportPage) -> str:
    """What bears on many answers: a conflict among the rules, or among their numbers."""
    causes = {_INCONSISTENT: page.ranks.conflict if page.ranks else []}
    for answer in page.answers:
        for cause in answer.missing.values():
            if isinstance(cause, Unsatisfiable):
                causes[_UNSATISFIABLE] = cause.conflict
        rules = (page.base.by_label[label] for label in answer.clashing)
        is_clash = any(rule.conditional.consequent is not FALSE for rule in rules)
        if is_clash and not answer.inconsistent:
            case = brief(answer.query.antecedent)
            causes[f"These rules clash, and so rule out {case}."] = answer.clashing
    rule = page.base.by_label.__getitem__
    return "".join(warning(text, map(rule, each)) for text, each in causes.items() if each)


def warning(text: str, statements: Iterable[Statement] = ()) -> str:
    """Something that bears on every answer, with the rules that cause it."""
    rows = _rows(statements)
    return f'<div class="warning">{paragraph(text)}{rule_list(rows) if rows else ""}</div>'
