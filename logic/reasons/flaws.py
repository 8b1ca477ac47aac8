"""Rules that are repeated, that can never apply, or that conflict."""

from collections.abc import Collection, Iterator
from fractions import Fraction
from typing import NamedTuple

from amplia.logic.language.base import Base, Conditional, Statement
from amplia.logic.language.formula import FALSE, TRUE, Formula, atoms_of, conjuncts
from amplia.logic.reasoner import Reasoner
from amplia.logic.reasons.modules import Modules
from amplia.logic.reasons.subjects import as_written
from amplia.logic.solving.encoding import Encoding
from amplia.logic.solving.support import minimal


class Exclusion(NamedTuple):
    """A premise's condition, and a minimal set of premises that rule it out."""

    premise: int
    condition: Formula
    by: list[int]


def repetitions(base: Base) -> Iterator[tuple[int, int]]:
    """Each statement that says no more than another of the same wording, with that other."""
    groups: dict[object, list[int]] = {}
    preferred = base.in_preferences
    for index, statement in enumerate(base.statements):
        if not statement.declares and statement.column is None:
            sides = (frozenset(conjuncts(side)) for side in statement.conditional.sides)
            steering = statement.strength, statement.label in preferred and statement.label
            groups.setdefault((*sides, statement.reading, steering), []).append(index)
    for group in groups.values():
        # In this order, a statement comes after all those whose numbers imply its own.
        ranges = {index: _range(base.statements[index]) for index in group}
        narrowest = None
        for index in sorted(group, key=lambda index: (-ranges[index][0], ranges[index][1])):
            if narrowest is not None and ranges[narrowest][1] <= ranges[index][1]:
                yield index, narrowest
            else:
                narrowest = index


def _range(statement: Statement) -> tuple[Fraction, Fraction]:
    if statement.lower is None or statement.upper is None:
        return Fraction(-1), Fraction(1)
    return statement.lower, statement.upper


def inapplicable(reasoner: Reasoner) -> Iterator[Exclusion]:
    """The statements whose condition the strict statements rule out, by index in `stated`."""
    base = reasoner.stated
    strict = [index for index, statement in enumerate(base.statements) if statement.strict]
    ranked = set(reasoner.base.labels(tuple(reasoner.partition.rank_of)))
    rules = {i: as_written(s) for i, s in enumerate(base.statements) if s.label not in ranked}
    # `A => false` says in so many words that A is impossible.
    conditions = {
        index: rule.antecedent
        for index, rule in rules.items()
        if rule.antecedent is not TRUE and rule.consequent is not FALSE
    }
    indices = list(conditions)
    encoding = Encoding(
        Base(tuple(Statement("", Conditional(c, TRUE)) for c in conditions.values()))
    )
    encoding.solver.require(base.statements[index].conditional.material for index in strict)
    met = encoding.verifiable(range(len(indices)), [])
    unmet = {index: conditions[index] for i, index in enumerate(indices) if i not in met}
    if unmet:
        yield from _exclusions(base, strict, unmet)


def conflicts(reasoner: Reasoner, skipping: Collection[str]) -> Iterator[Exclusion]:
    """The other defaults of infinite rank, by index in `base`."""
    statements, infinite = reasoner.base.statements, reasoner.partition.infinite
    conditions = {
        index: rule.conditional.antecedent
        for index in infinite
        if not (rule := statements[index]).strict
        and rule.label not in skipping
        and rule.conditional.consequent is not FALSE
    }
    if conditions:
        yield from _exclusions(reasoner.base, infinite, conditions)


def _exclusions(
    base: Base, among: list[int], conditions: dict[int, Formula]
) -> Iterator[Exclusion]:
    whole = Reasoner(Base(tuple(base.statements[index] for index in among)))
    modules = Modules(whole.base)
    causes: dict[Formula, list[int]] = {}
    for index, condition in conditions.items():
        if condition not in causes:
            near = modules.around(atoms_of([condition])).premises
            local = whole.part(near)
            with local.working():
                refuting = local.classical(Conditional(condition, FALSE))
                needed = minimal(list(range(len(near))), refuting)
            causes[condition] = [among[near[i]] for i in needed]
        yield Exclusion(index, condition, causes[condition])
