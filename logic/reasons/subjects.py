"""What rules speak of, for putting them before a reader."""

from collections.abc import Iterable, Iterator

from amplia.logic.language.base import Base, Conditional, Statement
from amplia.logic.language.comparisons import subject_of
from amplia.logic.language.formula import TRUE, Formula, atoms_of


def subjects(*formulas: Formula) -> set[str]:
    """The attributes and plain atoms in the formulas."""
    return set(map(subject_of, atoms_of(formulas)))


def as_written(statement: Statement) -> Conditional:
    """The condition and the result of a rule, strict or not."""
    strict = statement.strict
    if strict is None:
        return statement.conditional
    is_rule = strict.op == "implies" and not statement.declares
    return Conditional(*strict.args) if is_rule else Conditional(TRUE, strict)


def premises_concluding(base: Base) -> dict[str, set[int]]:
    """For each subject, the rules that have it in their result."""
    found: dict[str, set[int]] = {}
    for index, rule in enumerate(base.statements):
        for name in () if rule.declares else subjects(as_written(rule).consequent):
            found.setdefault(name, set()).add(index)
    return found


def in_order_of_use(case: Formula, rules: Iterable[Statement]) -> list[Statement]:
    """The rules as a reader follows them: each after those that lead to its condition."""
    known, ordered = subjects(case), []
    left = {}
    for rule in rules:
        condition, result = map(subjects, as_written(rule).sides)
        left[rule.label] = rule, condition or result, condition | result
    while left:
        ready = (label for label, (_, needs, _) in left.items() if needs <= known)
        linked = (label for label, (_, _, words) in left.items() if words & known)
        rule, _, words = left.pop(next(ready, None) or next(linked, None) or next(iter(left)))
        ordered.append(rule)
        known |= words
    return ordered


def speaking_of(base: Base, formula: Formula) -> Iterator[int]:
    """The rules whose result has a subject of the formula, the defaults first."""
    asked, rules = subjects(formula), base.statements
    for index in sorted(range(len(rules)), key=lambda index: rules[index].strict is not None):
        if not rules[index].declares and asked & subjects(as_written(rules[index]).consequent):
            yield index
