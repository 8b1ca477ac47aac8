"""The rules of a base and their assumptions, cut down to those that bear on one case.

Three steps change no inherited interval:

- A rule that no chain of statements links to the case holds of it just as it stands.
- Premises that enough mass outside the case can always meet are left out.
- If all that is left speaks of the case alone, the case becomes certain, and what it settles is
  put into the formulas. Classes to which it belongs then link nothing.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal, NamedTuple

from amplia.logic.checker.classical import Substitution
from amplia.logic.concurrency import Turns, cached
from amplia.logic.deadline import check_time
from amplia.logic.groups import connected
from amplia.logic.language.base import Base, Conditional, Statement
from amplia.logic.language.formula import (
    FALSE,
    TRUE,
    Formula,
    atom,
    atoms_of,
    conj,
    conjuncts,
    disj,
    neg,
    opposite,
)
from amplia.logic.solving.sat import Solver
from amplia.probability.checker.assumptions import contexts, is_uncertain
from amplia.probability.checker.constraints import Constraints, numbered
from amplia.probability.inherited.signature import Signature
from amplia.probability.variables import as_conjunction, strict_parts

Role = Literal["certain", "stated", "unlinked", "optional"]
"""An assumption is optional, unless nothing links its rule to the case and so it cannot fail."""
_ZERO, _ONE = Fraction(0), Fraction(1)


@dataclass(frozen=True, eq=False)
class Premise:
    """A statement of the base, or an assumption, which has a part of the case as its context."""

    role: Role
    conditional: Conditional
    lower: Fraction = _ONE
    upper: Fraction = _ONE
    rule: int = -1
    """The position in the base, unless it is certain."""
    context: Formula = TRUE

    @cached
    def antecedent(self) -> Formula:
        """With the context."""
        return conj(*conjuncts(self.conditional.antecedent), *conjuncts(self.context))

    @cached
    def statement(self) -> Statement:
        """As a linear program takes it."""
        conditional = Conditional(self.antecedent, self.conditional.consequent)
        return Statement("", conditional, self.lower, self.upper)

    @cached
    def default(self) -> Conditional:
        """Mass on a world helps the premise if it verifies this, and harms if it falsifies it."""
        result = self.conditional.consequent
        wanted = [result] * (self.lower > 0) + [opposite(result)] * (self.upper < 1)
        return Conditional(self.antecedent, conj(*wanted))

    @cached
    def constrains(self) -> bool:
        """If not, it is an assumption that only asks for its antecedent to be possible."""
        return self.lower > 0 or self.upper < 1

    @cached
    def atoms(self) -> list[str]:
        """Those of both sides."""
        return atoms_of([self.antecedent, self.conditional.consequent])


class Setting(NamedTuple):
    """Premises under which formulas have the probabilities that they have in the case."""

    premises: list[Premise]
    given: Formula
    """The case, or `true` if it has become certain."""
    settled: Substitution
    """Puts a formula in the premises' terms."""


class Reduction:
    """The premises for one case. The base must cover its thresholds."""

    def __init__(self, base: Base, signature: Signature, case: Formula) -> None:
        self._case, self.signature = case, signature
        self.contexts = contexts(base, case)
        rules = [index for index in numbered(base) if not base.statements[index].declares]
        self._certain = Constraints.of(base, rules).certain
        scopes = [self.signature.scope(*s.conditional.sides) for s in base.statements]
        scopes.append(self.signature.scope(case))
        groups = connected(range(len(scopes)), scopes.__getitem__)
        linked = set(next(group for group in groups if group[-1] == len(base.statements)))
        stated = [
            Premise("stated", s.conditional, s.lower or _ZERO, s.upper or _ZERO, index)
            for index, s in enumerate(base.statements)
            if is_uncertain(s)
        ]
        self._unlinked = [each for each in stated if each.rule not in linked and each.constrains]
        self._linked = [each for each in stated if each.rule in linked]
        solver, self._turns = Solver(), Turns()
        self._solver: Solver | None = solver
        declared = (s.conditional.material for s in base.statements if s.declares)
        self._logic = conj(*self._certain, *declared)
        implied = set(solver.implied([solver.literal(self._logic), solver.literal(case)]))
        self._values = {
            name: TRUE if number in implied else FALSE
            for name, number in solver.atoms.items()
            if number in implied or -number in implied
        }
        self._settled = Substitution(lambda name: self._values.get(name) or atom(name))
        self._open = set(self.signature.of_atoms(solver.atoms.keys() - self._values.keys()))

    def allows(self, formula: Formula) -> bool:
        """Whether what is certain leaves the formula possible."""
        with self._turns.turn():
            solver, self._solver = self._solver or Solver(), None  # One that is cut short is lost.
            is_allowed = solver.solve([solver.literal(self._logic), *solver.literals(formula)])
            self._solver = solver
        return is_allowed

    def plainly_settles(self, formula: Formula) -> bool:
        """Whether the case and what is certain make it true or false, by unit propagation."""
        return self._settled[formula] in (TRUE, FALSE)

    def tight(self) -> Setting:
        """The premises without any assumption."""
        inside, outside = ([p for p in each if p.role == "stated"] for each in self._left)
        return self._setting(inside, outside + self._unlinked)

    def inherited(self, thorough: bool = False) -> Setting:
        """The premises with the assumptions. To be thorough takes two linear programs a premise."""
        inside, outside = self._left
        if thorough:
            outside = [each for each in outside if not self._has_room(each, outside)]
        unlinked = [replace(each, role="unlinked", context=self._case) for each in self._unlinked]
        return self._setting(inside + unlinked, outside)

    @cached
    def _left(self) -> tuple[list[Premise], list[Premise]]:
        """The premises that speak of the case alone, and the others that no world tolerates."""
        inside, others, parts = [], [], set(conjuncts(self._case))
        assumed = (replace(p, role="optional", context=self.contexts[p.rule]) for p in self._linked)
        for premise in (*(each for each in self._linked if each.constrains), *assumed):
            check_time()
            if not parts.issubset(conjuncts(premise.antecedent)):
                others.append(premise)
            elif self._settled[premise.conditional.antecedent] is not FALSE:
                inside.append(premise)
        encoding = self.signature.encoding((p.default for p in others), self._case, *self._certain)
        encoding.solver.require([*self._certain, neg(self._case)])
        outside: list[Premise] = []
        for index in encoding.untolerated(range(len(others))):
            is_outside = encoding.solver.solve(encoding.antecedents[index])
            (outside if is_outside else inside).append(others[index])
        return inside, outside

    def _has_room(self, premise: Premise, outside: list[Premise]) -> bool:
        """Whether mass outside the case can meet the others, and go past each limit of this one."""
        certain = (Statement.of_strict("", each) for each in (*self._certain, neg(self._case)))
        others = (each.statement for each in outside if each.statement != premise.statement)
        statements = [*others, *certain]
        goal = premise.statement.conditional
        names = atoms_of([*goal.sides, *(s for each in statements for s in each.conditional.sides)])
        program = self.signature.program(statements, names)
        ends = (goal, premise.lower), (goal.contrary, 1 - premise.upper)
        return all(program.maximum(each).value > least for each, least in ends)

    def _setting(self, inside: list[Premise], outside: list[Premise]) -> Setting:
        if outside and self._case is not TRUE:
            unchanged = Substitution(atom)
            certain = _clauses(map(unchanged.__getitem__, self._certain))
            return Setting([*_distinct(outside + inside), *certain], self._case, unchanged)
        settled, rules = self._settled, []
        for premise in outside + inside:
            check_time()
            sides = Conditional(*(settled[side] for side in premise.conditional.sides))
            if sides.antecedent is not FALSE:
                rules.append(replace(premise, conditional=sides, context=TRUE))
        return Setting([*_distinct(rules), *self._certain_in_case], TRUE, settled)

    @cached
    def _certain_in_case(self) -> list[Premise]:
        """With what the case settles of each attribute that it leaves partly open."""
        partial: dict[str, list[Formula]] = {}
        for name, value in self._values.items():
            if (variable := self.signature.of_atom(name)) in self._open:
                literal = atom(name) if value is TRUE else neg(atom(name))
                partial.setdefault(variable, []).append(literal)
        known = [Premise("certain", Conditional(TRUE, conj(*each))) for each in partial.values()]
        return [*known, *_clauses(self._settled[each] for each in (*self._certain, self._case))]


def _distinct(premises: list[Premise]) -> list[Premise]:
    """An assumption that says what a rule states is left with its antecedent."""
    stated = {p.statement for p in premises if p.role == "stated"}
    return [
        replace(p, conditional=Conditional(p.conditional.antecedent, TRUE), lower=_ZERO, upper=_ONE)
        if p.role == "optional" and p.statement in stated
        else p
        for p in premises
    ]


def _clauses(formulas: Iterable[Formula]) -> Iterator[Premise]:
    """Narrow certain premises, each with the conjunction that it rules out."""
    for formula in formulas:
        check_time()
        for whole in strict_parts(formula):
            ways = [whole]
            if whole.op == "iff":
                ways = [disj(opposite(a), b) for a, b in (whole.args, whole.args[::-1])]
                ways = [part for way in ways for part in strict_parts(way)]
            for part in ways:
                yield Premise("certain", Conditional(conj(*flattened(opposite(part))), FALSE))


def flattened(formula: Formula) -> list[Formula]:
    """The conjuncts of the formula and of its conjuncts, looking through negations."""
    found, pending, seen = [], [formula], set()
    while pending:
        if (node := pending.pop()) not in seen:
            seen.add(node)
            if (parts := as_conjunction(node)) is None:
                found.append(node)
            else:
                pending += reversed(parts)
    return found
