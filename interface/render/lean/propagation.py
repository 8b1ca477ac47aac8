"""Unit propagation that remembers its reasons.

A certificate's lemma only says that propagation confirms it. Lean is also told which clauses to
use, as in LRAT. The literal 2i says that variable i is true, and 2i + 1 that it is false.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from amplia.logic.deadline import check_time

EXCLUDED_MIDDLE, LEMMA = 4, 5
"""Kinds of clause, as the prelude's hints number them. Those from 0 to 3 define a gate."""


@dataclass(eq=False)
class HintedClause:
    """A clause of a gate, or a lemma. Propagation watches its first two literals."""

    literals: list[int]
    kind: int = LEMMA
    gate: int = 0


@dataclass
class Hints:
    """Clauses that become units in turn, until the last is false."""

    clauses: list[HintedClause] = field(default_factory=list)
    settled: set[int] = field(default_factory=set)
    """The literals that they use, and that were true before anything was supposed."""
    supposed: set[int] = field(default_factory=set)
    """The suppositions that they use."""


class HintingPropagator:
    """Clauses, and the literals that they settle."""

    def __init__(self) -> None:
        self.reasons: dict[int, HintedClause | None] = {}
        """Each true literal, in order, with the clause that made it so. A given one has none."""
        self.conflict: HintedClause | None = None
        self._watching: defaultdict[int, list[HintedClause]] = defaultdict(list)

    def give(self, literals: Iterable[int]) -> None:
        """Take these literals as true, before there is any clause."""
        self.reasons = dict.fromkeys(literals)
        self.conflict = next((_excluded(x) for x in self.reasons if x ^ 1 in self.reasons), None)

    def add(self, clause: HintedClause) -> None:
        """Add a clause, and settle what follows."""
        if self.conflict:
            return
        literals = sorted(dict.fromkeys(clause.literals), key=lambda x: x ^ 1 in self.reasons)
        clause.literals = literals
        if not literals or literals[0] ^ 1 in self.reasons:
            self.conflict = clause
        elif len(literals) > 1 and literals[1] ^ 1 not in self.reasons:
            self._watching[literals[0]].append(clause)
            self._watching[literals[1]].append(clause)
        elif literals[0] not in self.reasons:
            self.reasons[literals[0]] = clause
            self.conflict = self._propagate([literals[0]])

    def hints(self, clause: Sequence[int]) -> Hints | None:
        """How propagation reaches a conflict if the clause is false; None if it does not."""
        check_time()
        if self.conflict:
            return Hints()
        trail = [x ^ 1 for x in dict.fromkeys(clause) if x ^ 1 not in self.reasons]
        self.reasons.update(dict.fromkeys(trail))
        conflict = next((_excluded(x) for x in trail if x ^ 1 in self.reasons), None)
        conflict = conflict or self._propagate(trail)
        found = self._traced(conflict, trail) if conflict else None
        for literal in trail:
            del self.reasons[literal]
        return found

    def _traced(self, conflict: HintedClause, trail: list[int]) -> Hints:
        hints, needed = Hints([conflict]), {x ^ 1 for x in conflict.literals}
        for literal in reversed(trail):
            if literal in needed:
                if reason := self.reasons[literal]:
                    hints.clauses.append(reason)
                    needed.update(x ^ 1 for x in reason.literals if x != literal)
                else:
                    hints.supposed.add(literal)
                needed.remove(literal)
        hints.clauses.reverse()
        hints.settled = needed
        return hints

    def _propagate(self, trail: list[int]) -> HintedClause | None:
        true, watching = self.reasons, self._watching
        for literal in trail:
            false = literal ^ 1
            clauses, watching[false] = iter(watching[false]), []
            for clause in clauses:
                literals = clause.literals
                if literals[0] == false:
                    literals[0], literals[1] = literals[1], false
                others = () if literals[0] in true else range(2, len(literals))
                if place := next((i for i in others if literals[i] ^ 1 not in true), 0):
                    literals[1], literals[place] = literals[place], false
                watching[literals[1]].append(clause)
                if place or literals[0] in true:
                    continue
                if literals[0] ^ 1 in true:
                    watching[false] += clauses
                    return clause
                true[literals[0]] = clause
                trail.append(literals[0])
        return None


def _excluded(literal: int) -> HintedClause:
    return HintedClause([literal, literal ^ 1], EXCLUDED_MIDDLE, literal >> 1)
