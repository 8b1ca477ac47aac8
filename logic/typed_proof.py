"""A proof as someone typed it: what the grammar reads, and `proofs.derivation.typed` checks."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from amplia.logic.errors import Place
from amplia.logic.language.attributes import Attribute
from amplia.logic.language.base import Conditional, Statement
from amplia.logic.language.formula import World


class TypedStep(NamedTuple):
    """A numbered step. `label` is for a PREMISE, and `cited` for the other rules."""

    number: int
    statement: Statement
    rule: str
    cited: tuple[range, ...]
    label: str | None
    place: Callable[[], Place]


@dataclass
class TypedProof:
    """Steps, or a rejected query with worlds. `settings` has the system and rules lines."""

    settings: dict[str, tuple[str, Place]] = field(default_factory=dict)
    steps: list[TypedStep] = field(default_factory=list)
    rejected: Conditional | None = None
    worlds: dict[int, list[World]] = field(default_factory=dict)
    distribution: list[tuple[World, str]] = field(default_factory=list)
    """Worlds, each with its probability as a fraction."""
    undeclared: list[Attribute] = field(default_factory=list)
    """Without a base, the attributes that no step declares, as their uses show them."""
