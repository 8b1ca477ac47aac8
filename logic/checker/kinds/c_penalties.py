"""A no of c: penalties that accept every premise and not the query (a c-representation).

A possible world costs the penalties of the premises that it falsifies. A premise is accepted if
some world verifies it for less than any world that falsifies it; where its own penalty exceeds that
cost, there is nothing more to show. The query is not accepted if some world falsifies it for no
more than any that verifies it. Premises of infinite rank apply to no possible world.
"""

from collections.abc import Iterator, Mapping, Sequence

from amplia.logic.checker.cost_bound import check_cost_bound
from amplia.logic.checker.fields import fields, number, require, typed
from amplia.logic.checker.verdicts import Verdict, confirmed_ranks
from amplia.logic.deadline import check_time
from amplia.logic.language.base import Base
from amplia.logic.language.formula import Formula, TruthTable, World


def confirm(verdict: Verdict, evidence: object) -> None:
    entry = fields(evidence, "kind ranks worlds premises world steps", "evidence for c")
    infinite = confirmed_ranks(verdict, entry["ranks"]).infinite
    finite = sorted(set(range(len(verdict.conditionals))).difference(infinite))
    listed = typed(entry["premises"], list, "premises")
    items = [fields(item, "label penalty world steps", "a premise's penalty") for item in listed]
    is_complete = verdict.premises([item["label"] for item in items]) == finite
    require(is_complete, "the penalties must be those of the premises of finite rank, in order")
    penalties = {
        i: whole(item["penalty"], "a penalty") for i, item in zip(finite, items, strict=True)
    }

    worlds = list(map(verdict.document.world, typed(entry["worlds"], list, "worlds")))
    table, costs = TruthTable.of_worlds(worlds), costs_of(verdict.base, penalties, worlds)
    for index in infinite:
        require(not table[verdict.conditionals[index].falsified], "a world is impossible")

    def cost_of(value: object, outcome: Formula, complaint: str) -> int:
        position = typed(value, int, "a world's position")
        require(position >= 0 and table[outcome] >> position & 1, complaint)
        return costs[position]

    def check_at_least(total: int, outcome: Formula, steps: object) -> None:
        problem = cost_problem(verdict.base, penalties, total, outcome)
        check_cost_bound(*problem, steps, verdict.document.refuter)

    for index, item in zip(finite, items, strict=True):
        premise, label = verdict.conditionals[index], item["label"]
        cost = cost_of(
            item["world"], premise.verified, f"its world does not verify premise {label}"
        )
        if item["steps"] is None:
            require(penalties[index] > cost, f"the penalty alone does not accept premise {label}")
        else:
            check_at_least(cost + 1, premise.falsified, item["steps"])
    cost = cost_of(entry["world"], verdict.query.falsified, "its world does not falsify the query")
    check_at_least(cost, verdict.query.verified, entry["steps"])


def whole(value: object, what: str) -> int:
    """A whole number that is not negative, written as a string."""
    found = number(value, what)
    require(found >= 0 and found.denominator == 1, f"{what} must be a whole number, not negative")
    return found.numerator


def cost_problem(
    base: Base, penalties: Mapping[int, int], total: int, outcome: Formula
) -> tuple[list[tuple[Formula, int]], int, list[Formula]]:
    """The weighted formulas, the total that they must reach, and what holds in the worlds."""
    conditionals = [statement.conditional for statement in base.statements]
    weighted = [(conditionals[index].falsified, penalties[index]) for index in sorted(penalties)]
    possible = [each.material for index, each in enumerate(conditionals) if index not in penalties]
    return weighted, total, [outcome, *possible]


def costs_of(base: Base, penalties: Mapping[int, int], worlds: Sequence[World]) -> list[int]:
    """What each world costs."""
    table, costs = TruthTable.of_worlds(worlds), [0] * len(worlds)
    for index, penalty in penalties.items():
        check_time()
        for position in _positions(table[base.statements[index].conditional.falsified]):
            costs[position] += penalty
    return costs


def _positions(bits: int) -> Iterator[int]:
    while bits:
        yield (position := bits.bit_length() - 1)
        bits ^= 1 << position
