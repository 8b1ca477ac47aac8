"""Keeping sentences, formulas and tables within the width of a text proof."""

import re
from collections.abc import Iterable, Sequence

from amplia.logic.errors import printable
from amplia.render.tables import display_width

WIDTH = 100
_WORD = re.compile(r'(?:"[^"]*"|\S)+')
_CONNECTIVES = {"=>": 0, "<->": 1, "->": 2, "xor": 3, "|": 4, "&": 5}
_NOT_SPACE = r"\S"
_TIGHTEST = 6
_INDENT, _GAP, _NARROWEST = "  ", "  ", 16


def wrapped(
    text: str, width: int = WIDTH, as_formula: bool = False, whole: Iterable[str] = ()
) -> list[str]:
    """The text in lines. A formula breaks only where the typed format lets a line go on.

    Other text breaks at spaces, but not within one of `whole` that is short.
    """
    text = printable(text)
    if display_width(text) <= width:
        return [text]
    short = sorted((each for each in whole if len(each) <= width // 3), key=len, reverse=True)
    words = re.findall(f"(?:{'|'.join([*map(re.escape, short), _NOT_SPACE])})+", text)
    pieces = _formula_pieces(text) if as_formula else [(0, word) for word in words]
    lines: list[str] = []
    start = 0
    while start < len(pieces):
        indent = _INDENT if lines and as_formula else ""
        end, used, breaks = start, len(indent) - 1, []
        while end < len(pieces) and (used := used + 1 + display_width(pieces[end][1])) <= width:
            end += 1
            breaks += [end] if used >= width // 3 else []
        if breaks and end < len(pieces):
            end = min(reversed(breaks), key=lambda place: pieces[place][0])
        end = max(end, start + 1)
        lines.append(indent + " ".join(piece for _, piece in pieces[start:end]))
        start = end
    return lines


def _formula_pieces(text: str) -> list[tuple[int, str]]:
    """The parts that stay on one line, each with how tightly it is bound to the one before."""
    pieces: list[tuple[int, str]] = []
    depth = 0
    for word in _WORD.findall(text):
        if pieces and word not in _CONNECTIVES and not pieces[-1][1].endswith(","):
            pieces[-1] = pieces[-1][0], f"{pieces[-1][1]} {word}"
        else:
            pieces.append((depth * _TIGHTEST + _CONNECTIVES.get(word, _TIGHTEST), word))
        depth += word.count("(") - word.count(")")
    return pieces


def column_widths(rows: Sequence[Sequence[str]], width: int) -> list[int]:
    """The room for each column. The widest give way until all fit."""
    widths = [max(map(display_width, column)) for column in zip(*rows, strict=True)]
    room = width - len(_GAP) * (len(widths) - 1)
    most = next(
        (most for most in range(room, _NARROWEST, -1) if sum(min(w, most) for w in widths) <= room),
        _NARROWEST,
    )
    return [min(each, most) for each in widths]


def aligned(rows: Sequence[Sequence[str]], widths: Sequence[int]) -> list[str]:
    """The rows in columns that are no wider than they need be. A longer cell runs on."""
    used = [
        max((size for size in map(display_width, column) if size <= width), default=0)
        for column, width in zip(zip(*rows, strict=True), widths, strict=True)
    ]
    return [
        _GAP.join(
            cell + " " * (width - display_width(cell))
            for cell, width in zip(row, used, strict=True)
            if cell or width
        ).rstrip()
        for row in rows
    ]
