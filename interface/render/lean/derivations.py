"""A derivation as one theorem of Lean for each step.

The checker matches a rule up to the order and the repetition of conjuncts and disjuncts. Lean's
rules match exactly, so an LLE or an RW is put in wherever a formula has to be rearranged.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from amplia.logic.checker.kinds.derivation import Shapes
from amplia.logic.language.base import Conditional, Statement
from amplia.logic.language.formula import (
    FALSE,
    TRUE,
    Formula,
    compound,
    conj,
    iff,
    implies,
    neg,
    subformulas,
)
from amplia.render.lean.refutations import ClassicalFact, LeanRefutation, ReplayedDocument
from amplia.render.lean.terms import DECIDE, LeanFile, as_default, falsified, verified


class Derived(NamedTuple):
    """A term, and the conditional that it derives."""

    term: str
    conditional: Conditional


class LeanDerivation:
    """Each rule's method takes the step's conclusion and its inputs."""

    def __init__(self, file: LeanFile, document: ReplayedDocument, system: str) -> None:
        self._file, self._document, self._system = file, document, system
        self._steps: list[dict[str, Any]] = document.json["evidence"]["steps"]
        self._conclusions = [document.conditional(step["conclusion"]) for step in self._steps]
        self._base = document.base.covering(*(side for c in self._conclusions for side in c.sides))
        self._shapes, self._facts = Shapes(), dict[Formula, str]()
        self._needed = {len(self._steps)}
        for number in range(len(self._steps), 0, -1):
            if number in self._needed:
                self._needed.update(self._steps[number - 1].get("inputs", ()))
        self.labels = {self._steps[number - 1].get("label") for number in self._needed}
        """The premises on which the last step rests."""

    def declare(self, premises: Sequence[Statement]) -> str:
        """Declare the steps that lead to the query, and give the name of the last."""
        positions = {premise.label: position for position, premise in enumerate(premises)}
        done: dict[int, Derived] = {}
        for number, (step, new) in enumerate(zip(self._steps, self._conclusions, strict=True), 1):
            fact = self._side_condition(step, new)
            if number not in self._needed:
                continue
            if "label" in step:
                found = self._premise(
                    self._base.by_label[step["label"]], positions[step["label"]], new, fact
                )
            else:
                inputs = [done[each] for each in step["inputs"]]
                found = getattr(self, step["rule"])(new, *inputs, *[fact] * (fact is not None))
            proof = self._fitted(found, new).removeprefix("(").removesuffix(")")
            claim = f"{self._system} (conditionals premises) {self._file.conditional(new)}"
            done[number] = Derived(self._file.theorem("step", claim, proof), new)
        return done[len(self._steps)].term

    def _side_condition(self, step: dict[str, Any], new: Conditional) -> ClassicalFact | None:
        """The question that the checker asks at this step, if any."""
        rule, ask = step["rule"], self._document.fact
        old = [self._conclusions[each - 1] for each in step.get("inputs", ())]
        if rule == "PREMISE":
            stated = self._base.as_defaults.by_label[step["label"]].conditional
            is_same = self._shapes.matches(new, *stated.sides)
            return None if is_same else ask(neg(iff(new.antecedent, stated.antecedent)))
        if rule == "LLE":
            return ask(neg(iff(old[0].antecedent, new.antecedent)))
        if rule == "RW":
            return ask(old[0].consequent, neg(new.consequent))
        return ask(old[0].antecedent, old[1].antecedent) if rule == "XOR" else None

    def _premise(
        self, premise: Statement, position: int, new: Conditional, fact: ClassicalFact | None
    ) -> Derived:
        found = Derived(f"(.PREMISE (premise {position}))", as_default(premise))
        if premise.strict:
            found = self._left(found, premise.conditional.antecedent, lambda r: r.explain(premise))
        if fact is None:
            return found
        stated = self._base.as_defaults.by_label[premise.label].conditional
        found = Derived(self._fitted(found, stated), stated)
        return self._left(
            found, new.antecedent, lambda refutation: refutation.apply(fact, supposed=1)
        )

    def REF(self, new: Conditional) -> Derived:
        return self._by("REF", Conditional(new.antecedent, new.antecedent))

    def LLE(self, new: Conditional, old: Derived, fact: ClassicalFact) -> Derived:
        return self._left(old, new.antecedent, lambda refutation: refutation.apply(fact))

    def RW(self, new: Conditional, old: Derived, fact: ClassicalFact) -> Derived:
        return self._right(old, new.consequent, lambda refutation: refutation.apply(fact))

    def VCM(self, new: Conditional, old: Derived) -> Derived:
        a, before = old.conditional.sides
        common = self._shapes.conjuncts(before) & self._shapes.conjuncts(new.antecedent)
        b, c = conj(*self._parts(before, common)), new.consequent
        term = self._fitted(old, Conditional(a, compound("and", (b, c))))
        return self._by("VCM", Conditional(compound("and", (a, b)), c), term)

    def OR(self, new: Conditional, one: Derived, two: Derived, *exclusion: str) -> Derived:
        (a, c), b = one.conditional.sides, two.conditional.antecedent
        terms = one.term, self._fitted(two, Conditional(b, c)), *exclusion
        return self._by(
            "XOR" if exclusion else "OR", Conditional(compound("or", (a, b)), c), *terms
        )

    def XOR(self, new: Conditional, one: Derived, two: Derived, fact: ClassicalFact) -> Derived:
        exclusion = neg(compound("and", tuple(fact.formulas)))
        return self.OR(
            new, one, two, self._valid(exclusion, lambda refutation: refutation.apply(fact))
        )

    def AND(self, new: Conditional, one: Derived, two: Derived) -> Derived:
        (a, b), c = one.conditional.sides, two.conditional.consequent
        terms = one.term, self._fitted(two, Conditional(a, c))
        return self._by("AND", Conditional(a, compound("and", (b, c))), *terms)

    def WAND(self, new: Conditional, one: Derived, two: Derived) -> Derived:
        shapes = self._shapes
        for main, null in (one, two), (two, one):
            (a, b), nulled = main.conditional.sides, null.conditional.antecedent
            gained, denied = shapes.conjuncts(new.consequent), shapes.conjuncts(nulled)
            options = self._parts(new.consequent, gained - shapes.conjuncts(b) or gained)
            options += map(neg, self._parts(nulled, denied - shapes.conjuncts(a) or denied))
            for c in (*options, FALSE, TRUE):
                wanted, result = (
                    Conditional(falsified(Conditional(a, c)), FALSE),
                    compound("and", (b, c)),
                )
                if shapes.matches(null.conditional, *wanted.sides) and shapes.matches(
                    new, a, result
                ):
                    return self._by(
                        "WAND", Conditional(a, result), main.term, self._fitted(null, wanted)
                    )
        raise AssertionError("a confirmed step fits its rule")

    def CC(self, new: Conditional, one: Derived, two: Derived) -> Derived:
        wanted = Conditional(verified(one.conditional), two.conditional.consequent)
        result = Conditional(one.conditional.antecedent, wanted.consequent)
        if self._shapes.matches(two.conditional, *wanted.sides) and self._shapes.matches(
            new, *result.sides
        ):
            return self._by("CC", result, one.term, self._fitted(two, wanted))
        return self.CC(new, two, one)

    def CM(self, new: Conditional, one: Derived, two: Derived) -> Derived:
        result = Conditional(verified(one.conditional), two.conditional.consequent)
        if not self._shapes.matches(new, *result.sides):
            return self.CM(new, two, one)
        wanted = Conditional(one.conditional.antecedent, result.consequent)
        return self._by("CM", result, one.term, self._fitted(two, wanted))

    def _by(self, rule: str, conclusion: Conditional, *terms: str) -> Derived:
        return Derived(f"({' '.join([f'.{rule}', *terms])})", conclusion)

    def _parts(self, formula: Formula, shapes: set[Formula]) -> list[Formula]:
        """The first subformula of each of these shapes. A set's order would vary between runs."""
        first: dict[Formula, Formula] = {}
        for node in subformulas([formula]):
            first.setdefault(self._shapes.of(node), node)
        return [node for shape, node in first.items() if shape in shapes]

    def _fitted(self, found: Derived, wanted: Conditional) -> str:
        """A term for a conditional of the same shape."""
        return self._right(self._left(found, wanted.antecedent), wanted.consequent).term

    def _left(self, found: Derived, new: Formula, reason: "Reason | None" = None) -> Derived:
        old, consequent = found.conditional.sides
        if self._file.binary(old) is self._file.binary(new):
            return found

        def both_ways(refutation: LeanRefutation) -> None:
            (reason or _rearranged(old, new))(refutation)
            refutation.derive([], [refutation.literal(old)])

        fact = self._valid(iff(old, new), both_ways)
        return self._by("LLE", Conditional(new, consequent), found.term, fact)

    def _right(self, found: Derived, new: Formula, reason: "Reason | None" = None) -> Derived:
        antecedent, old = found.conditional.sides
        if self._file.binary(old) is self._file.binary(new):
            return found
        fact = self._valid(implies(old, new), reason or _rearranged(old, new))
        return self._by("RW", Conditional(antecedent, new), found.term, fact)

    def _valid(self, formula: Formula, reason: "Reason") -> str:
        if formula not in self._facts:
            refutation = LeanRefutation(self._file, [neg(formula)])
            reason(refutation)
            proof = f"Refutation.valid {refutation.text()} {DECIDE}"
            claim = f"Valid {self._file.formula(formula)}"
            self._facts[formula] = self._file.theorem("fact", claim, proof)
        return self._facts[formula]


Reason = Callable[[LeanRefutation], None]


def _rearranged(old: Formula, new: Formula) -> Reason:
    def reason(refutation: LeanRefutation) -> None:
        a, b = refutation.literal(old), refutation.literal(new)
        if not (refutation.follows([a ^ 1, b]) and refutation.follows([a, b ^ 1])):
            refutation.equate_shapes([old, new])

    return reason
