"""Literals that only one premise can give, so that chains of rules are followed link by link.

Let `A => L` be the only premise that making the literal L false can falsify, and let the case say
nothing of L. In a world without A, making L false then falsifies nothing new. So premises that can
hold with the case give L just if this one is among them and the others give A. The best support of
L is therefore that of A with one more premise, and a system that rejects A rejects L too.

Where several premises can give L, the same holds within a support of A that does not mention L.
With the link it is then a minimal support of L, though perhaps not the best.
"""

from collections.abc import Container
from typing import NamedTuple

from amplia.logic.language.base import Base
from amplia.logic.language.formula import TRUE, Formula, atoms_of, conjuncts, opposite


class Link(NamedTuple):
    """A premise that gives a literal, and the literal that it needs beside the case."""

    premise: int
    condition: Formula
    is_sole: bool
    """Whether no other premise can give it."""


def links(base: Base, case: Formula, literals: Container[Formula]) -> dict[Formula, list[Link]]:
    """The links between these literals."""
    given = {TRUE, *conjuncts(case)}
    giving: dict[Formula, list[tuple[int, list[Formula]]]] = {}
    entangled = set(atoms_of([case]))
    for index, statement in enumerate(base.statements):
        parts = [part for part in conjuncts(statement.conditional.falsified) if part not in given]
        for part in parts:
            if (result := opposite(part)) in literals:
                giving.setdefault(result, []).append((index, parts))
            elif part.op != "atom" and result.op != "atom":
                entangled.update(atoms_of([part]))
    found: dict[Formula, list[Link]] = {}
    for result, premises in giving.items():
        for index, parts in premises if entangled.isdisjoint(atoms_of([result])) else ():
            if len(parts) == 2 and (condition := parts[parts[0] is opposite(result)]) in literals:
                found.setdefault(result, []).append(Link(index, condition, len(premises) == 1))
    return found
