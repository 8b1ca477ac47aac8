"""Finding a most normal world under lex, and the proof that the other side has none as normal."""

from dataclasses import dataclass
from typing import ClassVar

from amplia.logic.checker.kinds.lex_order import cost_problem
from amplia.logic.language.formula import World
from amplia.logic.proofs.deciding import deciding_world
from amplia.logic.proofs.evidence import Question, ranks_json, ranks_of
from amplia.logic.proofs.record import Json, Record
from amplia.logic.solving.cost_search import CostSearch, CostStep, steps_json


@dataclass(frozen=True)
class LexComparison:
    """A most normal world of the antecedent, and steps that bound the cost of the other side."""

    kind: ClassVar = "lex-order"
    world: World
    steps: list[CostStep]

    def json(self, question: Question, record: Record) -> Json:
        ranks, world = ranks_json(question, record), record.world(self.world)
        return {"ranks": ranks, "world": world, "steps": steps_json(self.steps)}


def find(question: Question) -> LexComparison | None:
    if (world := deciding_world(question)) is None:
        return None
    ranks = ranks_of(question)
    problem = cost_problem(question.base, ranks, question.query, world, question.entailed)
    search = CostSearch(*problem, cores_first=True)
    return None if search.worlds() else LexComparison(world, search.steps)
