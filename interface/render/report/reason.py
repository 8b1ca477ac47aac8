"""The reason for a verdict."""

from itertools import groupby

from amplia.api.verdicts.answer import Answer
from amplia.render.report.elements import paragraph, rule_list


def reason_html(answer: Answer, reason: str) -> str:
    """The lines of `answer.why()`, less the verdict and the notes, which stand elsewhere."""
    lines = reason.split("\n")[1 + len(answer.notes) :]
    parts = []
    for is_quoted, run in groupby(lines, _is_rule):
        if is_quoted:
            pairs = (line.strip().partition("  ") for line in run)
            parts.append(rule_list((label, text.strip()) for label, _, text in pairs))
        else:
            parts += map(paragraph, run)
    return f'<div class="reason">{"".join(parts)}</div>'


def _is_rule(line: str) -> bool:
    return line.startswith("  ") and "  " in line.strip()
