"""A base inside a SAT solver."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from amplia.logic.concurrency import cached
from amplia.logic.deadline import check_time
from amplia.logic.language.base import Base
from amplia.logic.solving.sat import ALWAYS, Model, Solver

# Up to here, one assumption a premise is cheaper than a selector with its clauses.
_FEW_PREMISES = 24
_LEAST_CLUTTER = 2_000


class Encoding:
    """Literals for the statements of a base. Nothing is asserted: callers assume what they need."""

    def __init__(self, base: Base) -> None:
        self.solver = solver = Solver()
        self.antecedents: list[list[int]] = []
        """For each statement, the literals whose conjunction is its antecedent."""
        self.consequents: list[int] = []
        for statement in base.statements:
            check_time()
            self.antecedents.append(solver.literals(statement.conditional.antecedent))
            self.consequents.append(solver.literal(statement.conditional.consequent))
        self.verifying = [
            [*antecedent, consequent]
            for antecedent, consequent in zip(self.antecedents, self.consequents, strict=True)
        ]
        """For each statement, the literals that are all true where it is verified."""
        self.unverifiable = {
            index
            for index, literals in enumerate(self.verifying)
            if -ALWAYS in literals or -literals[-1] in literals
        }
        """The strict statements, and the defaults that plainly say the same, as `A => false`."""
        self._certain = self._selector(sorted(self.unverifiable))
        self.companions: dict[object, Any] = {}
        """Other solvers for the same base, which an interrupt must drop together with this one."""
        self._kept: dict[int, int] = {}
        self._last_held: tuple[list[int], int] = [], ALWAYS
        self._passing_clauses = 0
        self._room = 2 * (solver.variables + len(base.statements)) + _LEAST_CLUTTER

    @cached
    def falsifying(self) -> list[int]:
        """For each statement, a literal that is true where it is falsified."""
        return [
            self.solver.all_of([*antecedent, -consequent])
            for antecedent, consequent in zip(self.antecedents, self.consequents, strict=True)
        ]

    @property
    def is_cluttered(self) -> bool:
        """Whether what queries left in the solver outweighs the base."""
        return self.solver.variables + self._passing_clauses // 8 > self._room

    def falsified(self, model: Model, premises: Sequence[int]) -> list[int]:
        """Those of the premises that a model falsifies."""
        antecedents, consequents = self.antecedents, self.consequents
        return [
            index
            for index in premises
            if consequents[index] not in model and model.issuperset(antecedents[index])
        ]

    def least_falsifying(self, assumptions: list[int], premises: Sequence[int]) -> Model | None:
        """A model of the assumptions that falsifies a minimal set of the premises."""
        holding = self.each_holding(premises)
        self.solver.prefer(holding)
        if not self.solver.solve(assumptions):
            return None
        return self.solver.least(assumptions, self.solver.model(), [-held for held in holding])

    def each_holding(self, premises: Sequence[int]) -> list[int]:
        """One assumption for each premise, under which it is not falsified."""
        falsifying = self.falsifying
        return [-falsifying[index] for index in premises]

    def holding(self, premises: Sequence[int]) -> list[int]:
        """Assumptions under which no premise is falsified, for one query."""
        if len(premises) <= _FEW_PREMISES:
            return self.each_holding(premises)
        if self._last_held[0] != (listed := list(premises)):
            self._passing_clauses += len(premises)
            self._last_held = listed, self._selector(premises)
        return [self._last_held[1]]

    def keeping(self, rank: int, premises: Callable[[], Sequence[int]]) -> list[int]:
        """The same for the premises from a rank upward, which are asked for only once."""
        if rank not in self._kept:
            doubtful = [index for index in premises() if index not in self.unverifiable]
            self._kept[rank] = self._selector(doubtful)
        return [self._certain, self._kept[rank]]

    def _selector(self, premises: Sequence[int]) -> int:
        if not premises:
            return ALWAYS
        # Long clauses leave the selector unwatched, so assuming it costs nothing for premises
        # that a search never touches.
        selector = self.solver.fresh()
        self._select(selector, premises)
        self.solver.prefer([-selector])
        return selector

    def _select(self, selector: int, premises: Sequence[int]) -> None:
        add = self.solver.add
        for index in premises:
            unmet = [-literal for literal in self.antecedents[index]]
            add([*unmet, self.consequents[index], -selector])

    def minimal_excluding(self, case: list[int], premises: list[int]) -> list[int]:
        """Of premises that together exclude the case, some that do and are each needed.

        Unlike `support.minimal`, it is quick where thousands are needed: the solver is told which
        premise a model has to falsify, and the others take two assumptions.
        """
        solver = self.solver
        prefixes = [ALWAYS]
        for start in range(0, len(premises), _FEW_PREMISES + 1):
            prefixes.append(self._selector(premises[start : start + _FEW_PREMISES + 1]))
            solver.add([-prefixes[-1], prefixes[-2]])
        needed: list[int] = []
        keeping_needed = solver.fresh()
        for position in reversed(range(len(premises))):
            block, rest = divmod(position, _FEW_PREMISES + 1)
            earlier = [prefixes[block], *self.each_holding(premises[position - rest : position])]
            index = premises[position]
            if solver.solve([self.falsifying[index], keeping_needed, *earlier, *case]):
                needed.append(index)
                self._select(keeping_needed, [index])
        self._passing_clauses += 2 * len(premises)
        return needed

    def tolerated(
        self, premises: Sequence[int], assumptions: list[int]
    ) -> list[tuple[Model, list[int]]]:
        """The premises that can be verified under the assumptions, grouped by a model that does."""
        return list(self.each_tolerated(premises, assumptions))

    def verifiable(self, premises: Sequence[int], assumptions: list[int]) -> set[int]:
        """The same premises, without the models, which can be as many."""
        return {index for _, met in self.each_tolerated(premises, assumptions) for index in met}

    def each_tolerated(
        self, premises: Sequence[int], assumptions: list[int]
    ) -> Iterator[tuple[Model, list[int]]]:
        """The same groups, one at a time."""
        solver, verifying = self.solver, self.verifying
        open_ = list(premises)
        # Left to the search, each plain refutation would be learnt and slow down the next. But
        # the first model may verify most premises, so only those that it leaves are all tested.
        screening = len(open_) > _FEW_PREMISES
        while screening and open_ and solver.plainly_refutes(assumptions + verifying[open_[-1]]):
            open_.pop()
        hint_due = True
        while open_:
            if hint_due:
                solver.prefer([literal for index in open_ for literal in verifying[index]])
            hint_due = solver.solve(assumptions + verifying[open_[-1]])
            if hint_due:
                model = solver.model()
                verified = [index for index in open_ if model.issuperset(verifying[index])]
                yield model, verified
                done = set(verified)
                open_ = [index for index in open_ if index not in done]
            else:
                open_.pop()
            if screening:
                open_ = [i for i in open_ if not solver.plainly_refutes(assumptions + verifying[i])]
                screening = False

    def untolerated(self, premises: Sequence[int], where: Sequence[int] = ()) -> list[int]:
        """What the z-algorithm leaves of the premises, if it may use only models of `where`."""
        left = list(premises)
        while True:
            doubtful = [index for index in left if index not in self.unverifiable]
            if not (done := self.verifiable(doubtful, [*where, *self.holding(left)])):
                return left
            left = [index for index in left if index not in done]
