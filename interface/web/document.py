"""The one file that the workbench may write. It reads that, and what that includes."""

import hashlib
import os
from dataclasses import dataclass
from typing import Literal

from amplia import InputError
from amplia.files.output import write_whole
from amplia.files.text import read_text
from amplia.web.request import TEXT_BYTES, require_text


class NotSaved(InputError):
    """The file is not the one that the page opened."""

    def __init__(self, message: str, cause: Literal["another", "deleted", "changed"]) -> None:
        super().__init__(message)
        self.cause = cause


@dataclass(frozen=True)
class ServedFile:
    """The file named on the command line, with the options for reading it."""

    path: str
    syntax: str = ""
    block: str = ""

    @property
    def identity(self) -> str:
        """Tells this file from any other, also from a copy with the same name and text."""
        return _digest(os.path.realpath(self.path))

    def read(self) -> dict[str, str]:
        """The file as the page holds it. `version` changes whenever the text does."""
        text = self._text()
        return {
            "id": self.identity,
            "name": os.path.basename(self.path),
            "text": text,
            "version": _digest(text),
            "syntax": self.syntax,
            "block": self.block,
        }

    def save(self, text: str, identity: str, version: str | None) -> str:
        """Replace the file if it is the one meant and still at this version; give the new version.

        Without a version, write the file only if it does not exist.
        """
        require_text(text)
        name = os.path.basename(self.path)
        if identity != self.identity:
            raise NotSaved("the server was started on another file than this tab's", "another")
        exists = os.path.exists(self.path)
        if not exists and version is not None:
            raise NotSaved(f"{name} has been deleted or moved", "deleted")
        old = self._text() if exists else ""
        if exists and _digest(old) != version and old.replace("\r\n", "\n") != text:
            raise NotSaved(f"{name} has changed on disk since it was opened", "changed")
        # A browser's editor knows only one kind of line end.
        text = text.replace("\n", "\r\n") if "\r\n" in old and "\r" not in text else text
        write_whole(self.path, text)
        return _digest(text.removeprefix("\ufeff"))

    def _text(self) -> str:
        if self.path == "-" or (os.path.exists(self.path) and not os.path.isfile(self.path)):
            raise InputError(f"{self.path}: the workbench needs an ordinary file")
        return read_text(self.path, TEXT_BYTES)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
