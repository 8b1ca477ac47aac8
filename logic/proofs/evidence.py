"""The kinds of evidence for a verdict, how each is found, and its JSON."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from amplia.logic.base import Base, Conditional
from amplia.logic.checker import claims
from amplia.logic.checker.rules import Step
from amplia.logic.deadline import check_time
from amplia.logic.errors import CheckError
from amplia.logic.formula import World
from amplia.logic.notation import number_json
from amplia.logic.partition import Partition
from amplia.logic.proofs.derivation import derivation_graph, derive
from amplia.logic.proofs.record import Json, Record, SolverRefuter
from amplia.logic.reasoner import Reasoner
from amplia.logic.support import Support
from amplia.logic.systems.p import SystemP
from amplia.logic.systems.qc import QuasiClassical
from amplia.logic.systems.z import SystemZ

if TYPE_CHECKING:
    import networkx

# Tidying a ranking checks it once for each world, against each premise.
_MOST_CHECKS_TO_TIDY = 50_000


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


@dataclass(frozen=True)
class Derivation:
    """A derivation in O or P."""

    base: Base
    system: str
    steps: list[Step]

    @classmethod
    def find(cls, question: Question) -> "Derivation | None":
        system = "o" if question.system == "o" else "p"
        # For W and lex, Z's trace covers every query that P does.
        if question.system in ("w", "lex") or not question.reasoner.entails(question.query, system):
            return None
        steps = derive(question.reasoner, question.query, system, question.premises_in(system))
        return cls(question.base, system, steps)

    @cached_property
    def graph(self) -> "networkx.DiGraph":
        return derivation_graph(self.base, self.steps, self.system)

    def json(self, question: Question, record: Record) -> Json:
        steps = [
            {
                "rule": step["rule"],
                **({"label": step["label"]} if step["label"] else {"inputs": list(step["inputs"])}),
                "conclusion": record.conditional(step["conclusion"]),
                "bound": number_json(step["bound"]),
            }
            for step in self.graph.nodes.values()
        ]
        return {"kind": "derivation", "steps": steps}


@dataclass(frozen=True)
class RankedModel:
    """Worlds by rank. They accept every premise, and not the query."""

    ranks: list[list[World]]

    @classmethod
    def find(cls, question: Question) -> "RankedModel | None":
        worlds = SystemP(question.reasoner).countermodel(question.query)
        if worlds is None:
            return None
        ranks = [[world] for world in dict.fromkeys(worlds)]
        if len(ranks) * len(question.base.statements) <= _MOST_CHECKS_TO_TIDY:
            ranks = _tidied(ranks, question)
        return cls(ranks)

    def json(self, question: Question, record: Record) -> Json:
        return {
            "kind": "ranked-model",
            "ranks": [list(map(record.world, rank)) for rank in self.ranks],
        }


def _tidied(ranks: list[list[World]], question: Question) -> list[list[World]]:
    """Drop the worlds that the countermodel can do without, and merge the ranks that it can."""
    for merging in (False, True):
        for index in reversed(range(merging, len(ranks))):
            check_time()
            head = (
                [*ranks[: index - 1], ranks[index - 1] + ranks[index]] if merging else ranks[:index]
            )
            with suppress(CheckError):
                claims.check_ranked_model(question.base, question.query, head + ranks[index + 1 :])
                ranks = head + ranks[index + 1 :]
    return ranks


@dataclass(frozen=True)
class ClassicalStep:
    """Premises that entail the query when they are read as material conditionals."""

    premises: list[int]
    assumptions: list[str]

    @classmethod
    def find(cls, question: Question, system: str = "qc") -> "ClassicalStep":
        premises = question.premises_in(system)
        return cls(premises, claims.assumptions(question.base, question.query, premises))

    def json(self, question: Question, record: Record) -> Json:
        labels = question.base.labels(self.premises)
        return {"kind": "classical", "premises": labels, "assumptions": list(self.assumptions)}


@dataclass(frozen=True)
class ZTrace:
    """The z-partition, the antecedent's rank, a most normal world, and for a yes the last step."""

    partition: Partition
    rank: int | None
    world: World | None
    step: ClassicalStep | None

    @classmethod
    def find(cls, question: Question) -> "ZTrace | None":
        z = SystemZ(question.reasoner)
        rank, entailed = z.standing(question.query)
        if entailed != question.entailed:
            return None
        step = ClassicalStep.find(question, "z") if entailed else None
        return cls(question.reasoner.partition, rank, z.deciding_world(question.query), step)

    def json(self, question: Question, record: Record) -> Json:
        labels = question.base.labels
        trace = {
            "kind": "z-trace",
            "ranks": [
                [
                    {"world": record.world(world), "tolerates": labels(premises)}
                    for world, premises in level
                ]
                for level in self.partition.witnesses
            ],
            "antecedent_rank": self.rank,
            "world": None if self.world is None else record.world(self.world),
            "kept": labels(self.partition.kept(self.rank)),
        }
        step = self.step.json(question, record) if self.step else {}
        return trace | {key: value for key, value in step.items() if key != "kind"}


@dataclass(frozen=True)
class CounterWorld:
    """A world that falsifies the query and no premise."""

    world: World

    @classmethod
    def find(cls, question: Question) -> "CounterWorld | None":
        world = QuasiClassical(question.reasoner).counter_world(question.query)
        return None if world is None else cls(world)

    def json(self, question: Question, record: Record) -> Json:
        return {"kind": "world", "world": record.world(self.world)}


Evidence = Derivation | RankedModel | ZTrace | ClassicalStep | CounterWorld

_FINDERS: dict[str, Callable[[Question], Evidence | None]] = {
    "derivation": Derivation.find,
    "ranked-model": RankedModel.find,
    "z-trace": ZTrace.find,
    "classical": ClassicalStep.find,
    "world": CounterWorld.find,
}


def find_evidence(question: Question) -> Evidence | None:
    """Evidence of a kind that the checker accepts for this verdict, if there is any."""
    with question.reasoner.working():
        for kind, find in _FINDERS.items():
            settled = claims.SETTLES[kind][question.entailed]
            if question.system in settled and (found := find(question)):
                return found
    return None


def certificate(question: Question, evidence: Evidence | None, reason: str) -> Json:
    """The certificate. The checker is run to learn which refutations it needs, and must accept."""
    record = Record(claims.FORMAT, claims.VERSION, question.base, question.query)
    shown = evidence.json(question, record) if evidence else {"kind": "none", "reason": reason}
    json = {
        **{key: record.json[key] for key in ("format", "version", "query")},
        "system": question.system,
        "verdict": claims.VERDICTS[question.entailed],
        "bound": number_json(question.support.bound),
        "evidence": shown,
        **record.json,
    }
    refuter = SolverRefuter()
    if evidence:
        claims.check_certificate({**json, "refutations": []}, question.base, refuter)
    return {**json, "refutations": refuter.refutations}
