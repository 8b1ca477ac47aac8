"""A certificate's classical facts, written out as the prelude's `Refutation`.

Nothing is searched for. A question over many atoms has its lemmas in the certificate, and a small
one is the checker's truth table, in which a row ends as soon as propagation settles it.
"""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from amplia.logic.checker import classical
from amplia.logic.checker.document import Document
from amplia.logic.checker.kinds.derivation import Shapes
from amplia.logic.language.attributes import Categorical
from amplia.logic.language.base import Statement
from amplia.logic.language.formula import (
    FALSE,
    TRUE,
    Formula,
    atom,
    atoms_of,
    bottom_up,
    conjuncts,
    neg,
    subformulas,
)
from amplia.render.lean.propagation import HintedClause, HintingPropagator, Hints
from amplia.render.lean.terms import LeanFile, listing, store
from amplia.render.lean.trimming import Piece, Reasons, TrimmedSteps

Lemmas = list[list[int]]


class ClassicalFact(NamedTuple):
    """Formulas without a common model, and the certificate's lemmas if they have many atoms."""

    formulas: Sequence[Formula]
    lemmas: Lemmas | None


class ReplayedDocument(Document):
    """A confirmed certificate, which hands out its refutations in the checker's order."""

    def __init__(self, json: dict[str, Any]) -> None:
        super().__init__(json, None, lambda _: [])
        self.refutations: Iterator[Lemmas] = iter(json["refutations"])
        self.asked: list[ClassicalFact] = []
        """What the checker's own code has asked."""

    def fact(self, *formulas: Formula) -> ClassicalFact:
        """The next question. It has no entry where propagation alone settles it, at the end."""
        is_small = len(atoms_of(formulas)) <= classical.TRUTH_TABLE_ATOMS
        return ClassicalFact(formulas, None if is_small else next(self.refutations, []))

    def refute(self, formulas: Sequence[Formula], complaint: str) -> None:
        self.asked.append(self.fact(*formulas))


class LeanRefutation:
    """Lemmas about the given formulas, which end in a conflict. Only those needed are written."""

    def __init__(self, file: LeanFile, given: Sequence[Formula], penalties: Sequence[Formula] = ()):
        self._file, self._propagator = file, HintingPropagator()
        self._formulas, self._inputs = [TRUE], [tuple[int, ...]()]
        self._literals = {TRUE: 0, FALSE: 1}
        self._reasons: Reasons = {}
        self._thresholds: defaultdict[str, list[tuple[Fraction, bool, int]]] = defaultdict(list)
        self._ordered: list[list[int]] = []
        self._defined = 0
        self._given = [self._variable(formula) for formula in given]
        self._propagator.give(filter(None, self._given))
        self._penalties = list(map(self.literal, penalties))
        self.literal(TRUE)

    @property
    def is_closed(self) -> bool:
        """Whether the conflict has been reached."""
        return self._propagator.conflict is not None

    @property
    def size(self) -> int:
        """The number of gates."""
        return len(self._formulas)

    def literal(self, formula: Formula) -> int:
        """The literal that stands for a formula."""
        literal = self._variable(formula)
        for gate in range(self._defined, len(self._formulas)):
            for clause in self.definition(gate):
                self._propagator.add(clause)
        self._defined = len(self._formulas)
        while self._ordered:
            self.lemma(self._ordered.pop(), [".order"])
        return literal

    def inputs(self, gate: int) -> tuple[int, ...]:
        """The literals of a gate's parts."""
        return self._inputs[gate]

    def definition(self, gate: int) -> list[HintedClause]:
        """Tseitin's clauses for a gate, in the prelude's order."""
        x, clauses = 2 * gate, list[list[int]]() if gate else [[0]]
        if self._inputs[gate]:
            a, b = self._inputs[gate]
            clauses = {
                "and": [[x ^ 1, a], [x ^ 1, b], [x, a ^ 1, b ^ 1]],
                "or": [[x, a ^ 1], [x, b ^ 1], [x ^ 1, a, b]],
                "iff": [[x ^ 1, a ^ 1, b], [x ^ 1, a, b ^ 1], [x, a, b], [x, a ^ 1, b ^ 1]],
            }[_gate_of(self._formulas[gate])]
        return [HintedClause(literals, kind, gate) for kind, literals in enumerate(clauses)]

    def lemma(self, clause: Iterable[int], reason: list[Piece]) -> HintedClause:
        """Add a lemma for this reason."""
        lemma = HintedClause(list(clause))
        if not self.is_closed:
            self._reasons[lemma] = len(self._propagator.reasons), reason
            self._propagator.add(lemma)
        return lemma

    def follows(self, clause: Sequence[int]) -> bool:
        """Whether propagation confirms the clause."""
        return self._propagator.hints(clause) is not None

    def hints(self, clause: Sequence[int]) -> Hints:
        """How propagation confirms the clause."""
        hints = self._propagator.hints(clause)
        assert hints is not None, "a step of a confirmed certificate follows by propagation"
        return hints

    def derive(self, clause: Sequence[int], cases: Sequence[int] = ()) -> HintedClause:
        """Add the clause, or a part of it, by propagation in each case of these literals."""
        for side in (0, 1) if cases else ():
            if not self.follows(clause):
                self.derive([*clause, cases[0] ^ side], cases[1:])
        hints = self.hints(clause)
        return self.lemma([x ^ 1 for x in sorted(hints.supposed)], [".units ", hints])

    def replay(self, variables: Sequence[int], lemmas: Lemmas, unless: Sequence[int] = ()) -> None:
        """Derive the clause `unless` by a certificate's lemmas, whose variables count from 1."""
        for lemma in lemmas:
            if self.follows(unless):
                break
            self.derive([*unless, *(variables[abs(x) - 1] ^ (x < 0) for x in lemma)])
        self.derive(unless)

    def variables(self, formulas: Iterable[Formula]) -> list[int]:
        """The literal of each variable in the checker's encoding of these formulas."""
        literals = [0]
        for node in subformulas(formulas):
            if node.op not in ("true", "false", "not"):
                literals.append(self.literal(node))
            if len(parts := list(map(self.literal, node.args))) > max(2, len(set(parts))):
                # Binary gates propagate as the checker's long clause does, unless a part repeats.
                flip = node.op == "and"
                self.derive([literals[-1] ^ flip ^ 1, *(part ^ flip for part in parts)])
        return literals

    def apply(self, fact: ClassicalFact, supposed: int = 0) -> None:
        """Use a fact whose formulas follow from those given, but for the last few `supposed`."""
        literals = list(map(self.literal, fact.formulas))
        count = len(literals) - supposed
        for literal in literals[:count]:
            self.derive([literal])
        unless = [literal ^ 1 for literal in literals[count:]]
        if fact.lemmas is None:
            self.derive(unless, [self.literal(atom(name)) for name in atoms_of(fact.formulas)])
        else:
            self.replay(self.variables(fact.formulas), fact.lemmas, unless)

    def equate(self, one: Formula, other: Formula, cases: Sequence[Formula] = ()) -> None:
        """Derive that two formulas imply each other."""
        a, b = self.literal(one), self.literal(other)
        for clause in ([a ^ 1, b], [a, b ^ 1]) if a != b else ():
            self.derive(clause, list(map(self.literal, cases)))

    def equate_shapes(self, formulas: Iterable[Formula]) -> None:
        """Equate all parts that differ only in order, grouping, repetition or double negation."""
        shapes, first = Shapes(), {TRUE: TRUE, FALSE: FALSE}
        for node in subformulas(formulas):
            cases = node.args[:1] if node.op == "iff" else ()
            self.equate(node, first.setdefault(shapes.of(node), node), cases)

    def explain(self, statement: Statement) -> None:
        """For a declaration, derive from the order of numbers what the checker takes it to say."""
        if statement.declares is None or statement.strict is None:
            return
        self.literal(statement.strict)
        for part in conjuncts(statement.strict):
            if not isinstance(statement.declares, Categorical):
                cases = part.args[:1]
            elif part.op == "not":  # Two groups of values exclude each other.
                cases = self._parts(atom(atoms_of(part.args[0].args[1:])[0]))[:1]
            else:
                continue
            self.derive([self.literal(part)], list(map(self.literal, cases)))

    def _parts(self, node: Formula) -> tuple[Formula, ...]:
        """The inputs of a binary formula's gate, as the prelude unfolds it."""
        if node.op == "implies":
            return neg(node.args[0]), node.args[1]
        if (found := self._file.threshold(node)) and found.relation == "=":
            return atom(found._replace(relation=">=").name), neg(
                atom(found._replace(relation=">").name)
            )
        return node.args

    def _variable(self, formula: Formula) -> int:
        root, known = self._file.binary(formula), self._literals
        for node in bottom_up(root, known):
            if node.op == "not":
                known[node] = known[node.args[0]] ^ 1
                continue
            inputs = tuple(
                known[part] if part in known else self._variable(part) for part in self._parts(node)
            )
            known[node] = 2 * len(self._formulas)
            self._formulas.append(node)
            self._inputs.append(inputs)
            if not inputs:
                self._order(node, known[node])
        return known[root]

    def _order(self, node: Formula, literal: int) -> None:
        """Put a threshold between its neighbours. Of whole numbers, x > c is x >= c + 1."""
        if (found := self._file.threshold(node)) is None:
            return
        is_strict, is_whole = found.relation == ">", not self._file.is_rational(found.attribute)
        new = Fraction(found.value) + (is_strict and is_whole), is_strict and not is_whole, literal
        others = self._thresholds[found.attribute]
        place = bisect(others, new)
        for other in others[max(place - 1, 0) : place + 1]:
            self._ordered += (
                [a[2] ^ 1, b[2]] for a, b in ((new, other), (other, new)) if a[:2] >= b[:2]
            )
        others.insert(place, new)

    def text(self) -> str:
        """The term, once the conflict has been reached."""
        steps = TrimmedSteps(
            self._file, self._propagator, self._reasons, self._penalties, self.inputs
        )
        gates = [
            f"(.{_gate_of(self._formulas[gate])} {' '.join(map(steps.text, self._inputs[gate]))})"
            if gate in steps.opened and self._inputs[gate]
            else f"(.leaf {self._file.formula(self._formulas[gate])})"
            for gate in steps.gates
        ]
        given = (steps.text(x if x in steps.given else 0) for x in self._given)
        # Denials come first, which is how `Reason.order` reads a clause.
        clauses = (sorted(each.literals, key=lambda x: (-(x & 1), x)) for each in steps.lemmas)
        lemmas = [listing(map(steps.text, clause)) for clause in clauses]
        fields = store(gates), listing(given), listing(map(steps.text, self._penalties))
        return "⟨" + ",\n    ".join([*fields, store(lemmas or ["[]"]), steps.steps()]) + "⟩"


def _gate_of(node: Formula) -> str:
    """The only atom with inputs is x = c, the conjunction of two comparisons."""
    return {"atom": "and", "implies": "or"}.get(node.op, node.op)
