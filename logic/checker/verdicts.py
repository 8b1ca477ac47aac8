"""Confirming the whole claim of a verdict's certificate: system, verdict and bound."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from importlib import import_module
from typing import NamedTuple

from amplia.logic.checker.classical import refute
from amplia.logic.checker.document import HEADER, Document, query_text
from amplia.logic.checker.envelope import Claim, Format
from amplia.logic.checker.fields import bound, fields, require, typed
from amplia.logic.checker.table import SYSTEMS, module_name
from amplia.logic.deadline import check_time
from amplia.logic.errors import CheckError
from amplia.logic.language.base import Base, Statement
from amplia.logic.language.formula import Formula, TruthTable, World, compound, conj, disj
from amplia.logic.language.notation import brief, probability_text

VERDICTS = ("not-entailed", "entailed")


@dataclass(frozen=True)
class VerdictClaim(Claim):
    """That a query follows in a system, perhaps with a bound, or that it does not."""

    system: str
    entailed: bool
    bound: Fraction | None

    def sentence(self) -> str:
        system = SYSTEMS[self.system]
        verdict = "follows" if self.entailed else "does not follow"
        text = f"{self.query} {verdict} in system {system.title}"
        if self.bound is None:
            return text
        text += f", with the bound {probability_text(self.bound)}"
        return text if system.promise == "guaranteed" else f"{text}, which rests on assumptions"


class Verdict:
    """A verdict to be confirmed. Indices refer to `base`, the premises as the systems read them."""

    def __init__(self, document: Document, system: str, entailed: bool) -> None:
        self.document, self.system, self.entailed = document, system, entailed
        self.base, self.query = document.base.as_defaults, document.query
        self.conditionals = [statement.conditional for statement in self.base.statements]
        self._indices = {s.label: index for index, s in enumerate(self.base.statements)}

    def premises(self, value: object) -> list[int]:
        """The indices of the premises with these labels."""
        stated = [self.document.base.statements[index] for index in self.document.premises(value)]
        for statement in stated:
            require(statement.label in self._indices, reading_text(statement))
        return [self._indices[statement.label] for statement in stated]

    def material(self, premises: Iterable[int]) -> list[Formula]:
        """That none of these premises is falsified."""
        return [self.conditionals[index].material for index in premises]

    def refute(self, formulas: Sequence[Formula], complaint: str) -> None:
        """Reject with the complaint, unless no world makes all the formulas true."""
        refute(formulas, self.document.refuter, complaint)

    def witness(self, value: object, shown: Formula, kept: Iterable[int]) -> World:
        """A world that makes the formula true and falsifies no kept premise."""
        world = self.document.world(value)
        table = TruthTable.of_worlds([world])
        require(table[shown], f"a world should make {brief(shown)} true, and does not")
        for index in kept:
            label = self.base.statements[index].label
            require(table[self.conditionals[index].material], f"a world falsifies premise {label}")
        return world


def reading_text(statement: Statement) -> str:
    """What the numbers make of a statement that is not the default which it looks like."""
    default = statement.as_default
    meant = "no default" if default is None else f"the default {query_text(default.conditional)}"
    return f"by its numbers, premise {statement.label} is {meant}"


def licensed_bound(
    base: Base, premises: Iterable[int], by_minimum: bool = False
) -> Fraction | None:
    """The bound that these premises license, each counted once; None if one has no number."""
    risks = []
    for index in set(premises):
        if (lower := base.statements[index].lower) is None:
            return None
        risks.append(1 - lower)
    risk = max(risks, default=0) if by_minimum else sum(risks)
    return max(Fraction(0), Fraction(1) - risk)


def _confirm(document: Document) -> VerdictClaim:
    json = fields(document.json, f"{HEADER} system verdict bound evidence", "a certificate")
    require(json["verdict"] in VERDICTS, "the verdict must be entailed or not-entailed")
    system, entailed = typed(json["system"], str, "system"), json["verdict"] == "entailed"
    kind = typed(typed(json["evidence"], dict, "evidence").get("kind"), str, "the evidence's kind")
    require(kind != "none", "the verdict is not certified: the checker has no evidence to confirm")
    settles = system in SYSTEMS and kind in SYSTEMS[system].kinds(entailed)
    require(settles, "evidence of this kind cannot settle this verdict in this system")
    confirm = import_module(f"amplia.logic.checker.kinds.{module_name(kind)}").confirm
    try:
        licensed = confirm(Verdict(document, system, entailed), json["evidence"])
    except CheckError as error:
        raise _with_readings(error, document) from None
    licensed = licensed if SYSTEMS[system].promise else None
    require(bound(json["bound"]) == licensed, "the evidence licenses another bound")
    return VerdictClaim(document.base, document.query, system, entailed, licensed)


def _with_readings(error: CheckError, document: Document) -> CheckError:
    """Version 1 took every `A => B` for that default, so its numbers are the likely cause."""
    reread = [s for s in document.base.statements if s.reading in ("contrary", "no default")]
    causes = [text for text in map(reading_text, reread[:10]) if text not in error.message]
    return CheckError("; ".join([error.message, *causes])) if document.version == 1 else error


VERDICT_FORMAT = Format("amplia-certificate", 2, _confirm)


class ConfirmedRanks(NamedTuple):
    """The premises of each finite rank, and those of infinite rank."""

    levels: list[list[int]]
    infinite: list[int]

    def kept(self, rank: int) -> list[int]:
        """The premises of at least this rank, in the order of the base."""
        return sorted(index for level in (*self.levels[rank:], self.infinite) for index in level)


def confirmed_ranks(verdict: Verdict, value: object) -> ConfirmedRanks:
    """Read and confirm a list of ranks, each a list of worlds with the premises they tolerate."""
    worlds: list[World] = []
    ends: list[int] = []  # For each rank, the number of worlds up to its last.
    levels: list[list[int]] = []
    witnessed: list[tuple[int, int]] = []
    for level in typed(value, list, "ranks"):
        members: set[int] = set()
        for item in typed(level, list, "a rank"):
            entry = fields(item, "world tolerates", "a tolerating world")
            tolerated = verdict.premises(entry["tolerates"])
            witnessed += [(len(worlds), index) for index in tolerated]
            worlds.append(verdict.document.world(entry["world"]))
            members.update(tolerated)
        require(members, "a rank is empty")
        levels.append(sorted(members))
        ends.append(len(worlds))
    rank_of = {index: rank for rank, level in enumerate(levels) for index in level}
    require(len(rank_of) == sum(map(len, levels)), "a premise has two ranks")

    table, labels = TruthTable.of_worlds(worlds), [s.label for s in verdict.base.statements]
    for position, index in witnessed:
        is_verified = table[verdict.conditionals[index].verified] >> position & 1
        require(is_verified, f"a world should verify premise {labels[index]}, and does not")
    for index, conditional in enumerate(verdict.conditionals):
        check_time()
        held_in = (1 << ends[rank_of[index]]) - 1 if index in rank_of else table.everywhere
        complaint = f"a tolerating world falsifies premise {labels[index]}"
        require(not held_in & ~table[conditional.material], complaint)

    ranks = ConfirmedRanks(levels, [index for index in range(len(labels)) if index not in rank_of])
    if verdict.document.version == 1:
        _refute_rank_by_rank(verdict, ranks)
    else:
        _refute_at_once(verdict, ranks)
    return ranks


def _refute_at_once(verdict: Verdict, ranks: ConfirmedRanks) -> None:
    """Each rank's conjunction is a part of the next lower one's, so the size stays linear."""
    holding, sooner = conj(*verdict.material(ranks.infinite)), []
    later = [index for index in ranks.infinite if not verdict.base.statements[index].strict]
    for level in [[], *reversed(ranks.levels)]:
        if level:
            holding = compound("and", (holding, *verdict.material(level)))
        if later:
            verified = disj(*(verdict.conditionals[index].verified for index in later))
            sooner.append(compound("and", (holding, verified)))
        later = level
    verdict.refute([disj(*sooner)], "a premise has a lower rank")


def _refute_rank_by_rank(verdict: Verdict, ranks: ConfirmedRanks) -> None:
    """The questions to which a certificate of version 1 carries its refutations."""
    for rank in range(len(ranks.levels) + 1):
        if rest := [verdict.conditionals[index].verified for index in ranks.kept(rank + 1)]:
            formulas = [disj(*rest), *verdict.material(ranks.kept(rank))]
            verdict.refute(formulas, f"another premise has rank {rank}")
