"""How the outcomes of complete cases differ between two bases, in system W.

One solver holds most normal worlds of both bases for one unknown case. It finds a case in which a
value of one outcome is missing from the other, makes that case smallest, and then rules out its
kind: its pair of outcomes with their deciding rules. When no kind is left, no other case changes.
"""

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from amplia.logic.errors import InputError
from amplia.logic.groups import connected
from amplia.logic.language.attributes import Attribute, Categorical, Numeric
from amplia.logic.language.base import Base, Conditional, Statement
from amplia.logic.language.formula import FALSE, TRUE, Formula, World, atom, conj, neg
from amplia.logic.language.notation import KB
from amplia.logic.reasoner import Reasoner
from amplia.logic.reasons.circumscription import Check, Circumscription, RefiningSolver, WorldTerm
from amplia.logic.reasons.inputs import case_names
from amplia.logic.reasons.outcomes import (
    CompleteCases,
    NormalPair,
    SubjectOutcome,
    case_formula,
    described,
    outcome_formula,
    smallest_case,
)
from amplia.logic.reasons.subjects import subjects
from amplia.logic.solving.sat import ALWAYS, Model, Solver
from amplia.logic.solving.support import minimal
from amplia.logic.systems.w import SystemW


class Side(NamedTuple):
    """What one base makes of a case."""

    outcome: Formula
    """What follows about the subject: `true` if nothing does, `false` in an impossible case."""
    rules: list[str]
    """The rule that decides, those that tie, or those that rule the case out."""


class CaseChange(NamedTuple):
    """Cases in which the outcome differs. Without a subject, one base rules them out."""

    subject: str | None
    case: Formula
    old: Side
    new: Side


class Comparer:
    """Compares two bases."""

    def __init__(self, old: Base, new: Base) -> None:
        self.vocabulary = _vocabulary(old, new)
        self.names = case_names(old, new)
        """What a case sets."""
        self._fixed = [a for name in self.names for a in self.vocabulary.atoms_by_subject[name]]
        self._reasoners = [Reasoner(_widened(base, self.vocabulary)) for base in (old, new)]
        self._cases = [CompleteCases(SystemW(each), self._fixed) for each in self._reasoners]
        self._changed = _changed(*self._reasoners)

    def subjects(self) -> list[str]:
        """The names that a case does not set, and that rules link to a changed statement."""
        bases = [reasoner.base for reasoner in self._reasoners]
        rules = [rule for base in bases for rule in base.statements]
        changed = [*self._changed[0], *(len(bases[0].statements) + i for i in self._changed[1])]
        near = (rules[index] for part in self._parts(rules, changed) for index in part)
        found = subjects(*(side for rule in near for side in rule.conditional.sides))
        found.difference_update(self.names)
        return [name for name in self.vocabulary.atoms_by_subject if name in found]

    def _parts(self, rules: Sequence[Statement], starts: list[int]) -> Iterator[list[int]]:
        """For each of some rules, those linked to it by names that a case does not set."""
        fixed, wanted = set(self.names), set(starts)
        parts = connected(
            range(len(rules)), lambda i: subjects(*rules[i].conditional.sides) - fixed
        )
        return (part for part in parts if not wanted.isdisjoint(part))

    def changes(self, about: Sequence[str]) -> Iterator[CaseChange]:
        """One smallest case for each kind of change in these subjects, then in what is possible."""
        solver, fixed = self._new_solver()
        pairs = [NormalPair(solver, SystemW(each), fixed) for each in self._reasoners]
        solver.add([self._is_affected(solver, fixed)])
        for subject in about:
            yield from self._in_subject(solver, [SubjectOutcome(pair, subject) for pair in pairs])
        for side in 0, 1:
            yield from self._ruled_out(side)

    def _new_solver(self) -> tuple[RefiningSolver, dict[str, int]]:
        """A solver, with literals for a case that has one value of each attribute."""
        solver = RefiningSolver()
        case = WorldTerm(solver, {name: solver.fresh() for name in self._fixed}, [])
        for attribute in filter(None, map(self.vocabulary.attributes.get, self.names)):
            solver.add([case.literal(attribute.constraint)])
        return solver, case.atoms

    def _is_affected(self, solver: RefiningSolver, fixed: dict[str, int]) -> int:
        """A case in which no changed statement can be falsified has its worlds in one order."""
        atoms = {name: fixed.get(name) or solver.fresh() for name in self.vocabulary.atoms}
        term, (old, _) = WorldTerm(solver, atoms, []), self._reasoners
        for index in set(old.partition.infinite).difference(self._changed[0]):
            solver.add([term.literal(old.base.statements[index].conditional.material)])
        return solver.any_of(
            term.literal(reasoner.base.statements[index].conditional.falsified)
            for reasoner, indices in zip(self._reasoners, self._changed, strict=True)
            for index in indices
        )

    def _in_subject(
        self, solver: RefiningSolver, outcomes: list[SubjectOutcome]
    ) -> Iterator[CaseChange]:
        old, new = outcomes
        searching = solver.fresh()
        solver.add([-searching, new.lacks(old.pair.first), old.lacks(new.pair.first)])
        for each in outcomes:
            solver.add([-searching, each.is_open, each.is_decided])
        deciding = [[o.deciding(o.pair.first), o.deciding(o.pair.second)] for o in outcomes]
        checks = [each.pair.worlds.check for each in outcomes]
        checks += old.check_lacking, new.check_lacking, old.check_decided, new.check_decided
        while True:
            with solver.checking(*checks):
                if not solver.solve([searching]):
                    break
                model = solver.model()
                kinds = [_kind(*each, model) for each in zip(outcomes, deciding, strict=True)]
                literals = [literal for literal, _ in kinds]
                case = smallest_case(solver, old.pair.worlds.fixed, [searching, *literals])
            assert case is not None
            solver.add([-searching, *(-literal for literal in literals)])
            yield self._told(old.subject, case, [rules for _, rules in kinds])
        solver.add([-searching])

    def _told(self, subject: str, case: World, rules: list[list[int | None]]) -> CaseChange:
        """The change, with no more of the case than fixes both outcomes."""
        kept, others = described(self.vocabulary, self._fixed, case)
        sides = []
        for cases, deciding in zip(self._cases, rules, strict=True):
            base, outcome = cases.pair.base, cases.outcome(subject, case)
            kept += cases.needed(subject, outcome, deciding, kept, others)
            others = [part for part in others if part not in kept]
            labels = base.labels(sorted({index for index in deciding if index is not None}))
            sides.append(Side(outcome_formula(base, subject, outcome), labels))
        return CaseChange(subject, case_formula(self.vocabulary, kept), *sides)

    def _ruled_out(self, side: int) -> Iterator[CaseChange]:
        """For each changed statement of infinite rank, a case that only this side rules out."""
        strict, lenient = self._reasoners[side], SystemW(self._reasoners[1 - side])
        infinite, own = strict.partition.infinite, set(self._changed[side])
        rules = [strict.base.statements[index] for index in infinite]
        changed = [position for position, index in enumerate(infinite) if index in own]
        solver, fixed = self._new_solver()
        term = Circumscription(solver, lenient, fixed).possible_world()
        for part in self._parts(rules, changed):
            claim, holding = solver.fresh(), conj(*(rules[i].conditional.material for i in part))
            for index in sorted(set(part).intersection(changed)):
                kind = [claim, term.literal(rules[index].conditional.falsified)]
                with solver.checking(_has_no_model(holding, solver, claim, term, fixed)):
                    case = smallest_case(solver, fixed, kind)
                if case is not None:
                    formula, labels = self._excluding(strict, case)
                    sides = Side(FALSE, labels), Side(TRUE, [])
                    yield CaseChange(None, formula, sides[side], sides[1 - side])

    def _excluding(self, reasoner: Reasoner, case: World) -> tuple[Formula, list[str]]:
        """As little of a case as the base rules out, with statements that do so."""
        true, others = described(self.vocabulary, self._fixed, case)
        with reasoner.working():
            solver = reasoner.encoding.solver
            given = reasoner.possible() + solver.literals(conj(*true))
            parts = {solver.literal(part): part for part in others}
            solver.solve([*given, *parts])
            true += map(parts.__getitem__, solver.minimal_core(given, list(parts)))
            formula = case_formula(self.vocabulary, true)
            refuting = reasoner.classical(Conditional(formula, FALSE))
            return formula, reasoner.base.labels(minimal(reasoner.partition.infinite, refuting))


def _has_no_model(
    formula: Formula, solver: Solver, claim: int, term: WorldTerm, fixed: Container[str]
) -> Check:
    """A check of the claim that the formula is false in every world with a term's fixed atoms."""
    own = Solver()
    own.require([formula])

    def check(model: Model) -> bool:
        world = term.world(model)
        pins = dict(zip(own.atoms, own.pinning(world), strict=True))
        own.prefer(list(pins.values()))
        if not own.solve(given := [pins[name] for name in pins if name in fixed]):
            return True
        nearest = own.least(given, own.model(), [-pin for pin in pins.values()])
        setting = {n: -ALWAYS if n in world else ALWAYS for n in pins if pins[n] not in nearest}
        solver.add([-claim, -WorldTerm(solver, term.atoms | setting, []).literal(formula)])
        return False

    return check


def _kind(
    outcome: SubjectOutcome, deciding: list[dict[int | None, int]], model: Model
) -> tuple[int, list[int | None]]:
    """A literal for the outcomes like a model's, with the rules that decide in its worlds."""
    solver, first = outcome.pair.solver, outcome.pair.first
    one, other = (next(rule for rule in each if each[rule] in model) for each in deciding)
    if outcome.is_open not in model:
        value = first.literal(outcome.value(first, model))
        return solver.all_of([-outcome.is_open, value, deciding[0][one]]), [one]
    # A strict rule that some world verifies is no side of a tie.
    defaults = outcome.pair.ranked.partition.rank_of
    one, other = (rule if rule in defaults else None for rule in (one, other))
    left, right = (
        own | {None: solver.any_of(own[rule] for rule in own if rule not in defaults)}
        for own in deciding
    )
    ways = (solver.all_of([left[a], right[b]]) for a, b in ((one, other), (other, one)))
    return solver.all_of([outcome.is_open, solver.any_of(ways)]), [one, other]


def _changed(*reasoners: Reasoner) -> list[list[int]]:
    """For each base, the premises that the other lacks, or has at another rank."""
    keys = [
        [(rule.conditional, r.partition.number_of(i)) for i, rule in enumerate(r.base.statements)]
        for r in reasoners
    ]
    shared = set(keys[0]).intersection(keys[1])
    return [[index for index, key in enumerate(own) if key not in shared] for own in keys]


def _vocabulary(old: Base, new: Base) -> Base:
    """A base that declares the names of both, with all their values and thresholds."""
    attributes: dict[str, Attribute] = {}
    for name in dict.fromkeys([*old.attributes, *new.attributes]):
        own = [b.attributes.get(name) for b in (old, new) if name in b.atoms_by_subject]
        if len({each.kind if isinstance(each, Numeric) else type(each) for each in own}) > 1:
            raise InputError(
                f"{KB.spell(name)} is declared as different kinds of thing in the two bases, so "
                "no case can be put to both"
            )
        values = [value for each in own if isinstance(each, Categorical) for value in each.values]
        merged = Categorical(name, tuple(dict.fromkeys(values)))
        attributes[name] = merged if values else next(filter(None, own))
    atoms = tuple(dict.fromkeys([*old.atoms, *new.atoms]))
    declarations = (Statement.of_attribute(name, each) for name, each in attributes.items())
    return Base.of(declarations, atoms).covering(*map(atom, atoms))


def _widened(base: Base, vocabulary: Base) -> Base:
    """The base with the other's names too. It rules out the values that only the other has."""
    statements = list(base.statements)
    for name, attribute in vocabulary.attributes.items():
        own = base.attributes.get(name)
        if own is None:
            statements.append(Statement.of_attribute(f'"{name}', attribute))
        elif isinstance(own, Categorical) and isinstance(attribute, Categorical):
            label = next(rule.label for rule in statements if rule.declares is own)
            lacking = (attribute.has(v) for v in attribute.values if v not in own.value_set)
            statements += (Statement.of_strict(label, neg(value)) for value in lacking)
    widened = replace(base, statements=tuple(statements), declared=vocabulary.atoms)
    return widened.covering(*map(atom, vocabulary.atoms))
