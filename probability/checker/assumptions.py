"""Carrying a rule over to a case: what an inherited interval may assume.

The rule A => B gives the assumption A & C' => B with the same limits, where C' has the parts of the
case that mention none of the rule's effects. Its effects are the names in B, and all names that
statements lead to from those. docs/inherited.md has the definition.
"""

from dataclasses import replace

from amplia.logic.deadline import check_time
from amplia.logic.language.base import Base, Conditional, Statement
from amplia.logic.language.formula import TRUE, Formula, conj, conjuncts
from amplia.probability.checker.states import Scope, States


def is_uncertain(statement: Statement) -> bool:
    """Whether it has a number short of certainty. Only such a rule gives an assumption."""
    return statement.lower not in (None, 1) and statement.upper != 0


def contexts(base: Base, case: Formula) -> dict[int, Formula]:
    """For each uncertain rule, the parts of the case that its assumption adds to its antecedent."""
    states = States(base)
    arrows = [tuple(map(states.scope, _sides(statement))) for statement in base.statements]
    concluding: dict[str, list[int]] = {}
    for index, (_, right) in enumerate(arrows):
        for name in right:
            concluding.setdefault(name, []).append(index)

    def affecting(names: Scope) -> set[int]:
        """The statements that have one of these names among their effects."""
        check_time()
        found, seen, pending = set(), set(names), list(names)
        while pending:
            for index in concluding.get(pending.pop(), ()):
                if index not in found:
                    found.add(index)
                    pending += set(arrows[index][0]) - seen
                    seen.update(arrows[index][0])
        return found

    parts = {part: affecting(states.scope(part)) for part in conjuncts(case)}
    found = {}
    for index, statement in enumerate(base.statements):
        if is_uncertain(statement):
            stated = {TRUE, *conjuncts(statement.conditional.antecedent)}
            found[index] = conj(*(p for p in parts if index not in parts[p] and p not in stated))
    return found


def assumption(rule: Statement, context: Formula) -> Statement:
    """The rule in this context. Quotation marks keep its label apart from any in a base."""
    antecedent = conj(*conjuncts(rule.conditional.antecedent), *conjuncts(context))
    conditional = Conditional(antecedent, rule.conditional.consequent)
    return replace(rule, label=f'"{rule.label}"', conditional=conditional, form="probability")


def _sides(statement: Statement) -> tuple[Formula, ...]:
    """What it leads from and to. Of strict statements, only an outermost `->` leads anywhere."""
    if statement.strict is None:
        return statement.conditional.sides
    is_arrow = statement.strict.op == "implies" and not statement.declares
    return statement.strict.args if is_arrow else (TRUE, TRUE)
