"""Confirming the whole claim of a verdict's certificate: system, verdict and bound."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from importlib import import_module
from itertools import chain
from typing import NamedTuple

from amplia.logic.checker.document import Document, query_text
from amplia.logic.checker.envelope import Claim, Format
from amplia.logic.checker.errors import (
    BadBound,
    BadStep,
    BadWitness,
    Malformed,
    OpenCase,
)
from amplia.logic.checker.fields import (
    bound,
    records,
    typed,
)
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


class ConfirmedRanks(NamedTuple):
    """The premises of each finite rank, and those of infinite rank."""

    levels: list[list[int]]
    infinite: list[int]

    def kept(self, rank: int) -> list[int]:
        """The premises of at least this rank, in the order of the base."""
        return sorted(index for level in (*self.levels[rank:], self.infinite) for index in level)


class Verdict:
    """A verdict to be confirmed. Indices refer to `base`, the premises as the systems read them."""

    def __init__(self, document: Document, system: str, entailed: bool) -> None:
        self.document, self.system, self.entailed = document, system, entailed
        self.base, self.query = document.base.as_defaults, document.query
        self.conditionals = [statement.conditional for statement in self.base.statements]
        self._labels = [statement.label for statement in self.base.statements]
        self._indices = {label: index for index, label in enumerate(self._labels)}

    def premises(self, value: object) -> list[int]:
        """The indices of the premises with these labels."""
        stated = [self.document.base.statements[index] for index in self.document.premises(value)]
        for statement in stated:
            if statement.label not in self._indices:
                raise BadStep(reading_text(statement))
        return [self._indices[statement.label] for statement in stated]

    def material(self, premises: Iterable[int]) -> list[Formula]:
        """That none of these premises is falsified."""
        return [self.conditionals[index].material for index in premises]

    def witnesses(self, value: object, shown: Formula, kept: Iterable[int]) -> list[World]:
        """Worlds that each make the formula true and falsify no kept premise."""
        worlds = list(map(self.document.world, typed(value, list, "worlds")))
        table, complaint = TruthTable.of_worlds(worlds), f"a world should make {brief(shown)} true"
        BadWitness.unless(table[shown] == table.everywhere, f"{complaint}, and does not")
        for index in kept:
            holds = table[self.conditionals[index].material] == table.everywhere
            BadWitness.unless(holds, f"a world falsifies premise {self._labels[index]}")
        return worlds

    def ranks(self, value: object) -> ConfirmedRanks:
        """Confirm the z-partition: for each rank, worlds with the premises that they tolerate.

        Such a world, with the premise's strength and preferences, shows that its rank is no higher
        than claimed. A refutation shows that no more normal world verifies it, unless a preference
        alone gives it its rank. So, by induction, no rank is lower.
        """
        given = [records(each, "world tolerates", "a rank") for each in typed(value, list, "ranks")]
        table = TruthTable.of_worlds(self.document.world(e["world"]) for e in chain(*given))
        levels, count = list[list[int]](), 0
        ends: dict[int, int] = {}  # For each premise, the number of worlds up to its rank's last.
        witness_of: dict[int, int] = {}
        for entries in given:
            level = set[int]()
            for entry in entries:
                for index in self.premises(entry["tolerates"]):
                    if not table[self.conditionals[index].verified] >> count & 1:
                        raise BadWitness(f"a world should verify premise {self._labels[index]}")
                    level.add(index)
                    witness_of[index] = count
                count += 1
            Malformed.unless(level, "a rank is empty")
            Malformed.unless(ends.keys().isdisjoint(level), "a premise has two ranks")
            levels.append(sorted(level))
            ends |= dict.fromkeys(level, count)
        for index, label in enumerate(self._labels):
            check_time()
            broken = ~table[self.conditionals[index].material] & (1 << ends.get(index, count)) - 1
            BadWitness.unless(not broken, f"a tolerating world falsifies premise {label}")
        ranks = ConfirmedRanks(levels, [i for i in range(len(self._labels)) if i not in ends])
        raised = ranks.levels  # Without strengths and preferences, only specificity raises a rank.
        if self.base.is_steered:
            raised = self._steered(ranks, table, witness_of)
        for question in self._sooner(ranks, raised):
            self.document.refute(question, "a premise has a lower rank")
        return ranks

    def _steered(
        self, ranks: ConfirmedRanks, table: TruthTable, witness_of: dict[int, int]
    ) -> list[list[int]]:
        """Confirm that worlds, strengths and preferences give each level one number, and rising.

        For each count of levels, give the premises that owe their number to a world which falsifies
        a premise of the last of those levels, and none above.
        """
        height_of, seen = dict[int, int](), 0
        for height, level in reversed(list(enumerate(ranks.levels, 1))):
            for index in level:
                new = table[self.conditionals[index].falsified] & ~seen
                height_of |= dict.fromkeys(_positions(new), height)
                seen |= new
        level_of = {index: rank for rank, level in enumerate(ranks.levels) for index in level}
        above: dict[
            int, int
        ] = {}  # For each premise, how many levels its preferences put below it.
        for higher, lower in self.base.preferred_pairs:
            height = max(level_of.get(index, len(ranks.levels)) for index in lower) + 1
            is_met = height <= min(level_of.get(index, len(ranks.levels)) for index in higher)
            BadStep.unless(is_met, "the ranks go against a preference")
            above |= {index: max(height, above.get(index, 0)) for index in higher}
        floors, raised = (
            [0],
            [list[int]() for _ in ranks.levels],
        )  # 1 more than each level's number.
        for level in ranks.levels:
            numbers = set()
            for index in level:
                height, by_preference = (
                    height_of.get(witness_of[index], 0),
                    floors[above.get(index, 0)],
                )
                by_world = floors[height] + self.base.statements[index].strength
                numbers.add(max(by_world, by_preference))
                if by_world > by_preference:
                    raised[height].append(index)
            is_level = len(numbers) == 1 and min(numbers) >= floors[-1]
            BadStep.unless(is_level, "strengths and preferences give other ranks")
            floors.append(min(numbers) + 1)
        return raised

    def _sooner(self, ranks: ConfirmedRanks, raised: list[list[int]]) -> Iterator[list[Formula]]:
        """That some premise is tolerated one rank sooner. Version 1 asks that rank by rank."""
        if self.document.version == 1:
            for rank in range(len(ranks.levels) + 1):
                if rest := [self.conditionals[index].verified for index in ranks.kept(rank + 1)]:
                    yield [disj(*rest), *self.material(ranks.kept(rank))]
            return
        # Each rank's conjunction is a part of the next lower one's, so the size stays linear.
        holding, sooner = conj(*self.material(ranks.infinite)), []
        later = [index for index in ranks.infinite if not self.base.statements[index].strict]
        for level, own in reversed([*zip(ranks.levels, raised, strict=True), ([], [])]):
            if level:
                holding = compound("and", (holding, *self.material(level)))
            if later:
                verified = disj(*(self.conditionals[index].verified for index in later))
                sooner.append(compound("and", (holding, verified)))
            later = own
        yield [disj(*sooner)]


def falsified_in(base: Base, worlds: Sequence[World]) -> list[list[int]]:
    """For each world, the premises that it falsifies."""
    table, found = TruthTable.of_worlds(worlds), [list[int]() for _ in worlds]
    for index, statement in enumerate(base.statements):
        check_time()
        for position in _positions(table[statement.conditional.falsified]):
            found[position].append(index)
    return found


def _positions(bits: int) -> Iterator[int]:
    while bits:
        yield (position := bits.bit_length() - 1)
        bits ^= 1 << position


def reading_text(statement: Statement) -> str:
    """What the numbers make of a statement that is not the default which it looks like."""
    default = statement.as_default
    meant = "no default" if default is None else f"the default {query_text(default.conditional)}"
    return f"by its numbers, premise {statement.label} is {meant}"


def readings(base: Base) -> list[str]:
    """The same for all such statements."""
    return [reading_text(s) for s in base.statements if s.reading in ("contrary", "no default")]


def licensed_bound(
    base: Base, premises: Iterable[int], by_minimum: bool = False
) -> Fraction | None:
    """The bound that these premises license, each counted once; None if one has no number."""
    lowers = [base.statements[index].lower for index in set(premises)]
    if len(risks := [1 - lower for lower in lowers if lower is not None]) < len(lowers):
        return None
    risk = max(risks, default=0) if by_minimum else sum(risks)
    return max(Fraction(0), Fraction(1) - risk)


def _confirm(document: Document) -> VerdictClaim:
    json = document.fields("system verdict bound evidence")
    Malformed.unless(json["verdict"] in VERDICTS, "the verdict must be entailed or not-entailed")
    system, entailed = typed(json["system"], str, "system"), json["verdict"] == "entailed"
    kind = typed(typed(json["evidence"], dict, "evidence").get("kind"), str, "the evidence's kind")
    OpenCase.unless(kind != "none", "the verdict is not certified: it has no evidence")
    settles = system in SYSTEMS and kind in SYSTEMS[system].kinds(entailed)
    Malformed.unless(settles, "evidence of this kind cannot settle this verdict in this system")
    confirm = import_module(f"amplia.logic.checker.kinds.{module_name(kind)}").confirm
    try:
        licensed = confirm(Verdict(document, system, entailed), json["evidence"])
    except CheckError as error:
        raise type(error)(_with_readings(error.message, document)) from None
    licensed = licensed if SYSTEMS[system].promise else None
    BadBound.unless(bound(json["bound"]) == licensed, "the evidence licenses another bound")
    return VerdictClaim(document.base, document.query, system, entailed, licensed)


def _with_readings(message: str, document: Document) -> str:
    """Version 1 took every `A => B` for that default, so its numbers are the likely cause."""
    causes = [text for text in readings(document.base)[:10] if text not in message]
    return "; ".join([message, *causes]) if document.version == 1 else message


VERDICT_FORMAT = Format("amplia-certificate", 3, _confirm)
