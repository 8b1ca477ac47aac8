"""Finding a c-representation that rejects a query, with the lower bounds that its check needs."""

from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

from amplia.logic.checker.kinds.c_cases import QUERY, outcome_of
from amplia.logic.checker.kinds.c_penalties import cost_problem, costs_of
from amplia.logic.language.formula import World
from amplia.logic.language.notation import number_json
from amplia.logic.proofs.evidence import Question, ranks_json
from amplia.logic.proofs.record import Json, Record
from amplia.logic.proofs.worlds import without_accidents
from amplia.logic.solving.cost_search import CostSearch, CostStep, steps_json
from amplia.logic.systems.c import CInference


@dataclass(frozen=True)
class RejectingPenalties:
    """A penalty for each premise of finite rank. The other fields have an entry for QUERY too."""

    kind: ClassVar = "c-penalties"
    penalties: dict[int, int]
    worlds: dict[int, World]
    """A world that verifies the premise, or falsifies the query."""
    costs: dict[int, int]
    steps: dict[int, list[CostStep]]
    """The bound on the other outcome's cost, where the premise's own penalty is not enough."""

    def json(self, question: Question, record: Record) -> Json:
        positions = {world: k for k, world in enumerate(dict.fromkeys(self.worlds.values()))}

        def comparison(name: int) -> Json:
            steps = steps_json(self.steps[name]) if name in self.steps else None
            return {"world": positions[self.worlds[name]], "steps": steps}

        statements = question.base.statements
        premises = [
            {
                "label": statements[i].label,
                "penalty": number_json(Fraction(penalty)),
                **comparison(i),
            }
            for i, penalty in self.penalties.items()
        ]
        return {
            "ranks": ranks_json(question, record),
            "worlds": list(map(record.world, positions)),
            "premises": premises,
            **comparison(QUERY),
        }


def find(question: Question) -> RejectingPenalties | None:
    base, query = question.base, question.query
    if (found := CInference(question.reasoner).rejecting(query)) is None:
        return None
    penalties, worlds = found
    worlds[QUERY] = without_accidents(question.reasoner, worlds[QUERY], [query.falsified])
    distinct = list(dict.fromkeys(worlds.values()))
    cost_of = dict(zip(distinct, costs_of(base, penalties, distinct), strict=True))
    costs = {name: cost_of[world] for name, world in worlds.items()}
    totals = {i: costs[i] + 1 for i, penalty in penalties.items() if penalty <= costs[i]}
    steps = {}
    for name, total in (totals | {QUERY: costs[QUERY]}).items():
        problem = cost_problem(base, penalties, total, outcome_of(base, query, name, same=False))
        search = CostSearch(*problem, cores_first=True)
        if search.worlds():
            return None
        steps[name] = search.steps
    return RejectingPenalties(penalties, worlds, costs, steps)
