"""The labels, premises and worlds of one verdict, as parts of sentences and tables."""

from collections.abc import Iterable, Iterator

from amplia.grammar.printers import label_text
from amplia.logic.concurrency import cached
from amplia.logic.language.comparisons import comparison_of
from amplia.logic.language.formula import Formula, World, atom, atoms_of, conj, neg
from amplia.logic.proofs.evidence import Question
from amplia.logic.proofs.worlds import given_up, without_accidents
from amplia.logic.solving.nearby_witnesses import has_many_values
from amplia.render.proofs.blocks import Block, Part, ProofTable, Sentence
from amplia.render.worlds import WorldSpelling

_MOST_ATOMS_TO_SPELL_OUT = 8


class Phrasing:
    """What the modules in `evidence` write with. Indices are the reasoner's."""

    def __init__(self, question: Question, expand: bool = False) -> None:
        self.question, self.base, self.expand = question, question.base, expand
        self._atoms = self.base.atoms_with(question.query)
        self.footnotes: dict[str, None] = {}
        """What the reader needs to know about the parts that have been written."""

    def labels(self, premises: list[int]) -> str:
        """The labels, between commas."""
        return ", ".join(map(label_text, self.base.labels(premises))) or "none"

    def world(self, world: World, premises: Iterable[int] = ()) -> Formula:
        """A world as a conjunction: its true atoms, and the false ones that matter.

        Those are the atoms of the query and of these premises, or all if there are few.
        """
        if has_many_values(self.base):  # It would list hundreds of thresholds.
            self.footnotes["In each world, the names that are not listed are false."] = None
            return self._spelling.formula(world)
        mentioned = self._mentioned(premises)
        names = [name for name in self._atoms if name in mentioned or name in world]
        if len(names) < len(self._atoms):
            self.footnotes["In each world, the atoms that are not listed are false."] = None
        return conjunction((n, n in world) for n in names if n in world or not _is_value(n))

    def described(self, world: World, premises: Iterable[int] = ()) -> Sentence:
        """A world in words: first what the query and these premises mention, then the rest."""
        mentioned = self._mentioned(premises)
        first: list[Formula] = []
        rest: list[Formula] = []
        is_complete = True
        for atoms, literals in self._spelling.by_subject(world):
            if not mentioned.isdisjoint(atoms):
                first += literals
            elif world.isdisjoint(atoms):
                is_complete = False
            else:
                rest += literals
        if is_complete and not rest:
            return [conj(*first), "."]
        if not rest:
            return [conj(*first), ". No other atom is true."]
        return [conj(*first), ". Of the other atoms, only these are true: ", conj(*rest), "."]

    def _mentioned(self, premises: Iterable[int]) -> set[str]:
        if len(self._atoms) <= _MOST_ATOMS_TO_SPELL_OUT:
            return set(self._atoms)
        rules = (s for index in premises if not (s := self.base.statements[index]).declares)
        sides = (side for statement in rules for side in statement.conditional.sides)
        return set(atoms_of([*self.question.query.sides, *sides]))

    def ranked(self, premises: list[int]) -> ProofTable:
        """The same rows as `premises` gives, each after its rank."""
        table, partition = self.premises(premises), self.question.reasoner.partition
        ranks = [
            "inf" if rank is None else str(rank) for rank in map(partition.number_of, premises)
        ]
        rows: list[list[Part]] = [[rank, *row] for rank, row in zip(ranks, table.rows, strict=True)]
        return ProofTable(["rank", *table.header], rows)

    def deciding(self, role: str, world: World) -> Iterator[Block]:
        """A world in its role, with the premises that it gives up and their ranks."""
        broken = given_up(self.question.reasoner, world)
        yield [f"{role}: ", *self.described(world, broken)]
        if broken:
            yield ["It gives up these premises, and no others:"]
            yield self.ranked(broken)

    def all_ranks(self) -> Iterator[Block]:
        """The whole z-partition with its tolerating worlds, if the proof is expanded."""
        if not self.expand:
            return
        partition = self.question.reasoner.partition
        rows: list[list[Part]] = [
            [str(rank), self.labels(premises), self.world(self._tolerating(world, premises))]
            for rank, level in zip(partition.numbers, partition.witnesses, strict=True)
            for world, premises in level
        ]
        if partition.infinite:
            rows.append(["inf", self.labels(partition.infinite), "none"])
        yield [
            "The ranks. Each world verifies its premises, and falsifies none of that rank or above."
        ]
        yield ProofTable(["rank", "premises", "tolerating world"], rows)

    @cached
    def _spelling(self) -> WorldSpelling:
        return WorldSpelling(self.base, self.question.query)

    def _tolerating(self, world: World, premises: list[int]) -> World:
        verified = [self.base.statements[index].conditional.verified for index in premises]
        return without_accidents(self.question.reasoner, world, verified)

    def premises(self, premises: list[int], material: bool = False) -> ProofTable:
        """A row for each premise, on request as a material conditional."""
        rows: list[list[Part]] = []
        for statement in (self.base.statements[index] for index in premises):
            default = statement.conditional.material if material else statement.conditional
            lower = "" if statement.lower is None or statement.strict else statement.lower
            shown = statement.text if statement.declares else statement.strict or default
            rows.append([label_text(statement.label), shown, lower])
        return ProofTable(["label", "premise", "bound"], rows)


def conjunction(values: Iterable[tuple[str, bool]]) -> Formula:
    """That these atoms have these truth values."""
    return conj(*(atom(name) if value else neg(atom(name)) for name, value in values))


def _is_value(name: str) -> bool:
    comparison = comparison_of(name)
    return comparison is not None and isinstance(comparison.value, str)
