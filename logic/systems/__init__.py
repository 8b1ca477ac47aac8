"""The inference systems, one module each."""

from collections.abc import Iterable
from importlib import import_module

from amplia.logic.errors import InputError
from amplia.logic.systems.system import System

SYSTEMS = {
    "o": "SystemO",
    "p": "SystemP",
    "z": "SystemZ",
    "qc": "QuasiClassical",
    "w": "SystemW",
    "lex": "Lexicographic",
    "c": "CInference",
}
"""Each system's name, which is also its module's, and its class."""

DEFAULT_SYSTEMS = ("o", "p", "z", "qc")


def system_name(text: str) -> str:
    """The name of the system that a user means."""
    name = str(text).strip().lower()
    if name not in SYSTEMS:
        raise InputError(f"there is no system '{text}'; choose from {', '.join(SYSTEMS)}")
    return name


def system_names(texts: str | Iterable[str]) -> list[str]:
    """The same for a list, or for names between commas; `all` is every system."""
    listed = [texts] if isinstance(texts, str) else texts
    words = [word.strip() for text in listed for word in str(text).split(",")]
    groups = (SYSTEMS if word.lower() == "all" else [system_name(word)] for word in words)
    return list(dict.fromkeys(name for group in groups for name in group))


def system_class(name: str) -> type[System]:
    """The class of the named system. Its module is imported on first use."""
    name = system_name(name)
    found: type[System] = getattr(import_module(f"{__name__}.{name}"), SYSTEMS[name])
    return found
