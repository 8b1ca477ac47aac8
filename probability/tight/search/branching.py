"""Weighted MaxSAT by branch and bound on the linear relaxation, for many interacting penalties.

Near the end of a column generation, the weights change little from one search to the next. So the
tree is kept: a search goes on where the last one stopped, and then tries the old leaves again.
"""

import math
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence

import numpy as np

from amplia.logic.deadline import check_time
from amplia.logic.language.formula import Formula, World
from amplia.logic.solving.sat import Solver
from amplia.probability.tight.search.clauses import ClauseTable
from amplia.probability.tight.search.floating import Checkpoint
from amplia.probability.tight.search.maximum import Branching
from amplia.probability.tight.search.relaxation import Penalties, Relaxation, Solution
from amplia.probability.tight.verification.branching import Leaf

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
        self._paths = deque[_Path]([()])
        """Those of all leaves, the next to be tried first."""
        self._leaves: dict[_Path, Leaf] = {}
        self._gains, self._splits = defaultdict[int, float](float), defaultdict[int, int](int)
        """By literal, the shares of the gap that splits have closed, and how many there were."""

    def search(self, penalties: Penalties, total: int) -> Iterator[list[World] | Branching | None]:
        """Yields None after a linear program, and last some such worlds or a proof that none exist.

        It ends without either if floating point cannot settle a case.
        """
        relaxation, paths = self._relaxation(penalties, total), self._paths
        gaps: dict[_Path, float] = {}
        checkpoints: dict[_Path, Checkpoint] = {}
        found: dict[_Path, World] = {}
        untried, afterwards = len(paths), 0
        while untried and afterwards <= _PROGRAMS_AFTER_SUCCESS:
            check_time()
            path = paths[0]
            outcome: Leaf | Solution | None = relaxation.reused(self._leaves.pop(path, None), path)
            if not outcome:
                if not found:
                    yield None
                outcome = relaxation.solved(path, checkpoints.pop(path, None))
                afterwards += bool(found)
            if parent := gaps.get(path[:-1]):
                gap = outcome.gap if isinstance(outcome, Solution) else 0
                self._gains[path[-1]] += max(0, 1 - gap / parent)
                self._splits[path[-1]] += 1
            if isinstance(outcome, Leaf):
                self._leaves[path] = outcome
            elif outcome and (world := relaxation.cheap_world(outcome)) is not None:
                found[path] = world
            elif outcome and (literal := self._split(relaxation, outcome, path)):
                paths[0], gaps[path] = (*path, -literal), outcome.gap
                checkpoints[paths[0]] = relaxation.program.checkpoint()
                paths.appendleft((*path, literal))
                untried += 1
                continue
            else:
                break
            paths.rotate(-1)
            untried -= 1
        if found:
            # Where these worlds were, others are likeliest.
            self._paths = deque([*found, *(path for path in paths if path not in found)])
            yield list(found.values())
        elif not untried:
            yield self._proof()

    def _relaxation(self, penalties: Penalties, total: int) -> Relaxation:
        """At the root it gains cores, or the first splits would all go to the heavy penalties."""
        gap = math.inf
        for _ in range(_CORE_ROUNDS):
            relaxation = Relaxation(self._table, penalties, total, self._certain, self._cores)
            root = None if len(self._paths) > 1 else relaxation.solved((), None)
            if not isinstance(root, Solution) or root.gap > gap * (1 - _LEAST_PROGRESS):
                break
            gap, cores = root.gap, list(self._broken_cores(penalties, root))
            if not cores:
                break
            self._cores += cores
        return relaxation

    def _broken_cores(self, penalties: Penalties, root: Solution) -> Iterator[int]:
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

    def _split(self, relaxation: Relaxation, solution: Solution, path: _Path) -> int | None:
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
        for path in sorted(self._paths, key=lambda path: [literal < 0 for literal in path]):
            shared = max((depth for depth, literal in enumerate(path, 1) if literal < 0), default=0)
            tree += [*path[shared:], self._leaves[path]]
        return Branching(list(self._table.variables), list(self._table.clauses), tree)
