"""The small pieces of HTML that every part uses."""

from collections.abc import Iterable

from amplia.render.naming import joined, title_of
from amplia.render.proofs.markup import isolated
from amplia.render.views import Grid

_FORMULA_COLUMNS = ("statement", "world", "true atoms", "before", "after", "in every case with")


def formula(text: object) -> str:
    """Text in the language of rules."""
    return f'<code class="formula" dir="ltr">{isolated(str(text))}</code>'


def paragraph(text: str, kind: str = "") -> str:
    """Plain text as a paragraph of this class."""
    return f'<p class="{kind}">{isolated(text)}</p>' if kind else f"<p>{isolated(text)}</p>"


def rule_name(label: str) -> str:
    """A rule without a label is known by its number, which alone would pass for its line's."""
    return f"rule {label}" if label.isascii() and label.isdigit() else label


def _label(label: str) -> str:
    return isolated(rule_name(label))


def table(grid: Grid, kind: str) -> str:
    """A table of plain text."""
    header, rows = grid[:2]
    head = "".join(f'<th scope="col">{isolated(title)}</th>' for title in header)
    special = {"label": _label, **dict.fromkeys(_FORMULA_COLUMNS, formula)}
    setters = [special.get(title, isolated) for title in header]
    body = "".join(
        f"<tr>{''.join(f'<td>{s(cell)}</td>' for s, cell in zip(setters, row, strict=True))}</tr>"
        for row in rows
    )
    return f'<table class="{kind}"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'


def rule_list(rules: Iterable[tuple[str, str]]) -> str:
    """Labels and their statements, one on a line."""
    items = (f"<dt>{_label(label)}</dt><dd>{formula(text)}</dd>" for label, text in rules)
    return f'<dl class="rules">{"".join(items)}</dl>'


def terms(entries: Iterable[tuple[str, str]]) -> str:
    """A list of definitions, from HTML."""
    items = (f"<dt>{term}</dt><dd>{meaning}</dd>" for term, meaning in entries)
    return f'<dl class="terms">{"".join(items)}</dl>'


def systems_text(systems: Iterable[str], last: str = "and") -> str:
    """`O, P and Z`."""
    return joined(list(map(title_of, systems)), last)
