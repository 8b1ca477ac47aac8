"""Looking for worlds with a great weighted sum of constraints, by flipping one atom at a time."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from amplia.logic.base import Conditional
from amplia.logic.deadline import check_time
from amplia.logic.formula import Formula, TruthTable, World, atoms_of, conj
from amplia.probability.tight.signs import Floats, signs_of, unpacked

_CLIMBERS = 32
_MOST_FLIPS = 128
_TABU_STEPS = 3, 10


class Climb:
    """A tabu search from many worlds at once. A step weighs all their neighbours together."""

    def __init__(self, conditionals: Sequence[Conditional], certain: Sequence[Formula]) -> None:
        self._conditionals = conditionals
        self._certain = conj(*certain)
        sides = [side for conditional in conditionals for side in conditional.sides]
        self._flippable = len(atoms_of(sides))
        self._atoms = atoms_of([*sides, self._certain])
        self._generator = np.random.default_rng(0)

    def summits(
        self, starts: Sequence[World], gains: Floats, losses: Floats, patience: int
    ) -> list[World]:
        """The best worlds seen from a sample of the starts, until `patience` steps find no better.

        A conditional adds its gain where it is verified, and takes its loss where it is falsified.
        """
        generator, climbers = self._generator, np.arange(_CLIMBERS)
        chosen = np.resize(generator.permutation(len(starts)), _CLIMBERS).tolist()
        truths = np.array([[name in starts[i] for i in chosen] for name in self._atoms], np.bool_)
        truths = truths.reshape(-1, _CLIMBERS)
        summits, records = truths.copy(), np.full(_CLIMBERS, -np.inf)
        tabu_until = np.zeros(truths.shape, int)
        rows = np.flatnonzero(gains + losses)
        conditionals = [self._conditionals[row] for row in rows.tolist()]
        weights = np.array([gains[rows] - losses[rows], gains[rows] + losses[rows]]) / 2
        step = last_record = 0
        while self._flippable and step <= last_record + patience:
            check_time()
            step += 1
            flips = generator.permutation(self._flippable)[:_MOST_FLIPS]
            heights = self._heights(self._neighbours(truths, flips), conditionals, weights)
            here, around = heights[0], heights[1:]
            if (higher := here > records).any():
                records[higher], summits[:, higher] = here[higher], truths[:, higher]
                last_record = step
            around[(tabu_until[flips] > step) & (around <= records)] = -np.inf
            moves = around.argmax(axis=0)
            movers = climbers[around[moves, climbers] > -np.inf]
            atoms = flips[moves[movers]]
            truths[atoms, movers] ^= True
            tabu_until[atoms, movers] = step + generator.integers(*_TABU_STEPS, len(movers))
        return [frozenset(compress(self._atoms, world)) for world in summits.T.tolist()]

    def _neighbours(self, truths: NDArray[np.bool_], flips: NDArray[np.intp]) -> TruthTable:
        """The worlds themselves, then a block of them for each atom to flip."""
        packed = np.packbits(truths, axis=1, bitorder="little")
        blocks = np.repeat(packed[:, None, :], len(flips) + 1, axis=1)
        blocks[flips, np.arange(1, len(flips) + 1)] ^= 0xFF
        values = (int.from_bytes(block.tobytes(), "little") for block in blocks)
        return TruthTable(dict(zip(self._atoms, values, strict=True)), (len(flips) + 1) * _CLIMBERS)

    def _heights(
        self, table: TruthTable, conditionals: list[Conditional], weights: Floats
    ) -> Floats:
        signs = signs_of(conditionals, table)
        # einsum, because the threads behind a matrix product cost far more than they save here.
        heights: Floats = np.einsum("r,rw", weights[0], np.abs(signs))
        heights += np.einsum("r,rw", weights[1], signs)
        heights[unpacked([table[self._certain]], len(heights))[0] == 0] = -np.inf
        return heights.reshape(-1, _CLIMBERS)
