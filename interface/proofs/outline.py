"""What there is to say about a verdict, before it is set in any format."""

from dataclasses import dataclass
from fractions import Fraction

from amplia.grammar.printers import label_text
from amplia.logic.base import Conditional
from amplia.logic.formula import Formula, World, atom, conj, neg
from amplia.logic.notation import KB, probability_text
from amplia.logic.proofs.evidence import (
    ClassicalStep,
    CounterWorld,
    Derivation,
    Evidence,
    Question,
    RankedModel,
    ZTrace,
)
from amplia.logic.systems import system_class
from amplia.logic.systems.system import Account

_MOST_ATOMS_TO_SPELL_OUT = 16


@dataclass(frozen=True)
class Assumption:
    """That a premise is no less probable, as a material conditional, where `given` holds."""

    premise: Conditional
    given: Formula
    text: str

    def __str__(self) -> str:
        return self.text


Part = str | Formula | Conditional | Fraction | Assumption
"""A `Fraction` is a lower bound."""
Sentence = list[Part]


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[list[Part]]


Block = Sentence | Table


def derivation_table(derivation: Derivation) -> Table:
    """A row for each step."""
    rows: list[list[Part]] = []
    for number, step in derivation.graph.nodes.items():
        cited = ", ".join(map(str, step["inputs"]))
        if label := step["label"]:
            cited = label if label.isascii() and label.isdigit() else KB.spell(label)
        bound, reason = "" if step["bound"] is None else step["bound"], f"{step['rule']} {cited}"
        rows.append(
            [f"{number}.", step["conclusion"], bound, reason.strip(), step["side_condition"] or ""]
        )
    return Table(["", "conditional", "bound", "rule", "tautology"], rows)


class Outline:
    """The sentences and tables for one verdict."""

    def __init__(
        self, question: Question, evidence: Evidence | None, account: Account | None
    ) -> None:
        self.question, self.evidence, self.base = question, evidence, question.base
        self._atoms = self.base.atoms_with(question.query)
        self.verdict = self._verdict()
        self.blocks: list[Block] = []
        if not question.reasoner.is_consistent:
            conflict = self._labels(question.reasoner.conflict)
            self.blocks.append([f"The base is inconsistent: premises {conflict} conflict."])
        if account:
            self._account(account)
        self._evidence(evidence)
        if len(self._atoms) > _MOST_ATOMS_TO_SPELL_OUT and not isinstance(evidence, Derivation):
            self.blocks.append(["In each world, the atoms that are not listed are false."])

    def _verdict(self) -> Sentence:
        question, system = self.question, system_class(self.question.system)
        follows = "follows" if question.entailed else "does not follow"
        ending = "."
        if (bound := question.support.bound) is not None:
            worth = "is guaranteed" if system.promise == "guaranteed" else "rests on assumptions"
            ending = f". Its bound of {probability_text(bound)} {worth}."
        return [question.query, f" {follows} in system {system.title}{ending}"]

    def _labels(self, premises: list[int]) -> str:
        return ", ".join(map(label_text, self.base.labels(premises))) or "none"

    def _world(self, world: World) -> Formula:
        if len(self._atoms) > _MOST_ATOMS_TO_SPELL_OUT:
            return conj(*(atom(name) for name in self._atoms if name in world))
        return conj(*(atom(name) if name in world else neg(atom(name)) for name in self._atoms))

    def _premises(self, introduction: str, premises: list[int], material: bool = False) -> None:
        rows: list[list[Part]] = []
        for statement in (self.base.statements[index] for index in premises):
            default = statement.conditional.material if material else statement.conditional
            lower = "" if statement.lower is None or statement.strict else statement.lower
            rows.append([label_text(statement.label), statement.strict or default, lower])
        self.blocks += [[introduction], Table(["label", "premise", "bound"], rows)]

    def _account(self, account: Account) -> None:
        self.blocks.append([account.reason])
        self.blocks += ([f"{role.capitalize()}: ", self._world(w)] for role, w in account.worlds)
        if account.given_up:
            self._premises("That world gives up these premises:", account.given_up)
        if account.penalties:
            labels = self.base.labels(list(account.penalties))
            rows: list[list[Part]] = [
                [label_text(label), str(penalty)]
                for label, penalty in zip(labels, account.penalties.values(), strict=True)
            ]
            self.blocks += [["The penalties:"], Table(["premise", "penalty"], rows)]

    def _evidence(self, evidence: Evidence | None) -> None:
        system, blocks = self.question.system, self.blocks
        match evidence:
            case None:
                blocks.append(["Not certified: the checker has no evidence to confirm."])
            case Derivation():
                if evidence.system != system:
                    blocks.append(["The verdict is certified by P, which is weaker."])
                blocks.append(derivation_table(evidence))
            case RankedModel(ranks):
                stronger = " Not even P derives it." * (system != "p")
                blocks.append([f"This ranking accepts every premise, and not the query.{stronger}"])
                rows: list[list[Part]] = [
                    [str(rank), self._world(w)] for rank, worlds in enumerate(ranks) for w in worlds
                ]
                blocks.append(Table(["rank", "world"], rows))
            case CounterWorld(world):
                blocks.append(
                    ["This world falsifies the query and no premise: ", self._world(world)]
                )
            case ClassicalStep():
                self._classical(evidence)
            case ZTrace():
                if system != "z":
                    blocks.append(["The verdict is certified by Z, which is weaker."])
                self._z_trace(evidence)

    def _z_trace(self, trace: ZTrace) -> None:
        partition, blocks, query = trace.partition, self.blocks, self.question.query
        rows: list[list[Part]] = [
            [str(rank), self._labels(premises), self._world(world)]
            for rank, level in enumerate(partition.witnesses)
            for world, premises in level
        ]
        if partition.infinite:
            rows.append(["inf", self._labels(partition.infinite), "none"])
        blocks.append(
            ["Each world verifies its premises, and falsifies none of that rank or above."]
        )
        blocks.append(Table(["rank", "premises", "tolerating world"], rows))
        rank = "infinite rank" if trace.rank is None else f"rank {trace.rank}"
        kept = self._labels(partition.kept(trace.rank))
        blocks.append(["The antecedent ", query.antecedent, f" has {rank}. Premises kept: {kept}."])
        if trace.world is not None:
            role = "One of its most normal worlds" + ("" if trace.step else " falsifies the query")
            blocks.append([f"{role}: ", self._world(trace.world)])
        if trace.step:
            self._classical(trace.step)

    def _classical(self, step: ClassicalStep) -> None:
        material = self.question.query.material
        if not step.premises:
            self.blocks.append([material, " is a tautology."])
            return
        self._premises(
            "Read these premises as material conditionals:", step.premises, material=True
        )
        self.blocks.append(["Classically, they entail ", material, "."])
        if self.question.support.bound is not None and step.assumptions:
            self.blocks.append(["The bound holds if these default assumptions do:"])
            used = (self.base.statements[index] for index in step.premises)
            defaults = (statement.conditional for statement in used if not statement.strict)
            rows: list[list[Part]] = [
                [Assumption(default, self.question.query.antecedent, text)]
                for default, text in zip(defaults, step.assumptions, strict=True)
            ]
            self.blocks.append(Table(["assumption"], rows))
