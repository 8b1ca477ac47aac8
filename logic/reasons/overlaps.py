"""Rules that overlap and disagree with nothing to say which wins, and cases that no rule covers.

Two defaults overlap if each can hold where both apply, and both cannot. In the case that both
apply, W leaves that open, settles it for a reason, or settles it by rank alone.
"""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from amplia.logic.groups import connected
from amplia.logic.language.base import Base, Conditional
from amplia.logic.language.formula import Formula, atoms_of, conj, conjuncts, opposite
from amplia.logic.reasoner import Reasoner
from amplia.logic.reasons.inputs import case_names
from amplia.logic.reasons.justifications import holding, near
from amplia.logic.reasons.outcomes import CompleteCases, case_formula, described, smallest_case
from amplia.logic.reasons.priorities import priorities_of
from amplia.logic.reasons.rank_alone import doubtful
from amplia.logic.reasons.subjects import as_written, premises_concluding, subjects
from amplia.logic.systems.w import SystemW

_FEW_RIVALS = 8


class Overlap(NamedTuple):
    """Two defaults by label, of which the first has no lower rank, and the case that both apply."""

    kind: Literal["tie", "rank-alone"]
    first: str
    second: str
    case: Formula


class Gap(NamedTuple):
    """A case in which no rule about an attribute applies, and its value stays open."""

    attribute: str
    case: Formula


def overlaps(reasoner: Reasoner, is_accepted: Callable[[str, str], bool]) -> Iterator[Overlap]:
    """All that are unsettled, unless the label of one rule is accepted for that kind."""
    rank_of, rules = reasoner.partition.rank_of, reasoner.base.statements
    priorities = priorities_of(reasoner)
    for first, second in _disagreeing(reasoner):
        labels = rules[first].label, rules[second].label
        is_level = rank_of[first] == rank_of[second]
        kind: Literal["tie", "rank-alone"] = "tie" if is_level else "rank-alone"
        if any(is_accepted(label, kind) for label in labels) or priorities.prevails(*labels):
            continue
        conditions = (rules[index].conditional.antecedent for index in (first, second))
        case = conj(*dict.fromkeys(part for each in conditions for part in conjuncts(each)))
        if _is_unsettled(reasoner, case, first, second, is_level):
            yield Overlap(kind, *labels, _briefly(reasoner, case))


def _briefly(reasoner: Reasoner, case: Formula) -> Formula:
    """The case without the parts that the strict statements make of its others."""
    with reasoner.working():
        solver = reasoner.encoding.solver
        parts = {solver.literal(part): part for part in conjuncts(case)}
        for literal in reversed(list(parts)):
            others = (each for each in parts if each != literal)
            if not solver.solve([*reasoner.possible(), *others, -literal]):
                del parts[literal]
    return conj(*parts.values())


def _is_unsettled(whole: Reasoner, case: Formula, first: int, second: int, is_level: bool) -> bool:
    one, other = (holding(whole.base, [index]) for index in (first, second))
    reasoner = near(whole, atoms_of([one, other]))

    def follows(formula: Formula) -> bool:
        return reasoner.entails(Conditional(case, formula), SystemW.name)

    if is_level:
        return not follows(opposite(one)) and not follows(opposite(other))
    return follows(one) and bool(doubtful(reasoner, case, [opposite(other)], SystemW.name))


def _disagreeing(reasoner: Reasoner) -> Iterator[tuple[int, int]]:
    """The pairs that overlap, the higher first. Some that plainly have a winner are left out."""
    rank_of, rules = reasoner.partition.rank_of, reasoner.base.statements
    priorities = priorities_of(reasoner)
    for group in _rivals(reasoner.base, rank_of):
        group.sort(key=lambda index: -rank_of[index])
        for position, index in enumerate(group):
            own = rules[index]
            others = group[position + 1 :]
            if reasoner.base.is_steered:
                others = [
                    i for i in others if not priorities.is_declared(own.label, rules[i].label)
                ]
            if len(others) <= _FEW_RIVALS:
                others = [
                    i for i in others if not priorities.plainly_prevails(own.label, rules[i].label)
                ]
            yield from ((index, other) for other in _contradicted(reasoner, index, others))


def _rivals(base: Base, defaults: dict[int, int]) -> Iterator[list[int]]:
    """Groups of defaults whose results share a name, or are linked by strict statements."""
    rules = base.statements
    names = [
        subjects(rule.conditional.consequent)
        if index in defaults
        else subjects(*rule.conditional.sides)
        for index, rule in enumerate(rules)
    ]
    for part in connected(range(len(rules)), names.__getitem__):
        group = [index for index in part if index in defaults]
        if len({rules[index].conditional.consequent for index in group}) > 1:
            yield group


def _contradicted(reasoner: Reasoner, index: int, others: list[int]) -> list[int]:
    """Those of the others that overlap with a default."""
    found: list[int] = []
    with reasoner.working():
        encoding, solver = reasoner.encoding, reasoner.encoding.solver
        possible, verifying = reasoner.possible(), encoding.verifying
        while others:
            searching = solver.fresh()
            solver.add([-searching, *(encoding.falsifying[other] for other in others)])
            model = solver.solve([*possible, *verifying[index], searching]) and solver.model()
            solver.add([-searching])
            if not model:
                break
            broken = set(encoding.falsified(model, others))
            others = [other for other in others if other not in broken]
            found += (
                other
                for other in broken
                if not solver.solve([*possible, *verifying[index], *verifying[other]])
                and solver.solve([*possible, *encoding.antecedents[index], *verifying[other]])
            )
    return sorted(found)


def gaps(reasoner: Reasoner) -> Iterator[Gap]:
    """A smallest gap for each attribute that defaults conclude, if it has one."""
    base, names = reasoner.base, case_names(reasoner.stated)
    fixed = [each for name in names for each in base.atoms_by_subject[name]]
    concluding, cases = premises_concluding(base), None
    for name in base.attributes:
        rules = [base.statements[index] for index in concluding.get(name, ())]
        if all(rule.strict for rule in rules):
            continue
        unmet = conj(*(opposite(as_written(rule).antecedent) for rule in rules))
        with reasoner.working():
            solver = reasoner.encoding.solver
            if not solver.solve(reasoner.possible() + solver.literals(unmet)):
                continue
        cases = cases or CompleteCases(SystemW(reasoner), fixed)
        pair = cases.pair
        kind = [cases.about(name).is_open, pair.first.literal(unmet), pair.second.literal(unmet)]
        with cases.solver.checking(pair.worlds.check):
            case = smallest_case(cases.solver, pair.worlds.fixed, kind)
        if case is not None:
            true, others = described(base, fixed, case)
            true += cases.needed(name, cases.outcome(name, case), [None], true, others)
            yield Gap(name, case_formula(base, true))
