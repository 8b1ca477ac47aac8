"""A derivation of the query, step by step, under the rules of O or of P.

The ten rules are those of Thorn and Schurz, one method each. A step's bound is the least of its
premises' probabilities in O, and 1 minus the sum of their improbabilities in P.
"""

from collections.abc import Collection, Sequence
from fractions import Fraction
from typing import Any

from amplia.logic.checker.classical import Refuter, refute
from amplia.logic.checker.document import query_text
from amplia.logic.checker.errors import BadBound, BadStep, Malformed, OtherClaim, within
from amplia.logic.checker.fields import bound, fields, listed, typed
from amplia.logic.checker.verdicts import Verdict, licensed_bound, reading_text
from amplia.logic.deadline import check_time
from amplia.logic.language.base import Base, Conditional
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
from amplia.logic.language.notation import brief, probability_text

O_RULES = ("REF", "LLE", "RW", "VCM", "XOR", "WAND")
P_RULES = ("REF", "LLE", "RW", "AND", "CC", "CM", "OR")
INPUTS = dict.fromkeys([*O_RULES, *P_RULES], 2) | {"REF": 0, "LLE": 1, "RW": 1, "VCM": 1}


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
            BadStep.unless(new.consequent is FALSE and stated.consequent is FALSE, complaint)
            differ = neg(iff(new.antecedent, stated.antecedent))
            refute([differ], self._refuter, f"{complaint}, which rules out something else")

    def REF(self, new: Conditional) -> None:
        BadStep.unless(self.same(*new.sides), "the two sides differ; REF gives A => A")

    def LLE(self, new: Conditional, old: Conditional) -> None:
        BadStep.unless(
            self.same(new.consequent, old.consequent), "LLE may change only the antecedent"
        )
        differ = neg(iff(old.antecedent, new.antecedent))
        complaint = f"{brief(old.antecedent)} is not equivalent to {brief(new.antecedent)}"
        refute([differ], self._refuter, complaint)

    def RW(self, new: Conditional, old: Conditional) -> None:
        BadStep.unless(
            self.same(new.antecedent, old.antecedent), "RW may change only the consequent"
        )
        complaint = f"{brief(old.consequent)} does not imply {brief(new.consequent)}"
        refute([old.consequent, neg(new.consequent)], self._refuter, complaint)

    def VCM(self, new: Conditional, old: Conditional) -> None:
        moved = conj(*self.conjuncts(old.consequent) & self.conjuncts(new.antecedent))
        fits = self.same(old.consequent, conj(moved, new.consequent))
        fits = fits and self.same(new.antecedent, conj(old.antecedent, moved))
        BadStep.unless(fits, "the steps do not fit: from A => B & C, VCM gives A & B => C")

    def OR(self, new: Conditional, one: Conditional, two: Conditional) -> None:
        complaint = "the steps cited must have the same consequent"
        BadStep.unless(self.same(one.consequent, two.consequent), complaint)
        self._concludes(new, disj(one.antecedent, two.antecedent), one.consequent)

    def XOR(self, new: Conditional, one: Conditional, two: Conditional) -> None:
        self.OR(new, one, two)
        cases = f"{brief(one.antecedent)} and {brief(two.antecedent)}"
        complaint = f"XOR needs cases that exclude each other, but {cases} can both hold"
        refute([one.antecedent, two.antecedent], self._refuter, complaint)

    def AND(self, new: Conditional, one: Conditional, two: Conditional) -> None:
        complaint = "the steps cited must have the same antecedent"
        BadStep.unless(self.same(one.antecedent, two.antecedent), complaint)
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
        BadStep.unless(fits(one, two) or fits(two, one), complaint)

    def CC(self, new: Conditional, one: Conditional, two: Conditional) -> None:
        fits = any(
            self.same(second.antecedent, first.verified)
            and self.matches(new, first.antecedent, second.consequent)
            for first, second in ((one, two), (two, one))
        )
        BadStep.unless(fits, "the steps do not fit: from A => B and A & B => C, CC gives A => C")

    def CM(self, new: Conditional, one: Conditional, two: Conditional) -> None:
        fits = self.same(one.antecedent, two.antecedent) and any(
            self.matches(new, first.verified, second.consequent)
            for first, second in ((one, two), (two, one))
        )
        BadStep.unless(fits, "the steps do not fit: from A => B and A => C, CM gives A & B => C")

    def _concludes(self, new: Conditional, antecedent: Formula, consequent: Formula) -> None:
        given = query_text(Conditional(antecedent, consequent))
        complaint = f"from the steps cited, the rule gives {given}"
        BadStep.unless(self.matches(new, antecedent, consequent), complaint)


class LineChecker:
    """Accepts or rejects one line at a time, and keeps the premises on which each one rests.

    In P any of the ten rules may be allowed, since P derives those of O.
    """

    def __init__(self, stated: Base, system: str, allowed: Collection[str], refuter: Refuter):
        Malformed.unless(set(allowed) <= set(INPUTS), "a rule is allowed that neither O nor P has")
        Malformed.unless(
            system != "o" or set(allowed) <= set(O_RULES), "a rule is allowed that O lacks"
        )
        self._stated, self._defaults = stated, stated.as_defaults
        self._indices = {s.label: index for index, s in enumerate(self._defaults.statements)}
        self._system, self._allowed, self._rules = system, allowed, Rules(refuter)
        self._lines: dict[int, tuple[Conditional, frozenset[int]]] = {}

    def premise(self, number: int, conclusion: Conditional, label: str) -> None:
        """Accept a line that states a premise, as its numbers have it read."""
        BadStep.unless(label in self._stated.by_label, f"the base has no premise '{label[:80]}'")
        statement = self._stated.by_label[label]
        BadStep.unless(label in self._indices, reading_text(statement))
        default = self._defaults.statements[self._indices[label]].conditional
        is_reread = statement.reading == "contrary"
        complaint = (
            reading_text(statement) if is_reread else f"the base's premise is {query_text(default)}"
        )
        self._rules.premise(conclusion, default, complaint)
        self._lines[number] = conclusion, frozenset([self._indices[label]])

    def step(self, number: int, conclusion: Conditional, rule: str, inputs: Sequence[int]) -> None:
        """Accept a line that a rule gives from lines that have been accepted."""
        check_time()
        BadStep.unless(rule in self._allowed, f"the rules allowed are {', '.join(self._allowed)}")
        complaint = f"{rule} needs {INPUTS[rule]} input(s), and this step has {len(inputs)}"
        BadStep.unless(len(inputs) == INPUTS[rule], complaint)
        BadStep.unless(
            all(each in self._lines for each in inputs), "a step may cite only earlier steps"
        )
        cited = [self._lines[each] for each in inputs]
        getattr(self._rules, rule)(conclusion, *(line[0] for line in cited))
        self._lines[number] = conclusion, frozenset().union(*(line[1] for line in cited))

    def bound(self, number: int, at_least: Fraction | None = None) -> Fraction | None:
        """The bound that an accepted line licenses, which must reach any that is claimed."""
        bound = licensed_bound(self._defaults, self._lines[number][1], self._system == "o")
        if at_least:
            licensed = "no bound" if bound is None else f"only {probability_text(bound)}"
            claimed = f"this step claims {probability_text(at_least)}"
            is_licensed = bound is not None and at_least <= bound
            BadBound.unless(is_licensed, f"{claimed}, and its premises license {licensed}")
        return bound


def confirm(verdict: Verdict, evidence: dict[str, Any]) -> Fraction | None:
    fields(evidence, "kind steps rules" if "rules" in evidence else "kind steps", "a derivation")
    usual = list(O_RULES if verdict.system == "o" else P_RULES)
    allowed = listed(evidence.get("rules", usual), str, "rules")
    steps = listed(evidence["steps"], dict, "steps")
    conclusions = [verdict.document.conditional(step.get("conclusion")) for step in steps]
    complaint = f"the last step is not the query, {query_text(verdict.query)}"
    OtherClaim.unless(conclusions[-1:] == [verdict.query], complaint)
    # A threshold that only a step has cuts a cell of its number in two, which changes no verdict.
    stated = verdict.document.base.covering(*(side for line in conclusions for side in line.sides))
    checker = LineChecker(stated, verdict.system, allowed, verdict.document.refuter)
    for number, (step, conclusion) in enumerate(zip(steps, conclusions, strict=True), 1):
        with within(f"step {number} ({typed(step.get('rule'), str, 'a rule')[:80]})"):
            _confirm_step(checker, number, conclusion, step)
    return checker.bound(len(steps))


def _confirm_step(
    checker: LineChecker, number: int, conclusion: Conditional, step: dict[str, Any]
) -> None:
    names = "rule conclusion bound at_least" if "at_least" in step else "rule conclusion bound"
    if step["rule"] == "PREMISE":
        label = fields(step, f"{names} label", "a premise's step")["label"]
        checker.premise(number, conclusion, typed(label, str, "a label"))
    else:
        inputs = listed(fields(step, f"{names} inputs", "a step")["inputs"], int, "inputs")
        checker.step(number, conclusion, step["rule"], inputs)
    licensed = checker.bound(number, bound(step.get("at_least")))
    BadBound.unless(bound(step["bound"]) == licensed, "its premises license another bound")
