"""Tables of plain text, set for a terminal or for HTML."""

import html
import statistics
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from itertools import repeat

from amplia.logic.errors import printable

_ALWAYS_ALIGNED = 60


def display_width(text: str) -> int:
    if text.isascii():
        return len(text)
    spacing = [char for char in text if unicodedata.category(char) not in ("Mn", "Cf")]
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in spacing)


def padded(cells: Iterable[str], to_right: bool = False) -> list[str]:
    """The cells of a column at one width. One far longer than most runs past it."""
    texts = list(cells)
    whole = "".join(texts)
    is_plain = whole.isascii() and whole.isprintable()
    texts = texts if is_plain else list(map(printable, texts))
    widths = list(map(len if is_plain else display_width, texts))
    if (width := max(widths)) > _ALWAYS_ALIGNED:
        limit = max(_ALWAYS_ALIGNED, 2 * statistics.median_low(widths))
        width = max(each for each in widths if each <= limit)
    lengths = (width + len(text) - own for text, own in zip(texts, widths, strict=True))
    return list(
        map(str.rjust if to_right else str.ljust, texts, repeat(width) if is_plain else lengths)
    )


def text_table(
    header: Sequence[str], rows: Sequence[Sequence[str]], right: Collection[int] = ()
) -> str:
    """Aligned columns under an optional header; `right` lists those aligned to the right."""
    columns = zip(*filter(None, (header, *rows)), strict=True)
    lines = zip(*(padded(cells, i in right) for i, cells in enumerate(columns)), strict=True)
    return "\n".join(map(str.rstrip, map("  ".join, lines)))


def escape(text: str) -> str:
    """Text made safe for HTML content and attributes."""
    return html.escape(printable(text))


def html_table(
    header: Sequence[str], rows: Sequence[Sequence[str]], right: Collection[int] = ()
) -> str:
    """The same table in HTML, with every cell escaped."""

    def line(tag: str, cells: Sequence[str]) -> str:
        return "".join(
            f'<{tag} style="text-align:{"right" if index in right else "left"}">'
            f"{escape(cell)}</{tag}>"
            for index, cell in enumerate(cells)
        )

    head = f"<thead><tr>{line('th', header)}</tr></thead>" if header else ""
    body = "".join(f"<tr>{line('td', row)}</tr>" for row in rows)
    return f"<table>{head}<tbody>{body}</tbody></table>"


def counted(count: int, noun: str) -> str:
    """`1 default`, `2 defaults`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def sentence(remark: str) -> str:
    """A remark with a capital and a full stop."""
    return f"{remark[0].upper()}{remark[1:]}."
