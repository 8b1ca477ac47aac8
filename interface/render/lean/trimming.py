"""The steps that a conflict rests on, with their gates and lemmas numbered afresh."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from amplia.logic.deadline import check_time
from amplia.render.lean.propagation import (
    EXCLUDED_MIDDLE,
    LEMMA,
    HintedClause,
    HintingPropagator,
    Hints,
)
from amplia.render.lean.terms import LeanFile, listing


@dataclass(eq=False)
class SharedCounter:
    """A `Counter`, which is declared once for all the lemmas that use it."""

    pieces: "list[Piece]"


@dataclass(eq=False)
class PieceList:
    """A list of Lean, with the pieces of each item."""

    items: "list[list[Piece]]"


Piece = str | int | HintedClause | Hints | PieceList | SharedCounter
"""A part of a reason's term: text, a literal, one hint or several, a list or a counter."""
Reasons = dict[HintedClause, tuple[int, list[Piece]]]
"""For each lemma in order, how many literals were settled before it, and its reason."""


class TrimmedSteps:
    """Follows the reasons back from the conflict."""

    def __init__(
        self,
        file: LeanFile,
        propagator: HintingPropagator,
        reasons: Reasons,
        literals: Iterable[int],
        inputs: Callable[[int], tuple[int, ...]],
    ) -> None:
        assert propagator.conflict, "a confirmed certificate ends in a conflict"
        self._file, self._reasons, self._conflict = file, reasons, propagator.conflict
        self._units = propagator.reasons
        self.opened: set[int] = set()
        """The gates whose clauses are used. Any other can stay a leaf."""
        self._settled: set[int] = set()
        self._seen: set[HintedClause | SharedCounter] = set()
        gates = {0, *(literal >> 1 for literal in self._follow([self._last(), *literals]))}
        gates.update(literal >> 1 for gate in self.opened for literal in inputs(gate))
        self.gates = {gate: number for number, gate in enumerate(sorted(gates))}
        self.given = {literal for literal in self._settled if self._units[literal] is None}
        used = (lemma for lemma in reasons if lemma in self._seen)
        self.lemmas = {lemma: number for number, lemma in enumerate(used)}
        self._counters: dict[SharedCounter, str] = {}

    def text(self, piece: Piece) -> str:
        """The piece as Lean reads it."""
        if isinstance(piece, str):
            return piece
        if isinstance(piece, int):
            return str(2 * self.gates[piece >> 1] + (piece & 1))
        if isinstance(piece, Hints):
            return listing(map(self.text, piece.clauses))
        if isinstance(piece, PieceList):
            return listing("".join(map(self.text, item)) for item in piece.items)
        if isinstance(piece, HintedClause):
            number = self.lemmas[piece] if piece.kind == LEMMA else self.gates[piece.gate]
            return str(6 * number + piece.kind)
        if piece not in self._counters:
            term = f"Counter :=\n  {''.join(map(self.text, piece.pieces))}"
            self._counters[piece] = self._file.numbered("noncomputable def", "counter", term)
        return self._counters[piece]

    def steps(self) -> str:
        """The lemmas, each after the propagation that came before it."""
        units = [why if literal in self._settled else None for literal, why in self._units.items()]
        steps, start = [], 0
        for end, reason in (self._reasons[lemma] for lemma in self.lemmas):
            check_time()
            if hints := list(filter(None, units[start:end])):
                steps.append(f".propagate {self.text(Hints(hints))}")
            steps.append(f".lemma ({''.join(map(self.text, reason))})")
            start = end
        last = Hints([*filter(None, units[start:]), self._conflict])
        return listing([*steps, f".propagate {self.text(last)}"])

    def _last(self) -> Hints:
        return Hints([self._conflict], {literal ^ 1 for literal in self._conflict.literals})

    def _follow(self, pending: list[Piece]) -> set[int]:
        """Mark all that these pieces rest on, and give the literals that are mentioned."""
        literals = set[int]()
        while pending:
            check_time()
            if isinstance(piece := pending.pop(), int):
                literals.add(piece)
            elif isinstance(piece, Hints):
                pending += piece.clauses
                for literal in piece.settled - self._settled:
                    self._settled.add(literal)
                    if why := self._units[literal]:
                        pending.append(Hints([why], {x ^ 1 for x in why.literals if x != literal}))
            elif isinstance(piece, PieceList):
                pending += (part for item in piece.items for part in item)
            elif not isinstance(piece, str) and piece not in self._seen:
                self._seen.add(piece)
                if isinstance(piece, SharedCounter):
                    pending += piece.pieces
                    continue
                literals.update(piece.literals)
                if piece.kind == LEMMA:
                    pending += self._reasons[piece][1]
                elif piece.kind != EXCLUDED_MIDDLE:
                    self.opened.add(piece.gate)
        return literals
