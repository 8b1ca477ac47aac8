"""System Z, or rational closure: what holds in the most normal worlds of the antecedent.

It is Pearl's ("System Z", 1990).

A world has rank at most k when it falsifies no premise of rank k or above. So the first k at which
those premises admit the antecedent is its rank, and the solver's models are its most normal worlds.
"""

from abc import abstractmethod
from itertools import groupby
from typing import NamedTuple

from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import World
from amplia.logic.solving.classical_support import classical_support
from amplia.logic.solving.sat import ALWAYS, Model, Solver
from amplia.logic.solving.support import Oracle, Support
from amplia.logic.systems import Account, System, WorldOrder


class ZVerdict(NamedTuple):
    """Z's verdict on a query, with the rank that decides it."""

    rank: int | None
    """The rank of the antecedent; None is infinite."""
    entailed: bool


class RankOrder(WorldOrder):
    """A system that compares worlds by the ranks of what they falsify, and so can be steered."""

    follows_priorities = True

    @abstractmethod
    def beats(
        self, solver: Solver, ours: list[int], theirs: list[int], differing: list[int]
    ) -> int:
        """A literal for one possible world beating another, in any solver.

        Each world has a literal for each premise, true where it falsifies that. They may differ
        only on some premises.
        """

    def by_level(self, premises: list[int]) -> list[list[int]]:
        """Premises of finite rank, grouped by rank, lowest first."""
        rank = self.ranked.partition.rank_of.__getitem__
        return [list(level) for _, level in groupby(sorted(premises, key=rank), rank)]


class SystemZ(RankOrder):
    character = "bold"
    description = (
        "Rational closure. Assumes that things are as normal as the rules allow, so that a red "
        "bird flies like any bird. An exception inherits nothing from its class."
    )
    order = "w"
    models = "ranked"
    bolder = ("w",)
    within_z = extends_z = is_calibrated = True

    def standing(self, query: Conditional) -> ZVerdict:
        """The antecedent's rank and the verdict."""
        solver = self.ranked.encoding.solver
        antecedent = solver.literals(query.antecedent)
        consequent = solver.literal(query.consequent)
        for rank in range(len(self.ranked.partition.levels) + 1):
            normal = self.ranked.keeping(rank) + antecedent
            if solver.solve([*normal, -consequent]):
                return ZVerdict(rank, False)
            if solver.solve(normal):
                return ZVerdict(rank, True)
        return ZVerdict(None, True)

    def deciding_world(self, query: Conditional) -> World | None:
        """A most normal world of the antecedent: for a "no", one that falsifies the query."""
        solver = self.ranked.encoding.solver
        return None if self.standing(query).rank is None else solver.world(solver.model())

    def kept(self, query: Conditional) -> list[int]:
        """The premises of at least the antecedent's rank. O and P have no use for others either."""
        return self.ranked.partition.kept(self.standing(query).rank)

    def entails(self, query: Conditional) -> bool:
        return self.standing(query).entailed

    def exception(self, query: Conditional) -> World | None:
        solver = self.ranked.encoding.solver
        return None if self.entails(query) else solver.world(solver.model())

    def beats(
        self, solver: Solver, ours: list[int], theirs: list[int], differing: list[int]
    ) -> int:
        keeps, wins = ALWAYS, []
        for level in reversed(self.ranked.partition.levels):
            keeps = solver.all_of([keeps, *(-ours[index] for index in level)])
            wins.append(solver.all_of([keeps, solver.any_of(theirs[index] for index in level)]))
        return solver.any_of(wins)

    def sufficiency(self, query: Conditional) -> tuple[list[int], Oracle]:
        return self.kept(query), self.ranked.classical(query)

    def support(self, query: Conditional) -> Support:
        return classical_support(self.ranked, query, self.sufficiency(query)[0])


class RefinementOfZ(RankOrder):
    """A system between Z and QC, which breaks the ties among the worlds of one z-rank."""

    extends_z = orders_by_violations = True

    def excluder(self) -> System:
        return SystemZ(self.ranked)

    @abstractmethod
    def counterexample(self, query: Conditional, rank: int) -> Model | None:
        """A model that falsifies the query and that no model of the antecedent beats.

        The antecedent has this rank, and Z rejects the query.
        """

    @abstractmethod
    def best(self, assumptions: list[int], rank: int) -> Model:
        """A model that no other beats, among those of the assumptions, which have this rank."""

    def entails(self, query: Conditional) -> bool:
        rank, entailed = SystemZ(self.ranked).standing(query)
        return entailed if entailed or not rank else self.counterexample(query, rank) is None

    def exception(self, query: Conditional) -> World | None:
        rank, entailed = SystemZ(self.ranked).standing(query)
        model = None if entailed or rank is None else self.counterexample(query, rank)
        return None if model is None else self.ranked.encoding.solver.world(model)

    def account(self, query: Conditional) -> Account:
        encoding = self.ranked.encoding
        rank, entailed = SystemZ(self.ranked).standing(query)
        if rank is None:
            return Account("The antecedent is impossible.")
        model = None if entailed else self.counterexample(query, rank)
        if model is None:
            reason = "Each world that falsifies the query is beaten by one that verifies it."
            role = "a most normal world of the antecedent"
            normal = self.ranked.keeping(rank) + encoding.solver.literals(query.antecedent)
            model = self.best(normal, rank)
        else:
            reason = "A world falsifies the query, and no world that verifies it is more normal."
            role = "the deciding world"
        given_up = encoding.falsified(model, range(len(self.ranked.base.statements)))
        return Account(reason, given_up, [(role, encoding.solver.world(model))])
