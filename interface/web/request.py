"""What a page asks of a worker, and the limits on it."""

from dataclasses import dataclass, field, fields
from typing import Any

from amplia import InputError

TEXT_BYTES = 8 * 2**20
MESSAGE_BYTES = 4 * TEXT_BYTES
QUERIES = 500

Update = dict[str, Any]
"""Part of a job's result, as the page gets it."""


def require_text(text: str) -> None:
    """Refuse what is too large for the workbench, or could not be saved as UTF-8."""
    try:
        size = len(text.encode())
    except UnicodeEncodeError:
        raise InputError("the text has half of a surrogate pair, which is no character") from None
    if size > TEXT_BYTES:
        raise InputError(f"the text is larger than the workbench's limit of {TEXT_BYTES >> 20} MiB")


@dataclass(frozen=True)
class Request:
    """The page's inputs. A job reads those that it needs."""

    name: str = "base.kb"
    base: str = ""
    syntax: str = ""
    block: str = ""
    file: str = ""
    """The identity of the server's file, while the base is that."""
    path: str = ""
    """Where that file is. The server says so, and never the page."""
    earlier: str = ""
    """A text to compare the base with."""
    about: str = ""
    queries: str = ""
    systems: str = ""
    finished_rows: list[int] = field(default_factory=list)
    """The rows of the table that were complete when its work was stopped."""
    query: str = ""
    system: str = ""
    worth: str = ""
    """What the cell that was opened says its bound is worth."""
    expand: bool = False
    values: dict[str, str] = field(default_factory=dict)
    """A case: the value of each attribute that is set, and `true` or `false` for an atom."""
    given: str = ""
    closed: bool = False
    conclusion: str = ""
    why_not: str = ""
    """A formula that the user misses among a case's conclusions."""
    derivation: str = ""
    against_base: bool = False
    premises: str = ""
    unless: str = ""
    gives: str = ""
    """A postulate: what a base gives, what it does not, and the conclusion."""
    format: str = ""

    @classmethod
    def of(cls, inputs: object, path: str = "") -> "Request":
        """A request from decoded JSON."""
        blank = cls()
        kinds = {
            each.name: type(getattr(blank, each.name))
            for each in fields(cls)
            if each.name != "path"
        }
        if not isinstance(inputs, dict) or any(
            type(value) is not kinds.get(name) for name, value in inputs.items()
        ):
            raise InputError("the request is malformed")
        request = cls(**inputs, path=path)
        if not all(isinstance(value, str) for value in request.values.values()):
            raise InputError("the request is malformed")
        for text in inputs.values():
            if isinstance(text, str):
                require_text(text)
        return request
