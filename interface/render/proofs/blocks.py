"""The sentences and tables of a proof, before they are set in any format."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from amplia.logic.language.base import Conditional, Statement
from amplia.logic.language.formula import Formula
from amplia.logic.language.notation import fraction_text
from amplia.render.proofs.steps import Steps


@dataclass(frozen=True)
class Assumption:
    """That a premise is no less probable, as a material conditional, where `given` holds."""

    premise: Conditional
    given: Formula
    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Phrase:
    """Several parts in one cell of a table."""

    parts: "list[Part]"

    def __str__(self) -> str:
        return "".join(map(part_text, self.parts))


Part = str | Formula | Conditional | Statement | Fraction | Assumption | Phrase
"""A `Fraction` is a lower bound, and a `Statement` is a declaration."""
Sentence = list[Part]


@dataclass(frozen=True)
class ProofTable:
    header: list[str]
    rows: list[list[Part]]

    def without_empty_columns(self) -> "ProofTable":
        used = [i for i in range(len(self.header)) if any(row[i] != "" for row in self.rows)]
        return ProofTable([self.header[i] for i in used], [[r[i] for i in used] for r in self.rows])


Block = Sentence | ProofTable | Steps


class Exposition(NamedTuple):
    """What each format sets: a first sentence, which may be empty, and the blocks after it."""

    verdict: Sentence
    blocks: list[Block]


def part_text(part: Part) -> str:
    """A part as it is typed."""
    if isinstance(part, Statement):
        return part.text
    return f">= {fraction_text(part)}" if isinstance(part, Fraction) else str(part)


def has_inner_arrow(conditional: Conditional) -> bool:
    """Whether the consequent reads better in brackets, as in `a => (b -> c)`."""
    return conditional.consequent.op in ("implies", "iff")
