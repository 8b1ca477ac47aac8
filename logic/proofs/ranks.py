"""The z-partition as evidence carries it."""

from amplia.logic.checker.verdicts import ConfirmedRanks
from amplia.logic.proofs.evidence import Question
from amplia.logic.proofs.record import Json, Record


def ranks_of(question: Question) -> ConfirmedRanks:
    """The ranks as the checker will find them."""
    partition = question.reasoner.partition
    return ConfirmedRanks(partition.levels, partition.infinite)


def ranks_json(question: Question, record: Record) -> list[list[Json]]:
    """For each rank, worlds with the premises that they tolerate."""
    labels = question.base.labels
    return [
        [{"world": record.world(world), "tolerates": labels(premises)} for world, premises in level]
        for level in question.reasoner.partition.witnesses
    ]
