"""What all certificates share: format, version, base, query and refutations."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from amplia.logic.checker.classical import Refuter
from amplia.logic.checker.document import Document
from amplia.logic.checker.errors import (
    Malformed,
)
from amplia.logic.checker.fields import (
    listed,
    typed,
)
from amplia.logic.errors import InputError, Place, printable
from amplia.logic.language.base import Base, Conditional
from amplia.logic.language.notation import KB


@dataclass(frozen=True)
class Claim(ABC):
    """What the checker has confirmed. Its text says all of it."""

    base: Base
    query: Conditional
    unknown_atoms: tuple[str, ...] = field(default=(), kw_only=True)
    """The atoms of the claim that its reader's base lacks."""

    @abstractmethod
    def sentence(self) -> str:
        """What holds of the query."""

    def __str__(self) -> str:
        unknown = ", ".join(map(KB.spell, self.unknown_atoms))
        caveat = f"; the base has no atom {unknown}" if unknown else ""
        return printable(self.sentence() + caveat)


class Format(NamedTuple):
    """A stored format, its latest version, and what confirms the rest of such a certificate."""

    name: str
    version: int
    confirm: Callable[[Document], Claim]


def check_certificate(
    value: object,
    formats: Sequence[Format],
    base: Base | None = None,
    refuter: Refuter | None = None,
) -> Claim:
    """Confirm a certificate, or raise `CheckError`. A `refuter` stands in for its refutations."""
    header = typed(value, dict, "a certificate")
    named = [each for each in formats if each.name == header.get("format")]
    Malformed.unless(named, "this is no certificate")
    version = typed(header.get("version"), int, "version")
    Malformed.unless(1 <= version <= named[0].version, "this release cannot read its version")
    carried = listed(header.get("refutations"), list, "refutations")[::-1]
    refuter = refuter or (lambda _: carried.pop() if carried else [])
    claim = named[0].confirm(Document(header, base, refuter))
    Malformed.unless(not carried, "it carries a refutation that nothing needs")
    return claim


def decoded(text: str, source: str) -> object:
    """The value of a certificate's JSON text. `source` names it in messages."""
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        place = Place.at(source, text, error.pos)
        raise InputError(f"the certificate is not valid JSON: {error.msg}", place) from None
    except (ValueError, RecursionError):
        raise InputError(f"{source}: the JSON nests too deeply or has too long a number") from None


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    # A reader could see one verdict while the checker confirms the other.
    Malformed.unless(len(found := dict(pairs)) == len(pairs), "an object has one field twice")
    return found
