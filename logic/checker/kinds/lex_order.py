"""The lexicographic order: fewer falsified premises win, highest rank first.

Each premise weighs more than all of lower rank together, so that the order is that of summed
weights. The evidence is one world, and a proof that all on the other side of the query weigh more
(for a yes) or no less (for a no).
"""

from amplia.logic.checker.cost_bound import check_cost_bound
from amplia.logic.checker.fields import fields
from amplia.logic.checker.verdicts import ConfirmedRanks, Verdict
from amplia.logic.language.base import Base, Conditional
from amplia.logic.language.formula import Formula, TruthTable, World


def confirm(verdict: Verdict, evidence: object) -> None:
    entry, query = fields(evidence, "kind ranks world steps", "evidence for lex"), verdict.query
    ranks = verdict.ranks(entry["ranks"])
    side = query.verified if verdict.entailed else query.falsified
    [world] = verdict.witnesses([entry["world"]], side, ranks.infinite)
    problem = cost_problem(verdict.base, ranks, query, world, verdict.entailed)
    check_cost_bound(*problem, entry["steps"], verdict.document.refuter)


def cost_problem(
    base: Base, ranks: ConfirmedRanks, query: Conditional, world: World, entailed: bool
) -> tuple[list[tuple[Formula, int]], int, list[Formula]]:
    """The penalties, the total that they must reach, and what holds on the other side."""
    conditionals = [statement.conditional for statement in base.statements]
    penalties, weight = [], 1
    for level in ranks.levels:
        penalties += [(conditionals[index].falsified, weight) for index in level]
        weight *= len(level) + 1
    table = TruthTable.of_worlds([world])
    cost = sum(weight for falsified, weight in penalties if table[falsified])
    other_side = query.falsified if entailed else query.verified
    possible = [conditionals[index].material for index in ranks.infinite]
    return penalties, cost + entailed, [other_side, *possible]
