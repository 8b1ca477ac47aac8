"""Skeptical c-inference: what every ranking by summed penalties accepts, if it accepts the base.

The rankings are Kern-Isberner's c-representations. docs/systems.md has the source.

It lies between P and W, which settle most queries. `search` decides the rest.
"""

from amplia.logic.language.base import Conditional
from amplia.logic.language.formula import Formula, World
from amplia.logic.solving.maxsat import Optimum, minimise
from amplia.logic.systems import Account, System, WorldOrder
from amplia.logic.systems.c.exchanges import surely_kept
from amplia.logic.systems.c.representation import Representation, completed, favouring
from amplia.logic.systems.c.search import Rejection, search_penalties
from amplia.logic.systems.p import SystemP
from amplia.logic.systems.w import SystemW
from amplia.logic.systems.z import SystemZ


class CInference(WorldOrder):
    character = "midway"
    description = (
        "c-inference. Gives each broken rule a penalty, and concludes what holds however the "
        "penalties are set. It lies between P and W, and gives no bound."
    )
    order = "w"
    models = "rooted"
    bolder = ("w",)
    orders_by_violations = True

    def entails(self, query: Conditional) -> bool:
        return self._refuting(query) is None

    def excluder(self) -> System:
        return SystemZ(self.ranked)

    def surely_kept(self, case: Formula, normal: World, defaults: list[int]) -> set[int]:
        if len(defaults) == len(self.ranked.partition.rank_of):  # Falsifying any costs more.
            return set(defaults)
        return surely_kept(self.ranked, case, normal, defaults)

    def rejecting(self, query: Conditional) -> Representation | None:
        """A c-representation that does not accept the query, if there is one."""
        found = self._refuting(query)
        if isinstance(found, Rejection):
            return completed(self.ranked, found)
        return None if found is None else favouring(self.ranked, found)

    def _refuting(self, query: Conditional) -> World | Rejection | None:
        """For a no, an exception that nothing beats in W, or else what the search found."""
        rank, in_z = SystemZ(self.ranked).standing(query)
        # At rank 0 a world verifies the query for nothing, and falsifying any premise costs more.
        if in_z and (not rank or SystemP(self.ranked).entails(query)):
            return None
        if (exception := SystemW(self.ranked).exception(query)) is not None:
            return exception
        found = search_penalties(self.ranked, query)
        return found if isinstance(found, Rejection) else None

    def exception(self, query: Conditional) -> World | None:
        found = self._refuting(query)
        if not isinstance(found, Rejection):
            return found
        cheapest = self._cheapest(query.falsified, completed(self.ranked, found).penalties)
        return self.ranked.encoding.solver.world(cheapest.model)

    def account(self, query: Conditional) -> Account:
        encoding = self.ranked.encoding
        if SystemZ(self.ranked).standing(query).rank is None:
            return Account("The antecedent is impossible.")
        found = self.rejecting(query)
        penalties = (found or completed(self.ranked, Rejection({}, {}))).penalties
        optimum = self._cheapest(query.falsified if found else query.antecedent, penalties)
        given_up = encoding.falsified(optimum.model, list(penalties))
        world = encoding.solver.world(optimum.model)
        if found is None:
            reason = "Every choice of penalties that accepts the base accepts the query."
            role = "a most normal world of the antecedent, under one such choice"
            return Account(reason, given_up, [(role, world)])
        reason = (
            "The penalties below accept the base. Under them a world that falsifies the query "
            f"costs {optimum.cost}, and no world that verifies it costs less."
        )
        return Account(reason, given_up, [("the deciding world", world)], penalties)

    def _cheapest(self, outcome: Formula, penalties: dict[int, int]) -> Optimum:
        encoding = self.ranked.encoding
        costs = [(encoding.falsifying[index], penalty) for index, penalty in penalties.items()]
        assumptions = self.ranked.possible() + encoding.solver.literals(outcome)
        optimum = minimise(encoding.solver, assumptions, costs)
        assert optimum is not None
        return optimum
