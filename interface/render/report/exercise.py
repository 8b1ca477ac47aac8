"""A typed derivation, marked step by step."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Protocol

from amplia.logic.language.notation import probability_text
from amplia.render.proofs.markup import isolated
from amplia.render.report.elements import paragraph
from amplia.render.tables import counted


class MarkedLine(Protocol):
    @property
    def number(self) -> int: ...
    @property
    def cause(self) -> str | None: ...
    @property
    def bound(self) -> Fraction | None: ...


def marking_html(lines: Sequence[MarkedLine], claim: str | None, has_base: bool) -> str:
    """What is confirmed, or how many steps are refused; and each step's mark."""
    verdict = ""
    if claim:
        source = "" if has_base else " Its premises are those that it states."
        verdict = paragraph(f"Confirmed: {claim.rstrip('.')}.{source}", "outcome guaranteed")
    elif refused := sum(line.cause is not None for line in lines):
        verdict = paragraph(
            f"Not confirmed: {counted(refused, 'step')} refused.", "outcome impossible"
        )
    if not lines:
        return verdict
    head = "".join(f'<th scope="col">{title}</th>' for title in ("step", "mark", "remark"))
    return (
        f'{verdict}<table class="marking" aria-label="Steps"><thead><tr>{head}</tr></thead>'
        f"<tbody>{''.join(map(_row, lines))}</tbody></table>"
    )


def _row(line: MarkedLine) -> str:
    kind, word = ("impossible", "refused") if line.cause else ("guaranteed", "accepted")
    bound = "" if line.bound is None else f"at least {probability_text(line.bound)}"
    return (
        f'<tr><th scope="row">{line.number}</th><td><span class="badge {kind}">{word}</span></td>'
        f"<td>{isolated(line.cause or bound)}</td></tr>"
    )
