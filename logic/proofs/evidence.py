"""What the finders of evidence share. Each has a module named as its kind, with a `find`."""

from dataclasses import dataclass
from typing import ClassVar, Protocol

from amplia.logic.checker.verdicts import VERDICT_FORMAT, VERDICTS, ConfirmedRanks
from amplia.logic.language.base import Base, Conditional
from amplia.logic.language.notation import number_json
from amplia.logic.proofs.record import Json, Record
from amplia.logic.reasoner import Reasoner
from amplia.logic.solving.support import Support


@dataclass(frozen=True)
class Question:
    """A verdict that needs evidence."""

    reasoner: Reasoner
    query: Conditional
    system: str
    entailed: bool
    support: Support

    @property
    def base(self) -> Base:
        return self.reasoner.base

    def premises_in(self, system: str) -> list[int]:
        """The premises behind the query in this system, or in a weaker one that entails it."""
        if system == self.system:
            return self.support.premises
        return self.reasoner.support(self.query, system).premises


class Evidence(Protocol):
    """What a finder gives, if it finds anything."""

    kind: ClassVar[str]

    def json(self, question: Question, record: Record) -> Json:
        """The fields that the checker reads, other than the kind."""


def certificate(
    question: Question, evidence: Evidence | None, reason: str, is_stored: bool = True
) -> Json:
    """The certificate of a verdict. Without evidence it gives the reason, and confirms nothing."""
    record = Record(VERDICT_FORMAT, question.reasoner.stated, question.query)
    claim = {
        "system": question.system,
        "verdict": VERDICTS[question.entailed],
        "bound": number_json(question.support.bound),
    }
    if evidence is None:
        return record.unchecked({**claim, "evidence": {"kind": "none", "reason": reason}})
    shown = {"kind": evidence.kind, **evidence.json(question, record)}
    return record.sealed({**claim, "evidence": shown}, is_stored)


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
