"""Finding the trace of a verdict of Z."""

from dataclasses import dataclass
from typing import ClassVar

from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import FALSE, World
from amplia.logic.proofs import classical
from amplia.logic.proofs.classical import ClassicalStep
from amplia.logic.proofs.evidence import Question, ranks_json
from amplia.logic.proofs.record import Json, Record
from amplia.logic.proofs.worlds import plainest
from amplia.logic.solving.support import minimal
from amplia.logic.systems.z import SystemZ


@dataclass(frozen=True)
class ZTrace:
    """The antecedent's rank, a most normal world of it, and for a yes the last step."""

    kind: ClassVar = "z-trace"
    rank: int | None
    world: World | None
    step: ClassicalStep | None

    def json(self, question: Question, record: Record) -> Json:
        return {
            "ranks": ranks_json(question, record),
            "antecedent_rank": self.rank,
            "world": None if self.world is None else record.world(self.world),
            "kept": question.base.labels(question.reasoner.partition.kept(self.rank)),
            **(self.step.json(question, record) if self.step else {}),
        }


def find(question: Question) -> ZTrace | None:
    reasoner, query = question.reasoner, question.query
    rank, entailed = SystemZ(reasoner).standing(query)
    if entailed != question.entailed:
        return None
    step = classical.find(question, "z") if entailed else None
    if rank is None:
        return ZTrace(rank, None, step)
    shown = reasoner.encoding.solver.literals(query.antecedent if entailed else query.falsified)
    return ZTrace(rank, plainest(reasoner, reasoner.keeping(rank) + shown), step)


def exceptional_by(question: Question, rank: int) -> list[int]:
    """Premises from the rank below upward that no world of the antecedent keeps together."""
    reasoner = question.reasoner
    with reasoner.working():
        oracle = reasoner.classical(Conditional(question.query.antecedent, FALSE))
        return minimal(oracle(reasoner.partition.kept(rank - 1), []).premises, oracle)
