"""The one registration of the systems, and of the kinds of evidence that settle their verdicts.

A kind that belongs to another system is listed where O ⊆ P ⊆ c ⊆ W and Z ⊆ W ⊆ lex ⊆ QC allow it.
Finders are tried in the order given.
"""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from amplia.logic.errors import InputError


class Registration(NamedTuple):
    """A system. Its key in `SYSTEMS` is also the name of its module."""

    title: str
    class_name: str
    yes: tuple[str, ...] = ()
    no: tuple[str, ...] = ()
    promise: Literal["guaranteed", "assumed"] | None = None
    """What its bounds are worth, if it licenses any."""
    aliases: tuple[str, ...] = ()

    def kinds(self, entailed: bool) -> tuple[str, ...]:
        """The kinds of evidence that settle this verdict."""
        return self.yes if entailed else self.no


SYSTEMS = {
    "o": Registration(
        "O", "SystemO", ("derivation",), ("ranked-model", "distribution"), "guaranteed"
    ),
    "p": Registration(
        "P", "SystemP", ("derivation",), ("ranked-model",), "guaranteed", ("preferential",)
    ),
    "z": Registration("Z", "SystemZ", ("z-trace",), ("z-trace",), "assumed", ("rc", "rational")),
    "qc": Registration("QC", "QuasiClassical", ("classical",), ("world",), "assumed"),
    "w": Registration("W", "SystemW", ("z-trace", "w-order", "derivation"), ("world", "w-order")),
    "lex": Registration(
        "lex",
        "Lexicographic",
        ("z-trace", "lex-order", "derivation"),
        ("world", "lex-order"),
        aliases=("lexicographic",),
    ),
    "c": Registration("c", "CInference", ("derivation", "c-cases"), ("world", "c-penalties")),
}
DEFAULT_SYSTEMS = ("o", "p", "z", "qc")

QUERY_SYSTEM, CASE_SYSTEM = "p", "w"
"""The systems that are used unless another is named: for one query, and for a case or a reason."""


def module_name(kind: str) -> str:
    """The name of the modules that confirm, find and show a kind of evidence."""
    return kind.replace("-", "_")


def system_name(text: str) -> str:
    """The name of the system that a user means."""
    for name, system in SYSTEMS.items():
        if str(text).strip().lower() in (name, *system.aliases):
            return name
    raise InputError(f"there is no system '{text}'; choose from {', '.join(SYSTEMS)}")


def system_names(texts: str | Iterable[str]) -> list[str]:
    """The same for a list, or for names between commas; `all` is every system."""
    listed = [texts] if isinstance(texts, str) else texts
    words = [word.strip() for text in listed for word in str(text).split(",")]
    groups = (SYSTEMS if word.lower() == "all" else [system_name(word)] for word in words)
    return list(dict.fromkeys(name for group in groups for name in group))
