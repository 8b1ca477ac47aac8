"""Setting a proof in LaTeX, as a whole document or as a fragment to paste into one."""

import textwrap

from amplia.render.proofs.blocks import Block, Exposition, Part, ProofTable, part_text
from amplia.render.proofs.latex import fonts
from amplia.render.proofs.latex.bussproofs import trees
from amplia.render.proofs.latex.symbols import GLYPH, Typesetter
from amplia.render.proofs.steps import Steps

_PREAMBLE = r"""\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{amsmath,amssymb,iftex,longtable%s}
\ifPDFTeX\usepackage[T1]{fontenc}\else\usepackage{fontspec}\fi
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
\begin{document}
\raggedright
"""
# The package that each of these commands needs.
_PACKAGES = {
    r"\rightsquigarrow": "amssymb",
    r"\begin{prooftree}": "bussproofs",
    r"\begin{longtable}": "longtable",
}
# In shares of the line: a character, and the gap between two columns.
_CHARACTER, _GAP = 0.0115, 0.03
_WIDEST_PLAIN_COLUMN, _MOST_ROWS_UNBROKEN = 24, 20
_TIGHT = r"\small\setlength{\tabcolsep}{4pt}"
# TeX reads a line at a time, into a buffer of fixed size.
_LONGEST_SOURCE_LINE = 2_000


def as_latex(
    exposition: Exposition, as_tree: bool = False, fragment: bool = False, arrow: str = "=>"
) -> str:
    """A document for pdfLaTeX, LuaLaTeX or XeLaTeX. A fragment names the packages it needs."""
    setter = Typesetter(arrow)
    blocks = (_block(block, setter, as_tree) for block in (exposition.verdict, *exposition.blocks))
    body = "\n".join(map(_folded, "\n\n".join(filter(None, blocks)).split("\n")))
    macros = fonts.definitions(list(setter.scripts)) + ([GLYPH] if r"\ampliaGlyph" in body else [])
    packages = [package for command, package in _PACKAGES.items() if command in body]
    if not fragment:
        preamble = _PREAMBLE % (",bussproofs" if as_tree else "")
        return "\n".join([preamble.rstrip(), *macros, body, "\\end{document}\n"])
    needs = [rf"% Needs \usepackage{{{','.join(packages)}}}."] if packages else []
    if setter.scripts:
        needs.append(r"% Non-Latin letters need LuaLaTeX or XeLaTeX, and \usepackage{fontspec}.")
    return "\n".join([*needs, *macros, body]) + "\n"


def _folded(line: str) -> str:
    lines = textwrap.wrap(
        line, _LONGEST_SOURCE_LINE, break_long_words=False, break_on_hyphens=False
    )
    return "\n".join(lines)


def _block(block: Block, setter: Typesetter, as_tree: bool) -> str:
    if isinstance(block, list):
        return "".join(map(setter.part, block))
    if isinstance(block, ProofTable):
        return _table(block.without_empty_columns(), setter)
    setter.short_names = block.definitions
    names = (
        f"Let ${setter.atom(name)} := {setter.math(formula)}$."
        for name, formula in block.definitions.items()
    )
    return "\n\n".join([*names, trees(block, setter) if as_tree else _steps(block, setter)])


def _steps(steps: Steps, setter: Typesetter) -> str:
    rows: list[list[Part]] = []
    for step in steps:
        bound = "" if (number := steps.bound(step)) is None else number
        reason = steps.reason(step).replace("PREMISE", "premise", 1)
        rows.append([f"{steps.number(step)}.", steps.said(step), bound, reason])
    table = ProofTable(["", "conditional", "bound", "rule"], rows)
    return _table(table.without_empty_columns(), setter)


def _table(table: ProofTable, setter: Typesetter) -> str:
    if not table.header:
        return ""
    rows: list[list[Part]] = [[*table.header], *table.rows]
    widths = [max(len(part_text(part)) for part in column) for column in zip(*rows, strict=True)]
    wide = [width for width in widths if width > _WIDEST_PLAIN_COLUMN]
    room = 1 - _GAP * len(widths) - _CHARACTER * (sum(widths) - sum(wide))
    # A column that may wrap takes no more of the line than its longest cell would.
    shares = [
        min(_CHARACTER * width, max(room, 0.4) * width**0.5 / sum(each**0.5 for each in wide))
        if width > _WIDEST_PLAIN_COLUMN
        else 0
        for width in widths
    ]
    columns = "".join(rf"p{{{share:.2f}\linewidth}}" if share else "l" for share in shares)
    lines = [
        " & ".join(
            rf"\raggedright {setter.part(part)}" if share else setter.part(part)
            for part, share in zip(row, shares, strict=True)
        )
        + r" \tabularnewline"
        for row in rows
    ]
    printed = sum(1 + max(len(part_text(part)) for part in row) // 60 for row in rows)
    kind, place = ("tabular", "") if printed <= _MOST_ROWS_UNBROKEN else ("longtable", "[l]")
    head = [lines[0] + r" \hline"] if any(table.header) else []
    begin = rf"\begin{{{kind}}}{place}{{{columns}}}"
    text = "\n".join([begin, *head, *lines[1:], rf"\end{{{kind}}}"])
    is_tight = room < sum(shares) - _GAP
    return f"{{{_TIGHT}%\n{text}}}" if is_tight else text
