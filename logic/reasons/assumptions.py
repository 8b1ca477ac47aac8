"""The facts that a conclusion takes for granted, because the case does not state them.

A rule that speaks against a conclusion may apply or not, for all that the case says. The systems
then take it not to apply. That is an assumption if the conclusion would not follow where it did.
"""

from collections.abc import Iterator, Sequence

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
    concluding, by_default, disputed = reasoner.derived(_concluding)
    # A long chain has many premises against whose results no rule speaks.
    about_goal = (concluding.get(name, set()).intersection(used) for name in subjects(goal))
    used = [
        i for i in disputed.intersection(used).union(*about_goal) if not base.statements[i].strict
    ]
    results = {as_written(base.statements[index]).consequent for index in used}
    topics = subjects(goal, *(base.statements[i].conditional.consequent for i in used))
    stated, found = set(conjuncts(case)), list[set[Formula]]()
    rules = (base.statements[i] for topic in topics for i in concluding.get(topic, ()))
    against = {r.antecedent for r in map(as_written, rules) if r.consequent not in results}
    conditions = (
        [p for p in conjuncts(each) if p not in stated and by_default.isdisjoint(subjects(p))]
        for each in against
    )
    for parts in sorted(
        filter(None, conditions), key=lambda parts: (len(parts), str(conj(*parts)))
    ):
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


def _concluding(reasoner: Reasoner) -> tuple[dict[str, set[int]], set[str], set[int]]:
    """The rules about each subject, the subjects of defaults, and the rules that differ on one."""
    found, rules = premises_concluding(reasoner.base), reasoner.base.statements
    differing = (
        each for each in found.values() if len({as_written(rules[i]).consequent for i in each}) > 1
    )
    by_default = {name for name in found if any(not rules[i].strict for i in found[name])}
    return found, by_default, set[int]().union(*differing)
