"""The facts that a conclusion takes for granted, because the case does not state them.

A rule that speaks against a conclusion may apply or not, for all that the case says. The systems
then take it not to apply. That is an assumption if the conclusion would not follow where it did.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import neg
from typing import NamedTuple

from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import Formula, conj, conjuncts, opposite
from amplia.logic.reasoner import Reasoner, system_class
from amplia.logic.reasons.subjects import as_written, premises_concluding, subjects


def assumed_facts(
    reasoner: Reasoner, query: Conditional, system: str, used: Sequence[int]
) -> Iterator[Formula]:
    """Facts without any one of which a conclusion from these premises would not follow.

    They speak only of names that no default concludes. The shortest come first.
    """
    traits, base = system_class(system), reasoner.base
    is_strict = all(base.statements[index].strict for index in used)
    if traits.order is None or not traits.allows_exceptions or is_strict:
        return
    case, goal = query.sides
    concluding, concluded, rivalled = reasoner.derived(_concluding)
    about_goal = {index for topic in subjects(goal) for index in concluding.get(topic, ())}
    used = [*rivalled.intersection(used), *about_goal.intersection(used)]
    results = {as_written(base.statements[index]).consequent for index in used}
    topics = subjects(goal, *(base.statements[i].conditional.consequent for i in used))
    rules = (rule for topic in topics for rule in concluding.get(topic, {}).values())
    conditions, found = list[list[Formula]](), list[set[Formula]]()
    with reasoner.working():
        solver = reasoner.encoding.solver
        given = reasoner.possible() + solver.literals(case)
        known = {*given, *solver.implied(given)}
        for each in {rule.antecedent for rule in rules if rule.consequent not in results}:
            literals = {p: solver.literal(p) for p in conjuncts(each) if p not in concluded}
            if known.isdisjoint(map(neg, literals.values())):
                conditions.append([p for p, literal in literals.items() if literal not in known])
    for parts in sorted(filter(None, conditions), key=lambda p: (len(p), _text(conj(*p)))):
        with reasoner.working():
            solver = reasoner.encoding.solver
            given = reasoner.possible() + solver.literals(case)
            if solver.plainly_refutes(given + solver.literals(conj(*parts))):
                continue
            parts = [part for part in parts if solver.solve([*given, -solver.literal(part)])]
            if not parts or any(earlier.issubset(parts) for earlier in found):
                continue
            is_assumed = not reasoner.entails(Conditional(conj(case, *parts), goal), traits.order)
        if is_assumed:
            found.append(set(parts))
            yield opposite(conj(*parts))


_text = lru_cache(2**12)(Formula.__str__)


class _Concluding(NamedTuple):
    rules: dict[str, dict[int, Conditional]]
    """For each subject, the rules about it."""
    concluded: set[Formula]
    """Their conditions on what some default concludes."""
    rivalled: set[int]
    """The rules about a subject on which rules differ."""


def _concluding(reasoner: Reasoner) -> _Concluding:
    found, statements = premises_concluding(reasoner.base), reasoner.base.statements
    by_default = {name for name in found if any(not statements[i].strict for i in found[name])}
    rules = {name: {i: as_written(statements[i]) for i in found[name]} for name in found}
    parts = {p for each in rules.values() for r in each.values() for p in conjuncts(r.antecedent)}
    differing = (each for each in rules.values() if len({r.consequent for r in each.values()}) > 1)
    concluded = {part for part in parts if not by_default.isdisjoint(subjects(part))}
    return _Concluding(rules, concluded, set[int]().union(*differing))
