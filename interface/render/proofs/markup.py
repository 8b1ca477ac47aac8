"""Setting a proof as a fragment of HTML. It has classes, and no styles or scripts."""

import json
import re

from amplia.logic.errors import printable
from amplia.render.proofs.blocks import Block, Exposition, Part, Phrase, ProofTable, part_text
from amplia.render.proofs.plain import said_text
from amplia.render.proofs.steps import Steps
from amplia.render.proofs.trees import roots
from amplia.render.tables import escape

_NAME = re.compile(r'((?:![!(]*)?(?:"[^"]*"|(?:[\w.-]|[^\x00-\x7f])+))')
_LONGEST_WHOLE_NAME, _LONGEST_WHOLE_NUMBER = 24, 12
"""A longer one may be broken over lines where a narrow page has no room for it."""


def isolated(text: str) -> str:
    """The text made safe, and such that a right-to-left name cannot reorder its neighbours."""
    pieces = enumerate(_NAME.split(printable(text)))
    return "".join(_name(each) if index % 2 else escape(each) for index, each in pieces)


def _name(negated: str) -> str:
    """A name with any ! before it. A browser would part the two at a line's end."""
    name = negated.lstrip("!(")
    signs = negated.removesuffix(name)
    html = signs + (escape(name) if name.isascii() else f"<bdi>{escape(name)}</bdi>")
    if len(name) > (_LONGEST_WHOLE_NUMBER if name[0].isdigit() else _LONGEST_WHOLE_NAME):
        return f'<span class="long">{html}</span>'
    return f'<span class="whole">{html}</span>' if signs else html


def _code(text: str) -> str:
    return f'<code class="formula" dir="ltr">{isolated(text)}</code>'


def _part(part: Part) -> str:
    if isinstance(part, Phrase):
        return "".join(map(_part, part.parts))
    return isolated(part) if isinstance(part, str) else _code(part_text(part))


def _table(kind: str, header: list[str], rows: list[str]) -> str:
    head = "".join(f'<th scope="col">{escape(title)}</th>' for title in header)
    body = "".join(rows)
    head = f"<thead><tr>{head}</tr></thead>" if any(header) else ""
    return f'<table class="{kind}">{head}<tbody>{body}</tbody></table>'


def _evidence(table: ProofTable) -> str:
    table = table.without_empty_columns()
    rows = ("".join(f"<td>{_part(part)}</td>" for part in row) for row in table.rows)
    return _table("evidence", table.header, [f"<tr>{row}</tr>" for row in rows])


def _attributes(steps: Steps, step: int) -> str:
    """What a script needs to tie a step to the lines and the premises behind it."""
    label = steps.label(step)
    found = {
        "class": "step premise" if steps.rule(step) == "PREMISE" else "step",
        "data-line": str(steps.number(step)),
        "data-rule": steps.rule(step),
        "data-inputs": " ".join(str(steps.number(each)) for each in steps.inputs(step)),
        "data-premises": json.dumps(steps.labels(step), ensure_ascii=False),
        **({"data-label": label} if label else {}),
    }
    return " ".join(f'{name}="{escape(value)}"' for name, value in found.items())


def _cells(steps: Steps, step: int) -> dict[str, str]:
    bound, remark = steps.bound(step), steps.remark(step)
    return {
        "line": f"{steps.number(step)}.",
        "conclusion": _code(said_text(steps, step)),
        "bound": "" if bound is None else _part(bound),
        "rule": isolated(steps.reason(step)),
        "remark": f"{remark[0]} {_part(remark[1])}" if remark else "",
    }


def _steps_table(steps: Steps) -> str:
    cells = {step: _cells(steps, step) for step in steps}
    columns = [name for name in cells[steps.last] if any(row[name] for row in cells.values())]
    rows = []
    for step, row in cells.items():
        inside = "".join(f'<td class="{name}">{row[name]}</td>' for name in columns)
        rows.append(f"<tr {_attributes(steps, step)}>{inside}</tr>")
    return _table("steps", ["step", *columns[1:]], rows)


def _tree(steps: Steps, step: int, apart: set[int]) -> str:
    """A list item with the inputs first, as they stand above the line."""
    above = "".join(
        f'<li class="reference" data-line="{steps.number(each)}">({steps.number(each)})</li>'
        if each in apart
        else _tree(steps, each, apart)
        for each in steps.inputs(step)
    )
    cells = _cells(steps, step)
    cells["line"] = f"({steps.number(step)})" if step in apart and step != steps.last else ""
    cells["rule"] = isolated(steps.label(step) or steps.rule(step))
    names = (name for name in ("line", "conclusion", "bound", "rule") if cells[name])
    below = " ".join(f'<span class="{name}">{cells[name]}</span>' for name in names)
    inputs = f'<ul class="inputs">{above}</ul>' if above else ""
    return f'<li {_attributes(steps, step)}>{inputs}<div class="inference">{below}</div></li>'


def _derivation(steps: Steps, as_tree: bool) -> str:
    names = "".join(
        f"<dt>{_code(name)}</dt><dd>{_part(formula)}</dd>"
        for name, formula in steps.definitions.items()
    )
    definitions = f'<dl class="definitions">{names}</dl>' if names else ""
    if not as_tree:
        return definitions + _steps_table(steps)
    apart = set(roots(steps))
    trees = (f'<ul class="tree">{_tree(steps, root, apart)}</ul>' for root in sorted(apart))
    return definitions + "".join(trees)


def _block(block: Block, as_tree: bool) -> str:
    if isinstance(block, Steps):
        return _derivation(block, as_tree)
    return (
        _evidence(block)
        if isinstance(block, ProofTable)
        else f"<p>{''.join(map(_part, block))}</p>"
    )


def as_html(exposition: Exposition, as_tree: bool = False) -> str:
    """Paragraphs and tables; on request, a derivation as nested lists."""
    verdict = f'<p class="verdict">{"".join(map(_part, exposition.verdict))}</p>'
    blocks = "".join(_block(block, as_tree) for block in exposition.blocks)
    return f'<div class="proof">{verdict if exposition.verdict else ""}{blocks}</div>'
