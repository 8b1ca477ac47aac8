"""The rules of systems O and P, as Thorn and Schurz give them, one method each."""

from amplia.logic.checker.classical import Refuter, refute
from amplia.logic.checker.document import query_text
from amplia.logic.checker.fields import require
from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import (
    FALSE,
    Formula,
    bottom_up,
    compound,
    conj,
    conjuncts,
    disj,
    disjuncts,
    iff,
    neg,
    opposite,
)
from amplia.logic.language.notation import brief

O_RULES = ("REF", "LLE", "RW", "VCM", "XOR", "WAND")
P_RULES = ("REF", "LLE", "RW", "AND", "CC", "CM", "OR")
INPUTS = {
    "REF": 0,
    "LLE": 1,
    "RW": 1,
    "VCM": 1,
    "XOR": 2,
    "WAND": 2,
    "AND": 2,
    "CC": 2,
    "CM": 2,
    "OR": 2,
}


class Shapes:
    """Compares formulas up to the order, repetition and units of & and |, and double negation."""

    def __init__(self) -> None:
        self._shapes: dict[Formula, Formula] = {}

    def of(self, formula: Formula) -> Formula:
        """One representative of the formulas that count as the same."""
        for node in bottom_up(formula, self._shapes):
            args = [self._shapes[part] for part in node.args]
            if node.op in ("and", "or"):
                split, join = (conjuncts, conj) if node.op == "and" else (disjuncts, disj)
                shape = join(*sorted({piece for part in args for piece in split(part)}, key=id))
            elif node.op == "not":
                shape = opposite(args[0])
            else:
                shape = compound(node.op, tuple(args), node.name)
            self._shapes[node] = shape
        return self._shapes[formula]

    def key(self, conditional: Conditional) -> tuple[Formula, Formula]:
        return self.of(conditional.antecedent), self.of(conditional.consequent)

    def same(self, left: Formula, right: Formula) -> bool:
        return self.of(left) is self.of(right)

    def matches(self, found: Conditional, antecedent: Formula, consequent: Formula) -> bool:
        return self.same(found.antecedent, antecedent) and self.same(found.consequent, consequent)

    def conjuncts(self, formula: Formula) -> set[Formula]:
        return set(conjuncts(self.of(formula)))


class Rules(Shapes):
    """Each method takes the conclusion and then the inputs, and rejects a wrong use of its rule."""

    def __init__(self, refuter: Refuter) -> None:
        super().__init__()
        self._refuter = refuter

    def premise(self, new: Conditional, stated: Conditional, complaint: str) -> None:
        if not self.matches(new, *stated.sides):
            require(new.consequent is FALSE and stated.consequent is FALSE, complaint)
            differ = neg(iff(new.antecedent, stated.antecedent))
            refute([differ], self._refuter, f"{complaint}, which rules out something else")

    def REF(self, new: Conditional) -> None:
        require(self.same(*new.sides), "the two sides differ; REF gives A => A")

    def LLE(self, new: Conditional, old: Conditional) -> None:
        require(self.same(new.consequent, old.consequent), "LLE may change only the antecedent")
        differ = neg(iff(old.antecedent, new.antecedent))
        complaint = f"{brief(old.antecedent)} is not equivalent to {brief(new.antecedent)}"
        refute([differ], self._refuter, complaint)

    def RW(self, new: Conditional, old: Conditional) -> None:
        require(self.same(new.antecedent, old.antecedent), "RW may change only the consequent")
        complaint = f"{brief(old.consequent)} does not imply {brief(new.consequent)}"
        refute([old.consequent, neg(new.consequent)], self._refuter, complaint)

    def VCM(self, new: Conditional, old: Conditional) -> None:
        moved = conj(*self.conjuncts(old.consequent) & self.conjuncts(new.antecedent))
        fits = self.same(old.consequent, conj(moved, new.consequent))
        fits = fits and self.same(new.antecedent, conj(old.antecedent, moved))
        require(fits, "the steps do not fit: from A => B & C, VCM gives A & B => C")

    def OR(self, new: Conditional, one: Conditional, two: Conditional) -> None:
        complaint = "the steps cited must have the same consequent"
        require(self.same(one.consequent, two.consequent), complaint)
        self._concludes(new, disj(one.antecedent, two.antecedent), one.consequent)

    def XOR(self, new: Conditional, one: Conditional, two: Conditional) -> None:
        self.OR(new, one, two)
        cases = f"{brief(one.antecedent)} and {brief(two.antecedent)}"
        complaint = f"XOR needs cases that exclude each other, but {cases} can both hold"
        refute([one.antecedent, two.antecedent], self._refuter, complaint)

    def AND(self, new: Conditional, one: Conditional, two: Conditional) -> None:
        complaint = "the steps cited must have the same antecedent"
        require(self.same(one.antecedent, two.antecedent), complaint)
        self._concludes(new, one.antecedent, conj(one.consequent, two.consequent))

    def WAND(self, new: Conditional, one: Conditional, two: Conditional) -> None:
        def fits(main: Conditional, null: Conditional) -> bool:
            a, b = main.sides
            # Either C or !C is a single conjunct: one that is new, if any is.
            gained, denied = self.conjuncts(new.consequent), self.conjuncts(null.antecedent)
            gained = gained - self.conjuncts(b) or gained
            denied = denied - self.conjuncts(a) or denied
            return any(
                self.matches(null, conj(a, neg(c)), FALSE) and self.matches(new, a, conj(b, c))
                for c in (*gained, *map(neg, denied), FALSE, neg(FALSE))
            )

        complaint = "the steps do not fit: from A => B and A & !C => false, WAND gives A => B & C"
        require(fits(one, two) or fits(two, one), complaint)

    def CC(self, new: Conditional, one: Conditional, two: Conditional) -> None:
        fits = any(
            self.same(second.antecedent, first.verified)
            and self.matches(new, first.antecedent, second.consequent)
            for first, second in ((one, two), (two, one))
        )
        require(fits, "the steps do not fit: from A => B and A & B => C, CC gives A => C")

    def CM(self, new: Conditional, one: Conditional, two: Conditional) -> None:
        fits = self.same(one.antecedent, two.antecedent) and any(
            self.matches(new, first.verified, second.consequent)
            for first, second in ((one, two), (two, one))
        )
        require(fits, "the steps do not fit: from A => B and A => C, CM gives A & B => C")

    def _concludes(self, new: Conditional, antecedent: Formula, consequent: Formula) -> None:
        given = query_text(Conditional(antecedent, consequent))
        complaint = f"from the steps cited, the rule gives {given}"
        require(self.matches(new, antecedent, consequent), complaint)
