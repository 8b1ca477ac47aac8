"""System O.

It is Hawthorne and Makinson's, with the rules as Thorn and Schurz give them.

Outside the worlds that O shows null, a query follows when some premises are verified in disjoint
parts of where it is verified, and between them are falsified wherever it is falsified.

The method is counterexample-guided search for such a set. One solver proposes sets; another finds
an overlap or an uncovered exception, which gives a clause that every suitable set meets.
"""

from bisect import bisect_left
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from amplia.logic.language.base import Conditional
from amplia.logic.solving.sat import ALWAYS, Model, Solver
from amplia.logic.solving.support import Attempt, Oracle, Support, minimal
from amplia.logic.systems import Account, System
from amplia.logic.systems.p import SystemP
from amplia.logic.systems.z import SystemZ


class Cover(NamedTuple):
    """The outcome of the search for disjoint premises."""

    null: list[int]
    """Premises whose antecedent O shows null, each by means of those before it."""
    fitting: list[int]
    """The other premises that are verified only where the query is."""
    chosen: list[int] | None
    """Disjoint ones among them that cover the query's exceptions, if there are any."""
    uncovered: Model | None = None
    """An exception that even all fitting premises leave uncovered."""


class SystemO(System):
    character = "strictest"
    description = "Concludes only what is at least as probable as the weakest rule that it uses."
    order = "w"
    models = "closure"
    bolder = ("p", "z", "w")
    within_z = True

    def entails(self, query: Conditional) -> bool:
        if not SystemP(self.ranked).entails(query):
            return False
        return self.cover(query, SystemZ(self.ranked).kept(query)).chosen is not None

    def sufficiency(self, query: Conditional) -> tuple[list[int], Oracle]:
        def attempt(premises: list[int], others: list[int]) -> Attempt:
            null, _, chosen, _ = self.cover(query, premises)
            return Attempt(False, others) if chosen is None else Attempt(True, null + chosen)

        return SystemZ(self.ranked).kept(query), attempt

    def support(self, query: Conditional) -> Support:
        def at_least(floor: Fraction) -> Attempt:
            return attempt([index for index, lower in lowers.items() if lower >= floor], [])

        statements = self.ranked.base.statements
        relevant, attempt = self.sufficiency(query)
        lowers = {i: lower for i in relevant if (lower := statements[i].lower) is not None}
        floors = sorted({Fraction(1), *lowers.values()}, reverse=True)
        best = bisect_left(floors, True, key=lambda floor: at_least(floor).suffices)
        if best == len(floors):
            return Support(self._minimal(query, attempt(relevant, []).premises, attempt), None)
        premises = at_least(floors[best]).premises
        return Support(self._minimal(query, premises, attempt), floors[best])

    def _minimal(self, query: Conditional, premises: list[int], attempt: Oracle) -> list[int]:
        """Drop idle premises: defaults first, then those that only rule worlds out."""
        encoding = self.ranked.encoding
        strict = [index for index in premises if index in encoding.unverifiable]
        defaults = minimal([i for i in premises if i not in encoding.unverifiable], attempt, strict)
        if not strict:
            return defaults
        if len(self._null(strict + defaults)[1]) == len(defaults):
            # Each default is needed and none is null, so every sufficient subset joins them all.
            # Whether it can is one classical question.
            obstacle = [self._obstacle(query, defaults)]
            used = self.ranked.excluding(obstacle)(strict, []).premises
            return sorted(defaults + encoding.minimal_excluding(obstacle, used))
        return sorted(defaults + minimal(strict, attempt, defaults))

    def _obstacle(self, query: Conditional, chosen: list[int]) -> int:
        """A literal for the worlds that keep these premises from being joined into the query."""
        encoding = self.ranked.encoding
        solver = encoding.solver
        some, overlaps = -ALWAYS, []
        for index in chosen:
            verified = solver.all_of(encoding.verifying[index])
            overlaps.append(solver.all_of([some, verified]))
            some = solver.any_of([some, verified])
        misfit = solver.all_of([some, -solver.literal(query.verified)])
        uncovered = solver.all_of([solver.literal(query.falsified), *encoding.each_holding(chosen)])
        return solver.any_of([*overlaps, misfit, uncovered])

    def account(self, query: Conditional) -> Account | None:
        base = self.ranked.base
        if not SystemP(self.ranked).entails(query):
            return None
        _, fitting, chosen, uncovered = self.cover(query, SystemZ(self.ranked).kept(query))
        if chosen is not None:
            return None
        if uncovered is not None:
            world = self.ranked.encoding.solver.world(uncovered)
            return Account(
                "P derives the query, and O does not. O can join only premises that are special "
                "cases of the query: wherever both sides of such a premise hold, both sides of the "
                "query hold. Each exception to the query must break one of them, and this "
                "exception breaks none.",
                worlds=[("the exception", world)],
            )
        return Account(
            "P derives the query, and O does not. O can join premises only as separate cases: no "
            "two of them may have both their sides true at once. Of the premises that are special "
            f"cases of the query ({', '.join(base.labels(fitting))}), no separate ones are enough "
            "to rule out all of its exceptions. The query may still be as probable as its least "
            "probable premise; `amplia rule` decides that."
        )

    def cover(self, query: Conditional, premises: list[int]) -> Cover:
        """Decide the query from these premises alone."""
        encoding = self.ranked.encoding
        solver = encoding.solver
        null, rest = self._null(premises)
        possible = encoding.holding(null)
        exceptions = possible + solver.literals(query.falsified)
        unfit = encoding.verifiable(rest, [*possible, -solver.literal(query.verified)])
        fitting = [index for index in rest if index not in unfit]
        if solver.solve(exceptions + encoding.each_holding(fitting)):
            return Cover(null, fitting, None, solver.model())
        return Cover(null, fitting, self._disjoint(fitting, possible, exceptions))

    def _null(self, premises: list[int]) -> tuple[list[int], list[int]]:
        encoding, statements = self.ranked.encoding, self.ranked.base.statements
        null = [index for index in premises if statements[index].strict]
        null += (i for i in premises if i in encoding.unverifiable and not statements[i].strict)
        finite = self.ranked.partition.rank_of
        doubtful = [i for i in premises if i not in finite and i not in encoding.unverifiable]
        while doubtful:
            verifiable = encoding.verifiable(doubtful, encoding.holding(null))
            if len(verifiable) == len(doubtful):
                break
            null += (index for index in doubtful if index not in verifiable)
            doubtful = [index for index in doubtful if index in verifiable]
        return null, sorted(set(premises).difference(null))

    def _disjoint(
        self, fitting: list[int], possible: list[int], exceptions: list[int]
    ) -> list[int] | None:
        """Propose sets of premises, learning from each overlap and each uncovered exception."""
        encoding = self.ranked.encoding
        solver, verifying = encoding.solver, encoding.verifying
        chooser = Solver()
        choices = {index: chooser.fresh() for index in fitting}
        disjoint: set[tuple[int, int]] = set()
        while chooser.solve():
            proposal = chooser.model()
            chosen = [index for index in fitting if choices[index] in proposal]
            if solver.solve(exceptions + encoding.each_holding(chosen)):
                chooser.add([choices[i] for i in encoding.falsified(solver.model(), fitting)])
                continue
            for pair in combinations(chosen, 2):
                if pair in disjoint:
                    continue
                if solver.solve(possible + verifying[pair[0]] + verifying[pair[1]]):
                    chooser.add([-choices[pair[0]], -choices[pair[1]]])
                    break
                disjoint.add(pair)
            else:
                return chosen
        return None
