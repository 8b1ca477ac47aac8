"""The files that a base includes. None outside its own folder is read."""

import os
from dataclasses import replace

from amplia.files.text import read_text
from amplia.grammar.source import Source
from amplia.logic.errors import InputError


def including(text: str, name: str, path: str) -> Source:
    """The text of the file at this path, as a source that can include others."""
    folder = os.path.realpath(os.path.dirname(path))
    return _opened(text, name, path, folder)


def _opened(text: str, name: str, path: str, folder: str) -> Source:
    def beside(wanted: str) -> Source:
        found = os.path.join(os.path.dirname(path), wanted)
        real = os.path.realpath(found)
        if os.path.isabs(wanted) or not real.startswith(os.path.join(folder, "")):
            raise InputError(
                f'"{wanted}" is not a path within the folder of the base; an included file lies '
                "beside the base, or below it"
            )
        if not wanted.lower().endswith(".kb"):
            raise InputError(f'an included file is named .kb, and "{wanted}" is not')
        shown = os.path.normpath(os.path.join(os.path.dirname(name), wanted))
        if not os.path.isfile(real):
            raise InputError(f"{shown}: no such file")
        return _opened(read_text(found), shown, found, folder)

    return replace(Source.of(text, name), path=os.path.realpath(path), beside=beside)
