"""Finding the worlds that settle a verdict of W, by counterexample-guided refinement.

For a yes, each falsifying world that is still unbeaten gets a most normal world that beats it.
Independent conflicts would multiply those, so later ones also get a least change for the better.
"""

from dataclasses import dataclass
from typing import ClassVar

from amplia.logic.checker.kinds.w_order import WOrder
from amplia.logic.language.formula import World
from amplia.logic.proofs.deciding import deciding_world
from amplia.logic.proofs.evidence import Question, ranks_json, ranks_of
from amplia.logic.proofs.record import Json, Record
from amplia.logic.proofs.worlds import without_accidents
from amplia.logic.solving.sat import Model, Solver

_WORLDS_WITHOUT_CHANGES = 50


@dataclass(frozen=True)
class WComparison:
    """For a no, one unbeaten world that falsifies the query; for a yes, what beats all such."""

    kind: ClassVar = "w-order"
    worlds: list[World]
    changes: list[dict[str, bool]]

    def json(self, question: Question, record: Record) -> Json:
        ranks, worlds = ranks_json(question, record), list(map(record.world, self.worlds))
        if not question.entailed:
            return {"ranks": ranks, "world": worlds[0]}
        changes = [
            {
                "true": sorted(name for name, value in change.items() if value),
                "false": sorted(name for name, value in change.items() if not value),
            }
            for change in self.changes
        ]
        return {"ranks": ranks, "worlds": worlds, "changes": changes}


def find(question: Question) -> WComparison | None:
    if (world := deciding_world(question)) is None:
        return None
    return _beating_all(question, world) if question.entailed else WComparison([world], [])


def _beating_all(question: Question, first: World) -> WComparison:
    query, ranks = question.query, ranks_of(question)
    conditionals = [statement.conditional for statement in question.base.statements]
    order, solver = WOrder(question.base, ranks), Solver()
    solver.require(conditionals[index].material for index in ranks.infinite)
    falsifying = [
        [solver.literal(conditionals[i].falsified) for i in level] for level in ranks.levels
    ]
    antecedent = solver.literal(query.antecedent)
    unbeaten = [solver.literal(query.falsified), -solver.literal(order.beaten_by(first))]
    found = WComparison([first], [])
    while solver.solve(unbeaten):
        exception = solver.world(solver.model())
        better = [antecedent, solver.literal(order.beating(exception))]
        unchanged = solver.pinning(exception)
        solver.prefer(unchanged)
        solver.solve(better)
        model = solver.model()
        if len(found.worlds) >= _WORLDS_WITHOUT_CHANGES:
            nearest = solver.world(solver.least(better, model, [-old for old in unchanged]))
            found.changes.append({name: name in nearest for name in nearest ^ exception})
            unbeaten.append(-solver.literal(order.improved_by(found.changes[-1], query)))
        best = solver.world(_most_normal(solver, better, model, falsifying))
        found.worlds.append(without_accidents(question.reasoner, best, [query.verified]))
        unbeaten.append(-solver.literal(order.beaten_by(found.worlds[-1])))
    return found


def _most_normal(
    solver: Solver, assumptions: list[int], model: Model, falsifying: list[list[int]]
) -> Model:
    for level in reversed(falsifying):
        model = solver.least(assumptions, model, level)
        assumptions = assumptions + [-literal for literal in level if literal not in model]
    return model
