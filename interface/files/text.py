"""Users' text files, and CSV in which their text stays text."""

import csv
import io
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from types import SimpleNamespace
from typing import IO, cast

from amplia.files.output import PathLike
from amplia.logic import limits
from amplia.logic.errors import InputError, Place

_BLOCK_CHARACTERS = 2**16
_QUOTED, _FORMULA = re.compile(r'[,"\r\n]'), re.compile(r"\0\s*[-+=@]")
_SIGNED = re.compile(r"[-+][0-9]+(\.[0-9]+)?")
# Python stands in these for the bytes that an encoding cannot decode.
_UNDECODED, _UTF_16_MARKS = re.compile("[\udc80-\udcff]"), ("\udcff\udcfe", "\udcfe\udcff")


def source_name(path: PathLike) -> str:
    """How messages refer to a path."""
    return "<stdin>" if path == "-" else os.fspath(path)


@contextmanager
def opened(path: PathLike) -> Iterator[io.BufferedReader]:
    """A file, or standard input for `-`, whose failures are refusals."""
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as stream:
            yield cast("io.BufferedReader", stream)
    except FileNotFoundError:
        raise InputError(f"{source_name(path)}: no such file") from None
    except OSError as error:
        raise InputError(f"{source_name(path)}: cannot read it: {error.strerror}") from None


def check_size(name: str, size: int, limit: int) -> None:
    """Refuse a file of this size if it is past the limit."""
    if size > limit:
        raise InputError(f"{name}: the file is larger than the limit of {limit // 2**20} MiB")


def line_blocks(stream: IO[bytes], name: str, encoding: str | None) -> Iterator[list[str]]:
    """The lines of a text, some at a time, with one form of line end. The default is UTF-8."""
    try:
        text = io.TextIOWrapper(stream, encoding or "utf-8", errors="surrogateescape")
    except LookupError:
        advice = "try one such as windows-1252, utf-16 or shift-jis"
        raise InputError(f"there is no encoding {encoding!r:.60}; {advice}") from None
    try:
        line = 1
        while block := text.read(_BLOCK_CHARACTERS):
            block += text.readline(limits.TABLE_BYTES)
            block = block.removeprefix("\ufeff") if line == 1 else block
            if not block.isascii() and (found := _UNDECODED.search(block)):
                start = block[: found.start()]
                place = Place.at(name, start, len(start))
                advice = "utf-16" if block.startswith(_UTF_16_MARKS) else "windows-1252"
                raise InputError(
                    f"the file is not {encoding or 'UTF-8'} text; save it as UTF-8, or name its "
                    f"encoding: add --encoding {advice} if that is it",
                    replace(place, line=place.line + line - 1),
                )
            yield (lines := io.StringIO(block).readlines())
            line += len(lines)
    except UnicodeError as error:
        raise InputError(f"{name}: the file is not {encoding} text: {error}") from None
    finally:
        if not stream.closed:
            text.detach()


def read_text(path: PathLike, limit: int = limits.FILE_BYTES) -> str:
    """The text of a UTF-8 file, or of standard input for `-`."""
    name = source_name(path)
    with opened(path) as stream:
        data = stream.read(limit + 1)
    check_size(name, len(data), limit)
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        readable = error.object[: error.start].decode()
        place = Place.at(name, readable, len(readable))
        raise InputError("the file is not UTF-8 text; save it as UTF-8", place) from None


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """CSV in which no text cell runs as a spreadsheet formula. Pass numbers as numbers."""
    return "".join(csv_lines(zip(header, *rows, strict=True)))


def csv_lines(columns: Iterable[Sequence[object]]) -> list[str]:
    """The same, from its columns, as the text of each row."""
    lines: list[str] = []
    rows = zip(*map(_inert, columns), strict=True)
    csv.writer(SimpleNamespace(write=lines.append)).writerows(rows)
    return lines


def csv_cells(cells: list[str]) -> list[str]:
    """Each cell of a column as a CSV file has it. A number keeps its sign."""
    if _inert(cells) is cells and not _QUOTED.search("".join(cells)):
        return cells
    pairs = zip(cells, csv_lines([cells, [""] * len(cells)]), strict=True)
    return [cell if _SIGNED.fullmatch(cell) else line.removesuffix(",\r\n") for cell, line in pairs]


def _inert(cells: Sequence[object]) -> Sequence[object]:
    texts = [cell for cell in cells if isinstance(cell, str)]
    if not _FORMULA.search("\0".join(["", *texts])):
        return cells
    return [f"'{c}" if isinstance(c, str) and _FORMULA.match(f"\0{c}") else c for c in cells]
