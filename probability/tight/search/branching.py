"""Weighted MaxSAT by branch and bound on the linear relaxation, for many interacting penalties.

Near the end of a column generation, the weights change little from one search to the next. So the
tree is kept: a search goes on where the last one stopped, and then tries the old leaves again.

See Land and Doig, "An automatic method of solving discrete programming problems" (Econometrica 28,
1960).
"""

import math
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence

import numpy as np

from amplia.logic.deadline import check_time
from amplia.logic.language.formula import Formula, World
from amplia.logic.solving.sat import Solver
from amplia.probability.checker.branching import Leaf
from amplia.probability.lp.floating import Checkpoint
from amplia.probability.tight.search.clauses import ClauseTable
from amplia.probability.tight.search.maximum import Branching
from amplia.probability.tight.search.relaxation import Penalties, Relaxation, Shortfall

_Path = tuple[int, ...]

_CORE_ROUNDS, _CORES_PER_ROUND = 10, 3
_LEAST_PROGRESS = 0.03
_NEARLY_FALSE = 0.1
_FIRST_PSEUDOCOST = 0.3
_PROGRAMS_AFTER_SUCCESS = 300


class BranchAndBound:
    """Searches for worlds that make the certain formulas true and cost less than a total."""

    def __init__(self, certain: Sequence[Formula]) -> None:
        self._certain, self._table = certain, ClauseTable()
        self._cores: list[int] = []
        """Clauses that say that one of some penalties is true."""
        self._open = deque[_Path]([()])
        """The cases that have no leaf, the next to be tried first."""
        self._leaves: dict[_Path, Leaf] = {}
        """The one that has gone untried the longest is first."""
        self._gains, self._splits = defaultdict[int, float](float), defaultdict[int, int](int)
        """By literal, the shares of the gap that splits have closed, and how many there were."""

    def search(self, penalties: Penalties, total: int) -> Iterator[list[World] | Branching | None]:
        """Yields None after each case, and last some such worlds or a proof that none exist.

        It ends without either if floating point cannot settle a case.
        """
        relaxation, waiting = self._relaxation(penalties, total), self._open
        gaps: dict[_Path, float] = {}
        checkpoints: dict[_Path, Checkpoint] = {}
        found: dict[_Path, World] = {}
        earlier, afterwards = deque(self._leaves), 0
        while (waiting or earlier) and afterwards <= _PROGRAMS_AFTER_SUCCESS:
            check_time()
            path = (waiting or earlier).popleft()
            outcome: Leaf | Shortfall | None = relaxation.reused(self._leaves.pop(path, None), path)
            if not outcome:
                outcome = relaxation.solved(path, checkpoints.pop(path, None))
                afterwards += bool(found)
                self._note_gain(path, gaps.get(path[:-1], 0), outcome)
            if isinstance(outcome, Leaf):
                self._leaves[path] = outcome
            elif outcome and (world := relaxation.cheap_world(outcome)) is not None:
                found[path] = world
            elif outcome and (literal := self._split(relaxation, outcome, path)):
                gaps[path] = outcome.gap
                checkpoints[*path, -literal] = relaxation.program.checkpoint()
                waiting.extendleft([(*path, -literal), (*path, literal)])
            else:
                waiting.append(path)
                break
            if not found:
                yield None
        if found:
            # Where these worlds were, others are likeliest.
            waiting.extendleft(found)
            yield list(found.values())
        elif not waiting:
            yield self._proof()

    def _note_gain(self, path: _Path, parent_gap: float, outcome: Leaf | Shortfall | None) -> None:
        if parent_gap:
            gap = outcome.gap if isinstance(outcome, Shortfall) else 0
            self._gains[path[-1]] += max(0, 1 - gap / parent_gap)
            self._splits[path[-1]] += 1

    def _relaxation(self, penalties: Penalties, total: int) -> Relaxation:
        """At the root it gains cores, or the first splits would all go to the heavy penalties."""
        gap = math.inf
        for _ in range(_CORE_ROUNDS):
            relaxation = Relaxation(self._table, penalties, total, self._certain, self._cores)
            root = relaxation.solved((), None) if () in self._open else None
            if not isinstance(root, Shortfall) or root.gap > gap * (1 - _LEAST_PROGRESS):
                break
            gap, cores = root.gap, list(self._broken_cores(penalties, root))
            if not cores:
                break
            self._cores += cores
        return relaxation

    def _broken_cores(self, penalties: Penalties, root: Shortfall) -> Iterator[int]:
        """Among the penalties that the solution avoids, with the heaviest kept where possible."""
        solver, avoided = Solver(), dict[int, int]()
        solver.require(self._certain)
        for formula, weight in sorted(penalties, key=lambda penalty: -penalty[1]):
            if weight and root.values[variable := self._table.number(formula)] < _NEARLY_FALSE:
                avoided.setdefault(-solver.literal(formula), variable)
        for _ in range(_CORES_PER_ROUND):
            if solver.solve(avoided) or not (core := solver.minimal_core([], list(avoided))):
                return
            yield self._table.position(tuple(sorted(avoided[literal] for literal in core)))
            del avoided[core[0]]

    def _split(self, relaxation: Relaxation, solution: Shortfall, path: _Path) -> int | None:
        """The next atom, as the literal that is nearer to the solution."""
        free = relaxation.atoms[solution.is_fractional(relaxation.atoms)].tolist()
        if not (free := free or sorted({*relaxation.atoms.tolist()} - {*map(abs, path)})):
            return None
        history = [self._pseudocost(atom) * self._pseudocost(-atom) for atom in free]
        atom: int = free[np.argmax(np.sqrt(relaxation.losses(solution)[free]) * history)]
        return atom if solution.values[atom] > 0.5 else -atom

    def _pseudocost(self, literal: int) -> float:
        return (self._gains[literal] + _FIRST_PSEUDOCOST) / (self._splits[literal] + 1)

    def _proof(self) -> Branching:
        tree: list[int | Leaf] = []
        for path in sorted(self._leaves, key=lambda path: [literal < 0 for literal in path]):
            shared = max((depth for depth, literal in enumerate(path, 1) if literal < 0), default=0)
            tree += [*path[shared:], self._leaves[path]]
        return Branching(list(self._table.variables), list(self._table.clauses), tree)
