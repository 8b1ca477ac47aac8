"""Setting a proof as text. In O and P it is set in the form that `check` reads."""

import re
from itertools import zip_longest

from amplia.logic import limits
from amplia.logic.errors import printable
from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import Formula
from amplia.logic.language.notation import KB
from amplia.logic.proofs.derivation.derived import SYSTEM_RULES
from amplia.logic.proofs.evidence import Question
from amplia.render.proofs.blocks import (
    Block,
    Exposition,
    Part,
    Phrase,
    ProofTable,
    has_inner_arrow,
    part_text,
)
from amplia.render.proofs.steps import Steps
from amplia.render.proofs.wrapping import WIDTH, aligned, column_widths, wrapped
from amplia.render.tables import display_width

_WIDEST_REASON = 30
_LIKE_A_BOUND = re.compile(r"[<>]=? (?:[01]|0\.[0-9]+)$")


def said_text(steps: Steps, step: int) -> str:
    """What a step says, as it is typed."""
    said = steps.said(step)
    if isinstance(said, Conditional) and step != steps.last and has_inner_arrow(said):
        return f"{said.antecedent} => ({said.consequent})"
    if isinstance(said, Formula) and _LIKE_A_BOUND.search(str(said)):
        return KB.consequent(said)
    return part_text(said)


def _steps_lines(steps: Steps, width: int) -> list[str]:
    lines = [
        line
        for name, formula in steps.definitions.items()
        for line in wrapped(f"{name} := {formula}", width, as_formula=True)
    ]
    cells = {step: _cells(steps, step) for step in steps}
    number, _, bound, reason = (
        max(map(display_width, c)) for c in zip(*cells.values(), strict=True)
    )
    bound, reason = min(bound, _WIDEST_REASON), min(reason, _WIDEST_REASON)
    room = width - number - reason - 4 - (bound + 2 if bound else 0)
    rows: list[list[str]] = []
    ends = {}
    for step, (mark, said, limit, why) in cells.items():
        *head, tail = wrapped(said, room, as_formula=True)
        first, *rest = [printable(why)] if steps.label(step) else wrapped(why, reason, True)
        start = len(rows)
        rows += [*(["", line, "", ""] for line in head), ["", tail, limit, first]]
        rows += (["", "", "", line] for line in rest)
        rows[start][0], ends[step] = mark, len(rows) - 1
    # A formula that is wrapped does not widen the column for all the others.
    whole = (size for row in cells.values() if (size := display_width(row[1])) <= room)
    table = aligned(rows, [number, max(whole, default=room), bound, reason])
    column = max(display_width(table[end]) for end in ends.values()) + 2
    remarked = {
        end: table[end] + " " * (column - display_width(table[end])) + printable(f"# {word} {what}")
        for step, end in ends.items()
        for word, what in filter(None, [steps.remark(step)])
    }
    if all(display_width(line) <= width for line in remarked.values()):
        table = [remarked.get(place, line) for place, line in enumerate(table)]
    return lines + table


def _cells(steps: Steps, step: int) -> tuple[str, str, str, str]:
    bound = "" if (number := steps.bound(step)) is None else part_text(number)
    bound = bound if len(bound) <= limits.NUMBER_LENGTH else ""
    return f"{steps.number(step)}.", said_text(steps, step), bound, steps.reason(step)


def _table_lines(table: ProofTable, width: int) -> list[str]:
    table = table.without_empty_columns()
    has_header = len(table.header) > 1 and any(table.header)
    rows: list[list[Part]] = [[*table.header], *table.rows] if has_header else table.rows
    widths = column_widths([[printable(part_text(part)) for part in row] for row in rows], width)
    cells = (map(_cell_lines, row, widths) for row in rows)
    return aligned([line for row in cells for line in zip_longest(*row, fillvalue="")], widths)


def _cell_lines(part: Part, width: int) -> list[str]:
    if isinstance(part, Phrase):
        return block_lines(part.parts, width)
    lines = wrapped(text := part_text(part), width, as_formula=True)
    return lines if max(map(display_width, lines)) <= width else wrapped(text, width)


def block_lines(block: Block, width: int = WIDTH) -> list[str]:
    """A sentence, or an indented table."""
    if isinstance(block, list):
        formulas = (part_text(part) for part in block if not isinstance(part, str))
        return wrapped("".join(map(part_text, block)), width, whole=formulas)
    lines = (
        _steps_lines(block, width - 2)
        if isinstance(block, Steps)
        else _table_lines(block, width - 2)
    )
    return [f"  {line}" for line in lines]


def as_text(exposition: Exposition) -> str:
    """Sentences and aligned tables."""
    lines = block_lines(exposition.verdict)
    for block in exposition.blocks:
        lines += ["", *block_lines(block)] if isinstance(block, list) else block_lines(block)
    return "\n".join(lines) + "\n"


def as_checkable_text(exposition: Exposition, question: Question) -> str:
    """A derivation or a countermodel in the typed format, with all else as comments."""
    blocks, system = [exposition.verdict, *exposition.blocks], question.system
    shown = next(block for block in reversed(blocks) if not isinstance(block, list))
    comments = (block_lines(block, WIDTH - 2) for block in blocks if block is not shown)
    lines = [f"# {line}" for comment in comments for line in comment]
    if isinstance(shown, Steps):
        derivation = shown.derivation
        # A set of rules may mix O's with P's, and then no one system allows them all.
        if derivation.forms <= set(SYSTEM_RULES[system]):
            lines.append(f"system: {system.upper()}")
        if derivation.rules is not None:
            lines.append(f"rules: {', '.join(derivation.rules)}")
        return "\n".join([*lines, *_steps_lines(shown, WIDTH)]) + "\n"
    lines.append(f"system: {system.upper()}")
    worlds = (f"{shown.header[0]} {row[0]}: {row[1]}" for row in shown.rows)
    for text in (f"not entailed: {question.query}", *worlds):
        lines += wrapped(text, as_formula=True)
    return "\n".join(lines) + "\n"
