"""A user's text, and places in it."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field

from amplia.logic import limits
from amplia.logic.errors import InputError, Place


@dataclass(frozen=True)
class Source:
    """A text to read, whose lines end in a newline, and where it comes from."""

    text: str
    name: str
    first_line: int = 1
    path: str | None = None
    """What tells its file from any other, if it can include others."""
    beside: "Callable[[str], Source] | None" = field(default=None, compare=False)
    """Opens a file that it includes."""

    @classmethod
    def of(cls, text: str, name: str) -> "Source":
        """A user's text, with one form for line ends and for accented letters."""
        if not isinstance(text, str):
            raise InputError(f"{name}: expected text, not {type(text).__name__}")
        if len(text) > limits.FILE_BYTES:
            limit = limits.FILE_BYTES // 2**20
            raise InputError(f"{name}: the text is larger than the limit of {limit} MiB")
        return cls(unicodedata.normalize("NFC", "\n".join(text.splitlines())) + "\n", name)

    def place(self, offset: int) -> Place:
        """The place of a character."""
        place = Place.at(self.name, self.text, offset)
        return Place(self.name, place.line + self.first_line - 1, place.column, place.line_text)
