"""Deciding a postulate, from the class of models that a system's bases can have.

A postulate fails if some base gives all its accepted conditionals and none of its rejected ones.

- Where inference is a closure, the accepted ones are themselves the base that gives least.
- Where any ranked model can occur, the model is built from rank 0 upward, and each rank takes as
  many worlds as it can. This extends Pearl's tolerance test to rejected conditionals.
- Where any preferential model can occur whose most normal states lie below all others, only rank 0
  is built so. Above it, countermodels of P for the rejected conditionals stand side by side.
"""

from dataclasses import dataclass, replace

from amplia.logic.checker.table import SYSTEMS
from amplia.logic.concurrency import cached
from amplia.logic.errors import InputError
from amplia.logic.language.base import Base, Conditional, Statement
from amplia.logic.language.formula import TRUE, Formula, atoms_of, conj, opposite
from amplia.logic.proofs.derivation.semantics import Semantics, either
from amplia.logic.reasoner import Reasoner, system_class
from amplia.logic.systems.p import SystemP


@dataclass(frozen=True)
class Postulate:
    """A base that gives all of `accepted` gives one of `rejected`, which ends in the conclusion."""

    accepted: tuple[Statement, ...]
    """Defaults without numbers, strict statements and declarations."""
    rejected: tuple[Conditional, ...]
    name: str = ""

    @cached
    def premises(self) -> list[Conditional]:
        """The accepted conditionals, other than declarations."""
        return [statement.conditional for statement in self.accepted if not statement.declares]

    @cached
    def formulas(self) -> list[Formula]:
        """The sides of all its conditionals."""
        return [side for each in (*self.premises, *self.rejected) for side in each.sides]

    def base_of(self, statements: list[Statement]) -> Base:
        """These statements, numbered, with the postulate's thresholds in order."""
        numbered = (replace(s, label=str(n), line=None) for n, s in enumerate(statements, 1))
        return Base.of(numbered).covering(*self.formulas)

    @cached
    def reasoner(self) -> Reasoner:
        """Over the accepted conditionals alone."""
        return Reasoner(self.base_of(list(self.accepted)))

    @cached
    def atoms(self) -> list[str]:
        """All its atoms, with every value of its attributes."""
        return sorted({*self.reasoner.base.atoms, *atoms_of(self.formulas)})

    @cached
    def semantics(self) -> Semantics:
        declared = (s.conditional.antecedent for s in self.reasoner.base.statements if s.declares)
        return Semantics([*self.formulas, *declared])


@dataclass(frozen=True)
class Rank:
    """The most worlds that can be most normal among those that some conditionals speak of."""

    accepted: tuple[Statement, ...]
    """These worlds falsify none of them."""
    rejected: tuple[Conditional, ...]
    excluded: tuple[Conditional, ...]
    """In order, rejected conditionals that would follow if a world here had their antecedent."""

    @property
    def worlds(self) -> Formula:
        kept = (s.strict or s.conditional.material for s in self.accepted)
        return conj(*kept, *(opposite(each.antecedent) for each in self.excluded))


@dataclass(frozen=True)
class Derivable:
    """It holds, since this system infers a rejected conditional from the accepted ones."""

    system: str
    conditional: Conditional


@dataclass(frozen=True)
class NoNormalWorld:
    """It holds, since no world can be most normal among those where the `case` holds."""

    case: Formula
    """True wherever an antecedent of the rank's conditionals is."""
    rank: Rank


@dataclass(frozen=True)
class Refutable:
    """It fails. `ranks` are those of a model, from 0 upward, and `rest` is what they leave open."""

    ranks: tuple[Rank, ...] = ()
    rest: Rank = Rank((), (), ())


Decision = Derivable | NoNormalWorld | Refutable


def decidable_systems() -> list[str]:
    """The systems that declare which models their bases can have."""
    return [name for name in SYSTEMS if system_class(name).models]


def decide(postulate: Postulate, system: str) -> Decision:
    """Whether the postulate holds in a system, and why."""
    if (models := system_class(system).models) is None:
        raise InputError(
            f"postulates cannot be decided in system {SYSTEMS[system].title}; choose from "
            f"{', '.join(decidable_systems())}"
        )
    # The other two classes consist of preferential models, in which all that P derives holds.
    weakest = system if models == "closure" else SystemP.name
    for conditional in reversed(postulate.rejected):
        if postulate.reasoner.entails(conditional, weakest):
            return Derivable(weakest, conditional)
    if models == "closure":
        return Refutable()
    ranks, semantics = list[Rank](), postulate.semantics
    rest = Rank(postulate.reasoner.base.statements, postulate.rejected, ())
    while rest.rejected and (models == "ranked" or not ranks):
        rank, left = _most_normal(semantics, rest)
        if not semantics.where(rank.worlds):
            return NoNormalWorld(TRUE, rank)
        if left == rest and models == "ranked":
            stated = (s.conditional for s in rest.accepted if not s.strict)
            case = either(*(each.antecedent for each in (*stated, *rest.rejected)))
            return NoNormalWorld(semantics.simplified(case, semantics.where(TRUE)), rank)
        ranks.append(rank)
        rest = left
    return Refutable(tuple(ranks), rest)


def _most_normal(semantics: Semantics, open_: Rank) -> tuple[Rank, Rank]:
    """The next rank, and the conditionals that it leaves to higher ones."""
    where, rank = semantics.where, open_
    normal = where(rank.worlds)
    while forced := next(
        (
            each
            for each in open_.rejected
            if normal & where(each.antecedent) and not normal & where(each.falsified)
        ),
        None,
    ):
        rank = replace(rank, excluded=(*rank.excluded, forced))
        normal &= semantics.outside(forced.antecedent)
    return rank, Rank(
        tuple(s for s in open_.accepted if not normal & where(s.conditional.verified)),
        tuple(each for each in open_.rejected if not normal & where(each.falsified)),
        (),
    )
