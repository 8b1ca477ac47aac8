"""Lehmann's lexicographic closure: fewer falsified premises win, highest rank first.

Its source is "Another perspective on default reasoning" (1995).

The method is lexicographic MaxSAT. Each rank's optimum is fixed before the next lower one is
minimised, so the models that remain are exactly the antecedent's best worlds. The order is total:
the query follows when none of them falsifies it.
"""

from collections import deque

from amplia.logic.language.base import Conditional
from amplia.logic.solving.maxsat import Optimum, minimise
from amplia.logic.solving.sat import ALWAYS, Model, Solver
from amplia.logic.systems.z import RefinementOfZ


class Lexicographic(RefinementOfZ):
    character = "very bold"
    description = (
        "Lexicographic closure. Like W, but where rules pull both ways the greater number wins. "
        "It gives no bound."
    )
    order = "lex"
    models = "ranked"
    counts_rules = True

    def counterexample(self, query: Conditional, rank: int) -> Model | None:
        solver = self.ranked.encoding.solver
        normal = self.ranked.keeping(rank) + solver.literals(query.antecedent)
        consequent = solver.literal(query.consequent)
        for level in reversed(range(rank)):
            normal = self._fewest(normal, level).assumptions
            if not solver.solve([*normal, -consequent]):
                return None
        solver.solve([*normal, -consequent])
        return solver.model()

    def best(self, assumptions: list[int], rank: int) -> Model:
        for level in reversed(range(rank)):
            assumptions = self._fewest(assumptions, level).assumptions
        solver = self.ranked.encoding.solver
        solver.solve(assumptions)
        return solver.model()

    def beats(
        self, solver: Solver, ours: list[int], theirs: list[int], differing: list[int]
    ) -> int:
        wins = -ALWAYS
        for level in self.by_level(differing):
            counts = (_binary_count(solver, [side[i] for i in level]) for side in (ours, theirs))
            for our_bit, their_bit in zip(*counts, strict=True):
                wins = _majority(solver, -our_bit, their_bit, wins)
        return wins

    def _fewest(self, assumptions: list[int], level: int) -> Optimum:
        encoding = self.ranked.encoding
        penalties = [(encoding.falsifying[i], 1) for i in self.ranked.partition.levels[level]]
        optimum = minimise(encoding.solver, assumptions, penalties)
        assert optimum is not None
        return optimum


def _binary_count(solver: Solver, literals: list[int]) -> list[int]:
    """How many are true, lowest bit first, by full adders."""
    bits, column = [], deque(literals)
    while column:
        carries = deque[int]()
        while len(column) > 1:
            a, b, c = column.popleft(), column.popleft(), column.popleft() if column else -ALWAYS
            carries.append(carry := _majority(solver, a, b, c))
            only_one = solver.all_of([solver.any_of([a, b, c]), -carry])
            column.append(solver.any_of([only_one, solver.all_of([a, b, c])]))
        bits.append(column[0])
        column = carries
    return bits


def _majority(solver: Solver, a: int, b: int, c: int) -> int:
    return solver.any_of([solver.all_of([a, b]), solver.all_of([c, solver.any_of([a, b])])])
