"""Every error that a user can cause."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

_EXCERPT_MARGIN = 50


def printable(text: str) -> str:
    """Spell out control characters, so that users' text cannot drive a terminal."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else _spelled(char) for char in text)


def _spelled(char: str) -> str:
    if char in "\u200c\u200d":  # Joiners are part of Persian and Indic spelling.
        return char
    return " " if char.isspace() else ascii(char)[1:-1]


@dataclass(frozen=True)
class Place:
    """A position in a user's file. Lines and columns count from 1."""

    source: str
    line: int
    column: int
    line_text: str = ""

    @classmethod
    def at(cls, source: str, text: str, offset: int) -> "Place":
        """The place of a character of `text`."""
        start = text.rfind("\n", 0, offset) + 1
        line_text = text[start:].partition("\n")[0]
        return cls(source, text.count("\n", 0, offset) + 1, offset - start + 1, line_text)

    def __str__(self) -> str:
        return f"{printable(self.source)}:{self.line}:{self.column}"

    def excerpt(self) -> str:
        """The text around this place, with a caret beneath it."""
        index = self.column - 1
        start, end = max(0, index - _EXCERPT_MARGIN), index + _EXCERPT_MARGIN
        before = ("..." if start else "") + printable(self.line_text[start:index])
        after = printable(self.line_text[index:end]) + ("..." if self.line_text[end:] else "")
        return f"  {before}{after}\n  {' ' * len(before)}^"


class AmpliaError(Exception):
    """The root of all errors. `place` says where in a file the cause lies, if anywhere."""

    def __init__(self, message: str, place: Place | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.place = place

    def __str__(self) -> str:
        message = "\n".join(map(printable, self.message.split("\n")))
        if self.place is None:
            return message
        excerpt = f"\n{self.place.excerpt()}" if self.place.line_text.strip() else ""
        return f"{self.place}: {message}{excerpt}"


class InputError(AmpliaError):
    """A file, query or option cannot be used as given."""


class CheckError(AmpliaError):
    """A certificate or derivation does not establish its claim."""


class OutOfTime(AmpliaError):
    """The time limit ran out before the answer was known."""

    def __init__(self, message: str = "the time limit ran out") -> None:
        super().__init__(message)


class AmpliaWarning(UserWarning):
    """The input is legal, but may not say what its author meant."""


class Unsatisfiable(InputError):
    """No distribution meets the premises."""

    def __init__(
        self, message: str, conflict: list[str], certificate: Callable[[], dict[str, Any]]
    ) -> None:
        super().__init__(message)
        self.conflict = conflict
        """The labels of premises that conflict, and would not without any one of them."""
        self.certificate = certificate
        """Gives the evidence as a JSON-ready dict, for `amplia.check`."""

    def __reduce__(self) -> tuple[object, ...]:
        return Unsatisfiable, (self.message, self.conflict, self.certificate)
