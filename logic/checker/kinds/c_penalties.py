"""A no of c: penalties that accept every premise and not the query (a c-representation).

A possible world costs the penalties of the premises that it falsifies. A premise is accepted if
some world verifies it for less than any world that falsifies it; where its own penalty exceeds that
cost, there is nothing more to show. The query is not accepted if some world falsifies it for no
more than any that verifies it. Premises of infinite rank apply to no possible world.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from amplia.logic.checker.cost_bound import check_cost_bound
from amplia.logic.checker.errors import BadWitness, Malformed
from amplia.logic.checker.fields import at, fields, records, whole
from amplia.logic.checker.verdicts import Verdict, falsified_in
from amplia.logic.language.base import Base
from amplia.logic.language.formula import TRUE, Formula, TruthTable, World


def confirm(verdict: Verdict, evidence: object) -> None:
    entry = fields(evidence, "kind ranks worlds premises world steps", "evidence for c")
    infinite, document = verdict.ranks(entry["ranks"]).infinite, verdict.document
    finite = sorted(set(range(len(verdict.conditionals))).difference(infinite))
    items = records(entry["premises"], "label penalty world steps", "premises")
    is_complete = verdict.premises([item["label"] for item in items]) == finite
    Malformed.unless(is_complete, "the penalties must be those of the premises of finite rank")
    penalties = dict(zip(finite, (whole(i["penalty"], 0, "a penalty") for i in items), strict=True))
    worlds = verdict.witnesses(entry["worlds"], TRUE, infinite)
    table, costs = TruthTable.of_worlds(worlds), costs_of(verdict.base, penalties, worlds)

    def cost_of(item: dict[str, Any], outcome: Formula, role: str) -> int:
        cost = at(costs, item["world"], "a world")
        BadWitness.unless(table[outcome] >> item["world"] & 1, f"its world does not {role}")
        return cost

    def check_at_least(total: int, outcome: Formula, steps: object) -> None:
        problem = cost_problem(verdict.base, penalties, total, outcome)
        check_cost_bound(*problem, steps, document.refuter)

    for index, item in zip(finite, items, strict=True):
        premise, name = verdict.conditionals[index], f"premise {item['label']}"
        cost = cost_of(item, premise.verified, f"verify {name}")
        if item["steps"] is None:
            BadWitness.unless(penalties[index] > cost, f"the penalty alone does not accept {name}")
        else:
            check_at_least(cost + 1, premise.falsified, item["steps"])
    cost = cost_of(entry, verdict.query.falsified, "falsify the query")
    check_at_least(cost, verdict.query.verified, entry["steps"])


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
    return [sum(penalties.get(i, 0) for i in broken) for broken in falsified_in(base, worlds)]
